"""A spatial index: points sorted into square buckets, so that adjacent buckets are adjacent in memory.

To rebuild an index, `clear` it, `insert` each point and `sort`. A band is one row of buckets. To query the index,
loop over `span` for each of `bands`.
"""

import math
from typing import NamedTuple

import numpy as np

from ..ecs import Array, Int32, Record, Rows, blank, helper
from .grid import squared_length

_BUCKETS_PER_POINT = 3  # every rebuild visits every bucket, so few points get large buckets


class Point(Record):
    x: float
    y: float
    radius: float
    row: Int32  # of its entity
    group: Int32


class _IndexSize(Record):
    points: int
    widest: float  # radius


class Neighbors(NamedTuple):
    points: Rows[Point]  # by layer, then band, then column
    starts: Array  # where each bucket begins in `points`
    unsorted: Rows[Point]  # in the order of insertion
    buckets: Array  # of each unsorted point
    contents: _IndexSize
    columns: int
    bands: int
    scale: float  # buckets a pixel


def new_neighbors(size: tuple[float, float], capacity: int, smallest: float, layers: int = 1) -> Neighbors:
    """An index over a field of `size` pixels, with buckets at least `smallest` a side. Layers are searched apart."""
    side = max(smallest, math.sqrt(size[0] * size[1] * layers / (_BUCKETS_PER_POINT * max(capacity, 1))))
    columns, bands = int(size[0] / side) + 1, int(size[1] / side) + 1
    starts = np.zeros(layers * bands * columns + 2, np.int32)
    points, unsorted, buckets = blank(Point, capacity), blank(Point, capacity), np.zeros(capacity, np.int32)
    return Neighbors(points, starts, unsorted, buckets, blank(_IndexSize, 1)[0], columns, bands, 1 / side)


@helper
def clear(index: Neighbors) -> None:
    index.contents.points, index.contents.widest = 0, 0.0
    for bucket in range(len(index.starts)):
        index.starts[bucket] = 0


@helper
def insert(index: Neighbors, layer: int, x: float, y: float, radius: float, row: int, group: int) -> None:
    slot = index.contents.points
    point = index.unsorted[slot]
    point.x, point.y, point.radius, point.row, point.group = x, y, radius, row, group
    bucket = (layer * index.bands + band_of(index, y)) * index.columns + _column_of(index, x)
    index.buckets[slot] = bucket
    index.starts[bucket + 2] += 1
    index.contents.points, index.contents.widest = slot + 1, max(index.contents.widest, radius)


@helper
def sort(index: Neighbors) -> None:
    """A counting sort. Counts sit two places up, so that placing the points leaves each bucket's start in its place."""
    starts, total = index.starts, 0
    for bucket in range(len(starts)):
        total += starts[bucket]
        starts[bucket] = total
    for slot in range(index.contents.points):
        after = int(index.buckets[slot]) + 1
        index.points[starts[after]] = index.unsorted[slot]
        starts[after] += 1


@helper
def band_of(index: Neighbors, y: float) -> int:
    return min(max(int(y * index.scale), 0), index.bands - 1)


@helper
def _column_of(index: Neighbors, x: float) -> int:
    return min(max(int(x * index.scale), 0), index.columns - 1)


@helper
def bands(index: Neighbors, top: float, bottom: float) -> range:
    return range(band_of(index, top), band_of(index, bottom) + 1)


@helper
def span(index: Neighbors, layer: int, band: int, left: float, right: float) -> tuple[int, int]:
    """The slots of `points`, first and past the last, that hold all of a band between `left` and `right`."""
    first = (layer * index.bands + band) * index.columns
    return int(index.starts[first + _column_of(index, left)]), int(index.starts[first + _column_of(index, right) + 1])


@helper
def layer_span(index: Neighbors, layer: int) -> tuple[int, int]:
    """The slots that hold a whole layer."""
    buckets = index.bands * index.columns
    return int(index.starts[layer * buckets]), int(index.starts[(layer + 1) * buckets])


@helper
def is_empty(index: Neighbors, layer: int) -> bool:
    first, end = layer_span(index, layer)
    return first == end


@helper
def count_groups(index: Neighbors, x: float, y: float, radius: float, counts: Array) -> None:
    """Count the points of the first layer within `radius`, by group."""
    for group in range(len(counts)):
        counts[group] = 0
    for band in bands(index, y - radius, y + radius):
        first, end = span(index, 0, band, x - radius, x + radius)
        for slot in range(first, end):
            point = index.points[slot]
            counts[point.group] += squared_length(point.x - x, point.y - y) <= radius * radius
