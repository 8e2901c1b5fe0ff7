"""Text, as a quad for each glyph, so that all of it is one draw call and a changed number costs microseconds."""

from bisect import bisect
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from arcade import resources
from arcade.gl import Context
from PIL import Image, ImageDraw, ImageFont

from .box import Box, Point, Viewport
from .instances import Instances
from .quads import GLYPH, packer

Align: TypeAlias = Literal["left", "center", "right"]

_LONGEST = 600  # characters of a text that are ever shown
_CAP_HEIGHT = 0.68  # share of a font's size
_MEASURED_AT = 96  # pixels; large enough that the rounding of each glyph's width does not add up
_SHEET = 2048  # pixels a side of the texture that holds the glyphs
_ANCHORS = {"left": 0, "center": 0.5, "right": 1}
_pack = packer(GLYPH)


class Font(NamedTuple):
    name: str  # one that Arcade brings: Liberation Sans, Liberation Serif or Liberation Mono
    size: float
    bold: bool = False

    def width(self, text: str) -> float:
        return _width(self.name, self.bold, text) * self.size

    def fit(self, text: str, room: float) -> str:
        """`text`, cut short with an ellipsis if it is wider than `room`."""
        text = text[:_LONGEST]
        if self.width(text) <= room:
            return text
        kept = bisect(range(len(text)), room, key=lambda end: self.width(text[: end + 1] + "…"))
        return text[:kept].rstrip() + "…"

    def wrap(self, text: str, room: float, most: int = _LONGEST) -> list[str]:
        """`text` as lines that fit in `room`. If there would be more than `most`, the last ends in an ellipsis."""
        lines: list[str] = []
        for word in text[:_LONGEST].split():
            if lines and self.width(f"{lines[-1]} {word}") <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(self.fit(word, room))
        if len(lines) > most > 0:
            lines[most - 1 :] = [self.fit(" ".join(lines[most - 1 :]), room)]
        return lines[: max(most, 0)]


@lru_cache(maxsize=64)
def _face(font: Font) -> ImageFont.FreeTypeFont:
    file = f"{font.name} {'Bold' if font.bold else 'Regular'}.ttf".replace(" ", "_")
    path = resources.resolve(f":system:fonts/ttf/Liberation/{file}")
    return ImageFont.truetype(path, font.size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _advance(font: Font, letter: str) -> float:
    return _face(font).getlength(letter)


@lru_cache(maxsize=4096)
def _width(name: str, bold: bool, text: str) -> float:
    font = Font(name, _MEASURED_AT, bold)
    return sum(_advance(font, letter) for letter in text) / _MEASURED_AT


def _tightened(advances: list[float], measured: list[float]) -> list[float]:
    """Rounding must not push a text out of its room, so the letters that it widened most give a pixel back."""
    excess = int(sum(advances) - sum(measured))
    if excess > 0:
        for index in sorted(range(len(advances)), key=lambda index: measured[index] - advances[index])[:excess]:
            advances[index] -= 1
    return advances


class Glyph(NamedTuple):
    left: float  # from the pen, on the baseline
    top: float
    width: float
    height: float
    u: int  # where it is on the sheet
    v: int
    advance: float


class GlyphSheet:
    """Draws each glyph onto a sheet when it is first asked for, and lays text out from those."""

    def __init__(self, ctx: Context) -> None:
        self._instances = Instances(ctx, "glyph", GLYPH)
        self._sheet = ctx.texture((_SHEET, _SHEET), components=1, filter=(ctx.NEAREST, ctx.NEAREST))
        self.clear()

    @property
    def is_full(self) -> bool:
        """Whether it is time to `clear`, as it is after a window has been dragged through many sizes."""
        return self._bottom > _SHEET // 2

    def clear(self) -> None:
        """Start a fresh sheet. Text that was laid out before this can no longer be drawn."""
        self._glyphs: dict[Font, dict[str, Glyph]] = {}
        self.lay_out = lru_cache(maxsize=2048)(self._lay_out)
        self._right = self._top = self._bottom = 0  # of the row that is being filled

    def _lay_out(self, text: str, at: Point, font: Font, color: int, align: Align) -> bytes:
        """`GLYPH` records that center capitals on the height of `at`, in pixels from the top left."""
        text = text[:_LONGEST]
        measured, font = [font.width(letter) for letter in text], Font(font.name, max(round(font.size), 1), font.bold)
        known = self._glyphs.setdefault(font, {})
        glyphs = [known.get(letter) or known.setdefault(letter, self._rasterize(font, letter)) for letter in text]
        *pens, length = accumulate(_tightened([glyph.advance for glyph in glyphs], measured), initial=0)
        x, y = round(at[0] - length * _ANCHORS[align]), round(at[1] + font.size * _CAP_HEIGHT / 2)
        return b"".join(
            _pack(x + round(pen) + left, y + top, width, height, u, v, color)
            for pen, (left, top, width, height, u, v, _) in zip(pens, glyphs, strict=True)
        )

    def draw(self, glyphs: bytes, size: Point) -> None:
        self._sheet.use(0)
        self._instances.load(np.frombuffer(glyphs, GLYPH))
        self._instances.draw(Viewport(Box(0, 0, *size), 1), sheet=0)

    def _rasterize(self, font: Font, letter: str) -> Glyph:
        left, top, right, bottom = map(int, _face(font).getbbox(letter, anchor="ls"))
        width, height = right - left, bottom - top
        if self._right + width > _SHEET:
            self._right, self._top = 0, self._bottom
        if letter.isspace() or not (0 < width <= _SHEET and 0 < height <= _SHEET - self._top):
            return Glyph(0, 0, 0, 0, 0, 0, _advance(font, letter))
        image = Image.new("L", (width, height))
        ImageDraw.Draw(image).text((-left, -top), letter, 255, _face(font), anchor="ls")
        u, v = self._right, self._top
        self._sheet.write(image.tobytes(), viewport=(u, v, width, height))
        self._right, self._bottom = u + width, max(self._bottom, v + height)
        return Glyph(left, top, width, height, u, v, _advance(font, letter))
