"""A general's name and portrait."""

from ....engine.render import CLEAR, Box
from ...rules.rulebook import Rulebook
from ..assets.ui import Ui

_GAP = 6


def general_name(rules: Rulebook, general: str) -> str:
    """The rules may lack it, as those of one match of a channel may lack an earlier match's."""
    return (general in rules.generals and rules.generals[general].display_name) or general


def paint_portrait(ui: Ui, rules: Rulebook, general: str, team: int, row: Box, side: float) -> Box:
    """A general's portrait, if it has one, at the left of a row, in its team's color. Returns the rest of the row."""
    if (sprite := rules.generals[general].portrait) is None:
        return row
    frame = Box(row.left, row.center[1] - side / 2, side, side)
    ui.box(frame, CLEAR, 2, ui.theme.team_text[team], 1.5)
    ui.icon(ui.atlas.clips[sprite]["idle"].first, frame.grown(-1), ui.theme.teams[team])
    return row.indented(side + _GAP)
