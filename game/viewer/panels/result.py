"""Who won and why, with graphs of how it went and each team's totals."""

from collections.abc import Callable, Mapping, Sequence

from ....engine.render.box import Box
from ....engine.words import brief, counted
from ...model.frame import Outcome, Standing
from ...story.result_text import account, headline
from ..endless_matches import Channel
from ..fonts import BANNER, BODY, SMALL, STRONG
from ..match_view import MatchView
from .graphs import paint_graph
from .layout import GAP
from .widgets import button, plate, swatch, veil

_WIDTH = 850
_PAD = 26
_ROW = 22
_LINE = 19
_COLUMN = 58
_SCORE_WIDTH = 250
_SCORE_ROWS = 8
_GRAPH_HEIGHTS = 84, 170


def paint_verdict(show: MatchView, outcome: Outcome, buttons: Mapping[str, Callable[[], None]]) -> None:
    studio, frame, channel = show.studio, show.playback.after, show.channel
    canvas, theme = studio.canvas, studio.theme
    ending, *reasons = account(show.stage, frame, outcome, show.playback.chronicle.history)
    story = [ending, *BODY.wrap(" ".join(reasons), _WIDTH - 2 * _PAD)[:2]]
    rows = max(len(frame.teams), min(len(channel.table()), _SCORE_ROWS) if channel else 0)
    above, table_height, below = 74 + len(story) * _LINE, (rows + 1) * _ROW + GAP, 66
    spare = canvas.area.height - 2 * GAP - above - table_height - below
    graph_height = min(max(spare, _GRAPH_HEIGHTS[0]), _GRAPH_HEIGHTS[1])
    box = Box.around(canvas.area.center, _WIDTH, above + graph_height + table_height + below)
    inner, middle = box._replace(left=box.left + _PAD, width=box.width - 2 * _PAD), box.center[0]
    veil(studio, 0.4)
    plate(studio, box, 0.97)

    title = BANNER.fit(headline(show.stage, outcome), inner.width)
    canvas.text(title, (middle, box.top + 36), BANNER, theme.inks[outcome.winner or 0], "center")
    for number, line in enumerate(story):
        canvas.text(line, (middle, box.top + 73 + number * _LINE), BODY if number else STRONG, theme.text, "center")

    has_income = show.playback.chronicle.history.until(frame.seconds)["income"].any()
    measures = ["share", "army", "income"] if has_income else ["share", "army"]
    graphs = inner._replace(top=box.top + above, height=graph_height)
    for measure, cell in zip(measures, _across(graphs, len(measures), 18), strict=True):
        paint_graph(show, cell, measure, timed=True)

    table = inner._replace(top=graphs.bottom + GAP, height=_ROW)
    if channel:
        _score(show, table._replace(left=table.right - _SCORE_WIDTH, width=_SCORE_WIDTH), channel)
    _teams(show, table._replace(width=table.width - (_SCORE_WIDTH + _PAD) * bool(channel)), outcome)
    cells = _across(inner._replace(top=box.bottom - 54, height=36), len(buttons), 10)
    for place, ((label, press), cell) in enumerate(zip(buttons.items(), cells, strict=True)):
        button(studio, cell, label, press, place == 0)


def _across(box: Box, count: int, gap: float) -> list[Box]:
    pitch = (box.width + gap) / count
    return [box._replace(left=box.left + place * pitch, width=pitch - gap) for place in range(count)]


def _teams(show: MatchView, header: Box, outcome: Outcome) -> None:
    canvas, theme, teams = show.studio.canvas, show.studio.theme, show.playback.after.teams
    _numbers(show, header, list(_totals(teams[0])), heading=True)
    for team, standing in enumerate(teams, 1):
        row = header._replace(top=header.top + team * _ROW)
        y = row.center[1]
        _numbers(show, row, list(_totals(standing).values()), stressed=team == outcome.winner)
        swatch(show.studio, Box.around((row.left + 14, y), 12, 12), team)
        canvas.text(STRONG.fit(theme.names[team], 66), (row.left + 28, y), STRONG, theme.inks[team])
        canvas.text(BODY.fit(standing.general, 120), (row.left + 100, y), BODY, theme.muted)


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


def _score(show: MatchView, header: Box, channel: Channel) -> None:
    canvas, theme = show.studio.canvas, show.studio.theme
    canvas.text(counted(channel.played, "match", "matches"), (header.left + 8, header.center[1]), SMALL, theme.accent)
    _numbers(show, header, ["Won", "Drawn", "Lost"], heading=True, pitch=46)
    for place, (general, record) in enumerate(channel.table()[:_SCORE_ROWS], 1):
        row = header._replace(top=header.top + place * _ROW)
        _numbers(show, row, [brief(count) for count in record], stressed=place == 1, pitch=46)
        canvas.text(BODY.fit(general, 100), (row.left + 8, row.center[1]), BODY, theme.text)


def _numbers(
    show: MatchView, row: Box, cells: Sequence[str], heading: bool = False, stressed: bool = False, pitch: int = _COLUMN
) -> None:
    canvas, theme = show.studio.canvas, show.studio.theme
    if stressed:
        canvas.box(row, theme.raised, radius=5)
    font, ink = (SMALL, theme.muted) if heading else (STRONG if stressed else BODY, theme.text)
    for place, cell in enumerate(reversed(cells)):
        canvas.text(cell, (row.right - 10 - place * pitch, row.center[1]), font, ink, "right")
