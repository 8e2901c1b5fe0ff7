"""The changes to the rules that may mend a flaw, likeliest first."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from ....engine.rules import Key, dotted, parse_key
from ....engine.rules.layers import leaves, lookup
from ....engine.rules.nodes import is_number
from ....game import Rulebook, load_rules
from ....game.model.prices import family_of
from ....game.model.rules import once_per_name
from ....game.rules.amount_keys import value_at
from ....game.rules.tables import DRAWING_TABLES
from .checks import Check
from .limits import Limits

_LONGEST_VALUE = 60  # characters; a map's rows are no number to change
_PRICE_FACTORS, _LARGE_FACTORS = (1.5, 0.6, 4.0), (0.25, 4.0)
_NOT_IN_PLAY = {*DRAWING_TABLES, "maps", "scenarios", "mod", "description", "sprite", "look", "overrides", "generals"}


class Change(NamedTuple):
    key: Key
    value: Any
    tried: Any
    is_undoing: bool = False
    """Whether it gives the key its value in the base game again."""

    @property
    def name(self) -> str:
        return dotted(self.key)


def suspects(check: Check, rules: Rulebook, scenario: str, limits: Limits) -> list[Change]:
    """What mods have changed, and then what sets the check's goods apart, and what often helps."""
    known = rules.for_scenario(scenario)
    own = [key for name in check.goods for key in _numbers_of(known, name)]
    undoings = sorted(_undoings(rules, scenario), key=lambda change: change.key not in own)
    values = known.tree.values
    unlike = sorted((change for key in own for change in _like_its_peers(known, key)), key=_size, reverse=True)
    usual = [
        _scaled(values, parse_key(key), factor)
        for key, factor in limits.remedies.get(check.kind, {}).items()
        if is_number(value_at(values, parse_key(key)))
    ]
    prices = [_scaled(values, key, factor) for key in own if key[2] == "cost" for factor in _PRICE_FACTORS]
    added = [_scaled(values, key, 0.5) for key in _added_numbers(rules, scenario) if key not in own]
    found: dict[object, Change] = {}
    for change in (*undoings, *unlike, *usual, *prices, *added):
        found.setdefault((change.key, repr(change.tried)), change)
    return [change for change in found.values() if change.tried != change.value]


def _numbers_of(rules: Rulebook, name: str) -> list[Key]:
    """The keys of a good's numbers, and of those of the statuses that it gives."""
    entry: Key = (family_of(rules, name), name)
    found = list(leaves(lookup(rules.tree.values, entry), entry))
    for status in dict.fromkeys(value for key, value in found if key[-1] == "apply"):
        found += leaves(lookup(rules.tree.values, ("statuses", status)), ("statuses", status))
    return [key for key, value in found if is_number(value) and _NOT_IN_PLAY.isdisjoint(key[2:])]


def _like_its_peers(rules: Rulebook, key: Key) -> Iterator[Change]:
    """If all the others of its family have more, or all less: to the nearest of theirs. With no others, both ways."""
    values, family = rules.tree.values, "units" if key[2] == "cost" else str(key[0])
    others = (value_at(values, (family, name, *key[2:])) for name in values[family] if name != key[1])
    value, peers = lookup(values, key), [one for one in others if is_number(one)]
    if key[2] == "scale":
        yield Change(key, value, float(f"{value**0.25:.3g}"))
    elif peers and family != "statuses" and key[2] != "income":
        yield Change(key, value, min(max(value, min(peers)), max(peers)))
    else:
        yield from (_scaled(values, key, factor) for factor in _LARGE_FACTORS)


def _scaled(values: dict[str, Any], key: Key, factor: float) -> Change:
    value = value_at(values, key)
    tried = float(f"{value * factor:.3g}")
    return Change(key, value, round(tried) if isinstance(value, int) and tried >= 1 else tried)


def _size(change: Change) -> float:
    return abs(math.log((abs(change.value) + 1) / (abs(change.tried) + 1)))


def _undoings(rules: Rulebook, scenario: str) -> Iterator[Change]:
    before = _leaves_before_mods(rules, scenario)
    for key, value in _leaves_in_play(rules, scenario).items():
        if key in before and value != before[key] and len(repr([value, before[key]])) <= 2 * _LONGEST_VALUE:
            yield Change(key, value, before[key], is_undoing=True)


def _added_numbers(rules: Rulebook, scenario: str) -> list[Key]:
    before = _leaves_before_mods(rules, scenario)
    return [key for key, value in _leaves_in_play(rules, scenario).items() if is_number(value) and key not in before]


@once_per_name
def _leaves_before_mods(rules: Rulebook, scenario: str) -> dict[Key, Any]:
    """A scenario that a mod has added is compared with the nearest one that it extends."""
    base = load_rules()
    parent = next(
        (name for name in (scenario, *rules.tree.lineage("scenarios", scenario)) if name in base.scenarios), None
    )
    if parent is None:
        return {key: value for key, value in leaves(base.tree.values) if key[0] != "scenarios"}
    return {
        (("scenarios", scenario, *key[2:]) if key[0] == "scenarios" else key): value
        for key, value in _leaves_in_play(base, parent).items()
    }


@once_per_name
def _leaves_in_play(rules: Rulebook, scenario: str) -> dict[Key, Any]:
    values = rules.for_scenario(scenario).tree.values
    found = {key: value for key, value in leaves(values) if _NOT_IN_PLAY.isdisjoint((key[0], *key[2:]))}
    own = leaves(values["scenarios"][scenario], ("scenarios", scenario))
    # An audit names the map, the generals and the factions of each match itself.
    skipped = {*_NOT_IN_PLAY, "map", "other_maps", "factions"}
    return found | {key: value for key, value in own if key[2] not in skipped}
