"""Whole matches between strategies, and the ways in which a search may change one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ....game import MatchSpec, Rulebook
from ....game.model.quantities import MOST_UNITS
from ....game.systems.catalog import on_offer
from ..experiments.matchup import Matchup
from .scoreboard import Game
from .strategies import Strategy, factions_of, simple_strategies, soldiers_on_offer, strategy_matchup

SIZE, ODDS, BUY = "attack_size", "attack_odds", "buy."
"""The traits of a strategy. The last goes before the name of a good."""

_WEIGHTS = (0.0, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0)
_ODDS_STEPS = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0)
_SIZE_FACTOR = 4  # the most by which one change multiplies or divides the size of an attack
_MATCHUPS_KEPT = 32


class StrategyGame(Game[Strategy]):
    """`general` is the one from which the simple strategies are made."""

    def __init__(self, rules: Rulebook, first: MatchSpec, general: str) -> None:
        self.rules, self.first, self.general = rules, first, general
        self._known = rules.for_scenario(first.scenario)
        self._matchup = lru_cache(_MATCHUPS_KEPT)(lambda one, other: strategy_matchup(rules, first, one, other))

    def simple(self) -> dict[str, Strategy]:
        return simple_strategies(self.rules, self.first, self.general)

    def matchup(self, one: Strategy, other: Strategy, seed: int) -> Matchup:
        matchup = self._matchup(one, other)
        return replace(matchup, first=replace(matchup.first, seed=seed))

    def traits(self, strategy: Strategy) -> list[str]:
        offers = (on_offer(self._known, faction) for faction in factions_of(self.rules, self.first, strategy))
        return [SIZE, ODDS, *dict.fromkeys(BUY + name for offer in offers for name in offer)]

    def varied(self, strategy: Strategy, changes: Mapping[str, float]) -> Strategy:
        """What comes out as the general has it is left unsaid, so strategies that play alike are equal."""
        general, buy = self._known.generals[strategy.general], dict(strategy.buy)
        for trait, change in changes.items():
            if (name := trait.removeprefix(BUY)) != trait:
                buy[name] = _moved(buy.get(name, general.buy.get(name, 1.0)), change, _WEIGHTS)
        offers = (soldiers_on_offer(self._known, one) for one in factions_of(self.rules, self.first, strategy))
        if not all(any((general.buy | buy).get(name, 1.0) for name in soldiers) for soldiers in offers):
            buy = strategy.buy  # or it would have no army
        usual_size, usual_odds = general.tactics.least_attack, general.tactics.won_odds
        size = usual_size if strategy.attack_size is None else strategy.attack_size
        if SIZE in changes:
            size = min(max(round(max(size, 1) * _SIZE_FACTOR ** changes[SIZE]), 1), MOST_UNITS)
        odds = usual_odds if strategy.attack_odds is None else strategy.attack_odds
        odds = _moved(odds, changes.get(ODDS, 0), _ODDS_STEPS)
        return replace(
            strategy,
            buy={name: weight for name, weight in buy.items() if weight != general.buy.get(name, 1.0)},
            attack_size=None if size == usual_size else size,
            attack_odds=None if odds == usual_odds else odds,
        )


def _moved(value: float, change: float, steps: Sequence[float]) -> float:
    """A change of 1 goes from the lowest of the steps to the highest.

    >>> _moved(1.2, 0.25, [0, 1, 2, 4, 8]), _moved(1.2, 0.1, [0, 1, 2, 4, 8]), _moved(1.2, -1, [0, 1, 2, 4, 8])
    (2, 1.2, 0)
    """
    if not (shift := round(change * (len(steps) - 1))):
        return value
    nearest = min(range(len(steps)), key=lambda step: abs(steps[step] - value))
    return steps[min(max(nearest + shift, 0), len(steps) - 1)]
