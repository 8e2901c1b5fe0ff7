import math
from typing import get_args

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from crenel.engine.ecs import Array, kernel
from crenel.engine.space import landmarks
from crenel.engine.space.grid import Grid, build_grid, center_of, evened
from crenel.engine.space.heuristics import NO_LANDMARKS, UNREACHABLE
from crenel.engine.space.landmarks import find_landmarks
from crenel.engine.space.pathfinding import downhill, find_path
from crenel.engine.space.search import (
    NO_CELL,
    Search,
    begin,
    copy_distances,
    explore,
    new_search,
    parent_of,
    start_from,
    want,
)
from crenel.engine.space.strategies import Strategy, StrategyName

SIDE = 40
NOTHING = np.zeros(0, np.int64)
PALETTES = [[0, 1, 1, 1], [0, 0.75, 1, 1, 1.8], [0, 0.1, 1, 100], [0, 1, 1.001, 1.002]]


@kernel
def spread(grid: Grid, search: Search, starts: Array, wanted: Array, field: Array) -> None:
    begin(grid, search, NO_CELL)
    for start in starts:
        start_from(search, start, 0.0)
    for one in wanted:
        want(search, one)
    explore(grid, search, NO_CELL, math.inf)
    copy_distances(search, field)


@kernel
def shortest(grid: Grid, search: Search, start: int, goal: int, limit: float) -> float:
    return search.nodes[start].distance if find_path(grid, search, start, goal, limit) else math.inf


def cell(row, column):
    return (row + 1) * (SIDE + 2) + column + 1


def grid_of(cost):
    return build_grid(cost, cost == 0, 32)


def field_of(grid, starts, wanted=NOTHING):
    field = np.zeros(len(grid.cost))
    spread(grid, new_search(grid), np.array(starts), wanted, field)
    return field


def patchwork(seed):
    """Patches of even ground and specks, as costs, and their open cells in a random order."""
    random, palette = np.random.default_rng(seed), PALETTES[seed % len(PALETTES)]
    cost = np.ones((SIDE, SIDE))
    for largest in [20] * 12 + [2] * int(random.choice([0, 30, 600])):
        (row, column), (height, width) = random.integers(SIDE, size=2), random.integers(1, largest, 2)
        cost[row : row + height, column : column + width] = random.choice(palette)
    return cost, random.permutation(cell(*np.nonzero(cost)))


def path_from(grid, search, start):
    path = [start]
    while (parent := parent_of(grid, search, path[-1])) != NO_CELL:
        path.append(parent)
    return path


def graph_of(cost):
    cost, steps = np.pad(cost, 1), []
    rows, columns = np.nonzero(cost)
    for down, right in set(np.ndindex(3, 3)) - {(1, 1)}:
        r, c = rows + down - 1, columns + right - 1
        price = math.hypot(down - 1, right - 1) * 32 * (cost[r, c] + cost[rows, columns]) / 2
        is_open = cost[r, c] * cost[rows, c] * cost[r, columns] > 0
        steps.append((price[is_open], cell(rows - 1, columns - 1)[is_open], cell(r - 1, c - 1)[is_open]))
    prices, *ends = map(np.concatenate, zip(*steps, strict=True))
    return coo_array((prices, [end.astype(np.int32) for end in ends]), (cost.size, cost.size)).tocsr()


@pytest.mark.parametrize("seed", range(24))
def test_fields_are_as_scipy_finds(seed):
    cost, cells = patchwork(seed)
    grid, starts, wanted = grid_of(cost), cells[: 1 + seed % 5], cells[-3:]
    for ground, costs in ((grid, cost), (evened(grid, np.ones(len(grid.cost))), np.sign(cost))):
        expected = dijkstra(graph_of(costs), indices=starts, min_only=True)
        np.testing.assert_allclose(field_of(ground, starts), expected, rtol=1e-9)
        near = expected <= expected[wanted].max()
        np.testing.assert_allclose(field_of(ground, starts, wanted)[near], expected[near], rtol=1e-9)


@pytest.mark.parametrize("seed", range(24))
def test_paths_are_as_short_as_scipy_finds_with_landmarks_or_without(seed):
    cost, cells = patchwork(seed)
    grid, graph, (goal, *starts) = grid_of(cost), graph_of(cost), cells[:30].tolist()
    expected = dijkstra(graph, indices=goal)
    for marks in (NO_LANDMARKS, find_landmarks(grid)):
        search = new_search(grid, marks)
        found = [shortest(grid, search, start, goal, math.inf) for start in starts]
        np.testing.assert_allclose(found, expected[starts], rtol=1e-9, atol=2 * marks.unit)
        if math.isfinite(found[-1]):
            path = path_from(grid, search, starts[-1])
            prices = graph[path[:-1], path[1:]]
            assert (path[-1], prices.min() > 0, prices.sum()) == (goal, True, pytest.approx(found[-1]))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("strategy", [Strategy.BREADTH_FIRST, Strategy.DEPTH_FIRST, Strategy.GREEDY])
def test_every_strategy_finds_a_path_if_one_is_within_its_limit(seed, strategy):
    cost, cells = patchwork(seed)
    grid, graph, (goal, *starts) = grid_of(cost), graph_of(cost), cells[:5].tolist()
    least, steps = dijkstra(graph, indices=goal), dijkstra(graph, indices=goal, unweighted=True)
    search = new_search(grid, find_landmarks(grid) if seed % 3 else NO_LANDMARKS, strategy, trail=len(grid.cost))
    assert shortest(grid, search, goal, goal, math.inf) == 0
    for start in starts:
        assert math.isfinite(shortest(grid, search, start, goal, least[start] + 1)) == math.isfinite(least[start])
        found = shortest(grid, search, start, goal, math.inf)
        assert math.isfinite(found) == math.isfinite(least[start])
        assert len(set(search.trail[: search.progress.expanded])) == search.progress.expanded
        if math.isfinite(found):
            path = path_from(grid, search, start)
            prices = graph[path[:-1], path[1:]]
            assert (path[-1], prices.min() > 0, prices.sum()) == (goal, True, pytest.approx(found))
            assert strategy != Strategy.BREADTH_FIRST or len(path) - 1 == steps[start]


def test_on_open_ground_greedy_expands_only_its_path_and_breadth_first_goes_ring_by_ring():
    grid = grid_of(np.ones((SIDE, SIDE)))
    greedy, broad = (
        new_search(grid, strategy=each, trail=SIDE**2) for each in (Strategy.GREEDY, Strategy.BREADTH_FIRST)
    )
    for search in (greedy, broad):
        shortest(grid, search, cell(39, 20), cell(0, 0), math.inf)
    assert greedy.progress.expanded == 39
    rings = np.maximum(*np.divmod(broad.trail[: broad.progress.expanded], grid.stride))
    assert set(np.diff(rings)) == {0, 1}


def test_a_field_is_the_same_under_every_strategy():
    cost, cells = patchwork(1)
    grid, field = grid_of(cost), np.zeros((SIDE + 2) ** 2)
    for strategy in Strategy:
        spread(grid, new_search(grid, strategy=strategy), cells[:1], NOTHING, field)
        np.testing.assert_array_equal(field, field_of(grid, cells[:1]))


def test_files_can_name_every_strategy():
    assert get_args(StrategyName) == tuple(strategy.key for strategy in Strategy)


def walled():
    cost = np.ones((SIDE, SIDE))
    cost[:-1, 25] = 0
    return cost


def test_a_search_gives_up_past_its_limit_and_at_a_blocked_end():
    grid = grid_of(walled())
    search = new_search(grid)
    way = shortest(grid, search, cell(0, 24), cell(0, 26), math.inf)
    assert way == pytest.approx(2 * SIDE * 32)
    assert shortest(grid, search, cell(0, 24), cell(0, 26), way - 1) == math.inf
    assert shortest(grid, search, cell(0, 24), cell(0, 25), math.inf) == math.inf


def test_a_field_stops_soon_after_its_wanted_cells():
    field = field_of(grid_of(walled()), [cell(0, 0)], np.array([cell(2, 2)]))
    assert field[cell(2, 2)] < field[cell(20, 20)] == math.inf


def test_landmarks_save_most_of_the_work_of_going_around_a_wall():
    grid = grid_of(walled())
    blind, guided = new_search(grid), new_search(grid, find_landmarks(grid))
    for search in (blind, guided):
        shortest(grid, search, cell(0, 26), cell(0, 24), math.inf)
    assert 3 * guided.progress.expanded < blind.progress.expanded


def test_landmarks_lie_in_the_largest_region_and_tell_at_once_what_is_cut_off():
    cost = walled()
    cost[:, 15] = cost[:, 25] = 0
    grid = grid_of(cost)
    search = new_search(grid, find_landmarks(grid))
    assert search.landmarks.distances[cell(5, 5), 0] > search.landmarks.distances[cell(5, 20), 0] == UNREACHABLE
    assert (shortest(grid, search, cell(5, 5), cell(5, 20), math.inf), search.progress.expanded) == (math.inf, 0)
    assert shortest(grid, search, cell(0, 20), cell(5, 20), math.inf) == 5 * 32


def test_a_huge_grid_and_a_solid_one_get_no_landmarks(monkeypatch):
    assert find_landmarks(grid_of(np.zeros((3, 3)))) is NO_LANDMARKS
    monkeypatch.setattr(landmarks, "MOST_CELLS", SIDE)
    assert find_landmarks(grid_of(walled())) is NO_LANDMARKS


def test_on_open_ground_the_path_down_a_field_is_the_straight_line():
    grid = grid_of(np.ones((SIDE, SIDE)))
    field = field_of(grid, [cell(7, 7)])
    for start in (cell(0, 5), cell(13, 2), cell(4, 13), cell(7, 0)):
        wish = np.subtract(center_of(grid, cell(7, 7)), center_of(grid, start))
        wish /= np.linalg.norm(wish)
        assert downhill(grid, field, start, *wish) == pytest.approx(wish)
