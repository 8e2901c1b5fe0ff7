"""What a match counts for each team and kind, and where its units have died."""

import math
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, helper
from ..model.quantities import TILE

Fielded = NewType("Fielded", Array)
"""[team, kind]: how many have been made."""
Dealt = NewType("Dealt", Array)
"""[team, kind]: the damage that they have done, after defense."""
Attacking = NewType("Attacking", Array)
"""[team, kind]: the ticks for which they have had a target in range, summed over them all."""
Built = NewType("Built", Array)
"""[team, kind]: the buildings that it has finished."""
Spent = NewType("Spent", Array)
"""[team, good]: what it has paid for them, in gold's worth."""

BY_GOOD = {Fielded: np.int64, Dealt: np.float64, Attacking: np.int64, Built: np.int64, Spent: np.float64}
"""Each has a column for every good, of which the kinds are the first."""
_MOST_SQUARES = 40  # along a side, so that a result stays small on any map


class DeathMap(NamedTuple):
    counts: Array  # [row, column]
    square: float  # pixels along the side of each


def new_death_map(tiles: Array) -> DeathMap:
    step = math.ceil(max(tiles.shape) / _MOST_SQUARES)
    return DeathMap(np.zeros(tiles[::step, ::step].shape, np.int64), float(step * TILE))


@helper
def mark_death(deaths: DeathMap, x: float, y: float) -> None:
    rows, columns = deaths.counts.shape
    row, column = int(y / deaths.square), int(x / deaths.square)
    deaths.counts[min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)] += 1
