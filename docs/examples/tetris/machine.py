"""The machine: it measures five features of each place for the piece, and the engine's weighted score picks one."""

from typing import NamedTuple

import numpy as np

from crenel.engine.ai.scoring import NO_CHOICE, best, line_up
from crenel.engine.ecs import Array, helper, kernel

from .grid import HEADROOM, fits, is_solid, landing, settle
from .rules import Rules
from .well import Well

FEATURES = ("height", "lines", "holes", "blocks_over_holes", "snug_fit")
HEIGHT, LINES, HOLES, BLOCKS_OVER_HOLES, SNUG_FIT = range(len(FEATURES))


class Trials(NamedTuple):
    """Room to try a piece, made beforehand since a kernel cannot allocate. A place is `turn * width + column`."""

    grid: Array
    features: Array  # [place, feature]
    allowed: Array  # [place]


@helper
def measure(grid: Array, blocks: Array, top: int, left: int, features: Array) -> None:
    """Leave a piece in `grid`, and write what came of it in `features`."""
    depth, touching = 0, 0
    for i in range(len(blocks)):
        row, column = top + blocks[i, 0], left + blocks[i, 1]
        depth = max(depth, blocks[i, 0] + 1)
        touching += is_solid(grid, row, column - 1) + is_solid(grid, row, column + 1) + is_solid(grid, row + 1, column)
    features[HEIGHT], features[SNUG_FIT] = len(grid) - top - depth / 2, touching
    features[LINES] = settle(grid, blocks, top, left, 1)
    features[HOLES], features[BLOCKS_OVER_HOLES] = _holes(grid)


@helper
def _holes(grid: Array) -> tuple[int, int]:
    """The holes, and the blocks over them."""
    holes, covering = 0, 0
    for column in range(grid.shape[1]):
        above, over_lowest_hole = 0, 0
        for row in range(HEADROOM, len(grid)):
            if grid[row, column]:
                above += 1
            elif above:
                holes, over_lowest_hole = holes + 1, above
        covering += over_lowest_hole
    return holes, covering


@helper
def _copy(source: Array, target: Array) -> None:
    for row in range(len(source)):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@kernel
def _choose(grid: Array, turns: Array, weights: Array, trials: Trials) -> int:
    for place in range(len(trials.allowed)):
        turn, left = divmod(place, grid.shape[1])
        possible = turn < len(turns) and fits(grid, turns[turn], 0, left)
        top = landing(grid, turns[turn], 0, left) if possible else 0
        trials.allowed[place] = top >= HEADROOM
        if trials.allowed[place]:
            _copy(grid, trials.grid)
            measure(trials.grid, turns[turn], top, left, trials.features[place])
    return best(weights, trials.features, trials.allowed)


class Machine:
    """Plays one well. It sees the grid and the falling piece, and nothing of those to come."""

    def __init__(self, rules: Rules, well: Well) -> None:
        self.well = well
        self._weights = line_up(rules.weights.model_dump(), FEATURES)
        places = 4 * rules.well.width
        self._trials = Trials(well.grid.copy(), np.zeros((places, len(FEATURES))), np.zeros(places, np.bool_))

    def steer(self) -> None:
        """Turn a new piece and bring it over the best place, while it is still above the well."""
        well = self.well
        place = _choose(well.grid, well.turns, self._weights, self._trials)
        if place != NO_CHOICE:
            turn, left = divmod(place, well.grid.shape[1])
            well.move(turn, HEADROOM - 1 - int(well.turns[turn, -1, 0]), left)


def play_alone(rules: Rules, seed: int, cap: int) -> int:
    """The lines that the machine clears before it tops out, or else `cap`."""
    well = Well(rules, seed)
    machine = Machine(rules, well)
    while not well.topped_out and well.lines < cap:
        machine.steer()
        well.drop()
    return min(well.lines, cap)
