"""The page on which a diagram is drawn, with its title and legend, and the boxes, arrows and words on it."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Polygon

from ....engine.errors import InputError

# Lengths are in points, so that they compare with the sizes of type.
FONT_SIZE = 10
LETTER = complex(0.602 * FONT_SIZE, 1.5 * FONT_SIZE)  # of the monospaced font
INK, MUTED, FILL, ACCENT = "#22262e", "#6b7280", "#eef2f8", "#2f6fd0"

_MARGIN = 36
_LONGEST_NAME = 28
_MOST_PARTS = 500
_LARGEST = 3_000  # a bigger drawing is shrunk to this


class DiagramPage:
    def __init__(self, title: str, drawing: complex, legend: Sequence[str]) -> None:
        """The drawing reaches from 0 to `drawing`, downward. The legend's first line is a caption."""
        width = max(drawing.real, LETTER.real * max(map(len, [title * 2, *legend])))
        left, below = (drawing.real - width) / 2, drawing.imag + _MARGIN
        size = complex(width + 2 * _MARGIN, below + len(legend) * LETTER.imag + 3 * _MARGIN)
        self._scale = min(1, _LARGEST / max(size.real, size.imag))
        self.figure = Figure((size.real * self._scale / 72, size.imag * self._scale / 72))
        self._axes = axes = self.figure.add_axes((0, 0, 1, 1))
        axes.set(xlim=(left - _MARGIN, left - _MARGIN + size.real), ylim=(size.imag - 2 * _MARGIN, -2 * _MARGIN))
        axes.set_axis_off()
        self.write(complex(left, -1.3 * _MARGIN), title, 1.4, ha="left", weight="bold")
        for number, line in enumerate(legend):
            self.write(complex(left, below + number * LETTER.imag), line, ha="left", color=INK if number else MUTED)

    def write(self, at: complex, text: str, enlarged: float = 1, **style: object) -> None:
        usual = {"family": "DejaVu Sans Mono", "color": INK, "ha": "center", "va": "center", "parse_math": False}
        self._axes.text(at.real, at.imag, text, None, size=FONT_SIZE * enlarged * self._scale, **{**usual, **style})

    def box(self, center: complex, size: complex, outline: str = MUTED, fill: str = FILL) -> None:
        """An outline of another color is thicker too."""
        corner, shape = center - size / 2, "round,pad=0,rounding_size=9"
        style = {"edgecolor": outline, "linewidth": 1 if outline == MUTED else 2.2, "facecolor": fill}
        self._axes.add_patch(FancyBboxPatch((corner.real, corner.imag), size.real, size.imag, shape, **style))

    def arrow(self, curve: Sequence[complex], dashes: str = "-", color: str = MUTED) -> complex:
        """Returns the direction from its head back along it."""
        self._axes.plot([p.real for p in curve], [p.imag for p in curve], dashes, color=color, linewidth=1.1)
        back = (curve[-3] - curve[-1]) / abs(curve[-3] - curve[-1])
        head = [curve[-1] + back * offset for offset in (0, 10 + 4j, 10 - 4j)]
        self._axes.add_patch(Polygon([(p.real, p.imag) for p in head], color=color))
        return back


def check_size(key: str, count: int, parts: str) -> None:
    if count > _MOST_PARTS:
        raise InputError(f"{key}: is past the limit of {_MOST_PARTS} {parts} in a picture; leave out -o for the text")


def short_name(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."
