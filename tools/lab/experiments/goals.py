"""A goals file: what must be true of the game, and which keys may change to make it so."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr

from ....engine.errors import InputError, unknown
from ....engine.rules import Faults, Key, Rule, RulesError, merge, read_layer, validate
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.rules.lineup import alliances_text
from .armies import DUEL
from .matchup import Matchup, MatchupSpec
from .parameters import Parameter, read_parameters
from .plans import unknown_names

MOST_GOALS = 100
FEWEST_MATCHES, MOST_MATCHES = 20, 1_000_000

_CAP_FACTOR = 20  # how many times its `matches` a goal may get while a check stays open
_USUAL_SCENARIO = "classic"
_USUAL_BUDGET = 2000


def _as_range(ends: object) -> object:
    if not isinstance(ends, list):
        raise ValueError("must be a range, written [low, high]")
    return ends


def _in_order(ends: list[float]) -> list[float]:
    if ends[0] > ends[1]:
        raise ValueError(f"the low end comes first; write [{ends[1]:g}, {ends[0]:g}]")
    return ends


def _as_shares(ends: list[float]) -> list[float]:
    if ends[0] < 0 or ends[1] > 1:
        raise ValueError(f"must lie from 0 to 1, which [{ends[0]:g}, {ends[1]:g}] does not; write 70% as 0.7")
    return ends


_RANGE = Field(min_length=2, max_length=2), AfterValidator(_in_order), BeforeValidator(_as_range)
_Shares = Annotated[list[float], *_RANGE, AfterValidator(_as_shares)]
_Amounts = Annotated[list[Annotated[float, Field(ge=0)]], *_RANGE]
_Margins = Annotated[list[Annotated[float, Field(ge=-1, le=1)]], *_RANGE]


class Targets(Rule):
    """Each is a range, [low, high], that includes its ends."""

    win_rate: _Shares | None = Field(
        default=None, description="Of the first unit, general or alliance, out of all matches."
    )
    draw_rate: _Shares | None = Field(default=None, description="The share of matches that nobody wins.")
    side_share: _Shares | None = Field(default=None, description="Each side's share of the wins in mirror matches.")
    margin: _Margins | None = Field(
        default=None, description="In a duel, the first unit's surviving share less the second's."
    )
    median_seconds: _Amounts | None = Field(default=None, description="The length of the median match.")
    captures: _Amounts | None = Field(default=None, description="How often a team takes a mine in a match, on average.")
    endings: dict[Literal["castle", "army", "trigger", "resigned", "time_limit", "stalemate"], _Shares] = Field(
        default={}, description="The share of matches that end for each reason."
    )
    unit_share: dict[str, _Shares] = Field(
        default={}, description="Each unit's share of those fielded in a match, on average."
    )


class Goal(Targets):
    """Which matches to play, and what must be true of them."""

    name: str | None = Field(default=None, max_length=100, description="What reports call it.")
    duel: Annotated[list[str], Field(min_length=2, max_length=2)] | None = Field(
        default=None, description="Two units that fight at equal cost."
    )
    budget: float = Field(default=_USUAL_BUDGET, gt=0, description="What each side of a duel spends.")
    scenario: str = Field(default=_USUAL_SCENARIO, description="What is played, if not a duel.")
    generals: list[str] | None = Field(default=None, description="Who plays the scenario.")
    difficulty: list[str] | None = Field(default=None, description="The handicap of each general.")
    factions: list[str] | None = Field(default=None, description='The faction of each general, or `"none"`.')
    alliances: list[list[int]] | None = Field(default=None, description="Groups of teams that fight together, or `[]`.")
    units: int | None = Field(default=None, description="Resizes the scenario's starting armies to this many in all.")
    map: str | None = Field(default=None, description="The name of a map to play on.")
    matches: int = Field(
        default=500,
        ge=FEWEST_MATCHES,
        le=MOST_MATCHES,
        description=f"How many should settle it. While a check stays open, it gets up to {_CAP_FACTOR} times as many.",
    )
    _cap: int | None = PrivateAttr(None)

    @property
    def cap(self) -> int:
        """The most matches that it may get."""
        return self._cap or min(self.matches * _CAP_FACTOR, MOST_MATCHES)

    def capped(self, matches: int) -> Self:
        goal = self.model_copy(update={"matches": matches})
        goal._cap = matches
        return goal

    def matchup(self, rules: Rulebook, seed: int) -> Matchup:
        first = MatchSpec(self.scenario, seed, self.map, self.generals, self.units, difficulty=self.difficulty)
        first = replace(first, factions=self.factions, alliances=self.alliances)
        return MatchupSpec(first, self.duel or (), self.budget).under(rules)

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        rivals = " against ".join(self.duel or self.generals or ())
        place = f" on {self.map}" if self.map else ""
        if self.duel:
            return rivals + place + (f", {self.budget:,.10g} gold" if self.budget != _USUAL_BUDGET else "")
        if self.alliances:
            rivals = f"{', '.join(self.generals or ())} allied {alliances_text(self.alliances)}".lstrip()
        factions = (", " if self.alliances else " against ").join(self.factions or ())
        return ", ".join(filter(None, [self.scenario + place, rivals, factions]))

    def faults(self, rules: Rulebook) -> Faults:
        misplaced = ("scenario", "generals", "difficulty", "factions", "alliances", "units", "captures", "unit_share")
        misplaced = misplaced if self.duel else ("budget", "margin")
        advice = "is not for a duel; give it a goal of its own" if self.duel else "is only for a duel; remove it"
        yield from (((key,), advice) for key in misplaced if key in self.model_fields_set)
        if not any(getattr(self, key) for key in Targets.model_fields):
            yield (), f"asks for nothing; add a range for one of: {', '.join(Targets.model_fields)}"
        if unknowns := list(self._unknown_names(rules)):
            yield from unknowns
            return
        try:
            self.matchup(rules, seed=0)
        except InputError as error:
            yield (), str(error)

    def _unknown_names(self, rules: Rulebook) -> Faults:
        scenario = DUEL if self.duel else self.scenario
        if scenario not in rules.scenarios:
            yield ("scenario",), unknown("scenario", scenario, rules.scenarios)
            return
        rules = rules.for_scenario(scenario)
        yield from unknown_names(("duel",), "unit", self.duel, rules.units)
        yield from unknown_names(("unit_share",), "unit", self.unit_share, rules.units)
        yield from unknown_names(("generals",), "general", self.generals, rules.generals)
        yield from unknown_names(("difficulty",), "difficulty", self.difficulty, rules.difficulties)
        yield from unknown_names(("factions",), "faction", self.factions, [*rules.factions, NO_FACTION])
        yield from unknown_names(("map",), "map", None if self.map is None else [self.map], rules.maps)


class _File(Rule):
    goals: list[Goal] = Field(min_length=1, max_length=MOST_GOALS, description="Each begins with [[goals]].")
    vary: dict[str, Any] = Field(default={}, description="For each key that `tune` may change: [low, high].")


class Goals(NamedTuple):
    goals: list[Goal]
    parameters: list[Parameter]


def read_goals(path: Path, rules: Rulebook, matches: int | None = None, *, to_tune: bool = False) -> Goals:
    """Raises an error that lists every mistake with its line. `matches` replaces each goal's own cap."""
    tree = merge([read_layer(path)])
    written = validate(tree, _File)
    played = {DUEL if goal.duel else goal.scenario for goal in written.goals}
    parameters, faults = read_parameters(written.vary, rules, played & rules.scenarios.keys())
    problems: list[tuple[Key, str]] = [(("vary", *key), message) for key, message in faults]
    for number, goal in enumerate(written.goals):
        problems += [(("goals", number, *key), message) for key, message in goal.faults(rules)]
    if to_tune and not parameters and not faults:
        example = '"units.archer.weapon.damage" = [6, 40]'
        problems.append((("vary",), f"there is nothing to tune; under [vary], name keys and ranges, as in {example}"))
    if problems:
        raise RulesError(tree.problem(*problem) for problem in problems)
    return Goals([goal.capped(matches) if matches else goal for goal in written.goals], parameters)
