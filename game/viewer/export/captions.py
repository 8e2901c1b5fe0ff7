"""The words that a clip lays over the field: where a cut has leapt to, and who won."""

from ....engine.render.box import Box
from ....engine.words import clock
from ...model.frame import Outcome
from ...story.place_names import Places
from ...story.result_text import headline
from ..fonts import BANNER, CLOCK, HEADING
from ..match_view import MatchView
from ..panels.widgets import MARGIN, plate
from .cuts import Cut

_PAD = 18
_CAPTION_HEIGHT, _BANNER_HEIGHT = 46, 68


def caption_for(show: MatchView, cut: Cut) -> str:
    """Fresh news of something that is in view, or else where the view is. It gives away nothing that is to come."""
    fresh = show.stage.rules.viewer.export.highlights.caption_seconds
    for remark in reversed(show.playback.chronicle.remarks(cut.start - fresh, cut.start)):
        if remark.at and show.camera.visible.holds(remark.at):
            return remark.text
    place = Places(show.stage, show.readout).near(show.camera.center)
    return place[:1].upper() + place[1:]


def paint_caption(show: MatchView, text: str) -> None:
    canvas, theme, time = show.studio.canvas, show.studio.theme, clock(show.readout.seconds)
    indent = CLOCK.width(time) + 2 * _PAD
    text = HEADING.fit(text, _room(show).width - indent - _PAD)
    box = _plate(show, indent + (HEADING.width(text) + _PAD if text else 0), _CAPTION_HEIGHT)
    canvas.text(time, (box.left + _PAD, box.center[1]), CLOCK, theme.accent)
    canvas.text(text, (box.left + indent, box.center[1]), HEADING, theme.text)


def paint_winner(show: MatchView, outcome: Outcome) -> None:
    title = BANNER.fit(headline(show.stage, outcome), _room(show).width - 4 * _PAD)
    box = _plate(show, BANNER.width(title) + 4 * _PAD, _BANNER_HEIGHT)
    show.studio.canvas.text(title, box.center, BANNER, show.studio.theme.inks[outcome.winner or 0], "center")


def _plate(show: MatchView, width: float, height: float) -> Box:
    room = _room(show)
    box = Box(room.center[0] - width / 2, room.bottom - height, width, height)
    plate(show.studio, box)
    return box


def _room(show: MatchView) -> Box:
    """The middle of the canvas, as far as no panel covers it."""
    area, clear = show.studio.canvas.area, show.camera.uncovered
    side = max(clear.left, 1 - clear.right)
    return Box(side * area.width, 0, (1 - 2 * side) * area.width, clear.bottom * area.height).grown(-MARGIN)
