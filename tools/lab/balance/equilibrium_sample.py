"""Checking a goal's ranges against the equilibrium among its strategies, factions or armies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....engine.errors import InputError, unknown
from ....game import Result, Rulebook
from ..metagame.mixed_armies import MixedArmy
from ..metagame.strategies import Strategy, factions_of, soldiers_on_offer
from .checks import Check, DueMatches, GoalSample
from .goals import EACH, MOST_MATCHES, Goal
from .pairings import ADAPTED, first_match, pairing_between
from .payoff_table import Equilibria, PayoffTable, estimate_of
from .ranges import FAIR_SIDES, MOSTLY_DECIDED
from .rivals import rivals_of

_LEAST_SHARE = 0.1  # of the equilibrium, for a strategy to count as being in it
_FIRST_LOOK = 40  # matches that each pair gets
_LEAST_INFLUENCE = 0.1  # how often a pair may meet, beside the pair that meets most, for it to get more
_SEEDS_APART = 100 * MOST_MATCHES  # pairs that shared seeds would err together, which the intervals do not allow for


class _Target(NamedTuple):
    metric: str
    label: str
    wanted: list[float]
    read: Callable[[Equilibria], Array]
    is_percent: bool = True
    is_guard: bool = False


# Draws, or a side that always wins, would make all the rivals even.
_GUARDS = [
    _Target("draw_rate", "draw rate in the equilibrium", MOSTLY_DECIDED, lambda found: found.drawn, is_guard=True),
    _Target("side.rivals", "score of the first side", FAIR_SIDES, lambda found: found.first_side, is_guard=True),
]


class EquilibriumSample(GoalSample):
    """`changes` gives what the generals have become, if they have adapted."""

    def __init__(self, goal: Goal, rules: Rulebook, seed: int, changes: Mapping[Strategy, Strategy]) -> None:
        first, known = first_match(goal, rules, seed), rules.for_scenario(goal.played_scenario)
        rivals, factions, units = rivals_of(goal, rules, first), list[set[str | None]](), dict[str, None]()
        for _, choice in rivals:
            if isinstance(choice, MixedArmy):
                factions.append(set())
                units |= dict.fromkeys(choice.counts)
            else:
                factions.append(set(own := factions_of(rules, first, choice)))
                units |= {unit: None for faction in own for unit in soldiers_on_offer(known, faction)}
        shares = dict(_shares(goal, [one.label for one in rivals], factions, list(units)))
        self._targets = [*shares.values(), *_variety(goal, len(rivals)), *_GUARDS]
        self._has_units = any(kind == "unit" for kind, _ in shares)
        pairs = list(combinations(range(len(rivals)), 2))
        pairs += [(one, one) for one, own in enumerate(factions) if self._has_units or factions.count(own) > 1]
        pairings = {}
        for number, (one, other) in enumerate(pairs):
            start = replace(first, seed=seed + number * _SEEDS_APART)
            pairings[one, other] = pairing_between(goal, rules, start, rivals[one], rivals[other]).adapted(changes)
        self._table, self._is_adapted = PayoffTable(pairings, factions, list(units)), bool(changes)
        self._latest: tuple[tuple[int, float], Equilibria] | None = None
        self.goal, self.size = goal, len(self._targets)
        self.notes = [note for pairing in pairings.values() for note in pairing.matchup.notes]

    @property
    def played(self) -> int:
        return self._table.played

    def due(self, matches: int, risk: float) -> DueMatches:
        """After a first look, only for the pairs that may often meet in the equilibrium."""
        if (first_look := self._table.due(list(self._table.cells), min(matches, _FIRST_LOOK))).count:
            return first_look
        most = [estimate_of(shares).interval[1] for shares in self._equilibria(risk).mixes.T]
        meetings = {(a, b): most[a] * most[b] for a, b in self._table.cells if a != b or self._has_units}
        least = _LEAST_INFLUENCE * max(meetings.values())
        return self._table.due([pair for pair, share in meetings.items() if share >= least], matches)

    def add(self, results: Iterator[Result]) -> None:
        self._table.add(results)

    def checks(self, risk: float) -> list[Check]:
        found, title, checks = self._equilibria(risk), self.goal.title + ADAPTED * self._is_adapted, []
        pairs = combinations(range(found.mixes.shape[1]), 2)
        replay = self._table.replay(max(pairs, key=lambda pair: found.mixes[0, list(pair)].prod()))
        for metric, label, (low, high), read, is_percent, is_guard in self._targets:
            check = Check(title, metric, label, is_percent, (low, high), *estimate_of(read(found)), self.played)
            is_shown = not is_guard or check.verdict == "failed"
            checks.append(replace(check, is_shown=is_shown, replay=replay, is_adapted=self._is_adapted))
        return checks

    def _equilibria(self, risk: float) -> Equilibria:
        if not self._latest or self._latest[0] != (self.played, risk):
            self._latest = (self.played, risk), self._table.equilibria(self.goal.tolerance, risk)
        return self._latest[1]


def _shares(
    goal: Goal, labels: Sequence[str], factions: Sequence[set[str | None]], units: Sequence[str]
) -> Iterator[tuple[tuple[str, str], _Target]]:
    """By the kind of its subject, and its name. A range that names one comes after any pattern, and so replaces it."""
    named = dict.fromkeys(sorted(name for own in factions for name in own if name))
    readers = {
        "strategy": {name: partial(_weighted, [name == one for one in labels]) for name in labels},
        "faction": {name: partial(_weighted, [(name in own) / len(own) for own in factions]) for name in named},
        "unit": {name: lambda found, place=place: found.units[:, place] for place, name in enumerate(units)},
    }
    patterns = {EACH: "strategy", f"factions.{EACH}": "faction", f"units.{EACH}": "unit"}
    for key in sorted(goal.equilibrium_share, key=lambda key: key not in patterns):
        if not (kind := patterns.get(key) or next((kind for kind in readers if key in readers[kind]), None)):
            raise InputError(
                unknown("strategy, faction or unit", key, dict.fromkeys([*labels, *named, *units, *patterns]))
            )
        if not readers[kind]:
            raise InputError(f"{key} stands for nothing here, since no rival has a {kind}")
        for name in readers[kind] if key in patterns else [key]:
            words = f"equilibrium_share.{name}", f"share of {name} in the equilibrium"
            yield (kind, name), _Target(*words, goal.equilibrium_share[key], readers[kind][name])


def _variety(goal: Goal, rivals: int) -> Iterator[_Target]:
    def count(found: Equilibria) -> Array:
        return np.sum([found.mixes[:, group].sum(axis=1) >= _LEAST_SHARE for group in found.groups], axis=0)

    if wanted := goal.unlike_strategies:
        if wanted[0] > rivals:
            raise InputError(f"there are only {rivals} rivals, so {wanted[0]:g} can never be in the equilibrium")
        yield _Target("unlike_strategies", "number of unlike strategies in the equilibrium", wanted, count, False)


def _weighted(weights: Sequence[float], found: Equilibria) -> Array:
    return np.minimum(found.mixes @ np.array(weights, float), 1)
