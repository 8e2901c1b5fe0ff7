"""The plots that every report has: where units die, and how long matches last."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgb
from matplotlib.ticker import MaxNLocator, MultipleLocator

from ....engine.words import clock, counted
from ....game.model.quantities import TILE
from ....game.systems.casualties import death_grid
from .findings import BLUE, GRAY, Plot
from .match_summary import DeathCounts, MapDeaths

_HEAT = LinearSegmentedColormap.from_list("heat", ["#ffd97000", "#fdb040cc", "#e8552dee", "#a1122f", "#4a0a2b"])
_FADE = 0.55  # of the terrain toward white, so that the deaths stand out
_MOST_BARS, _MOST_TICKS = 40, 10
_ROUND_SECONDS = (1, 2, 5, 10, 15, 30)
_HEIGHT_ALONE, _HEIGHT_ABREAST = 5.4, 2.8  # inches


def death_plots(maps: Iterable[MapDeaths]) -> list[Plot]:
    plots = [plot for on_map in maps for plot in _plots_of(on_map)]
    return [replace(plot, height=_HEIGHT_ABREAST if len(plots) > 1 else _HEIGHT_ALONE) for plot in plots]


def _plots_of(on_map: MapDeaths) -> Iterator[Plot]:
    """One, or one for each on the same scale if exactly two sets of rules were played there."""
    lineup = on_map.first.lineup
    has_sites = on_map.first.rules.scenarios[lineup.scenario].objects
    tallies = {f" ({changes})": tally for changes, tally in on_map.by_rules.items()}
    tallies = tallies if len(tallies) == 2 else {"": on_map.tally}
    if most := max(max(tally.deaths.values(), default=0) / tally.matches for tally in tallies.values()):
        for rules, tally in tallies.items():
            caption = (
                f"{counted(tally.deaths.total(), 'death')} in {counted(tally.matches, 'match', 'matches')}{rules}."
            )
            caption += " Numbers mark castles, and diamonds mines." if has_sites else ""
            yield Plot(f"{lineup.scenario} on {lineup.map}", partial(_draw_deaths, on_map, tally, most), caption)


def _draw_deaths(on_map: MapDeaths, tally: DeathCounts, most: float, chart: Axes) -> None:
    with on_map.first.spec.start(on_map.first.rules) as match:
        landscape, terrains = match.stage.landscape, match.rules.terrain.values()
    colors = np.array([to_rgb(terrain.look.color if terrain.look else GRAY) for terrain in terrains])
    height, width = landscape.tiles.shape
    chart.imshow((colors + _FADE * (1 - colors))[landscape.tiles], extent=(0, width, height, 0), interpolation="none")
    columns, rows, square = death_grid(landscape.tiles)
    rates = [[tally.deaths[column, row] / tally.matches for column in range(columns)] for row in range(rows)]
    extent = (0, columns * square / TILE, rows * square / TILE, 0)
    heat = chart.imshow(rates, _HEAT, PowerNorm(0.5, 0, most), extent=extent, interpolation="bilinear")
    for site in landscape.sites:
        at = site.x / TILE, site.y / TILE
        if site.team:
            box = {"boxstyle": "square,pad=0.35", "facecolor": "#2a2e36", "edgecolor": "white"}
            chart.text(*at, str(site.team), color="white", weight="bold", ha="center", va="center", bbox=box)
        else:
            chart.plot(*at, "D", color="white", markeredgecolor="#2a2e36")
    chart.set(xlim=(0, width), ylim=(height, 0))
    chart.set_axis_off()
    scale = chart.figure.colorbar(heat, chart.inset_axes((1.02, 0, 0.022, 1)), label="deaths in a square, per match")
    scale.ax.spines[:].set_visible(False)


def lengths_plot(lengths: Counter[int]) -> Plot:
    def draw(chart: Axes) -> None:
        shortest, longest = min(lengths), max(lengths)
        step = (longest - shortest) // min(2 * math.isqrt(lengths.total()), _MOST_BARS) + 1
        edges = list(range(shortest, longest + step + 1, step))
        chart.hist(list(lengths), edges, weights=list(lengths.values()), color=BLUE, rwidth=0.88)
        pace = (longest - shortest) / _MOST_TICKS
        chart.xaxis.set_major_locator(
            MultipleLocator(next((s for s in _ROUND_SECONDS if s > pace), 60 * (pace // 60 + 1)))
        )
        chart.xaxis.set_major_formatter(lambda seconds, _: clock(max(seconds, 0)))
        chart.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        chart.set(xlabel="minutes and seconds of game time", ylabel="matches", axisbelow=True)
        chart.grid(axis="y")

    return Plot("How long matches last", draw, height=2.2)
