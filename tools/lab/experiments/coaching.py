"""Making a stronger general, by evolving the values of an existing one against a field of opponents."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ....engine.ai.evolution import Evolution
from ....engine.ecs import Array
from ....engine.errors import InputError
from ....engine.rules import Faults, parse_key
from ....engine.rules.layers import as_mod, lookup
from ....game import MatchSpec, Result, Rulebook
from ....game.model.factions import NO_FACTION
from ..run.runner import Runner
from .entrants import two_sides
from .plans import LabPlan, unknown_names

_Bounds = (
    Annotated[list[int], Field(min_length=2, max_length=2)] | Annotated[list[float], Field(min_length=2, max_length=2)]
)
_Range = _Bounds | Annotated[list[str], Field(min_length=2)]
_SPEED_WEIGHT = 0.3  # what a quick win or a slow defeat is worth, beside a win; it still guides once every match is won


class CoachingPlan(LabPlan):
    name: str = Field(description="The general to make.")
    description: str = Field(default="", description="Its line for lists and menus.")
    parent: str = Field(description="The general that it starts from.")
    fixed: dict[str, Any] = Field(default={}, description="Keys of the general that it is given, and that never vary.")
    scenario: str = Field(description="What is played.")
    maps: list[str] = Field(min_length=1, description="Where. Leave out any that it is to be tested on.")
    opponents: list[str] = Field(min_length=1, description="Against whom. Name one twice to weigh it double.")
    self_play: int = Field(
        default=0,
        ge=0,
        le=100,
        description="So many more opponents are the search's best guess so far, which makes it harder to exploit.",
    )
    factions: list[str] | None = Field(
        default=None, min_length=1, max_length=2, description="Its faction and then its opponents', or one for both."
    )
    alliances: list[list[int]] | None = Field(
        default=None, description="Two of one size. It leads all the teams of one, and an opponent those of the other."
    )
    generations: int = Field(ge=1, le=10_000, description="Steps of the search.")
    population: int = Field(ge=4, le=1_000, description="Candidates in each generation.")
    matches: int = Field(ge=1, le=100_000, description="Matches for each candidate. All get the same ones.")
    seed: int = Field(ge=0, le=2**62, description="Of the search, and of the first match.")
    vary: dict[str, _Range] = Field(
        min_length=1,
        description="For keys of the general: [low, high], whole if both are written whole, or a list of names.",
    )

    def faults(self, rules: Rulebook) -> Faults:
        yield from unknown_names(("parent",), "general", [self.parent], rules.generals.keys() - {self.name})
        yield from unknown_names(("scenario",), "scenario", [self.scenario], rules.scenarios)
        yield from unknown_names(("maps",), "map", self.maps, rules.maps)
        yield from unknown_names(("opponents",), "general", self.opponents, rules.generals)
        yield from unknown_names(("factions",), "faction", self.factions, [*rules.factions, NO_FACTION])
        try:
            two_sides(self.alliances)
        except InputError as error:
            yield ("alliances",), str(error)
        parent = rules.generals[self.parent].model_dump(by_alias=True) if self.parent in rules.generals else None
        for key, span in self.vary.items() if parent else ():
            value = lookup(parent, parse_key(key))
            if not isinstance(value, str if isinstance(span[0], str) else int | float):
                yield ("vary", key), f"{self.parent!r} has no such {'name' if isinstance(span[0], str) else 'number'}"
            elif span[0] == span[1]:
                yield ("vary", key), "needs two different ends"


@dataclass(frozen=True)
class Generation:
    number: int
    win_rate: float
    """Of all its candidates together."""
    general: dict[str, Any]
    """The best guess after it, as a table for `generals`."""


def coach(rules: Rulebook, plan: CoachingPlan, runner: Runner) -> Iterator[Generation]:
    parent = rules.generals[plan.parent].model_dump(by_alias=True)
    start = [_share(span, lookup(parent, parse_key(key))) for key, span in plan.vary.items()]
    search = Evolution(np.array(start), plan.seed)
    names = [f"{plan.name}-{number}" for number in range(plan.population)]
    pairings = _pairings(plan)
    time_limit = rules.for_scenario(plan.scenario).rules.time_limit
    for number in range(1, plan.generations + 1):
        candidates = search.ask(plan.population)
        tables = {name: _general(plan, candidate) for name, candidate in zip(names, candidates, strict=True)}
        tables[_best_name(plan)] = _general(plan, search.center)
        games = list(itertools.islice(pairings, plan.matches))
        # Pairing by pairing, so that a worker seldom has to lay out another map.
        specs = [_match(plan, name, *game) for game in games for name in names]
        with runner.play(rules.amended("vary", {"generals": tables}), specs, len(specs)) as results:
            teams = (team for *_, team in games for _ in names)
            fitnesses = np.array(
                [_fitness(result, team, time_limit) for result, team in zip(results, teams, strict=True)]
            )
        search.tell(candidates, fitnesses.reshape(len(games), len(names)).mean(axis=0))
        yield Generation(number, float((fitnesses >= 1).mean()), _general(plan, search.center))


def _best_name(plan: CoachingPlan) -> str:
    return f"{plan.name}-best"


def _pairings(plan: CoachingPlan) -> Iterator[tuple[int, str, str, int]]:
    """Seed, map, opponent and side, with every combination as often as any other."""
    opponents = [*plan.opponents, *[_best_name(plan)] * plan.self_play]
    pairings = itertools.cycle(itertools.product((1, two_sides(plan.alliances).index(1) + 1), plan.maps, opponents))
    return ((seed, map_name, rival, team) for seed, (team, map_name, rival) in enumerate(pairings, plan.seed))


def _match(plan: CoachingPlan, name: str, seed: int, map_name: str, rival: str, team: int) -> MatchSpec:
    """The candidate `name` leads `team` and its allies."""
    sides = two_sides(plan.alliances)
    is_own = [side == sides[team - 1] for side in sides]
    factions = [plan.factions[0 if own else -1] for own in is_own] if plan.factions else None
    spec = MatchSpec(plan.scenario, seed, map_name, [name if own else rival for own in is_own])
    return replace(spec, factions=factions, alliances=plan.alliances)


def _fitness(result: Result, team: int, time_limit: float) -> float:
    """At least 1 for a win. It is higher for a quicker win, or a slower defeat."""
    length = min(result.seconds / time_limit, 1.0)
    return 1 + _SPEED_WEIGHT * (1 - length) if team in result.winners else _SPEED_WEIGHT * length


def _share(span: Sequence[Any], value: Any) -> float:
    if isinstance(span[0], str):
        return 0.5
    return (value - span[0]) / (span[1] - span[0])


def _value(span: Sequence[Any], share: float) -> Any:
    if isinstance(span[0], str):
        return span[min(int(share * len(span)), len(span) - 1)]
    value = span[0] + share * (span[1] - span[0])
    return round(value) if isinstance(span[0], int) else float(f"{value:.3g}")


def _general(plan: CoachingPlan, shares: Array) -> dict[str, Any]:
    pairs = zip(plan.vary.items(), shares.tolist(), strict=True)
    given = {parse_key(key): value for key, value in plan.fixed.items()}
    values = as_mod(given | {parse_key(key): _value(span, share) for (key, span), share in pairs})
    return {"extends": plan.parent, "description": plan.description} | values
