"""What can enter a running match from outside. With its first rules and its seed, the log of these repeats a match.

Each has the tick before which it came. Units are named by their ids, which unlike esper's entities are the same in
every playing of a match.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np
from pydantic import Field

from ...engine.ecs import Kinds, World
from ...engine.errors import InputError, check_known
from ...engine.space.grid import Grid, extent, squared_length
from ..generals.manual_orders import detach
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.quantities import MOST_UNITS
from ..model.rules import GameRules
from ..rules.rulebook import Rulebook
from ..systems.catalog import good_numbers
from ..systems.components import Identity
from ..systems.free_places import tile_at
from ..systems.placement import place_fault
from ..systems.purchases import purchase, purchase_fault
from ..systems.spawning import on_own_ground, rows_of, spawn

_Id: TypeAlias = Annotated[int, Field(ge=1, lt=2**63)]


@dataclass(frozen=True)
class SpawnCommand:
    tick: int
    unit: str
    team: int
    at: tuple[float, float]
    count: int
    command: Literal["spawn"] = "spawn"

    def apply(self, world: World) -> list[int]:
        """Add the units on the open ground nearest to the point, and return their rows."""
        check_known("unit", self.unit, world.get(GameRules).units)
        _check_team(world, self.team or 1)  # 0 makes neutrals
        kind = world.get(Kinds).numbers[self.unit]
        if not 0 <= self.count <= MOST_UNITS:
            raise InputError(f"the count must be from 0 to the limit of {MOST_UNITS:,}, not {self.count}")
        x, y = _open_point(world, self.at, [kind])
        return spawn(world, kind, self.team, [x] * self.count, [y] * self.count)


@dataclass(frozen=True)
class OrderCommand:
    tick: int
    team: int
    units: list[_Id]
    order: str
    target: _Id | tuple[float, float] | None
    command: Literal["order"] = "order"

    def apply(self, world: World) -> list[int]:
        """In a branch that has gone another way, it reaches those of the units that the team still has."""
        rows = [row for row in rows_of(world, self.units) if world[Identity]["team"][row] == self.team]
        if isinstance(self.target, tuple):
            kinds = np.unique(world[Identity]["kind"][rows]).tolist()
            detach(world, rows, self.order, _open_point(world, self.target, kinds))
        else:
            detach(world, rows, self.order, next(iter(rows_of(world, [self.target or 0])), None))
        return rows


@dataclass(frozen=True)
class BuyCommand:
    tick: int
    unit: str  # or a building, or an upgrade
    team: int
    count: int
    command: Literal["buy"] = "buy"
    at: tuple[float, float] | None = None  # for a building

    def apply(self, world: World) -> list[int]:
        """Pay now. The team's producers make units and upgrades ahead of what its general wants."""
        rules = world.get(GameRules)
        check_known("unit, building or upgrade", self.unit, goods(rules))
        _check_team(world, self.team)
        if not 1 <= self.count <= MOST_UNITS:
            raise InputError(f"the count must be from 1 to the limit of {MOST_UNITS:,}, not {self.count}")
        is_building = self.unit in rules.buildings
        if is_building != (self.at is not None) or (is_building and self.count > 1):
            raise InputError(
                "a building is bought one at a time with `at`, the point where it is to stand, and nothing else is"
            )
        tile = tile_at(world, _open_point(world, self.at, [])) if self.at else (0, 0)
        fault = purchase_fault(world, self.team, self.unit, self.count)
        if fault := fault or (is_building and place_fault(world, good_numbers(rules)[self.unit], self.team, *tile)):
            raise InputError(fault)
        purchase(world, self.team, self.unit, self.count, tile)
        return []


class ReloadCommand(NamedTuple):
    tick: int
    rules: Rulebook
    generals: list[str]


FieldCommand: TypeAlias = SpawnCommand | OrderCommand | BuyCommand
"""Those that are plain data. A replay stores a reload as a new stage instead."""
MatchCommand: TypeAlias = FieldCommand | ReloadCommand


def _check_team(world: World, team: int) -> None:
    if not 1 <= team <= (teams := world.get(Lineup).teams):
        raise InputError(f"this match has teams 1 to {teams}, not {team}")


def _open_point(world: World, at: tuple[float, float], kinds: Iterable[int]) -> tuple[float, float]:
    """The nearest point on which any of these kinds of unit can stand."""
    width, height = extent(world[Grid])
    if not (0 <= at[0] <= width and 0 <= at[1] <= height):
        raise InputError(f"{at} is off the map, which is {width:g} by {height:g} pixels")
    found = (on_own_ground(world, kind, np.array(at[:1]), np.array(at[1:])) for kind in kinds)
    points = [(xs.item(), ys.item()) for xs, ys in found]
    return min(points, key=lambda point: squared_length(point[0] - at[0], point[1] - at[1]), default=at)
