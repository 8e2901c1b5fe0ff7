"""Buttons for pause, step and speed, in the middle of the bottom edge."""

from collections.abc import Callable, Mapping

from ....engine.render.box import Box
from ..broadcast import Broadcast
from ..fonts import SMALL, STRONG
from .layout import lay_out
from .widgets import button, plate

_BUTTON = 32, 28
_LAGGING = 0.8  # share of the chosen speed under which the speed achieved is shown


def paint_transport(show: Broadcast, actions: Mapping[str, Callable[[], None]]) -> None:
    playback = show.playback
    lags = playback.pace < playback.speed * _LAGGING and not playback.after.outcome
    reached = f"This machine reaches {float(f'{playback.pace:.1g}'):g}\N{MULTIPLICATION SIGN}"
    note = "Paused" if playback.paused else reached * lags
    show.studio.canvas.keep(_paint, show, note, tuple(actions.items()), key=playback.speed)


def _paint(show: Broadcast, note: str, presses: tuple[tuple[str, Callable[[], None]], ...]) -> None:
    studio, playback, actions = show.studio, show.playback, dict(presses)
    canvas, theme, row = studio.canvas, studio.theme, lay_out(studio).buttons
    box = row._replace(left=canvas.area.center[0] - 110, width=220)
    plate(studio, box)
    pause, step, slower, faster = (Box(box.left + left, box.top + 6, *_BUTTON) for left in (6, 42, 90, 182))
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

    if note:
        _note(show, box, note)

    corner = Box(row.right - 136, box.top, 136, box.height)
    plate(studio, corner)
    button(studio, Box(corner.left + 6, pause.top, 60, pause.height), "Keys", actions["help"])
    button(studio, Box(corner.left + 70, pause.top, 60, pause.height), "Menu", actions["back"])


def _bar(show: Broadcast, on: Box, offset: float) -> None:
    x, y = on.center
    show.studio.canvas.box(Box.around((x + offset, y), 3, 11), show.studio.theme.text, radius=1)


def _note(show: Broadcast, above: Box, text: str) -> None:
    box = Box.around((above.center[0], above.top - 18), SMALL.width(text) + 24, 24)
    plate(show.studio, box)
    show.studio.canvas.text(text, box.center, SMALL, show.studio.theme.text, "center")
