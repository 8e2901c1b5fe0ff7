"""The button that offers a lesson while a match is paused."""

from collections.abc import Callable

from ....engine.render.box import Box
from ..fonts import STRONG
from ..match_view import MatchView
from ..panels.layout import lay_out
from ..panels.widgets import button, plate

_GAP = 8
_HEIGHT = 36


def paint_invitation(show: MatchView, teach: Callable[[], None]) -> None:
    """Beside the mind panel, or under the button that opens it."""
    studio, team, frame = show.studio, show.insight.general, show.playback.after
    if not show.playback.paused or frame.outcome or not frame.teams[team - 1].castle_health:
        return
    column, label = lay_out(studio).right, STRONG.fit(f"Teach {studio.theme.names[team]}", 106)
    box = Box(column.right - 136, column.top + _HEIGHT + _GAP, 136, _HEIGHT)
    if show.insight.is_mind_open:
        box = box._replace(left=column.left - _GAP - box.width, top=column.top)
    plate(studio, box)
    button(studio, box.grown(-5), label, teach)
