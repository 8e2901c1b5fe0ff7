"""Pathfinding: distance fields for crowds with one goal, and a search with a goal for a single trip."""

from ..ecs import Array, helper, kernel
from .grid import STEP_LENGTH, STEP_X, STEP_Y, Grid, cell_at, center_of, clear_share, has_exit, length
from .heuristics import are_disconnected
from .search import NO_CELL, UNREACHED, Search, begin, copy_distances, explore, parent_of, start_from, step_cost, want

_TIE = 0.05  # pixels of cost within which two paths tie; fields are single precision
LOOK_AHEAD = 12  # cells of a path that are tried as the next waypoint


@helper
def start_around(grid: Grid, search: Search, x: float, y: float, half_side: float) -> bool:
    """Start a search from the open cells that touch a square, or from that under a point. Returns whether any is."""
    if half_side < grid.tile / 2:
        middle = cell_at(grid, x, y)
        if not grid.blocked[middle]:
            start_from(search, middle, 0.0)
        return not grid.blocked[middle]
    (top, left, bottom, right), has_started = cells_around(grid, x, y, half_side), False
    for row in range(top, bottom + 1):
        for cell in range(row * grid.stride + left, row * grid.stride + right + 1):
            if not grid.blocked[cell]:
                cell_x, cell_y = center_of(grid, cell)
                start_from(search, cell, length(cell_x - x, cell_y - y))
                has_started = True
    return has_started


@helper
def cells_around(grid: Grid, x: float, y: float, half_side: float) -> tuple[int, int, int, int]:
    """The top row, left column, bottom row and right column of the cells in which a body touches a square."""
    reach, rows = (half_side + grid.inset) * grid.scale + 0.5, len(grid.blocked) // grid.stride
    column, row = x * grid.scale + grid.shift, y * grid.scale + grid.shift
    bottom, right = min(int(row + reach), rows - 1), min(int(column + reach), grid.stride - 1)
    return max(int(row - reach), 0), max(int(column - reach), 0), bottom, right


@helper
def is_no_longer(distance: float, other: float) -> bool:
    """To within the rounding of a field."""
    return distance <= other * (1 + 2e-7) + _TIE


@kernel
def spread_from(grid: Grid, search: Search, x: float, y: float, half_side: float, field: Array) -> None:
    """Fill `field` with each cell's distance from the square around (x, y), or `UNREACHED`."""
    begin(grid, search, NO_CELL)
    start_around(grid, search, x, y, half_side)
    explore(grid, search, NO_CELL, UNREACHED)
    copy_distances(search, field)


@helper
def downhill(grid: Grid, field: Array, cell: int, wanted_x: float, wanted_y: float) -> tuple[float, float]:
    """The direction of a shortest path down `field`, or zero at its bottom and where it does not reach.

    Among equally short headings it takes the nearest to the wanted direction, so no compass direction is favored. If
    that direction lies between two such headings it is returned, so bodies cross open ground in straight lines.
    """
    shortest, chosen, alignment = 0, -1, -2.0
    for heading in range(8):
        neighbor = cell + STEP_Y[heading] * grid.stride + STEP_X[heading]
        if not has_exit(int(grid.exits[cell]), heading) or field[neighbor] >= field[cell]:
            continue
        if is_no_longer(float(field[neighbor]) + step_cost(grid, cell, neighbor, heading), field[cell]):
            shortest |= 1 << heading
            along = (STEP_X[heading] * wanted_x + STEP_Y[heading] * wanted_y) / STEP_LENGTH[heading]
            if along > alignment:
                chosen, alignment = heading, along
    if chosen < 0:
        return 0.0, 0.0
    turn = 1 if STEP_X[chosen] * wanted_y > STEP_Y[chosen] * wanted_x else -1
    if alignment > 0.7 and has_exit(shortest, chosen + turn):
        return wanted_x, wanted_y
    return STEP_X[chosen] / STEP_LENGTH[chosen], STEP_Y[chosen] / STEP_LENGTH[chosen]


@helper
def find_path(grid: Grid, search: Search, start: int, goal: int, limit: float) -> bool:
    """Look for a path, which is found if one costs at most `limit`. Parents then lead from `start` to `goal`.

    That is because the search runs backward, from `goal`. With A*, the path is a shortest one.
    """
    if grid.blocked[start] or grid.blocked[goal] or are_disconnected(search.landmarks, start, goal):
        return False
    begin(grid, search, start)
    start_from(search, goal, 0.0)
    want(search, start)
    return explore(grid, search, start, limit)


@helper
def next_waypoint(grid: Grid, search: Search, start: int, x: float, y: float) -> tuple[float, float]:
    """The farthest point of the path just found to which a body at (x, y), in `start`, can walk straight."""
    cell = start
    waypoint = center_of(grid, start)
    for ahead in range(LOOK_AHEAD):
        cell = parent_of(grid, search, cell)
        if cell == NO_CELL:
            break
        to_x, to_y = center_of(grid, cell)
        if ahead > 0 and clear_share(grid, grid.walking_room, x, y, to_x - x, to_y - y) < 1.0:
            break
        waypoint = to_x, to_y
    return waypoint


@helper
def next_obstacle(grid: Grid, search: Search, start: int) -> int:
    """The first cell with no room to walk in among the next few of the path just found, or `NO_CELL`."""
    cell = start
    for _ in range(LOOK_AHEAD):
        cell = parent_of(grid, search, cell)
        if cell == NO_CELL or grid.walking_room[cell] == 0:
            return cell
    return NO_CELL
