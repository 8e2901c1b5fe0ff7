"""What a mod must add so that its edits change nothing else.

An edit would reach the entry's heirs, and a plain number would wipe out what scenarios' overrides do to it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeAlias

from ....engine.rules import Key, Layer, merge, values_layer
from ....engine.rules.layers import as_mod
from ....game import Rulebook
from ....game.rules.amount_keys import AMOUNT_KEYS
from .stats import FAMILIES, Entry

REMOVE = {"remove": True}

Settings: TypeAlias = dict[Key, Any]
"""What a mod writes at each key: a plain value, or `REMOVE`."""
_Entries: TypeAlias = dict[Entry, Any]


def kept_by_heirs(rules: Rulebook, edits: Settings) -> Settings:
    """What holds each existing entry to its own edits."""
    resolved = _layer({(family,): rules.tree.values.get(family, {}) for family in FAMILIES})
    wanted = _entries(merge([resolved, _layer(edits)], amounts=AMOUNT_KEYS).values)  # with no inheritance
    edited = {key[:2] for key in edits}
    heirs = {
        entry: wanted[entry]
        for entry in _entries(rules.tree.values)
        if any((entry.family, name) in edited for name in rules.tree.lineage(*entry)[1:])
    }
    return _corrections(rules, [*rules.layers, _layer(edits)], heirs)


def kept_by_scenarios(rules: Rulebook, settings: Settings) -> dict[str, Settings]:
    """For each scenario, the overrides that carry its present ones over to the new numbers."""
    before, mod, found = _entries(rules.tree.values), _layer(settings), dict[str, Settings]()
    after: _Entries = {}
    for name in sorted(rules.scenarios, key=lambda name: len(rules.tree.lineage("scenarios", name))):
        variant = rules.for_scenario(name)
        inherited = [_layer(found[one]) for one in reversed(rules.tree.lineage("scenarios", name)) if one in found]
        if (own := _entries(variant.tree.values)) == before and not inherited:
            continue
        after = after or _merged([*rules.layers, mod])
        redone = _merged([*rules.layers, mod, *(layer for layer in variant.layers if layer not in rules.layers)])
        wanted = {one: _carried(before[one], after.get(one), own.get(one), redone.get(one)) for one in before}
        if corrections := _corrections(rules, [*variant.layers, mod, *inherited], wanted):
            found[name] = corrections
    return found


def _carried(before: Any, after: Any, overridden: Any, redone: Any) -> Any:
    """A scenario's value once `before` has become `after`. Where both change it, the override is applied anew."""
    if overridden == before:
        return after
    if after == before:
        return overridden
    if not all(isinstance(one, dict) for one in (before, after, overridden, redone)):
        return redone
    tables = before, after, overridden, redone
    merged = {name: _carried(*(table.get(name) for table in tables)) for name in overridden | after}
    return {name: value for name, value in merged.items() if value is not None}


def _corrections(rules: Rulebook, layers: list[Layer], wanted: _Entries) -> Settings:
    """Parents are put right first, since that may be all that their heirs need."""
    found: Settings = {}
    waiting = dict(wanted)
    while waiting:
        actual = _merged([*layers, _layer(found)])
        wrong = {entry for entry, table in waiting.items() if actual.get(entry) != table}
        eldest = [
            entry
            for entry in waiting
            if entry in wrong and wrong.isdisjoint((entry.family, one) for one in rules.tree.lineage(*entry)[1:])
        ]
        for entry in eldest:
            found.update(_differences(actual.get(entry), waiting.pop(entry), tuple(entry)))
        if len(eldest) == len(wrong) and not _has_heirs(rules, eldest, waiting):
            break
    return found


def _has_heirs(rules: Rulebook, parents: list[Entry], among: _Entries) -> bool:
    lineages = ((entry.family, name) for entry in among for name in rules.tree.lineage(*entry)[1:])
    return not set(parents).isdisjoint(lineages)


def _differences(actual: Any, wanted: Any, key: Key) -> Iterator[tuple[Key, Any]]:
    if isinstance(wanted, dict) and (wanted or isinstance(actual, dict)):
        table = actual if isinstance(actual, dict) else {}
        for name in wanted | table:
            yield from _differences(table.get(name), wanted.get(name), (*key, name))
    elif actual != wanted:
        yield key, REMOVE if wanted is None else wanted


def _layer(settings: Settings) -> Layer:
    return values_layer("sheet", as_mod(settings))


def _merged(layers: list[Layer]) -> _Entries:
    """Only the tables that a sheet has, and with no checking."""
    parts = [
        replace(layer, values={one: layer.values[one] for one in FAMILIES if one in layer.values}) for layer in layers
    ]
    return _entries(merge(parts, FAMILIES, amounts=AMOUNT_KEYS).values)


def _entries(values: dict[str, Any]) -> _Entries:
    return {Entry(family, name): table for family in FAMILIES for name, table in values.get(family, {}).items()}
