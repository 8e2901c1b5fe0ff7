"""What can be drawn, as arrays of records: sprites, shapes and glyphs. Building them needs no OpenGL."""

import struct
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..ecs import Array
from .colors import WHITE

_BARB = np.exp(0.5j)  # the turn from an arrow's shaft to either side of its head


def _dtype(numbers: str, colors: str) -> np.dtype[Any]:
    return np.dtype([(name, np.float32) for name in numbers.split()] + [(name, np.uint32) for name in colors.split()])


SPRITE = _dtype("x y cell scale_x scale_y angle flash", "tint wash")
"""A cell of an atlas with its anchor at x, y. `flash` whitens it, or blackens it if negative; `tint` sets opacity.

`tint` also colors what the sheet's mask covers. `wash` colors the rest, as strongly as it is opaque.
"""

SHAPE = _dtype("x y width height radius border blur angle", "fill stroke")
"""A rounded rectangle centered on x, y, which makes panels, bars, dots, rings and lines alike."""

GLYPH = _dtype("left top width height u v", "color")
"""A letter, in pixels of the target, and where it is on a sheet of letters."""


def packer(dtype: np.dtype[Any]) -> Callable[..., bytes]:
    """A function that packs the fields of one record into bytes, far faster than NumPy makes an array of one."""
    return struct.Struct("".join("f" if dtype[name].kind == "f" else "I" for name in dtype.names or ())).pack


def sprites(x: Any, y: Any, cell: Any, **fields: Any) -> Array:
    """A sprite for each of `x`. Every other field is an array or one value."""
    return _filled(SPRITE, x, {"y": y, "cell": cell, "scale_x": 1, "scale_y": 1, "tint": WHITE, **fields})


def shapes(x: Any, y: Any, width: Any, height: Any, **fields: Any) -> Array:
    """A shape for each of `x`. Every other field is an array or one value."""
    return _filled(SHAPE, x, {"y": y, "width": width, "height": height, **fields})


def circles(x: Any, y: Any, radius: Any, **fields: Any) -> Array:
    return shapes(x, y, 2 * radius, 2 * radius, radius=radius, **fields)


def lines(start: Any, end: Any, width: Any, **fields: Any) -> Array:
    """A stroke with round ends from each `start` to each `end`. Points are complex numbers, x + yj."""
    middle, span = np.ravel((start + end) / 2), np.ravel(end - start)
    return shapes(
        np.real(middle), np.imag(middle), abs(span) + width, width, radius=width, angle=np.angle(span), **fields
    )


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


def joined(parts: Sequence[Array]) -> Array:
    """Like `np.concatenate`, which copies records a field at a time and is ten times slower."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def back_to_front(quads: Array, depth: Array | None = None) -> Array:
    """Sort by `depth`, or else by y, to the nearest unit, which lets NumPy use a radix sort."""
    depth = quads["y"] if depth is None else depth
    return quads.take((depth - depth.min(initial=0)).astype(np.uint16).argsort(kind="stable"))


def _filled(dtype: np.dtype[Any], x: Any, fields: dict[str, Any]) -> Array:
    quads = np.zeros(np.size(x), dtype)
    for name, value in {"x": x, **fields}.items():
        quads[name] = value
    return quads
