"""Switches for the director and for sound, which also show whether each is on."""

from collections.abc import Callable

from ....engine.render.box import Box
from ....engine.render.colors import CLEAR
from ..fonts import SMALL
from ..match_view import MatchView
from .layout import lay_out
from .widgets import button, plate

_PAD = 4
_SWITCH = 96, 18


def paint_booth(show: MatchView, *switches: tuple[str, bool, Callable[[], None]]) -> None:
    """A column of switches over the start of the timeline, each a name, whether it is on, and what a click does."""
    studio, (width, height) = show.studio, _SWITCH
    row = lay_out(studio).buttons
    left, bottom = row.left, row.bottom
    tall = len(switches) * (height + _PAD) + _PAD
    box = Box(left, bottom - tall, width + 2 * _PAD, tall)
    canvas, theme = studio.canvas, studio.theme
    plate(studio, box)
    for index, (name, is_on, press) in enumerate(switches):
        switch = Box(left + _PAD, box.top + _PAD + index * (height + _PAD), width, height)
        button(studio, switch, "", press)
        ink, y = theme.text if is_on else theme.muted, switch.center[1]
        lamp = Box.around((switch.left + 12, y), 9, 9)
        canvas.box(lamp, theme.accent if is_on else CLEAR, 5, theme.accent if is_on else ink, 1.2)
        canvas.text(f"{name} {'on' if is_on else 'off'}", (switch.left + 23, y), SMALL, ink)
