"""Answering many queries for a path, with the search that units use, and timing it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from ...engine.ecs import Array, kernel
from ...engine.errors import InputError, unknown
from ...engine.space.grid import Grid, build_grid
from ...engine.space.landmarks import find_landmarks
from ...engine.space.movingai import PASSABLE, Query, read_movingai, read_scenarios
from ...engine.space.pathfinding import find_path
from ...engine.space.search import NO_CELL, UNREACHED, Search, distance_to, new_search, parent_of
from ...engine.space.strategies import Strategy
from ...game import Rulebook
from ...game.maps.landscape import places_on, walking_cost
from ...game.maps.rules import LONGEST_SIDE, tiles_of
from .cpu_clock import now

__all__ = ["Query", "Solution", "Strategy", "map_costs", "read_costs", "read_scenarios", "solve"]

Tile: TypeAlias = tuple[int, int]  # column and row

TOLERANCE = 0.0051  # tiles. Some .scen files round to two decimals
_MOST_VISITS = 4  # to the mean tile, that are recorded. A* expands a tile again when it finds a shorter way there


class Solution(NamedTuple):
    lengths: list[float | None]  # in tiles, times their cost; None where there is no path
    setup_seconds: float
    query_seconds: float
    expanded: int  # cells, over all queries
    strategy: Strategy
    # Of the last query:
    last_path: list[Tile]
    last_expanded: int
    last_explored: Array  # [order of expansion, column and row]

    def count_optimal(self, queries: Sequence[Query]) -> int:
        """How many lengths are those that their queries state."""
        return sum(
            length is not None and query.optimum is not None and abs(length - query.optimum) <= TOLERANCE
            for query, length in zip(queries, self.lengths, strict=True)
        )


@kernel
def trace(grid: Grid, search: Search, start: int, goal: int, path: Array) -> tuple[int, float, int]:
    """Search from `start`, and fill `path` from `goal` back. Returns its cells, its cost, and the cells expanded."""
    count = search.progress.expanded = 0
    cell = goal if find_path(grid, search, goal, start, UNREACHED) else NO_CELL
    while cell != NO_CELL:
        path[count], cell = cell, parent_of(grid, search, cell)
        count += 1
    return count, distance_to(search, goal), search.progress.expanded


def read_costs(path: Path) -> Array:
    """[row, column] of a MovingAI map: 1 where it is passable, and 0 elsewhere."""
    rows = read_movingai(path, LONGEST_SIDE)
    return (tiles_of(rows, PASSABLE) < len(PASSABLE)).astype(np.float64)


def map_costs(rules: Rulebook, name: str) -> Array:
    """[row, column] of one of the game's maps: each terrain's cost, or 0 where it or a building blocks."""
    if name not in rules.maps:
        raise InputError(unknown("map", name, rules.maps))
    game_map = rules.maps[name]
    return walking_cost(rules, game_map.tiles(rules.terrain), places_on(game_map))


def castle_tiles(rules: Rulebook, name: str) -> list[Tile]:
    """Where each team of a map starts, in order."""
    places = sorted(places_on(rules.maps[name]), key=lambda place: place.team)
    return [(place.column, place.row) for place in places if rules.buildings[place.kind].vital and place.team]


def default_ends(cost: Array, castles: Sequence[Tile]) -> tuple[Tile, Tile]:
    """The tiles of the largest region that are nearest to the first two castles, or else to opposite corners."""
    from scipy.ndimage import label

    regions = np.zeros(cost.shape, np.int32)
    if not label(cost > 0, output=regions):
        raise InputError("every tile of this map is blocked")
    tiles = np.argwhere(regions == np.bincount(regions.ravel())[1:].argmax() + 1)[:, ::-1]
    first, second = np.array(castles[:2] if len(castles) > 1 else [(0, 0), cost.shape[::-1]])

    def nearest(spot: Array, other: Array) -> Tile:
        x, y = tiles[np.lexsort([np.square(tiles - each).sum(1) for each in (other, spot)])[0]].tolist()
        return x, y

    return nearest(first, second), nearest(second, first)


def why_no_path(cost: Array, query: Query) -> str:
    ends = {"start": query.start, "goal": query.goal}
    blocked = [f"the {end}, {x},{y}, is blocked" for end, (x, y) in ends.items() if cost[y, x] == 0]
    return " and ".join(blocked) or "walls part {},{} from {},{}".format(*query.start, *query.goal)


def solve(ground: Array | Path, queries: Sequence[Query], strategy: Strategy = Strategy.ASTAR) -> Solution:
    """`ground` is a MovingAI file, or [row, column] of costs in which 0 blocks. Times are CPU, less compiling."""
    cost = read_costs(ground) if isinstance(ground, Path) else ground
    for query in queries:
        _check_within(cost, query)
    _solve(np.ones((1, 1)), [Query((0, 0), (0, 0))], strategy)
    return _solve(cost, queries, strategy)


def _check_within(cost: Array, query: Query) -> None:
    height, width = cost.shape
    for x, y in (query.start, query.goal):
        if not (0 <= x < width and 0 <= y < height):
            place = f"{query.origin}: " if query.origin else ""
            raise InputError(f"{place}{x},{y} is off the map, which runs from 0,0 to {width - 1},{height - 1}")


def _solve(cost: Array, queries: Sequence[Query], strategy: Strategy) -> Solution:
    began = now()
    grid = build_grid(cost, np.zeros(cost.shape, bool), tile=1)
    path = np.empty(len(grid.cost), np.int32)
    search = new_search(grid, find_landmarks(grid), strategy, trail=_MOST_VISITS * len(path))
    ready = now()
    lengths: list[float | None] = []
    count = cells = expanded = 0
    for query in queries:
        start, goal = ((y + 1) * grid.stride + x + 1 for x, y in (query.start, query.goal))
        count, length, cells = trace.unchecked(grid, search, start, goal, path)
        lengths.append(length if count else None)
        expanded += cells
    done = now()
    last_path = [(x, y) for x, y in _tiles(grid, path[:count][::-1]).tolist()]
    explored = _tiles(grid, search.trail[:cells])
    return Solution(lengths, ready - began, done - ready, expanded, strategy, last_path, cells, explored)


def _tiles(grid: Grid, cells: Array) -> Array:
    return np.column_stack((cells % grid.stride, cells // grid.stride)) - 1
