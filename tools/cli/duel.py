"""`crenel duel`: equal-cost fights between two units, or between all of them."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from rich.text import Text
from typer import Argument, Option

from ...engine.errors import InputError
from ...engine.words import clock, counted
from . import options
from .output import note, print_json, print_table, say
from .wording import matches_on, number, span

if TYPE_CHECKING:
    from ..lab.duel import Band, Duel, Matrix


def duel(
    units: Annotated[
        list[str] | None, Argument(metavar="UNIT UNIT", help="Two units. With none, each fights every other.")
    ] = None,
    budget: Annotated[float, Option(metavar="GOLD", help="What each side spends.")] = 2000,
    matches: options.Matches = options.USUAL_MATCHES,
    jobs: options.Jobs = None,
    seed: options.Seed = options.FIRST_SEED,
    map_name: options.Map = None,
    mods: options.Mods = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Fight units against each other at equal cost.

    Each seed, counting up from --seed, places the units anew and is played from both sides.
    """
    if units and len(units) != 2:
        raise InputError(f"a duel needs two units, or none for the whole matrix, not {len(units)}: {' '.join(units)}")
    from ..lab.duel import SCENARIO, play_duel, play_matrix

    rules, map_name = options.rules_and_map(mods, settings, plugins, map_name)
    if map_name is not None:
        rules = rules.amended("--map", {"scenarios": {SCENARIO: {"map": map_name}}})
    runner = options.runner_from(jobs)
    if units:
        played = play_duel(rules, units, budget, seed, matches, runner)
        _note_unspent(dict.fromkeys(played.bands), budget)
        print_json(asdict(played)) if as_json else _print_duel(played)
    else:
        matrix = play_matrix(rules, budget, seed, matches, runner)
        _note_unspent(matrix.bands + matrix.left_out, budget)
        print_json(asdict(matrix)) if as_json else _print_matrix(matrix)


def _note_unspent(bands: Iterable["Band"], budget: float) -> None:
    for band in bands:
        if band.unspent:
            rest = f"which leaves {number(band.unspent)} unspent" if band.count else "so it is left out"
            note(f"{number(budget)} gold buys {band.count or 'no'} {band.unit} at {number(band.cost)} each, {rest}.")


def _troops(band: "Band") -> str:
    return f"{band.count:,} {band.unit}"


def _terms(played: "Duel") -> str:
    return f"{number(played.budget)} gold a side: {matches_on(played.matches, played.seeds)}"


def _print_duel(played: "Duel") -> None:
    first, second = played.bands
    say(f"{first.unit} against {second.unit}, {_terms(played)}", "bold")
    columns = zip(played.bands, played.wins, played.win_rates, played.intervals, played.survivors, strict=True)
    print_table(
        ["Band", ">Wins", ">Win rate", ">95% interval", ">Mean survivors"],
        (
            [_troops(band), f"{wins:,}", f"{rate:.1%}", span(interval), f"{left:,.1f}"]
            for band, wins, rate, interval, left in columns
        ),
    )
    say()
    say(f"Margin for {first.unit}: {played.margin:+.1%} of the budget left standing.")
    say(f"{counted(played.draws, 'draw')}. The median fight lasts {clock(played.median_seconds)}.")


def _print_matrix(matrix: "Matrix") -> None:
    say(f"Every pair of units, {_terms(matrix.duels[0])}", "bold")
    cells = {
        (played.bands[own], played.bands[1 - own]): _cell(played.win_rates[own], played.intervals[own])
        for played in matrix.duels
        for own in (0, 1)
    }
    print_table(
        ["Win rate of", *(f">against {band.unit}" for band in matrix.bands)],
        ([_troops(row), *(cells.get((row, column), "-") for column in matrix.bands)] for row in matrix.bands),
    )
    say()
    say(f"95% intervals are in brackets. {counted(sum(played.draws for played in matrix.duels), 'draw')} in all.")


def _cell(rate: float, interval: tuple[float, float]) -> Text:
    low, high = interval
    style = "green" if low > 0.5 else "red" if high < 0.5 else ""
    return Text.assemble((f"{rate:.0%}", style), (f" [{100 * low:.0f}-{100 * high:.0f}]", "dim"))
