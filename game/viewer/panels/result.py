"""Who won and why, with graphs of how it went and each team's totals."""

from collections.abc import Callable, Mapping, Sequence

from ....engine.render.box import Box
from ....engine.words import brief, counted
from ...model.frame import Outcome, Standing
from ...story.result_text import account, headline
from ..assets.layout import GAP
from ..assets.ui import BANNER, BODY, SMALL, STRONG
from ..state.endless_matches import Channel
from ..view.match_view import MatchView
from .graphs import paint_graph

_WIDTH = 850
_PAD = 26
_ROW = 22
_LINE = 19
_COLUMN = 58
_SCORE_WIDTH = 250
_SCORE_ROWS = 8
_GRAPH_HEIGHTS = 84, 170


def paint_result(view: MatchView, outcome: Outcome, buttons: Mapping[str, Callable[[], None]]) -> None:
    ui, frame, channel = view.ui, view.playback.after, view.channel
    ending, *reasons = account(view.stage, frame, outcome, view.playback.chronicle.history)
    story = [ending, *BODY.wrap(" ".join(reasons), _WIDTH - 2 * _PAD)[:2]]
    rows = max(len(frame.teams), min(len(channel.table()), _SCORE_ROWS) if channel else 0)
    above, table_height, below = 74 + len(story) * _LINE, (rows + 1) * _ROW + GAP, 66
    spare = ui.area.height - 2 * GAP - above - table_height - below
    graph_height = min(max(spare, _GRAPH_HEIGHTS[0]), _GRAPH_HEIGHTS[1])
    box = Box.around(ui.area.center, _WIDTH, above + graph_height + table_height + below)
    inner, middle = box._replace(left=box.left + _PAD, width=box.width - 2 * _PAD), box.center[0]
    ui.dim(0.4)
    ui.panel(box, 0.97)

    title = BANNER.fit(headline(view.stage, outcome), inner.width)
    ui.text(title, (middle, box.top + 36), BANNER, ui.theme.team_text[outcome.winner or 0], "center")
    for number, line in enumerate(story):
        ui.text(line, (middle, box.top + 73 + number * _LINE), BODY if number else STRONG, ui.theme.text, "center")

    has_income = view.playback.chronicle.history.until(frame.seconds)["income"].any()
    measures = ["share", "army", "income"] if has_income else ["share", "army"]
    graphs = inner._replace(top=box.top + above, height=graph_height)
    for measure, cell in zip(measures, _across(graphs, len(measures), 18), strict=True):
        paint_graph(view, cell, measure, timed=True)

    table = inner._replace(top=graphs.bottom + GAP, height=_ROW)
    if channel:
        _score(view, table._replace(left=table.right - _SCORE_WIDTH, width=_SCORE_WIDTH), channel)
    _teams(view, table._replace(width=table.width - (_SCORE_WIDTH + _PAD) * bool(channel)), outcome)
    cells = _across(inner._replace(top=box.bottom - 54, height=36), len(buttons), 10)
    for place, ((label, press), cell) in enumerate(zip(buttons.items(), cells, strict=True)):
        ui.button(cell, label, press, place == 0)


def _across(box: Box, count: int, gap: float) -> list[Box]:
    pitch = (box.width + gap) / count
    return [box._replace(left=box.left + place * pitch, width=pitch - gap) for place in range(count)]


def _teams(view: MatchView, header: Box, outcome: Outcome) -> None:
    ui, teams = view.ui, view.playback.after.teams
    _numbers(view, header, list(_totals(teams[0])), heading=True)
    for team, standing in enumerate(teams, 1):
        row = header._replace(top=header.top + team * _ROW)
        y = row.center[1]
        _numbers(view, row, list(_totals(standing).values()), stressed=team == outcome.winner)
        view.ui.swatch(Box.around((row.left + 14, y), 12, 12), team)
        ui.text(STRONG.fit(ui.theme.names[team], 66), (row.left + 28, y), STRONG, ui.theme.team_text[team])
        ui.text(BODY.fit(standing.general, 120), (row.left + 100, y), BODY, ui.theme.muted)


def _totals(standing: Standing) -> dict[str, str]:
    totals = {"Army": brief(standing.army), "Fallen": brief(standing.losses)}
    if standing.castle_health is None:
        return totals
    return {
        **totals,
        "Mines": str(standing.mines),
        "Gold": brief(standing.gold),
        "Castle": f"{standing.castle_health:.0%}",
    }


def _score(view: MatchView, header: Box, channel: Channel) -> None:
    ui = view.ui
    ui.text(counted(channel.played, "match", "matches"), (header.left + 8, header.center[1]), SMALL, ui.theme.accent)
    _numbers(view, header, ["Won", "Drawn", "Lost"], heading=True, pitch=46)
    for place, (general, record) in enumerate(channel.table()[:_SCORE_ROWS], 1):
        row = header._replace(top=header.top + place * _ROW)
        _numbers(view, row, [brief(count) for count in record], stressed=place == 1, pitch=46)
        ui.text(BODY.fit(general, 100), (row.left + 8, row.center[1]), BODY, ui.theme.text)


def _numbers(
    view: MatchView, row: Box, cells: Sequence[str], heading: bool = False, stressed: bool = False, pitch: int = _COLUMN
) -> None:
    ui = view.ui
    if stressed:
        ui.box(row, ui.theme.raised, radius=5)
    font, color = (SMALL, ui.theme.muted) if heading else (STRONG if stressed else BODY, ui.theme.text)
    for place, cell in enumerate(reversed(cells)):
        ui.text(cell, (row.right - 10 - place * pitch, row.center[1]), font, color, "right")
