"""A priority queue for kernels."""

from typing import Any, NamedTuple

import numpy as np

from ..ecs import Record, Rows, blank, dtype_of, helper


class _HeapEntry(Record):
    priority: float
    payload: int


class _Fill(Record):
    used: int


class Heap(NamedTuple):
    slots: Rows[_HeapEntry]
    fill: _Fill


def new_heap(capacity: int) -> Heap:
    slots: Any = np.empty(capacity, dtype_of(_HeapEntry))
    return Heap(slots, blank(_Fill, 1)[0])


@helper
def push(heap: Heap, priority: float, payload: int) -> None:
    slots, hole = heap.slots, heap.fill.used
    heap.fill.used += 1
    while hole > 0:
        parent = (hole - 1) >> 1
        if slots[parent].priority <= priority:
            break
        slots[hole].priority, slots[hole].payload = slots[parent].priority, slots[parent].payload
        hole = parent
    slots[hole].priority, slots[hole].payload = priority, payload


@helper
def pop(heap: Heap) -> int:
    """Take out the payload with the lowest priority."""
    slots, used = heap.slots, heap.fill.used - 1
    heap.fill.used = used
    lowest, priority, payload = slots[0].payload, slots[used].priority, slots[used].payload
    hole, child = 0, 1
    while child < used:
        child += slots[child + 1].priority < slots[child].priority
        if slots[child].priority >= priority:
            break
        slots[hole].priority, slots[hole].payload = slots[child].priority, slots[child].payload
        hole, child = child, 2 * child + 1
    slots[hole].priority, slots[hole].payload = priority, payload
    return lowest
