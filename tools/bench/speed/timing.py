"""Timing our own matches. Setting one up is never timed, and `warm_up` keeps compiling out of the rest."""

import multiprocessing
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from ....game import MatchSpec, Rulebook, load_rules
from ....game.replay import Recorder, Tape
from ...lab.cpu_clock import now

_T = TypeVar("_T")
_Job = Callable[[Rulebook, MatchSpec, int], _T]
_WARM_UP_UNITS = 100


class BenchSetup(NamedTuple):
    """What all parts of the benchmark share."""

    rules: Rulebook
    seed: int  # of the first run
    ticks: int
    repeats: int

    def seeds(self, count: int | None = None) -> range:
        return range(self.seed, self.seed + (count or self.repeats))


class TimedRun(NamedTuple):
    unit_ticks: int  # living units, summed over ticks
    cpu_seconds: float
    game_seconds: float = 0

    @property
    def millions(self) -> float:
        """Millions of unit-ticks a second."""
        return self.unit_ticks / self.cpu_seconds / 1e6


def battle(units: int, seed: int) -> MatchSpec:
    return MatchSpec("battle", seed, units=units)


def warm_up(rules: Rulebook) -> None:
    """Play a small battle to its end, which loads every kernel that a large one needs."""
    play(rules, battle(_WARM_UP_UNITS, 0))


def play(rules: Rulebook, spec: MatchSpec, ticks: int | None = None) -> TimedRun:
    with spec.start(rules) as match:
        began = now()
        match.step(ticks or float("inf"))
        spent = now() - began
        result = match.run(0)
    return TimedRun(result.unit_ticks, spent, result.seconds)


def record(rules: Rulebook, spec: MatchSpec, ticks: int) -> TimedRun:
    """Play onto a tape. Opening and finishing its file are timed too."""
    with spec.start(rules) as match, TemporaryDirectory() as folder:
        began = now()
        with Tape.create(Path(folder, "match.crenel")) as tape:
            recorder = Recorder(match, tape)
            recorder.step(ticks)
            recorder.flush()
        spent = now() - began
        result = match.run(0)
    return TimedRun(result.unit_ticks, spent, result.seconds)


def tick_by_tick(rules: Rulebook, spec: MatchSpec, ticks: int) -> list[float]:
    """The CPU seconds of each tick."""
    costs = []
    with spec.start(rules) as match:
        while match.tick < ticks and not match.outcome:
            began = now()
            match.step(1)
            costs.append(now() - began)
    return costs


def in_new_process(work: _Job[_T], spec: MatchSpec, ticks: int) -> tuple[_T, float | None]:
    """Work in a new interpreter, whose garbage collector is as Python sets it. Also returns its peak megabytes."""
    # A process that is spawned from this one inherits its peak of memory, but a fork server's child does not.
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    with ProcessPoolExecutor(1, context, signal.signal, (signal.SIGINT, signal.SIG_DFL)) as pool:
        return pool.submit(_warm_up_and_run, work, spec, ticks).result()


def _warm_up_and_run(work: _Job[_T], spec: MatchSpec, ticks: int) -> tuple[_T, float | None]:
    warm_up(rules := load_rules())
    return work(rules, spec, ticks), _peak_megabytes()


def _peak_megabytes() -> float | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
