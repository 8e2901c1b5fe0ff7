"""Sharing a soak's cases among workers, and summing up what they found."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import median

from ..lab.run.pool import Crash, LocalPool
from .cases import ROUND
from .playing import CaseResult
from .worker import BatchResult, CaseBatch

MOST_GROWTH = 50  # megabytes
_LEAST_READINGS = 12  # of one worker's memory, for a trend to show
_Workers = LocalPool[CaseBatch]


@dataclass(frozen=True)
class SoakFailure:
    fault: str
    command: str  # reproduces the fault


@dataclass
class SoakResults:
    """The results of a soak so far."""

    played: list[CaseResult] = field(default_factory=list)
    failures: list[SoakFailure] = field(default_factory=list)
    bounds_checked: int = 0
    memory: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    """For each worker, its megabytes after each round."""

    @property
    def digest(self) -> str:
        """A hash of every case's last state. It does not depend on the workers or on bounds checking."""
        hashes = " ".join(f"{case.case}:{case.state_hash}" for case in sorted(self.played))
        return hashlib.blake2b(hashes.encode(), digest_size=8).hexdigest()

    @property
    def growth(self) -> float | None:
        """The most megabytes that a worker gained from the second quarter of its rounds to the last, if any had enough.

        In the first quarter its caches fill.
        """
        quarters = [(series, len(series) // 4) for series in self.memory.values() if len(series) >= _LEAST_READINGS]
        return max((median(series[-n:]) - median(series[n : 2 * n]) for series, n in quarters), default=None)

    def add(self, batch: CaseBatch, played: list[CaseResult]) -> None:
        self.played += played
        self.bounds_checked += batch.checks_bounds * len(played)
        for case, fault, *_ in played:
            if fault:
                self.fail(fault, range(case, case + 1), batch.checks_bounds)

    def fail(self, fault: str, cases: range, bounds: float) -> None:
        command = f"crenel soak --seed {cases.start} -n {len(cases)} --bounds {bounds:g}"
        self.failures.append(SoakFailure(fault, command))


def soak(
    cases: range, jobs: int, bounds: float, patience: float, progress: Callable[[SoakResults], None] = lambda _: None
) -> SoakResults:
    """Play some cases, the last `bounds` share of them with bounds checking. Each may take `patience` seconds."""
    found, plain = SoakResults(), len(cases) - round(len(cases) * bounds)
    for part, checks_bounds in ((cases[:plain], False), (cases[plain:], True)):
        if part:
            with closing(_Workers(jobs, most_deaths=1, afresh=True)) as pool:
                warm_up = CaseBatch(part[:0], checks_bounds, patience)  # so that one worker compiles for all
                for batches in ([warm_up], [replace(warm_up, cases=some) for some in _rounds(part)]):
                    _work(pool, batches, found, progress)
                if pool.last_death and not found.failures:  # each batch that was lost went well when tried alone
                    found.fail(f"no one case explains this: {pool.last_death.cause}", part, checks_bounds)
    if (growth := found.growth or 0) > MOST_GROWTH:
        found.fail(f"a worker's memory grew by {growth:,.0f} MB", cases, bounds)
    return found


def _work(
    pool: _Workers, batches: list[CaseBatch], found: SoakResults, progress: Callable[[SoakResults], None]
) -> None:
    """A batch that kills its worker is played again, a case at a time, to find which case did."""
    fatal: dict[CaseBatch, Crash] = {}
    for batch, answer in _answers(pool, batches):
        if isinstance(answer, BatchResult):
            found.add(batch, answer.played)
            if answer.played:
                found.memory[answer.worker].append(answer.megabytes)
        elif len(batch.cases) == 1:
            fault = f"it crashed, or took over {batch.patience:g} s ({answer.cause})"
            found.add(batch, [CaseResult(batch.cases[0], fault)])
        else:
            fatal[batch] = answer
        progress(found)
    for batch, crash in fatal.items():
        known = len(found.failures)
        _work(pool, [replace(batch, cases=range(case, case + 1)) for case in batch.cases], found, progress)
        if len(found.failures) == known:
            cases = batch.cases or range(batch.cases.start, batch.cases.start + 1)
            found.fail(f"no one case explains this: {crash.cause}", cases, batch.checks_bounds)


def _answers(pool: _Workers, batches: list[CaseBatch]) -> Iterator[tuple[CaseBatch, BatchResult | Crash]]:
    waiting, unanswered = deque(batches), len(batches)
    while unanswered:
        while waiting and not pool.is_full:
            pool.start(waiting.popleft())
        unanswered -= len(answers := pool.collect())
        yield from answers.items()


def _rounds(cases: range) -> Iterator[range]:
    for _, (first, *others) in groupby(cases, lambda case: case // ROUND):
        yield range(first, first + 1 + len(others))
