"""Fixed-step time, and random numbers that depend on nothing but their arguments."""

import numpy as np

from ..jit.kernels import helper
from ..jit.records import Record

# SplitMix64's constants (Steele, Lea and Flood, 2014).
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIERS = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))
_SHIFTS = (np.uint64(30), np.uint64(27), np.uint64(31))
_SPARE_BITS = np.uint64(64 - 53)


class Clock(Record):
    tick: int  # ticks finished so far
    rate: float  # ticks a second
    dt: float  # seconds a tick
    seed: int


@helper
def ticks_in(clock: Clock, seconds: float) -> int:
    """The whole number of ticks nearest to `seconds`, and at least one."""
    return max(1, int(seconds * clock.rate + 0.5))


@helper
def seconds_since(clock: Clock, tick: int) -> float:
    return (clock.tick - tick) / clock.rate


@helper
def _mix_in(state: np.uint64, word: int) -> np.uint64:
    """One step of SplitMix64, offset by `word`, which may be negative."""
    state = state + np.uint64(np.int64(word)) * _GOLDEN + _GOLDEN
    state = (state ^ (state >> _SHIFTS[0])) * _MULTIPLIERS[0]
    state = (state ^ (state >> _SHIFTS[1])) * _MULTIPLIERS[1]
    return state ^ (state >> _SHIFTS[2])


@helper
def random_signed(seed: int, when: int, who: int, purpose: int) -> float:
    """A number from -1 up to 1. Draws share no stream, so their order, and other worlds' draws, change nothing."""
    state = _mix_in(_mix_in(_mix_in(_mix_in(np.uint64(0), seed), when), who), purpose)
    return float(state >> _SPARE_BITS) / 2.0**52 - 1.0
