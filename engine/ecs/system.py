"""A system: an esper processor that is made of kernels."""

from collections.abc import Sequence
from typing import Any, final

import esper

from ..jit.kernels import Kernel
from .world import World


class System(esper.Processor):
    """Runs its kernels in order, on the first tick and then every `interval` ticks."""

    kernels: Sequence[Kernel[..., Any]] = ()
    interval = 1
    uses_esper = False
    """Whether `run_python` looks at esper or changes it, and so needs it to be brought up to date."""
    called: Sequence[Kernel[..., Any]] = ()
    """Kernels that it calls from Python. They are compiled with the others, and not in the middle of a match."""

    def __init__(self, world: World) -> None:
        self.world = world

    def adopt_rules(self, rules: Any) -> None:
        """Provide what the kernels need from the rules. This runs before the first tick, and whenever rules change."""

    def extend_stats(self) -> None:
        """Add rows to other systems' stat tables. This runs when every system has adopted the rules."""

    def make_room(self, capacity: int) -> None:
        """Provide the scratch space that grows with the number of entities."""

    def is_needed(self) -> bool:
        """Whether it has any work under the rules that it has adopted. If not, it is left out of the tick."""
        return True

    def run_python(self, count: int) -> None:
        """Do what a kernel cannot, such as making entities. It is called when a kernel returns a count other than 0."""

    @final
    def call_python(self, count: int) -> None:
        if self.uses_esper:
            self.world.tell_esper()
        self.run_python(count)
        if self.uses_esper:
            self.world.settle()

    def process(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        for step in self.kernels if self.world.tick % self.interval == 0 else ():
            if count := self.world.call(step):
                self.call_python(count)
                self.world.tell_esper()
