"""Lower bounds on the cost of a path, which lead A* toward its goal."""

from typing import NamedTuple

import numpy as np

from ..ecs import Array, helper
from .grid import STEP_LENGTH, Grid, extent

LANDMARK_COUNT = 16  # a cell's distances fill one cache line
UNREACHABLE = -1
DISTANCE_UNITS = 2**30  # of a landmark's distances, in the longest path that there could be


class Landmarks(NamedTuple):
    """The distance of every cell from a few cells that lie far apart. Integers let SIMD compare all at once."""

    distances: Array  # [cell, landmark], or UNREACHABLE. With no rows, there are no landmarks
    unit: float  # the cost that 1 stands for


NO_LANDMARKS = Landmarks(np.zeros((0, LANDMARK_COUNT), np.int32), 0.0)


@helper
def octile_bound(grid: Grid, columns: int, rows: int) -> float:
    """The cost of crossing some columns and rows with no walls, over the cheapest terrain."""
    long, short = max(abs(columns), abs(rows)), min(abs(columns), abs(rows))
    return (long + (STEP_LENGTH[1] - 1.0) * short) * (grid.tile * grid.cheapest)


@helper
def landmark_bound(landmarks: Landmarks, cell: int, goal: int) -> float:
    """Two cells are at least as far apart as their distances from any landmark differ."""
    distances, most = landmarks.distances, np.int32(0)
    if len(distances):
        for landmark in range(LANDMARK_COUNT):
            most = max(most, abs(np.int32(distances[cell, landmark] - distances[goal, landmark])))
    return float(most) * landmarks.unit


@helper
def estimate(grid: Grid, landmarks: Landmarks, cell: int, goal: int) -> float:
    """The better of the two bounds."""
    (row, column), (goal_row, goal_column) = divmod(cell, grid.stride), divmod(goal, grid.stride)
    return max(octile_bound(grid, column - goal_column, row - goal_row), landmark_bound(landmarks, cell, goal))


def max_estimate(grid: Grid, landmarks: Landmarks) -> float:
    return max(sum(extent(grid)) * grid.cheapest, landmarks.unit * DISTANCE_UNITS)


@helper
def are_disconnected(landmarks: Landmarks, cell: int, goal: int) -> bool:
    """Whether the landmarks reach just one of two cells, so that no path joins them."""
    distances = landmarks.distances
    return len(distances) > 0 and (distances[cell, 0] == UNREACHABLE) != (distances[goal, 0] == UNREACHABLE)
