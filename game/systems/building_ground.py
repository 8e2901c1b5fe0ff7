"""The tiles round a place, as someone who means to build there sees them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...engine.ecs import Array, Kinds, World
from ..maps.landscape import Landscape
from ..maps.path_maps import mobilities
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
            is_friendly = world[Alliances][place.team] == world[Alliances][team]
            square(self._closed, place, footprint)[:] = not (is_friendly and self._is_gate(place))
        self.free = self._ground(None) & ~self.built

    def own(self, place: PlacedBuilding) -> PlacedBuilding:
        """A place on the map, in the area's own tiles."""
        return place._replace(column=place.column - self.left, row=place.row - self.top)

    def allowed_for(self, kind: str) -> Array:
        """The tiles that are near enough to a finished building of the team: all, for a kind that has builders."""
        rows, columns = np.ogrid[: self.tiles.shape[0], : self.tiles.shape[1]]
        reach = self._rules.rules.construction.reach / TILE
        near = np.full(self.tiles.shape, bool(self._rules.buildings[kind].builders))
        for place, footprint, is_finished in self.neighbors:
            if place.team == self.team and is_finished:
                down = np.maximum(abs(rows - place.row) - footprint / 2, 0)
                across = np.maximum(abs(columns - place.column) - footprint / 2, 0)
                near |= down * down + across * across <= reach * reach
        return near

    def joined_to(self, place: PlacedBuilding) -> Array:
        """The tiles to which the team can walk from a place, or from the open ground nearest to it."""
        regions = _regions(self._ground(None) & ~self._closed)
        for side in range(1, 2 * max(regions.shape), 2):
            if (near := square(regions, self.own(place), side)).any():
                return np.isin(regions, near[near > 0])
        return regions > 0

    def is_cut_by(self, places: Sequence[PlacedBuilding]) -> bool:
        """Whether buildings there would part ground that some unit of the team can now walk across."""
        closed = self._closed | self._covered([place for place in places if not self._is_gate(place)])
        for movement, width in mobilities(self._rules):
            before, after = (has_room(self._ground(movement) & ~walls, width) for walls in (self._closed, closed))
            parts = _regions(after)
            if len(np.unique(_regions(before)[after])) < parts.max():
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

    def _ground(self, movement: str | None) -> Array:
        return (np.array(self._rules.terrain_costs(movement)) > 0)[self.tiles]

    def _buildings(self, world: World) -> Iterator[Neighbor]:
        """Those in it, and those near enough to let the team build in it."""
        who, where, names = world[Identity], world[Position], world.get(Kinds).names
        widest = max(one.footprint for one in self._rules.buildings.values())
        margin = self._rules.rules.construction.reach / TILE + widest
        rows = np.flatnonzero(who["present"] & ~who["is_unit"])
        downs, acrosses = where["y"][rows] // TILE - self.top, where["x"][rows] // TILE - self.left
        height, width = self.tiles.shape
        is_near = (abs(downs - height / 2) <= height / 2 + margin) & (abs(acrosses - width / 2) <= width / 2 + margin)
        for row, down, across in zip(rows[is_near].tolist(), downs[is_near], acrosses[is_near], strict=True):
            place = PlacedBuilding(names[who["kind"].item(row)], who["team"].item(row), int(across), int(down))
            yield Neighbor(place, self._rules.buildings[place.kind].footprint, not world[Construction]["present"][row])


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
    for axis in (0, 1) if side > 1 else ():
        padding = [((side - 1) // 2, side // 2) if along == axis else (0, 0) for along in (0, 1)]
        is_open = np.asarray(sliding_window_view(np.pad(is_open, padding), side, axis).all(-1))
    return is_open


def _regions(is_open: Array) -> Array:
    """From 1, a number for each set of open tiles that are joined by their sides."""
    from scipy import ndimage  # slow to import, and only a match with construction needs it

    regions = np.zeros(is_open.shape, np.int32)
    ndimage.label(is_open, output=regions)
    return regions


@once_per_rulebook
def _visited(rules: GameRules) -> set[str]:
    keys = ("production", "vital", "domination", "deposit", "drop_off")
    return {name for name, kind in rules.buildings.items() if any(getattr(kind, key) for key in keys)}
