"""Under fog, the button that switches between the whole field and each team's view of it."""

from ....engine.render import CLEAR, Box
from ..assets.ui import SMALL
from ..view.match_view import MatchView

_SIZE = 104, 26
_RAISED = 52  # over the switches for the director and the sound


def paint_view_button(view: MatchView) -> None:
    if view.stage.rules.rules.fog:
        view.ui.keep(_paint, view, key=view.playback.team)


def _paint(view: MatchView) -> None:
    ui, row, team = view.ui, view.ui.layout.buttons, view.playback.team
    ui.panel(box := Box(row.left, row.bottom - _RAISED - _SIZE[1], *_SIZE))
    label = SMALL.fit(f"View: {ui.theme.names[team] if team else 'all'}", box.width - 16)
    ui.button(box.grown(-4), label, view.next_team_view, font=SMALL, color=ui.theme.team_text[team] if team else CLEAR)
