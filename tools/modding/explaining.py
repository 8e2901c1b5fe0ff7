"""The value of a key, and each edit that shaped it."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...engine.errors import InputError, unknown
from ...engine.rules import Key, RuleTree, Source, dotted, parse_key
from ...engine.rules.layers import leaves, lookup
from ...game import Rulebook
from ...game.rules.amount_keys import value_at
from .shapes import describe, shape_of


class Edit(NamedTuple):
    source: Source
    key: Key  # as it is written there: it may be a parent's, or that of "*"
    written: Any


class ExplainedValue(NamedTuple):
    """One value that is no table. A default has no edits."""

    key: Key
    value: Any
    edits: list[Edit]


@dataclass(frozen=True)
class Explanation:
    key: Key
    value: Any
    """None for an optional key that nothing sets."""
    description: str
    ancestors: tuple[str, ...]
    """Of the entry that the key lies in, nearest first."""
    edits: list[Edit]
    """Oldest first. For a table, those of all that is in it."""
    settings: list[ExplainedValue]
    """For a table, each value in it."""


def explain_key(rules: Rulebook, text: str) -> Explanation:
    """`text` is a dotted key, in which `[0]` or `.0` is the first item of a list."""
    names = parse_key(re.sub(r"\[(\d+)\]", r".\1", text))
    abstract = replace(rules.tree, root=rules.tree.parents)
    if names[1:] and lookup(abstract.values, names[:2]) is not None:
        tree, values = abstract, abstract.values
    else:
        tree, values = rules.tree, _with_defaults(rules.tree.values, rules.model_dump(by_alias=True))
    amount = value_at(values | {"resources": rules.resources}, names)
    if amount is not None and lookup(values, names) is None:
        key, value, places = names, amount, [names[:3]]  # the table, or plain price, that leaves it unsaid
    else:
        key, value = _follow(tree, values, names)
        places = [key]
    value = _without_unset(value)
    inside = dict(leaves(value, key)) if isinstance(value, dict) else {}
    return Explanation(
        key,
        value,
        describe(shape_of(type(rules)), key),
        tree.lineage(*map(str, key[:2]))[1:] if key[1:] else (),
        _edits(tree, [*places, *inside]),
        [ExplainedValue(leaf, inner, _edits(tree, [leaf])) for leaf, inner in inside.items()],
    )


def _with_defaults(written: Any, whole: Any) -> Any:
    """The values as they were written, so that 200 does not become 200.0, and the models' defaults for the rest."""
    if isinstance(written, dict) and isinstance(whole, dict):
        return {name: _with_defaults(written.get(name), whole.get(name)) for name in {**written, **whole}}
    return whole if written is None else written


def _without_unset(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_unset(inner) for name, inner in value.items() if inner is not None}
    return value


def _follow(tree: RuleTree, value: Any, names: Key) -> tuple[Key, Any]:
    key: Key = ()
    for name in map(str, names):
        if isinstance(value, list) and name in map(str, range(len(value))):
            key, value = (*key, int(name)), value[int(name)]
        elif isinstance(value, dict) and value.get(name) is not None:
            key, value = (*key, name), value[name]
        elif removal := tree.removed((*key, name)):
            raise InputError(f"{dotted((*key, name))}: was removed at {removal}")
        elif isinstance(value, dict) and name in value:
            key, value = (*key, name), None
        else:
            raise InputError(f"{dotted((*key, name))}: {_why_not_found(tree, key, value, name, names[len(key) + 1 :])}")
    return key, value


def _why_not_found(tree: RuleTree, key: Key, value: Any, name: str, rest: Key) -> str:
    if value is None:
        return f"{dotted(key)} is not set"
    if isinstance(value, list):
        return f"{dotted(key)} is a list of {len(value)}, counted from 0"
    if not isinstance(value, dict):
        return f"{dotted(key)} is a value, with no keys in it"
    if not key and (tables := [family for family, entries in tree.lineages.items() if name in entries]):
        return f"a key starts with its table; did you mean {dotted((tables[0], name, *rest))}?"
    below = [dotted((other, name)) for other, table in value.items() if isinstance(table, dict) and name in table]
    return unknown("key", name, value, below)


def _edits(tree: RuleTree, keys: list[Key]) -> list[Edit]:
    origins = dict.fromkeys(origin for key in keys for origin in tree.origins(key))
    return [
        Edit(origin.source(), origin.layer.prefix + origin.key, lookup(origin.layer.values, origin.key))
        for origin in sorted(origins, key=lambda origin: origin.rank)
    ]
