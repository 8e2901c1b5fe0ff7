"""Finding the place with room for a building that is nearest to a point.

Every choice goes by distances alone, so the seats of a symmetric map get mirrored places.
"""

from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

import numpy as np

from ...engine.ecs import Array, Kinds, World
from ..maps.landscape import Landscape
from ..model.placed_building import PlacedBuilding
from ..model.quantities import TILE
from ..model.rules import GameRules
from .building_ground import Area, area_round, has_room

Spot: TypeAlias = tuple[float, float]
"""In pixels."""

_REACHES = (16, 48)  # tiles round `near` that are searched, the second if the first has no room
_MOST_TRIES = 12  # of places with room that may still be closed to a unit which is wide, or has a movement class


def nearest_place(world: World, kind: int, team: int, near: Spot, aim: Spot) -> tuple[int, int] | None:
    """Of the places to which one can walk from `near`, and that leave room all round, the nearest to `aim`."""
    origin = PlacedBuilding(world.get(Kinds).names[kind], team, *tile_at(world, near))
    for reach in _REACHES:
        for place in islice(_roomy_places(world, origin, reach, aim), _MOST_TRIES):
            if not area_round(world, [place]).is_cut_by([place]):
                return place.column, place.row
    return None


def tile_at(world: World, point: Spot) -> tuple[int, int]:
    """The column and row of the map's tile that is nearest to a point."""
    height, width = world.get(Landscape).tiles.shape
    return min(max(int(point[0] // TILE), 0), width - 1), min(max(int(point[1] // TILE), 0), height - 1)


def by_nearness(world: World, columns: Array, rows: Array, aim: Spot) -> Array:
    """The order of some tiles by distance from a point. Ties are broken in ways that turn and mirror with the map."""
    tiles = world.get(Landscape).tiles
    middle_y, middle_x = np.array(tiles.shape) / 2
    # The terrain's center of mass lies on every axis of symmetry, and seldom anywhere else on the seats' own line.
    sums = [tiles.sum(axis, np.int64) + tiles.shape[axis] for axis in (0, 1)]
    mass_x, mass_y = ((one * np.arange(len(one))).sum() / one.sum() + 0.5 for one in sums)
    xs, ys, aim_x, aim_y = columns + 0.5, rows + 0.5, aim[0] / TILE, aim[1] / TILE
    turn = (xs - aim_x) * (middle_y - aim_y) - (ys - aim_y) * (middle_x - aim_x)
    points = (mass_x, mass_y), (middle_x, middle_y), (aim_x, aim_y)
    return np.lexsort(np.round([turn, *((xs - x) * (xs - x) + (ys - y) * (ys - y) for x, y in points)], 6))


def _roomy_places(world: World, origin: PlacedBuilding, reach: int, aim: Spot) -> Iterator[PlacedBuilding]:
    rules = world.get(GameRules)
    area, rule = Area(world, origin.team, origin.column, origin.row, reach), rules.rules.construction
    fits = has_room(area.free, rules.buildings[origin.kind].footprint + 2 * rule.gap) & area.joined_to(origin)
    rows, columns = np.nonzero(fits & area.allowed_for(origin.kind))
    rows, columns = rows + area.top, columns + area.left
    for number in by_nearness(world, columns, rows, aim).tolist():
        yield origin._replace(column=columns.item(number), row=rows.item(number))
