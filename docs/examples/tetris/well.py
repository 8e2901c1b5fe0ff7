"""One player's game: a grid, the piece that is falling into it, and the lines so far."""

from random import Random

import numpy as np

from crenel.engine.ecs import Array

from .grid import HEADROOM, TOPPED_OUT, drop, fits, turns_of
from .rules import Rules

_NUDGES = (0, -1, 1, -2, 2)  # columns by which a piece may give way as it turns


class Well:
    """Wells with the same seed are dealt the same pieces."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self.grid = np.zeros((HEADROOM + rules.well.height, rules.well.width), np.int8)
        self.lines, self.dealt, self.topped_out = 0, 0, False
        self._pieces = [turns_of(piece) for piece in rules.pieces.values()]
        self._random = Random(seed)
        self._deal()

    @property
    def turns(self) -> Array:
        return self._pieces[self.piece - 1]

    @property
    def blocks(self) -> Array:
        return self.turns[self.turn]

    def move(self, turn: int, top: int, left: int) -> bool:
        """Put the piece somewhere else, if it fits there."""
        if free := fits(self.grid, self.turns[turn], top, left):
            self.turn, self.top, self.left = turn, top, left
        return free

    def shift(self, columns: int) -> None:
        self.move(self.turn, self.top, self.left + columns)

    def rotate(self) -> None:
        """Turn the piece clockwise about its middle."""
        turn = (self.turn + 1) % len(self.turns)
        rows, columns = (self.blocks.max(axis=0) // 2 - self.turns[turn].max(axis=0) // 2).tolist()
        for nudge in _NUDGES:
            if self.move(turn, self.top + rows, self.left + columns + nudge):
                break

    def fall(self) -> None:
        if not self.move(self.turn, self.top + 1, self.left):
            self.drop()

    def drop(self) -> None:
        lines = drop(self.grid, self.blocks, self.top, self.left, self.piece)
        if lines == TOPPED_OUT:
            self.topped_out = True
        else:
            self.lines += lines
            self._deal()

    def _deal(self) -> None:
        self.piece, self.turn = self._random.randint(1, len(self._pieces)), 0
        self.dealt += 1
        height, width = (self.blocks.max(axis=0) + 1).tolist()
        self.top, self.left = HEADROOM - height, (self.grid.shape[1] - width) // 2
