"""Buttons for pause, step and speed over the timeline, and those for saving, branching and leaving at its end."""

from collections.abc import Callable, Mapping

from ....engine.render.box import Box
from ..fonts import SMALL, STRONG
from ..match_view import MatchView
from .layout import lay_out
from .widgets import button, plate

_WIDTH = 256
_BUTTON = 32, 28
_LAGGING = 0.8  # share of the chosen speed under which the speed achieved is shown
_CORNER = {"Save": "save", "What if": "what_if", "Keys": "help", "Menu": "menu"}
_WAY_BACK = "Back to the original"


def paint_transport(show: MatchView, actions: Mapping[str, Callable[[], None]], branch: str = "") -> None:
    """`branch` says what was changed, if the match is one."""
    playback = show.playback
    lags = playback.pace < playback.speed * _LAGGING and not playback.after.outcome
    reached = f"This machine reaches {float(f'{playback.pace:.1g}'):g}\N{MULTIPLICATION SIGN}"
    note = "Paused" if playback.paused else reached * lags
    if playback.is_halted and playback.is_live:
        note = "The match cannot go on from here"
    elif playback.has_run_out:
        note = "The recording stops here, before the match was over"
    show.studio.canvas.keep(_paint, show, note, branch, tuple(actions.items()), key=(playback.speed, playback.paused))


def _paint(show: MatchView, note: str, branch: str, presses: tuple[tuple[str, Callable[[], None]], ...]) -> None:
    studio, playback, actions = show.studio, show.playback, dict(presses)
    canvas, theme, layout = studio.canvas, studio.theme, lay_out(studio)
    box = layout.buttons._replace(left=canvas.area.center[0] - _WIDTH / 2, width=_WIDTH)
    plate(studio, box)
    back, pause, step, slower, faster = (Box(box.left + left, box.top + 6, *_BUTTON) for left in (6, 42, 78, 126, 218))
    button(studio, back, " ◄", actions["step_back"])
    _bar(show, back, -6)
    button(studio, pause, "►" if playback.paused else "", actions["pause"], primary=playback.paused)
    if not playback.paused:
        _bar(show, pause, -3.5)
        _bar(show, pause, 3.5)
    button(studio, step, "► ", actions["step"])
    _bar(show, step, 6)
    button(studio, slower, "\N{MINUS SIGN}", actions["slower"])
    button(studio, faster, "+", actions["faster"])
    speed = f"{playback.speed:g}\N{MULTIPLICATION SIGN}"
    canvas.text(speed, ((slower.right + faster.left) / 2, box.center[1]), STRONG, theme.accent, "center")

    row = layout.clear._replace(top=layout.clear.bottom - 26, height=24)
    if branch:
        _branch(show, row, branch, actions["original"])
    if note and not (branch and playback.paused):  # the lit button says as much
        _note(show, row._replace(top=row.top - 28 * bool(branch)), note)

    plate(studio, layout.corner)
    width, height = (layout.corner.width - 16) / 2, (layout.corner.height - 16) / 2
    for place, (label, action) in enumerate(_CORNER.items()):
        left, top = layout.corner.left + 6 + place % 2 * (width + 4), layout.corner.top + 6 + place // 2 * (height + 4)
        button(studio, Box(left, top, width, height), label, actions[action])


def _bar(show: MatchView, on: Box, offset: float) -> None:
    x, y = on.center
    show.studio.canvas.box(Box.around((x + offset, y), 3, 11), show.studio.theme.text, radius=1)


def _centered(show: MatchView, row: Box, width: float) -> Box:
    """A plate in the row, as near to the middle of the screen as it can be."""
    box = row._replace(left=min(show.studio.canvas.area.center[0] - width / 2, row.right - width), width=width)
    plate(show.studio, box)
    return box


def _note(show: MatchView, row: Box, text: str) -> None:
    box = _centered(show, row, SMALL.width(text) + 24)
    show.studio.canvas.text(text, box.center, SMALL, show.studio.theme.text, "center")


def _branch(show: MatchView, row: Box, label: str, go_back: Callable[[], None]) -> None:
    canvas, theme, wide = show.studio.canvas, show.studio.theme, SMALL.width(_WAY_BACK) + 14
    label = SMALL.fit(label, row.width - wide - 22)
    box = _centered(show, row, SMALL.width(label) + wide + 22)
    canvas.text(label, (box.left + 10, box.center[1]), SMALL, theme.accent)
    way = Box(box.right - wide - 3, box.top + 3, wide, box.height - 6)
    button(show.studio, way, "", go_back)
    canvas.text(_WAY_BACK, way.center, SMALL, theme.text, "center")
