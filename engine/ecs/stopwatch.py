"""Timing processors. One that is not being timed is left exactly as it was, so that costs nothing."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter

import esper


class Stopwatch:
    """esper's own `timed_process` counts whole milliseconds, and most systems take a few microseconds."""

    def __init__(self) -> None:
        self._watched: Sequence[esper.Processor] = ()
        self._spent: dict[str, float] = {}

    def watch(self, processors: Sequence[esper.Processor]) -> None:
        """Time these from now on, and no others."""
        for processor in self._watched:
            del vars(processor)["process"]
        self._watched, self._spent = processors, {type(processor).__name__: 0.0 for processor in processors}
        for processor in processors:
            vars(processor)["process"] = partial(self._time, type(processor).__name__, processor.process)

    @property
    def is_on(self) -> bool:
        return bool(self._watched)

    def lap(self) -> dict[str, float]:
        """Seconds spent in each, by the name of its class, since the last call."""
        spent, self._spent = self._spent, dict.fromkeys(self._spent, 0.0)
        return spent

    def _time(self, name: str, process: Callable[[], None]) -> None:
        started = perf_counter()
        process()
        self._spent[name] += perf_counter() - started
