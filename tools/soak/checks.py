"""What must be true of any match between two ticks. Each check reads the rules, not the tables made from them."""

from collections.abc import Iterator
from contextlib import contextmanager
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
from ...game.model.lineup import Lineup, alliance_numbers
from ...game.model.prices import GOLD
from ...game.model.quantities import SIDES
from ...game.model.rules import GameRules
from ...game.systems.components import NOBODY, Identity, Position
from ...game.systems.health import Health, HealthRule
from ...game.systems.navigation import Route
from ...game.systems.orders import Member
from ...game.systems.squads import Formation
from ...game.systems.stat_variants import StatVariants
from ...game.systems.status_rules import trigger_entries
from ...game.systems.weapon_rules import weapons_of
from .economy_checks import bad_accounts, forbidden_purchases, overcrowded, overpaid
from .possessions import ROUNDING, Possessions, handicaps

_MAY_BE_INFINITE = {(Member, "pace"), (Route, "pace"), (Formation, "front"), (Formation, "slowest")}
"""Where infinity means no limit on speed, or the least of no values."""


class InvariantError(Exception):
    """Something that must always be true is not."""


class InvariantChecker:
    """Steps a match, and raises `InvariantError` at the first thing that is wrong with it."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._starts = {GOLD: match.rules.rules.starting_gold}

    def step(self, ticks: int) -> None:
        """The last tick is watched by itself, since more can be told of one tick than of many."""
        for stride in (ticks - 1, 1):
            with self.watching():
                self._match.step(stride)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Check what changes in the block, in which the rules must stay the same and no program may spawn."""
        world, before = self._match.world, Possessions.of(self._match.world)
        yield
        self.check()
        now = Possessions.of(world)
        for faults in (overpaid, forbidden_purchases, overcrowded, _hurt_by_allies):
            self._raise_first(faults(world, before, now))

    def check(self) -> None:
        """Call it after each reload too: a new `start` counts only for a new resource."""
        world, resources = self._match.world, self._match.rules.resources
        for faults in (_not_finite, _bad_positions, _in_buildings, _bad_health, _unknown_to_esper):
            self._raise_first(faults(world))
        starts = {name: self._starts.get(name, resource.start) for name, resource in resources.items()}
        self._starts = {GOLD: self._starts[GOLD], **starts}
        self._raise_first(bad_accounts(world, Possessions.of(world), self._starts))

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


def _in_buildings(world: World) -> Iterator[str]:
    """Fliers pass over them, and a team and its allies through its gates. One that is stranded may be anywhere."""
    rules, lineup, maps = world.get(GameRules), world.get(Lineup), world.get(PathMaps)
    who, where = world[Identity], world[Position]
    sides = np.array(alliance_numbers(lineup.alliances, lineup.teams))[who["team"]]
    walks = np.array([not (unit.movement and rules.movements[unit.movement].flies) for unit in rules.units.values()])
    units = np.flatnonzero(who["is_unit"])
    units = units[walks[who["kind"][units]] & maps.has_ground[map_of(maps, who["kind"][units], who["team"][units])]]
    for row in np.flatnonzero(who["present"] & ~who["is_unit"]).tolist():
        building = rules.buildings[world.get(Kinds).names[who["kind"][row]]]
        apart = np.maximum(*(abs(where[axis][units] - where[axis][row]) for axis in "xy"))
        for unit in units[(apart < building.half_side) & ~(building.gate & (sides[units] == sides[row]))]:
            yield f"{_named(world, unit)} is in {_named(world, row)}"


def _bad_health(world: World) -> Iterator[str]:
    rows = np.flatnonzero(world[Health]["present"])
    current, who = world[Health]["current"][rows], world[Identity][rows]
    # A mine keeps the stats of the side that it began on, whoever holds it.
    variants = world[StatVariants]
    bases = np.array([variants.base_of(rule) for rule in who["rule"]], int) if variants else who["rule"]
    factors = handicaps(world, "health")[bases % SIDES]
    full = np.array([kind.health or 0.0 for kind in world.get(Kinds).rules])[who["kind"]] * factors
    full = np.where(bases == who["rule"], full, world[HealthRule]["health"][who["rule"]])  # under a status
    for at in np.flatnonzero((current <= 0) | (current > full * (1 + ROUNDING))):
        yield f"{_named(world, rows[at])} has {current[at]:g} health of {full[at]:g}"


def _unknown_to_esper(world: World) -> Iterator[str]:
    for component, table in world.tables.items():
        ours = {table.entities[row]: row for row in np.flatnonzero(world[component]["present"]).tolist()}
        if ours != {entity: view.row for entity, view in esper.get_component(component)}:
            yield f"esper and the tables disagree on who has {component.__name__}"


def _hurt_by_allies(world: World, before: Possessions, now: Possessions) -> Iterator[str]:
    """Of those that are left. A mine may have changed hands since it was struck."""
    rules, lineup = world.get(GameRules), world.get(Lineup)
    weapons = (weapon for kind in rules.kinds.values() for weapon in weapons_of(kind).values())
    harming = ((key, row) for key, row in trigger_entries(rules) if row.damage or isinstance(row.heal, str))
    if any(one.friendly_fire for one in weapons) or any(
        row.to != "enemies" or key[0] == "statuses" for key, row in harming
    ):
        return
    earlier = np.zeros_like(now.attacker)
    earlier[: len(before.who)] = before.attacker * before.survivors(now)
    stays = np.array([not kind.domination for kind in rules.kinds.values()])[now.who["kind"]]
    sides = alliance_numbers(lineup.alliances, lineup.teams)
    for row in np.flatnonzero(stays & (now.attacker != earlier) & (now.attacker != NOBODY)).tolist():
        if sides[now.attacker[row]] == sides[now.who["team"][row]]:
            yield f"{_named(world, row)}, of team {now.who['team'][row]}, was hurt by its ally {now.attacker[row]}"


def _named(world: World, row: int) -> str:
    who, where = world[Identity][row], world[Position][row]
    return f"{world.get(Kinds).names[who['kind']]} {who['id']} at ({where['x']:g}, {where['y']:g})"
