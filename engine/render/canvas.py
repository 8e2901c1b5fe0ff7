"""An immediate-mode interface: each frame says afresh what is on the screen and what a click there does."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from arcade.gl import Context

from ..ecs import Array
from .batch import ShapeBatch, SpriteBatch
from .box import Box, Point
from .colors import CLEAR, WHITE
from .lettering import Align, Font, Lettering
from .quads import SHAPE, SPRITE, joined
from .target import Target


class Hotspot(NamedTuple):
    box: Box
    press: Callable[[Point], object]
    drags: bool  # whether `press` is called again as the pointer is dragged


class Canvas:
    """Collects a frame, and draws it in a few calls: boxes, then pictures, marks, icons, and last of all text.

    Its units are `scale` points long, so that a layout holds at any size of window.
    """

    def __init__(self, ctx: Context, icons: SpriteBatch) -> None:
        self.area = Box(0, 0, 1, 1)
        self.hotspots: list[Hotspot] = []
        self.pointer: Point | None = None  # in points
        self._icon_batch = icons
        self._shape_batch = ShapeBatch(ctx)
        self._lettering = Lettering()
        self.begin(Target((1, 1)), 1)

    def begin(self, target: Target, scale: float) -> None:
        self.area = Box(0, 0, target.size[0] / scale, target.size[1] / scale)
        self.hotspots = []
        self._scale = scale
        self._view = target.showing(self.area)
        self._boxes: list[tuple[float, ...]] = []
        self._pictures: list[tuple[SpriteBatch, tuple[float, ...]]] = []
        self._marks: list[Array] = []
        self._icons: list[tuple[float, ...]] = []

    def box(
        self, box: Box, fill: int, radius: float = 0, stroke: int = CLEAR, border: float = 0, blur: float = 0
    ) -> None:
        self._boxes.append((*box.center, box.width, box.height, radius, border, blur, fill, stroke))

    def picture(self, picture: SpriteBatch, box: Box) -> None:
        """Show the first cell of a batch of its own."""
        self._pictures.append((picture, _fitted(picture, 0, box, WHITE)))

    def marks(self, shapes: Array) -> None:
        self._marks.append(shapes)

    def icon(self, cell: int, box: Box, tint: int = WHITE) -> None:
        self._icons.append(_fitted(self._icon_batch, cell, box, tint))

    def text(self, text: str, at: Point, font: Font, color: int, align: Align = "left") -> None:
        pixel = self._view.pixel
        self._lettering.write(text, (at[0] / pixel, at[1] / pixel), font._replace(size=font.size / pixel), color, align)

    def hotspot(self, box: Box, press: Callable[[Point], object] = lambda _: None, drags: bool = False) -> bool:
        """Take the clicks in `box` from whatever is beneath it, and tell whether the pointer is there."""
        self.hotspots.append(Hotspot(box, press, drags))
        return self.pointer is not None and box.holds(self.locate(self.pointer))

    def locate(self, point: Point) -> Point:
        """A point of the window, in the units of the canvas."""
        return point[0] / self._scale, point[1] / self._scale

    def hotspot_at(self, point: Point) -> Hotspot | None:
        return next((spot for spot in reversed(self.hotspots) if spot.box.holds(self.locate(point))), None)

    def draw(self) -> None:
        view = self._view
        self._shape_batch.draw(np.array(self._boxes, SHAPE), view)
        for batch, sprite in self._pictures:
            batch.draw(np.array([sprite], SPRITE), view)
        if self._marks:
            self._shape_batch.draw(joined(self._marks), view)
        self._icon_batch.draw(np.array(self._icons, SPRITE), view)
        self._lettering.draw((self.area.width / view.pixel, self.area.height / view.pixel))


def _fitted(batch: SpriteBatch, cell: int, box: Box, tint: int) -> tuple[float, ...]:
    """The sprite that shows `cell` as large as fits in the middle of `box`."""
    extent = batch.atlas.extent(cell)
    scale = min(box.width / extent.width, box.height / extent.height)
    (x, y), (dx, dy) = box.center, extent.center
    return x - dx * scale, y - dy * scale, cell, scale, scale, 0, 0, tint
