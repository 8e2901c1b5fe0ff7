"""The latest remarks, newest first. A click on one takes the camera to its place."""

from functools import partial

from ....engine.render import WHITE, Box, Point, faded, mixed
from ....engine.words import clock
from ...story.commentary import Remark
from ...story.news import Importance
from ..assets.layout import GAP
from ..assets.ui import BOLD, SMALL
from ..view.match_view import MatchView
from .graphs import locate_graphs
from .secrecy import is_told

_LINE = 15
_PAD = 5
_MOST = 5
_FRESH = 0.25  # the share of its time on the screen in which a remark is at its brightest


def paint_commentary(view: MatchView) -> None:
    if "commentary" in view.hidden:
        return
    seconds, stays = view.readout.seconds, view.stage.rules.viewer.story.remark_seconds
    recent = view.playback.story.remarks(seconds - stays, seconds)
    remarks = [remark for remark in recent if is_told(view, remark)][: -_MOST - 1 : -1]
    fresh = sum(seconds - remark.seconds < stays * _FRESH for remark in remarks)
    view.ui.keep(_paint, view, tuple(remarks), fresh, key="graphs" in view.hidden)


def _paint(view: MatchView, remarks: tuple[Remark, ...], fresh: int) -> None:
    ui, column = view.ui, view.ui.layout.left
    top = column.top if "graphs" in view.hidden else locate_graphs(view).bottom + GAP
    for place, remark in enumerate(remarks):
        font, indent = BOLD if remark.importance is Importance.MAJOR else SMALL, 18 + SMALL.width(clock(remark.seconds))
        rows = font.wrap(remark.text, column.width - indent - _PAD)
        box = Box(column.left, top, column.width, len(rows) * _LINE + 2 * _PAD)
        if box.bottom > column.bottom:
            return
        is_hovered = ui.hotspot(box, partial(_go_to, view, remark)) and remark.at is not None
        is_lit = is_hovered or place < fresh
        fill = mixed(ui.theme.raised, WHITE, 0.08) if is_hovered else faded(ui.theme.panel, 0.93 if is_lit else 0.86)
        ui.box(box, fill, radius=5)
        ui.box(Box(box.left + 4, top + _PAD, 3, box.height - 2 * _PAD), ui.theme.team_text[remark.team], radius=1.5)
        y, color = top + _PAD + _LINE / 2, ui.theme.text if is_lit else mixed(ui.theme.text, ui.theme.muted, 0.6)
        ui.text(clock(remark.seconds), (box.left + 12, y), SMALL, ui.theme.muted)
        ui.text_lines(rows, (box.left + indent, y), _LINE, font, color)
        top = box.bottom + 3


def _go_to(view: MatchView, remark: Remark, _: Point) -> None:
    reach = view.stage.rules.viewer.story.commentary.reach
    view.glide_to(Box.around(remark.at, 2 * reach, reach * 1.4) if remark.at else view.camera.world)
