"""The cells that a search has yet to expand, in buckets by priority.

Nothing is compared, so every operation takes constant time. In return the order is only as fine as a bucket is wide:
within one, the newest cell comes out first.
"""

from typing import NamedTuple

import numpy as np

from ..ecs import Int32, Record, Rows, blank, helper


class _Link(Record):
    before: Int32
    after: Int32


class _Cursor(Record):
    waiting: int  # how many cells it holds
    bucket: int  # no cell waits in a lower one
    highest: int  # nor in a higher one than this
    scale: float  # buckets to one unit of priority


class Frontier(NamedTuple):
    links: Rows[_Link]  # one for each cell, and then one that heads each bucket's circular list
    cursor: _Cursor
    cells: int
    mask: int  # the buckets are a ring, of a power of two


def new_frontier(cells: int, buckets: int) -> Frontier:
    """The priorities that wait at any one time must lie within `buckets` buckets of each other."""
    ring = 1 << buckets.bit_length()
    links = blank(_Link, cells + ring)
    links["before"][cells:] = links["after"][cells:] = np.arange(cells, cells + ring)
    return Frontier(links, blank(_Cursor, 1)[0], cells, ring - 1)


@helper
def clear(frontier: Frontier, width: float) -> None:
    """Empty the frontier, and let each bucket cover `width` units of priority."""
    cursor = frontier.cursor
    for bucket in range(cursor.bucket, cursor.highest + 1):
        head = _head(frontier, bucket)
        frontier.links[head].before = frontier.links[head].after = head
    cursor.waiting, cursor.highest, cursor.scale = 0, 0, 1.0 / width


@helper
def put(frontier: Frontier, cell: int, priority: float) -> None:
    """Add a cell that is not waiting already."""
    links, cursor = frontier.links, frontier.cursor
    # Whole priorities are common, and land mid-bucket, where rounding cannot separate equal ones.
    bucket = int(priority * cursor.scale + 0.5)
    cursor.bucket = min(cursor.bucket, bucket) if cursor.waiting else bucket
    cursor.highest = max(cursor.highest, bucket)
    cursor.waiting += 1
    head = _head(frontier, bucket)
    first = links[head].after
    links[cell].before, links[cell].after = head, first
    links[first].before = links[head].after = cell


@helper
def remove(frontier: Frontier, cell: int) -> None:
    """Take out a cell that is waiting."""
    links = frontier.links
    before, after = links[cell].before, links[cell].after
    links[before].after, links[after].before = after, before
    frontier.cursor.waiting -= 1


@helper
def lowest_cell(frontier: Frontier) -> int:
    """The newest cell of the lowest bucket, to which the cursor moves. There must be one."""
    while True:
        cell = frontier.links[_head(frontier, frontier.cursor.bucket)].after
        if cell < frontier.cells:
            return int(cell)
        frontier.cursor.bucket += 1


@helper
def _head(frontier: Frontier, bucket: int) -> int:
    return frontier.cells + (bucket & frontier.mask)
