"""The words that a clip lays over the field: where a cut has gone, and who won."""

from ....engine.render import Box
from ....engine.words import clock
from ...model.frame import Outcome
from ...story.place_names import Places
from ...story.result_text import ending, headline
from ..assets.layout import MARGIN
from ..assets.ui import BANNER, CLOCK, HEADING
from ..view.match_view import MatchView
from .cuts import Cut

_PAD = 18
_CAPTION_HEIGHT, _BANNER_HEIGHT = 46, 68
_ENDING_HEIGHT = 30


def caption_for(view: MatchView, cut: Cut) -> str:
    """A recent remark about something in view, or else the name of the place. It never tells of later events."""
    fresh = view.stage.rules.viewer.export.highlights.caption_seconds
    for remark in reversed(view.playback.story.remarks(cut.start - fresh, cut.start)):
        if remark.at and view.camera.visible.holds(remark.at):
            return remark.text
    place = Places(view.stage, view.readout).near(view.camera.center)
    return place[:1].upper() + place[1:]


def paint_caption(view: MatchView, text: str) -> None:
    ui, time = view.ui, clock(view.readout.seconds)
    indent = CLOCK.width(time) + 2 * _PAD
    text = HEADING.fit(text, _room(view).width - indent - _PAD)
    box = _panel(view, indent + (HEADING.width(text) + _PAD if text else 0), _CAPTION_HEIGHT)
    ui.text(time, (box.left + _PAD, box.center[1]), CLOCK, ui.theme.accent)
    ui.text(text, (box.left + indent, box.center[1]), HEADING, ui.theme.text)


def paint_winner(view: MatchView, outcome: Outcome) -> None:
    title = BANNER.fit(headline(view.stage, outcome), _room(view).width - 4 * _PAD)
    how = HEADING.fit(ending(view.stage, outcome), _room(view).width - 4 * _PAD)
    box = _panel(view, max(BANNER.width(title), HEADING.width(how)) + 4 * _PAD, _BANNER_HEIGHT + _ENDING_HEIGHT)
    (middle, _), ui = box.center, view.ui
    ui.text(title, (middle, box.top + _BANNER_HEIGHT / 2), BANNER, ui.theme.team_text[outcome.winner or 0], "center")
    ui.text(how, (middle, box.top + _BANNER_HEIGHT + _ENDING_HEIGHT / 6), HEADING, ui.theme.text, "center")


def _panel(view: MatchView, width: float, height: float) -> Box:
    room = _room(view)
    box = Box(room.center[0] - width / 2, room.bottom - height, width, height)
    view.ui.panel(box)
    return box


def _room(view: MatchView) -> Box:
    """The middle of the canvas, as far as no panel covers it."""
    area, clear = view.ui.area, view.camera.uncovered
    side = max(clear.left, 1 - clear.right)
    return Box(side * area.width, 0, (1 - 2 * side) * area.width, clear.bottom * area.height).grown(-MARGIN)
