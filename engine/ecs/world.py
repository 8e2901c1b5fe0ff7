"""One esper world, with the tables and resources that its kernels work on."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, NewType, TypeVar, get_args, get_origin, get_type_hints

import esper
import numpy as np

from ..jit.arguments import Shape
from ..jit.compiling import INTERPRETED
from ..jit.kernels import CompiledKernel, Kernel
from ..jit.parallel import run_compile_jobs
from ..jit.records import Array, Rows, as_named, blank
from ..jit.slots import Slot, Words
from .clock import Clock, ticks_in
from .table import Packed, Prototype, Table
from .threads import exclusive

Picked = NewType("Picked", Array)
"""Where a kernel lists the rows that need Python's attention. It returns how many it listed."""

_T = TypeVar("_T", bound=Table)
_C = TypeVar("_C", bound=Packed)
_R = TypeVar("_R")
_NUMBERS = (int, float)
_names = map("crenel-{}".format, itertools.count())
_hints = cache(get_type_hints)


class Bound(NamedTuple):
    """A kernel with its arguments in one world."""

    run: Callable[[int, tuple[float, ...]], int]
    address: int  # of its slots
    code: int  # the address of its machine code
    slots: Words


class Need(NamedTuple):
    """What an annotation asks for. It is much quicker to look up than the annotation."""

    key: Any
    is_rows: bool


class _Slots(dict[Need, Slot]):
    """Each is made when a kernel first needs it."""

    def __init__(self, resources: dict[object, Any]) -> None:
        self._resources = resources
        self._needs: dict[object, list[Need]] = {}  # by key

    def __missing__(self, need: Need) -> Slot:
        key, is_rows = need
        slot = self[need] = Slot(_argument(self._resources[key], is_rows))
        self._needs.setdefault(key, []).append(need)
        return slot

    def refill(self, key: object) -> None:
        for need in self._needs.get(key, ()):
            self[need].refill(_argument(self._resources[key], need.is_rows))

    def forget(self, key: object) -> None:
        for need in self._needs.pop(key, ()):
            del self[need]


class _Unused:
    """No entity has this. esper drops every cached query on any change, so asking for it shows if there was one."""


class World:
    """Entities, resources and the clock.

    A kernel's parameters say what it needs. `Rows[X]` is the column or table of X, and a record class is the only row
    of its table. A named tuple is a provided one, or else a bundle of such needs. The caller adds any numbers.
    """

    def __init__(self, tick_rate: float, seed: int) -> None:
        self.name = next(_names)
        self.tables: dict[type[Packed], Table] = {}
        """Each table, under every component that it holds."""
        self.resources: dict[object, Any] = {Picked: np.zeros(0, np.int64)}
        self.saved: list[object] = []
        """The resources that are state, and so part of a snapshot. The others follow from the rules or are scratch."""
        self.events: list[Any] | None = None
        """What has happened, in order. None while nobody listens."""
        self.tick = 0
        self.tick_rate = tick_rate
        self.seed = seed
        self.on_resize: list[Callable[[], None]] = []
        self._bound: dict[Kernel[..., Any], Bound] = {}
        self._slots = _Slots(self.resources)
        self._distinct_tables: list[Table] = []
        clock = blank(Clock, 1)
        clock[0] = (0, tick_rate, 1 / tick_rate, seed)
        self._ticks = clock["tick"]
        self.provide(Clock, clock)
        self._unchanged: object = None
        self._closed = False
        self.enter()

    def enter(self) -> None:
        """Make this the world that esper's functions act on, in the calling thread."""
        if self._closed:
            raise RuntimeError("this world is closed")
        esper.switch_world(self.name)

    @exclusive
    def close(self) -> None:
        if not self._closed:
            if esper.current_world == self.name:
                esper.switch_world("default")
            esper.delete_world(self.name)
            self.on_resize.clear()
            self._closed = True

    def __getitem__(self, key: object) -> Any:
        """The column of a component, or a resource."""
        return self.resources[key]

    def get(self, kind: type[_R]) -> _R:
        """The resource that was provided under its own class."""
        return self.resources[kind]

    def provide(self, key: object, resource: object, *, saved: bool = False) -> None:
        self.resources[key] = resource
        if saved and key not in self.saved:
            self.saved.append(key)
        self._slots.refill(key)

    def extend(self, key: object, resource: tuple[Any, ...]) -> None:
        """Before the first tick, replace a named tuple with one that has more fields after the same ones.

        Kernels that are already compiled go on reading just those that they know.
        """
        self._slots.forget(key)
        self._bound.clear()
        self.provide(key, resource)

    def emit(self, event: object) -> None:
        if self.events is not None:
            self.events.append(event)

    def settle(self) -> None:
        """Carry out the deletions that were asked of esper itself."""
        if esper._dead_entities or esper.current_world != self.name:  # asking it takes a lock
            esper.clear_dead_entities()
        self.follow_esper()

    def ticks_in(self, seconds: float) -> int:
        return ticks_in(as_named(self[Clock], 0), seconds)

    def set_tick(self, tick: int) -> None:
        self._ticks[0] = self.tick = tick

    def tell_esper(self) -> None:
        """Make and delete the entities that kernels and tables have."""
        self.follow_esper()
        for table in self._distinct_tables:
            table.tell_esper()
        self.mark_unchanged()

    def add_table(self, *components: type[Packed], kind: type[_T] = Table) -> _T:
        table = kind(components)
        self._distinct_tables.append(table)
        self.tables.update(dict.fromkeys(table.columns, table))
        self.publish(table)
        return table

    def publish(self, table: Table) -> None:
        """Hand a table's columns to the kernels, after they moved."""
        for component, column in table.columns.items():
            self.provide(component, column)
        if table.capacity > len(self[Picked]):
            self.provide(Picked, np.zeros(table.capacity, np.int64))
        for listener in self.on_resize:
            listener()

    def create(self, prototype: Prototype, count: int = 1, *, deferred: bool = False) -> list[int]:
        """Make `count` entities alike, and return their rows. If `deferred`, esper gets them at `tell_esper`."""
        table = self.tables[prototype[0][0]]
        self.follow_esper()
        if table.reserve(count):
            self.publish(table)
        rows = table.create(prototype, count)
        if not (deferred or table.is_lazy):
            table.make_entities()
            self.mark_unchanged()
        return rows

    def delete(self, component: type[Packed], rows: Iterable[int]) -> None:
        """Delete the entities in some rows of the table that holds `component`."""
        self.follow_esper()
        self.tables[component].delete(rows)
        self.tell_esper()

    def set_component(self, component: type[Packed], rows: list[int], content: bytes | None) -> None:
        """Give the entities in some rows a component, as `packed` made it, or with None take it away."""
        self.follow_esper()
        self.tables[component].set_component(component, rows, content)
        self.mark_unchanged()

    def view(self, component: type[_C], row: int) -> _C:
        if not 0 <= row < (table := self.tables[component]).capacity:
            raise IndexError(f"there is no row {row} of {component.__name__}")
        return component(table, row)

    def call(self, kernel: Kernel[..., Any], *numbers: float) -> int:
        """The result is the kernel's, if that is a whole number or a truth, and otherwise 0."""
        run, slots, _, _ = self._bound.get(kernel) or self.bind(kernel)
        try:
            return run(slots, numbers)
        except Exception as error:
            kernel.note_in(error)
            raise

    def picked(self, count: int) -> list[int]:
        """The rows that a kernel has just listed in `Picked`."""
        return self.resources[Picked][:count].tolist()

    def bind(self, kernel: Kernel[..., Any]) -> Bound:
        """Find a kernel's arguments, and compile it if need be. The result holds for the life of this world."""
        if INTERPRETED:
            return Bound(partial(self._interpret, kernel), 0, 0, Words(()))
        if kernel not in self._bound:
            try:
                compiled = kernel.compiled or self._prepare(kernel)
                slots = Words([self._slots[need].address for need in compiled.needs])
            except Exception as error:
                kernel.note_in(error)
                raise
            self._bound[kernel] = Bound(compiled.call, slots.address, compiled.address, slots)
        return self._bound[kernel]

    def bind_all(self, kernels: Sequence[Kernel[..., Any]]) -> None:
        """The same for many kernels, which are compiled on several cores if some are idle."""
        run_compile_jobs([partial(self.bind, kernel) for kernel in kernels])

    def mark_unchanged(self) -> None:
        """Note that esper and the tables agree."""
        self._unchanged = esper.get_component(_Unused)

    def follow_esper(self) -> None:
        """Drop from the tables whatever was removed through esper itself."""
        if esper.get_component(_Unused) is not self._unchanged:
            for table in self._distinct_tables:
                table.follow_esper()
            self.mark_unchanged()

    def find(self, need: Any) -> Any:
        """The argument for a parameter that is annotated with `need`."""
        if self._is_bundle(need):
            return need(*map(self.find, _hints(need).values()))
        key, is_rows = _need_of(need)
        return _argument(self.resources[key], is_rows)

    def _is_bundle(self, need: Any) -> bool:
        return need not in self.resources and hasattr(need, "_fields")

    def _prepare(self, kernel: Kernel[..., Any]) -> CompiledKernel:
        wanted, needs = [need for need in kernel.parameters if need not in _NUMBERS], []

        def shape(need: Any) -> Shape:
            if self._is_bundle(need):
                return tuple(map(shape, _hints(need).values()))
            return needs.append(_need_of(need))

        return kernel.prepare(tuple(map(self.find, wanted)), tuple(map(shape, wanted)), needs)

    def _interpret(self, kernel: Kernel[..., Any], _slots: int, numbers: tuple[float, ...]) -> int:
        given = iter(numbers)
        result = kernel(*[need(next(given)) if need in _NUMBERS else self.find(need) for need in kernel.parameters])
        return int(result) if kernel.returns_count else 0


@cache
def _need_of(annotation: Any) -> Need:
    return Need(get_args(annotation)[0], True) if get_origin(annotation) is Rows else Need(annotation, False)


def _argument(resource: Any, is_rows: bool) -> Any:
    is_record = not is_rows and isinstance(resource, np.ndarray) and resource.dtype.names
    return resource[0] if is_record else resource
