"""Kernels that are made from a function of one entity.

The function is a `helper`. Its last parameter is the entity's row, and the others say what it needs, as a kernel's do.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple, NewType, get_type_hints

from ..jit.kernels import Kernel
from ..jit.records import Array, Rows
from .table import Packed


class RowKernel(NamedTuple):
    kernel: Kernel[..., None]
    column: Any
    """The key under which the world must provide it with an array that has an item for each row."""


def reading_each(function: Callable[..., float], component: type[Packed]) -> RowKernel:
    """A kernel that fills its column with the function's value for each entity that has `component`."""
    carriers: Any = Rows
    return _row_kernel(_read_each, function, carriers[component])


def acting_on_marked(function: Callable[..., None]) -> RowKernel:
    """A kernel that calls the function for each row that is true in its column, and clears the mark."""
    return _row_kernel(_act_on_marked, function)


def _row_kernel(pattern: Any, function: Callable[..., Any], *own_needs: object) -> RowKernel:
    *needs, _ = (hint for name, hint in get_type_hints(function).items() if name != "return")
    column = NewType("column", Array)
    names = {"__name__": function.__module__, "_function": function}
    loop = FunctionType(pattern.__code__, names, function.__name__)
    loop.__annotations__ = {"return": None}
    made = Kernel(loop)
    made.origin, made.parameters = function, [column, *own_needs, *needs]
    return RowKernel(made, column)


# The patterns. Each kernel gets a copy of one, with its own `_function`.
_function: Any = None


def _read_each(values: Array, carriers: Any, *needs: Any) -> None:
    for row in range(len(carriers)):
        if carriers[row].present:
            values[row] = _function(*(needs + (row,)))  # noqa: RUF005 - Numba cannot unpack into a tuple


def _act_on_marked(marks: Array, *needs: Any) -> None:
    for row in range(len(marks)):
        if marks[row]:
            marks[row] = False
            _function(*(needs + (row,)))  # noqa: RUF005
