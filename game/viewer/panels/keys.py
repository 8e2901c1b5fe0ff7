"""The help screen, which lists the keys as the rules bind them."""

import math
from collections.abc import Callable

from ....engine.render import Box
from ....engine.words import spoken
from ...model.viewer_rules.appearance import KeysRule
from ..assets.layout import MARGIN
from ..assets.ui import BODY, HEADING, SMALL, STRONG, Ui

_ROW, _LEAST_ROW = 28, 20
_COLUMN = 390
_FRAME = 48, 116  # width and height that are not for rows
_CAPS = {
    "EQUAL": "=",
    "PLUS": "+",
    "MINUS": "\N{MINUS SIGN}",
    "PERIOD": ".",
    "COMMA": ",",
    "BRACKETLEFT": "[",
    "BRACKETRIGHT": "]",
    "BACKSPACE": "Bksp",
    "ESCAPE": "Esc",
    "LEFT": "←",
    "RIGHT": "→",
    "UP": "↑",
    "DOWN": "↓",
    "PAGEUP": "PgUp",
    "PAGEDOWN": "PgDn",
}
_MOUSE = (
    "Click a unit, castle or mine to inspect it. Click or drag the minimap or the timeline to go there.",
    "Drag the field or touch the window's edge to move. The wheel zooms.",
)


def paint_keys(ui: Ui, keys: KeysRule, close: Callable[[], None]) -> None:
    actions = type(keys).model_fields
    room = ui.area.grown(-MARGIN)
    columns = max(math.ceil(len(actions) / ((room.height - _FRAME[1]) // _LEAST_ROW)), 2)
    rows = math.ceil(len(actions) / columns)
    column, row = min((room.width - _FRAME[0]) / columns, _COLUMN), min((room.height - _FRAME[1]) / rows, _ROW)
    box = ui.dialog(columns * column + _FRAME[0], rows * row + _FRAME[1], dimming=0.5)
    font, indent = BODY if column == _COLUMN else SMALL, min(column * 0.34, 118)
    ui.hotspot(ui.area, lambda _: close())
    ui.text("Keys", (box.center[0], box.top + 30), HEADING, ui.theme.accent, "center")
    for index, (action, field) in enumerate(actions.items()):
        left, y = box.left + 24 + index // rows * column, box.top + 62 + index % rows * row
        ui.text((field.description or "").rstrip("."), (left + indent, y), font, ui.theme.text, room=column - indent)
        for name in _main_keys(getattr(keys, action)):
            label = STRONG.fit(key_cap(name), 48)
            cap = Box(left, y - 9, max(STRONG.width(label) + 12, 24), 18)
            ui.box(cap, ui.theme.raised, radius=4, stroke=ui.theme.line, border=1)
            ui.text(label, cap.center, STRONG, ui.theme.text, "center")
            left = cap.right + 4
    ui.text_lines(_MOUSE, (box.center[0], box.bottom - 44), 18, SMALL, ui.theme.muted, "center")


def key_cap(name: str) -> str:
    """What is printed on a key, given its name in `arcade.key`."""
    return _CAPS.get(name, spoken(name.removeprefix("KEY_")))


def _main_keys(names: list[str]) -> list[str]:
    """The first two keys of an action. Those of the number pad are listed only if it has no others."""
    return ([name for name in names if not name.startswith("NUM_")] or names)[:2]
