"""Where units die on a map: all of them, and by team, by kind and by period."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm, to_rgb

from ....engine.ecs import Array
from ....engine.words import counted
from ....game.maps.landscape import Landscape
from ....game.model.quantities import TILE
from ....game.systems.casualties import death_grid
from .findings import Gallery, Plot, Point
from .match_tallies import THIRDS, MapDeaths, Square, Tally

_HEAT = LinearSegmentedColormap.from_list("heat", ["#ffd97000", "#fdb040cc", "#e8552dee", "#a1122f", "#4a0a2b"])
_FADE = 0.55  # of the terrain toward white, so that the deaths stand out
_ALONE, _ABREAST, _SMALL = 7.6, 4.2, 2.7  # inches across
_TALLEST = 5.2  # inches
_MOST_KINDS = 12
_LINKED_SQUARES = 3  # of each picture


class _Ground(NamedTuple):
    landscape: Landscape
    colors: Array  # [row, column, channel]


class _Deaths(NamedTuple):
    """Those of one picture."""

    title: str
    matches: int
    tally: Tally[Square]

    @property
    def most(self) -> float:
        """In a square, per match."""
        return max(self.tally.counts.values(), default=0) / self.matches


def death_galleries(on_map: MapDeaths) -> list[Gallery]:
    """First all the deaths, apart for each set of rules if there were exactly two, and then each way to split them."""
    lineup, rules = on_map.first.lineup, on_map.first.rules
    whole = [
        _Deaths(label.removeprefix(" (").removesuffix(")"), matches, tally)
        for label, matches, tally in on_map.of_all.shown()
    ]
    if not any(each.most for each in whole):
        return []
    with on_map.first.spec.start(rules) as match:
        landscape, terrains = match.stage.landscape, match.rules.look_of(match.stage.map).terrain.values()
    colors = np.array([to_rgb(terrain.color) for terrain in terrains])
    ground = _Ground(landscape, (colors + _FADE * (1 - colors))[landscape.tiles])
    caption = "Numbers mark castles, and diamonds mines. " * bool(landscape.sites) + "Rings mark the deadliest squares."
    rows, columns = landscape.tiles.shape
    plots = _plots(ground, whole, np.clip(_TALLEST * columns / rows, _ABREAST, _ALONE) if len(whole) == 1 else _ABREAST)
    return [Gallery(f"{lineup.scenario} on {lineup.map}", plots, caption), *_splits(on_map, ground)]


def _splits(on_map: MapDeaths, ground: _Ground) -> Iterator[Gallery]:
    teams, kinds, periods = on_map.parts.values()
    commonest = sorted(kinds, key=lambda kind: -kinds[kind].counts.total())
    left_out = f" Left out: the {counted(len(kinds) - _MOST_KINDS, 'kind')} that died least."
    for title, parts, names, remark in (
        ("By the team that lost them", teams, sorted(teams), ""),
        ("By kind", kinds, commonest[:_MOST_KINDS], left_out * (len(kinds) > _MOST_KINDS)),
        ("By period of their match", periods, [third for third in THIRDS if third in periods], ""),
    ):
        if pictures := [_Deaths(name, on_map.matches, parts[name]) for name in names]:
            scale = f"On one scale, whose darkest is {max(each.most for each in pictures):,.2g} in a square, per match."
            yield Gallery(title, _plots(ground, pictures, _SMALL), scale + remark)


def _plots(ground: _Ground, pictures: list[_Deaths], width: float) -> list[Plot]:
    most, (rows, columns) = max(each.most for each in pictures), ground.landscape.tiles.shape
    height, side = width * min(rows / columns, 1), death_grid(ground.landscape.tiles)[2]
    plots = []
    for each in pictures:
        matches = counted(each.matches, "match", "matches")
        points = [
            Point(
                min((column + 0.5) * side / TILE, columns),
                min((row + 0.5) * side / TILE, rows),
                f"{counted(count, 'death')} here in {matches}",
                each.tally.replays[column, row],
            )
            for (column, row), count in each.tally.counts.most_common(1 if width == _SMALL else _LINKED_SQUARES)
        ]
        draw = partial(_draw, ground, each, most, points, width != _SMALL)
        caption = f"{counted(each.tally.counts.total(), 'death')} in {matches}."
        plots.append(Plot(each.title, draw, caption, height, points, width))
    return plots


def _draw(ground: _Ground, deaths: _Deaths, most: float, points: list[Point], is_large: bool, chart: Axes) -> None:
    height, width = ground.landscape.tiles.shape
    chart.imshow(ground.colors, extent=(0, width, height, 0), interpolation="none")
    columns, rows, side = death_grid(ground.landscape.tiles)
    rates = [[deaths.tally.counts[column, row] / deaths.matches for column in range(columns)] for row in range(rows)]
    extent = (0, columns * side / TILE, rows * side / TILE, 0)
    heat = chart.imshow(rates, _HEAT, PowerNorm(0.5, 0, most), extent=extent, interpolation="bilinear")
    for site in ground.landscape.sites:
        at = site.x / TILE, site.y / TILE
        if site.team:
            box = {"boxstyle": "square,pad=0.3", "facecolor": "#2a2e36", "edgecolor": "white"}
            font = {"size": 10 if is_large else 7, "color": "white", "weight": "bold"}
            chart.text(*at, str(site.team), font, ha="center", va="center", bbox=box)
        else:
            chart.plot(*at, "D", color="white", markeredgecolor="#2a2e36", markersize=6 if is_large else 3)
    for point in points:
        chart.plot(point.x, point.y, "o", fillstyle="none", color="white", markersize=12 if is_large else 8)
    chart.set(xlim=(0, width), ylim=(height, 0))
    chart.set_axis_off()
    if is_large:
        bar = chart.inset_axes((1.02, 0, 0.022, 1))
        chart.figure.colorbar(heat, bar, label="deaths in a square, per match").ax.spines[:].set_visible(False)
