"""Packing successive arrays of records, of which little changes from one to the next.

A record is stored as its bytes less those of the record with the same `id` in the array before. Then the first byte
of every record is written, then the second, and so on. Most of the result is long runs of zeros, and nothing is lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from ..ecs import Array, kernel
from ..errors import InputError

LARGEST_SERIES = 256_000_000  # bytes, once unpacked: a record may be stored with far fewer fields than it is given

_ID = np.dtype("<i4")
_Name = Annotated[str, Field(pattern=r"^\w+$")]
_TRANSPOSED = 256  # records at a time, which fit the processor's cache
_Number = Literal["b1", "i1", "i2", "i4", "i8", "f4", "f8"]


@dataclass(frozen=True)
class SeriesLayout:
    """What it takes to unpack a series."""

    fields: Annotated[dict[_Name, _Number], Field(min_length=1, max_length=100)]
    counts: list[Annotated[int, Field(ge=0, lt=2**31)]]  # of the records in each array

    @classmethod
    def of(cls, arrays: Sequence[Array]) -> "SeriesLayout":
        dtype = arrays[0].dtype
        return cls({name: dtype[name].str[1:] for name in dtype.names or ()}, list(map(len, arrays)))  # pyright: ignore

    @property
    def dtype(self) -> np.dtype:
        return np.dtype([(name, f"<{number}") for name, number in self.fields.items()])

    @property
    def size(self) -> int:
        """The bytes that the packed series takes."""
        return sum(self.counts) * (_ID.itemsize + self.dtype.itemsize)


def pack(arrays: Sequence[Array]) -> memoryview:
    """Pack arrays of one record type. Each must be sorted by `id`."""
    ids, size = np.concatenate([array["id"] for array in arrays], dtype=_ID), arrays[0].itemsize
    rows = np.concatenate([*(array.view(np.uint8) for array in arrays), np.zeros(size, np.uint8)]).reshape(-1, size)
    packed = np.empty(len(ids) * (_ID.itemsize + size), np.uint8)
    steps = packed[: ids.nbytes].view(_ID)
    steps[:1], steps[1:] = ids[:1], ids[1:] - ids[:-1]
    write_changes.unchecked(rows, _previous_rows(ids, list(map(len, arrays))), packed[ids.nbytes :])
    return packed.data


@kernel
def write_changes(rows: Array, previous: Array, planes: Array) -> None:
    """Subtract from each row of bytes its previous row, and write the differences to `planes`, transposed."""
    count = len(previous)
    for first in range(0, count, _TRANSPOSED):
        for byte in range(rows.shape[1]):
            for row in range(first, min(first + _TRANSPOSED, count)):
                planes[byte * count + row] = rows[row, byte] - rows[previous[row], byte]


def unpack(packed: bytes | memoryview, layout: SeriesLayout, dtype: np.dtype) -> list[Array]:
    """Unpack `layout.size` bytes. A field of `dtype` that was not stored is zero, so records can gain fields."""
    count, size = sum(layout.counts), layout.dtype.itemsize
    names = [name for name in dtype.names or () if name in layout.fields]
    if count * dtype.itemsize > LARGEST_SERIES:
        raise InputError(f"{count:,} records are past the limit of {LARGEST_SERIES:,} bytes")
    for name in names:
        if not np.can_cast(layout.fields[name], dtype[name]):
            raise InputError(f"its field {name!r} has the wrong type of number")
    previous = _previous_rows(np.frombuffer(packed, _ID, count).cumsum(dtype=_ID), layout.counts)
    rows = np.zeros((count + 1, size), np.uint8)
    rows[:-1] = np.frombuffer(packed, np.uint8, offset=count * _ID.itemsize).reshape(size, count).T
    spans = [slice(*ends) for ends in pairwise([0, *accumulate(layout.counts)])]
    for span in spans[1:]:
        rows[span] += rows.take(previous[span], axis=0)
    stored, records = rows[:-1].view(layout.dtype)[:, 0], np.zeros(count, dtype)
    for name in names:
        records[name] = stored[name]
    return [records[span] for span in spans]


def _previous_rows(ids: Array, counts: list[int]) -> Array:
    """For each record, the index of the one with its id in the array before, or else the index past the last."""
    found = np.empty(len(ids), np.int64)
    match_ids.unchecked(ids, np.array(counts, np.int64), found)
    return found


@kernel
def match_ids(ids: Array, counts: Array, found: Array) -> None:
    """Fill `found` as `_previous_rows` describes, given the ids of all the arrays, end to end."""
    earlier = start = 0
    for count in counts:
        for row in range(start, start + count):
            while earlier < start and ids[earlier] < ids[row]:
                earlier += 1
            found[row] = earlier if earlier < start and ids[earlier] == ids[row] else len(ids)
        earlier, start = start, start + count
