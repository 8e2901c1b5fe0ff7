"""The machine: three small functions that tell the engine's minimax what this game is."""

from typing import NamedTuple

import numpy as np

from crenel.engine.ai.minimax import NO_MOVE, Tree, best_line, deepen, new_tree
from crenel.engine.ecs import Array, helper, kernel

from .board import FREE, NO_LINE, Board, Position, X, mover, winning_line
from .rules import MachineRule


class Lookahead(NamedTuple):
    """All that the search reads and writes, made beforehand since a kernel cannot allocate."""

    marks: Array  # [ply, square]
    lines: Array
    leaves: Array  # one number: the positions evaluated


def lookahead(board: Board, position: Position, depth: int) -> Lookahead:
    return Lookahead(np.array([position] * (depth + 1), np.int64), board.lines, np.zeros(1, np.int64))


@helper
def play(game: Lookahead, ply: int, last: int) -> int:
    """Take the first free square after `last`."""
    marks = game.marks[ply]
    if winning_line(marks, game.lines) == NO_LINE:
        for move in range(last + 1, len(marks)):
            if marks[move] == FREE:
                for square in range(len(marks)):
                    game.marks[ply + 1, square] = marks[square]
                game.marks[ply + 1, move] = mover(marks)
                return move
    return NO_MOVE


@helper
def evaluate(game: Lookahead, ply: int) -> float:
    """A nearer win is worth more, so the machine does not toy with a beaten opponent."""
    game.leaves[0] += 1
    marks = game.marks[ply]
    if winning_line(marks, game.lines) == NO_LINE:
        return 0.0
    return float(-mover(marks) * (len(marks) + 1 - ply))


@helper
def maximizing(game: Lookahead, ply: int) -> bool:
    return mover(game.marks[ply]) == X


@kernel
def _think(tree: Tree, game: Lookahead) -> None:
    deepen(tree, game, play, evaluate, maximizing)


def choose(board: Board, position: Position, rule: MachineRule) -> int:
    """The best square for the side to move, in a game that is not over."""
    tree = new_tree(rule.depth, rule.budget)
    _think(tree, lookahead(board, position, rule.depth))
    return best_line(tree)[0]
