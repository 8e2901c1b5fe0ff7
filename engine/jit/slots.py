"""Kernels' arguments, laid out in memory once, so that calling them again and again converts nothing.

Taking an array from Python costs Numba about 50 ns and a record far more, and a tick passes some 200 of them.
`check_layout` in arguments.py makes sure that Numba holds values as they are laid out here.
"""

import struct
from array import array
from collections.abc import Iterable
from typing import Any

import numpy as np

_NO_OWNER = 0  # for an array's reference count and Python object, which kernels never touch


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
        return [_NO_OWNER, _NO_OWNER, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides]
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
        return [np.frombuffer(value.data, np.uint8).ctypes.data]
    raise TypeError(f"a kernel cannot be given a {type(value).__name__}")
