"""The part of the benchmark that finds shortest paths."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, geometric_mean
from typing import Any, NamedTuple

import numpy as np

from ....engine.ecs import Array
from ...lab.cpu_clock import cpu_step, now
from ...lab.paths import TOLERANCE, Solution, solve
from . import peers
from .figures import Measurement, ratios
from .path_queries import QuerySet
from .timing import BenchSetup

_US = "Crenel"
_LEAST_STEPS = 5  # of the CPU clock, for a timing of our search to count


class PathMeasure(NamedTuple):
    length: float  # with diagonals at the root of 2
    cuts_corner: bool


def against_pathfinders(
    setup: BenchSetup, query_sets: Sequence[QuerySet], setup_seconds: float, leads: dict[str, float]
) -> Iterator[Measurement]:
    peer_names = list(peers.installed(list(peers.FINDERS)))
    speeds: dict[str, list[list[float]]] = defaultdict(list)  # [peer][map][run]
    measures: dict[str, list[PathMeasure]] = defaultdict(list)
    setups, ours = [], []
    for query_set in query_sets:
        finders = {name: peers.FINDERS[name](query_set.is_open) for name in peer_names}
        seconds: dict[str, list[float]] = defaultdict(list)
        for turn in range(setup.repeats):
            solution = solve(query_set.is_open.astype(float), query_set.queries)
            seconds[_US].append(_query_seconds(query_set, solution))
            setups.append(solution.setup_seconds)
            if turn == 0:
                ours += solution.lengths
            for name, find in finders.items():
                began = now()
                paths = [find(query.start, query.goal) for query in query_set.queries]
                seconds[name].append(now() - began)
                if turn == 0:
                    measures[name] += [measure_path(query_set.is_open, path) for path in paths]
        for name, spent in seconds.items():
            each = [1000 * one / len(query_set.queries) for one in spent]
            yield Measurement(f"{query_set.name}: {name}", each, " ms")
        for name in peer_names:
            speeds[name].append(ratios(seconds[name], seconds[_US]))
    for name in peer_names:
        means = [geometric_mean(run) for run in zip(*speeds[name], strict=True)]
        yield Measurement(f"Speed over {name}", means, "x", at_least=leads[name])
    yield Measurement("Our slowest set-up of a map", [max(setups)], " s", at_most=setup_seconds)
    known = [query.optimum or 0 for query_set in query_sets for query in query_set.queries]
    yield Measurement(f"Optimal: {_US}", [_optimal(ours, known)], "%", at_least=100)
    for name, measured in measures.items():
        legal = [None if one.cuts_corner else one.length for one in measured]
        yield Measurement(f"Optimal: {name}", [share := _optimal(legal, known)], "%")
        if share < 100:
            excess = fmean(ratios([one.length for one in measured], known)) - 1
            yield Measurement(f"Mean excess length: {name}", [100 * excess], "%")
            yield Measurement(f"Cut a corner: {name}", [100 * fmean(one.cuts_corner for one in measured)], "%")


def _query_seconds(query_set: QuerySet, solution: Solution) -> float:
    """`solve` times itself in CPU seconds, so queries that are too quick for that clock are repeated."""
    rounds = 1
    while solution.query_seconds < _LEAST_STEPS * cpu_step():
        rounds *= 8
        solution = solve(query_set.is_open.astype(float), list(query_set.queries) * rounds)
    return solution.query_seconds / rounds


def measure_path(is_open: Array, path: Any) -> PathMeasure:
    """Measure a peer's path, which is cells as (x, y), by the rules that ours keep."""
    x, y = np.reshape([] if path is None else path, (-1, 2)).astype(int).T
    has_room = is_open[y[:-1], x[1:]] & is_open[y[1:], x[:-1]]
    return PathMeasure(float(np.hypot(np.diff(x), np.diff(y)).sum()), not has_room.all())


def _optimal(lengths: Sequence[float | None], known: Sequence[float]) -> float:
    """The percentage of the lengths that are optimal."""
    pairs = zip(lengths, known, strict=True)
    return 100 * fmean(length is not None and abs(length - best) <= TOLERANCE for length, best in pairs)
