"""The options that say what `compare` and `sweep` play, and the words for it."""

from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...engine.errors import InputError
from ...engine.words import listed
from . import options
from .output import progress_bar

if TYPE_CHECKING:
    from ..lab.contest import Contest, Fixture
    from ..lab.runner import Runner

_PANEL = "The match"

Scenario = Annotated[
    str | None,
    Option("--scenario", metavar="NAME", help=f"By default, {options.HEADLESS_SCENARIO}.", rich_help_panel=_PANEL),
]
Duel = Annotated[
    str | None,
    Option("--duel", metavar="UNIT,UNIT", help="Fight an equal-cost duel instead.", rich_help_panel=_PANEL),
]
Budget = Annotated[
    float, Option("--budget", metavar="GOLD", help="What each side of a duel spends.", rich_help_panel=_PANEL)
]


def contest_from(
    scenario: Scenario,
    duel: Duel,
    budget: Budget,
    seed: options.Seed,
    map_name: options.Map,
    generals: options.Generals,
    difficulty: options.Difficulty,
    units: options.Units,
) -> "Contest":
    from ...game import MatchSpec
    from ..lab.contest import Contest

    bands = options.names_from(duel) or []
    if bands and len(bands) != 2:
        raise InputError(f"--duel takes two units, as in --duel archer,infantry, not {duel!r}")
    if bands and (scenario or generals or difficulty or units is not None):
        raise InputError("a duel sets its own field and armies; drop --scenario, --generals, --difficulty and --units")
    leaders, levels = options.names_from(generals), options.names_from(difficulty)
    first = MatchSpec(scenario or options.HEADLESS_SCENARIO, seed, map_name, leaders, units, difficulty=levels)
    return Contest(first, bands, budget)


def point_by_point(runner: "Runner", points: int) -> "Runner":
    """A runner whose bars take one another's place, so that a long sweep does not fill the screen with them."""
    titles = (f"Point {number:,} of {points:,}" for number in count(1))
    return replace(runner, progress=lambda results, total: progress_bar(results, total, next(titles), transient=True))


def billing(fixture: "Fixture") -> str:
    rivals = " against ".join(fixture.entrants) if len(fixture.entrants) == 2 else listed(fixture.entrants)
    return f"{rivals} in {'a duel' if fixture.stakes else fixture.first.scenario}"


def mirror_notes(fixture: "Fixture", what_moves: str) -> list[str]:
    if not fixture.is_mirror:
        return []
    return [
        f"This is a mirror match: a rule that holds for every team can move {what_moves}, but not who wins, unless the"
        " sides themselves differ. To see win rates move, play rivals: --generals fsm,rusher or --duel archer,infantry."
    ]


def amount(value: float, is_percent: bool) -> str:
    """
    >>> amount(0.256, True), amount(1234.56, False)
    ('25.6%', '1,234.6')
    """
    return f"{value:.1%}" if is_percent else f"{value:,.1f}"


def shift(value: float, is_percent: bool) -> str:
    """A change in a percentage is in points."""
    return f"{value * (100 if is_percent else 1):+z,.1f}"


def shifts(interval: tuple[float, float], is_percent: bool) -> str:
    return " to ".join(shift(end, is_percent) for end in interval)


def points(is_percent: bool) -> str:
    return " points" if is_percent else ""
