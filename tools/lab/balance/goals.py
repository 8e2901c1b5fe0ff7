"""A goal: which matches to play, and what must be true of them."""

from dataclasses import replace
from enum import Enum
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr

from ....engine.rules import Faults, Rule
from ....engine.words import listed
from ....game import MatchSpec
from ....game.model.quantities import Count, Factor
from ....game.rules.lineup import alliances_text
from ..experiments.armies import DUEL

FEWEST_MATCHES, MOST_MATCHES = 20, 1_000_000
EACH = "*"
"""In place of a name, it stands for each that there is."""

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
_OR_JUST_ONE = BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
_Names = Annotated[list[str], _OR_JUST_ONE]


class StrategyRule(Rule):
    """A simple strategy with changes. Its label alone, such as "only archer", may stand for the table."""

    like: str | None = Field(default=None, description="The simple strategy that it starts from, or a general.")
    name: str | None = Field(default=None, max_length=100, description="What reports call it.")
    faction: str | None = Field(default=None, description="Its faction.")
    buy: dict[str, Factor] = Field(default={}, description="Factors on its judgment of goods. 0 is never.")
    attack_size: Count | None = Field(default=None, description="The fewest units with which it attacks the castle.")
    attack_odds: Factor | None = Field(default=None, description="The units for each defender at which it goes all in.")


_Strategy = Annotated[StrategyRule, BeforeValidator(lambda one: {"like": one} if isinstance(one, str) else one)]


class Targets(Rule):
    """Each is a range, [low, high], that includes its ends."""

    win_rate: _Shares | None = Field(default=None, description="Of the first entrant, out of all matches.")
    score: _Shares | None = Field(default=None, description="The same, with a draw as an equal part of a win for each.")
    draw_rate: _Shares | None = Field(default=None, description="The share of matches that nobody wins.")
    side_share: _Shares | None = Field(default=None, description="Each side's share of the wins in mirror matches.")
    margin: _Margins | None = Field(
        default=None, description="In a fight, the first side's surviving share less the second's."
    )
    median_seconds: _Amounts | None = Field(default=None, description="The length of the median match.")
    captures: _Amounts | None = Field(default=None, description="How often a team takes a mine in a match, on average.")
    decided_at: _Shares | None = Field(
        default=None, description="The median share of a match from which its winner leads in army value for good."
    )
    half_time_leader_wins: _Shares | None = Field(
        default=None, description="How often the side that leads in army value at half time wins, draws left out."
    )
    endings: dict[Literal["castle", "army", "trigger", "resigned", "time_limit", "stalemate"], _Shares] = Field(
        default={}, description="The share of matches that end for each reason."
    )
    unit_share: dict[str, _Shares] = Field(
        default={}, description="Each unit's share of those fielded in a match, on average."
    )
    equilibrium_share: dict[str, _Shares] = Field(
        default={}, description="How much of the equilibrium each strategy, faction or unit is."
    )
    unlike_strategies: _Amounts | None = Field(
        default=None, description="How many strategies that play differently have a tenth of the equilibrium or more."
    )


class Kind(Enum):
    """What a goal plays."""

    DUEL = "a duel"
    ARMIES = "a fight of armies"
    BAN = "a ban"
    STRATEGIES = "a match of strategies"
    FACTIONS = "each pair of factions"
    SCENARIO = "a scenario"


_OF_ANY_GOAL = "name map matches"
_OF_ANY_MATCH = "win_rate score draw_rate side_share median_seconds decided_at half_time_leader_wins endings"
_OF_WHOLE_MATCHES = f"{_OF_ANY_MATCH} scenario difficulty factions units captures unit_share adapt"
_OF_AN_EQUILIBRIUM = "equilibrium_share unlike_strategies tolerance"
_KEYS = {
    Kind.DUEL: f"{_OF_ANY_MATCH} duel budget margin",
    Kind.ARMIES: f"{_OF_ANY_MATCH} {_OF_AN_EQUILIBRIUM} armies budget margin",
    Kind.BAN: f"{_OF_WHOLE_MATCHES} ban left_out general",
    Kind.STRATEGIES: f"{_OF_WHOLE_MATCHES} {_OF_AN_EQUILIBRIUM} strategies general alliances",
    Kind.FACTIONS: f"{_OF_WHOLE_MATCHES} {_OF_AN_EQUILIBRIUM} general alliances",
    Kind.SCENARIO: f"{_OF_WHOLE_MATCHES} generals alliances",
}


class Goal(Targets):
    name: str | None = Field(default=None, max_length=100, description="What reports call it.")
    duel: Annotated[list[str], Field(min_length=2, max_length=2)] | None = Field(
        default=None, description="Two units that fight at equal cost."
    )
    armies: list[dict[str, Annotated[float, Field(ge=0, le=1e9)]]] | None = Field(
        default=None, min_length=2, description="Each pair fights: counts of units, or with a `budget`, shares of it."
    )
    budget: float = Field(default=_USUAL_BUDGET, gt=0, description="What each side of a fight spends.")
    ban: _Names | None = Field(
        default=None, min_length=1, description='What a general may not buy, each in turn: names, "*" or "units.*".'
    )
    left_out: _Names = Field(default=[], alias="except", description='What a "*" in `ban` leaves out.')
    strategies: Annotated[list[_Strategy], _OR_JUST_ONE] | None = Field(
        default=None, min_length=1, description='Each pair plays the scenario. "*" is all of the simple ones.'
    )
    general: str | None = Field(default=None, description="Who plays a ban, strategies or each pair of factions.")
    scenario: str = Field(default=_USUAL_SCENARIO, description="What is played, if not a fight.")
    generals: list[str] | None = Field(default=None, description="Who plays the scenario.")
    difficulty: list[str] | None = Field(default=None, description="The handicap of each general.")
    factions: _Names | None = Field(default=None, description='Of each general, or "none"; or "*" for each pair.')
    alliances: list[list[int]] | None = Field(default=None, description="Groups of teams that fight together, or `[]`.")
    units: int | None = Field(default=None, description="Resizes the scenario's starting armies to this many in all.")
    map: str | None = Field(default=None, description="The name of a map to play on.")
    matches: int = Field(
        default=500,
        ge=FEWEST_MATCHES,
        le=MOST_MATCHES,
        description=f"How many should settle it. While a check stays open, it gets up to {_CAP_FACTOR} times as many.",
    )
    tolerance: float = Field(
        default=0.05,
        ge=0.01,
        le=0.5,
        description="What scores this much less in the equilibrium is played half as often.",
    )
    adapt: bool | None = Field(default=None, description="Whether its generals adapt before `tune` confirms a change.")
    _cap: int | None = PrivateAttr(None)

    @property
    def kind(self) -> Kind:
        marks = {Kind.DUEL: self.duel, Kind.ARMIES: self.armies, Kind.BAN: self.ban, Kind.STRATEGIES: self.strategies}
        usual = Kind.FACTIONS if self.factions == [EACH] else Kind.SCENARIO
        return next((kind for kind, mark in marks.items() if mark), usual)

    @property
    def is_fight(self) -> bool:
        """Whether given armies meet in the open, so that nothing is bought."""
        return self.kind in (Kind.DUEL, Kind.ARMIES)

    @property
    def has_budget(self) -> bool:
        """Without one, its `armies` are counts."""
        return "budget" in self.model_fields_set

    @property
    def has_equilibrium(self) -> bool:
        return bool(self.equilibrium_share or self.unlike_strategies)

    @property
    def adapts(self) -> bool:
        """A goal that sets one named general against another is about those two as they are, unless it says not."""
        compares_generals = len(set(self.generals or ())) > 1 and bool(self.win_rate or self.score)
        return not (self.is_fight or compares_generals) if self.adapt is None else self.adapt

    @property
    def played_scenario(self) -> str:
        return DUEL if self.is_fight else self.scenario

    @property
    def cap(self) -> int:
        """The most matches that each of its pairings may get."""
        return self._cap or min(self.matches * _CAP_FACTOR, MOST_MATCHES)

    def capped(self, matches: int) -> Self:
        goal = self.model_copy(update={"matches": matches})
        goal._cap = matches
        return goal

    def first_match(self, seed: int, factions: list[str] | None) -> MatchSpec:
        first = MatchSpec(self.played_scenario, seed, self.map, self.generals, self.units, difficulty=self.difficulty)
        return replace(first, factions=factions, alliances=self.alliances)

    @property
    def title(self) -> str:
        """Its name, or else where it is played and by whom, as far as its keys say that."""
        if self.name:
            return self.name
        rivals = " against ".join(self.duel or self.generals or filter(None, [self.general]))
        place = f" on {self.map}" if self.map else ""
        if self.duel:
            return rivals + place + (f", {self.budget:,.10g} gold" if self.budget != _USUAL_BUDGET else "")
        if self.is_fight:
            return f"armies{place}" + f", {self.budget:,.10g} gold" * self.has_budget
        if self.alliances:
            rivals = f"{', '.join(self.generals or ())} allied {alliances_text(self.alliances)}".lstrip()
        factions = [name for name in self.factions or () if name != EACH]
        joint = " against " if self.kind is Kind.SCENARIO and not self.alliances else ", "
        return ", ".join(filter(None, [self.scenario + place, rivals, joint.join(factions)]))

    def faults(self) -> Faults:
        """Its keys that do not go together."""
        keys = {kind: f"{_OF_ANY_GOAL} {names}".split() for kind, names in _KEYS.items()}
        for key, field in Goal.model_fields.items():
            if key in self.model_fields_set and key not in keys[self.kind]:
                kinds = listed([kind.value for kind in Kind if key in keys[kind]], last=" or ")
                advice = f"is not for {self.kind.value}; give it a goal of its own"
                if key == "generals" and "general" in keys[self.kind]:
                    advice = f'is not for {self.kind.value}; name one general, as in general = "fsm"'
                yield (field.alias or key,), f"is only for {kinds}; remove it" if self.kind is Kind.SCENARIO else advice
        if not any(getattr(self, key) for key in Targets.model_fields):
            targets = ", ".join(key for key in Targets.model_fields if key in keys[self.kind])
            yield (), f"asks for nothing; add a range for one of: {targets}"
        elif "tolerance" in self.model_fields_set & set(keys[self.kind]) and not self.has_equilibrium:
            yield ("tolerance",), "is only for `equilibrium_share` or `unlike_strategies`; remove it"
