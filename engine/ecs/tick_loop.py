"""Playing ticks. One compiled loop calls the kernels of esper's processors, in esper's order.

In a small world, the trips from Python to each kernel would otherwise take longer than the kernels do. The loop
returns to Python only for a system that asks for it, and for a processor that has a `process` of its own.
"""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, TypeGuard

import esper
import numpy as np

from ..jit.arguments import invoke
from ..jit.compiling import INTERPRETED
from ..jit.kernels import Kernel, kernel
from ..jit.records import Record, Rows, blank, dtype_of
from .clock import Clock
from .system import System
from .world import World

_FOREVER = 2**62
_IN_PYTHON = 0  # in place of the address of a kernel's code


class TickStep(Record):
    code: int
    slots: int
    interval: int


class TickPosition(Record):
    step: int  # the next to run
    tick: int


@kernel
def run_steps(steps: Rows[TickStep], position: TickPosition, clock: Clock, end: int) -> int:
    """Go on from a position in the tick until a step needs Python, and return its count. At the `end`, return 0."""
    while clock.tick < end:
        while position.step < len(steps):
            step = steps[position.step]
            position.step += 1
            if step.code == _IN_PYTHON:
                return 1
            if step.interval == 1 or clock.tick % step.interval == 0:
                count = invoke(step.code, step.slots)
                if count:
                    return count
        position.step = 0
        position.tick = clock.tick = clock.tick + 1
    return 0


class TickLoop:
    """It notices by itself when processors are added, removed or given another `process`."""

    def __init__(self, world: World) -> None:
        self.costs: Counter[str] | None = None
        """Give it a counter, and it adds up the seconds spent in each processor, by the name of its class."""
        self._world = world
        self._processes: list[object] | None = None  # the bound `process` of each, when the steps were made
        self._listed: list[esper.Processor] | None = None
        self._callbacks: list[Callable[[int], None]] = []
        self._kernels: dict[int, Kernel[..., Any]] = {}  # by step
        self._has_python_steps = False
        self.running: esper.Processor | None = None
        """The processor whose own `process` is being run."""

    def rebuild(self) -> None:
        """Call this when the kernels or the interval of a system have changed."""
        self._processes = self._listed = None

    def play(self, ticks: float, goes_on: Callable[[], bool], *, resumes: bool = False) -> None:
        """Play whole ticks for as long as it `goes_on`, which only Python can change.

        It is quicker if it `resumes`: then no system has been given another `process` since the last call.
        Afterwards, and before anyone looks at esper, call `World.tell_esper`.
        """
        world, end = self._world, math.ceil(min(self._world.tick + ticks, _FOREVER))
        while world.tick < end and goes_on():
            world.settle()
            if INTERPRETED or self.costs is not None:
                self._play_tick_in_python()
            else:
                if not resumes or self._has_python_steps or self._listed != _processors():
                    self._follow_processors()
                # A Python step may leave deletions, or new processors, for the start of the next tick.
                self._play_compiled(world.tick + 1 if self._has_python_steps else end, goes_on)

    def _play_compiled(self, end: int, goes_on: Callable[[], bool]) -> None:
        world, position = self._world, self._world[TickPosition]
        position[0] = 0, world.tick
        run, slots, _, _ = world.bind(run_steps)
        while True:
            try:
                count = run(slots, (end,))
            except Exception as error:
                self._kernels[position["step"].item(0) - 1].note_in(error)
                raise
            step, world.tick = position.item(0)
            if not count:
                return
            self._callbacks[step - 1](count)
            if not goes_on():
                end = world.tick + 1

    def _play_tick_in_python(self) -> None:
        for processor in list(_processors()):
            started = perf_counter()
            processor.process() if _is_all_kernels(processor) else self._run_in_python(processor)
            if self.costs is not None:
                self.costs[type(processor).__name__] += perf_counter() - started  # pyright: ignore[reportArgumentType]
        self._world.set_tick(self._world.tick + 1)

    def _run_in_python(self, processor: esper.Processor, _: int = 0) -> None:
        self._world.tell_esper()
        self.running = processor
        processor.process()
        self.running = None
        self._world.follow_esper()

    def _follow_processors(self) -> None:
        processes: list[object] = [processor.process for processor in _processors()]
        if processes == self._processes:
            return
        steps, self._callbacks = [], []
        for processor in _processors():
            if _is_all_kernels(processor):
                self._kernels |= dict(enumerate(processor.kernels, len(steps)))
                steps += [
                    (one.code, one.address, processor.interval) for one in map(self._world.bind, processor.kernels)
                ]
                self._callbacks += [processor.call_python] * len(processor.kernels)
            else:
                steps.append((_IN_PYTHON, 0, 1))
                self._callbacks.append(partial(self._run_in_python, processor))
        self._world.provide(TickStep, np.array(steps, dtype_of(TickStep)))
        self._world.provide(TickPosition, blank(TickPosition, 1))
        self._listed = list(_processors())
        self._processes, self._has_python_steps = processes, not all(map(_is_all_kernels, _processors()))


def _processors() -> list[esper.Processor]:
    return esper._processors  # esper has no public way to list them


def _is_all_kernels(processor: esper.Processor) -> TypeGuard[System]:
    """Whether it is a system whose `process` has not been replaced, in its class or on the object."""
    return getattr(processor.process, "__func__", None) is System.process
