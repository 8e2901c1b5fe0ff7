"""What `verify` and `tune` found of some goals, as words, tables and plots."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from ...engine.words import counted
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, ORANGE, Cell, Plot, ResultTable, Tone
from .adaptation_findings import adaptation_fields, adapted_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..lab.balance.checks import Check
    from ..lab.balance.verification import Verification

_TONES: dict[str, Tone] = {"met": "good", "failed": "bad", "open": "plain"}
_COLORS = {"met": BLUE, "failed": ORANGE, "open": GRAY}
_MOST_NAMED = 3
_NO_WINS = "nobody wins"


def played(found: "Verification") -> str:
    return f"{counted(found.matches, 'match', 'matches')} from seed {found.seed}"


def summary(found: "Verification") -> str:
    return " ".join(filter(None, [_verdict(found), adapted_text(found)]))


def _verdict(found: "Verification") -> str:
    total, failed, unsettled = len(found.checks), found.having("failed"), found.having("open")
    if failed:
        why = " The side decides too many matches for them to show how even the entrants are."
        why *= any(check.metric.endswith(".rivals") for check in failed)
        return f"{len(failed)} of {counted(total, 'check')} failed. {_named(failed)}{why}"
    if unsettled:
        tally = f"{len(unsettled)} of {counted(total, 'check')} stayed open"
        advice = "A wider range or a higher --matches may settle that."
        if any(check.wanted[0] == check.wanted[1] for check in unsettled):
            advice = "No number of matches can prove one exact value; give the range some width, as in [0, 0.02]."
        if any(not check.is_measured and _why_unmeasured(check) == _NO_WINS for check in unsettled):
            advice = "Every one of those matches was a draw; see whether the time limit is too short."
        return f"The goals are not shown to be met: {tally}. {_named(unsettled)} {advice}"
    return f"Every goal is met, in {counted(total, 'check')}."


def fields_of(found: "Verification") -> dict[str, Any]:
    checks = [
        asdict(one) | {"verdict": one.verdict, "value": one.value if one.is_measured else None} for one in found.checks
    ]
    return vars(found) | {"checks": checks, "adaptations": adaptation_fields(found)}


def table_of(title: str, found: "Verification") -> ResultTable:
    rows = [
        [
            check.goal,
            check.label,
            _span(check, check.wanted),
            Cell(_amount(check, check.value), aside=f"[{_span(check, check.interval)}]", replay=check.replay)
            if check.is_measured
            else Cell("no wins" if _why_unmeasured(check) == _NO_WINS else "none", replay=check.replay),
            f"{check.matches:,}",
            Cell(check.verdict, _TONES[check.verdict]),
        ]
        for check in found.checks
    ]
    caption = f"Intervals are at {100 * found.confidence:.4g}%, so that all hold together 95% of the time."
    return ResultTable(title, ["Goal", "Check", ">Wanted", ">Measured", ">Matches", "Verdict"], rows, caption)


def plots_of(checks: Sequence["Check"]) -> list[Plot]:
    """Checks in the same unit share a plot."""
    groups: dict[str, list[Check]] = {}
    for check in (check for check in checks if check.is_measured):
        groups.setdefault("Rates and shares" if check.is_percent else check.label.capitalize(), []).append(check)
    return [_plot(title, group) for title, group in groups.items()]


def _plot(title: str, checks: Sequence["Check"]) -> Plot:
    estimates = [
        LabeledEstimate(
            f"{check.goal}: {check.label}", check.value, check.interval, _COLORS[check.verdict], check.replay
        )
        for check in checks
    ]
    plain = estimates_plot(title, estimates, form="{:.0%}" if checks[0].is_percent else "{:,.4g}")

    def draw(chart: "Axes") -> None:
        for row, (low, high) in enumerate(check.wanted for check in checks):
            chart.barh(row, high - low, 0.8, low, fill=False, edgecolor=GRAY, linewidth=0.8)
        plain.draw(chart)

    return replace(plain, draw=draw, caption="Boxes are the ranges wanted, and bars the intervals.")


def _named(checks: Sequence["Check"]) -> str:
    return " ".join(
        f"In {check.goal}, {check.label} is {_amount(check, check.value)} (wanted: {_span(check, check.wanted)})."
        if check.is_measured
        else f"In {check.goal}, {_why_unmeasured(check)}, so there is no measure of {check.label}."
        for check in checks[:_MOST_NAMED]
    )


def _why_unmeasured(check: "Check") -> str:
    return "no match has both a winner and a leader at half time" if check.metric.startswith("half_time") else _NO_WINS


def _amount(check: "Check", value: float) -> str:
    return f"{100 * value:.1f}".removesuffix(".0") + "%" if check.is_percent else f"{round(value, 1):,.10g}"


def _span(check: "Check", ends: tuple[float, float]) -> str:
    return " to ".join(_amount(check, end) for end in ends)
