"""The parts that panels are made of."""

from collections.abc import Callable

from ....engine.render.box import Box, Point
from ....engine.render.colors import BLACK, WHITE, faded, mixed
from ..fonts import BODY, SMALL, STRONG
from ..resources import Resources

MARGIN = 12  # between a panel and the edge of the window
_LABEL = 56  # width of the label of a stepper
_LINE = 19  # height of a line of a paragraph


def plate(studio: Resources, box: Box, opacity: float = 0.93) -> None:
    """The background of a panel, which also keeps clicks from the field behind it."""
    canvas, theme = studio.canvas, studio.theme
    canvas.box(box._replace(top=box.top + 3), faded(BLACK, 0.45), radius=10, blur=16)
    canvas.box(box, faded(theme.panel, opacity), radius=8, stroke=theme.line, border=1)
    canvas.hotspot(box)


def veil(studio: Resources, opacity: float) -> None:
    """Dim the whole field."""
    studio.canvas.box(studio.canvas.area.grown(2), faded(studio.theme.backdrop, opacity))


def button(studio: Resources, box: Box, label: str, press: Callable[[], object], primary: bool = False) -> None:
    canvas, theme = studio.canvas, studio.theme
    fill = theme.accent if primary else theme.raised
    hovered = canvas.hotspot(box, lambda _: press())
    canvas.box(box, mixed(fill, WHITE, 0.14) if hovered else fill, radius=5)
    if label:
        canvas.text(label, box.center, STRONG, theme.panel if primary else theme.text, "center")


def meter(studio: Resources, box: Box, share: float, team: int) -> None:
    studio.canvas.box(box, faded(BLACK, 0.55), radius=3)
    if share > 0:
        swatch(studio, box._replace(width=max(box.width * share, box.height)), team)


def swatch(studio: Resources, box: Box, team: int) -> None:
    """A team's color, lightened and edged so that a dark one shows on a panel."""
    studio.canvas.box(box, studio.theme.bars[team], radius=3, stroke=studio.theme.inks[team], border=1)


def stepper(
    studio: Resources, box: Box, label: str, value: str, shift: Callable[[int], object], ink: int | None = None
) -> None:
    """A labeled value between two buttons, which call `shift` with -1 and 1."""
    canvas, theme, y = studio.canvas, studio.theme, box.center[1]
    canvas.text(BODY.fit(label, _LABEL - 6), (box.left, y), BODY, ink or theme.muted)
    well = Box(box.left + _LABEL, box.top, box.width - _LABEL, box.height)
    canvas.box(well, faded(BLACK, 0.3), radius=5)
    canvas.text(STRONG.fit(value, well.width - 2 * box.height), well.center, STRONG, theme.text, "center")
    earlier = well._replace(width=box.height)
    button(studio, earlier, "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}", lambda: shift(-1))
    later = earlier._replace(left=well.right - box.height)
    button(studio, later, "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}", lambda: shift(1))


def paragraph(studio: Resources, box: Box, text: str, color: int) -> None:
    """As many lines of `text` as fit."""
    lines, room = BODY.wrap(text, box.width), int(box.height // _LINE)
    if len(lines) > room > 0:
        lines[room - 1 :] = [BODY.fit(" ".join(lines[room - 1 :]), box.width)]
    for index, line in enumerate(lines[:room]):
        studio.canvas.text(line, (box.left, box.top + (index + 0.5) * _LINE), BODY, color)


def caption(studio: Resources, box: Box, title: str, height: float, note: str = "") -> Box:
    """A small heading across the top of a box, with a note at its end. Returns the rest of the box."""
    canvas, theme, y = studio.canvas, studio.theme, box.top + height / 2 + 1
    font = SMALL._replace(size=10, bold=True)
    title = font.fit(title.upper(), box.width - SMALL.width(note) - 8)
    canvas.text(title, (box.left, y), font, theme.muted)
    canvas.text(note, (box.right, y), SMALL, theme.muted, "right")
    left, right = box.left + font.width(title) + 8, box.right - SMALL.width(note) - 8 * bool(note)
    canvas.box(Box(left, y, max(right - left, 0), 1), faded(theme.line, 0.7))
    return Box(box.left, box.top + height, box.width, box.height - height)


def closer(studio: Resources, at: Point, press: Callable[[], object]) -> None:
    hovered = studio.canvas.hotspot(Box.around(at, 22, 22), lambda _: press())
    ink = studio.theme.text if hovered else studio.theme.muted
    studio.canvas.text("\N{MULTIPLICATION SIGN}", at, BODY._replace(size=20), ink, "center")
