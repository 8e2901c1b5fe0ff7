"""Classes whose annotations declare a NumPy record, so that a field is written down once."""

from collections import namedtuple
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, ClassVar, Protocol, TypeAlias, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

Int8: TypeAlias = Annotated[int, np.dtype(np.int8)]
Int16: TypeAlias = Annotated[int, np.dtype(np.int16)]
Int32: TypeAlias = Annotated[int, np.dtype(np.int32)]
Float32: TypeAlias = Annotated[float, np.dtype(np.float32)]

_T_co = TypeVar("_T_co", covariant=True)
_SCALARS = {bool: np.dtype(np.bool_), int: np.dtype(np.int64), float: np.dtype(np.float64)}


class Rows(Protocol[_T_co]):
    """A record array as a kernel sees it: `health[i].current`."""

    def __getitem__(self, row: int, /) -> _T_co: ...

    def __setitem__(self, row: int, record: Any, /) -> None: ...

    def __len__(self) -> int: ...


class Record:
    """Each annotated `bool`, `int` or `float` of a subclass is one field of its dtype."""

    __slots__ = ()


def _field_type(hint: Any) -> np.dtype[Any] | None:
    """The dtype of a numeric annotation, looking through `Annotated` and `| None`."""
    if hint in _SCALARS:
        return _SCALARS[hint]
    parts = get_args(hint)
    if get_origin(hint) is Annotated:
        return next((part for part in parts if isinstance(part, np.dtype)), _field_type(parts[0]))
    return _field_type(parts[0]) if type(None) in parts else None


@cache
def dtype_of(declared: type) -> np.dtype[Any]:
    """The record dtype for the numeric fields of a class. It is unpadded: padding holds garbage, and breaks hashes."""
    fields = []
    for name, hint in get_type_hints(declared, include_extras=True).items():
        if name.startswith("_") or get_origin(hint) is ClassVar or (kind := _field_type(hint)) is None:
            continue
        if hasattr(np.record, name):
            raise TypeError(f"{declared.__name__}.{name}: NumPy records own that name; call the field something else")
        fields.append((name, kind))
    return np.dtype((np.record, fields))


def blank(declared: type, count: int) -> Any:
    """`count` zeroed records."""
    return np.zeros(count, dtype_of(declared))


def as_named(records: Any, row: int) -> Any:
    """A copy of one row, as a named tuple of plain numbers. It is much quicker to read than a NumPy record."""
    return _named_tuple(records.dtype.names)._make(records.item(row))


@cache
def _named_tuple(names: tuple[str, ...]) -> Any:
    return namedtuple("Row", names)


def tabulate(declared: type, sources: Sequence[object]) -> Any:
    """One record for each source, filled from its attributes of the same names. What a source lacks is zero."""
    dtype = dtype_of(declared)
    names = dtype.names or ()
    return np.array([tuple(getattr(source, name, 0) or 0 for name in names) for source in sources], dtype)
