"""One match and its result, in words."""

from typing import TYPE_CHECKING

from ...engine.words import clock, counted
from .output import print_table, say
from .wording import ENDINGS, roster

if TYPE_CHECKING:
    from ...game import Result, Stage


def print_stage(stage: "Stage") -> None:
    uneven = len(set(stage.difficulty)) > 1
    sides = [name + f" ({level})" * uneven for name, level in zip(stage.generals, stage.difficulty, strict=True)]
    say(f"{stage.scenario} on {stage.map}, seed {stage.seed}: {' against '.join(sides)}", "dim")


def print_result(result: "Result") -> None:
    say(_verdict(result), "bold")
    print_table(
        [">Team", "General", ">Gold", ">Losses", ">Units", "Left standing"],
        (
            [
                str(side),
                team.general,
                f"{team.gold:,.0f}",
                f"{team.losses:,}",
                f"{team.units:,}",
                roster(team.survivors),
            ]
            for side, team in enumerate(result.teams, 1)
        ),
    )
    say()
    say(f"{counted(result.ticks, 'tick')} in {result.cpu_seconds:.2f} s of CPU time", "dim")


def _verdict(result: "Result") -> str:
    time = clock(result.seconds)
    if result.reason not in ENDINGS:
        return f"Stopped at {time}, with no winner yet."
    if result.winner is None:
        return f"A draw at {time}, by {ENDINGS[result.reason]}."
    general = result.teams[result.winner - 1].general
    return f"Team {result.winner} ({general}) wins at {time}, with the last {result.reason} standing."
