"""The one search loop. With a goal it follows a `Strategy`; without one it spreads evenly, and gives a distance field.

A search is `begin`, then `start_from` and `want` for any number of cells, then `explore`.

The frontier orders cells only to the nearest bucket, yet the distances of A* and of fields are exact: a cell to which a
shorter way turns up is expanded again, and the search always finishes the bucket that it is in. The other strategies
promise no shortest way, so they keep the first that they find to each cell, and end as soon as they reach the goal.
"""

import math
from typing import NamedTuple

import numpy as np

from ..ecs import Array, Int16, Int32, Record, Rows, blank, helper
from .frontier import Frontier, clear, foremost, new_frontier, put, withdraw
from .grid import STEP_LENGTH, STEP_X, STEP_Y, Grid, has_exit
from .heuristics import NO_LANDMARKS, Landmarks, estimate, greatest_estimate, landmark_bound, octile_bound
from .strategies import Strategy

NO_CELL = -1
UNREACHED = math.inf

_NO_WAY = 8
_TURNS = np.array([4, 3, -3, 2, -2, 1, -1, 0])  # in eighths. Straight on is tried last, so it is expanded first
_ANY_TURN, _QUARTER_TURN, _EIGHTH_TURN, _STRAIGHT_ON = 0, 3, 5, 7  # where the turns up to so sharp begin
_SHORTER = 1 - 1e-11  # of a distance: any less of a gain is rounding
_FINENESS = 16  # A*'s buckets to the cheapest step. A field needs one: no step then stays within its bucket
_COAST = 12  # cells. Farther, and more of them would be reached by a shorter way later
_NO_BUCKET = 1 << 62
_GREEDY_FINENESS, _MOST_GREEDY_BUCKETS = 4, 1 << 18


class SearchNode(Record):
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
    start: int  # the latest
    strategy: int  # of searches with a goal. It may be changed between one and the next
    span: float  # that no estimate exceeds


class Search(NamedTuple):
    nodes: Rows[SearchNode]
    frontier: Frontier
    progress: Progress
    landmarks: Landmarks
    trail: Array  # the cells expanded, in order, as far as there is room


def new_search(
    grid: Grid, landmarks: Landmarks = NO_LANDMARKS, strategy: Strategy = Strategy.ASTAR, trail: int = 0
) -> Search:
    cells, progress = len(grid.cost), blank(Progress, 1)[0]
    progress.strategy, progress.span = strategy, greatest_estimate(grid, landmarks)
    # A coast and a step add their cost to the distance, and at most as much again to the estimate.
    buckets = math.ceil(2 * (_COAST + STEP_LENGTH[1]) * _FINENESS * grid.cost.max() / grid.cheapest) + 2
    # In a greedy search, estimates of every size wait at once.
    spanning = min(math.ceil(_GREEDY_FINENESS * progress.span / (grid.tile * grid.cheapest)), _MOST_GREEDY_BUCKETS)
    frontier = new_frontier(cells, max(buckets, spanning))
    return Search(blank(SearchNode, cells), frontier, progress, landmarks, np.zeros(trail, np.int32))


@helper
def begin(grid: Grid, search: Search, goal: int) -> None:
    search.progress.number += 1
    search.progress.wanted = search.progress.expanded = 0
    width = grid.tile * grid.cheapest / (1 if goal == NO_CELL else _FINENESS)
    if goal != NO_CELL and search.progress.strategy != Strategy.ASTAR:
        width = search.progress.span / search.frontier.mask if search.progress.strategy == Strategy.GREEDY else 1.0
    clear(search.frontier, width)


@helper
def start_from(search: Search, cell: int, distance: float) -> None:
    """A search with a goal has one start. Those of a field may differ by up to 400 of the dearest steps."""
    node = _node(search, cell)
    if node.distance == UNREACHED:
        node.distance, node.way, node.is_waiting = distance, _NO_WAY, True
        search.progress.start = cell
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

    Only A* and fields know how long a way need be. The others keep to the cells that may be within `limit` of the
    start. Returns whether every wanted cell was reached.
    """
    frontier, progress, landmarks = search.frontier, search.progress, search.landmarks
    goal_row, goal_column = divmod(goal, grid.stride)
    last_bucket, is_exact = _NO_BUCKET, goal == NO_CELL or progress.strategy == Strategy.ASTAR
    while frontier.cursor.waiting > 0 and (is_exact or distance_to(search, goal) == UNREACHED):
        cell = foremost(frontier)
        if frontier.cursor.bucket > last_bucket:
            break
        withdraw(frontier, cell)
        node = search.nodes[cell]
        node.is_waiting = False
        _count(search, cell)
        if node.is_wanted:
            node.is_wanted = False
            progress.wanted -= 1
            last_bucket = _NO_BUCKET if progress.wanted else frontier.cursor.bucket
        if cell == goal:  # from now on only a shorter way is of use, and not the many that tie
            limit = node.distance * _SHORTER - landmarks.unit
        bucket = frontier.cursor.bucket
        cell = _coast(grid, search, cell) if is_exact else cell
        so_far, arrival, exits = search.nodes[cell].distance, int(search.nodes[cell].way), int(grid.exits[cell])
        row, column = divmod(cell, grid.stride) if goal != NO_CELL else (0, 0)
        for turn in range(_first_turn(grid, cell, arrival) if is_exact else _ANY_TURN, 8):
            way = int(arrival + _TURNS[turn]) & 7
            if not has_exit(exits, way):
                continue
            beside = cell + STEP_Y[way] * grid.stride + STEP_X[way]
            priority = distance = so_far + step_cost(grid, cell, beside, way)
            onward = _node(search, beside)
            if distance >= onward.distance * _SHORTER:
                continue
            if not is_exact:
                if onward.distance == UNREACHED and estimate(grid, landmarks, beside, progress.start) <= limit:
                    onward.distance, onward.way = distance, way
                    put(frontier, beside, _rank(grid, search, beside, goal, bucket))
                continue
            if goal != NO_CELL:
                open_ground = octile_bound(grid, column + STEP_X[way] - goal_column, row + STEP_Y[way] - goal_row)
                priority += max(open_ground, landmark_bound(landmarks, beside, goal))
            if priority <= limit:
                if onward.is_waiting:
                    withdraw(frontier, beside)
                onward.distance, onward.way, onward.is_waiting = distance, way, True
                put(frontier, beside, priority)
    return progress.wanted == 0 if is_exact else distance_to(search, goal) < UNREACHED


@helper
def _rank(grid: Grid, search: Search, cell: int, goal: int, bucket: int) -> float:
    """The priority of a cell that is reached from one in `bucket`, by a strategy other than A*."""
    if search.progress.strategy == Strategy.GREEDY:
        return estimate(grid, search.landmarks, cell, goal)
    return bucket + 1.0 if search.progress.strategy == Strategy.BREADTH_FIRST else 0.0


@helper
def _count(search: Search, cell: int) -> None:
    if search.progress.expanded < len(search.trail):
        search.trail[search.progress.expanded] = cell
    search.progress.expanded += 1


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
            _count(search, cell)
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
def _node(search: Search, cell: int) -> SearchNode:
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
