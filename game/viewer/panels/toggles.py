"""Switches for the director and for sound, which also show whether each is on."""

from collections.abc import Callable

from ....engine.render.box import Box
from ....engine.render.colors import CLEAR
from ..assets.ui import SMALL
from ..view.match_view import MatchView

_PAD = 4
_SWITCH = 96, 18


def paint_toggles(view: MatchView, *switches: tuple[str, bool, Callable[[], None]]) -> None:
    """A column of switches over the start of the timeline, each a name, whether it is on, and what a click does."""
    ui, (width, height) = view.ui, _SWITCH
    row = ui.layout.buttons
    left, bottom = row.left, row.bottom
    tall = len(switches) * (height + _PAD) + _PAD
    box = Box(left, bottom - tall, width + 2 * _PAD, tall)
    ui.panel(box)
    for index, (name, is_on, press) in enumerate(switches):
        switch = Box(left + _PAD, box.top + _PAD + index * (height + _PAD), width, height)
        ui.button(switch, "", press)
        color, y = ui.theme.text if is_on else ui.theme.muted, switch.center[1]
        indicator = Box.around((switch.left + 12, y), 9, 9)
        ui.box(indicator, ui.theme.accent if is_on else CLEAR, 5, ui.theme.accent if is_on else color, 1.2)
        ui.text(f"{name} {'on' if is_on else 'off'}", (switch.left + 23, y), SMALL, color)
