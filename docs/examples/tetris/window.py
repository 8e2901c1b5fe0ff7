"""The game in a window. It draws a `Game` and passes keys on, and knows no rule."""

from collections.abc import Callable
from functools import partial

import numpy as np

from crenel.engine.render.box import Box
from crenel.engine.render.colors import color, faded
from crenel.engine.render.lettering import Font
from crenel.engine.render.sketch import Sketch
from crenel.engine.words import counted

from .game import Game
from .grid import HEADROOM, landing
from .well import Well

_KEYS = {
    "left": ["LEFT"],
    "right": ["RIGHT"],
    "down": ["DOWN"],
    "turn": ["UP"],
    "drop": ["SPACE"],
    "pause": ["P"],
    "again": ["N"],
    "quit": ["ESCAPE"],
}
_MOVES: dict[str, Callable[[Well], None]] = {
    "left": lambda well: well.shift(-1),
    "right": lambda well: well.shift(1),
    "down": Well.fall,
    "turn": Well.rotate,
    "drop": Well.drop,
}
_REPEATING = ("left", "right", "down")
_LANE = 320  # points of width for each well
_LARGE, _SMALL = Font("Liberation Sans", 20, bold=True), Font("Liberation Sans", 14)


class WellsScene(Sketch):
    def __init__(self, game: Game) -> None:
        super().__init__((_LANE * len(game.wells), 680), color(game.rules.colors.background), _KEYS)
        self.game, self.paused = game, False
        self.actions |= {name: partial(self._press, name) for name in _MOVES}
        self.actions |= {"pause": self._pause, "again": self._again}
        self._colors = [color(piece.color) for piece in game.rules.pieces.values()]
        self._ink = color(game.rules.colors.text)
        self._until_repeat = 0.0  # seconds

    def update(self, seconds: float) -> None:
        if self.paused:
            return
        self.game.advance(seconds)
        self._until_repeat -= seconds
        if self._until_repeat <= 0:
            self._until_repeat = self.game.rules.race.repeat_interval
            for name in filter(self.held.__contains__, _REPEATING):
                self._move(name)

    def paint(self, page: Box) -> None:
        game, middle = self.game, page.center[0]
        aim = f"First to {counted(game.rules.race.lines, 'line')}" if game.person else f"Seed {game.seed}"
        heading = game.verdict or ("Paused" if self.paused else f"{aim}, {game.speed} speed")
        self.canvas.text(heading, (middle, page.top + 24), _LARGE, self._ink, "center")
        hint = "Arrows move and turn. Space drops. " * bool(game.person) + "P pauses. N starts anew. Esc quits."
        self.canvas.text(hint, (middle, page.bottom - 20), _SMALL, self._ink, "center")
        for i, (name, well) in enumerate(game.wells.items()):
            lane = Box(page.left + i * _LANE, page.top + 80, _LANE, 560)
            score = f"{name}: {counted(well.lines, 'line')}"
            self.canvas.text(score, (lane.center[0], lane.top - 18), _SMALL, self._ink, "center")
            self._paint_well(well, lane)

    def _paint_well(self, well: Well, lane: Box) -> None:
        rule = self.game.rules.well
        size = min((lane.width - 40) / rule.width, lane.height / rule.height)
        box = Box.around(lane.center, size * rule.width, size * rule.height)
        self.canvas.box(box.grown(3), color(self.game.rules.colors.well), radius=5)
        cells = [(row, column, self._colors[well.grid[row, column] - 1]) for row, column in np.argwhere(well.grid)]
        if not well.topped_out:
            fill, rest = self._colors[well.piece - 1], landing(well.grid, well.blocks, well.top, well.left)
            for top, shade in (rest, faded(fill, 0.2)), (well.top, fill):
                cells += [(top + row, well.left + column, shade) for row, column in well.blocks]
        for row, column, fill in cells:
            if row >= HEADROOM:
                cell = Box(box.left + column * size, box.top + (row - HEADROOM) * size, size, size)
                self.canvas.box(cell.grown(-1), fill, radius=3)

    def _press(self, name: str) -> None:
        self._until_repeat = self.game.rules.race.repeat_delay
        self._move(name)

    def _move(self, name: str) -> None:
        if self.game.person and not self.paused and not self.game.verdict:
            _MOVES[name](self.game.person)

    def _pause(self) -> None:
        self.paused = not self.paused

    def _again(self) -> None:
        self.game, self.paused = self.game.rematch(), False
