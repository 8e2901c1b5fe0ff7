"""`crenel batch`: many matches, with the sides rotated."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ...engine.words import clock, counted
from . import options
from .output import print_json, print_table, say
from .wording import ENDINGS, matches_on, span

if TYPE_CHECKING:
    from ..lab.batch import Batch


def batch(
    scenario: options.Scenario = options.HEADLESS_SCENARIO,
    matches: options.Matches = options.USUAL_MATCHES,
    jobs: options.Jobs = None,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    generals: options.Generals = None,
    difficulty: options.Difficulty = None,
    units: options.Units = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Play many matches, and print win rates with 95% intervals.

    Each seed, counting up from --seed, is played with every general on every side.
    """
    from ...game import MatchSpec
    from ..lab.batch import play_batch

    rules, map_name = options.rules_and_map(mods, settings, plugins, map_name)
    first = MatchSpec(
        scenario, seed, map_name, options.names_from(generals), units, difficulty=options.names_from(difficulty)
    )
    played = play_batch(rules, first, matches, options.runner_from(jobs))
    if as_json:
        print_json(asdict(played))
    else:
        _print_batch(played)


def _print_batch(played: "Batch") -> None:
    say(f"{played.scenario} on {played.map}: {matches_on(played.matches, played.seeds)}", "bold")
    print_table(
        ["General", ">Wins", ">Win rate", ">95% interval", ">Wasted march"],
        (
            [each.name, f"{each.wins:,}", f"{each.win_rate:.1%}", span(each.interval), f"{each.wasted_march:.1%}"]
            for each in played.generals
        ),
    )
    if played.draws < played.matches:
        print_table(
            ["Side", ">Wins", ">Share of wins", ">95% interval"],
            (
                [f"team {team}", f"{wins:,}", f"{side.share:.1%}", span(side.interval)]
                for team, (wins, side) in enumerate(zip(played.wins_by_side, played.sides, strict=True), 1)
            ),
        )
    endings = ", ".join(f"{count:,} by {ENDINGS[reason]}" for reason, count in played.reasons.items())
    say()
    say(f"Ended: {endings}.")
    say(f"{counted(played.draws, 'draw')}. The median match lasts {clock(played.median_seconds)}.")
