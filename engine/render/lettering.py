"""Text. Laying a label out is slow, so one that is asked for again in the next frame is kept."""

from bisect import bisect
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import arcade
import pyglet
from pyglet.math import Mat4

from .box import Point
from .colors import channels

Align: TypeAlias = Literal["left", "center", "right"]

_LONGEST = 600  # characters of a text that are ever shown
_DPI = 72  # at which a font's size is in pixels
_CAP_HEIGHT = 0.68  # share of a font's size
_MEASURED_AT = 48  # pixels; large enough that the rounding of each glyph's width does not add up


class Font(NamedTuple):
    name: str
    size: float
    bold: bool = False

    @property
    def weight(self) -> str:
        return "bold" if self.bold else "normal"

    def width(self, text: str) -> float:
        return _width(self.name, self.weight, text) * self.size

    def fit(self, text: str, room: float) -> str:
        """`text`, cut short with an ellipsis if it is wider than `room`."""
        text = text[:_LONGEST]
        if self.width(text) <= room:
            return text
        kept = bisect(range(len(text)), room, key=lambda end: self.width(text[: end + 1] + "…"))
        return text[:kept].rstrip() + "…"

    def wrap(self, text: str, room: float) -> list[str]:
        """`text` as lines that fit in `room`."""
        lines: list[str] = []
        for word in text[:_LONGEST].split():
            if lines and self.width(f"{lines[-1]} {word}") <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(self.fit(word, room))
        return lines


@lru_cache(maxsize=4096)
def _width(name: str, weight: str, text: str) -> float:
    return pyglet.font.load(name, _MEASURED_AT, weight, dpi=_DPI).get_text_size(text)[0] / _MEASURED_AT


class Lettering:
    """The text of one frame, which `write` lists afresh before each `draw`."""

    def __init__(self) -> None:
        self._batch = pyglet.graphics.Batch()
        self._labels: dict[tuple[int, int, Font, Align], pyglet.text.Label] = {}
        self._written: dict[tuple[int, int, Font, Align], tuple[str, int]] = {}
        self._shown = self._written.copy()

    def write(self, text: str, at: Point, font: Font, color: int, align: Align) -> None:
        """Center capitals on the height of `at`, in pixels from the top left."""
        font = font._replace(size=round(font.size))
        self._written[round(at[0]), round(at[1] + font.size * _CAP_HEIGHT / 2), font, align] = text, color

    def draw(self, size: Point) -> None:
        for slot in self._labels.keys() - self._written.keys():
            self._labels.pop(slot).delete()
        for slot, (text, color) in self._written.items() - self._shown.items():
            x, y, font, align = slot
            if slot not in self._labels:
                style = {"font_name": font.name, "font_size": font.size, "weight": font.weight, "dpi": _DPI}
                label = pyglet.text.Label(
                    text, x, -y, anchor_x=align, color=channels(color), batch=self._batch, **style
                )
                self._labels[slot] = label
                continue
            if text != self._shown[slot][0]:
                self._labels[slot].text = text
            if color != self._shown[slot][1]:
                self._labels[slot].color = channels(color)
        self._shown, self._written = self._written, {}
        arcade.get_window().projection = Mat4.orthogonal_projection(0, size[0], -size[1], 0, -1, 1)
        self._batch.draw()
