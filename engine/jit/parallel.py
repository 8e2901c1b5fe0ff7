"""Compiling many kernels on several cores. Forked processes each take a part, and leave it in the cache on disk."""

import mmap
import multiprocessing
import os
import signal
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from .caching import KernelCache

Job = Callable[[], object]
"""Compiles one kernel, or loads it if it is in the cache."""

_MOST_PROCESSES = 4  # each compiles anew the helpers that kernels have in common, so more gain little
_LONGEST_WAIT = 15  # seconds, after which this process does for itself what the others have not finished


def run_compile_jobs(jobs: Sequence[Job]) -> None:
    """Run each job in this process. Once one has had to compile, idle cores work ahead on the rest."""
    waiting, saved = deque(jobs), KernelCache.saved
    while waiting and KernelCache.saved == saved:
        waiting.popleft()()
    if len(waiting) > 1 and (extra := min(idle_cores(), _MOST_PROCESSES - 1)):
        _fill_cache(list(waiting), extra)
    for job in waiting:
        job()


def idle_cores() -> int:
    """Those that a fork of this process could use. Only on Linux is a fork safe, and a worker of a pool may not."""
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 0
    unused = (os.cpu_count() or 1) - max(round(os.getloadavg()[0]), 1)
    return max(min(len(os.sched_getaffinity(0)) - 1, unused), 0)


def _fill_cache(jobs: Sequence[Job], extra: int) -> None:
    """Each process starts at its own place in the list, as kernels that are neighbors there share the most helpers."""
    taken, children = mmap.mmap(-1, len(jobs)), []  # a byte for each job, which all the processes see
    context: Any = multiprocessing.get_context("fork")
    try:
        with suppress(OSError), warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # that a child may hang, which would only cost time
            for number in range(1, extra + 1):
                first = number * len(jobs) // (extra + 1)
                child = context.Process(target=_work_in_child, args=(jobs, taken, first), daemon=True)
                child.start()
                children.append(child)
        _work(jobs, taken, 0)
        deadline = time.monotonic() + _LONGEST_WAIT
        for child in children:
            child.join(max(deadline - time.monotonic(), 0))
    finally:
        for child in children:
            child.kill()
            child.join()


def _work(jobs: Sequence[Job], taken: mmap.mmap, first: int) -> None:
    """If two processes should take one job at the same moment, both do it, to no harm."""
    order = deque(range(len(jobs)))
    order.rotate(-first)
    for number in order:
        if not taken[number]:
            taken[number] = True
            jobs[number]()


def _work_in_child(jobs: Sequence[Job], taken: mmap.mmap, first: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with suppress(Exception):  # the parent will meet the same error, and report it
        _work(jobs, taken, first)
