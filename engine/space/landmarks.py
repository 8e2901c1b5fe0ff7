"""Choosing a grid's landmarks, and measuring every cell's distance from each."""

from typing import Any

import numpy as np

from ..ecs import Array, kernel
from .grid import Grid, center_of
from .heuristics import DISTANCE_UNITS, LANDMARK_COUNT, NO_LANDMARKS, UNREACHABLE, Landmarks
from .pathfinding import spread_from
from .search import NO_CELL, UNREACHED, Search, begin, distance_to, explore, new_search, start_from

MOST_CELLS = 1_100_000  # at 64 bytes each. A map of 1,024 tiles a side is within it

_MOST_REGIONS = 8  # that are measured in looking for the largest


def find_landmarks(grid: Grid) -> Landmarks:
    """Spread landmarks over the largest region, each as far as can be from those before. A huge grid gets none."""
    if len(grid.cost) > MOST_CELLS or grid.blocked.all():
        return NO_LANDMARKS
    search = new_search(grid)
    region, nearest = _largest_region(grid, search)
    unit = (2 * float(nearest.max()) + grid.tile) / DISTANCE_UNITS
    measured = np.empty((LANDMARK_COUNT, len(region)), np.int32)
    for number, row in enumerate(measured):
        _, distances = _distances_from(grid, search, int(region[nearest.argmax()]))
        row[:] = distances / unit
        nearest = np.minimum(nearest, distances) if number else distances
    table = np.full((len(grid.cost), LANDMARK_COUNT), UNREACHABLE, np.int32)
    table[region] = measured.T
    return Landmarks(table, unit)


@kernel
def measure_landmark(grid: Grid, search: Search, start: int, table: Array, landmark: int, unit: float) -> None:
    """Fill one landmark's column of a table with the distances from a cell."""
    begin(grid, search, NO_CELL)
    start_from(search, start, 0.0)
    explore(grid, search, NO_CELL, UNREACHED)
    for cell in range(len(table)):
        distance = distance_to(search, cell)
        table[cell, landmark] = UNREACHABLE if distance == UNREACHED else int(min(distance / unit, DISTANCE_UNITS))


def _largest_region(grid: Grid, search: Search) -> tuple[Array, Array]:
    """Its cells, and their distances from one of them."""
    unseen = ~grid.blocked
    largest = np.zeros(0, np.int64), np.zeros(0)
    for _ in range(_MOST_REGIONS):
        left = np.flatnonzero(unseen)
        if len(left) <= len(largest[0]):
            break
        found = _distances_from(grid, search, int(left[len(left) // 2]))
        unseen[found[0]] = False
        largest = max(largest, found, key=lambda region: len(region[0]))
    return largest


def _distances_from(grid: Grid, search: Search, start: int) -> tuple[Array, Array]:
    """The cells that can be reached from `start`, and their distances in double precision, which a field lacks."""
    field = np.empty(len(grid.cost), np.float32)
    spread_from.unchecked(grid, search, *center_of(grid, start), 0.0, field)
    nodes: Any = search.nodes
    cells = np.flatnonzero(np.isfinite(field))
    return cells, nodes["distance"][cells]
