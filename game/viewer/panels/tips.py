"""A few lines that show beside the pointer while it rests on something."""

from collections.abc import Sequence
from typing import NamedTuple

from ....engine.render import Box, Point
from ..assets.layout import MARGIN
from ..assets.ui import BOLD, SMALL, Ui

_WIDTH = 300  # at most
_LINE = 17
_PAD = 9


class Tip(NamedTuple):
    """It stands as a hotspot's action, so it is kept for as long as the panel that made it."""

    title: str
    lines: Sequence[str] = ()

    def __call__(self, _: Point) -> None:
        """A click does nothing."""


def paint_tip(ui: Ui) -> None:
    """Call it last: it covers all that has been painted."""
    spot = ui.pointer and ui.hotspot_at(ui.pointer)
    if not (spot and isinstance(tip := spot.press, Tip)):
        return
    room = ui.area.grown(-MARGIN)
    titles, lines = BOLD.wrap(tip.title, _WIDTH, 2), [part for line in tip.lines for part in SMALL.wrap(line, _WIDTH)]
    if len(lines) > (most := max(int((room.height - 2 * _PAD) // _LINE) - len(titles), 1)):
        lines[most - 1 :] = ["\N{HORIZONTAL ELLIPSIS}"]
    width = max([*map(BOLD.width, titles), *map(SMALL.width, lines)], default=0) + 2 * _PAD
    height = (len(titles) + len(lines)) * _LINE + _PAD
    box = Box(min(spot.box.left, room.right - width), min(spot.box.bottom + 4, room.bottom - height), width, height)
    ui.draw()
    ui.box(box, ui.theme.raised, radius=6, stroke=ui.theme.muted, border=1)
    left, top = box.left + _PAD, box.top + (_PAD + _LINE) / 2
    ui.text_lines(titles, (left, top), _LINE, BOLD, ui.theme.accent)
    ui.text_lines(lines, (left, top + len(titles) * _LINE), _LINE, SMALL, ui.theme.text)
