"""Lines of each team's numbers over game time."""

import math

import numpy as np

from ....engine.ecs import Array
from ....engine.render import Box, circles, faded, lines
from ....engine.words import brief, clock
from ...story.stakes import stakes_of
from ..assets.ui import BOLD, SMALL
from ..view.match_view import MatchView
from .secrecy import is_secret

TITLES = {"army": "Army", "income": "Gold a second", "share": "Share of {}"}
_HEIGHT, _SHARE = 168, 0.47  # the most that the panel takes of its column
_LEAST_SPAN = 30  # seconds across a graph
_STEPS = {"army": 3, "income": 7, "share": 3}  # between two points of a line; income jumps as mines are fought over


def locate_graphs(view: MatchView) -> Box:
    column = view.ui.layout.left
    return column._replace(height=min(_HEIGHT, column.height * _SHARE))


def paint_graphs(view: MatchView) -> None:
    if "graphs" not in view.hidden:
        view.ui.keep(_paint, view, key=int(view.readout.seconds))


def _paint(view: MatchView) -> None:
    box = locate_graphs(view)
    view.ui.panel(box, 0.88)
    height = (box.height - 12) / 2
    shows_share = view.readout.teams[0].castle_health is None and not view.playback.sight
    for place, measure in enumerate(("army", "share" if shows_share else "income")):
        paint_graph(view, Box(box.left + 10, box.top + 3 + place * height, box.width - 20, height), measure)


def paint_graph(view: MatchView, box: Box, measure: str, timed: bool = False) -> None:
    """One of `TITLES`, from the start of the match to the moment that shows. If `timed`, its axis has both times."""
    ui, history = view.ui, view.playback.story.history
    teams = [team for team in range(1, len(view.readout.teams) + 1) if timed or not is_secret(view, team)]
    values = history.until(view.readout.seconds)[measure][:, np.subtract(teams, 1)]
    last = (len(values) - 1) * history.stride
    top = 1 if measure == "share" else round_up(float(values.max()))
    title = TITLES[measure].format(stakes_of(view.stage).measure)
    ui.text(title, (box.left, box.top + 10), BOLD, ui.theme.text, room=box.width - 60)
    if (
        timed
        or measure == "share"
        or not _legend(view, box._replace(height=20), dict(zip(teams, values[-1].tolist(), strict=True)))
    ):
        scale = "0 to 100%" if measure == "share" else f"0 to {brief(top)}"
        ui.text(scale, (box.right, box.top + 10), SMALL, ui.theme.muted, "right")
    inset = Box(box.left, box.top + 19, box.width, box.height - 19 - 16 * timed)
    ui.inset(inset, 4)
    ui.box(Box.around(inset.center, inset.width, 1), faded(ui.theme.line, 0.5))
    if timed:
        ui.text(clock(0), (inset.left, box.bottom - 6), SMALL, ui.theme.muted)
        ui.text(clock(view.readout.seconds), (inset.right, box.bottom - 6), SMALL, ui.theme.muted, "right")

    plot = inset.grown(-3)
    width = plot.width * last / max(last, 1 if timed else _LEAST_SPAN)
    values = _thinned(values, int(width / _STEPS[measure]) + 2)
    points = (plot.left + np.linspace(0, width, len(values))) + 1j * (plot.bottom - values.T / top * plot.height)
    if measure == "share":  # allies have one line, in which their colors run side by side
        for side in view.stage.alliances:
            points[np.subtract(side, 1)] += 2j * (np.arange(len(side)) - (len(side) - 1) / 2)[:, None]
    colors = np.array([ui.theme.team_text[team] for team in teams], np.uint32)
    ui.marks(lines(points[:, :-1], points[:, 1:], 2, fill=colors.repeat(len(values) - 1)))
    ui.marks(circles(points[:, -1].real, points[:, -1].imag, 2.4, fill=colors))


def _legend(view: MatchView, row: Box, latest: dict[int, float]) -> bool:
    """Each team's latest value in its color, if they fit."""
    widths = [BOLD.width(brief(value)) + 7 for value in latest.values()]
    if sum(widths) > row.width / 2:
        return False
    for place, (team, value) in enumerate(latest.items(), 1):
        at = row.right - sum(widths[place:]), row.center[1]
        view.ui.text(brief(value), at, BOLD, view.ui.theme.team_text[team], "right")
    return True


def _thinned(values: Array, most: int) -> Array:
    """At most so many rows: the first, the last, and averages between them."""
    if len(values) <= most:
        return values
    starts = np.linspace(0, len(values), most, endpoint=False).astype(int)
    means = np.add.reduceat(values, starts) / np.diff(starts, append=len(values))[:, None]
    means[[0, -1]] = values[[0, -1]]
    return means


def round_up(number: float) -> float:
    """The top of an axis.

    >>> round_up(0), round_up(43), round_up(61), round_up(10_000)
    (10, 50, 80, 10000)
    """
    unit = 10 ** math.floor(math.log10(max(number, 10)) - 1)
    return next(step * unit for step in (10, 15, 20, 30, 40, 50, 60, 80, 100) if step * unit >= number)
