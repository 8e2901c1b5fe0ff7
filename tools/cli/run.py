"""`crenel run`: one match, headless."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...engine.words import clock, counted
from . import options
from .output import print_json, print_table, say
from .wording import ENDINGS, roster

if TYPE_CHECKING:
    from ...game import Result, Stage


def run(
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    ticks: Annotated[int | None, Option(min=0, metavar="N", help="Stop after this many ticks at the latest.")] = None,
    log: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write a row for each team at each second, for `crenel plot`.")
    ] = None,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    generals: options.Generals = None,
    difficulty: options.Difficulty = None,
    units: options.Units = None,
    armies: options.Armies = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Play one match without a window, and print how it ended."""
    from ...game import MatchSpec
    from ..lab.logs import run_logged

    rules, map_name = options.rules_and_map(mods, settings, plugins, map_name)
    spec = MatchSpec(
        scenario,
        seed,
        map_name,
        options.names_from(generals),
        units,
        options.armies_from(armies),
        options.names_from(difficulty),
    )
    with spec.start(rules) as match:
        result = match.run(ticks) if log is None else run_logged(match, log, ticks)
        if as_json:
            print_json({name: value for name, value in asdict(result).items() if name != "deaths"})
        else:
            print_stage(match.stage)
            print_result(result)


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
