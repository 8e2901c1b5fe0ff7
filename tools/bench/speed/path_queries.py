"""Maps with queries whose shortest lengths are known: read from MovingAI's files, or generated."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

from ....engine.ecs import Array
from ....engine.errors import InputError
from ...lab.paths import Query, read_costs, read_scenarios


class QuerySet(NamedTuple):
    name: str
    is_open: Array  # [row, column]
    queries: list[Query]  # each has its optimum


def read_query_sets(folder: Path, count: int, seed: int) -> list[QuerySet]:
    """Each NAME.map that has a NAME.map.scen, with a sample of the queries that join two open cells."""
    query_sets = []
    for listing in sorted(folder.glob("*.map.scen")):
        is_open = read_costs(map_file := listing.with_suffix("")) > 0
        cells = {(x, y) for y, x in np.argwhere(is_open).tolist()}
        valid = [one for one in read_scenarios(listing) if one.optimum and {one.start, one.goal} <= cells]
        if not valid:
            raise InputError(f"{listing}: has no query with a length between two open cells of {map_file.name}")
        queries = [valid[pick] for pick in np.random.default_rng(seed).permutation(len(valid))[:count]]
        query_sets.append(QuerySet(map_file.stem, is_open, queries))
    if not query_sets:
        raise InputError(f"{folder}: is not a folder with a NAME.map and its NAME.map.scen")
    return query_sets


def generate_query_sets(seed: int, side: int, corridor: int, room: int, queries: int) -> list[QuerySet]:
    random = np.random.default_rng(seed)
    maze = _walled_squares(side, corridor, random, is_maze=True)
    rooms = _walled_squares(side, room, random, is_maze=False)
    return [_with_queries(*named, queries, random) for named in (("maze", maze), ("rooms", rooms))]


def _walled_squares(side: int, width: int, random: np.random.Generator, *, is_maze: bool) -> Array:
    """Walled squares. A maze opens the whole walls of a random spanning tree, and rooms have a door in every wall."""
    pitch = width + 1
    count = (side + 1) // pitch
    inside = np.arange(count * pitch - 1) % pitch < width
    is_open = np.outer(inside, inside)
    number = np.arange(count * count).reshape(count, count)
    pairs = np.append(number[:, :-1], number[:-1]), np.append(number[:, 1:], number[1:])
    links = coo_array((1 + random.random(len(pairs[0])), pairs), shape=(number.size, number.size)).tocsr()
    for one, other in zip(*(minimum_spanning_tree(links) if is_maze else links).nonzero(), strict=True):
        row, column = divmod(min(one, other), count)
        ground, along, across = (is_open, row, column) if abs(one - other) == 1 else (is_open.T, column, row)
        first, span = (0, width) if is_maze else (random.integers(width), 1)
        ground[along * pitch + first :][:span, across * pitch + width] = True
    return is_open


def _with_queries(name: str, is_open: Array, count: int, random: np.random.Generator) -> QuerySet:
    """SciPy's Dijkstra gives the lengths, so that our search is not its own judge."""
    ground = np.pad(is_open, 1).ravel()
    stride, cells, edges = is_open.shape[1] + 2, np.flatnonzero(ground), []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        tails = cells[ground[cells + dx] & ground[cells + dy * stride] & ground[cells + dx + dy * stride]]
        edges.append((np.full(len(tails), math.hypot(dx, dy)), tails, tails + dx + dy * stride))
    costs, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((costs, (tails, heads)), shape=(ground.size, ground.size)).tocsr()
    queries = []
    for start, goal in random.choice(cells, (count, 2), replace=False).tolist():
        ends = [(cell % stride - 1, cell // stride - 1) for cell in (start, goal)]
        queries.append(Query(ends[0], ends[1], float(dijkstra(graph, directed=False, indices=start)[goal])))
    return QuerySet(name, is_open, queries)
