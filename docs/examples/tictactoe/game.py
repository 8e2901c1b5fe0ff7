"""One game between a person and the machine, whether in the window or in the terminal."""

from .board import FREE, NOUGHT, Board, X, after
from .machine import choose
from .rules import Rules


class Game:
    def __init__(self, rules: Rules, *, first: bool) -> None:
        self.rules, self.board = rules, Board(rules.board)
        self.person = X if first else NOUGHT
        self.position = self.board.empty
        if not first:
            self._answer()

    @property
    def moves(self) -> list[int]:
        return self.board.moves(self.position)

    @property
    def status(self) -> str:
        if self.moves:
            return "Your move"
        return {FREE: "A draw", self.person: "You win"}.get(self.board.winner(self.position), "The machine wins")

    def take(self, square: int) -> None:
        """Make one of `moves` for the person, and let the machine answer."""
        self.position = after(self.position, square)
        if self.moves:
            self._answer()

    def _answer(self) -> None:
        self.position = after(self.position, choose(self.board, self.position, self.rules.machine))
