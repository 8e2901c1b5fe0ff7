"""The part of the rulebook that every layer of the game may read."""

from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, PrivateAttr

from ...engine.rules import Rule, RuleTree
from .difficulty import DifficultyRule
from .factions import FactionRule
from .kinds import BuildingRule, ExtensibleRule, KindRule, UnitRule
from .quantities import Amount, Interval
from .scenarios import ScenarioRule

MOST_KINDS = 2_000

_T = TypeVar("_T")


class CadenceRule(Rule):
    sight: Interval = Field(description="Seconds between looks around. A unit whose enemy falls looks again at once.")
    domination: Interval = Field(description="Seconds between counts of who holds each mine.")
    squads: Interval = Field(description="Seconds between a squad's decisions.")
    fronts: Interval = Field(description="Seconds between searches for the way to the nearest enemy.")


class MatchRule(ExtensibleRule):
    tick_rate: Annotated[float, Field(ge=1, le=240)] = Field(description="Ticks of the simulation in a second.")
    time_limit: Interval = Field(description="Seconds after which a match is a draw.")
    starting_gold: Amount = Field(description="Each team's gold at the start.")
    salt: Annotated[int, Field(ge=0, le=1_000_000_000)] = Field(
        default=0, description="Another number gives every seed other luck, and changes nothing else."
    )
    cadence: CadenceRule = Field(description="How often the slower systems run.")


class GameRules(ExtensibleRule):
    rules: MatchRule = Field(description="The rules of a match.")
    units: dict[str, UnitRule] = Field(min_length=1, max_length=MOST_KINDS, description="What walks and fights.")
    buildings: dict[str, BuildingRule] = Field(max_length=MOST_KINDS, description="What stands on a map.")
    difficulties: dict[str, DifficultyRule] = Field(description="Handicaps that a team can be given.")
    factions: dict[str, FactionRule] = Field(default={}, description="What a team may buy. One with none may buy all.")
    scenarios: dict[str, ScenarioRule] = Field(description="How matches begin.")

    _tree: RuleTree = PrivateAttr()

    @property
    def tree(self) -> RuleTree:
        """These rules as they were merged, with the file and line behind each value."""
        return self._tree

    @cached_property
    def kinds(self) -> dict[str, KindRule]:
        """Units, and then buildings. A kind's number is its position here."""
        return {**self.units, **self.buildings}

    def kind(self, name: str) -> KindRule:
        return self.kinds[name]

    def lineage(self, kind: str) -> tuple[str, ...]:
        """The name of a unit or building, and then those of its ancestors."""
        return self.tree.lineage("units" if kind in self.units else "buildings", kind)

    def tags(self, kind: str) -> set[str]:
        return {*self.lineage(kind), *self.kinds[kind].tags}

    def given_to(self, faction: str | None, kind: str) -> str:
        """What a team of that faction gets where a map or scenario names this kind."""
        return self.factions[faction].replaces.get(kind, kind) if faction else kind

    def file(self, *key: str) -> Path:
        """The file that the string at `key` names."""
        return self.tree.file(key)


def once_per_rulebook(work_out: Callable[[Any], _T]) -> Callable[[GameRules], _T]:
    """Keep a function's answer with the rules, which never change and which many matches share."""
    key = f"{work_out.__module__}.{work_out.__name__}"

    @wraps(work_out)
    def remembered(rules: GameRules) -> _T:
        known: Any = vars(rules)
        return known[key] if key in known else known.setdefault(key, work_out(rules))

    return remembered


def once_per_name(work_out: Callable[[Any, str], _T]) -> Callable[[GameRules, str], _T]:
    """The same, for a function of the rules and of a name in them."""
    key = f"{work_out.__module__}.{work_out.__name__}"

    @wraps(work_out)
    def remembered(rules: GameRules, name: str) -> _T:
        own: Any = vars(rules)
        known = own[key] if key in own else own.setdefault(key, {})
        return known[name] if name in known else known.setdefault(name, work_out(rules, name))

    return remembered
