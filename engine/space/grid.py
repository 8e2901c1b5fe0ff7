"""A map of square tiles: what each costs to cross, which block, and what can be seen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..ecs import Array, helper

# The step for each of the eight headings, clockwise from the right. The odd ones are diagonal.
STEP_X = np.array([1, 1, 0, -1, -1, -1, 0, 1])
STEP_Y = np.array([0, 1, 1, 1, 0, -1, -1, -1])
STEP_LENGTH = np.sqrt(STEP_X**2 + STEP_Y**2)
ALL_EXITS = 0xFF
MOST_ROOM = 12


class Grid(NamedTuple):
    """Cells are numbered row by row, inside a blocked border that saves every bounds check."""

    cost: Array  # of crossing one pixel
    blocked: Array
    walking_room: Array  # tiles to the nearest blocked one, up to a limit
    seeing_room: Array  # the same for opaque ones
    even_room: Array  # the same for those of another cost, up to 2
    exits: Array  # a bit for each step that may be taken; a diagonal never cuts a corner
    stride: int  # cells in a row, border included
    tile: float  # pixels a side
    scale: float  # tiles a pixel
    cheapest: float
    inset: float  # pixels by which walls have grown, so that a wide body can be treated as one that fits a tile
    shift: float  # cells by which the map's left and top edges lie inside the grid's


class Grids(NamedTuple):
    """Grids of one map with different costs, as kernels take them. Each array has a row for each."""

    first: Grid
    cost: Array
    blocked: Array
    walking_room: Array
    even_room: Array
    exits: Array
    cheapest: Array
    inset: Array
    shift: Array


def build_grid(cost: Array, opaque: Array, tile: float, width: int = 1) -> Grid:
    """Make a grid from arrays of [row, column], for bodies that are `width` tiles wide. A cost of 0 blocks.

    A cell is open if such a body has room at its middle. For an even width, that is at a corner of four tiles.
    """
    padded = np.pad(cost.astype(np.float64) if width == 1 else _for_width(cost, width), 1)
    free = padded > 0
    ahead = [np.roll(free, (-dy, -dx), (0, 1)) for dx, dy in zip(STEP_X, STEP_Y, strict=True)]
    exits, is_even = np.zeros(free.shape, np.uint8), free.copy()
    for heading in range(8):
        allowed = ahead[heading] & ahead[heading - 1] & ahead[(heading + 1) % 8] if heading % 2 else ahead[heading]
        exits |= (free & allowed).astype(np.uint8) << heading
        is_even &= padded == np.roll(padded, (STEP_Y[heading], STEP_X[heading]), (0, 1))
    rooms = _room(free), _room(np.pad(~opaque, 1)), (free.astype(np.uint8) + is_even).ravel()
    cheapest = float(padded.min(where=free, initial=padded.max())) or 1.0
    numbers = free.shape[1], float(tile), 1 / tile, cheapest, (width - 1) * tile / 2, 1.0 if width % 2 else 0.5
    return Grid(padded.ravel(), ~free.ravel(), *rooms, exits.ravel(), *numbers)


def _for_width(cost: Array, width: int) -> Array:
    """The mean cost of the square of tiles under a body at each cell, or 0 if one of them blocks."""
    total = least = np.pad(cost.astype(np.float64), ((width - 1) // 2, width // 2))
    for axis in (0, 1):
        total = sliding_window_view(total, width, axis).sum(-1)
        least = sliding_window_view(least, width, axis).min(-1)
    return np.where(least > 0, total / width**2, 0.0)


def stack_grids(grids: Sequence[Grid]) -> Grids:
    parts = ([getattr(grid, name) for grid in grids] for name in Grids._fields[1:])
    return Grids(grids[0], *(np.asarray(part[0])[None] if len(part) == 1 else np.array(part) for part in parts))


@helper
def grid_of(grids: Grids, number: int) -> Grid:
    g, n, first = grids, number, grids.first
    arrays = g.cost[n], g.blocked[n], g.walking_room[n], first.seeing_room, g.even_room[n], g.exits[n]
    return Grid(*arrays, first.stride, first.tile, first.scale, g.cheapest[n], g.inset[n], g.shift[n])


def _room(free: Array) -> Array:
    """For each cell, the steps to the nearest one that is not `free`. A shorter line from it needs no tracing."""
    room = np.zeros(free.shape, np.uint8)
    for _ in range(MOST_ROOM):
        room += free
        for axis in (0, 1):
            free = free & np.roll(free, 1, axis) & np.roll(free, -1, axis)
    return room.ravel()


@helper
def extent(grid: Grid) -> tuple[float, float]:
    """Width and height in pixels."""
    return (grid.stride - 2) * grid.tile, (len(grid.cost) // grid.stride - 2) * grid.tile


@helper
def evened(grid: Grid, costs: Array) -> Grid:
    """The same walls, with `costs` that are 1 wherever there is room to walk. The landmarks do not fit it."""
    g = grid
    arrays = costs, g.blocked, g.walking_room, g.seeing_room, g.walking_room, g.exits
    return Grid(*arrays, g.stride, g.tile, g.scale, 1.0, g.inset, g.shift)


@helper
def cell_at(grid: Grid, x: float, y: float) -> int:
    """The cell under a point that is on the map, or less than a tile off it."""
    return int(y * grid.scale + grid.shift) * grid.stride + int(x * grid.scale + grid.shift)


@helper
def center_of(grid: Grid, cell: int) -> tuple[float, float]:
    row = cell // grid.stride
    return (cell - row * grid.stride + (0.5 - grid.shift)) * grid.tile, (row + (0.5 - grid.shift)) * grid.tile


@helper
def has_exit(exits: int, heading: int) -> bool:
    return (exits >> (heading & 7)) & 1 == 1


@helper
def length(x: float, y: float) -> float:
    # Not `hypot`, whose last digit differs between C libraries.
    return math.sqrt(squared_length(x, y))


@helper
def squared_length(x: float, y: float) -> float:
    return x * x + y * y  # `** 2` is compiled as a loop


@helper
def direction(x: float, y: float) -> tuple[float, float]:
    """The vector of length 1 along (x, y), or zero."""
    scale = 1.0 / max(length(x, y), 1e-9)
    return x * scale, y * scale


@helper
def clear_share(grid: Grid, room: Array, x: float, y: float, dx: float, dy: float) -> float:
    """The share of the line from (x, y) by (dx, dy) that lies before the first cell with no `room`, or 1."""
    cell = cell_at(grid, x, y)
    if max(abs(dx), abs(dy)) * grid.scale + 1.0 < room[cell]:
        return 1.0
    inside_x, inside_y = x * grid.scale + grid.shift, y * grid.scale + grid.shift
    inside_x, inside_y = inside_x - int(inside_x), inside_y - int(inside_y)
    # The share of the line that one whole tile takes along each axis, and at which the next edge is crossed.
    per_x, per_y = grid.tile / max(abs(dx), 1e-9), grid.tile / max(abs(dy), 1e-9)
    next_x = per_x * (1.0 - inside_x if dx >= 0 else inside_x)
    next_y = per_y * (1.0 - inside_y if dy >= 0 else inside_y)
    while min(next_x, next_y) < 1.0:
        share = min(next_x, next_y)
        if next_x < next_y:
            cell += 1 if dx >= 0 else -1
            next_x += per_x
        else:
            cell += grid.stride if dy >= 0 else -grid.stride
            next_y += per_y
        if room[cell] == 0:
            return share
    return 1.0
