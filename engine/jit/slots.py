"""Kernels' arguments, laid out in memory once, so that calling them again and again converts nothing.

Taking an array from Python costs Numba about 50 ns and a record far more, and a tick passes some 200 of them.
`check_layout` in arguments.py makes sure that Numba holds values as they are laid out here.
"""

import struct
from array import array
from collections.abc import Iterable
from ctypes import c_int64
from typing import Any

import numpy as np

_NO_OWNER = 0  # for an array's reference count and Python object, which kernels never touch
_DATA_OFFSET = object.__basicsize__  # in NumPy's C interface, an array begins with the address of its items


class Words:
    """Whole numbers of 8 bytes, which stay at one address for as long as this lives."""

    __slots__ = ("_words", "address")

    def __init__(self, words: Iterable[int]) -> None:
        self._words = array("q", words)
        self.address = self._words.buffer_info()[0]


class Slot(Words):
    """An array, a record, a number or a tuple of such, as compiled code holds it."""

    __slots__ = ("_value",)

    def __init__(self, value: object) -> None:
        Words.__init__(self, _words_of(value))
        self._value = value  # the words point into it, so it must stay alive

    def refill(self, value: object) -> None:
        """Every kernel that reads this slot gets another value, which must be of the same type."""
        memoryview(self._words)[:] = array("q", _words_of(value))  # a view refuses any other length
        self._value = value


def _words_of(value: Any) -> list[int]:
    if isinstance(value, np.ndarray):
        return [_NO_OWNER, _NO_OWNER, value.size, value.itemsize, _address_of(value), *value.shape, *value.strides]
    if isinstance(value, tuple):
        words = []
        for part in value:
            words += _words_of(part)
        return words
    if type(value) is int:
        return [value]
    if type(value) is float:
        return list(struct.unpack("q", struct.pack("d", value)))
    if isinstance(value, np.void):
        return [_address_of(np.frombuffer(value, np.uint8))]
    raise TypeError(f"a kernel cannot be given a {type(value).__name__}")


def _address_of(items: Any) -> int:
    """The same as `items.ctypes.data`, in a fifth of the time. A match needs some hundreds to begin."""
    return c_int64.from_address(id(items) + _DATA_OFFSET).value
