"""`python -m crenel.tools.bench.suspense` measures how long matches stay in doubt, and how lively they are."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, product
from statistics import fmean, median
from time import process_time
from typing import Annotated, NamedTuple

import numpy as np
import typer
from rich.progress import track

from ...engine.errors import exiting_on_bad_input
from ...game import MatchSpec, Result, load_rules
from ...game.match.census import castle_healths
from ...game.model.lineup import Lineup
from ...game.rules.lineup import sides_of
from ...game.rules.rulebook import Rulebook
from ...game.systems.components import Team
from ..lab.experiments.leads import decided_at, half_time_leader_wins

LULL = 15  # seconds with no death, past which the whole stretch is a lull
HARM = 0.05  # of a castle's health


class Suspense(NamedTuple):
    """Of one match. What needs a winner is None for a draw."""

    result: Result
    decided_at: float | None
    half_time_leader_wins: bool | None
    winner_was_harmed: bool | None
    lulls: float  # as a share of the match
    cpu_seconds: float  # with its set-up


def watch(rules: Rulebook, spec: MatchSpec) -> Suspense:
    """Play a match, and look at its deaths and castles once a second."""
    started = process_time()
    with spec.start(rules) as match:
        setup, world, lineup = process_time() - started, match.world, match.world.get(Lineup)
        deaths, least_health = [0], np.ones(lineup.teams + 1)
        with match.stepping() as step:
            while not match.outcome:
                step(world.tick_rate)
                deaths.append(int(world[Team]["losses"].sum()))
                least_health = np.fmin(least_health, castle_healths(world))
        result, sides = match.run(), sides_of(lineup.alliances, lineup.teams)
    harmed = bool(least_health[result.winners].min() <= 1 - HARM) if result.winner else None
    found = decided_at(result, sides), half_time_leader_wins(result, sides), harmed
    return Suspense(result, *found, lull_share(deaths), setup + result.cpu_seconds)


def lull_share(deaths: Sequence[int]) -> float:
    """`deaths` has the running total at each second from 0."""
    gaps = np.diff(np.flatnonzero(np.diff(deaths)) + 1, prepend=0, append=len(deaths) - 1)
    return float(gaps[gaps > LULL].sum() / gaps.sum())


def figures(matches: Sequence[Suspense]) -> dict[str, str]:
    minutes, seconds = divmod(round(median(one.result.seconds for one in matches)), 60)
    return {
        "Median length": f"{minutes}:{seconds:02}",
        "The winner leads in army value for good from": _share(median, (one.decided_at for one in matches)),
        "The leader at half time wins": _share(fmean, (one.half_time_leader_wins for one in matches)),
        f"The winner's castle was damaged by {HARM:.0%}": _share(fmean, (one.winner_was_harmed for one in matches)),
        f"Time in lulls of over {LULL} s with no death": _share(fmean, (one.lulls for one in matches)),
        "Draws": _share(fmean, (one.result.winner is None for one in matches)),
        "Median CPU time": f"{median(one.cpu_seconds for one in matches):.2f} s",
    }


def _share(average: Callable[[list[float]], float], values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return f"{average(known):.0%}" if known else "-"


def main(
    scenario: Annotated[str, typer.Argument()] = "kingdoms",
    matches: Annotated[int, typer.Option("-n", min=1)] = 180,
    seed: Annotated[int, typer.Option(help="That of the first match.")] = 1,
    general: Annotated[str, typer.Option(help="Who leads every team.")] = "champion",
    maps: Annotated[list[str] | None, typer.Option("--map", help="Each is played in turn.")] = None,
) -> None:
    """Play a general against itself, with each pair of factions in turn if the scenario has any."""
    rules = load_rules(scenarios=[scenario])
    usual = MatchSpec(scenario, seed).lineup(rules)
    factions = list(rules.for_scenario(scenario).factions) if any(usual.factions) else [None]
    cases = cycle(product(maps or [None], product(factions, repeat=2)))
    specs = [
        MatchSpec(scenario, number, map_name, [general] * usual.teams, factions=[*pair * usual.teams][: usual.teams])
        for number, (map_name, pair) in zip(range(seed, seed + matches), cases, strict=False)
    ]
    for name, value in figures([watch(rules, spec) for spec in track(specs, "Playing", transient=True)]).items():
        typer.echo(f"{name}: {value}")


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
