"""A priority queue for kernels: a binary min-heap of fixed capacity."""

from typing import Any, NamedTuple

import numpy as np

from ..ecs import Record, Rows, blank, dtype_of, helper


class _HeapEntry(Record):
    priority: float
    payload: int


class _HeapSize(Record):
    used: int


class Heap(NamedTuple):
    entries: Rows[_HeapEntry]
    fill: _HeapSize


def new_heap(capacity: int) -> Heap:
    entries: Any = np.empty(capacity, dtype_of(_HeapEntry))
    return Heap(entries, blank(_HeapSize, 1)[0])


@helper
def push(heap: Heap, priority: float, payload: int) -> None:
    entries, hole = heap.entries, heap.fill.used
    heap.fill.used += 1
    while hole > 0:
        parent = (hole - 1) >> 1
        if entries[parent].priority <= priority:
            break
        entries[hole].priority, entries[hole].payload = entries[parent].priority, entries[parent].payload
        hole = parent
    entries[hole].priority, entries[hole].payload = priority, payload


@helper
def pop(heap: Heap) -> int:
    """Take out the payload with the lowest priority."""
    entries, used = heap.entries, heap.fill.used - 1
    heap.fill.used = used
    lowest, priority, payload = entries[0].payload, entries[used].priority, entries[used].payload
    hole, child = 0, 1
    while child < used:
        child += entries[child + 1].priority < entries[child].priority
        if entries[child].priority >= priority:
            break
        entries[hole].priority, entries[hole].payload = entries[child].priority, entries[child].payload
        hole, child = child, 2 * child + 1
    entries[hole].priority, entries[hole].payload = priority, payload
    return lowest
