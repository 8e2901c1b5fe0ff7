"""Curves, dashes and arrowheads, made of shapes. Points are complex numbers, x + yj."""

from typing import Any

import numpy as np

from ..ecs import Array
from .quads import joined, lines

_BARB = np.exp(0.5j)  # the turn from an arrow's shaft to either side of its head


def polyline(points: Array, width: float, **fields: Any) -> Array:
    return lines(points[:-1], points[1:], width, **fields)


def dashes(points: Array, width: float, dash: float, **fields: Any) -> Array:
    """A line through some points, with dashes and gaps of one length."""
    along = np.append(0, np.abs(np.diff(points)).cumsum())
    marks = np.interp(np.arange(0, along[-1], dash), along, points)
    return lines(marks[:-1:2], marks[1::2], width, **fields)


def arrowheads(behind: Any, tip: Any, size: float, width: float, fill: Any) -> Array:
    """A head at each `tip`, for an arrow that comes from `behind`."""
    back = size * np.exp(1j * np.angle(behind - tip))
    return joined([lines(tip + back * turn, tip, width, fill=fill) for turn in (_BARB, 1 / _BARB)])
