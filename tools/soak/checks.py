"""What must be true of any match between two ticks. Each check reads the rules, not the tables made from them."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import esper
import numpy as np

from ...engine.ecs import Array, Kinds, World
from ...engine.space.grid import Grid, extent
from ...game import Match
from ...game.generals.plans import Activations
from ...game.generals.senses import GeneralSenses
from ...game.maps.path_maps import PathMaps, map_of
from ...game.model.lineup import Lineup
from ...game.model.quantities import SIDES
from ...game.model.rules import GameRules
from ...game.systems.components import NOBODY, Identity, Position, Team
from ...game.systems.health import Health, HealthRule
from ...game.systems.navigation import Route
from ...game.systems.orders import Member
from ...game.systems.squads import Formation
from ...game.systems.stat_variants import StatVariants
from ...game.systems.status_rules import trigger_entries

_ROUNDING = 1e-9  # the share of a sum by which floats may miss it
_MAY_BE_INFINITE = {(Member, "pace"), (Route, "pace"), (Formation, "front"), (Formation, "slowest")}
"""Where infinity means no limit on speed, or the least of no values."""


class InvariantError(Exception):
    """Something that must always be true is not."""


class InvariantChecker:
    """Steps a match, and raises `InvariantError` at the first thing that is wrong with it."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._starting_gold = match.rules.rules.starting_gold  # a reload may change the rule

    def step(self, ticks: int) -> None:
        """Only the last tick's pay can be checked, since mines change hands in between."""
        match, world = self._match, self._match.world
        match.step(ticks - 1)
        before, earned = world[Identity].copy(), world[Team]["earned"].copy()
        match.step()
        self.check()
        self._raise_first(_overpaid(world, before, earned))

    def check(self) -> None:
        world = self._match.world
        for faults in (_not_finite, _bad_positions, _bad_health, _unknown_to_esper):
            self._raise_first(faults(world))
        self._raise_first(_bad_gold(world, self._starting_gold))

    def _raise_first(self, faults: Iterator[str]) -> None:
        for fault in faults:
            raise InvariantError(f"at tick {self._match.tick:,}, {fault}")


def _not_finite(world: World) -> Iterator[str]:
    for kind in (*world.tables, GeneralSenses, Activations):
        column = world[kind].view(np.ndarray)
        for field in _float_fields(column.dtype):
            values = column[field]
            valid = values > -np.inf if (kind, field) in _MAY_BE_INFINITE else np.isfinite(values)
            if not valid.all():
                yield f"{kind.__name__}.{field} is {values[~valid][0]} in row {valid.argmin()}"


@cache
def _float_fields(dtype: Any) -> list[str]:
    return [name for name in dtype.names if dtype[name].kind == "f"]


def _bad_positions(world: World) -> Iterator[str]:
    grid, rows = world[Grid], np.flatnonzero(world[Identity]["is_unit"])
    (width, height), x, y = extent(grid), world[Position]["x"][rows], world[Position]["y"][rows]
    for row in rows[(x < 0) | (x >= width) | (y < 0) | (y >= height)]:
        yield f"{_named(world, row)} is off the map"
    for row in rows[_on_blocked_ground(world, rows)]:
        yield f"{_named(world, row)} is in a wall"


def _on_blocked_ground(world: World, rows: Array) -> Array:
    """For each unit, whether its class and width bar it from where it stands. One that is stranded may be anywhere."""
    maps, here = world.get(PathMaps), world[Position][rows]
    numbers, grid = map_of(maps, *(world[Identity][key][rows] for key in ("kind", "team"))), world[Grid]
    column, row = ((here[axis] * grid.scale + maps.grids.shift[numbers]).astype(int) for axis in "xy")
    return maps.grids.blocked[numbers, row * grid.stride + column] & maps.has_ground[numbers]


def _bad_health(world: World) -> Iterator[str]:
    rows = np.flatnonzero(world[Health]["present"])
    current, who = world[Health]["current"][rows], world[Identity][rows]
    # A mine keeps the stats of the side that it began on, whoever holds it.
    variants = world[StatVariants]
    bases = np.array([variants.base_of(rule) for rule in who["rule"]], int) if variants else who["rule"]
    factors = _handicaps(world, "health")[bases % SIDES]
    full = np.array([kind.health or 0.0 for kind in world.get(Kinds).rules])[who["kind"]] * factors
    full = np.where(bases == who["rule"], full, world[HealthRule]["health"][who["rule"]])  # under a status
    for at in np.flatnonzero((current <= 0) | (current > full * (1 + _ROUNDING))):
        yield f"{_named(world, rows[at])} has {current[at]:g} health of {full[at]:g}"


def _unknown_to_esper(world: World) -> Iterator[str]:
    for component, table in world.tables.items():
        ours = {table.entities[row]: row for row in np.flatnonzero(world[component]["present"]).tolist()}
        if ours != {entity: view.row for entity, view in esper.get_component(component)}:
            yield f"esper and the tables disagree on who has {component.__name__}"


def _bad_gold(world: World, starting_gold: float) -> Iterator[str]:
    for team in _teams(world):
        gold, earned, spent = accounts = world[Team][["gold", "earned", "spent"]][team].tolist()
        if min(accounts) < 0 or abs(starting_gold + earned - spent - gold) > (starting_gold + earned) * _ROUNDING:
            yield f"team {team} has {gold:g} gold, from {starting_gold:g} with {earned:g} earned and {spent:g} spent"


def _overpaid(world: World, before: Array, earned: Array) -> Iterator[str]:
    """Given the `Identity` column, and what each team had earned, one tick ago."""
    scenario = world.get(GameRules).scenarios[world.get(Lineup).scenario]
    rows = [*scenario.triggers.values(), *(entry.rule for entry in trigger_entries(world.get(GameRules)))]
    if any("gold" in row.pay for row in rows):
        return
    now, teams = world[Identity][: len(before)], world[Team]
    pays = np.array([kind.income.gold if kind.income else 0.0 for kind in world.get(Kinds).rules])
    pays = pays[before["kind"]] * before["present"] / world.tick_rate
    # Who held it at pay time is not known of what has since been destroyed or set free.
    unknown = (now["id"] != before["id"]) | ((now["team"] == NOBODY) & ~teams["alive"][_teams(world)].all())
    held = np.bincount(now["team"], pays * ~unknown, SIDES) + pays[unknown].sum()
    due = held * _handicaps(world, "income")
    for team in _teams(world):
        if teams["earned"][team] > (earned[team] + due[team]) * (1 + _ROUNDING):
            yield f"team {team} was paid {teams['earned'][team] - earned[team]:g}, but what it holds pays {due[team]:g}"


def _handicaps(world: World, key: str) -> Array:
    """For each side."""
    factors = np.ones(SIDES)
    levels = world.get(GameRules).difficulties
    factors[_teams(world)] = [getattr(levels[level], key) for level in world.get(Lineup).difficulty]
    return factors


def _teams(world: World) -> range:
    return range(1, world.get(Lineup).teams + 1)


def _named(world: World, row: int) -> str:
    who, where = world[Identity][row], world[Position][row]
    return f"{world.get(Kinds).names[who['kind']]} {who['id']} at ({where['x']:g}, {where['y']:g})"
