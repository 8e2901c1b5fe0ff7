"""`crenel batch`: many matches, with the sides rotated."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from ...engine.words import clock, counted
from ..lab.charts import Estimate, estimates_plot
from ..lab.findings import GRAY, Findings, Table
from . import options
from .lab import Lab, lab_command
from .lineup import Lineup
from .wording import ENDINGS, matches_on, roster, span

if TYPE_CHECKING:
    from ..lab.batch import Batch


@lab_command
def batch(
    lineup: Lineup,
    lab: Lab,
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    matches: options.Matches = options.USUAL_MATCHES,
) -> Findings:
    """Play many matches, and print win rates with 95% intervals.

    Each seed, counting up from --seed, is played with every general on every side.
    """
    from ..lab.batch import play_batch

    rules, first = lineup.prepare(scenario, lab)
    played = play_batch(rules, first, matches, lab.runner)
    return _findings(_labeled(played, first.armies), asdict(played))


def _labeled(played: "Batch", armies: list[dict[str, int]] | None) -> "Batch":
    """Handicaps and armies move with their generals, so where they differ they are part of the name."""
    generals = played.generals
    for traits in ([each.difficulty for each in generals], list(map(roster, armies or ()))):
        if len(set(traits)) > 1:
            generals = [replace(one, name=f"{one.name} ({trait})") for one, trait in zip(generals, traits, strict=True)]
    return replace(played, generals=generals)


def _findings(played: "Batch", fields: dict[str, Any]) -> Findings:
    generals = Table(
        "Generals",
        ["General", ">Wins", ">Win rate", ">95% interval", ">Wasted march"],
        [
            [each.name, f"{each.wins:,}", f"{each.win_rate:.1%}", span(each.interval), f"{each.wasted_march:.1%}"]
            for each in played.generals
        ],
    )
    decided = played.sides if played.draws < played.matches else []
    sides = Table(
        "Sides",
        ["Side", ">Wins", ">Share of wins", ">95% interval"],
        [
            [f"team {team}", f"{wins:,}", f"{side.share:.1%}", span(side.interval)]
            for team, (wins, side) in enumerate(zip(played.wins_by_side, decided, strict=False), 1)
        ],
    )
    estimates = [
        *(Estimate(each.name, each.win_rate, each.interval) for each in played.generals),
        *(Estimate(f"team {team}", side.share, side.interval, GRAY) for team, side in enumerate(decided, 1)),
    ]
    caption = "Bars are 95% intervals. A general's rate is out of all matches, and a side's out of those that were won."
    endings = ", ".join(f"{count:,} by {ENDINGS[reason]}" for reason, count in played.reasons.items())
    return Findings(
        title=f"{played.scenario} on {played.map}: {matches_on(played.matches, played.seeds)}",
        answer=_answer(played),
        fields=fields,
        tables=[generals, sides] if decided else [generals],
        notes=[
            f"Ended: {endings}.",
            f"{counted(played.draws, 'draw')}. The median match lasts {clock(played.median_seconds)}.",
        ],
        plots=[estimates_plot("Who wins", estimates, mark=1 / len(played.generals), caption=caption)],
    )


def _answer(played: "Batch") -> str:
    if played.draws == played.matches:
        return "Nobody wins: every match is a draw."
    best, *others = sorted(played.generals, key=lambda each: -each.wins)
    record = f"{best.win_rate:.1%} of the matches ({span(best.interval)})"
    if all(best.interval[0] > other.interval[1] for other in others):
        answer = f"{best.name} is the strongest, and wins {record}."
    elif all(other.name == best.name for other in others):
        answer = f"{best.name} plays itself, and no entrant is clearly ahead: the best wins {record}."
    else:
        answer = f"No general is clearly the strongest: {best.name} wins {record}."
    favored = (team for team, side in enumerate(played.sides, 1) if side.interval[0] > 1 / len(played.sides))
    return answer + "".join(f" The side of team {team} is favored." for team in favored)
