"""The list of controls, as the rules bind them."""

from collections.abc import Callable

from ....engine.render.box import Box
from ....engine.words import spoken
from ..fonts import BODY, HEADING, SMALL, STRONG
from ..studio import Studio
from .widgets import plate, veil

_ROW = 30
_COLUMN = 390
_CAPS = {
    "EQUAL": "=",
    "PLUS": "+",
    "MINUS": "\N{MINUS SIGN}",
    "PERIOD": ".",
    "COMMA": ",",
    "ESCAPE": "Esc",
    "LEFT": "←",
    "RIGHT": "→",
    "UP": "↑",
    "DOWN": "↓",
    "PAGEUP": "PgUp",
    "PAGEDOWN": "PgDn",
}
_MOUSE = "Drag the field or touch the window's edge to move. The wheel zooms. Click or drag the minimap to go there."


def paint_keys(studio: Studio, close: Callable[[], None]) -> None:
    canvas, theme, keys = studio.canvas, studio.theme, studio.rules.viewer.keys
    actions = type(keys).model_fields
    rows = (len(actions) + 1) // 2
    box = Box.around(canvas.area.center, 2 * _COLUMN + 48, rows * _ROW + 112)
    veil(studio, 0.5)
    plate(studio, box, 0.97)
    canvas.hotspot(canvas.area, lambda _: close())
    canvas.text("Keys", (box.center[0], box.top + 30), HEADING, theme.accent, "center")
    for index, (action, field) in enumerate(actions.items()):
        left, y = box.left + 24 + index // rows * _COLUMN, box.top + 70 + index % rows * _ROW
        canvas.text((field.description or "").rstrip("."), (left + 132, y), BODY, theme.text)
        for name in _main_keys(getattr(keys, action)):
            label = STRONG.fit(_CAPS.get(name, spoken(name)), 48)
            cap = Box(left, y - 11, max(STRONG.width(label) + 12, 24), 22)
            canvas.box(cap, theme.raised, radius=4, stroke=theme.line, border=1)
            canvas.text(label, cap.center, STRONG, theme.text, "center")
            left = cap.right + 4
    canvas.text(_MOUSE, (box.center[0], box.bottom - 26), SMALL, theme.muted, "center")


def _main_keys(names: list[str]) -> list[str]:
    """The two that there is room for. The number pad's go without saying."""
    return ([name for name in names if not name.startswith("NUM_")] or names)[:2]
