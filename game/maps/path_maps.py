"""The map as each kind of unit finds it. Kinds with the same movement class and width in tiles share one path map.

Once a match's ground has changed, each alliance has its own of each.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, helper
from ...engine.space.grid import Grid, Grids, cell_at, center_of, grid_of, stack_grids
from ...engine.space.heuristics import UNREACHABLE, Landmarks
from ...engine.space.nearest import find_regions, nearest_open_cells
from ...engine.space.pathfinding import cells_around, spread_from
from ...engine.space.search import Search, shared_search
from ..model.kinds import UnitRule
from ..model.quantities import SIDES, TILE
from .rules import RulesWithMaps

DEAREST_BREACH = 256  # tiles of walking that one tile of a building can count as

_MOST_CUT_OFF_REGIONS = 8  # such as lakes, in which units are led as near to a site as they can get


class Mobility(NamedTuple):
    """What decides where a unit can go."""

    movement: str | None = None
    width: int = 1  # tiles

    @classmethod
    def of(cls, unit: UnitRule) -> "Mobility":
        return cls(unit.movement, math.ceil(2 * unit.radius / TILE))


class PathMap(NamedTuple):
    grid: Grid
    landmarks: Landmarks
    fields: Array  # [site, cell]: the cost of the way to each site


class PathMaps(NamedTuple):
    """A match's path maps as kernels take them. The first is that of the terrain, on which every building blocks.

    On a *breaching* grid, a building that the units could raze is open too, at a high cost. Fields lie on those.
    """

    of_kind: Array  # each kind's mobility, which is also the number of its path map for neutrals
    first_of_team: Array  # the number of the team's first path map
    sites: Array  # [site]: x, y and half its side
    # With a row for each path map.
    mobility: Array
    grids: Grids
    breach_blocked: Array
    breach_exits: Array
    even_costs: Array  # 1, plus that of any breach. An advance minds only walls, or lines would break into columns
    fields: Array  # [path map, site, cell]. There may be rows to spare
    regions: Array
    breach_regions: Array  # with only one path map, it has no cells
    has_ground: Array  # whether any cell is open
    # With a row for each mobility.
    flies: Array
    landmark_distances: Array
    landmark_units: Array
    nearest_open: Array  # as the match began. With only one mobility, it has no cells
    costliest: float  # the most that a cell can come to cost, or 0 while the ground is as it began


@helper
def map_of(maps: PathMaps, kind: int, team: int) -> int:
    """The number of a unit's path map."""
    return maps.of_kind[kind] + maps.first_of_team[team]


@helper
def breaching_grid(maps: PathMaps, number: int) -> Grid:
    g = grid_of(maps.grids, number)
    arrays = g.cost, maps.breach_blocked[number], g.walking_room, g.seeing_room, g.even_room, maps.breach_exits[number]
    return Grid(*arrays, g.stride, g.tile, g.scale, g.cheapest, g.inset, g.shift)


@helper
def landmarks_of(maps: PathMaps, number: int) -> Landmarks:
    mobility = int(maps.mobility[number])
    return Landmarks(maps.landmark_distances[mobility], maps.landmark_units[mobility])


@helper
def is_free(grid: Grid, column: int, row: int, footprint: int) -> bool:
    """Whether all the tiles of a footprint round a tile are on the map, and open. `grid` is that of the terrain."""
    is_on_map = 0 <= column < grid.stride - 2 and 0 <= row < len(grid.blocked) // grid.stride - 2
    return is_on_map and grid.walking_room[(row + 1) * grid.stride + column + 1] > footprint // 2


@helper
def can_walk(
    maps: PathMaps, kind: int, team: int, x: float, y: float, to_x: float, to_y: float, half_side: float = 0.0
) -> bool:
    """Whether a unit could walk between two points of the map, breaking nothing. With `half_side`, to a building."""
    number = map_of(maps, kind, team)
    grid, regions = grid_of(maps.grids, number), maps.regions[number]
    region = regions[cell_at(grid, x, y)]
    if half_side > 0:
        return touches(grid, regions, region, to_x, to_y, half_side)
    return region != 0 and regions[cell_at(grid, to_x, to_y)] == region


@helper
def touches(grid: Grid, regions: Array, region: int, x: float, y: float, half_side: float) -> bool:
    """Whether a region reaches to the square around a point."""
    top, left, bottom, right = cells_around(grid, x, y, half_side)
    for row in range(top, bottom + 1):
        for cell in range(row * grid.stride + left, row * grid.stride + right + 1):
            if region != 0 and regions[cell] == region:
                return True
    return False


def search_for(maps: PathMaps) -> Search:
    """A search that serves each of them."""
    grids = [grid_of(maps.grids, number) for number in range(len(maps.flies))]
    landmarks = map(Landmarks, maps.landmark_distances, maps.landmark_units.tolist())
    return shared_search(list(zip(grids, landmarks, strict=True)), costliest=maps.costliest)


def mobilities(rules: RulesWithMaps) -> list[Mobility]:
    """Those that need a path map: the terrain's own, and then the others that some unit has."""
    return list(dict.fromkeys([Mobility(), *map(Mobility.of, rules.units.values())]))


def stack_path_maps(rules: RulesWithMaps, maps: Sequence[PathMap], sites: Array) -> PathMaps:
    """`maps` has one for each of `mobilities`."""
    numbers = {mobility: number for number, mobility in enumerate(mobilities(rules))}
    of_kind = [numbers[Mobility.of(unit)] for unit in rules.units.values()] + [0] * len(rules.buildings)
    tables = [one.landmarks.distances for one in maps]
    unreachable = np.broadcast_to(np.int32(UNREACHABLE), max(table.shape for table in tables))
    is_alone = len(maps) == 1  # its arrays can be huge, and need no copy
    grids, regions = stack_grids([one.grid for one in maps]), np.stack([find_regions(one.grid) for one in maps])
    no_cells = np.zeros((1, 0), np.int32)
    return PathMaps(
        of_kind=np.array(of_kind, np.int64),
        first_of_team=np.zeros(SIDES, np.int64),
        sites=sites,
        mobility=np.arange(len(maps)),
        grids=grids,
        breach_blocked=grids.blocked,
        breach_exits=grids.exits,
        even_costs=np.ones_like(grids.cost),
        fields=maps[0].fields[None] if is_alone else np.stack([one.fields for one in maps]),
        regions=regions,
        breach_regions=no_cells if is_alone else regions,
        has_ground=np.array([not one.grid.blocked.all() for one in maps]),
        flies=np.array([rules.flies(one.movement) for one in numbers]),
        landmark_distances=(
            tables[0][None] if is_alone else np.array([table if len(table) else unreachable for table in tables])
        ),
        landmark_units=np.array([one.landmarks.unit for one in maps]),
        nearest_open=no_cells if is_alone else np.stack([nearest_open_cells(one.grid) for one in maps]),
        costliest=0.0,
    )


def is_cut_off(grid: Grid, field: Array) -> bool:
    """Whether a field misses any open cell."""
    return bool(np.count_nonzero(np.isinf(field) > grid.blocked))


def lead_near_site(grid: Grid, search: Search, field: Array, x: float, y: float) -> bool:
    """Where a site is cut off, make its field lead to the nearest cell of that region. Says whether it is anywhere."""
    part, was_cut_off = np.empty_like(field), False
    for _ in range(_MOST_CUT_OFF_REGIONS):
        cells = np.flatnonzero(np.isinf(field) > grid.blocked)
        if not len(cells):
            break
        xs, ys = center_of(grid, cells)  # pyright: ignore[reportArgumentType]
        nearest = int(cells[np.argmin((xs - x) ** 2 + (ys - y) ** 2)])
        spread_from.unchecked(grid, search, *center_of(grid, nearest), 0.0, part)
        np.minimum(field, part, out=field)
        was_cut_off = True
    return was_cut_off
