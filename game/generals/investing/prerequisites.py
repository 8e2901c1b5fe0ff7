"""The chain of purchases that leads to a good: its requirements, a producer, builders, housing and resources."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ...model.prices import goods, price_of, value_of
from ...systems.catalog import builders_of, producers, sources_of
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
        steps[name] = None
        value = math.fsum(value_of(situation.rules, step) for step in steps)
        return Chain(
            tuple(steps), name if is_ready else next_step, value, math.fsum(map(situation.seconds_to_make, steps))
        )

    def _needs(self, name: str) -> Iterator[list[str]]:
        """For each thing that it lacks for the good, the goods of which any one would do."""
        situation, rules, good = self._situation, self._situation.rules, goods(self._situation.rules)[name]
        for choices in (*([one] for one in good.requires), producers(rules).get(name), builders_of(rules, name)):
            if choices is not None and not any(situation.owned[choice] for choice in choices):
                yield choices
        if getattr(good, "population", 0) > max(situation.occupancy.housing - situation.occupancy.population, 0):
            yield [kind for kind in rules.kinds if rules.kinds[kind].housing]
        for resource, amount in price_of(rules, name).items():
            if situation.wait_for({resource: amount}) == math.inf:
                sources = [kind for kind in sources_of(rules)[resource] if can_bring(situation, kind, resource)]
                if not any(situation.owned[kind] and rules.kinds[kind].gather for kind in sources):
                    yield sources
