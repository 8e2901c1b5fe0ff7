"""A world of its own with an open field and no generals, in which bands of units fight short trials."""

import math
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from ...engine.ecs import Clock, Kinds, World, restore_snapshot, take_snapshot
from ..generals.appraisal import MOST_STRENGTH, Appraisal, Appraiser
from ..generals.manual_orders import detach
from ..maps.landscape import survey_land
from ..maps.path_maps import PathMaps
from ..model.difficulty import DifficultyRule
from ..model.lineup import Lineup
from ..model.prices import GOLD, goods, price_of, resource_names, value_of, worth_of
from ..model.quantities import TILE
from ..rules.rulebook import Rulebook
from ..schedule import NOT_IN_TRIALS
from ..systems.components import Identity
from ..systems.events import EventLog
from ..systems.footprints import OnNewBuildings
from ..systems.health import Health
from ..systems.plugin import OwningMatch
from ..systems.spawning import on_own_ground, spawn
from ..systems.squads import form_squads
from ..systems.treasury import Treasury, earn, stock_of
from ..systems.trigger_firing import TimesFired
from ..systems.upgrades import finish_upgrade, tabulate_upgrades
from ..systems.victory import Prospects
from .simulation import Simulation

_COLUMNS, _ROWS = 48, 28
_GAP = 440  # pixels between the front ranks, which is past the sight of most
_MOST_UNITS = 120  # of a side, with those that it spawns
_USUAL_ROWS = 48
_MOST_WORK_IN_ONE, _MOST_WORK = 1_000_000, 50_000_000  # ticks and firings of triggers, times the units on the field
_LEAST_CROWDING = 0.02
_STOCK = 10  # of each resource, in prices of the units on the field, so that what they take from it shows
_SAMPLES = 20

Band = Mapping[str, int]
"""So many of each kind."""


class TrialResult(NamedTuple):
    left: tuple[float, float]  # of each side's worth, by its health
    seconds: float  # from the first harm to the second side
    drained: float = 0.0  # the worth in gold of what the first side's triggers took from its stocks
    is_fatal: bool = False  # a trigger would have lost the match for the first side

    @property
    def strength(self) -> float:
        """Of the first side beside the second. Twice the strength deals twice the harm, and takes half as much."""
        own_loss, other_loss = (1 - share for share in self.left)
        return min(math.sqrt(other_loss / own_loss), MOST_STRENGTH) if own_loss else MOST_STRENGTH * (other_loss > 0)


class Service(NamedTuple):
    """What came of keeping a band with no enemy, and of its death at the end."""

    standing: dict[str, float]  # of each kind on average, each counted as its share of full health
    earned: dict[str, float]  # of each resource, less what was taken
    is_fatal: bool


class TrialGround:
    """Python code of plug-ins has no part in a trial, and no trigger ends one."""

    def __init__(self, rules: Rulebook) -> None:
        settings = rules.rules.model_copy(update={"fog": False, "army_limit": _MOST_UNITS})
        even = {"": DifficultyRule(income=1, think_interval=1, health=1)}
        self._rules = rules = rules.model_copy(update={"rules": settings, "difficulties": even})
        costs = np.array(rules.terrain_costs())
        tiles = np.full((_ROWS, _COLUMNS), np.where(costs > 0, abs(costs - 1), np.inf).argmin(), np.uint8)
        scenario, general = next(iter(rules.scenarios)), next(iter(rules.generals))
        lineup = Lineup(scenario, "", [general] * 2, ["", ""], [], 1.0, [None, None], [])
        self._world = world = World(settings.tick_rate, 0)
        world.provide(OwningMatch, None)
        world.provide(Appraiser, lambda _: Appraisal())
        land, is_watched = survey_land(rules, tiles, []), bool(rules.plugins.names)
        self._simulation = Simulation(world, rules, land, lineup, is_watched=is_watched, left_out=NOT_IN_TRIALS)
        world[EventLog]["has_handlers"] = False
        world.provide(OnNewBuildings, lambda: None)  # one building on an open field blocks no way
        self._work = self._most_work = 0
        self._currencies = _currencies(rules)
        self._squads = form_squads(world, 2)
        world.tables[Identity].reserve(_USUAL_ROWS)
        world.publish(world.tables[Identity])
        self._empty = take_snapshot(world)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._world.close()

    def can_stand(self, name: str) -> bool:
        """A boat cannot."""
        maps = self._world.get(PathMaps)
        return bool(maps.has_ground[maps.of_kind[self._world.get(Kinds).numbers[name]]])

    def fight(self, own: Band, other: Band, seed: int = 0, rest: float = 0, upgrade: str | None = None) -> TrialResult:
        """The `upgrade` is the first side's. Whoever wins gets `rest` seconds to recover."""
        rule, sides = self._rules.rules.appraisal, (own, other)
        self._set_up(sides, seed)
        self._fund(sides)
        if upgrade:
            finish_upgrade(self._world, 1, upgrade)
        self._simulation.play(1)  # in which an upgrade takes effect
        self._play(rule.rest if any(self._rules.kinds[name].triggers for name in (*own, *other)) else 0)
        for team, squad in enumerate(self._squads, 1):
            if len(rows := np.flatnonzero(self._world[Identity]["is_unit"] & (self._world[Identity]["team"] == team))):
                detach(self._world, rows.tolist(), "advance", None, squad=squad)
        weights = list(map(self._worth_of_health, sides))
        full = left = self._worth(weights)
        seconds, before = 0, self._stocks()
        for _ in range(math.ceil(rule.seconds)):
            if not all(left) or self._work >= self._most_work:
                break
            self._play(1)
            left = self._worth(weights)
            seconds += bool(seconds or left[1] < full[1])
        self._play(rest)
        shares = (min(now / (first or 1), 1.0) for now, first in zip(self._worth(weights), full, strict=True))
        drained = max(-worth_of(self._rules, self._earned_since(before)), 0.0)
        return TrialResult((next(shares), next(shares)), seconds, drained, self._has_lost())

    def keep(self, band: Band) -> Service:
        """Leave a band with full stocks for `service` seconds, and then kill it."""
        world, rules = self._world, self._rules
        self._set_up((band, {}))
        self._fund((band,))
        full = np.array([kind.health or 1 for kind in rules.kinds.values()])
        before, standing = self._stocks(), np.zeros(len(full))
        for _ in range(_SAMPLES):
            self._play(rules.rules.appraisal.service / _SAMPLES)
            who, health = world[Identity], world[Health]
            shares = np.where(health["present"], health["current"] / full[who["kind"]], 1) * (who["team"] == 1)
            standing += np.bincount(who["kind"], shares, len(full)) / _SAMPLES
        world[Health]["current"] = 0
        self._play(1)
        found = {name: count for name, count in zip(rules.kinds, standing.tolist(), strict=True) if count}
        return Service(found, self._earned_since(before), self._has_lost())

    def leave_alone(self, name: str) -> tuple[dict[str, float], dict[str, int]]:
        """What one of a kind has earned of each resource by the end of a trial with no enemy, and what stands then."""
        self._set_up(({name: 1}, {}))
        before = self._stocks()
        self._play(self._rules.rules.appraisal.seconds)
        who = self._world[Identity]
        counts = np.bincount(who["kind"][who["team"] == 1], minlength=len(self._rules.kinds)).tolist()
        standing = {kind: count for kind, count in zip(self._rules.kinds, counts, strict=True) if count}
        return self._earned_since(before), standing

    def _fund(self, sides: tuple[Band, ...]) -> None:
        for team, band in enumerate(sides, 1):
            price = math.fsum(value_of(self._rules, name) * count for name, count in band.items())
            for number, worth in self._currencies.items():
                earn(self._world.find(Treasury), team, number, _STOCK * price / worth)

    def _earned_since(self, before: dict[str, float]) -> dict[str, float]:
        return {resource: stock - before[resource] for resource, stock in self._stocks().items()}

    def _has_lost(self) -> bool:
        return bool(self._world[Prospects]["loses"][1])

    def _stocks(self) -> dict[str, float]:
        treasury = self._world.find(Treasury)
        return {name: float(stock_of(treasury, 1, n)) for n, name in enumerate(resource_names(self._rules))}

    def _play(self, seconds: float) -> None:
        """It stops short once the trial, or all of them together, have had their share of work."""
        world, left = self._world, round(seconds * self._world.tick_rate)
        while left > 0 and self._work < self._most_work:
            ticks, fired = min(left, math.ceil(world.tick_rate)), self._firings()
            self._simulation.play(ticks, resumes=True)
            self._work += (ticks + self._firings() - fired) * len(world.tables[Identity])
            left -= ticks

    def _firings(self) -> int:
        return sum(self._world[TimesFired].tolist()) if TimesFired in self._world.resources else 0

    def _set_up(self, sides: tuple[Band, Band], seed: int = 0) -> None:
        """Each trial starts from the same state, so that none depends on those before it."""
        world, crowding = self._world, max(self._rules.rules.appraisal.crowding, _LEAST_CROWDING)
        self._most_work = min(self._work + _MOST_WORK_IN_ONE, _MOST_WORK)
        restore_snapshot(world, self._empty)
        world[Clock]["seed"] = seed
        tabulate_upgrades(world)
        for team, band in enumerate(sides, 1):
            back = _GAP / 2
            for name, count in band.items():
                kind, number = self._rules.kinds[name], world.get(Kinds).numbers[name]
                pitch = 2 * getattr(kind, "radius", TILE) / math.sqrt(crowding)
                rank, file = np.divmod(np.arange(count), files := math.ceil(math.sqrt(2 * count)))
                xs = _COLUMNS * TILE / 2 + (back + rank * pitch) * (2 * team - 3)
                ys = _ROWS * TILE / 2 + (file - (min(files, count) - 1) / 2) * pitch
                spawn(world, number, team, *on_own_ground(world, number, xs, ys))
                back += (rank[-1] + 1) * pitch

    def _worth_of_health(self, band: Band) -> list[float]:
        """For each kind, the worth of a hit point. What a band spawns or turns into counts as its first kind does."""
        rates = {name: (value_of(self._rules, name) or 1) / (self._rules.kinds[name].health or 1) for name in band}
        first = next(iter(rates.values()))
        return [rates.get(name, first) for name in self._rules.kinds]

    def _worth(self, weights: list[list[float]]) -> list[float]:
        who, health = self._world[Identity], self._world[Health]["current"]
        rows = list(zip(who["team"].tolist(), who["kind"].tolist(), health.tolist(), strict=True))
        return [
            math.fsum([left * own[kind] for team, kind, left in rows if team == side])
            for side, own in enumerate(weights, 1)
        ]


def _currencies(rules: Rulebook) -> dict[int, float]:
    """The worth of each resource that buys something, by its number. Any other may be a score that ends the match."""
    spent = {GOLD}.union(*(price_of(rules, name) for name in goods(rules)))
    return {number: worth_of(rules, {name: 1}) for number, name in enumerate(resource_names(rules)) if name in spent}
