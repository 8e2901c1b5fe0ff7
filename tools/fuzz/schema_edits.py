"""Changes to a mod that are drawn from the schema, so that a new key of any mechanic is fuzzed with no more work."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any, TypeAlias

from ...engine.rules import Key
from ..modding.shapes import Shape, member_of
from .mutations import FRACTIONS, NUMBERS, TEXTS

Table: TypeAlias = dict[str, Any]

ANY_NAME = "*"
"""In a key of the schema, it stands for an entry that the modder names."""

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_USUAL_NUMBERS = 0, 0.001, 0.5, 1, 2, 3, 30, 300
_ODD = 0.04  # the share of values that are most likely refused
_OPTIONAL = 0.15  # the share of a new table's optional keys that it gets


def schema_keys(shape: Shape, key: Key = ()) -> Iterator[tuple[Key, Shape]]:
    """Each key under a table, at any depth. A list counts as one value."""
    for choice in shape.get("anyOf", [shape]):
        inner = dict(choice.get("properties", {}))
        if choice.get("type") == "object" and (member := member_of(choice)):
            inner[ANY_NAME] = member
        for name, field in inner.items():
            yield (*key, name), field
            yield from schema_keys(field, (*key, name))


class SchemaEditor:
    """Edits mods that lie on the rules `base`, whose words make names that refer to something, and conditions."""

    def __init__(self, tables: dict[str, Shape], base: Table) -> None:
        self.shapes, self._base = dict(schema_keys({"properties": tables})), base
        self._keys = [key for key in self.shapes if len(key) > 1]
        self._families = [name for name, shape in tables.items() if member_of(shape)]
        self._words: defaultdict[str | int, list[str]] = defaultdict(list)  # found under a key, by its last part
        self._examples: defaultdict[str | int, list[Table]] = defaultdict(list)  # likewise, the tables in its table
        self._learn(base, "")

    def edit(self, mod: Table, random: Random) -> Key:
        """Set one key in `mod`, and return it as the schema has it."""
        key, entries = (
            random.choice(self._keys),
            [[*mod.get(one, ()), *self._base.get(one, ())] for one in self._families],
        )
        drawer, table, below = _ValueDrawer(random, self._words, entries), mod, self._base
        for depth, part in enumerate(key, 1):
            name, shape, is_entry = str(part), self.shapes[key[:depth]], part == ANY_NAME
            if is_entry:
                name = _entry_for(below | table, key[depth:], random) or drawer.word(key[depth - 2])
            if depth == len(key):
                table[name] = drawer.value(shape, part) if random.random() > _ODD else {"remove": True}
                break
            below = below[name] if isinstance(below.get(name), dict) else {}
            if not isinstance(table.get(name), dict):
                # A table that is drawn at random seldom has the keys that go together, such as a trigger's.
                examples = self._examples[key[depth - 2]] if is_entry else []
                new = {} if below else deepcopy(random.choice(examples)) if examples else drawer.value(shape, part)
                table[name] = new if isinstance(new, dict) and (is_entry or not member_of(shape)) else {}
            table = table[name]
        return key

    def _learn(self, value: Any, under: str) -> None:
        match value:
            case str() if value not in self._words[under]:
                self._words[under].append(value)
            case list():
                for item in value:
                    self._learn(item, under)
            case dict():
                self._examples[under] += [inner for inner in value.values() if isinstance(inner, dict)]
                for name, inner in value.items():
                    self._learn(name, under)
                    self._learn(inner, name)


def _entry_for(entries: Table, rest: Key, random: Random) -> str | None:
    """Most often one that has the next part of the key already, as only some generals can. None asks for a new one."""
    fitting = [name for name, entry in entries.items() if rest and isinstance(entry, dict) and rest[0] in entry]
    return random.choice(random.choices([fitting or [*entries], [*entries], []], (6, 3, 1))[0] or [None])


class _ValueDrawer:
    def __init__(self, random: Random, words: dict[str | int, list[str]], entries: list[list[str]]) -> None:
        self._random, self._words, self._entries = random, words, [names for names in entries if names]

    def word(self, under: str | int) -> str:
        """One that some mod has under such a key, or else the name of any entry."""
        random, usual = self._random, self._words.get(under)
        if random.random() < _ODD:
            return random.choice(TEXTS)
        return random.choice(usual if usual and random.random() < 0.8 else random.choice(self._entries))

    def value(self, shape: Shape, under: str | int) -> Any:
        random = self._random
        shape = random.choice(shape.get("anyOf", [shape]))
        if "enum" in shape or "const" in shape:
            return random.choice(shape.get("enum") or [shape["const"]])
        match shape.get("type"):
            case "boolean":
                return random.random() < 0.7
            case "number" | "integer":
                return self._number(shape)
            case "array":
                size = min(shape.get("minItems", 0) + random.randrange(3), shape.get("maxItems", 9))
                return [self.value(member_of(shape) or {}, under) for _ in range(size)]
            case "object" if member := member_of(shape):
                return {self.word(under): self.value(member, under) for _ in range(random.randint(1, 2))}
            case "object":
                fields = shape.get("properties", {})
                chosen = [name for name in fields if name in shape.get("required", ()) or random.random() < _OPTIONAL]
                return {name: self.value(fields[name], name) for name in chosen}
            case _:
                return self.word(under)

    def _number(self, shape: Shape) -> float:
        random, ends = self._random, [shape[bound] for bound in _BOUNDS if bound in shape]
        if random.random() < _ODD:
            return random.choice(NUMBERS + FRACTIONS)
        number = random.choice(ends if ends and random.random() < 0.5 else _USUAL_NUMBERS)
        number = min(max(number, shape.get("minimum", number)), shape.get("maximum", number))
        return int(number) if shape["type"] == "integer" else number
