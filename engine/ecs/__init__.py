"""Entities in esper, their numbers in NumPy, and the inner loops in Numba."""

from .clock import Clock, draw, seconds_since, ticks_in
from .collecting import collector_paused
from .conductor import Conductor, KernelProcessor
from .kernels import Kernel, helper, kernel
from .records import Array, Float32, Int8, Int16, Int32, Record, Rows, as_named, blank, dtype_of, tabulate
from .snapshot import Snapshot, restore_snapshot, state_hash, take_snapshot
from .table import FleetingTable, LastingTable, Packed, Prototype, StaleViewError, Table, packed
from .threads import exclusive
from .world import Picked, World

__all__ = [
    "Array",
    "Clock",
    "Conductor",
    "FleetingTable",
    "Float32",
    "Int8",
    "Int16",
    "Int32",
    "Kernel",
    "KernelProcessor",
    "LastingTable",
    "Packed",
    "Picked",
    "Prototype",
    "Record",
    "Rows",
    "Snapshot",
    "StaleViewError",
    "Table",
    "World",
    "as_named",
    "blank",
    "collector_paused",
    "draw",
    "dtype_of",
    "exclusive",
    "helper",
    "kernel",
    "packed",
    "restore_snapshot",
    "seconds_since",
    "state_hash",
    "tabulate",
    "take_snapshot",
    "ticks_in",
]
