"""Finding the open cell that is nearest to a blocked one, and which open cells are joined to which."""

import math

import numpy as np

from ..ecs import Array, helper, kernel
from .grid import STEP_X, STEP_Y, Grid, cell_at, center_of, extent, squared_length

_INSIDE = 0.49  # of a tile: this far from a cell's middle, a point is still surely in it


def on_open_ground(grid: Grid, xs: Array | list[float], ys: Array | list[float]) -> tuple[Array, Array]:
    """The points, each moved to the nearest open cell if it is off the map or on a blocked one. There must be one."""
    xs, ys = np.array(xs, np.float64), np.array(ys, np.float64)
    _leave_walls.unchecked(grid, xs, ys)
    return xs, ys


@kernel
def _leave_walls(grid: Grid, xs: Array, ys: Array) -> None:
    width, height = extent(grid)
    for i in range(len(xs)):
        xs[i], ys[i] = leave_wall(grid, min(max(xs[i], 1.0), width - 1.0), min(max(ys[i], 1.0), height - 1.0))


@helper
def leave_wall(grid: Grid, x: float, y: float) -> tuple[float, float]:
    """The point itself or, if it is on a blocked cell, the middle of the nearest open one, if there is any."""
    rows, middle = len(grid.blocked) // grid.stride, cell_at(grid, x, y)
    if not grid.blocked[middle]:
        return x, y
    (row, column), found, nearest, reach = divmod(middle, grid.stride), middle, math.inf, 1
    while found == middle and reach < 2 * (rows + grid.stride):
        for down in range(max(row - reach, 0), min(row + reach + 1, rows)):
            for right in range(max(column - reach, 0), min(column + reach + 1, grid.stride)):
                open_x, open_y = center_of(grid, down * grid.stride + right)
                squared = squared_length(open_x - x, open_y - y)
                if squared < nearest and not grid.blocked[down * grid.stride + right]:
                    nearest, found = squared, down * grid.stride + right
        reach *= 2
    return center_of(grid, found)


def nearest_open_cells(grid: Grid) -> Array:
    """For each cell, the open one that is nearest, to within a tile. If none is open, it is the cell itself."""
    nearest = np.arange(len(grid.blocked), dtype=np.int32)
    _pass_on_nearest.unchecked(grid, nearest)
    return nearest


@kernel
def _pass_on_nearest(grid: Grid, nearest: Array) -> None:
    """Sweep forward and back. Each blocked cell takes the best of the open cells that its neighbors have found."""
    cells = len(nearest)
    for step in range(4 * cells):
        sweep, place = divmod(step, cells)
        cell = cells - 1 - place if sweep % 2 else place
        for heading in range(8 if grid.blocked[cell] else 0):
            neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
            offered = int(nearest[neighbor]) if 0 <= neighbor < cells else cell
            if _apart(grid, cell, offered) < _apart(grid, cell, int(nearest[cell])):
                nearest[cell] = offered


@helper
def _apart(grid: Grid, cell: int, other: int) -> float:
    (x, y), (other_x, other_y) = center_of(grid, cell), center_of(grid, other)
    return math.inf if grid.blocked[other] else squared_length(other_x - x, other_y - y)


@helper
def nearest_open_point(grid: Grid, nearest: Array, x: float, y: float) -> tuple[float, float]:
    """The point itself, or the nearest in an open cell. The table `nearest` saves a search, but may be old or empty."""
    cell = cell_at(grid, x, y)
    if not 0 <= cell < len(grid.blocked) or not grid.blocked[cell]:
        return x, y
    open_x, open_y = center_of(grid, int(nearest[cell]) if len(nearest) else cell)
    (open_x, open_y), half = leave_wall(grid, open_x, open_y), _INSIDE * grid.tile
    return min(max(x, open_x - half), open_x + half), min(max(y, open_y - half), open_y + half)


def find_regions(grid: Grid) -> Array:
    """For each cell, a number that it shares with those that can be reached from it, or 0 if it is blocked."""
    regions = np.zeros(len(grid.blocked), np.int32)
    flood_regions.unchecked(grid.blocked, grid.stride, regions, np.empty(len(regions), np.int64))
    return regions


def tile_regions(is_open: Array) -> tuple[Array, int]:
    """The same for an array of [row, column], and how many regions there are."""
    height, width = is_open.shape
    blocked, regions = np.ones((height + 2, width + 2), bool), np.zeros((height + 2, width + 2), np.int32)
    blocked[1:-1, 1:-1] = ~is_open
    count = flood_regions.unchecked(blocked.ravel(), width + 2, regions.ravel(), np.empty(regions.size, np.int64))
    return regions[1:-1, 1:-1], count


@kernel
def flood_regions(blocked: Array, stride: int, regions: Array, stack: Array) -> int:
    """Number the cells that are 0 in `regions` and open, and count the new regions. The border must be blocked."""
    count = 0
    for first in range(len(regions)):
        if blocked[first] or regions[first]:
            continue
        regions[first], stack[0], waiting, count = first, first, 1, count + 1
        while waiting:
            waiting -= 1
            cell = int(stack[waiting])
            for heading in range(0, 8, 2):
                neighbor = cell + STEP_Y[heading] * stride + STEP_X[heading]
                if not blocked[neighbor] and not regions[neighbor]:
                    regions[neighbor], stack[waiting] = first, neighbor
                    waiting += 1
    return count
