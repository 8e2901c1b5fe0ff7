"""`crenel batch`: many matches, with the sides rotated."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ...engine.words import clock, counted
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import GRAY, Findings, ResultTable
from . import options
from .lab import Lab, lab_command
from .lineup import MatchOptions
from .wording import ENDINGS, matches_on, span

if TYPE_CHECKING:
    from ..lab.experiments.batch import Batch


@lab_command
def batch(
    lineup: MatchOptions,
    lab: Lab,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    matches: options.Matches = options.USUAL_MATCHES,
) -> Findings:
    """Play many matches, and print win rates with 95% intervals.

    Each seed, counting up from --seed, is played with every general on every side.
    """
    from ..lab.experiments.batch import play_batch

    rules, first = lineup.prepare(scenario, lab)
    return _findings(play_batch(rules, first, matches, lab.runner))


def _findings(played: "Batch") -> Findings:
    is_mirror = len(played.entrants) == 1
    rows = {f"{each.label} ({each.teams} teams)" if each.teams > 1 else each.label: each for each in played.entrants}
    if is_mirror:
        rows = {f"{each.label} as team {team}": each for team, each in enumerate(played.generals, 1)}
    generals = ResultTable(
        "Generals",
        ["General", ">Wins", ">Win rate", ">95% interval", ">Wasted march"],
        [
            [name, f"{each.wins:,}", f"{each.win_rate:.1%}", span(each.interval), f"{each.wasted_march:.1%}"]
            for name, each in rows.items()
        ],
        "Teams that are alike share a row, with their wins in all and their mean rates."
        if len(rows) < len(played.generals)
        else "",
    )
    sides = played.sides if played.side_matches else []
    estimates = [
        *(LabeledEstimate(name, each.win_rate, each.interval) for name, each in rows.items()),
        *(LabeledEstimate(f"team {team}", side.share, side.interval, GRAY) for team, side in enumerate(sides, 1)),
    ]
    caption = "Bars are 95% intervals. A general's rate is out of all matches, and a side's is its share of wins."
    endings = ", ".join(f"{count:,} by {ENDINGS[reason]}" for reason, count in played.reasons.items())
    notes = [
        f"Ended: {endings}.",
        f"{counted(played.draws, 'draw')}. The median match lasts {clock(played.median_seconds)}.",
        *played.notes,
    ]
    if not sides and played.draws < played.matches:
        notes.append("These matches cannot show whether a side is favored. To see that, play a general against itself.")
    return Findings(
        title=f"{played.scenario} on {played.map}: {matches_on(played.matches, played.seeds)}",
        answer=_answer(played, is_mirror),
        fields=asdict(played),
        tables=[generals, _sides(played)] if sides else [generals],
        notes=notes,
        plots=[estimates_plot("Who wins", estimates, mark=1 / len(played.generals), caption=caption)],
    )


def _sides(played: "Batch") -> ResultTable:
    caption = "The intervals all hold at once."
    if left_out := sum(played.wins_by_side) - played.side_matches:
        caption += (
            f" They leave out {counted(left_out, 'match', 'matches')} that can show no bias, since one general won"
            " that seed from every side or it was not played from all."
        )
    rows = [
        [f"team {team}", f"{round(side.share * played.side_matches):,}", f"{side.share:.1%}", span(side.interval)]
        for team, side in enumerate(played.sides, 1)
    ]
    return ResultTable("Sides", ["Side", ">Wins", ">Share of wins", ">95% interval"], rows, caption)


def _answer(played: "Batch", is_mirror: bool) -> str:
    if played.draws == played.matches:
        return "Nobody wins: every match is a draw."
    favored = f" The side of team {played.favored_side} is favored." if played.favored_side else ""
    best = max(played.entrants, key=lambda each: each.win_rate)
    if is_mirror:
        return f"{best.label} plays itself, so only the sides differ.{favored or ' No side is shown to be favored.'}"
    record = f"{best.win_rate:.1%} of the matches ({span(best.interval)})"
    record += f" with each of its {best.teams} teams, on average" if best.teams > 1 else ""
    if not played.strongest:
        return f"No general is clearly the strongest: {best.label} wins {record}.{favored}"
    return f"{best.label} is the strongest, and wins {record}.{favored}"
