"""What the workshop's panels share: sizes, labels, and cells that can be typed in."""

from collections.abc import Callable, Hashable

from ....engine.render import BLACK, CLEAR, Box, faded
from ....engine.render.lettering import Font
from ....engine.words import spoken
from ...generals.wording import WORDINGS
from ..assets.ui import SMALL, Ui
from .cell_editor import CellEditor

PAD = 12  # inside a panel
CAPTION = 24


def label_of(column: str) -> str:
    """An input, in the words of the mind panel."""
    return WORDINGS[column].label if column in WORDINGS else spoken(column)


def cell(ui: Ui, box: Box, editor: CellEditor, name: Hashable, value: str, accept: Callable[[str], object]) -> None:
    """A cell that a click opens for typing, after which `accept` gets what was typed."""
    hovered, is_open = ui.hotspot(box, lambda _: editor.open(name, accept)), editor.cell == name
    ui.box(box, faded(BLACK, 0.35), 4, ui.theme.accent if is_open else ui.theme.line if hovered else CLEAR, 1)
    if is_open and editor.text:
        typed(ui, box, editor.text, SMALL)
    else:
        color = ui.theme.muted if is_open else ui.theme.text
        ui.text(value, box.center, SMALL, color, "center", room=box.width - 6)


def typed(ui: Ui, box: Box, text: str, font: Font) -> None:
    """As much of the end of a text as fits, and a caret."""
    while font.width(text) > box.width - 8:
        text = text[1:]
    ui.text(text, box.center, font, ui.theme.text, "center")
    ui.box(Box.around((box.center[0] + font.width(text) / 2 + 1.5, box.center[1]), 1, 13), ui.theme.accent)
