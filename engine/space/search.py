"""The one search loop. With a goal it is A*; without one it spreads evenly, and gives a distance field.

A search is `begin`, then `start_from` and `want` for any number of cells, then `explore`.

The frontier orders cells only to the nearest bucket, yet distances are exact: a cell to which a shorter way turns up is
expanded again, and a search always finishes the bucket that it is in.
"""

import math
from typing import NamedTuple

import numpy as np

from ..ecs import Array, Int16, Int32, Record, Rows, blank, helper
from .estimates import NO_LANDMARKS, Landmarks, landmark_bound, octile_bound
from .frontier import Frontier, clear, foremost, new_frontier, put, withdraw
from .grid import STEP_LENGTH, STEP_X, STEP_Y, Grid, has_exit

NO_CELL = -1
UNREACHED = math.inf

_NO_WAY = 8
_TURNS = np.array([4, 3, -3, 2, -2, 1, -1, 0])  # in eighths. Straight on is tried last, so it is expanded first
_ANY_TURN, _QUARTER_TURN, _EIGHTH_TURN, _STRAIGHT_ON = 0, 3, 5, 7  # where the turns up to so sharp begin
_SHORTER = 1 - 1e-11  # of a distance: any less of a gain is rounding
_FINENESS = 16  # A*'s buckets to the cheapest step. A field needs one: no step then stays within its bucket
_COAST = 12  # cells. Farther, and more of them would be reached by a shorter way later
_NO_BUCKET = 1 << 62


class Node(Record):
    """What is known of a cell. It counts only if it bears the running search's number, so nothing needs clearing."""

    distance: float
    number: Int32
    way: Int16  # of the step that reached it
    is_waiting: bool
    is_wanted: bool


class Progress(Record):
    number: int
    wanted: int  # cells that are wanted and not yet expanded
    expanded: int


class Search(NamedTuple):
    nodes: Rows[Node]
    frontier: Frontier
    progress: Progress
    landmarks: Landmarks


def new_search(grid: Grid, landmarks: Landmarks = NO_LANDMARKS) -> Search:
    cells = len(grid.cost)
    # A coast and a step add their cost to the distance, and at most as much again to the estimate.
    buckets = math.ceil(2 * (_COAST + STEP_LENGTH[1]) * _FINENESS * grid.cost.max() / grid.cheapest) + 2
    return Search(blank(Node, cells), new_frontier(cells, buckets), blank(Progress, 1)[0], landmarks)


@helper
def begin(grid: Grid, search: Search, goal: int) -> None:
    search.progress.number += 1
    search.progress.wanted = search.progress.expanded = 0
    clear(search.frontier, grid.tile * grid.cheapest / (1 if goal == NO_CELL else _FINENESS))


@helper
def start_from(search: Search, cell: int, distance: float) -> None:
    """A search with a goal has one start. Those of a field may differ by up to 400 of the dearest steps."""
    node = _node(search, cell)
    if node.distance == UNREACHED:
        node.distance, node.way, node.is_waiting = distance, _NO_WAY, True
        put(search.frontier, cell, distance)


@helper
def want(search: Search, cell: int) -> None:
    """The search stops once it has the distance of every wanted cell. With none, it covers all that it can reach."""
    node = _node(search, cell)
    search.progress.wanted += not node.is_wanted
    node.is_wanted = True


@helper
def explore(grid: Grid, search: Search, goal: int, limit: float) -> bool:
    """Expand cells in order, toward `goal` if there is one, giving up on ways longer than `limit`.

    Returns whether every wanted cell was reached.
    """
    frontier, progress, landmarks = search.frontier, search.progress, search.landmarks
    goal_row, goal_column = divmod(goal, grid.stride)
    last_bucket = _NO_BUCKET
    while frontier.cursor.waiting > 0:
        cell = foremost(frontier)
        if frontier.cursor.bucket > last_bucket:
            break
        withdraw(frontier, cell)
        node = search.nodes[cell]
        node.is_waiting = False
        progress.expanded += 1
        if node.is_wanted:
            node.is_wanted = False
            progress.wanted -= 1
            if progress.wanted == 0:
                last_bucket = frontier.cursor.bucket
        if cell == goal:  # from now on only a shorter way is of use, and not the many that tie
            limit = node.distance * _SHORTER - landmarks.unit
        cell = _coast(grid, search, cell)
        so_far, arrival, exits = search.nodes[cell].distance, int(search.nodes[cell].way), int(grid.exits[cell])
        row, column = divmod(cell, grid.stride) if goal != NO_CELL else (0, 0)
        for turn in range(_first_turn(grid, cell, arrival), 8):
            way = int(arrival + _TURNS[turn]) & 7
            if not has_exit(exits, way):
                continue
            beside = cell + STEP_Y[way] * grid.stride + STEP_X[way]
            priority = distance = so_far + step_cost(grid, cell, beside, way)
            onward = _node(search, beside)
            if distance >= onward.distance * _SHORTER:
                continue
            if goal != NO_CELL:
                open_ground = octile_bound(grid, column + STEP_X[way] - goal_column, row + STEP_Y[way] - goal_row)
                priority += max(open_ground, landmark_bound(landmarks, beside, goal))
            if priority <= limit:
                if onward.is_waiting:
                    withdraw(frontier, beside)
                onward.distance, onward.way, onward.is_waiting = distance, way, True
                put(frontier, beside, priority)
    return progress.wanted == 0


@helper
def _coast(grid: Grid, search: Search, cell: int) -> int:
    """Expand a row of cells that have only one way on, sparing them the frontier. Returns the one to expand next."""
    way, distance = int(search.nodes[cell].way), search.nodes[cell].distance
    if _first_turn(grid, cell, way) == _STRAIGHT_ON:
        offset, cost = STEP_Y[way] * grid.stride + STEP_X[way], step_cost(grid, cell, cell, way)
        for _ in range(_COAST):
            distance += cost
            onward = _node(search, cell + offset)
            if grid.even_room[cell + offset] < 2 or onward.is_waiting or onward.is_wanted:
                break
            if distance >= onward.distance * _SHORTER:
                break
            onward.distance, onward.way = distance, way
            cell += offset
            search.progress.expanded += 1
    return cell


@helper
def _first_turn(grid: Grid, cell: int, way: int) -> int:
    """Where in `_TURNS` the steps worth trying begin.

    No shortest way turns by more than a quarter. On even ground it can also take its diagonal steps first, so a
    straight step need only go on, and a diagonal one turn by an eighth: other ways are no shorter than those.
    """
    if way == _NO_WAY:
        return _ANY_TURN
    if grid.even_room[cell] < 2:
        return _QUARTER_TURN
    return _EIGHTH_TURN if way & 1 else _STRAIGHT_ON


@helper
def _node(search: Search, cell: int) -> Node:
    node = search.nodes[cell]
    if node.number != search.progress.number:
        node.number, node.distance, node.is_waiting, node.is_wanted = search.progress.number, UNREACHED, False, False
    return node


@helper
def distance_to(search: Search, cell: int) -> float:
    node = search.nodes[cell]
    return node.distance if node.number == search.progress.number else UNREACHED


@helper
def parent_of(grid: Grid, search: Search, cell: int) -> int:
    """The cell from which a reached one was reached, or `NO_CELL` for a start."""
    way = search.nodes[cell].way
    return NO_CELL if way == _NO_WAY else cell - STEP_Y[way] * grid.stride - STEP_X[way]


@helper
def step_cost(grid: Grid, cell: int, beside: int, way: int) -> float:
    """Half of a step lies in each cell, so a way costs the same in both directions."""
    return (grid.cost[cell] + grid.cost[beside]) * (0.5 * grid.tile * STEP_LENGTH[way])


@helper
def copy_distances(search: Search, field: Array) -> None:
    for cell in range(len(field)):
        field[cell] = distance_to(search, cell)
