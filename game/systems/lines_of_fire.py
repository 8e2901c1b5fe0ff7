"""Rock stops sight, blows, shots and splash alike. The tile that either party is on stops nothing, as under a flier."""

from ...engine.ecs import helper
from ...engine.space.grid import Grid, cell_at, clear_share, length
from .components import Bodies

HAIR = 0.01
"""Pixels that put a point surely on one side of a tile's edge."""


@helper
def open_share(grid: Grid, x: float, y: float, dx: float, dy: float, goal_x: float, goal_y: float) -> float:
    """The share of a line that lies before any rock, or 1 if the first rock on it is the tile under the goal."""
    share = clear_share(grid, grid.seeing_room, x, y, dx, dy)
    if share < 1.0:
        beyond = share + HAIR / length(dx, dy)
        if cell_at(grid, x + dx * beyond, y + dy * beyond) == cell_at(grid, goal_x, goal_y):
            return 1.0
    return share


@helper
def is_line_clear(grid: Grid, x: float, y: float, to_x: float, to_y: float) -> bool:
    return open_share(grid, x, y, to_x - x, to_y - y, to_x, to_y) == 1.0


@helper
def has_clear_line(grid: Grid, bodies: Bodies, one: int, other: int) -> bool:
    """From center to center."""
    here, there = bodies.position[one], bodies.position[other]
    return is_line_clear(grid, here.x, here.y, there.x, there.y)
