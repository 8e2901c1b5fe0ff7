"""The plot of estimates with their intervals, which several commands draw."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ....engine.words import clock
from .findings import BLUE, GRAY, Plot, Point

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROW, _MARGINS = 0.34, 0.6  # inches
_ROUND_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 180, 300)


class LabeledEstimate(NamedTuple):
    label: str
    value: float
    interval: tuple[float, float]
    color: str = BLUE
    replay: str = ""


def estimates_plot(
    title: str,
    estimates: Sequence[LabeledEstimate],
    *,
    mark: float | None = None,
    form: str = "{:.0%}",
    caption: str = "",
) -> Plot:
    """A dot on a bar for each estimate, with a line down the page at `mark`. `form` words the numbers."""

    def draw(chart: "Axes") -> None:
        for row, (_, value, interval, color, _) in enumerate(estimates):
            chart.plot(interval, (row, row), color=color, alpha=0.35, linewidth=7, solid_capstyle="butt")
            chart.plot(value, row, "o", color=color)
        if mark is not None:
            chart.axvline(mark, color=GRAY, linestyle=":", linewidth=1, zorder=0)
        rows = range(len(estimates))
        chart.set_yticks(rows, [each.label for each in estimates])
        chart.use_sticky_edges = False  # or a bar that a caller adds would touch the labels
        chart.set_ylim(len(estimates) - 0.5, -0.5)
        chart.xaxis.set_major_formatter(lambda value, _: form.format(value))
        values = chart.secondary_yaxis("right")
        values.set_yticks(rows, [form.format(each.value) for each in estimates])
        for axes, side in ((chart, "left"), (values, "right")):
            axes.tick_params(axis="y", length=0)
            axes.spines[side].set_visible(False)

    points = [Point(each.value, row, each.label, each.replay) for row, each in enumerate(estimates) if each.replay]
    return Plot(title, draw, caption, _MARGINS + _ROW * len(estimates), points)


def clock_axis(chart: "Axes", seconds: float, ticks: int) -> None:
    """Show game time along the bottom, with at most so many round ticks in a span of `seconds`."""
    from matplotlib.ticker import MultipleLocator

    pace = seconds / ticks
    step = next((step for step in _ROUND_SECONDS if step > pace), 600 * (pace // 600 + 1))
    chart.xaxis.set_major_locator(MultipleLocator(step))
    chart.xaxis.set_major_formatter(lambda time, _: clock(max(time, 0)))


def shortened(text: str, longest: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= longest else f"{text[: longest - 1]}\N{HORIZONTAL ELLIPSIS}"
