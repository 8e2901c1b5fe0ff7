"""A solved metagame in words, tables and plots, for `meta` and `army` alike."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from ...engine.words import counted, listed
from ..lab.metagame.psro import Metagame
from ..lab.metagame.scoreboard import S, Worth
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import BLUE, GRAY, Cell, Plot, ResultTable, linked
from .wording import span

_MOST_DRAWN, _MOST_FOR_A_SIDE = 0.5, 0.8  # of the matches, and of the wins, for scores to tell strategies apart
_CLEAR_EXPLOIT = 0.65  # a score that the interval should rule out


def _scored(worth: Worth) -> str:
    return f"{worth.score:.1%} ({span(worth.interval)})"


def answer_of(solved: Metagame[S], name: Callable[[S], str]) -> str:
    """With a rival in place of a table, it names the best against that."""
    if solved.payoffs or not solved.exploit:
        answer = f"The equilibrium is {_mix_text(solved, name)}. {_exploit_text(solved, name)}"
    else:
        best, worth = name(solved.exploit.strategy), solved.exploit.worth
        answer = f"The best found against {name(*solved.mix)} is {best}, which scores {_scored(worth)}."
    return " ".join(filter(None, [answer, _warning(solved)]))


def _warning(solved: Metagame[S]) -> str:
    """Draws, or a side that always wins, pull every score to 50%."""
    draws, (fewer, more) = solved.sides[None], sorted([solved.sides[0], solved.sides[1]])
    if draws > _MOST_DRAWN * solved.matches:
        return f"That says little: {draws / solved.matches:.0%} of all the matches were drawn."
    if more > _MOST_FOR_A_SIDE * (fewer + more):
        side = "first" if solved.sides[0] == more else "second"
        return f"That says little: the {side} side took {more / (fewer + more):.0%} of all the wins."
    return ""


def _mix_text(solved: Metagame[S], name: Callable[[S], str]) -> str:
    if len(solved.mix) == 1:
        return f"{name(*solved.mix)} alone"
    return listed([f"{name(one)} {_share(weight)}" for one, weight in solved.mix.items()])


def _exploit_text(solved: Metagame[S], name: Callable[[S], str]) -> str:
    if not solved.exploit:
        return "There is nothing else to try."
    best, worth = name(solved.exploit.strategy), solved.exploit.worth
    if 0 < worth.draws == worth.matches:
        return f"The best reply found, {best}, only draws with it, which shows nothing."
    if solved.is_exploitable:
        return f"It can still be exploited: {best} scores {_scored(worth)}. A larger -n or --searches may close that."
    doubt = " That leaves room for one, so try a larger -n." * (worth.interval[1] > _CLEAR_EXPLOIT)
    return f"No exploit is shown: on fresh seeds the best reply, {best}, scores {_scored(worth)}.{doubt}"


def fields_of(solved: Metagame[S], describe: Callable[[S], dict[str, Any]]) -> dict[str, Any]:
    def entry(one: S, worth: Worth) -> dict[str, Any]:
        return {"label": solved.labels[one], **describe(one), "weight": solved.mix.get(one, 0.0), **asdict(worth)}

    return {
        "equilibrium": [entry(one, solved.worths[one]) for one in solved.mix if one in solved.worths],
        "strategies": [entry(*each) for each in solved.worths.items()],
        "payoffs": {
            solved.labels[one]: {solved.labels[other]: asdict(worth) for other, worth in row.items()}
            for one, row in solved.payoffs.items()
        },
        "responses": [entry(found.strategy, found.worth) for found in solved.responses],
        "exploit": solved.exploit and entry(solved.exploit.strategy, solved.exploit.worth),
        "is_exploitable": solved.is_exploitable,
        "matches": solved.matches,
        "draws": solved.sides[None],
        "wins_by_side": [solved.sides[0], solved.sides[1]],
        "seeds": solved.seeds,
        "notes": solved.notes,
    }


def worths_table(solved: Metagame[S], kind: str, describe: Callable[[S], str]) -> ResultTable:
    has_mix = bool(solved.payoffs)
    rival = "the mix" if has_mix else "it"
    rows = [
        [
            solved.labels[one],
            describe(one),
            *[_share(solved.mix[one]) if one in solved.mix else "-"] * has_mix,
            *linked(worth.replay or "", f"{worth.score:.1%}", span(worth.interval) if worth.matches else "-"),
            *linked(worth.replay or "", f"{worth.margin:+z.0%}"),
        ]
        for one, worth in solved.worths.items()
    ]
    return ResultTable(
        f"What each {kind} is worth",
        [kind.capitalize(), "What it is", *[">In the mix"] * has_mix, ">Score", ">95% interval", ">Margin"],
        rows,
        f"Against {rival}, on fresh seeds. A draw is half a win. The margin is its surviving share less its rival's.",
    )


def payoffs_table(solved: Metagame[S]) -> ResultTable:
    pairs = [worth for row in solved.payoffs.values() for worth in row.values() if worth.matches]
    fewest, most = (end((worth.matches for worth in pairs), default=0) for end in (min, max))
    return ResultTable(
        "Payoffs",
        ["Score of", *(f">against {number}" for number in range(1, len(solved.payoffs) + 1))],
        [
            [f"{number}. {solved.labels[one]}", *map(_payoff, row.values())]
            for number, (one, row) in enumerate(solved.payoffs.items(), 1)
        ],
        f"Each pair played {counted(fewest, 'match', 'matches')}"
        + (f", or {most:,} where the equilibrium turns on it." if most > fewest else "."),
    )


def worths_plot(solved: Metagame[S]) -> Plot:
    estimates = [
        LabeledEstimate(
            solved.labels[one], worth.score, worth.interval, BLUE if one in solved.mix else GRAY, worth.replay or ""
        )
        for one, worth in solved.worths.items()
    ]
    caption = "Bars are 95% intervals." + " Blue is in the mix." * bool(solved.payoffs)
    return estimates_plot("Scores on fresh seeds", estimates, mark=0.5, caption=caption)


def replay_notes(solved: Metagame[S]) -> list[str]:
    found = solved.exploit
    return [f"Watch {solved.labels[found.strategy]}: {found.worth.replay}"] if found and found.worth.replay else []


def _payoff(worth: Worth) -> str | Cell:
    return Cell(f"{worth.score:.0%}", replay=worth.replay) if worth.replay else "-"


def _share(weight: float) -> str:
    return f"{weight:.0%}" if weight >= 0.01 else "under 1%"
