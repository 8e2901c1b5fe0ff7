"""A worker's side of a soak: some cases in a row, under a watchdog."""

import faulthandler
import gc
import os
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import psutil

from ...game import Match, load_rules
from .playing import CaseResult, attempt

_STDERR = 2  # the descriptor, which is there even where `sys.stderr` has been replaced


class BatchResult(NamedTuple):
    played: list[CaseResult]
    worker: int
    megabytes: float  # that the worker holds in memory afterward


@dataclass(frozen=True)
class CaseBatch:
    """Cases for one worker process, which must not have run a batch with another `checks_bounds`."""

    cases: range
    checks_bounds: bool
    patience: float  # seconds for each case

    def attempt(self) -> BatchResult:
        if self.checks_bounds:
            os.environ["NUMBA_BOUNDSCHECK"] = "1"  # for each kernel that has not been used yet
        _warm_up()
        played = []
        for case in self.cases:
            # No Python runs while a kernel does, but this timer needs none. It prints the stack and ends the process.
            faulthandler.dump_traceback_later(self.patience, file=_STDERR, exit=True)
            played.append(attempt(case))
        faulthandler.cancel_dump_traceback_later()
        gc.collect()
        return BatchResult(played, os.getpid(), _megabytes())


@cache
def _warm_up() -> None:
    """Compile before the watchdog starts."""
    rules = load_rules(["healers"])
    for general in rules.generals:
        with Match(rules, generals=[general] * 2) as match:
            match.step(10)
    with Match(load_rules(["league", "bestiary"], ["rules.fog=true"]), "league") as match:
        match.step(600)  # long enough to build and to gather
    gc.freeze()


def _megabytes() -> float:
    return psutil.Process().memory_info().rss / 2**20
