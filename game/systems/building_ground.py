"""The tiles round a place, as someone who means to build there sees them."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, Kinds, World
from ...engine.space.nearest import tile_regions
from ..maps.landscape import Landscape
from ..maps.path_maps import Mobility, mobilities
from ..maps.rules import RulesWithMaps
from ..model.placed_building import PlacedBuilding, square
from ..model.quantities import TILE
from ..model.rules import GameRules, once_per_rulebook
from .components import Alliances, Construction, Identity, Position

_LONGEST_WAY_ROUND = 12  # tiles from a new building; a way that leads farther out counts as closed


class Neighbor(NamedTuple):
    place: PlacedBuilding  # in the area's own tiles
    footprint: int
    is_finished: bool


class Area:
    """The part of the map within `reach` tiles of a tile. Its arrays are [row, column] from its own top left."""

    def __init__(self, world: World, team: int, column: int, row: int, reach: int) -> None:
        self._rules: RulesWithMaps = world[GameRules]
        self.team, self.top, self.left = team, max(row - reach, 0), max(column - reach, 0)
        self.tiles = square(world.get(Landscape).tiles, PlacedBuilding("", team, column, row), 2 * reach + 1)
        self.neighbors = list(self._buildings(world))
        self.built, self._closed = np.zeros((2, *self.tiles.shape), bool)
        for place, footprint, _ in self.neighbors:
            square(self.built, place, footprint)[:] = True
            if not (self._is_gate(place) and world[Alliances][place.team] == world[Alliances][team]):
                square(self._closed, place, footprint)[:] = True
        self._ground = _passable(self._rules)[Mobility()].take(self.tiles)
        self.free = self._ground & ~self.built

    def own(self, place: PlacedBuilding) -> PlacedBuilding:
        """A place on the map, in the area's own tiles."""
        return place._replace(column=place.column - self.left, row=place.row - self.top)

    def allowed_for(self, kind: str) -> Array:
        """The tiles that are near enough to a finished building of the team: all, for a kind that has builders."""
        if self._rules.buildings[kind].builders:
            return np.ones(self.tiles.shape, bool)
        own = [
            (at.row, at.column, side / 2) for at, side, is_done in self.neighbors if at.team == self.team and is_done
        ]
        rows, columns, halves = np.array(own).reshape(-1, 3).T[:, :, None, None]
        (height, width), reach = self.tiles.shape, self._rules.rules.construction.reach / TILE
        down = np.maximum(abs(np.arange(height)[:, None] - rows) - halves, 0)
        across = np.maximum(abs(np.arange(width) - columns) - halves, 0)
        return (down * down + across * across <= reach * reach).any(axis=0)

    def joined_to(self, place: PlacedBuilding) -> Array:
        """The tiles to which the team can walk from a place, or from the open ground nearest to it."""
        regions, _ = tile_regions(self._ground & ~self._closed)
        for side in range(1, 2 * max(regions.shape), 2):
            if (near := square(regions, self.own(place), side)).any():
                return reduce(or_, (regions == number for number in set(near[near > 0].tolist())))
        return regions > 0

    def is_cut_by(self, places: Sequence[PlacedBuilding]) -> bool:
        """Whether buildings there would part ground that some unit of the team can now walk across."""
        closed = self._closed | self._covered([place for place in places if not self._is_gate(place)])
        for (_, width), passable in _passable(self._rules).items():
            ground = passable.take(self.tiles)
            after = has_room(ground & ~closed, width)
            if (parts := tile_regions(after)[1]) > 1:
                before, _ = tile_regions(has_room(ground & ~self._closed, width))
                if np.count_nonzero(np.bincount(before[after])) < parts:
                    return True
        return False

    def shut_in_by(self, places: Sequence[PlacedBuilding]) -> PlacedBuilding | None:
        """A building that units must get to or come out of, and that would have no open tile beside it."""
        left_free = self.free & ~self._covered(places)
        for place, footprint, _ in self.neighbors:
            if place.kind in _visited(self._rules) and square(self.free, place, footprint + 2).any():
                if not square(left_free, place, footprint + 2).any():
                    return place._replace(column=place.column + self.left, row=place.row + self.top)
        return None

    def _covered(self, places: Sequence[PlacedBuilding]) -> Array:
        covered = np.zeros(self.tiles.shape, bool)
        for place in places:
            square(covered, self.own(place), self._rules.buildings[place.kind].footprint)[:] = True
        return covered

    def _is_gate(self, place: PlacedBuilding) -> bool:
        return self._rules.buildings[place.kind].gate

    def _buildings(self, world: World) -> Iterator[Neighbor]:
        """Those in it, and those near enough to let the team build in it."""
        who, where, names = world[Identity], world[Position], world.get(Kinds).names
        widest = max(one.footprint for one in self._rules.buildings.values())
        margin = self._rules.rules.construction.reach / TILE + widest
        rows = np.flatnonzero(who["present"] & ~who["is_unit"])
        fields = who["kind"], who["team"], where["x"], where["y"], world[Construction]["present"]
        height, width = self.tiles.shape
        for kind, team, x, y, is_rising in zip(*(field[rows].tolist() for field in fields), strict=True):
            column, row = int(x // TILE) - self.left, int(y // TILE) - self.top
            if -margin <= row <= height + margin and -margin <= column <= width + margin:
                place = PlacedBuilding(names[kind], team, column, row)
                yield Neighbor(place, self._rules.buildings[place.kind].footprint, not is_rising)


def area_round(world: World, places: Sequence[PlacedBuilding]) -> Area:
    """The area in which to judge what some buildings of one team would close."""
    middle, buildings = places[len(places) // 2], world.get(GameRules).buildings
    reach = max(
        max(abs(place.column - middle.column), abs(place.row - middle.row)) + buildings[place.kind].footprint // 2
        for place in places
    )
    return Area(world, middle.team, middle.column, middle.row, reach + _LONGEST_WAY_ROUND)


def has_room(is_open: Array, side: int) -> Array:
    """The tiles round which a square is all open, and all inside the array."""
    if side == 1:
        return is_open
    (height, width), margin = is_open.shape, (side - 1) // 2
    padded = np.zeros((height + side - 1, width + side - 1), bool)
    padded[margin : margin + height, margin : margin + width] = is_open
    columns = reduce(and_, (padded[step : step + height] for step in range(side)))
    return reduce(and_, (columns[:, step : step + width] for step in range(side)))


@once_per_rulebook
def _passable(rules: RulesWithMaps) -> dict[Mobility, Array]:
    """For each, whether it can cross each terrain."""
    return {one: np.array(rules.terrain_costs(one.movement)) > 0 for one in mobilities(rules)}


@once_per_rulebook
def _visited(rules: GameRules) -> set[str]:
    keys = ("production", "vital", "domination", "deposit", "drop_off")
    return {name for name, kind in rules.buildings.items() if any(getattr(kind, key) for key in keys)}
