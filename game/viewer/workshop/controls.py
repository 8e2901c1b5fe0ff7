"""Sliders, and cells that can be typed in."""

from collections.abc import Callable, Hashable

from ....engine.render.box import Box, Point
from ....engine.render.colors import BLACK, CLEAR, WHITE, faded, mixed
from ....engine.render.lettering import Font
from ....engine.words import spoken
from ...generals.wording import WORDINGS
from ..fonts import SMALL
from ..resources import Resources
from .cell_editor import Typist

PAD = 12  # inside a plate
CAPTION = 24
_KNOB = 12


def label_of(column: str) -> str:
    """An input, in the words of the mind panel."""
    return WORDINGS[column].label if column in WORDINGS else spoken(column)


def slider(studio: Resources, box: Box, value: float, slide: Callable[[float], object], ink: int) -> None:
    """From 0 to 1, in hundredths."""
    canvas, theme = studio.canvas, studio.theme
    track, share = Box.around(box.center, box.width - _KNOB, 4), min(max(float(value), 0), 1)

    def press(at: Point) -> None:
        slide(round((track.nearest(at)[0] - track.left) / track.width, 2))

    hovered = canvas.hotspot(box, press, drags=True)
    canvas.box(track, faded(BLACK, 0.55), radius=2)
    canvas.box(track._replace(width=track.width * share), ink, radius=2)
    knob = Box.around((track.left + track.width * share, box.center[1]), _KNOB, _KNOB)
    canvas.box(knob, WHITE if hovered else mixed(theme.muted, ink, share), _KNOB, theme.panel, 1.5)


def cell(
    studio: Resources, box: Box, typist: Typist, name: Hashable, value: str, accept: Callable[[str], object]
) -> None:
    """A click opens it, and `accept` gets what was typed."""
    canvas, theme = studio.canvas, studio.theme
    hovered, is_open = canvas.hotspot(box, lambda _: typist.open(name, accept)), typist.cell == name
    canvas.box(box, faded(BLACK, 0.35), 4, theme.accent if is_open else theme.line if hovered else CLEAR, 1)
    if is_open and typist.text:
        typed(studio, box, typist.text, SMALL)
    else:
        canvas.text(
            SMALL.fit(value, box.width - 6), box.center, SMALL, theme.muted if is_open else theme.text, "center"
        )


def typed(studio: Resources, box: Box, text: str, font: Font) -> None:
    """As much of the end of a text as fits, and a caret."""
    while font.width(text) > box.width - 8:
        text = text[1:]
    studio.canvas.text(text, box.center, font, studio.theme.text, "center")
    studio.canvas.box(
        Box.around((box.center[0] + font.width(text) / 2 + 1.5, box.center[1]), 1, 13), studio.theme.accent
    )
