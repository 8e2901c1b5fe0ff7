"""The plot of estimates with their intervals, which several commands draw."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from .findings import BLUE, GRAY, Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ROW, _MARGINS = 0.34, 0.6  # inches
_LONGEST_LABEL = 44  # characters


class LabeledEstimate(NamedTuple):
    label: str
    value: float
    interval: tuple[float, float]
    color: str = BLUE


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
        for row, (_, value, interval, color) in enumerate(estimates):
            chart.plot(interval, (row, row), color=color, alpha=0.35, linewidth=7, solid_capstyle="butt")
            chart.plot(value, row, "o", color=color)
        if mark is not None:
            chart.axvline(mark, color=GRAY, linestyle=":", linewidth=1, zorder=0)
        rows = range(len(estimates))
        chart.set_yticks(rows, [shortened(each.label, _LONGEST_LABEL) for each in estimates])
        chart.set_ylim(len(estimates) - 0.5, -0.5)
        chart.xaxis.set_major_formatter(lambda value, _: form.format(value))
        values = chart.secondary_yaxis("right")
        values.set_yticks(rows, [form.format(each.value) for each in estimates])
        for axes, side in ((chart, "left"), (values, "right")):
            axes.tick_params(axis="y", length=0)
            axes.spines[side].set_visible(False)

    return Plot(title, draw, caption, _MARGINS + _ROW * len(estimates))


def shortened(text: str, longest: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= longest else f"{text[: longest - 1]}\N{HORIZONTAL ELLIPSIS}"
