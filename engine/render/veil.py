"""Darkening some tiles of a map, with a soft edge."""

import numpy as np
from arcade.gl import Context
from scipy import ndimage

from ..ecs import Array
from .box import Box, Viewport
from .colors import channels
from .instances import Instances

_AREA = np.dtype([(name, np.float32) for name in Box._fields])
_SOFTNESS = 0.8  # tiles


class Veil:
    """It holds two states, and fades from the earlier to the later."""

    def __init__(self, ctx: Context, rows: int, columns: int) -> None:
        self._levels = np.zeros((rows, columns, 2), np.uint8)
        self._texture = ctx.texture((columns, rows), components=2, data=self._levels.tobytes())
        self._texture.wrap_x = self._texture.wrap_y = ctx.CLAMP_TO_EDGE
        self._quad = Instances(ctx, "veil", _AREA)

    def cover(self, tiles: Array, fades: bool) -> None:
        """Set the later state, from a truth for each [row, column]. If it `fades`, the last one becomes the earlier."""
        later = ndimage.gaussian_filter(tiles * np.float32(255), _SOFTNESS, mode="nearest").round()
        self._levels[..., 0] = self._levels[..., 1] if fades else later
        self._levels[..., 1] = later
        self._texture.write(self._levels.tobytes())

    def draw(self, area: Box, color: int, blend: float, view: Viewport, margin: float) -> None:
        """`area` is where the map lies. With a `margin`, the veil also covers all that is farther out than that."""
        self._texture.use(0)
        self._quad.load(np.array([tuple(view.box if margin else area)], _AREA))
        shares = [part / 255 for part in channels(color)]
        self._quad.draw(view, cover=0, area=area, blend=blend, margin=margin, color=shares)
