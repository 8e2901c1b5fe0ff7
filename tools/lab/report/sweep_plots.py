"""A sweep as a curve with its band, or as a heat map."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..experiments.metrics import Metric, MetricKind
from ..experiments.sweep import Axis, SweepPoint
from .charts import shortened
from .findings import BLUE, GRAY, Plot, Point

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LONGEST_LABEL = 60  # characters
_MOST_TICKS = 12
_MOST_WRITTEN = 150  # cells of a heat map that have room for their numbers
_CELL = 0.45  # inches across that a number needs
_DIVERGING = {MetricKind.WINS: (0, 1), MetricKind.BALANCE: (-1, 1)}


def curve(axis: Axis, metric: Metric, points: Sequence[SweepPoint]) -> Plot:
    values, intervals = zip(*(point.metrics[metric.name] for point in points), strict=True)

    def draw(chart: "Axes") -> None:
        chart.fill_between(axis.values, *np.transpose(intervals), color=BLUE, alpha=0.2, linewidth=0)
        chart.plot(axis.values, values, "o-", color=BLUE, markersize=4)
        if axis.current is not None and axis.values[0] <= axis.current <= axis.values[-1]:
            chart.axvline(axis.current, color=GRAY, linestyle=":", linewidth=1, label="now")
            chart.legend()
        chart.set_xlabel(_label(axis))
        chart.yaxis.set_major_formatter(lambda value, _: _figure(metric, value))

    links = [_link([axis], metric, point, x, y) for point, x, y in zip(points, axis.values, values, strict=True)]
    return Plot(_title(metric), draw, "The band is the 95% interval at each point.", 2.8, links)


def heat_map(axes: Sequence[Axis], metric: Metric, points: Sequence[SweepPoint]) -> Plot:
    down, across = axes
    grid = np.reshape([point.metrics[metric.name].value for point in points], (len(down.values), -1))

    def draw(chart: "Axes") -> None:
        least, most = _DIVERGING.get(metric.kind, (None, None))
        colors = "PuOr" if metric.kind in _DIVERGING else "Blues"
        image = chart.imshow(grid, cmap=colors, vmin=least, vmax=most, origin="lower", aspect="auto")
        for side, axis in ((chart.xaxis, across), (chart.yaxis, down)):
            ticks = range(0, len(axis.values), len(axis.values) // _MOST_TICKS + 1)
            side.set_ticks(ticks, [f"{axis.values[tick]:,.10g}" for tick in ticks])
            side.set_label_text(_label(axis))
        has_room = grid.size <= _MOST_WRITTEN and len(across.values) * _CELL <= chart.bbox.width / chart.figure.dpi
        for (row, column), value in np.ndenumerate(grid) if has_room else ():
            ink = "white" if np.mean(image.to_rgba(np.array([value]))[0, :3]) < 0.5 else "black"
            chart.text(column, row, _figure(metric, value), ha="center", va="center", color=ink, fontsize=8)
        chart.grid(visible=False)
        chart.figure.colorbar(image, ax=chart).ax.yaxis.set_major_formatter(lambda value, _: _figure(metric, value))

    squares = zip(points, np.ndindex(grid.shape), strict=True)
    links = [_link(axes, metric, point, column, row) for point, (row, column) in squares]
    return Plot(_title(metric), draw, height=4.8, points=links)


def _link(axes: Sequence[Axis], metric: Metric, point: SweepPoint, x: float, y: float) -> Point:
    where = ", ".join(f"{axis.name} = {value:,.10g}" for axis, value in zip(axes, point.at, strict=True))
    return Point(x, y, f"{where}: {_figure(metric, point.metrics[metric.name].value)}", point.replays[metric.name])


def _title(metric: Metric) -> str:
    return metric.label[0].upper() + metric.label[1:]


def _label(axis: Axis) -> str:
    return shortened(axis.name, _LONGEST_LABEL)


def _figure(metric: Metric, value: float) -> str:
    return f"{100 * value:z.3g}%" if metric.is_percent else f"{value:,.4g}"
