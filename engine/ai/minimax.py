"""Minimax with alpha-beta pruning, for any game of two sides. It runs both as plain Python and inside a kernel.

A game keeps one position for each ply, the present one at ply 0, and is given as three functions:

- `play(game, ply, after)` makes the first legal move that is numbered above `after` in the position at `ply`, leaves
  the outcome at `ply + 1`, and returns that move, or NO_MOVE when none is left. A position with no moves is the end.
- `evaluate(game, ply)` is the position's worth to the maximizing side.
- `maximizing(game, ply)` says whether that side is to move. The sides need not take turns.

Here each side takes one or two of four sticks, and whoever takes the last one wins:

>>> def take(sticks, ply, after):
...     move = max(after + 1, 1)
...     sticks[ply + 1] = sticks[ply] - move
...     return move if move <= min(sticks[ply], 2) else NO_MOVE
>>> def worth(sticks, ply):
...     return 0 if sticks[ply] else 1 if ply % 2 else -1
>>> tree = new_tree(depth=4)
>>> search(tree, 4, [4, 0, 0, 0, 0], take, worth, lambda sticks, ply: ply % 2 == 0)
True
>>> float(tree.tally[0].value), best_line(tree)
(1.0, [1, 1, 2])
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from ..ecs import Array, Record, Rows, blank, helper

NO_MOVE = -1
NO_LIMIT = 2**62

_G = TypeVar("_G")
Play: TypeAlias = Callable[[_G, int, int], int]
Evaluate: TypeAlias = Callable[[_G, int], float]
Maximizing: TypeAlias = Callable[[_G, int], bool]


class Node(Record):
    """A position on the way down. They are kept in an array, since a cached kernel cannot call itself."""

    maximizing: bool
    move: int  # the last one tried
    value: float  # of the best so far
    alpha: float  # what the maximizing side is sure of
    beta: float  # and the other


class SearchCounts(Record):
    pruning: bool
    budget: int  # nodes
    nodes: int  # positions reached by a move
    # Of the last search that was finished:
    depth: int
    value: float
    exhaustive: bool  # whether every line that it followed reached the end of the game


class Tree(NamedTuple):
    """All the memory that a search needs."""

    tally: Rows[SearchCounts]  # one row
    path: Rows[Node]
    lines: Array  # [ply, ply]: the best moves from each node on the path, up to a NO_MOVE
    line: Array  # those of the last search that was finished


def new_tree(depth: int, budget: int = NO_LIMIT, *, pruning: bool = True) -> Tree:
    """Room to search `depth` moves ahead, through at most `budget` nodes."""
    tally = blank(SearchCounts, 1)
    tally["pruning"], tally["budget"] = pruning, budget
    lines = np.full((depth + 1, depth + 1), NO_MOVE, np.int64)
    return Tree(tally, blank(Node, depth + 1), lines, lines[0].copy())


def best_line(tree: Tree) -> list[int]:
    """The moves that the last finished search expects of both sides."""
    moves = tree.line.tolist()
    return moves[: moves.index(NO_MOVE)]


@helper
def deepen(tree: Tree, game: _G, play: Play[_G], evaluate: Evaluate[_G], maximizing: Maximizing[_G]) -> None:
    """Search one move deeper each time, until the budget, the tree's room or the game runs out."""
    tally = tree.tally[0]
    tally.nodes, tally.depth, tally.value, tree.line[0] = 0, 0, 0.0, NO_MOVE
    for depth in range(1, len(tree.path)):
        if not search(tree, depth, game, play, evaluate, maximizing) or tally.exhaustive:
            break


@helper
def search(
    tree: Tree, depth: int, game: _G, play: Play[_G], evaluate: Evaluate[_G], maximizing: Maximizing[_G]
) -> bool:
    """Look `depth` moves ahead, and say whether the budget sufficed. Of equal moves it takes the first."""
    tally, ply, exhaustive = tree.tally[0], 0, True
    _open(tree, ply, maximizing(game, ply), -math.inf, math.inf)
    while True:
        node = tree.path[ply]
        refuted = tally.pruning and node.alpha >= node.beta
        move = NO_MOVE if refuted or ply == depth else play(game, ply, node.move)
        if move != NO_MOVE:
            if tally.nodes >= tally.budget:
                return False
            tally.nodes += 1
            node.move, ply = move, ply + 1
            _open(tree, ply, maximizing(game, ply), node.alpha, node.beta)
            continue
        value = evaluate(game, ply) if node.move == NO_MOVE else node.value
        exhaustive = exhaustive and ply < depth
        if ply == 0:
            tally.depth, tally.value, tally.exhaustive = depth, value, exhaustive
            _copy_line(tree.lines[0], tree.line, 0)
            return True
        ply -= 1
        _back_up(tree, ply, value)


@helper
def _open(tree: Tree, ply: int, maximizing: bool, alpha: float, beta: float) -> None:
    node = tree.path[ply]
    node.maximizing, node.move, node.alpha, node.beta = maximizing, NO_MOVE, alpha, beta
    node.value = -math.inf if maximizing else math.inf
    tree.lines[ply, ply] = NO_MOVE


@helper
def _back_up(tree: Tree, ply: int, value: float) -> None:
    """Tell a node what its last move turned out to be worth."""
    node = tree.path[ply]
    if (value > node.value if node.maximizing else value < node.value) or tree.lines[ply, ply] == NO_MOVE:
        node.value, tree.lines[ply, ply] = value, node.move
        _copy_line(tree.lines[ply + 1], tree.lines[ply], ply + 1)
        if node.maximizing:
            node.alpha = max(node.alpha, value)
        else:
            node.beta = min(node.beta, value)


@helper
def _copy_line(source: Array, target: Array, start: int) -> None:
    for ply in range(start, len(source)):
        target[ply] = source[ply]
        if source[ply] == NO_MOVE:
            break
