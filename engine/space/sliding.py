"""Moving a round body over a grid, so that it slides along walls and around corners and never enters one."""

from ..ecs import helper
from .grid import ALL_EXITS, STEP_X, STEP_Y, Grid, cell_at, center_of, has_exit, length

# A body keeps its radius from walls: the grid's inset, and the rest within these shares of a tile.
_LEAST_MARGIN = 0.125
_MOST_MARGIN = 0.45


@helper
def slide(grid: Grid, x: float, y: float, dx: float, dy: float, radius: float) -> tuple[float, float]:
    """Where a body in an open cell ends up when it tries to move by (dx, dy)."""
    margin = min(max(radius - grid.inset, _LEAST_MARGIN * grid.tile), _MOST_MARGIN * grid.tile)
    steps = 1
    if abs(dx) + abs(dy) > margin:
        steps += int(length(dx, dy) / margin)
        dx, dy = dx / steps, dy / steps
    for _ in range(steps):
        cell = cell_at(grid, x, y)
        x, y = x + dx, y + dy
        if grid.exits[cell] != ALL_EXITS:
            x, y = _keep_clear(grid, cell, x, y, margin)
    return x, y


@helper
def _keep_clear(grid: Grid, cell: int, x: float, y: float, margin: float) -> tuple[float, float]:
    """Bring a point that has just left `cell`, or moved within it, back out of the walls around that cell."""
    exits, half = int(grid.exits[cell]), grid.tile / 2
    center_x, center_y = center_of(grid, cell)
    x, y = x - center_x, y - center_y
    for heading in range(0, 8, 2):
        excess = x * STEP_X[heading] + y * STEP_Y[heading] - (half - margin)
        if excess > 0 and not has_exit(exits, heading):
            x, y = x - excess * STEP_X[heading], y - excess * STEP_Y[heading]
    for heading in range(1, 8, 2):
        if has_exit(exits, heading - 1) and has_exit(exits, heading + 1) and not has_exit(exits, heading):
            # How far the point stops short of the two faces of the blocked cell at this corner.
            gap_x, gap_y = half - x * STEP_X[heading], half - y * STEP_Y[heading]
            if gap_x > 0 and gap_y > 0:
                grow = max(1.0, margin / length(gap_x, gap_y))
                gap_x, gap_y = gap_x * grow, gap_y * grow
            elif gap_x > gap_y:
                gap_x = max(gap_x, margin)
            else:
                gap_y = max(gap_y, margin)
            x, y = (half - gap_x) * STEP_X[heading], (half - gap_y) * STEP_Y[heading]
    return x + center_x, y + center_y
