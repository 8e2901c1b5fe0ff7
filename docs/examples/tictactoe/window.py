"""The game in a window. It draws a `Game` and passes clicks on, and knows no rule."""

from crenel.engine.render.box import Box
from crenel.engine.render.colors import color
from crenel.engine.render.lettering import Font
from crenel.engine.render.sketch import Sketch

from .board import SIGNS, X
from .game import Game

_KEYS = {"first": ["F"], "second": ["S"], "quit": ["ESCAPE"]}
_HINT = "New game: F to go first, S to go second. Esc quits."
_FACE = "Liberation Sans"


class BoardScene(Sketch):
    def __init__(self, game: Game) -> None:
        super().__init__((420, 500), color(game.rules.colors.background), _KEYS)
        self.game = game
        self.actions |= {"first": lambda: self._restart(first=True), "second": lambda: self._restart(first=False)}

    def paint(self, page: Box) -> None:
        game, middle, ink = self.game, page.center[0], color(self.game.rules.colors.text)
        heading = f"{game.status} as {SIGNS[game.person]}" if game.moves else game.status
        self.canvas.text(heading, (middle, page.top + 36), Font(_FACE, 26, bold=True), ink, "center")
        self.canvas.text(_HINT, (middle, page.bottom - 26), Font(_FACE, 15), ink, "center")
        grid = Box(page.left + 20, page.top + 68, 380, 380)
        size = grid.width / game.board.side
        for square in range(len(game.position)):
            row, column = divmod(square, game.board.side)
            self._paint_square(square, Box(grid.left + column * size, grid.top + row * size, size, size).grown(-4))

    def _paint_square(self, square: int, box: Box) -> None:
        game, colors = self.game, self.game.rules.colors
        pointed_at = square in game.moves and self.canvas.hotspot(box, lambda _: self._take(square))
        lit = pointed_at or square in game.board.won_squares(game.position)
        self.canvas.box(box, color(colors.winning if lit else colors.square), radius=10)
        if mark := game.position[square]:
            font = Font(_FACE, box.height * 0.7, bold=True)
            self.canvas.text(SIGNS[mark], box.center, font, color(colors.x if mark == X else colors.o), "center")

    def _take(self, square: int) -> None:
        if square in self.game.moves:  # two clicks may come between frames
            self.game.take(square)

    def _restart(self, *, first: bool) -> None:
        self.game = Game(self.game.rules, first=first)
