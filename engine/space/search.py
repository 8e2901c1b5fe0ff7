"""The one search loop. With a goal it is A*; without one it spreads evenly, and gives a distance field.

A search is `begin`, then `start_from` and `want` for any number of cells, then `explore`.
"""

import math
from typing import NamedTuple

from ..ecs import Array, Int32, Record, Rows, blank, helper
from .grid import STEP_LENGTH, STEP_X, STEP_Y, Grid, has_exit
from .heap import Heap, new_heap, pop, push

NO_CELL = -1
UNREACHED = math.inf


class Node(Record):
    """What is known of a cell. A mark counts only when it is the running search's number, so nothing needs clearing."""

    distance: float
    parent: Int32
    reached: Int32
    settled: Int32
    wanted: Int32


class Progress(Record):
    number: int
    wanted: int  # cells that are wanted and not yet settled
    expanded: int


class Search(NamedTuple):
    nodes: Rows[Node]
    frontier: Heap
    progress: Progress


def new_search(grid: Grid) -> Search:
    cells = len(grid.cost)
    # A cell enters the frontier at most once for each neighbor, and once as a start.
    return Search(blank(Node, cells), new_heap(9 * cells), blank(Progress, 1)[0])


@helper
def begin(search: Search) -> None:
    search.progress.number += 1
    search.progress.wanted = search.progress.expanded = search.frontier.fill.used = 0


@helper
def start_from(search: Search, cell: int, distance: float) -> None:
    if search.nodes[cell].reached != search.progress.number:
        _reach(search, cell, NO_CELL, distance, distance)


@helper
def want(search: Search, cell: int) -> None:
    """The search stops once every wanted cell is settled. With none, it covers all that it can reach."""
    if search.nodes[cell].wanted != search.progress.number:
        search.nodes[cell].wanted = search.progress.number
        search.progress.wanted += 1


@helper
def explore(grid: Grid, search: Search, goal: int, limit: float) -> bool:
    """Settle cells in order, toward `goal` if there is one, giving up on ways longer than `limit`.

    Returns whether every wanted cell was reached.
    """
    nodes, progress = search.nodes, search.progress
    number = progress.number
    goal_row, goal_column = divmod(goal, grid.stride)
    while search.frontier.fill.used > 0:
        cell = pop(search.frontier)
        node = nodes[cell]
        if node.settled == number:
            continue
        node.settled = number
        progress.expanded += 1
        row, column = divmod(cell, grid.stride) if goal != NO_CELL else (0, 0)
        for way in range(8):
            beside = cell + STEP_Y[way] * grid.stride + STEP_X[way]
            if not has_exit(int(grid.exits[cell]), way):
                continue
            distance = node.distance + step_cost(grid, cell, beside, way)
            if distance < distance_to(search, beside) and nodes[beside].settled != number:
                estimate = distance
                if goal != NO_CELL:
                    estimate += _least_cost(grid, column + STEP_X[way] - goal_column, row + STEP_Y[way] - goal_row)
                if estimate <= limit:
                    _reach(search, beside, cell, distance, estimate)
        if node.wanted == number:
            progress.wanted -= 1
            if progress.wanted == 0:
                break
    return progress.wanted == 0


@helper
def distance_to(search: Search, cell: int) -> float:
    node = search.nodes[cell]
    return node.distance if node.reached == search.progress.number else UNREACHED


@helper
def step_cost(grid: Grid, cell: int, beside: int, way: int) -> float:
    """Half of a step lies in each cell, so a way costs the same in both directions."""
    return (grid.cost[cell] + grid.cost[beside]) * (0.5 * grid.tile * STEP_LENGTH[way])


@helper
def copy_distances(search: Search, field: Array) -> None:
    for cell in range(len(field)):
        field[cell] = distance_to(search, cell)


@helper
def _reach(search: Search, cell: int, parent: int, distance: float, priority: float) -> None:
    node = search.nodes[cell]
    node.distance, node.parent, node.reached = distance, parent, search.progress.number
    push(search.frontier, priority, cell)


@helper
def _least_cost(grid: Grid, columns: int, rows: int) -> float:
    """The octile distance over the cheapest terrain, which never overestimates."""
    long, short = max(abs(columns), abs(rows)), min(abs(columns), abs(rows))
    return (long + (STEP_LENGTH[1] - 1.0) * short) * grid.tile * grid.cheapest
