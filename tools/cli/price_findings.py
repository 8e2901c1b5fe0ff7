"""A fair price in words, a table and a plot."""

from typing import TYPE_CHECKING, Any

from ...game.model.prices import GOLD, price_text
from ..lab.metagame.price_search import Probe
from ..lab.metagame.pricing import SHARE, FairPrice
from ..lab.report.findings import BLUE, GRAY, ORANGE, Findings, Plot, Point, ResultTable, linked
from .wording import matches_on, number, span

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_VERDICTS = {"must": "a must", "waste": "a waste", "unaffordable": "hardly bought", "even": "-"}
_MORE = "A larger -n may tell."


def of_price(found: FairPrice, played: str) -> Findings:
    """`played` says who played where."""
    matches, faction = sum(one.matches for one in found.probes), f" for {found.faction}" * bool(found.faction)
    nearest = min(found.probes, key=lambda one: abs(one.cost - (found.cost or found.current or 0)))
    return Findings(
        title=f"The price of {found.good}{faction}, with {played}: {matches_on(matches, found.seeds)}",
        answer=" ".join(filter(None, [_answer(found), _about_now(found)])),
        fields={
            "name": found.good,
            "faction": found.faction,
            "cost": found.cost,
            "interval": [end and end.cost for end in (found.low, found.high)],
            "price": found.price,
            "current": found.current,
            "probes": [_fields(found, one) for one in found.probes],
            "matches": matches,
            "seeds": found.seeds,
            "notes": found.notes,
        },
        tables=[_table(found)],
        notes=[*found.notes, f"Watch it at {number(nearest.cost)} gold: {found.replays[nearest.cost]}"],
        plots=[_plot(found)],
    )


def _answer(found: FairPrice) -> str:
    good, low, high = found.good, found.low, found.high
    cheapest, dearest = number(found.probes[0].cost), number(found.probes[-1].cost)
    must, too_dear = (end and f"{_VERDICTS[end.verdict]} at {number(end.cost)} gold" for end in (low, high))
    if found.price:
        worth = "" if found.price.keys() == {GOLD} else f", which is worth {number(found.cost)} gold"
        return f"A fair cost for {good} is {price_text(found.price)}{worth}. It is {must}, and {too_dear}."
    if low is found.probes[-1]:
        return f"No cost is fair: {good} is {must}, the most that is tried."
    if _is_out_of_reach(found):
        return f"No fair cost can be found: {good} is hardly bought even at {cheapest} gold, so price is not the cause."
    if high is found.probes[0]:
        return f"No cost is fair: {good} is {too_dear}, the least that is tried."
    if low:
        return f"The interval is open above: {good} is {must}, and is not shown to be a waste at {dearest}. {_MORE}"
    if high:
        return f"The interval is open below: {good} is {too_dear}, and is not shown to pay even at {cheapest}. {_MORE}"
    return f"No cost from {cheapest} to {dearest} gold is shown to make {good} a must or a waste. {_MORE}"


def _about_now(found: FairPrice) -> str:
    if not (now := found.current):
        return "It has no price now."
    if _is_out_of_reach(found):
        return "`crenel diagram` shows what it needs."
    if found.low and now <= found.low.cost:
        return f"At {number(now)} now, it is too cheap."
    if found.high and now >= found.high.cost:
        return f"At {number(now)} now, it is too dear."
    return f"At {number(now)} now, it is not shown to be too cheap or too dear."


def _is_out_of_reach(found: FairPrice) -> bool:
    return found.high is found.probes[0] and found.probes[0].verdict == "unaffordable"


def _fields(found: FairPrice, probe: Probe) -> dict[str, Any]:
    measured = {"score": probe.score.value, "interval": probe.interval, "verdict": probe.verdict}
    return vars(probe) | measured | {"replay": found.replays[probe.cost]}


def _table(found: FairPrice) -> ResultTable:
    duty = f"put up to {SHARE:.0%} of its spending into" if found.is_soldier else "buy one"
    return ResultTable(
        "The buyer's score at each cost",
        [">Cost", ">Matches", ">Bought in", ">Score", ">Interval", "It is"],
        [
            [
                *(number(one.cost), f"{one.matches:,}", f"{one.bought / one.matches:.0%}"),
                *linked(found.replays[one.cost] or "", f"{one.score.value:.1%}", span(one.interval)),
                _VERDICTS[one.verdict],
            ]
            for one in found.probes
        ],
        f"The score of a general that must {duty} {found.good}, against one that may buy none.",
    )


def _plot(found: FairPrice) -> Plot:
    costs, scores = [one.cost for one in found.probes], [one.score.value for one in found.probes]

    def draw(chart: "Axes") -> None:
        chart.vlines(costs, *zip(*(one.interval for one in found.probes), strict=True), color=BLUE, alpha=0.35, lw=4)
        chart.plot(costs, scores, "o", color=BLUE)
        chart.axhline(0.5, color=GRAY, linewidth=1, zorder=0)
        if found.low and found.high and found.cost:
            chart.axvspan(found.low.cost, found.high.cost, color=ORANGE, alpha=0.15, linewidth=0)
            chart.axvline(found.cost, color=ORANGE, label=f"fair: {number(found.cost)}")
        if found.current:
            chart.axvline(found.current, color=GRAY, linestyle=":", label=f"now: {number(found.current)}")
        if found.cost or found.current:
            chart.legend()
        chart.set(xscale="log", xlabel="Cost, in gold", ylim=(-0.03, 1.03))
        chart.minorticks_off()
        ticks = [costs[0] * 2**doubling for doubling in range(12) if costs[0] * 2**doubling < 1.1 * costs[-1]]
        chart.set_xticks(ticks, list(map(number, ticks)))
        chart.yaxis.set_major_formatter("{x:.0%}")

    points = [
        Point(cost, score, f"{number(cost)} gold: {score:.0%}", found.replays[cost] or "")
        for cost, score in zip(costs, scores, strict=True)
    ]
    return Plot("The buyer's score", draw, "Bars are the intervals of the table.", points=points)
