"""The latest remarks, newest first. A click on one takes the camera to its place."""

from functools import partial

from ....engine.render.box import Box, Point
from ....engine.render.colors import WHITE, faded, mixed
from ....engine.words import clock
from ...story.commentary import Remark
from ...story.news import Weight
from ..fonts import SMALL
from ..match_view import MatchView
from .graphs import locate_graphs
from .layout import GAP, lay_out

_LINE = 15
_PAD = 5
_MOST = 5
_MAJOR = SMALL._replace(bold=True)
_FRESH = 0.25  # the share of its time on the screen in which a remark is at its brightest


def paint_commentary(show: MatchView) -> None:
    if "commentary" in show.hidden:
        return
    seconds, stays = show.readout.seconds, show.stage.rules.viewer.story.remark_seconds
    remarks = show.playback.chronicle.remarks(seconds - stays, seconds)[: -_MOST - 1 : -1]
    fresh = sum(seconds - remark.seconds < stays * _FRESH for remark in remarks)
    show.studio.canvas.keep(_paint, show, tuple(remarks), fresh, key="graphs" in show.hidden)


def _paint(show: MatchView, remarks: tuple[Remark, ...], fresh: int) -> None:
    canvas, theme, column = show.studio.canvas, show.studio.theme, lay_out(show.studio).left
    top = column.top if "graphs" in show.hidden else locate_graphs(show).bottom + GAP
    for place, remark in enumerate(remarks):
        font, indent = _MAJOR if remark.weight is Weight.MAJOR else SMALL, 18 + SMALL.width(clock(remark.seconds))
        rows = font.wrap(remark.text, column.width - indent - _PAD)
        box = Box(column.left, top, column.width, len(rows) * _LINE + 2 * _PAD)
        if box.bottom > column.bottom:
            return
        is_hovered = canvas.hotspot(box, partial(_visit, show, remark)) and remark.at is not None
        is_lit = is_hovered or place < fresh
        fill = mixed(theme.raised, WHITE, 0.08) if is_hovered else faded(theme.panel, 0.93 if is_lit else 0.86)
        canvas.box(box, fill, radius=5)
        canvas.box(Box(box.left + 4, top + _PAD, 3, box.height - 2 * _PAD), theme.inks[remark.team], radius=1.5)
        y, ink = top + _PAD + _LINE / 2, theme.text if is_lit else mixed(theme.text, theme.muted, 0.6)
        canvas.text(clock(remark.seconds), (box.left + 12, y), SMALL, theme.muted)
        for number, row in enumerate(rows):
            canvas.text(row, (box.left + indent, y + number * _LINE), font, ink)
        top = box.bottom + 3


def _visit(show: MatchView, remark: Remark, _: Point) -> None:
    reach = show.stage.rules.viewer.story.commentary.reach
    show.glide_to(Box.around(remark.at, 2 * reach, reach * 1.4) if remark.at else show.camera.world)
