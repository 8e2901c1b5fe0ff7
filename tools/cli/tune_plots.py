"""The candidates of a `tune` search, as a plot and in words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...engine.words import counted
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, Plot
from .wording import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..lab.balance.screening import Candidate, Change

_MOST_PLOTTED = 20


def worded(change: "Change") -> str:
    return ", ".join(f"{param.name} from {number(param.start)} to {number(value)}" for param, value in change.items())


def search_plot(trials: Sequence["Candidate"], chosen: "Change") -> Plot:
    """A row for each candidate. Of many, it has the rules as they were, the one chosen, and then the closest."""
    played = [each for each in trials if each.checks]
    shown = sorted(played, key=lambda each: (each.change not in ({}, chosen), not each.passed, each.miss))
    rows = [_row(each, each.change == chosen) for each in sorted(shown[:_MOST_PLOTTED], key=lambda each: each.size)]
    caption = "The smallest change is at the top. Blue passed the screening, and gray fell short."
    if len(rows) < len(trials):
        caption += f" Left out: {counted(len(trials) - len(rows), 'candidate')} that came less close or broke a rule."
    plain = estimates_plot("The search", rows, mark=0, form="{:z.2f}", caption=caption)

    def draw(chart: "Axes") -> None:
        plain.draw(chart)
        chart.set(xlabel="distance from the goals", axisbelow=True)
        chart.grid(axis="y")

    return replace(plain, draw=draw, height=plain.height + 0.2)


def _row(candidate: "Candidate", is_chosen: bool) -> LabeledEstimate:
    """Its match is one behind a check that it missed, if there is one."""
    values = ", ".join(f"{param.name}={number(value)}" for param, value in candidate.change.items())
    worst = max(candidate.checks, key=lambda check: (check.verdict == "failed", check.shortfall != 0))
    label, miss = "the result: " * is_chosen + (values or "no change"), candidate.miss
    return LabeledEstimate(label, miss, (miss, miss), BLUE if candidate.passed else GRAY, worst.replay)
