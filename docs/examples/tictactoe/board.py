"""The board, and how a game on it ends. A position has a mark for each square, row by row."""

from typing import TypeAlias

import numpy as np

from crenel.engine.ecs import Array, helper

from .rules import BoardRule

X, FREE, NOUGHT = 1, 0, -1  # X goes first, and maximizes
SIGNS = {X: "X", NOUGHT: "O"}
NO_LINE = -1

Position: TypeAlias = tuple[int, ...]


@helper
def mover(marks: Array | Position) -> int:
    balance = 0
    for square in range(len(marks)):
        balance += marks[square]
    return NOUGHT if balance else X


@helper
def winning_line(marks: Array | Position, lines: Array) -> int:
    """The first row of `lines` whose squares one side holds, or NO_LINE."""
    for line in range(len(lines)):
        total = 0
        for i in range(lines.shape[1]):
            total += marks[lines[line, i]]
        if abs(total) == lines.shape[1]:
            return line
    return NO_LINE


def after(position: Position, square: int) -> Position:
    return (*position[:square], mover(position), *position[square + 1 :])


class Board:
    def __init__(self, rule: BoardRule) -> None:
        self.side = rule.side
        self.empty: Position = (FREE,) * rule.side**2
        squares = np.arange(rule.side**2).reshape(rule.side, rule.side)
        slants = [grid.diagonal(i) for grid in (squares, squares[::-1]) for i in range(-rule.side, rule.side)]
        runs, length = [*squares, *squares.T, *slants], rule.in_a_row
        self.lines = np.array([run[i : i + length] for run in runs for i in range(len(run) - length + 1)])

    def won_squares(self, position: Position) -> list[int]:
        line = winning_line(position, self.lines)
        return [] if line == NO_LINE else self.lines[line].tolist()

    def winner(self, position: Position) -> int:
        """The side with a line, or FREE."""
        return next((position[square] for square in self.won_squares(position)), FREE)

    def moves(self, position: Position) -> list[int]:
        """The squares that can be taken: none once the game is over."""
        return [] if self.winner(position) else [square for square, mark in enumerate(position) if mark == FREE]
