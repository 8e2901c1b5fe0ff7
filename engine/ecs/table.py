"""Array-backed components: esper holds a view, and the numbers live in one row of a record array."""

import heapq
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress, count, repeat
from operator import ne, not_
from typing import Annotated, Any, ClassVar, TypeAlias

import esper
import numpy as np

from ..errors import InputError
from ..jit.records import Array, Record, blank, dtype_of

_ABSENT = 0  # esper counts entities from 1


class StaleViewError(RuntimeError):
    """A component was used after it left its entity."""


class _Slotted(type):
    """Keeps views small, and makes a write to a misspelled field an error."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **options: Any) -> "_Slotted":
        return super().__new__(cls, name, bases, {"__slots__": (), **body}, **options)


class Packed(Record, metaclass=_Slotted):
    """A hot component. Declare its fields as annotations; an instance reads and writes one row of a `Table`."""

    __slots__ = ("_row", "_serial", "_table")
    _names: ClassVar[tuple[str, ...]]
    _zeros: ClassVar[bytes]
    _defaults: ClassVar[dict[str, object]] = {"present": True}

    present: Annotated[bool, "Whether the entity in this row has the component."]

    def __init_subclass__(cls) -> None:
        cls._names, cls._zeros = dtype_of(cls).names or (), bytes(dtype_of(cls).itemsize)
        cls._defaults = cls._defaults | {name: vars(cls)[name] for name in cls._names if name in vars(cls)}
        for name in cls._names:
            setattr(cls, name, _field(name))

    def __init__(self, table: "Table", row: int) -> None:
        self._table = table
        self._row = row
        self._serial = table.serials[row]

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._names if name != "present")
        return f"{type(self).__name__}({fields})"

    @property
    def row(self) -> int:
        """Where this component's entity stands in its table."""
        return self._row

    def _record(self) -> Any:
        record = self._table.columns[type(self)][self._row]
        if self._table.serials[self._row] != self._serial or not record["present"]:
            raise StaleViewError(f"this {type(self).__name__} was removed, or its entity was deleted")
        return record


def _field(name: str) -> property:
    return property(
        lambda view: view._record()[name].item(), lambda view, value: view._record().__setitem__(name, value)
    )


Prototype: TypeAlias = Sequence[tuple[type[Packed], bytes]]
"""The components of a new entity, all of one table, each made by `packed`."""


@lru_cache(maxsize=4096)
def packed(component: type[Packed], **fields: object) -> tuple[type[Packed], bytes]:
    """A component for a new entity. Fields that are not given start at their defaults, or else at zero."""
    record = blank(component, 1)
    for name, value in (component._defaults | fields).items():
        record[name] = value
    return component, record.tobytes()


class Table:
    """Entities that share one row index across their packed components. A deleted entity's row is used again."""

    def __init__(self, components: Iterable[type[Packed]]) -> None:
        self.columns: dict[type[Packed], Array] = {component: blank(component, 0) for component in components}
        self.serials: list[int] = []
        """For each row, a number that no other entity of this table ever has, or 0 where the row is free."""
        self.last_serial = 0
        self.is_lazy = False
        """For where nobody looks at esper: it gets this table's entities only if `entities` is asked for."""
        self._free: list[int] = []
        self._entities: list[int] = []
        self._new: dict[int, Prototype] = {}  # by row, those that esper does not have yet
        self._gone: list[int] = []  # entities that esper still has
        self._bytes: dict[type[Packed], memoryview] = {}  # one row is written several times faster here than by NumPy
        self._blanks: list[tuple[memoryview, int, bytes]] = []

    def __len__(self) -> int:
        return len(self.serials) - len(self._free)

    @property
    def capacity(self) -> int:
        return len(self.serials)

    @property
    def entities(self) -> list[int]:
        """The esper entity in each row."""
        if self._new:
            self.make_entities()
        return self._entities

    def reserve(self, count: int) -> bool:
        """Make room for `count` more entities, and say whether that moved the columns."""
        missing = count - len(self._free)
        if missing > 0:
            self.grow(missing)
        return missing > 0

    def grow(self, missing: int) -> None:
        # Kernels walk free rows too, so grow by little, and the first time by no more than is asked.
        extra = max(missing, self.capacity // 4, 16) if self.capacity else missing
        self._free += range(self.capacity, self.capacity + extra)
        self._entities += [_ABSENT] * extra
        self.serials += [0] * extra
        old = self._bytes
        self._adopt({kind: bytearray().join((old.get(kind, b""), kind._zeros * extra)) for kind in self.columns})

    def create(self, prototype: "Prototype", count: int) -> list[int]:
        """Fill the first free rows, and return those. One that is freed before `make_entities` costs esper nothing."""
        rows = [heapq.heappop(self._free) for _ in range(count)]
        self._write(rows, prototype)
        for serial, row in enumerate(rows, self.last_serial + 1):
            self.serials[row], self._new[row] = serial, prototype
        self.last_serial += count
        return rows

    def make_entities(self) -> None:
        """Give esper an entity for each row that has been filled since the last call."""
        for row, prototype in self._new.items():
            self._entities[row] = esper.create_entity(*[component(self, row) for component, _ in prototype])
        self._new.clear()

    def delete(self, rows: Iterable[int]) -> None:
        """Free some rows. Their entities stay in esper until `tell_esper`, since many cost less than one at a time."""
        for row in rows:
            if (entity := self._entities[row]) != _ABSENT:
                self._gone.append(entity)
            elif self._new.pop(row, None) is None:
                continue
            self._entities[row], self.serials[row] = _ABSENT, 0
            heapq.heappush(self._free, row)
            for column, size, zeros in self._blanks:
                column[row * size : row * size + size] = zeros

    def set_component(self, component: type[Packed], rows: list[int], content: bytes | None) -> None:
        self._write(rows, [(component, content or component._zeros)])
        for row in rows:
            if content:
                esper.add_component(self.entities[row], component(self, row))
            else:
                esper.try_remove_component(self.entities[row], component)

    def tell_esper(self) -> None:
        if self._gone:
            for entity in filter(esper.entity_exists, self._gone):
                esper.delete_entity(entity, True)
            self._gone.clear()
        if self._new and not self.is_lazy:
            self.make_entities()

    def follow_esper(self) -> None:
        """Drop the entities and components that were removed through esper itself."""
        if not self:
            return
        self.delete([row for row, entity in enumerate(self.entities) if not esper.entity_exists(entity)])
        for component, column in self.columns.items():
            rows = np.flatnonzero(column["present"]).tolist()
            column[[row for row in rows if not esper.has_component(self.entities[row], component)]] = 0

    def load(self, columns: dict[type[Packed], Array], serials: Sequence[int], last_serial: int) -> None:
        """Take on saved contents, and make their entities in an emptied esper world."""
        self.serials, self.last_serial, self._new, self._gone = list(serials), last_serial, {}, []
        self._adopt({component: bytearray(column.view(np.uint8)) for component, column in columns.items()})
        self._free = [row for row, serial in enumerate(serials) if not serial]
        present = [(component, column["present"].tolist()) for component, column in self.columns.items()]
        self._entities = [
            esper.create_entity(*[kind(self, row) for kind, flags in present if flags[row]]) if serial else _ABSENT
            for row, serial in enumerate(serials)
        ]

    def _write(self, rows: list[int], parts: Prototype) -> None:
        is_run = len(rows) > 1 and rows == list(range(rows[0], rows[0] + len(rows)))
        for row, length in [(rows[0], len(rows))] if is_run else zip(rows, repeat(1)):
            for component, content in parts:
                size = len(content)
                self._bytes[component][row * size : (row + length) * size] = content * length

    def _adopt(self, contents: dict[type[Packed], bytearray]) -> None:
        self.columns = {kind: np.frombuffer(content, dtype_of(kind)) for kind, content in contents.items()}
        self._bytes = {kind: memoryview(content) for kind, content in contents.items()}
        self._blanks = [(column, len(kind._zeros), kind._zeros) for kind, column in self._bytes.items()]


class PermanentTable(Table):
    """Entities that the world cannot do without."""

    def follow_esper(self) -> None:
        for entity in filter(None, self.entities):
            if not (esper.entity_exists(entity) and esper.has_components(entity, *self.columns)):
                name = next(iter(self.columns)).__name__
                raise InputError(f"entity {entity} is a {name}, which may be changed, but not deleted or taken apart")


class KernelTable(Table):
    """Short-lived entities of one component, which kernels make and end for themselves.

    A kernel takes a row by setting `present` and an `id` that is new, and frees it by clearing `present`. esper hears
    of it before any other code can look, so one that comes and goes unseen costs it nothing.
    """

    def delete(self, rows: Iterable[int]) -> None:
        self.tell_esper()  # of the rows that kernels have taken
        super().delete(rows)

    def tell_esper(self) -> None:
        super().tell_esper()
        ((component, column),) = self.columns.items()
        column.view(np.uint8).reshape(len(column), column.itemsize)[~column["present"]] = 0
        serials = column["id"].tolist()
        if serials == self.serials:
            return
        told, self.serials = self.serials, serials
        for row in compress(count(), map(ne, told, serials)):
            if told[row]:
                esper.delete_entity(self._entities[row], True)
            self._entities[row] = esper.create_entity(component(self, row)) if serials[row] else _ABSENT
        self._free = list(compress(count(), map(not_, serials)))
