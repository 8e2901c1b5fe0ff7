"""Income, mines and army value over time, for each entrant and for winners and losers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple, TypeAlias

import numpy as np
from matplotlib.axes import Axes

from ....engine.ecs import Array
from ....engine.words import clock, counted
from .charts import clock_axis
from .findings import BLUE, GRAY, ORANGE, Gallery, Plot, Point
from .match_tallies import MEASURES, MatchHistory, ScenarioTallies

_TITLES = {"income": "Income, in gold a second", "mines": "Mines held", "army_value": "Army value, in gold"}
_COLORS = (BLUE, ORANGE, "#1f9470", "#b5487f", "#56b4e9", "#c9a800", "#6b4fa0", GRAY)
_MOST_BANDS = 4  # more would hide one another
_LEAST_GOING = 0.25  # of a curve's matches, below which it ends
_STEPS, _DOTS = 80, 3  # along a curve
_NARROW, _WIDE, _HEIGHT = 2.8, 4.2, 2.3  # inches, for three plots to a row and for two

_Sides: TypeAlias = list[tuple[MatchHistory, int]]
"""Matches, each with one of its sides."""


class Curve(NamedTuple):
    name: str
    replays: list[str]
    times: Array
    values: Array  # [match, measure, time], and NaN once that match is over


def history_galleries(scenario: ScenarioTallies) -> Iterator[Gallery]:
    """There are none for fights between different pairs of armies, whose mean would only show which end soonest."""
    histories = scenario.histories
    if len({history.armies for history in histories}) > 1 or not any(history.values.any() for history in histories):
        return
    caption = "Lines are means over the matches that are still on, and end when three in four are over."
    if len(histories) < scenario.matches:
        caption += f" They are from {len(histories):,} of the {scenario.matches:,} matches, drawn at random."
    caption += " Matches under different rules are pooled." * scenario.lengths.is_mixed
    entrants = by_entrant(scenario)
    if (count := len(entrants)) > len(_COLORS):
        ranked, half = sorted(entrants, key=lambda name: -_win_rate(entrants[name])), len(_COLORS) // 2
        entrants = {name: entrants[name] for name in ranked[:half] + ranked[-half:]}
        caption += f" Of {counted(count, 'entrant')}, the first {half} won most often and the others least."
    yield _gallery(f"{scenario.name}, by entrant", entrants, caption)
    if outcomes := by_outcome(histories):
        yield _gallery(f"{scenario.name}, by outcome", outcomes, "The same, without the draws.")


def by_entrant(scenario: ScenarioTallies) -> dict[str, _Sides]:
    """If all have one name, as in mirror matches, they go by their sides."""
    by_name, by_side = defaultdict[str, _Sides](list), defaultdict[str, _Sides](list)
    for history in scenario.histories:
        for side, name in enumerate(history.entrants):
            by_name[name + scenario.lengths.label(history.changes)].append((history, side))
            by_side[f"{name} as {history.side_names[side]}"].append((history, side))
    return by_name if len(by_name) > 1 else by_side


def by_outcome(histories: Sequence[MatchHistory]) -> dict[str, _Sides]:
    sides = [(one, side) for one in histories if one.winner is not None for side in range(len(one.entrants))]
    won = [(one, side) for one, side in sides if side == one.winner]
    lost = [(one, side) for one, side in sides if side != one.winner]
    return {"winners": won, "losers": lost} if won and lost else {}


def _win_rate(sides: _Sides) -> float:
    return fmean(history.winner == side for history, side in sides)


def curve_of(name: str, sides: _Sides) -> Curve:
    end = np.quantile([history.seconds for history, _ in sides], 1 - _LEAST_GOING)
    times = np.linspace(0, end, _STEPS, endpoint=False)
    values = np.empty((len(sides), len(MEASURES), _STEPS))
    for own, (history, side) in zip(values, sides, strict=True):
        sampled = history.period * np.arange(history.values.shape[-1])
        own[:] = [np.interp(times, sampled, samples) for samples in history.values[side]]
        own[:, times >= history.seconds] = np.nan
    return Curve(name, [history.replay for history, _ in sides], times, values)


def _gallery(title: str, groups: Mapping[str, _Sides], caption: str) -> Gallery:
    curves = [curve_of(name, sides) for name, sides in groups.items()]
    shown = [at for at in range(len(MEASURES)) if any(np.nansum(curve.values[:, at]) for curve in curves)]
    plots, width = [], _WIDE if len(shown) < len(MEASURES) or len(curves) > _MOST_BANDS else _NARROW
    for at in shown:
        dots = [list(_dots(curve, at, (number + 1) / (len(curves) + 1))) for number, curve in enumerate(curves)]
        draw, points = partial(_draw, curves, at, dots), [point for own in dots for point in own]
        plots.append(Plot(_TITLES[MEASURES[at]], draw, "", _HEIGHT, points, width))
    caption += " Bands hold the middle half of the matches." * (len(curves) <= _MOST_BANDS)
    return Gallery(title, plots, caption, dict(zip(groups, _COLORS, strict=False)))


def _dots(curve: Curve, measure: int, offset: float) -> Iterator[Point]:
    """Each gives the match that is nearest to the mean at its time. `offset` keeps those of different curves apart."""
    for dot in range(_DOTS):
        step = int((dot + offset) / _DOTS * _STEPS)
        time, values = curve.times[step], curve.values[:, measure, step]
        mean = float(np.nanmean(values))
        replay = curve.replays[np.nanargmin(np.abs(values - mean))]
        yield Point(time, mean, f"{curve.name} at {clock(time)}: {round(mean, 1):,.10g}", replay)


def _draw(curves: Sequence[Curve], measure: int, dots: Sequence[Sequence[Point]], chart: Axes) -> None:
    for curve, points, color in zip(curves, dots, _COLORS, strict=False):
        values = curve.values[:, measure]
        if len(curves) <= _MOST_BANDS:
            band = np.nanquantile(values, (0.25, 0.75), axis=0)
            chart.fill_between(curve.times, *band, color=color, alpha=0.16, linewidth=0)
        chart.plot(curve.times, np.nanmean(values, axis=0), color=color, linewidth=1.5)
        chart.plot([point.x for point in points], [point.y for point in points], "o", color=color, markersize=4)
    end = max(curve.times[-1] for curve in curves)
    clock_axis(chart, end, ticks=4)
    chart.yaxis.set_major_formatter("{x:,.10g}")
    chart.set(xlim=(0, end), ylim=(0, None), axisbelow=True)
    chart.grid(axis="y")
