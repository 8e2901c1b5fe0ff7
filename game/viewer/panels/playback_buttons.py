"""Buttons for pause, step and speed over the timeline, and those for saving, branching and leaving at its end."""

from collections.abc import Callable, Mapping

from ....engine.render import Box
from ..assets.ui import SMALL, STRONG
from ..view.match_view import MatchView

_WIDTH = 256
_BUTTON = 32, 28
_LAGGING = 0.8  # share of the chosen speed under which the speed achieved is shown
_CORNER = {"Save": "save", "What if": "what_if", "Keys": "help", "Menu": "menu"}
_BACK_LABEL = "Back to the original"


def paint_playback_buttons(view: MatchView, actions: Mapping[str, Callable[[], None]], branch: str = "") -> None:
    """`branch` says what was changed, if the match is one."""
    playback = view.playback
    lags = playback.pace < playback.speed * _LAGGING and not playback.after.outcome
    reached = f"This machine reaches {float(f'{playback.pace:.1g}'):g}\N{MULTIPLICATION SIGN}"
    note = "Paused" if playback.paused else reached * lags
    if playback.is_halted and playback.is_live:
        note = "The match cannot go on from here"
    elif playback.has_run_out:
        note = "The recording stops here, before the match was over"
    view.ui.keep(_paint, view, note, branch, tuple(actions.items()), key=(playback.speed, playback.paused))


def _paint(view: MatchView, note: str, branch: str, presses: tuple[tuple[str, Callable[[], None]], ...]) -> None:
    ui, playback, actions = view.ui, view.playback, dict(presses)
    layout = ui.layout
    box = layout.buttons._replace(left=ui.area.center[0] - _WIDTH / 2, width=_WIDTH)
    ui.panel(box)
    back, pause, step, slower, faster = (Box(box.left + left, box.top + 6, *_BUTTON) for left in (6, 42, 78, 126, 218))
    ui.button(back, " ◄", actions["step_back"])
    _bar(view, back, -6)
    ui.button(pause, "►" if playback.paused else "", actions["pause"], primary=playback.paused)
    if not playback.paused:
        _bar(view, pause, -3.5)
        _bar(view, pause, 3.5)
    ui.button(step, "► ", actions["step"])
    _bar(view, step, 6)
    ui.button(slower, "\N{MINUS SIGN}", actions["slower"])
    ui.button(faster, "+", actions["faster"])
    speed = f"{playback.speed:g}\N{MULTIPLICATION SIGN}"
    ui.text(speed, ((slower.right + faster.left) / 2, box.center[1]), STRONG, ui.theme.accent, "center")

    row = layout.clear._replace(top=layout.clear.bottom - 26, height=24)
    if branch:
        _branch(view, row, branch, actions["original"])
    if note and not (branch and playback.paused):  # the lit button says as much
        _note(view, row._replace(top=row.top - 28 * bool(branch)), note)

    ui.panel(layout.corner)
    width, height = (layout.corner.width - 16) / 2, (layout.corner.height - 16) / 2
    for place, (label, action) in enumerate(_CORNER.items()):
        left, top = layout.corner.left + 6 + place % 2 * (width + 4), layout.corner.top + 6 + place // 2 * (height + 4)
        ui.button(Box(left, top, width, height), label, actions[action])


def _bar(view: MatchView, on: Box, offset: float) -> None:
    x, y = on.center
    view.ui.box(Box.around((x + offset, y), 3, 11), view.ui.theme.text, radius=1)


def _centered(view: MatchView, row: Box, width: float) -> Box:
    """A panel in the row, as near to the middle of the screen as it can be."""
    box = row._replace(left=min(view.ui.area.center[0] - width / 2, row.right - width), width=width)
    view.ui.panel(box)
    return box


def _note(view: MatchView, row: Box, text: str) -> None:
    box = _centered(view, row, SMALL.width(text) + 24)
    view.ui.text(text, box.center, SMALL, view.ui.theme.text, "center")


def _branch(view: MatchView, row: Box, label: str, go_back: Callable[[], None]) -> None:
    ui, wide = view.ui, SMALL.width(_BACK_LABEL) + 14
    label = SMALL.fit(label, row.width - wide - 22)
    box = _centered(view, row, SMALL.width(label) + wide + 22)
    ui.text(label, (box.left + 10, box.center[1]), SMALL, ui.theme.accent)
    ui.button(Box(box.right - wide - 3, box.top + 3, wide, box.height - 6), _BACK_LABEL, go_back, font=SMALL)
