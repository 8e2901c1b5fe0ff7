"""An immediate-mode interface: each frame says again what is on the screen and what a click there does."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple, TypeVarTuple

import numpy as np
from arcade.gl import Context

from ..ecs import Array
from .batch import ShapeBatch, SpriteBatch
from .box import Box, Point, Viewport
from .colors import CLEAR, WHITE
from .lettering import Align, Font, GlyphSheet
from .quads import SHAPE, SPRITE, packer
from .render_target import RenderTarget

Arguments = TypeVarTuple("Arguments")
_pack_shape, _pack_sprite = packer(SHAPE), packer(SPRITE)


class Hotspot(NamedTuple):
    box: Box
    press: Callable[[Point], object]
    drags: bool  # whether `press` is called again as the pointer is dragged


class DrawList(NamedTuple):
    """What has been painted on a canvas, with quads as the bytes of their records."""

    boxes: list[bytes]
    pictures: list[Callable[[Viewport], None]]
    marks: list[bytes]
    icons: list[bytes]
    glyphs: list[bytes]
    texts: list[tuple[str, Point]]
    hotspots: list[Hotspot]

    @classmethod
    def blank(cls) -> "DrawList":
        return cls([], [], [], [], [], [], [])


class CachedPanel(NamedTuple):
    key: object
    draw_list: DrawList
    pointer: Point | None  # where it was, if it was over any of the draw list's hotspots


class Canvas:
    """Collects a frame, and draws it in a few calls: boxes, then pictures, marks, icons, and last of all text.

    Its units are `scale` points long, so that a layout holds at any size of window.

    A panel that changes less often than the screen is drawn should go through `keep`, and then costs next to nothing
    in the frames between:

        canvas.keep(paint_scores, game, key=(game.turn, game.selected))
    """

    def __init__(self, ctx: Context, icons: SpriteBatch | None = None) -> None:
        self.area = Box(0, 0, 1, 1)
        self.pointer: Point | None = None  # in points
        self._icon_batch = icons
        self._shape_batch = ShapeBatch(ctx)
        self._glyph_sheet = GlyphSheet(ctx)
        self._format: tuple[RenderTarget, float] | None = None
        self._kept: dict[Hashable, CachedPanel] = {}  # what this frame has asked to keep
        self.begin(RenderTarget((1, 1)), 1)

    @property
    def texts(self) -> dict[str, Point]:
        """Each text of this frame, with the point of the window that it is anchored at."""
        return {text: (x * self._scale, y * self._scale) for text, (x, y) in self._draw_list.texts}

    @property
    def hotspots(self) -> list[Hotspot]:
        """Those of this frame so far, from the bottom up."""
        return self._draw_list.hotspots

    def begin(self, target: RenderTarget, scale: float) -> None:
        if self._glyph_sheet.is_full:
            self._glyph_sheet.clear()
            self.forget()
        self._earlier, self._kept = self._kept if self._format == (target, scale) else {}, {}
        self._format, self._scale = (target, scale), scale
        self.area = Box(0, 0, target.size[0] / scale, target.size[1] / scale)
        self._view = target.viewport(self.area)
        self._draw_list = DrawList.blank()

    def forget(self, hotspots: bool = True) -> None:
        """Drop what is kept, and the `hotspots` of the last frame."""
        self._earlier, self._kept = {}, {}
        if hotspots:
            self._draw_list = DrawList.blank()

    def keep(self, paint: Callable[[*Arguments], object], *arguments: *Arguments, key: object) -> None:
        """Call `paint(*arguments)`, or else repeat what that painted in the last frame, hotspots included.

        It is called again when `key` no longer equals the last one, an argument or the window's size is another, or
        the pointer moves over one of its hotspots. So `key` must cover all else that it reads, and be a plain value.
        `paint` and its arguments must be hashable, and the same in each frame: a function or a method, not a lambda.
        """
        slot = paint, arguments
        kept = self._earlier.get(slot)
        if not kept or kept.key != key or kept.pointer != self._pointer_over(kept.draw_list):
            whole, self._draw_list = self._draw_list, DrawList.blank()
            paint(*arguments)
            kept, self._draw_list = CachedPanel(key, self._draw_list, self._pointer_over(self._draw_list)), whole
        self._kept[slot] = kept
        for layer, part in zip(self._draw_list, kept.draw_list, strict=True):
            layer += part  # pyright: ignore[reportOperatorIssue]

    def box(
        self, box: Box, fill: int, radius: float = 0, stroke: int = CLEAR, border: float = 0, blur: float = 0
    ) -> None:
        shape = _pack_shape(*box.center, box.width, box.height, radius, border, blur, 0, fill, stroke)
        self._draw_list.boxes.append(shape)

    def picture(self, picture: SpriteBatch, box: Box) -> None:
        """Show the first cell of a batch of its own."""
        self.overlay(partial(picture.draw, np.frombuffer(_fitted(picture, 0, box, WHITE), SPRITE)))

    def overlay(self, draw: Callable[[Viewport], None]) -> None:
        """Have a function draw, in its turn among the pictures."""
        self._draw_list.pictures.append(draw)

    def marks(self, shapes: Array) -> None:
        self._draw_list.marks.append(shapes.tobytes())

    def icon(self, cell: int, box: Box, tint: int = WHITE) -> None:
        assert self._icon_batch, "this canvas was made without icons"
        self._draw_list.icons.append(_fitted(self._icon_batch, cell, box, tint))

    def text(
        self, text: str, at: Point, font: Font, color: int, align: Align = "left", room: float | None = None
    ) -> None:
        """If it is wider than `room`, it is cut short with an ellipsis."""
        pixel, text = self._view.pixel, text if room is None else font.fit(text, room)
        spot, font = (float(at[0]) / pixel, float(at[1]) / pixel), Font(font.name, font.size / pixel, font.bold)
        self._draw_list.glyphs.append(self._glyph_sheet.lay_out(text, spot, font, color, align))
        self._draw_list.texts.append((text, at))

    def text_lines(
        self, lines: Iterable[str], first: Point, pitch: float, font: Font, color: int, align: Align = "left"
    ) -> None:
        for number, line in enumerate(lines):
            self.text(line, (first[0], first[1] + number * pitch), font, color, align)

    def hotspot(self, box: Box, press: Callable[[Point], object] = lambda _: None, drags: bool = False) -> bool:
        """Take the clicks in `box` from whatever is beneath it, and tell whether the pointer is there."""
        self._draw_list.hotspots.append(Hotspot(box, press, drags))
        return self.pointer_in(box) is not None

    def pointer_in(self, box: Box) -> Point | None:
        """Where the pointer is on the canvas, if it is within `box`."""
        point = self.pointer and self.locate(self.pointer)
        return point if point and box.holds(point) else None

    def locate(self, point: Point) -> Point:
        """A point of the window, in the units of the canvas."""
        return point[0] / self._scale, point[1] / self._scale

    def hotspot_at(self, point: Point) -> Hotspot | None:
        return _topmost(self._draw_list.hotspots, self.locate(point))

    def draw(self) -> None:
        """What is painted after this can be drawn in turn, and covers all of it, text included."""
        view, draw_list = self._view, self._draw_list
        self._shape_batch.draw(np.frombuffer(b"".join(draw_list.boxes), SHAPE), view)
        for draw_picture in draw_list.pictures:
            draw_picture(view)
        self._shape_batch.draw(np.frombuffer(b"".join(draw_list.marks), SHAPE), view)
        if self._icon_batch:
            self._icon_batch.draw(np.frombuffer(b"".join(draw_list.icons), SPRITE), view)
        self._glyph_sheet.draw(
            b"".join(draw_list.glyphs), (self.area.width / view.pixel, self.area.height / view.pixel)
        )
        self._draw_list = DrawList.blank()._replace(texts=draw_list.texts, hotspots=draw_list.hotspots)

    def _pointer_over(self, draw_list: DrawList) -> Point | None:
        return self.pointer if self.pointer and _topmost(draw_list.hotspots, self.locate(self.pointer)) else None


def _topmost(hotspots: list[Hotspot], point: Point) -> Hotspot | None:
    return next((spot for spot in reversed(hotspots) if spot.box.holds(point)), None)


def _fitted(batch: SpriteBatch, cell: int, box: Box, tint: int) -> bytes:
    """The sprite that shows `cell` as large as fits in the middle of `box`."""
    extent = batch.atlas.extent(cell)
    scale = min(box.width / extent.width, box.height / extent.height)
    (x, y), (dx, dy) = box.center, extent.center
    return _pack_sprite(x - dx * scale, y - dy * scale, cell, scale, scale, 0, 0, tint, CLEAR)
