"""The result panel: who won and why, with graphs of how it went and each team's totals."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain

from ....engine.render import Box
from ....engine.words import brief, counted, spoken
from ...model.frame import Outcome, Standing
from ...story.result_text import headline, result_sentences
from ...story.sides import sides_in
from ..assets.layout import GAP
from ..assets.ui import BANNER, BODY, LINE, SMALL, STRONG, Ui
from ..state.endless_matches import Channel
from ..view.match_view import MatchView
from .graphs import paint_graph
from .portraits import general_name, paint_portrait

_WIDTH = 850
_PAD = 26
_ROW = 22
_COLUMN = 58
_PORTRAIT = 50
_SCORE_WIDTH = 250
_SCORE_ROWS = 8
_GRAPH_HEIGHTS = 84, 170


def paint_result(view: MatchView, outcome: Outcome, buttons: Mapping[str, Callable[[], None]]) -> None:
    ui, frame, channel = view.ui, view.playback.after, view.channel
    ending, *reasons = result_sentences(view.stage, frame, outcome, view.playback.story.history)
    story = [ending, *BODY.wrap(" ".join(reasons), _WIDTH - 2 * _PAD)[:2]]
    rows = max(len(frame.teams), min(len(channel.table()), _SCORE_ROWS) if channel else 0)
    above, table_height, below = 74 + len(story) * LINE, (rows + 1) * _ROW + GAP, 66
    spare = ui.area.height - 2 * GAP - above - table_height - below
    graph_height = min(max(spare, _GRAPH_HEIGHTS[0]), _GRAPH_HEIGHTS[1])
    box = ui.dialog(_WIDTH, above + graph_height + table_height + below, dimming=0.4)
    inner, middle = box._replace(left=box.left + _PAD, width=box.width - 2 * _PAD), box.center[0]

    title = BANNER.fit(headline(view.stage, outcome), inner.width)
    ui.text(title, (middle, box.top + 36), BANNER, ui.theme.team_text[outcome.winner or 0], "center")
    beside = Box(middle - BANNER.width(title) / 2 - _PORTRAIT - 14, box.top + 10, _PORTRAIT, _PORTRAIT)
    if len(outcome.winners) == 1 and beside.left >= inner.left:
        (winner,) = outcome.winners
        paint_portrait(ui, view.stage.rules, frame.teams[winner - 1].general, winner, beside, _PORTRAIT)
    for number, line in enumerate(story):
        ui.text(line, (middle, box.top + 73 + number * LINE), BODY if number else STRONG, ui.theme.text, "center")

    has_income = view.playback.story.history.until(frame.seconds)["income"].any()
    measures = ["share", "army", "income"] if has_income else ["share", "army"]
    graphs = inner._replace(top=box.top + above, height=graph_height)
    for measure, cell in zip(measures, graphs.columns(len(measures), 18), strict=True):
        paint_graph(view, cell, measure, timed=True)

    table = inner._replace(top=graphs.bottom + GAP, height=_ROW)
    if channel:
        _score(view, table._replace(left=table.right - _SCORE_WIDTH, width=_SCORE_WIDTH), channel)
    _teams(view, table._replace(width=table.width - (_SCORE_WIDTH + _PAD) * bool(channel)), outcome)
    ui.button_row(inner._replace(top=box.bottom - 54, height=36), buttons, 10)


def _teams(view: MatchView, header: Box, outcome: Outcome) -> None:
    ui, teams = view.ui, view.playback.after.teams
    _numbers(ui, header, list(_totals(teams[0])), heading=True)
    for place, team in enumerate(chain.from_iterable(sides_in(view.stage)), 1):
        row, standing = header._replace(top=header.top + place * _ROW), teams[team - 1]
        y = row.center[1]
        _numbers(ui, row, list(_totals(standing).values()), stressed=team in outcome.winners)
        ui.swatch(Box.around((row.left + 14, y), 12, 12), team)
        ui.text(ui.theme.names[team], (row.left + 28, y), STRONG, ui.theme.team_text[team], room=66)
        rules, faction = view.stage.rules, view.stage.factions[team - 1]
        notes = [general_name(rules, standing.general), *([spoken(faction)] if faction else [])]
        rest = paint_portrait(ui, rules, standing.general, team, row.indented(100), _ROW - 2)
        room = rest.width - 10 - len(_totals(standing)) * _COLUMN
        ui.text(" · ".join(notes), (rest.left, y), BODY, ui.theme.muted, room=room)


def _totals(standing: Standing) -> dict[str, str]:
    totals = {"Army": brief(standing.army), "Fallen": brief(standing.losses)}
    if (castle := standing.castle_health) is not None:
        totals |= {"Mines": str(standing.mines), "Gold": brief(standing.gold), "Castle": f"{castle:.0%}"}
    return totals


def _score(view: MatchView, header: Box, channel: Channel) -> None:
    ui = view.ui
    ui.text(counted(channel.played, "match", "matches"), (header.left + 8, header.center[1]), SMALL, ui.theme.accent)
    _numbers(ui, header, ["Won", "Drawn", "Lost"], heading=True, pitch=46)
    for place, (general, record) in enumerate(channel.table()[:_SCORE_ROWS], 1):
        row = header._replace(top=header.top + place * _ROW)
        _numbers(ui, row, [brief(count) for count in record], stressed=place == 1, pitch=46)
        ui.text(general_name(view.stage.rules, general), (row.left + 8, row.center[1]), BODY, ui.theme.text, room=100)


def _numbers(
    ui: Ui, row: Box, cells: Sequence[str], heading: bool = False, stressed: bool = False, pitch: int = _COLUMN
) -> None:
    if stressed:
        ui.box(row, ui.theme.raised, radius=5)
    font, color = (SMALL, ui.theme.muted) if heading else (STRONG if stressed else BODY, ui.theme.text)
    for place, cell in enumerate(reversed(cells)):
        ui.text(cell, (row.right - 10 - place * pitch, row.center[1]), font, color, "right")
