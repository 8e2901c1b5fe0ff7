import numpy as np
import pytest

from crenel.engine.space.grid import build_grid, cell_at, center_of, clear_share
from crenel.engine.space.nearest import nearest_open_cells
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


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_a_cell_is_open_where_a_wide_body_has_room_and_the_others_know_the_nearest(width):
    cost = (np.random.default_rng(width).random((14, 19)) > 0.3 / width**2).astype(float)
    grid = build_grid(cost, np.zeros(cost.shape, bool), 32, width)
    x, y = center_of(grid, np.arange(len(grid.cost)))
    rows, columns = np.nonzero(np.pad(cost, 1) == 0)
    to_walls = np.maximum(abs(x[:, None] - (columns - 0.5) * 32), abs(y[:, None] - (rows - 0.5) * 32)).min(axis=1) - 16
    assert np.array_equal(~grid.blocked, to_walls >= width * 16)
    nearest = nearest_open_cells(grid)
    least = np.hypot(x[:, None] - x[~grid.blocked], y[:, None] - y[~grid.blocked]).min(axis=1)
    assert not grid.blocked[nearest].any()
    assert np.hypot(x[nearest] - x, y[nearest] - y) == pytest.approx(least, abs=16)
