"""The chain of purchases that leads to a good: its requirements, a producer, builders, housing and resources."""

import math
from itertools import compress
from typing import NamedTuple

from ...systems.catalog import sources_of
from .gathering import can_bring
from .situation import Situation


class Chain(NamedTuple):
    steps: tuple[str, ...]  # all that is still to be bought, with the good itself last
    next_step: str | None  # the first that can be bought now, or None while it waits for something under way
    value: float  # of the steps, in gold
    seconds: float  # that making them takes, one after the other


class ChainFinder:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._owned = set(compress(situation.owned, situation.owned.values()))
        self._free_housing = max(situation.occupancy.housing - situation.occupancy.population, 0)
        self._found: dict[str, Chain | None] = {}

    def chain_to(self, name: str) -> Chain | None:
        """For one more of a good. It is None if the team cannot get one, or its general would not."""
        if name not in self._found:
            self._found[name] = None  # what needs itself cannot be had
            self._found[name] = self._search(name)
        return self._found[name]

    def _search(self, name: str) -> Chain | None:
        situation, facts = self._situation, self._situation.facts
        if name not in situation.weights or not situation.room_for(name):
            return None
        if not (needs := self._needs(name)):
            return Chain((name,), name, facts[name].value, facts[name].seconds)
        steps, next_step = [], None
        for choices in needs:
            if any(map(situation.coming.get, choices)):
                continue
            if not (chains := list(filter(None, map(self.chain_to, choices)))):
                return None
            cheapest = min(chains, key=lambda chain: chain.value / situation.weights[chain.steps[-1]])
            steps, next_step = [*steps, *cheapest.steps], next_step or cheapest.next_step
        steps = tuple(dict.fromkeys([*steps, name]))
        value, seconds = (
            math.fsum([facts[one].value for one in steps]),
            math.fsum([facts[one].seconds for one in steps]),
        )
        return Chain(steps, next_step, value, seconds)

    def _needs(self, name: str) -> list[list[str]]:
        """For each thing that it lacks for the good, the goods of which any one would do."""
        situation, good = self._situation, self._situation.facts[name]
        needs = situation.lacks(name, self._owned)
        if good.population > self._free_housing:
            needs.append(list(situation.offers.housing))
        for resource, amount in good.price.items():
            if amount > situation.stock[resource] and situation.net_income[resource] <= 0:
                sources = [
                    kind for kind in sources_of(situation.rules)[resource] if can_bring(situation, kind, resource)
                ]
                if not any(map(situation.gatherers.get, sources)):
                    needs.append(sources)
        return needs
