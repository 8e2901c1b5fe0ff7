"""How blocks meet in a grid. The game and the machine's trials both use these, so the two cannot disagree.

A grid is [row, column] from the top, and holds each block's piece, counted from 1. A piece's `blocks` are
(row, column) pairs from its own top left corner.
"""

import numpy as np

from crenel.engine.ecs import Array, helper, kernel

from .rules import LONGEST_PIECE, PieceRule

HEADROOM = LONGEST_PIECE  # rows above the well, where a piece can always turn and move
TOPPED_OUT = -1


def turns_of(piece: PieceRule) -> Array:
    """[turn, block, 2]: the blocks of each different turn, clockwise."""
    blocks = np.array([(y, x) for y, row in enumerate(piece.shape) for x, sign in enumerate(row) if sign == "#"])
    turns = []
    for _ in range(4):
        if (turn := sorted((blocks - blocks.min(axis=0)).tolist())) not in turns:
            turns.append(turn)
        blocks = blocks[:, ::-1] * (1, -1)
    return np.array(turns)


@helper
def is_solid(grid: Array, row: int, column: int) -> bool:
    """Whether a cell holds a block, or lies outside the grid."""
    return not (0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]) or bool(grid[row, column])


@helper
def fits(grid: Array, blocks: Array, top: int, left: int) -> bool:
    for i in range(len(blocks)):
        if is_solid(grid, top + blocks[i, 0], left + blocks[i, 1]):
            return False
    return True


@helper
def landing(grid: Array, blocks: Array, top: int, left: int) -> int:
    """The row at which the top of a piece comes to rest."""
    while fits(grid, blocks, top + 1, left):
        top += 1
    return top


@helper
def settle(grid: Array, blocks: Array, top: int, left: int, piece: int) -> int:
    """Leave a piece where it is, and return the lines that it clears, or TOPPED_OUT."""
    for i in range(len(blocks)):
        grid[top + blocks[i, 0], left + blocks[i, 1]] = piece
    if top < HEADROOM:
        return TOPPED_OUT
    lines = 0
    for row in range(top, len(grid)):
        if _is_full(grid[row]):
            lines += 1
            for above in range(row, 0, -1):  # the headroom is empty, and refills the top
                for column in range(grid.shape[1]):
                    grid[above, column] = grid[above - 1, column]
    return lines


@helper
def _is_full(row: Array) -> bool:
    for column in range(len(row)):
        if not row[column]:
            return False
    return True


@kernel
def drop(grid: Array, blocks: Array, top: int, left: int, piece: int) -> int:
    return settle(grid, blocks, landing(grid, blocks, top, left), left, piece)
