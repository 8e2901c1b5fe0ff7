"""The reference page: every key, sense and action, from the same descriptions that editors show."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, get_args, get_type_hints

from ...engine.ecs import Packed, Trait, dtype_of
from ...game import (
    Construction,
    Flight,
    Formation,
    Identity,
    Opposition,
    Plans,
    Position,
    Rulebook,
    Squad,
    Team,
    Worker,
)
from ...game.generals.site_senses import SITE_SENSES
from ...game.rules.rulebook import BaseRulebook
from ...game.rules.sense_ranges import ranges_by_family
from ...game.systems.events import TickEvent
from ...game.systems.named_senses import PATTERNS
from .machines import LEVELS, levels
from .schema import DIRECTIVES, mod_tables
from .shapes import Shape, member_of

COMMAND = "crenel schema --reference -o docs/reference.md"

_INTRODUCTION = f"""\
# Reference

Every key, sense and action. `{COMMAND}` writes this page from the code.
[Modding](modding.md) is the tutorial. Distances are in pixels and times in seconds.

`NAME` stands for a name of your own, and `[]` for each item of a list. A required key may come from a parent or from an
earlier mod. In a family such as `units`, the entry `"*"` changes all the others."""

_COMPONENTS = """\
What [programs](python.md#entities) and [plug-ins](plugins.md) can read and write.
All but `TickEvent` come from `crenel.game`.
Each has `present`, and each that a key brings has `rule`:"""
_CARRIERS: dict[type, str] = {
    **dict.fromkeys((Identity, Position), "On every unit and building."),
    Worker: "On each [worker](construction.md#workers).",
    Construction: "On a building while it is unfinished.",
    **dict.fromkeys((Team, Plans), "On each team. Row 0 is nobody."),
    **dict.fromkeys((Squad, Formation, Opposition), "On each squad. Row 0 stands for none."),
    Flight: "On each projectile.",
    TickEvent: "No component, but a row of `TickEvents`.",
}

_KINDS = {"string": "text", "number": "number", "integer": "whole number", "boolean": "true or false"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "over", "maximum": "up to", "exclusiveMaximum": "under"}


class Section(NamedTuple):
    """One kind of table, under the first key at which it occurs."""

    key: str
    shape: Shape
    variant: str = ""  # the tag that picks it, as written in TOML

    @property
    def heading(self) -> str:
        return f"{self.key} with {self.variant}" if self.variant else self.key


def sections(tables: dict[str, Shape]) -> dict[str, Section]:
    """Every kind of table, by the name of its model."""
    found: dict[str, Section] = {}

    def visit(key: str, shape: Shape) -> None:
        tag = shape.get("discriminator", {}).get("propertyName")
        choices = shape.get("anyOf", [shape])
        if tag:
            shared, choices = _split_shared(key, choices)
            visit(key, shared)
        for choice in choices:
            if "properties" not in choice and (member := member_of(choice)):
                visit(f"{key}[]" if "items" in choice else f"{key}.NAME", member)
            elif "properties" in choice and choice["title"] not in found:
                variant = f'{tag} = "{choice["properties"][tag]["const"]}"' if tag else ""
                found[choice["title"]] = Section(key, choice, variant)
                for name, field in choice["properties"].items():
                    visit(f"{key}.{name}", field)

    for name, table in tables.items():
        visit(name, table)
    return found


def reference_text(model: type[Rulebook] = BaseRulebook) -> str:
    tables = mod_tables(model)
    known = sections(tables)
    contents = [(f"`{name}`", _type(table, known), table["description"]) for name, table in tables.items()]
    talk = " ".join(f"[{level.agent.capitalize()}s](#{level.agent}-senses)." for level in LEVELS.values())
    parts = [_INTRODUCTION, _table(["Table", "Holds", "Meaning"], contents), f"Senses and actions: {talk}"]
    parts.append("For programs and plug-ins: [Components](#components).")
    edits = [(f"`{word}`", _type(shape, known), shape["description"]) for word, shape in DIRECTIVES.items()]
    parts += ["## Edits", _table(["Key", "Value", "Meaning"], edits), "## Keys"]
    for section in known.values():
        parts += [f"### `{section.heading}`", _table(["Key", "Value", "Default", "Meaning"], _keys(section, known))]
    parts.append("## Senses and actions")
    for family, level in levels(model.registry).items():
        whose, ranges = level.agent.capitalize(), ranges_by_family(model.registry)[family]
        senses = [(f"`{name}`", meaning, str(ranges[name])) for name, meaning in level.senses.items()]
        parts += [
            f"### {whose} senses",
            f"For a `when` under `{family}`.",
            _table(["Sense", "Meaning", "Range"], senses),
        ]
        if family == "behaviors":
            named = [(", ".join(f"`{name}`" for name in names), meaning) for names, meaning in PATTERNS.items()]
            parts += [
                "Units also have senses that are named after entries of the rules.",
                _table(["Sense", "Meaning"], named),
            ]
        parts += _glossary(whose, "Action", f"For a `do` under `{family}`.", level.actions)
    parts += _glossary("Mine", "Sense", "For the `mine_weights` of a `utility` general.", SITE_SENSES)
    parts += ["## Components", _COMPONENTS, _table(["Field", "Type", "Meaning"], _fields(Trait, object))]
    for component in components(model):
        key = _CARRIERS.get(component) or f"On whatever sets `{vars(component)['key']}`."
        rows = list(_fields(component, Trait if issubclass(component, Trait) else Packed))
        parts += [f"### `{component.__name__}`", key, *([_table(["Field", "Type", "Meaning"], rows)] if rows else [])]
    return "\n\n".join(parts) + "\n"


def components(model: type[Rulebook]) -> list[type]:
    return [Identity, Position, *model.registry.traits, *list(_CARRIERS)[3:]]


def _fields(record: type, base: type) -> Iterator[tuple[str, ...]]:
    """Those that it adds to its base. A field's meaning is the text in its `Annotated`."""
    hints, inherited = get_type_hints(record, include_extras=True), get_type_hints(base)
    for name in dtype_of(record).names or ():
        if name not in inherited:
            kind, *notes = get_args(hints[name]) or [hints[name]]
            yield f"`{name}`", kind.__name__, next((note for note in notes if isinstance(note, str)), "")


def _glossary(whose: str, noun: str, use: str, meanings: Mapping[str, str]) -> list[str]:
    rows = [(f"`{name}`", meaning) for name, meaning in meanings.items()]
    return [f"### {whose} {noun.lower()}s", use, _table([noun, "Meaning"], rows)]


def _split_shared(title: str, variants: list[Shape]) -> tuple[Shape, list[Shape]]:
    """A table of the keys that all variants have, and each variant without those."""
    first = variants[0]
    shared = {
        name: field
        for name, field in first["properties"].items()
        if all(variant["properties"].get(name) == field for variant in variants)
    }
    own = [{name: field for name, field in one["properties"].items() if name not in shared} for one in variants]
    rest = [{**variant, "properties": fields} for variant, fields in zip(variants, own, strict=True)]
    return {**first, "title": title, "properties": shared}, rest


def _keys(section: Section, known: dict[str, Section]) -> Iterator[tuple[str, ...]]:
    for name, field in section.shape["properties"].items():
        default = f"`{json.dumps(field['default'])}`" if field.get("default") not in (None, "", [], {}) else ""
        required = name in section.shape.get("required", ())
        yield f"`{name}`", _type(field, known), "required" if required else default, field.get("description", "")


def _type(shape: Shape, known: dict[str, Section]) -> str:
    if "anyOf" in shape:
        return " or ".join(_type(choice, known) for choice in shape["anyOf"])
    if "properties" in shape:
        section = known[shape["title"]]
        anchor = "".join(letter for letter in section.heading.lower() if letter.isalnum() or letter in " _-")
        return f"[{f'`{section.variant}`' if section.variant else 'table'}](#{anchor.replace(' ', '-')})"
    if choices := shape.get("enum") or ("const" in shape and [shape["const"]]):
        return ", ".join(f"`{json.dumps(choice)}`" for choice in choices)
    if member := member_of(shape):
        names = _type(shape["propertyNames"], known) if "enum" in shape.get("propertyNames", ()) else "names"
        holder = f"list{_count(shape, 'Items')}" if "items" in shape else f"{names}{_count(shape, 'Properties')}"
        return f"{holder}, each: {_type(member, known)}"
    bounds = [f"{word} {shape[bound]:,.10g}" for bound, word in _BOUNDS.items() if bound in shape]
    pattern = [f"like `{shape['pattern']}`"] if "pattern" in shape else []
    return " ".join([_KINDS.get(shape.get("type", ""), "table"), *bounds, *pattern]) + _count(shape, "Length")


def _count(shape: Shape, of: str) -> str:
    least, most = shape.get(f"min{of}", 0), shape.get(f"max{of}")
    if most is None:
        return f" ({least} or more)" if least else ""
    return f" ({most:,})" if least == most else f" ({least} to {most:,})"


def _table(headers: list[str], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (headers, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(headers), *lines[1:]])
