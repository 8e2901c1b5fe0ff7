"""A message over whatever is on the screen, such as what came of the modder's last save."""

import math
from dataclasses import dataclass

from ....engine.render import Box
from ..assets.layout import MARGIN
from ..assets.ui import BODY, LINE, STRONG, Ui

READING_SECONDS = 8  # for a notice with a path in it
_WIDTH = 760
_MOST_LINES = 8
_RISE = 32  # clear of the note over the buttons


@dataclass
class Notice:
    title: str
    details: str = ""
    seconds: float = math.inf  # for which it still shows
    is_error: bool = False


def paint_notice(ui: Ui, notice: Notice | None) -> None:
    if notice is None or notice.seconds <= 0:
        return
    room = min(_WIDTH, ui.area.width - 2 * MARGIN) - 32
    lines = [line for detail in notice.details.splitlines()[:_MOST_LINES] for line in BODY.wrap(detail, room)]
    if len(lines) > _MOST_LINES or notice.details.count("\n") >= _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["\N{HORIZONTAL ELLIPSIS} and more, which the terminal shows."]
    width = min(max([STRONG.width(notice.title), *map(BODY.width, lines)]), room) + 32
    height = 38 + len(lines) * LINE
    box = Box(ui.area.center[0] - width / 2, ui.layout.clear.bottom - _RISE - height, width, height)
    ui.panel(box, 1)
    color = ui.theme.alarm if notice.is_error else ui.theme.accent
    ui.text(notice.title, (box.left + 16, box.top + 19), STRONG, color, room=room)
    ui.text_lines(lines, (box.left + 16, box.top + 31 + LINE / 2), LINE, BODY, ui.theme.text)
