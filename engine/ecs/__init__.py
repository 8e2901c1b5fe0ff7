"""Entities in esper, their numbers in NumPy, and the inner loops in Numba."""

from ..jit.kernels import Kernel, helper, kernel
from ..jit.records import Array, Float32, Int8, Int16, Int32, Record, Rows, as_named, blank, dtype_of, tabulate
from .clock import Clock, random_signed, seconds_since, ticks_in
from .garbage_collection import collector_paused
from .kinds import Kinds, Trait
from .snapshot import Snapshot, restore_snapshot, state_hash, take_snapshot
from .system import System
from .table import KernelTable, Packed, PermanentTable, Prototype, StaleViewError, Table, packed
from .threads import exclusive
from .tick_loop import TickLoop
from .world import Picked, World
