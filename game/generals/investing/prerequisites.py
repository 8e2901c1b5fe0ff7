"""The chain of purchases that leads to a good: its requirements, a producer, builders, housing and resources."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ...model.prices import goods, price_of, value_of
from ...model.rules import GameRules, once_per_name
from ...systems.catalog import builders_of, producers, sources_of
from .gathering import can_bring
from .situation import Situation, seconds_to_make


class Chain(NamedTuple):
    steps: tuple[str, ...]  # all that is still to be bought, with the good itself last
    next_step: str | None  # the first that can be bought now, or None while it waits for something under way
    value: float  # of the steps, in gold
    seconds: float  # that making them takes, one after the other


class ChainFinder:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._free_housing = max(situation.occupancy.housing - situation.occupancy.population, 0)
        self._found: dict[str, Chain | None] = {}

    def chain_to(self, name: str) -> Chain | None:
        """For one more of a good. It is None if the team cannot get one, or its general would not."""
        if name not in self._found:
            self._found[name] = None  # what needs itself cannot be had
            self._found[name] = self._search(name)
        return self._found[name]

    def _search(self, name: str) -> Chain | None:
        situation, steps, next_step, is_ready = self._situation, dict[str, None](), None, True
        if name not in situation.weights or not situation.room_for(name):
            return None
        for choices in self._needs(name):
            is_ready = False
            if any(situation.coming[choice] for choice in choices):
                continue
            if not (chains := list(filter(None, map(self.chain_to, choices)))):
                return None
            cheapest = min(chains, key=lambda chain: chain.value / situation.weights[chain.steps[-1]])
            steps, next_step = steps | dict.fromkeys(cheapest.steps), next_step or cheapest.next_step
        if is_ready:
            return _one_step(situation.rules, name)
        return _chain_of(situation.rules, tuple(steps | {name: None}), next_step)

    def _needs(self, name: str) -> Iterator[list[str]]:
        """For each thing that it lacks for the good, the goods of which any one would do."""
        situation, rules = self._situation, self._situation.rules
        for choices in _requirements(rules, name):
            if not any(map(situation.owned.get, choices)):
                yield choices
        if name in rules.units and rules.units[name].population > self._free_housing:
            yield [kind for kind in rules.kinds if rules.kinds[kind].housing]
        for resource, amount in price_of(rules, name).items():
            if amount > situation.stock[resource] and situation.net_income[resource] <= 0:
                sources = [kind for kind in sources_of(rules)[resource] if can_bring(situation, kind, resource)]
                if not any(situation.owned[kind] and rules.kinds[kind].gather for kind in sources):
                    yield sources


def _chain_of(rules: GameRules, steps: tuple[str, ...], next_step: str | None) -> Chain:
    value, seconds = (math.fsum(measure(rules, step) for step in steps) for measure in (value_of, seconds_to_make))
    return Chain(steps, next_step, value, seconds)


@once_per_name
def _one_step(rules: GameRules, name: str) -> Chain:
    return _chain_of(rules, (name,), name)


@once_per_name
def _requirements(rules: GameRules, name: str) -> list[list[str]]:
    """For each thing that a team must own to buy a good, the goods of which any one would do."""
    choices = *([one] for one in goods(rules)[name].requires), producers(rules).get(name), builders_of(rules, name)
    return [one for one in choices if one is not None]
