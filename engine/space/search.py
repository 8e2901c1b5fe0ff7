"""The grid search. With a goal it follows a `Strategy`; without one it spreads evenly, and gives a distance field.

A search is `begin`, then `start_from` and `want` for any number of cells, then `explore`.

The frontier orders cells only to the nearest bucket, yet the distances of A* and of fields are exact: a cell to which a
shorter path turns up is expanded again, and the search always finishes the bucket that it is in. The other strategies
promise no shortest path, so they keep the first that they find to each cell, and end as soon as they reach the goal.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..ecs import Array, Int16, Int32, Record, Rows, blank, helper
from .frontier import Frontier, clear, lowest_cell, new_frontier, put, remove
from .grid import STEP_LENGTH, STEP_X, STEP_Y, Grid, has_exit
from .heuristics import NO_LANDMARKS, Landmarks, estimate, landmark_bound, max_estimate, octile_bound
from .strategies import Strategy

NO_CELL = -1
UNREACHED = math.inf

_NO_HEADING = 8
_TURNS = np.array([4, 3, -3, 2, -2, 1, -1, 0])  # in eighths. Straight ahead is tried last, so it is expanded first
_ANY_TURN, _QUARTER_TURN, _EIGHTH_TURN, _STRAIGHT_ON = 0, 3, 5, 7  # where in _TURNS each sharpest turn begins
_SHORTER = 1 - 1e-11  # of a distance: a smaller gain is rounding
_ASTAR_BUCKETS = 16  # A*'s buckets to the cheapest step. A field needs one: no step then stays within its bucket
_LONGEST_RUN = 12  # cells. Farther, and more of them would be reached by a shorter path later
_NO_BUCKET = 1 << 62
_GREEDY_BUCKETS, _MOST_GREEDY_BUCKETS = 4, 1 << 18


class SearchNode(Record):
    """What is known of a cell. It counts only if it has the running search's `number`, so nothing needs clearing."""

    distance: float
    number: Int32
    heading: Int16  # of the step that reached it
    is_waiting: bool
    is_wanted: bool


class SearchProgress(Record):
    number: int
    wanted: int  # cells that are wanted and not yet expanded
    expanded: int
    start: int  # the cell that was last given to `start_from`
    strategy: int  # of searches with a goal. It may be changed between one and the next
    allowance: float  # for a caller that limits the cells which several searches expand in all
    top_estimate: float  # no estimate is greater


class Search(NamedTuple):
    nodes: Rows[SearchNode]
    frontier: Frontier
    progress: SearchProgress
    landmarks: Landmarks
    trail: Array  # the cells expanded, in order, as far as there is room


def new_search(
    grid: Grid, landmarks: Landmarks = NO_LANDMARKS, strategy: Strategy = Strategy.ASTAR, trail: int = 0
) -> Search:
    return shared_search([(grid, landmarks)], strategy, trail)


def shared_search(
    grids: Sequence[tuple[Grid, Landmarks]], strategy: Strategy = Strategy.ASTAR, trail: int = 0, costliest: float = 0
) -> Search:
    """One that serves any of several grids of one size. It has the first one's landmarks.

    If their costs will change, `costliest` is the most that one can be.
    """
    cells, progress = len(grids[0][0].cost), blank(SearchProgress, 1)[0]
    progress.strategy, progress.top_estimate = strategy, max(max_estimate(*one) for one in grids)
    frontier = new_frontier(cells, max(_buckets(grid, progress.top_estimate, costliest) for grid, _ in grids))
    return Search(blank(SearchNode, cells), frontier, progress, grids[0][1], np.zeros(trail, np.int32))


def _buckets(grid: Grid, top_estimate: float, costliest: float) -> int:
    # A straight run and a step add their cost to the distance, and at most as much again to the estimate.
    costliest = costliest or max(grid.cost.max(), grid.cheapest)
    buckets = math.ceil(2 * (_LONGEST_RUN + STEP_LENGTH[1]) * _ASTAR_BUCKETS * costliest / grid.cheapest) + 2
    # In a greedy search, estimates of every size wait at once.
    for_greedy = math.ceil(_GREEDY_BUCKETS * top_estimate / (grid.tile * grid.cheapest))
    return max(buckets, min(for_greedy, _MOST_GREEDY_BUCKETS))


@helper
def begin(grid: Grid, search: Search, goal: int) -> None:
    """Forget the last search. `goal` is `NO_CELL` for a distance field."""
    progress = search.progress
    progress.number, progress.wanted, progress.expanded = progress.number + 1, 0, 0
    width = grid.tile * grid.cheapest / (1 if goal == NO_CELL else _ASTAR_BUCKETS)
    if goal != NO_CELL and progress.strategy != Strategy.ASTAR:
        width = progress.top_estimate / search.frontier.mask if progress.strategy == Strategy.GREEDY else 1.0
    clear(search.frontier, width)


@helper
def start_from(search: Search, cell: int, distance: float) -> None:
    """A search with a goal has one start. Those of a field may differ by up to 400 of the costliest steps."""
    node = _node(search, cell)
    if node.distance == UNREACHED:
        node.distance, node.heading, node.is_waiting = distance, _NO_HEADING, True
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
    """Expand cells in order, toward `goal` if there is one, giving up on paths longer than `limit`.

    Only A* and fields know how long a path need be. The others keep to the cells that may be within `limit` of the
    start. Returns whether every wanted cell was reached.
    """
    frontier, progress, landmarks = search.frontier, search.progress, search.landmarks
    goal_row, goal_column = divmod(goal, grid.stride)
    last_bucket, is_exact = _NO_BUCKET, goal == NO_CELL or progress.strategy == Strategy.ASTAR
    while frontier.cursor.waiting > 0 and (is_exact or distance_to(search, goal) == UNREACHED):
        cell = lowest_cell(frontier)
        if frontier.cursor.bucket > last_bucket:
            break
        remove(frontier, cell)
        node = search.nodes[cell]
        node.is_waiting = False
        _record_expansion(search, cell)
        if node.is_wanted:
            node.is_wanted = False
            progress.wanted -= 1
            last_bucket = _NO_BUCKET if progress.wanted else frontier.cursor.bucket
        if cell == goal:  # from now on only a shorter path is of use, and not the many that tie
            limit = node.distance * _SHORTER - landmarks.unit
        bucket = frontier.cursor.bucket
        cell = _run_straight(grid, search, cell) if is_exact else cell
        so_far, arrival, exits = search.nodes[cell].distance, int(search.nodes[cell].heading), int(grid.exits[cell])
        row, column = divmod(cell, grid.stride) if goal != NO_CELL else (0, 0)
        for turn in range(_first_turn(grid, cell, arrival) if is_exact else _ANY_TURN, 8):
            heading = int(arrival + _TURNS[turn]) & 7
            if not has_exit(exits, heading):
                continue
            neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
            priority = distance = so_far + step_cost(grid, cell, neighbor, heading)
            onward = _node(search, neighbor)
            if distance >= onward.distance * _SHORTER:
                continue
            if not is_exact:
                if onward.distance == UNREACHED and estimate(grid, landmarks, neighbor, progress.start) <= limit:
                    onward.distance, onward.heading = distance, heading
                    put(frontier, neighbor, _inexact_priority(grid, search, neighbor, goal, bucket))
                continue
            if goal != NO_CELL:
                octile = octile_bound(grid, column + STEP_X[heading] - goal_column, row + STEP_Y[heading] - goal_row)
                priority += max(octile, landmark_bound(landmarks, neighbor, goal))
            if priority <= limit:
                if onward.is_waiting:
                    remove(frontier, neighbor)
                onward.distance, onward.heading, onward.is_waiting = distance, heading, True
                put(frontier, neighbor, priority)
    return progress.wanted == 0 if is_exact else distance_to(search, goal) < UNREACHED


@helper
def _inexact_priority(grid: Grid, search: Search, cell: int, goal: int, bucket: int) -> float:
    """The priority of a cell that is reached from one in `bucket`, by a strategy other than A*."""
    if search.progress.strategy == Strategy.GREEDY:
        return estimate(grid, search.landmarks, cell, goal)
    return bucket + 1.0 if search.progress.strategy == Strategy.BREADTH_FIRST else 0.0


@helper
def _record_expansion(search: Search, cell: int) -> None:
    if search.progress.expanded < len(search.trail):
        search.trail[search.progress.expanded] = cell
    search.progress.expanded += 1


@helper
def _run_straight(grid: Grid, search: Search, cell: int) -> int:
    """Expand a row of cells that have only one step worth trying, without queuing them. Returns the next."""
    heading, distance = int(search.nodes[cell].heading), search.nodes[cell].distance
    if _first_turn(grid, cell, heading) == _STRAIGHT_ON:
        offset, cost = STEP_Y[heading] * grid.stride + STEP_X[heading], step_cost(grid, cell, cell, heading)
        for _ in range(_LONGEST_RUN):
            distance += cost
            onward = _node(search, cell + offset)
            if grid.even_room[cell + offset] < 2 or onward.is_waiting or onward.is_wanted:
                break
            if distance >= onward.distance * _SHORTER:
                break
            onward.distance, onward.heading = distance, heading
            cell += offset
            _record_expansion(search, cell)
    return cell


@helper
def _first_turn(grid: Grid, cell: int, heading: int) -> int:
    """Where in `_TURNS` the steps worth trying begin.

    No shortest path turns by more than a quarter. On even ground it can also take its diagonal steps first, so a
    straight step need only go on, and a diagonal one turn by an eighth: other paths are no shorter than those.
    """
    if heading == _NO_HEADING:
        return _ANY_TURN
    if grid.even_room[cell] < 2:
        return _QUARTER_TURN
    return _EIGHTH_TURN if heading & 1 else _STRAIGHT_ON


@helper
def _node(search: Search, cell: int) -> SearchNode:
    """A cell's node, reset if an earlier search wrote it."""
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
    heading = search.nodes[cell].heading
    return NO_CELL if heading == _NO_HEADING else cell - STEP_Y[heading] * grid.stride - STEP_X[heading]


@helper
def step_cost(grid: Grid, cell: int, neighbor: int, heading: int) -> float:
    """Half of a step lies in each cell, so a path costs the same in both directions."""
    return (grid.cost[cell] + grid.cost[neighbor]) * (0.5 * grid.tile * STEP_LENGTH[heading])


@helper
def copy_distances(search: Search, field: Array) -> None:
    for cell in range(len(field)):
        field[cell] = distance_to(search, cell)
