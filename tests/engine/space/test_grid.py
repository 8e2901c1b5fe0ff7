import numpy as np
import pytest

from crenel.engine.space.grid import build_grid, cell_at, clear_share
from crenel.engine.space.sliding import slide


def scattered(seed, walls):
    random = np.random.default_rng(seed)
    cost = (random.random((16, 16)) > walls).astype(float)
    row, column = random.choice(np.argwhere(cost))
    return random, build_grid(cost, cost == 0, 32), (column + 0.5) * 32, (row + 0.5) * 32


@pytest.mark.parametrize("seed", range(20))
def test_no_move_of_any_length_puts_a_body_in_a_wall(seed):
    random, grid, x, y = scattered(seed, 0.35)
    radius = random.choice([1, 8, 14, 60])
    for dx, dy in random.normal(size=(200, 2)) * random.choice([3, 12, 90], (200, 1)):
        x, y = slide(grid, x, y, dx, dy, radius)
        assert not grid.blocked[cell_at(grid, x, y)]


def test_a_body_slides_around_a_corner():
    cost = np.array([[1, 0, 0], [1, 1, 1.0]])
    grid, x, y = build_grid(cost, cost == 0, 32), 10.0, 33.0
    for _ in range(40):
        x, y = slide(grid, x, y, 3, 0, 8)
    assert (x, y) == pytest.approx((88, 40))


@pytest.mark.parametrize("seed", range(20))
def test_a_line_stops_where_small_steps_first_meet_a_wall(seed):
    random, grid, x, y = scattered(seed, 0.02 + seed % 2 * 0.1)
    shares = np.linspace(0, 1, 2001)
    for dx, dy in random.normal(size=(10, 2)) * 120:
        walled = (share for share in shares if grid.blocked[cell_at(grid, x + dx * share, y + dy * share)])
        assert clear_share(grid, grid.seeing_room, x, y, dx, dy) == pytest.approx(next(walled, 1), abs=1e-3)
