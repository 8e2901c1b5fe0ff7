"""How long the matches of a scenario last."""

import math
from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ....engine.words import clock, counted
from .charts import clock_axis
from .findings import BLUE, Gallery, Plot, Point
from .match_tallies import ScenarioTallies, Tally

_MOST_BARS = 30
_WIDTH, _HEIGHT = 4.2, 2.0  # inches


def lengths_gallery(scenarios: list[ScenarioTallies]) -> Gallery:
    """A histogram for each, since a duel and a whole match have nothing to say of each other."""
    plots = []
    for scenario in scenarios:
        shown = scenario.lengths.shown()
        seconds = [length for _, _, lengths in shown for length in lengths.counts]
        step = (max(seconds) - min(seconds)) // min(2 * math.isqrt(scenario.matches), _MOST_BARS) + 1
        edges = range(min(seconds), max(seconds) + step + 1, step)
        for label, matches, lengths in shown:
            bars = _bars(lengths, edges)
            caption = counted(matches, "match", "matches") + ", under different rules" * scenario.lengths.is_mixed
            plots.append(Plot(scenario.name + label, partial(_draw, bars, edges), f"{caption}.", _HEIGHT, bars, _WIDTH))
    return Gallery("How long matches last", plots)


def _bars(lengths: Tally[int], edges: range) -> list[Point]:
    """The top of each."""
    bars = []
    for start in edges:
        if inside := [length for length in lengths.counts if start <= length < start + edges.step]:
            count = sum(lengths.counts[length] for length in inside)
            label = f"{counted(count, 'match', 'matches')} from {clock(start)} to {clock(start + edges.step)}"
            bars.append(Point(start + edges.step / 2, count, label, lengths.replays[inside[0]]))
    return bars


def _draw(bars: list[Point], edges: range, chart: Axes) -> None:
    middles, counts = [bar.x for bar in bars], [bar.y for bar in bars]
    chart.bar(middles, counts, 0.88 * edges.step, color=BLUE, alpha=0.55)
    chart.plot(middles, counts, "o", color=BLUE, markersize=3, clip_on=False)
    clock_axis(chart, edges[-1] - edges[0], ticks=6)
    chart.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    chart.set(xlabel="minutes and seconds of game time", ylabel="matches", xlim=(edges[0], edges[-1]), axisbelow=True)
    chart.grid(axis="y")
