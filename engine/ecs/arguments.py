"""A kernel's arguments, laid out in memory once, so that calling it again and again converts nothing.

Taking an array from Python costs Numba about 50 ns and a record far more, and a tick passes some 200 of them.
"""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

_NO_OWNER = (0, 0)  # an array's reference count and Python object, which kernels never touch


class Arguments:
    """A tuple of arrays, records, numbers and more such tuples, as compiled code holds it: in words of 8 bytes."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = values  # the words point into these, so they must stay alive
        self._words = np.fromiter(_words(values), np.int64)
        self.address = self._words.ctypes.data


def _words(value: Any) -> Iterator[int]:
    if isinstance(value, tuple):
        for part in value:
            yield from _words(part)
    elif isinstance(value, np.ndarray):
        # The fields of Numba's `ArrayModel`.
        yield from (*_NO_OWNER, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides)
    elif isinstance(value, np.void):
        yield np.frombuffer(value.data, np.uint8).ctypes.data
    elif type(value) is float:
        yield from struct.unpack("q", struct.pack("d", value))
    elif type(value) is int:
        yield value
    else:
        raise TypeError(f"a kernel cannot be given a {type(value).__name__}")


def loader(kind: Any) -> Any:
    """A function for compiled code, which takes the address of some `Arguments` and gives the tuple of that type."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], context.get_value_type(kind).as_pointer()))

    def load(typing_context: Any, address: Any) -> Any:
        return kind(types.int64), emit

    return intrinsic(load)
