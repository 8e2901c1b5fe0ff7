"""The candidates of a `tune` search, as a plot and in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..lab.report.findings import BLUE, GRAY, Plot
from .wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..lab.experiments.tuning import Candidate, Change


def worded(change: "Change") -> str:
    return ", ".join(f"{param.name} from {number(param.start)} to {number(value)}" for param, value in change.items())


def search_plot(trials: Sequence["Candidate"], chosen: "Change") -> Plot:
    def draw(chart: "Axes") -> None:
        for passed, color, label in ((False, GRAY, "fell short"), (True, BLUE, "passed")):
            shown = [each for each in trials if each.checks and each.passed == passed]
            chart.plot([each.size for each in shown], [each.miss for each in shown], "o", color=color, label=label)
        chart.set(xlabel="size of the change", ylabel="distance from the goals")
        chart.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return Plot("The search", draw, "Each dot is a candidate. The one wanted is the leftmost that passes.")
