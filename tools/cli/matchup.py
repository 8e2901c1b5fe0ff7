"""The options that say what `compare` and `sweep` play, and the words for it."""

from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ...engine.errors import InputError
from ...engine.words import listed
from . import options
from .layers import RuleOptions
from .lineup import MatchOptions
from .options import MATCH
from .output import progress_bar

if TYPE_CHECKING:
    from ...game import Rulebook
    from ..lab.experiments.matchup import Matchup, MatchupSpec
    from ..lab.run.runner import Runner

_Scenario = Annotated[
    str | None,
    Option(
        "--scenario",
        metavar="NAME",
        help=f"What is played. By default, {options.HEADLESS_SCENARIO}.",
        rich_help_panel=MATCH,
    ),
]
_Duel = Annotated[
    str | None,
    Option("--duel", metavar="UNIT,UNIT", help="Fight an equal-cost duel instead.", rich_help_panel=MATCH),
]


@dataclass(kw_only=True)
class MatchupOptions(MatchOptions):
    """A match, or a duel in its place."""

    scenario: _Scenario = None
    duel: _Duel = None
    budget: options.Budget = options.USUAL_BUDGET

    def spec(self, layers: RuleOptions) -> tuple["Rulebook", "MatchupSpec"]:
        from ..lab.experiments.matchup import MatchupSpec

        bands = options.names_from(self.duel) or []
        if bands and len(bands) != 2:
            raise InputError(f"--duel takes two units, as in --duel archer,infantry, not {self.duel!r}")
        if bands and (self.scenario or self.generals or self.difficulty or self.armies or self.units is not None):
            raise InputError(
                "a duel sets its own field and armies; drop --scenario, --generals, --difficulty, --units and --army"
            )
        if bands and (self.factions or self.alliances):
            raise InputError("a duel has two teams, which buy nothing; drop --factions and --alliances")
        rules, first = self.prepare(self.scenario or options.HEADLESS_SCENARIO, layers)
        return rules, MatchupSpec(first, bands, self.budget)


def point_by_point(runner: "Runner", points: int) -> "Runner":
    """A runner whose bars take one another's place, so that a long sweep does not fill the screen with them."""
    titles = (f"Point {number:,} of {points:,}" for number in count(1))
    return replace(runner, progress=lambda results, total: progress_bar(results, total, next(titles), transient=True))


def matchup_title(matchup: "Matchup") -> str:
    rivals = " against ".join(matchup.entrants) if len(matchup.entrants) == 2 else listed(matchup.entrants)
    return f"{rivals} in {'a duel' if matchup.bands else matchup.first.scenario}"


def mirror_notes(matchup: "Matchup", what_moves: str) -> list[str]:
    if not matchup.is_mirror:
        return []
    return [
        f"This is a mirror match: a rule that holds for every team can move {what_moves}, but not who wins, unless the"
        " sides themselves differ. To see win rates move, play rivals: --generals fsm,rusher or --duel archer,infantry."
    ]
