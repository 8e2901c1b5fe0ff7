"""Running a kernel as plain Python, with the results that it has when compiled.

NumPy's scalars keep their width in arithmetic, and its `True + True` is true, whereas compiled code widens each number
that it reads. So an interpreted kernel gets its arrays and records in wrappers that give Python's own numbers.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from .records import Array


def interpret(function: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
    """Call a kernel's Python function."""
    with np.errstate(all="ignore"):  # compiled code overflows silently, and hashing relies on that
        return _unwrapped(function(*map(_wrapped, args), **{name: _wrapped(arg) for name, arg in kwargs.items()}))


class _PlainArray:
    def __init__(self, array: Array) -> None:
        self.array, self._has_records = array, bool(array.dtype.names)

    @cached_property
    def _columns(self) -> dict[str, Array]:
        return {name: self.array[name] for name in self.array.dtype.names or ()}

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and self.array.ndim == 1 and 0 <= index < len(self.array):  # the usual case, made quick
            return _PlainRecord(self, index) if self._has_records else self.array.item(index)
        return _wrapped(self.array[_checked(index)])

    def __setitem__(self, index: Any, value: Any) -> None:
        _store(self.array, _checked(index), value)

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __getattr__(self, name: str) -> Any:
        return _wrapped(self._columns[name] if name in self._columns else getattr(self.array, name))

    def __repr__(self) -> str:
        return repr(self.array)


class _PlainRecord:
    __slots__ = ("_row", "_rows")

    def __init__(self, rows: _PlainArray, row: int) -> None:
        object.__setattr__(self, "_rows", rows)
        object.__setattr__(self, "_row", row)

    def __getattr__(self, name: str) -> Any:
        if name not in self._rows._columns:
            raise AttributeError(f"this record has no field {name!r}")
        return self._rows._columns[name].item(self._row)

    def __setattr__(self, name: str, value: Any) -> None:
        _store(self._rows._columns[name], self._row, value)

    __getitem__, __setitem__ = __getattr__, __setattr__

    def __repr__(self) -> str:
        return repr({name: self[name] for name in self._rows._columns})


def _wrapped(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return _PlainArray(value)
    if isinstance(value, np.void):
        return _PlainRecord(_PlainArray(np.asarray(value).reshape(1)), 0)  # a view of the same memory
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_wrapped, value))
    return value.item() if isinstance(value, np.generic) else value


def _unwrapped(value: Any) -> Any:
    if isinstance(value, _PlainArray):
        return value.array
    if isinstance(value, _PlainRecord):
        return value._rows.array[value._row]
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_unwrapped, value))
    return value.item() if isinstance(value, np.generic) else value


def _checked(index: Any) -> Any:
    """NumPy would count a negative index from the end, and take a truth for a mask."""
    if isinstance(index, tuple):
        return tuple(map(_checked, index))
    if isinstance(index, int | np.integer | np.bool_) and (index := int(index)) < 0:
        raise IndexError(f"index {index} is negative, which a kernel's may not be")
    return index


def _store(array: Array, index: Any, value: Any) -> None:
    try:
        array[index] = value if type(value) in (int, float, bool) else _unwrapped(value)
    except OverflowError:  # compiled code keeps the low bits
        array[index] = np.array(value).astype(array.dtype)
