"""Answering many queries for a shortest path, with the search that units use, and timing it."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, kernel
from ...engine.errors import InputError, unknown
from ...engine.space.grid import Grid, build_grid
from ...engine.space.landmarks import find_landmarks
from ...engine.space.movingai import PASSABLE, Query, read_movingai, read_scenarios
from ...engine.space.search import NO_CELL, UNREACHED, Search, distance_to, new_search, parent_of
from ...engine.space.ways import find_path
from ...game import Rulebook
from ...game.landscape import places_on, walking_cost
from ...game.maps import LONGEST_SIDE
from ...game.maps.rules import tiles_of

__all__ = ["Query", "Solution", "map_costs", "read_costs", "read_scenarios", "solve"]

TOLERANCE = 0.0051  # tiles. Some .scen files round to two decimals


class Solution(NamedTuple):
    lengths: list[float | None]  # in tiles, times their cost; None where there is no path
    setup_seconds: float
    query_seconds: float
    expanded: int  # cells, over all queries
    last_path: list[tuple[int, int]]  # the columns and rows of the last query's

    def count_optimal(self, queries: Sequence[Query]) -> int:
        """How many lengths are those that their queries state."""
        return sum(
            length is not None and query.optimum is not None and abs(length - query.optimum) <= TOLERANCE
            for query, length in zip(queries, self.lengths, strict=True)
        )


@kernel
def trace(grid: Grid, search: Search, start: int, goal: int, path: Array) -> tuple[int, float, int]:
    """Fill `path` with the cells of a shortest one. Returns how many they are, its cost, and the cells expanded."""
    count = search.progress.expanded = 0
    cell = start if find_path(grid, search, start, goal, UNREACHED) else NO_CELL
    while cell != NO_CELL:
        path[count], cell = cell, parent_of(grid, search, cell)
        count += 1
    return count, distance_to(search, start), search.progress.expanded


def read_costs(path: Path) -> Array:
    """[row, column] of a MovingAI map: 1 where it is passable, and 0 elsewhere."""
    rows = read_movingai(path, LONGEST_SIDE)
    return (tiles_of(rows, PASSABLE) < len(PASSABLE)).astype(np.float64)


def map_costs(rules: Rulebook, name: str) -> Array:
    """[row, column] of one of the game's maps: each terrain's cost, or 0 where it or a building blocks."""
    if name not in rules.maps:
        raise InputError(unknown("map", name, rules.maps))
    chart = rules.maps[name]
    return walking_cost(rules, chart.tiles(rules.terrain), places_on(chart))


def solve(ground: Array | Path, queries: Sequence[Query]) -> Solution:
    """`ground` is a MovingAI file, or [row, column] of costs in which 0 blocks. Times are CPU, less compiling."""
    cost = read_costs(ground) if isinstance(ground, Path) else ground
    for query in queries:
        _check_within(cost, query)
    _solve(np.ones((1, 1)), [Query((0, 0), (0, 0))])
    return _solve(cost, queries)


def _check_within(cost: Array, query: Query) -> None:
    height, width = cost.shape
    for x, y in (query.start, query.goal):
        if not (0 <= x < width and 0 <= y < height):
            place = f"{query.origin}: " if query.origin else ""
            raise InputError(f"{place}{x},{y} is off the map, which runs from 0,0 to {width - 1},{height - 1}")


def _solve(cost: Array, queries: Sequence[Query]) -> Solution:
    began = time.process_time()
    grid = build_grid(cost, np.zeros(cost.shape, bool), tile=1)
    search, path = new_search(grid, find_landmarks(grid)), np.empty(len(grid.cost), np.int32)
    ready = time.process_time()
    lengths: list[float | None] = []
    count = expanded = 0
    for query in queries:
        start, goal = ((y + 1) * grid.stride + x + 1 for x, y in (query.start, query.goal))
        count, length, cells = trace.unchecked(grid, search, start, goal, path)
        lengths.append(length if count else None)
        expanded += cells
    done = time.process_time()
    last_path = [(cell % grid.stride - 1, cell // grid.stride - 1) for cell in path[:count].tolist()]
    return Solution(lengths, ready - began, done - ready, expanded, last_path)
