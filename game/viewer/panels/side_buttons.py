"""The buttons at the sides of the field: for the mind panel, for teaching, and the director and sound switches."""

from ....engine.render import Box
from ..assets.layout import GAP
from ..assets.ui import SMALL, STRONG, Action, Ui
from ..view.match_view import MatchView

_BUTTON = 136, 36
_SWITCH = 96, 18
_PAD = 4


def paint_mind_button(view: MatchView) -> None:
    column = view.ui.layout.right
    if not view.insight.is_mind_open:
        box = Box(column.right - _BUTTON[0], column.top, *_BUTTON)
        view.ui.keep(_framed_button, view.ui, box, "Generals' minds", view.insight.toggle_mind, key=None)


def teach_button_box(view: MatchView) -> Box | None:
    """While a match is paused, beside the mind panel or under the button that opens it."""
    column, frame = view.ui.layout.right, view.playback.after
    if not view.playback.paused or frame.outcome or not frame.teams[view.insight.general - 1].castle_health:
        return None
    if view.insight.is_mind_open:
        return Box(column.left - GAP - _BUTTON[0], column.top, *_BUTTON)
    return Box(column.right - _BUTTON[0], column.top + _BUTTON[1] + GAP, *_BUTTON)


def paint_teach_button(view: MatchView, teach: Action) -> None:
    if box := teach_button_box(view):
        _framed_button(view.ui, box, STRONG.fit(f"Teach {view.ui.theme.names[view.insight.general]}", 106), teach)


def paint_toggles(ui: Ui, *switches: tuple[str, bool, Action]) -> None:
    """A column of switches over the start of the timeline, each a name, whether it is on, and what a click does."""
    row, pitch = ui.layout.buttons, _SWITCH[1] + _PAD
    height = len(switches) * pitch + _PAD
    ui.panel(box := Box(row.left, row.bottom - height, _SWITCH[0] + 2 * _PAD, height))
    for index, (name, is_on, press) in enumerate(switches):
        ui.button(switch := Box(box.left + _PAD, box.top + _PAD + index * pitch, *_SWITCH), "", press)
        color, y = ui.theme.text if is_on else ui.theme.muted, switch.center[1]
        ui.indicator(Box.around((switch.left + 12, y), 9, 9), is_on, radius=5)
        ui.text(f"{name} {'on' if is_on else 'off'}", (switch.left + 23, y), SMALL, color)


def _framed_button(ui: Ui, box: Box, label: str, press: Action) -> None:
    ui.panel(box)
    ui.button(box.grown(-5), label, press)
