"""`crenel batch`: many matches, with the sides rotated."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ...engine.words import clock, counted
from ..lab.report.charts import LabeledEstimate, estimates_plot
from ..lab.report.findings import GRAY, Findings, ResultTable, linked
from . import options
from .lab import Lab, lab_command
from .lineup import MatchOptions
from .wording import ENDINGS, matches_on, span

if TYPE_CHECKING:
    from ..lab.experiments.batch import Batch, EntrantScore


@lab_command
def batch(
    lineup: MatchOptions,
    lab: Lab,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    matches: options.Matches = options.USUAL_MATCHES,
) -> Findings:
    """Play many matches, and print win rates with 95% intervals.

    Each seed, counting up from --seed, is played with every general on every side. A general keeps its faction,
    its handicap and its allies.
    """
    from ..lab.experiments.batch import play_batch

    rules, first = lineup.prepare(scenario, lab)
    return _findings(play_batch(rules, first, matches, lab.runner))


def _findings(played: "Batch") -> Findings:
    from ...game.rules.lineup import sides_of
    from ..lab.experiments.seating import side_name

    seats, is_mirror = sides_of(played.alliances, len(played.generals)), len(played.entrants) == 1
    rows = {each.label + f" ({each.teams} {_kind(played, each)}s)" * (each.teams > 1): each for each in played.entrants}
    if is_mirror:
        rows = {f"{played.entrants[0].label} as {side_name(teams)}": played.generals[teams[0] - 1] for teams in seats}
    generals = ResultTable(
        "Generals",
        ["Alliance" if played.alliances else "General", ">Wins", ">Win rate", ">95% interval", ">Wasted march"],
        [
            [
                name,
                *linked(
                    each.replay,
                    f"{each.wins:,}",
                    f"{each.win_rate:.1%}",
                    span(each.interval),
                    f"{each.wasted_march:.1%}",
                ),
            ]
            for name, each in rows.items()
        ],
        "Teams that are alike share a row, with their wins in all and their mean rates."
        if len(rows) < len(seats)
        else "",
    )
    sides = played.sides if played.side_matches else []
    estimates = [
        *(LabeledEstimate(name, each.win_rate, each.interval, replay=each.replay) for name, each in rows.items()),
        *(LabeledEstimate(side_name(side.teams), side.share, side.interval, GRAY, side.replay) for side in sides),
    ]
    caption = "Bars are 95% intervals. A general's rate is out of all matches, and a side's is its share of wins."
    endings = ", ".join(f"{count:,} by {ENDINGS[reason]}" for reason, count in played.reasons.items())
    notes = [
        f"Ended: {endings}.",
        f"{counted(played.draws, 'draw')}. The median match lasts {clock(played.median_seconds)}.",
        *played.notes,
    ]
    if is_uneven := len(set(map(len, seats))) > 1:
        notes.append(
            "The alliances differ in size, and only those of one size change sides, so their rates include whatever"
            " their sides are worth."
        )
    elif not sides and played.draws < played.matches:
        notes.append("These matches cannot show whether a side is favored. To see that, play a general against itself.")
    return Findings(
        title=f"{played.scenario} on {played.map}: {matches_on(played.matches, played.seeds)}",
        answer=_answer(played, is_mirror),
        fields=asdict(played),
        tables=[generals, _sides(played, is_uneven)] if sides else [generals],
        notes=notes,
        plots=[estimates_plot("Who wins", estimates, mark=1 / len(seats), caption=caption)],
    )


def _kind(played: "Batch", entrant: "EntrantScore") -> str:
    return "team" if any(each.label == entrant.label for each in played.generals) else "alliance"


def _sides(played: "Batch", is_uneven: bool) -> ResultTable:
    from ..lab.experiments.seating import side_name

    caption = "The intervals all hold at once."
    if is_uneven:
        caption += " Each share is among the sides of its own size."
    if left_out := sum(played.wins_by_side[side.teams[0] - 1] for side in played.sides) - played.side_matches:
        caption += (
            f" They leave out {counted(left_out, 'match', 'matches')} that can show no bias, since one general won"
            " that seed from every side or it was not played from all."
        )
    rows = [
        [side_name(side.teams), *linked(side.replay, f"{side.wins:,}", f"{side.share:.1%}", span(side.interval))]
        for side in played.sides
    ]
    return ResultTable("Sides", ["Side", ">Wins", ">Share of wins", ">95% interval"], rows, caption)


def _answer(played: "Batch", is_mirror: bool) -> str:
    from ..lab.experiments.seating import side_name

    if played.draws == played.matches:
        return "Nobody wins: every match is a draw."
    favored = "".join(
        f" The side of {side_name(side.teams)} is favored."
        for side in played.sides
        if played.favored_side in side.teams
    )
    best = max(played.entrants, key=lambda each: each.win_rate)
    if is_mirror:
        return f"{best.label} plays itself, so only the sides differ.{favored or ' No side is shown to be favored.'}"
    record = f"{best.win_rate:.1%} of the matches ({span(best.interval)})"
    record += f" with each of its {best.teams} {_kind(played, best)}s, on average" if best.teams > 1 else ""
    if played.strongest:
        return f"{best.label} is the strongest, and wins {record}.{favored}"
    if played.most_wins:
        return f"{best.label} wins most, though it has not had every side: {record}.{favored}"
    has_factions = len({each.faction for each in played.generals}) > 1 and len({x.name for x in played.generals}) == 1
    kind = "alliance" if played.alliances else "faction" if has_factions else "general"
    return f"No {kind} is clearly the strongest: {best.label} wins {record}.{favored}"
