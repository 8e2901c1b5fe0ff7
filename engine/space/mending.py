"""Mending a grid and its distance fields where a few cells have changed, in place of making them anew.

A box is the top row, left column, bottom row and right column of some cells, inclusive. It lies inside the border.
"""

from typing import NamedTuple

import numpy as np

from ..ecs import Array, helper, kernel
from .grid import MOST_ROOM, STEP_X, STEP_Y, Grid, center_of, has_exit, length
from .heap import Heap, new_heap, pop, push
from .pathfinding import cells_around, is_no_longer
from .search import UNREACHED, step_cost

GAVE_UP = -1

_LEAST_PATIENCE = 512  # cells
_PATIENCE = 1 / 16  # of a grid's cells. Past that, a new search is quicker


class CellBox(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


class MendingSpace(NamedTuple):
    heap: Heap
    raised: Array  # cells that have lost their distance


def new_mending_space(cells: int) -> MendingSpace:
    patience = max(int(cells * _PATIENCE), _LEAST_PATIENCE)
    return MendingSpace(new_heap(patience + 16), np.zeros(patience, np.int64))


@helper
def grown(grid: Grid, box: CellBox, margin: int) -> CellBox:
    last_row, last_column = len(grid.blocked) // grid.stride - 2, grid.stride - 2
    bottom, right = min(box.bottom + margin, last_row), min(box.right + margin, last_column)
    return CellBox(max(box.top - margin, 1), max(box.left - margin, 1), bottom, right)


@helper
def refresh_around(grid: Grid, box: CellBox) -> None:
    """Bring the exits and the room up to date, after `cost` and `blocked` have changed in a box."""
    near = grown(grid, box, 1)
    for row in range(near.top, near.bottom + 1):
        for cell in range(row * grid.stride + near.left, row * grid.stride + near.right + 1):
            free, is_even = 0, True
            for heading in range(0 if grid.blocked[cell] else 8):
                neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
                free |= int(not grid.blocked[neighbor]) << heading
                is_even &= not grid.blocked[neighbor] and grid.cost[neighbor] == grid.cost[cell]
            has_sides = (free << 1) & ((free >> 1) | (free << 7))
            grid.exits[cell] = free & (0x55 | has_sides)
            grid.even_room[cell] = 0 if grid.blocked[cell] else 1 + int(is_even)
    _measure_room(grid, grown(grid, box, MOST_ROOM))


@helper
def _measure_room(grid: Grid, box: CellBox) -> None:
    """One sweep forward and one back, each of which looks at the four neighbors that it has passed."""
    room, stride = grid.walking_room, grid.stride
    for row in range(box.top, box.bottom + 1):
        for cell in range(row * stride + box.left, row * stride + box.right + 1):
            least = min(room[cell - 1], room[cell - stride - 1], room[cell - stride], room[cell - stride + 1])
            room[cell] = 0 if grid.blocked[cell] else min(int(least) + 1, MOST_ROOM)
    for row in range(box.bottom, box.top - 1, -1):
        for cell in range(row * stride + box.right, row * stride + box.left - 1, -1):
            least = min(room[cell + 1], room[cell + stride + 1], room[cell + stride], room[cell + stride - 1])
            room[cell] = min(int(room[cell]), int(least) + 1)


@helper
def mend_regions(grid: Grid, regions: Array, box: CellBox) -> bool:
    """Give the open cells of a box the region beside it. False means that regions may have been parted or joined.

    They have not if the box is all open or all blocked, and the open cells round it form one unbroken run.
    """
    cell, heading = (box.top - 1) * grid.stride + box.left - 1, 0
    runs, touching, region = 0, 0, 0
    while heading < 8:
        for _ in range(box.right - box.left + 2 if heading % 4 == 0 else box.bottom - box.top + 2):
            ahead = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
            runs += int(grid.blocked[cell] and not grid.blocked[ahead])
            touching += int(not grid.blocked[ahead])
            region, cell = max(region, int(regions[ahead])), ahead
        heading += 2
    opened = 0
    for row in range(box.top, box.bottom + 1):
        for inner in range(row * grid.stride + box.left, row * grid.stride + box.right + 1):
            opened += int(not grid.blocked[inner])
            regions[inner] = 0 if grid.blocked[inner] else region
    is_all_open = opened == (box.bottom - box.top + 1) * (box.right - box.left + 1)
    return runs <= 1 and (opened == 0 or (is_all_open and touching > 1))


@kernel
def mend_field(
    grid: Grid, field: Array, x: float, y: float, half_side: float, boxes: Array, space: MendingSpace
) -> int:
    """Mend what `spread_from` made, now that costs have changed in some boxes. Returns the cells that it looked at.

    First each distance that no neighbor accounts for is taken away. Then the gaps, and any shortcuts, are filled in.
    If that is most of the work of a new search it returns `GAVE_UP`, and leaves the field unfit for use.
    """
    heap, raised, work = space.heap, space.raised, 0
    count = _take_away(grid, field, x, y, half_side, boxes, space)
    if count == GAVE_UP:
        return GAVE_UP
    for number in range(count):
        cell = int(raised[number])
        _offer(field, heap, cell, _least_distance(grid, field, cell, x, y, half_side))
    while heap.fill.used:
        cell, work = pop(heap), work + 1
        if max(heap.fill.used, work // 2) >= len(raised):
            return GAVE_UP
        for heading in range(8):
            neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
            if has_exit(int(grid.exits[cell]), heading):
                _offer(field, heap, neighbor, float(field[cell]) + step_cost(grid, cell, neighbor, heading))
    return count + work


@helper
def _take_away(
    grid: Grid, field: Array, x: float, y: float, half_side: float, boxes: Array, space: MendingSpace
) -> int:
    """List the cells in and beside the boxes, and those that lose their distance, and return how many there are."""
    heap, raised = space.heap, space.raised
    heap.fill.used = count = 0
    for number in range(len(boxes)):
        box = grown(grid, CellBox(boxes[number, 0], boxes[number, 1], boxes[number, 2], boxes[number, 3]), 1)
        for row in range(box.top, box.bottom + 1):
            for cell in range(row * grid.stride + box.left, row * grid.stride + box.right + 1):
                if count == len(raised):
                    return GAVE_UP
                raised[count], count = cell, count + 1
                push(heap, float(field[cell]), cell)
    while heap.fill.used:
        cell = pop(heap)
        distance = float(field[cell])
        if max(count, heap.fill.used) >= len(raised):
            return GAVE_UP
        if not is_no_longer(_least_distance(grid, field, cell, x, y, half_side), distance):
            field[cell], raised[count], count = UNREACHED, cell, count + 1
            for heading in range(8):
                neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
                is_reached = has_exit(int(grid.exits[cell]), heading) and field[neighbor] < UNREACHED
                if is_reached and is_no_longer(
                    distance + step_cost(grid, cell, neighbor, heading), float(field[neighbor])
                ):
                    push(heap, float(field[neighbor]), neighbor)
    return count


@helper
def _offer(field: Array, heap: Heap, cell: int, distance: float) -> None:
    if not is_no_longer(float(field[cell]), distance):
        field[cell] = distance
        push(heap, distance, cell)


@helper
def _least_distance(grid: Grid, field: Array, cell: int, x: float, y: float, half_side: float) -> float:
    """By way of a neighbor, or as one of the cells that the field starts from."""
    least, (row, column) = UNREACHED, divmod(cell, grid.stride)
    top, left, bottom, right = cells_around(grid, x, y, half_side)
    if top <= row <= bottom and left <= column <= right and not grid.blocked[cell]:
        cell_x, cell_y = center_of(grid, cell)
        least = length(cell_x - x, cell_y - y)
    for heading in range(8):
        neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
        if has_exit(int(grid.exits[cell]), heading):
            least = min(least, float(field[neighbor]) + step_cost(grid, cell, neighbor, heading))
    return least
