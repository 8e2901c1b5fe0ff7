"""Over the card of a unit in a live match: the rows that lead out of its state, with the values in their conditions."""

import re

from ....engine.render import Box
from ....engine.words import counted, spoken
from ...generals.wording import number, plain
from ...match.live_rows import LiveRow, live_state
from ...systems.behavior import FAR
from ..assets.layout import GAP
from ..assets.ui import SMALL
from ..view.match_view import MatchView
from .scoreboard import clear_of_clock
from .side_buttons import teach_button_box

_LINE = 17
_CAPTION = 24
_NAMES = 150  # width of the column of rows' names
_MOST_LINES = 8


def paint_unit_rows(view: MatchView, card: Box) -> None:
    """They keep to the top, clear of the middle of the field, unless an overlay's legend is there."""
    ui, match, room = view.ui, view.playback.footage.match, clear_of_clock(view)
    if not (match and view.playback.is_live and (live := live_state(match, view.insight.picked)) and live.rows):
        return
    if (button := teach_button_box(view)) and button.left < card.right + GAP:
        room = room.indented(0, max(button.bottom + GAP - room.top, 0))
    free = min(int((card.top - GAP - room.top - _CAPTION - 6) // _LINE), _MOST_LINES)
    shown: list[tuple[LiveRow, list[str]]] = []
    height = _CAPTION + 6
    for row in live.rows:
        lines = SMALL.wrap(_with_values(row), card.width - _NAMES - 24, 3)
        if (free := free - len(lines)) < 0:
            break
        shown.append((row, lines))
        height += len(lines) * _LINE
    if not shown:
        return
    box = card._replace(top=card.top - GAP - height if view.insight.overlays else room.top, height=height)
    ui.panel(box, 0.95)
    left_out = len(live.rows) - len(shown)
    note = f"{counted(left_out, 'more row')} not shown" if left_out else ""
    inner = Box(box.left + 12, box.top, box.width - 24, height)
    y = ui.caption(inner, f"{plain(live.machine)}: ways out of {plain(live.state)}", _CAPTION, note).top + _LINE / 2
    for row, lines in shown:
        color = ui.theme.accent if row.holds else ui.theme.text
        ui.indicator(Box.around((inner.left + 4, y), 8, 8), row.holds, 4)
        label = f"{spoken(row.name)} \N{RIGHTWARDS ARROW} {plain(row.to)}"
        ui.text(label, (inner.left + 14, y), SMALL, ui.theme.muted, room=_NAMES - 20)
        ui.text_lines(lines, (inner.left + _NAMES, y), _LINE, SMALL, color)
        y += len(lines) * _LINE


def _with_values(row: LiveRow) -> str:
    """The condition as it was written, with the value of each name after it."""
    values = {name: "far" if value == FAR else number(value) for name, value in row.values.items()}
    return re.sub(r"\w+", lambda word: word[0] + (f" ({values[word[0]]})" if word[0] in values else ""), row.when)
