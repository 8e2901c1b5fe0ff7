"""The button that offers a lesson while a match is paused."""

from collections.abc import Callable

from ....engine.render.box import Box
from ..assets.ui import STRONG
from ..view.match_view import MatchView

_GAP = 8
_HEIGHT = 36


def paint_teach_button(view: MatchView, teach: Callable[[], None]) -> None:
    """Beside the mind panel, or under the button that opens it."""
    ui, team, frame = view.ui, view.insight.general, view.playback.after
    if not view.playback.paused or frame.outcome or not frame.teams[team - 1].castle_health:
        return
    column, label = ui.layout.right, STRONG.fit(f"Teach {ui.theme.names[team]}", 106)
    box = Box(column.right - 136, column.top + _HEIGHT + _GAP, 136, _HEIGHT)
    if view.insight.is_mind_open:
        box = box._replace(left=column.left - _GAP - box.width, top=column.top)
    ui.panel(box)
    ui.button(box.grown(-5), label, teach)
