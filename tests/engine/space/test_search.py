import math

import numpy as np
import pytest
from scipy.sparse import dok_array
from scipy.sparse.csgraph import dijkstra

from crenel.engine.ecs import Array, kernel
from crenel.engine.space.grid import Grid, build_grid, center_of
from crenel.engine.space.search import NO_CELL, Search, begin, copy_distances, explore, new_search, start_from
from crenel.engine.space.ways import downhill, find_path

SIDE = 14


@kernel
def spread(grid: Grid, search: Search, start: int, field: Array) -> None:
    begin(grid, search, NO_CELL)
    start_from(search, start, 0.0)
    explore(grid, search, NO_CELL, math.inf)
    copy_distances(search, field)


@kernel
def shortest(grid: Grid, search: Search, start: int, goal: int, limit: float) -> float:
    return search.nodes[start].distance if find_path(grid, search, start, goal, limit) else math.inf


def cell(row, column):
    return (row + 1) * (SIDE + 2) + column + 1


def reference(cost, start):
    graph = dok_array(((SIDE + 2) ** 2,) * 2)
    for row, column in np.argwhere(cost):
        for down, right in np.ndindex(3, 3):
            r, c = row + down - 1, column + right - 1
            if 0 <= r < SIDE and 0 <= c < SIDE and cost[r, c] and cost[row, c] and cost[r, column]:
                step = math.dist((r, c), (row, column)) * 32
                graph[cell(row, column), cell(r, c)] = step * (cost[r, c] + cost[row, column]) / 2
    return dijkstra(graph, indices=start)


@pytest.mark.parametrize("seed", range(12))
def test_fields_and_paths_are_as_short_as_scipy_finds(seed):
    random = np.random.default_rng(seed)
    cost = random.choice([0, 0.75, 1, 1.8], (SIDE, SIDE), p=[0.25, 0.2, 0.35, 0.2])
    grid = build_grid(cost, cost == 0, 32)
    search, field = new_search(grid), np.zeros(len(grid.cost))
    start, *goals = (cell(*place) for place in random.permutation(np.argwhere(cost))[:20].tolist())
    expected = reference(cost, start)
    spread(grid, search, start, field)
    assert field == pytest.approx(expected)
    assert [shortest(grid, search, goal, start, math.inf) for goal in goals] == pytest.approx(expected[goals])


def test_a_search_gives_up_past_its_limit_and_at_a_blocked_end():
    cost = np.ones((SIDE, SIDE))
    cost[:-1, 5] = 0
    grid = build_grid(cost, cost == 0, 32)
    search = new_search(grid)
    way = shortest(grid, search, cell(0, 4), cell(0, 6), math.inf)
    assert way == pytest.approx(28 * 32)
    assert shortest(grid, search, cell(0, 4), cell(0, 6), way - 1) == math.inf
    assert shortest(grid, search, cell(0, 4), cell(0, 5), math.inf) == math.inf


def test_on_open_ground_the_way_down_a_field_is_the_straight_line():
    grid = build_grid(np.ones((SIDE, SIDE)), np.zeros((SIDE, SIDE), bool), 32)
    field = np.zeros(len(grid.cost))
    spread(grid, new_search(grid), cell(7, 7), field)
    for start in (cell(0, 5), cell(13, 2), cell(4, 13), cell(7, 0)):
        wish = np.subtract(center_of(grid, cell(7, 7)), center_of(grid, start))
        wish /= np.linalg.norm(wish)
        assert downhill(grid, field, start, *wish) == pytest.approx(wish)
