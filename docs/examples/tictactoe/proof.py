"""Checks of the search, on a game that is small enough to be checked whole."""

from collections import Counter
from typing import NamedTuple

from crenel.engine.ai.minimax import Tree, new_tree, search
from crenel.engine.ecs import kernel
from crenel.engine.errors import InputError

from .board import Board, Position, after, mover
from .machine import Lookahead, choose, evaluate, lookahead, maximizing, play
from .rules import MachineRule

MOST_NODES = 2_000_000


class Solution(NamedTuple):
    value: float  # for X
    nodes: int  # with the position that the search began at
    games: int


@kernel
def _search(tree: Tree, depth: int, game: Lookahead) -> bool:
    return search(tree, depth, game, play, evaluate, maximizing)


def solve(board: Board, position: Position, *, pruning: bool) -> Solution:
    """Search to the end of every game."""
    depth = len(position)
    tree, game = new_tree(depth, MOST_NODES, pruning=pruning), lookahead(board, position, depth)
    if not _search(tree, depth, game):
        raise InputError(f"a board of side {board.side} is past the limit of {MOST_NODES:,} nodes for a whole search")
    tally = tree.tally[0]
    return Solution(float(tally.value), int(tally.nodes) + 1, int(game.leaves[0]))


def positions(board: Board) -> set[Position]:
    """All that can come up in a game."""
    found, newest = set(), {board.empty}
    while newest:
        found |= newest
        newest = {after(position, square) for position in newest for square in board.moves(position)}
    return found


def agrees(board: Board, position: Position) -> bool:
    """Whether pruning leaves the position's value as it is."""
    return solve(board, position, pruning=True).value == solve(board, position, pruning=False).value


def outcomes(board: Board, position: Position, side: int, rule: MachineRule) -> Counter[str]:
    """How the machine fares as `side`, against every line of play from `position`."""
    moves = board.moves(position)
    if not moves:
        return Counter([{side: "won", -side: "lost"}.get(board.winner(position), "drawn")])
    if mover(position) == side:
        moves = [choose(board, position, rule)]
    return sum((outcomes(board, after(position, square), side, rule) for square in moves), Counter())
