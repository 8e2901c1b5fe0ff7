"""The figures of a match's log: armies, mines, and each general's active behaviors."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from ....engine.ai.examples import Numbers
from ....engine.errors import InputError
from ....engine.io.files import replacing
from ....game.generals.brain import BEHAVIORS
from .charts import shortened
from .match_log import Log, TeamLog

SUFFIXES = (".png", ".svg", ".pdf")

_INK, _FAINT, _TRACK = "#2a2e36", "#7b818c", "#eff0f3"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # names come from mods, and may hold a $
    "font.size": 9,
    "text.color": _INK,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 10,
    "axes.edgecolor": _FAINT,
    "axes.labelcolor": _FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": _FAINT,
    "ytick.color": _FAINT,
    "ytick.labelcolor": _INK,
    "grid.color": _TRACK,
    "legend.frameon": False,
}
_WIDTH, _CHART, _LANE, _MARGIN = 11, 1.9, 0.36, 0.55  # inches
_DOTS_PER_INCH = 110
_PITCH = 1.25  # from one lane to the next, where an activation spans 1
_PALEST = 0.72  # luma
_LONGEST_NAME, _LONGEST_TITLE = 8, 50  # ems
_SLICES = 1_000  # of a long curve, which is more than the pixels across a chart


class _Lane(NamedTuple):
    label: str
    team: TeamLog
    behavior: str


def save_plot(log: Log, path: Path) -> None:
    save_figure(lambda: draw(log), path)


def save_figure(make: Callable[[], Figure], path: Path) -> None:
    """Make a figure in the lab's style, and write it."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the name of a plot must end in one of {', '.join(SUFFIXES)}")
    with plot_style(), replacing(path) as scratch:
        make().savefig(scratch, dpi=_DOTS_PER_INCH)


@contextmanager
def plot_style() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def draw(log: Log) -> Figure:
    """Two charts abreast: armies and mines, attack and defense, and then one for each general."""
    teams = log.teams
    start, end = min(team.curves["seconds"][0] for team in teams), max(team.curves["seconds"][-1] for team in teams)
    if start == end:  # a single moment is drawn as bars
        wide = {"seconds": np.array([start - 0.5, start + 0.5])}
        teams = [replace(team, curves={k: v.repeat(2) for k, v in team.curves.items()} | wide) for team in teams]
    heights = [_CHART, _LANE * len(teams), *[_LANE * len(BEHAVIORS)] * math.ceil(len(teams) / 2)]
    figure = Figure((_WIDTH, sum(heights) + _MARGIN * (len(heights) + 1)), layout="constrained")
    charts = figure.subplots(len(heights), 2, sharex=True, height_ratios=heights).ravel()
    army, mines, attack, defense, *generals = charts
    _draw_armies(army, teams)
    _draw_mines(mines, teams)
    _draw_lanes(attack, "Attack activation", [_Lane(_name(team), team, "attack_castle") for team in teams])
    _draw_lanes(defense, "Defense activation", [_Lane(_name(team), team, "defend_castle") for team in teams])
    for chart, team in zip(generals, teams, strict=False):
        title = f"{_name(team)}: {_blending(team)}"
        _draw_lanes(chart, title, [_Lane(behavior, team, behavior) for behavior in BEHAVIORS])
    for chart in generals[len(teams) :]:
        chart.remove()
    for chart in figure.axes:
        chart.tick_params(labelbottom=True)
    if start == end:
        army.set(xlim=(start - 1, start + 1), xticks=[start])
    else:
        army.set_xlim(0 if start < 2 else start, end)  # the log of a branch starts late
        army.ticklabel_format(axis="x", useOffset=False)
    for chart in figure.axes[-2:]:
        chart.set_xlabel("seconds")
    figure.suptitle(_fitted(log.match, _LONGEST_TITLE), x=0.008, ha="left", size=13, weight="bold")
    figure.legend(loc="outside lower center", ncols=min(len(teams), 4))
    return figure


def _draw_armies(chart: Axes, teams: Sequence[TeamLog]) -> None:
    """Each line is thinner than the one under it, so that equal armies both show."""
    for team, width in zip(teams, np.linspace(3, 1.2, len(teams)), strict=True):
        label = f" {_name(team)}"  # a legend leaves out a label that starts with _
        curve = _thinned(team.curves["seconds"], team.curves["army"])
        chart.step(*curve, where="post", color=_color(team), label=label, linewidth=width, marker=_marker(team))
    _count_up(chart, "Army size")


def _draw_mines(chart: Axes, teams: Sequence[TeamLog]) -> None:
    """Stacked, since the counts are small and lines would lie on one another."""
    seconds = np.unique(np.concatenate([team.curves["seconds"] for team in teams]))
    held = [np.interp(seconds, team.curves["seconds"], team.curves["mines"], right=0) for team in teams]
    kept = np.isin(seconds, np.concatenate([_thinned(seconds, top)[0] for top in np.cumsum(held, axis=0)]))
    seconds, held = seconds[kept], [counts[kept] for counts in held]
    chart.stackplot(seconds, held, colors=[_color(team) for team in teams], step="post", alpha=0.7, linewidth=0)
    _count_up(chart, "Mines held")


def _count_up(chart: Axes, title: str) -> None:
    chart.set(title=title, ylim=(0, 1.08 * max(1, chart.dataLim.ymax)), axisbelow=True)
    chart.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    chart.grid(axis="y")


def _draw_lanes(chart: Axes, title: str, lanes: Sequence[_Lane]) -> None:
    """A lane runs from 0 at its foot to 1 at its top, so no curve hides another."""
    feet = -_PITCH * np.arange(len(lanes))
    for foot, (_, team, behavior) in zip(feet, lanes, strict=True):
        seconds, top = _thinned(team.curves["seconds"], foot + team.curves[behavior].clip(0, 1))
        step = "post" if _is_stepped(team) else None
        chart.axhspan(foot, foot + 1, color=_TRACK, linewidth=0)
        chart.fill_between(seconds, foot, top, step=step, color=_color(team), alpha=0.45, linewidth=0)
        style = "steps-post" if step else "default"
        chart.plot(seconds, top, drawstyle=style, color=_color(team), linewidth=1, marker=_marker(team))
    chart.set_yticks(feet + 0.5, [lane.label for lane in lanes])
    chart.set(title=title, ylim=(feet[-1] - 0.15, 1.1))
    chart.tick_params(left=False)
    chart.spines["left"].set_visible(False)


def _thinned(seconds: Numbers, values: Numbers) -> tuple[Numbers, Numbers]:
    """Keep the first, lowest, highest and last point of each slice, which looks the same and draws quickly."""
    size = math.ceil(len(values) / _SLICES)
    slices = np.pad(values, (0, -len(values) % size), "edge").reshape(-1, size)
    kept = np.arange(0, len(values), size) + np.stack(
        np.broadcast_arrays(0, slices.argmin(1), slices.argmax(1), size - 1)
    )
    kept = np.unique(kept.clip(max=len(values) - 1))
    return seconds[kept], values[kept]


def _marker(team: TeamLog) -> str:
    """A team that fell at once has one point, which makes no line."""
    return "." if len(team.curves["seconds"]) == 1 else ""


def _blending(team: TeamLog) -> str:
    most_at_once = np.sum([team.curves[behavior] > 0 for behavior in BEHAVIORS], axis=0).max()
    return ("no behavior active", "one state at a time", "blended behaviors")[min(most_at_once, 2)]


def _color(team: TeamLog) -> tuple[float, float, float]:
    """The team's, darkened if it would not show on white."""
    red, green, blue = to_rgb(team.color)
    shade = _PALEST / max(0.299 * red + 0.587 * green + 0.114 * blue, _PALEST)
    return red * shade, green * shade, blue * shade


def _is_stepped(team: TeamLog) -> bool:
    return all(np.isin(team.curves[behavior], (0, 1)).all() for behavior in BEHAVIORS)


def _name(team: TeamLog) -> str:
    return f"{_fitted(team.general, _LONGEST_NAME)} (team {team.team})"


def _fitted(text: str, ems: int) -> str:
    """Shorten by width and not by count, since wide letters would leave the charts no room."""
    font, measure = FontProperties(size=1), text_to_path.get_text_width_height_descent
    tries = (shortened(text, length) for length in range(min(len(text), 3 * ems), 0, -1))
    return next((short for short in tries if measure(short, font, ismath=False)[0] <= ems), "")
