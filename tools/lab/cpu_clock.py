"""The clock by which short work is timed."""

import time
from functools import cache

_COARSE = 0.001  # seconds


def now() -> float:
    """CPU seconds, or wall seconds where CPU time is too coarse to time a tick: on Windows it moves every 15.6 ms."""
    return time.perf_counter() if is_coarse() else time.process_time()


def is_coarse() -> bool:
    return cpu_step() > _COARSE


@cache
def cpu_step() -> float:
    """The least by which CPU time moves. It is measured, since Windows states a far finer resolution than it has."""
    steps, last = [], time.process_time()
    while len(steps) < 3:
        if (reading := time.process_time()) != last:
            steps.append(reading - last)
            last = reading
    return min(steps)
