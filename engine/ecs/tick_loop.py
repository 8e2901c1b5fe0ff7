"""Playing ticks. While esper's processors are all made of kernels, one compiled loop calls those in esper's order.

In a small world, the trips from Python to each kernel would otherwise take longer than the kernels do.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import esper
import numpy as np

from ..jit.arguments import invoke
from ..jit.compiling import INTERPRETED
from ..jit.kernels import Kernel, kernel
from ..jit.records import Record, Rows, blank, dtype_of
from .clock import Clock
from .world import World

_FOREVER = 2**62


class KernelProcessor(esper.Processor):
    """Runs its kernels in order, on the first tick and then at intervals."""

    kernels: ClassVar[tuple[Kernel[..., Any], ...]] = ()
    interval = 1  # ticks

    def __init__(self, world: Any) -> None:
        self.world = world

    def attend(self, count: int) -> None:
        """Do what takes Python, when one of its kernels has returned a count that is not 0."""

    def process(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        for step in self.kernels if self.world.tick % self.interval == 0 else ():
            if count := self.world.call(step):
                self.attend(count)
                self.world.tell_esper()


class TickStep(Record):
    code: int
    slots: int
    interval: int


class TickPosition(Record):
    step: int  # the next to run
    tick: int


@kernel
def run_steps(steps: Rows[TickStep], place: TickPosition, clock: Clock, end: int) -> int:
    """Go on from a place in the tick until a step returns a count, and return that. At the `end`, return 0."""
    while clock.tick < end:
        while place.step < len(steps):
            step = steps[place.step]
            place.step += 1
            if step.interval == 1 or clock.tick % step.interval == 0:
                count = invoke(step.code, step.slots)
                if count:
                    return count
        place.step = 0
        place.tick = clock.tick = clock.tick + 1
    return 0


class TickLoop:
    """For some processors, in the order in which esper holds them. Make another when their intervals change."""

    def __init__(self, world: World, processors: Sequence[KernelProcessor]) -> None:
        self._world, self._processors = world, list(processors)
        steps = [(processor, world.bind(step)) for processor in processors for step in processor.kernels]
        self._attendants = [processor.attend for processor, _ in steps]
        rows = [(bound.code, bound.address, processor.interval) for processor, bound in steps]
        world.provide(TickStep, np.array(rows, dtype_of(TickStep)))
        world.provide(TickPosition, blank(TickPosition, 1))
        self._bound = world.bind(run_steps)

    def play(self, ticks: float, goes_on: Callable[[], bool], *, by_esper: bool = False) -> None:
        """Play whole ticks for as long as it `goes_on`, which only Python can change.

        Afterwards, and before anyone looks at esper, call `World.tell_esper`.
        """
        world, end = self._world, math.ceil(min(self._world.tick + ticks, _FOREVER))
        if by_esper or INTERPRETED or esper._processors != self._processors:
            while world.tick < end and goes_on():
                world.advance()
        elif goes_on():
            world.settle()
            self._conduct(end, goes_on)

    def _conduct(self, end: int, goes_on: Callable[[], bool]) -> None:
        world, place, (run, slots, *_) = self._world, self._world[TickPosition], self._bound
        place[0] = 0, world.tick
        while count := run(slots, (end,)):
            step, world.tick = place.item(0)
            self._attendants[step - 1](count)
            if not goes_on():
                end = world.tick + 1
        _, world.tick = place.item(0)
