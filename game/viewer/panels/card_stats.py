"""The numbers on the card of a unit or building, as its statuses leave them."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

from ....engine.rules import Key
from ....engine.words import spoken
from ...match.stage import Stage
from ...model.frame import Frame
from ...model.prices import GOLD, by_resource
from ...systems.stat_variants import stat_changes
from ...systems.status_rules import bounds_of, changeable_stats
from ...systems.trigger_rows import MOST_AMOUNT

_LABELS = {
    ("weapon", "damage"): "Damage",
    ("defense",): "Defense",
    ("weapon", "range"): "Range",
    ("speed",): "Speed",
    ("weapon", "reload"): "Reload",
    ("sight",): "Sight",
    ("domination", "radius"): "Radius",
    ("aura", "heal"): "Heals",
    ("regeneration", "rate"): "Regains",
}
_AMOUNTS = {"cost": ("Cost", "{}"), "income": ("Gold/s", "{}/s"), "upkeep": ("Upkeep", "\N{MINUS SIGN}{}/s")}


class CardStat(NamedTuple):
    label: str
    value: float
    usual: float  # without statuses


class CardStats:
    def __init__(self, stage: Stage, frame: Frame, figure: Any) -> None:
        rules, team, statuses = stage.rules, int(figure["team"]), list(stage.rules.statuses.values())
        held = frame.statuses[frame.statuses["id"] == figure["id"]]
        self._changes = stat_changes([(statuses[one["status"]], int(one["stacks"])) for one in held])
        self._kind, self._changeable = rules.kind(stage.kinds[figure["kind"]]), changeable_stats(rules)
        self._handicap = rules.difficulties[stage.difficulty[team - 1]].health if team else 1

    def full_health(self) -> float:
        return self._present(("health",), self._kind.health * self._handicap)

    def listed(self) -> list[CardStat]:
        """Those that its kind has."""
        return [CardStat(label, self._present(key, value), value) for key, label, value in self._usual()]

    def _usual(self) -> Iterator[tuple[Key, str, float]]:
        for key, label in _LABELS.items():
            value = reduce(lambda table, name: getattr(table, name, None), key, self._kind)
            if isinstance(value, int | float) and (key != ("defense",) or self._kind.health):
                yield key, label, value
        for table, (for_gold, for_others) in _AMOUNTS.items():
            for name, amount in by_resource(getattr(self._kind, table)).items():
                yield (table, name), for_gold if name == GOLD else for_others.format(spoken(name)), amount

    def _present(self, key: Key, value: float) -> float:
        bounds = bounds_of(self._changeable[key]) if key in self._changeable else (0, MOST_AMOUNT)
        for changed, change in self._changes.items():
            if key[: len(changed)] == changed:  # `upkeep` alone stands for each of its resources
                value = change.of(value, *bounds)
        return value
