"""The map as each kind of unit finds it. Kinds with the same movement class and width in tiles share one path map."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, helper
from ...engine.space.grid import Grid, Grids, center_of, grid_of, stack_grids
from ...engine.space.heuristics import UNREACHABLE, Landmarks
from ...engine.space.nearest import find_regions, nearest_open_cells
from ...engine.space.pathfinding import spread_from
from ...engine.space.search import Search, new_search, shared_search
from ..model.kinds import UnitRule
from ..model.placed_building import PlacedBuilding
from ..model.quantities import TILE
from .rules import RulesWithMaps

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
    fields: Array  # [site, cell]: the cost of the way to each site. Ruins block as buildings did, so these never change


class PathMaps(NamedTuple):
    """A match's path maps as kernels take them, each array with a row for each. The first is that of the terrain."""

    of_kind: Array  # the number of each kind's path map
    grids: Grids
    fields: Array
    landmark_distances: Array
    landmark_units: Array
    nearest_open: Array  # [path map, cell]. With only one path map, it has no cells
    regions: Array  # the same
    has_ground: Array  # whether any cell is open


@helper
def landmarks_of(maps: PathMaps, number: int) -> Landmarks:
    return Landmarks(maps.landmark_distances[number], maps.landmark_units[number])


def search_for(maps: PathMaps) -> Search:
    """A search that serves each of them."""
    grids = [grid_of(maps.grids, number) for number in range(len(maps.has_ground))]
    landmarks = map(Landmarks, maps.landmark_distances, maps.landmark_units.tolist())
    return shared_search(list(zip(grids, landmarks, strict=True)))


def mobilities(rules: RulesWithMaps) -> list[Mobility]:
    """Those that need a path map: the terrain's own, and then the others that some unit has."""
    return list(dict.fromkeys([Mobility(), *map(Mobility.of, rules.units.values())]))


def stack_path_maps(rules: RulesWithMaps, maps: Sequence[PathMap]) -> PathMaps:
    """`maps` has one for each of `mobilities`."""
    numbers = {mobility: number for number, mobility in enumerate(mobilities(rules))}
    of_kind = [numbers[Mobility.of(unit)] for unit in rules.units.values()] + [0] * len(rules.buildings)
    tables = [one.landmarks.distances for one in maps]
    unreachable = np.broadcast_to(np.int32(UNREACHABLE), max(table.shape for table in tables))
    is_alone = len(maps) == 1  # its arrays can be huge, and need no copy
    return PathMaps(
        np.array(of_kind, np.int64),
        stack_grids([one.grid for one in maps]),
        maps[0].fields[None] if is_alone else np.stack([one.fields for one in maps]),
        tables[0][None] if is_alone else np.array([table if len(table) else unreachable for table in tables]),
        np.array([one.landmarks.unit for one in maps]),
        np.zeros((1, 0), np.int32) if is_alone else np.stack([nearest_open_cells(one.grid) for one in maps]),
        np.zeros((1, 0), np.int32) if is_alone else np.stack([find_regions(one.grid) for one in maps]),
        np.array([not one.grid.blocked.all() for one in maps]),
    )


def lead_near_sites(path_map: PathMap, sites: Sequence[PlacedBuilding]) -> None:
    """Where a site is cut off, make its field lead to the cell of that region which is nearest to it."""
    grid = path_map.grid
    search, part = new_search(grid), np.empty(len(grid.cost), np.float32)
    for field, site in zip(path_map.fields, sites, strict=True):
        for _ in range(_MOST_CUT_OFF_REGIONS):
            cells = np.flatnonzero(np.isinf(field) & ~grid.blocked)
            if not len(cells):
                break
            xs, ys = center_of(grid, cells)  # pyright: ignore[reportArgumentType]
            nearest = int(cells[np.argmin((xs - site.x) ** 2 + (ys - site.y) ** 2)])
            spread_from.unchecked(grid, search, *center_of(grid, nearest), 0.0, part)
            np.minimum(field, part, out=field)
