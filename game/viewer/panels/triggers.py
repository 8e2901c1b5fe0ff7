"""Under the clock: each team's scores, and banners of what triggers have just said."""

from ....engine.render import Box
from ....engine.words import brief, spoken
from ...story.commentary import Remark
from ..assets.layout import GAP
from ..assets.ui import BODY, BOLD, HEADING, MICRO, STRONG, Ui
from ..view.match_view import MatchView
from .economy import spendable
from .scoreboard import clear_of_clock, width_between_cards

_MOST_COUNTERS, _MOST_BANNERS, _MOST_LINES = 6, 3, 3
_PAD = 12
_ROW, _LINE = 20, 24
_LABEL_WIDTH, _CELL_WIDTH = 110, 64


def paint_triggers(view: MatchView) -> None:
    seconds, stays = view.readout.seconds, view.stage.rules.viewer.story.banner_seconds
    said = view.playback.story.sayings.between(seconds - stays, seconds, _MOST_BANNERS)
    if said or view.readout.teams[0].resources:
        view.ui.keep(_paint, view, tuple(said), key=([team.resources for team in view.readout.teams]))


def _paint(view: MatchView, said: tuple[Remark, ...]) -> None:
    ui, clear = view.ui, clear_of_clock(view)
    middle = ui.area.center[0]
    half = min(clear.right - middle, middle - clear.left)
    room = clear._replace(left=middle - half, width=2 * half)
    # Cards with an economy reach lower than the clock, and the scores go between them if they fit.
    fits = width_between_cards(view) >= _LABEL_WIDTH + len(view.readout.teams) * _CELL_WIDTH + 2 * _PAD
    below = _counters(view, room._replace(top=ui.layout.cards.bottom + GAP) if fits else room)
    room = room._replace(top=max(below.top, room.top))
    for remark in said:
        room = _banner(ui, room, remark)


def _counters(view: MatchView, room: Box) -> Box:
    """A row for each resource that the scenario pays, or that a team has. It returns the room that is left."""
    ui, teams, rules = view.ui, view.readout.teams, view.stage.rules
    paid = {name for row in rules.scenarios[view.stage.scenario].triggers.values() for name in row.pay}
    names = [name for name in teams[0].resources if name in paid or any(team.resources[name] for team in teams)]
    names = [name for name in names if name not in spendable(rules)]  # those are on the teams' cards
    if not (names := sorted(names, key=lambda name: name not in paid)[:_MOST_COUNTERS]):
        return room
    label = min(max(BODY.width(spoken(name)) for name in names), _LABEL_WIDTH)
    box = _panel(ui, room, label + len(teams) * _CELL_WIDTH, len(names) * _ROW)
    cells = box.indented(label).columns(len(teams), 0)
    for number, name in enumerate(names):
        y = box.top + (number + 0.5) * _ROW
        ui.text(spoken(name), (box.left, y), BODY, ui.theme.muted, room=label + 1)
        for team, (cell, standing) in enumerate(zip(cells, teams, strict=True), 1):
            text = _short(standing.resources[name])
            font = next((one for one in (STRONG, BOLD) if one.width(text) + 4 <= cell.width), MICRO)
            ui.text(text, (cell.right, y), font, ui.theme.team_text[team], "right", room=cell.width)
    return room.indented(0, box.height + _PAD + GAP)


def _short(stock: float) -> str:
    return f"{stock:z.2g}" if abs(stock) < 10 else "-" * (stock < 0) + brief(abs(stock))


def _banner(ui: Ui, room: Box, remark: Remark) -> Box:
    lines = HEADING.wrap(remark.text, room.width - 2 * _PAD, _MOST_LINES)
    box = _panel(ui, room, max(map(HEADING.width, lines), default=0), len(lines) * _LINE)
    color = ui.theme.team_text[remark.team] if remark.team else ui.theme.text
    for number, line in enumerate(lines):
        ui.text(line, (box.center[0], box.top + (number + 0.5) * _LINE), HEADING, color, "center")
    return room.indented(0, box.height + _PAD + GAP)


def _panel(ui: Ui, room: Box, width: float, height: float) -> Box:
    """A panel at the top of the room, round contents of this size. It returns their place."""
    width = min(width, room.width - 2 * _PAD)
    ui.panel(Box(room.center[0] - width / 2 - _PAD, room.top, width + 2 * _PAD, height + _PAD))
    return Box(room.center[0] - width / 2, room.top + _PAD / 2, width, height)
