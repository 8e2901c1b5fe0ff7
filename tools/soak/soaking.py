"""Sharing a soak's cases among workers, and summing up what they found."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from statistics import median

from ..lab.run.pool import Crash, LocalPool
from .cases import ROUND
from .playing import Played
from .worker import Shift, Worked

MOST_GROWTH = 50  # megabytes
_LEAST_READINGS = 12  # of one worker's memory, for a trend to show


@dataclass(frozen=True)
class Failure:
    fault: str
    command: str
    """It reproduces the fault."""


@dataclass
class Soak:
    """What has come of some cases so far."""

    played: list[Played] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    bounds_checked: int = 0
    memory: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    """For each worker, its megabytes after each round."""

    @property
    def digest(self) -> str:
        """Of every case's last state. The workers and the checking of bounds make no difference to it."""
        hashes = " ".join(f"{case.case}:{case.state_hash}" for case in sorted(self.played))
        return hashlib.blake2b(hashes.encode(), digest_size=8).hexdigest()

    @property
    def growth(self) -> float | None:
        """The most megabytes that a worker gained from the second quarter of its rounds to the last, if any had enough.

        In the first quarter its caches fill.
        """
        quarters = [(series, len(series) // 4) for series in self.memory.values() if len(series) >= _LEAST_READINGS]
        return max((median(series[-n:]) - median(series[n : 2 * n]) for series, n in quarters), default=None)

    def add(self, shift: Shift, worked: Worked) -> None:
        self.played += worked.played
        self.bounds_checked += shift.checks_bounds * len(worked.played)
        for case, fault, *_ in worked.played:
            if fault:
                self.fail(fault, range(case, case + 1), shift.checks_bounds)
        if worked.megabytes and worked.played:
            self.memory[worked.worker].append(worked.megabytes)

    def fail(self, fault: str, cases: range, bounds: float) -> None:
        self.failures.append(Failure(fault, f"crenel soak --seed {cases.start} -n {len(cases)} --bounds {bounds:g}"))


def soak(
    cases: range, jobs: int, bounds: float, patience: float, progress: Callable[[Soak], None] = lambda _: None
) -> Soak:
    """Play some cases, the last `bounds` share of them with bounds checking. Each may take `patience` seconds."""
    found, plain = Soak(), len(cases) - round(len(cases) * bounds)
    for part, checks_bounds in ((cases[:plain], False), (cases[plain:], True)):
        if part:
            with closing(LocalPool[Shift](jobs, most_deaths=1, afresh=True)) as pool:
                rehearsal = Shift(part[:0], checks_bounds, patience)  # so that one worker compiles for all
                for shifts in ([rehearsal], [replace(rehearsal, cases=some) for some in _rounds(part)]):
                    _work(pool, shifts, found, progress)
                if pool.last_death and not found.failures:  # each shift that was lost went well when tried alone
                    found.fail(f"no one case explains this: {pool.last_death.cause}", part, checks_bounds)
    if (growth := found.growth or 0) > MOST_GROWTH:
        found.fail(f"a worker's memory grew by {growth:,.0f} MB", cases, bounds)
    return found


def _work(pool: LocalPool[Shift], shifts: list[Shift], found: Soak, progress: Callable[[Soak], None]) -> None:
    """A shift that kills its worker is played again, a case at a time, to find which case did."""
    fatal: dict[Shift, Crash] = {}
    for shift, answer in _answers(pool, shifts):
        if isinstance(answer, Worked):
            found.add(shift, answer)
        elif len(shift.cases) == 1:
            fault = f"it crashed, or took over {shift.patience:g} s ({answer.cause})"
            found.add(shift, Worked([Played(shift.cases[0], fault)], 0, None))
        else:
            fatal[shift] = answer
        progress(found)
    for shift, crash in fatal.items():
        known = len(found.failures)
        _work(pool, [replace(shift, cases=range(case, case + 1)) for case in shift.cases], found, progress)
        if len(found.failures) == known:
            cases = shift.cases or range(shift.cases.start, shift.cases.start + 1)
            found.fail(f"no one case explains this: {crash.cause}", cases, shift.checks_bounds)


def _answers(pool: LocalPool[Shift], shifts: Iterable[Shift]) -> Iterator[tuple[Shift, Worked | Crash]]:
    waiting, under_way = deque(shifts), 0
    while waiting or under_way:
        while waiting and not pool.is_full:
            pool.start(waiting.popleft())
            under_way += 1
        for answer in pool.collect().items():
            under_way -= 1
            yield answer


def _rounds(cases: range) -> Iterator[range]:
    for _, (first, *others) in groupby(cases, lambda case: case // ROUND):
        yield range(first, first + 1 + len(others))
