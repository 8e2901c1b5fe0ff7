"""What a general would like to buy beside soldiers, the most wanted first."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from .build_order import BuildOrder
from .fortifying import weak_posts
from .prerequisites import Chain, ChainFinder
from .returns import Benefit, benefits
from .situation import Situation

_TINY = 1e-9


class Option(NamedTuple):
    chain: Chain
    benefit: Benefit
    longest_wait: float  # seconds for which it would save for the next step
    site: int | None = None  # that it is to guard

    @property
    def good(self) -> str:
        return self.chain.steps[-1]


def options(situation: Situation, build_order: BuildOrder) -> Iterator[Option]:
    """Its build order, chains that it has begun, all that beats soldiers, and then uses for what it can spare."""
    chain_to = ChainFinder(situation).chain_to
    for name, row in build_order.holding(situation):
        if chain := chain_to(row.buy):
            yield Option(
                chain, Benefit(math.inf, f"the row {name} of its build order asks for it"), situation.time_left
            )
    for name in situation.memory.promised:
        if name in situation.weights and not situation.spent[name] and (chain := chain_to(name)):
            yield Option(chain, Benefit(math.inf, f"it has begun to pay for what {name} needs"), situation.horizon)
    judged = [
        (name, benefit, None)
        for name in situation.weights
        if (chain := chain_to(name))
        for benefit in benefits(situation, name, chain)
    ]
    judged += [(name, benefit, site) for site, name, benefit in weak_posts(situation)]
    returns = []
    for name, benefit, site in judged:
        if benefit.gold > 0 and (chain := chain_to(name)):
            gain = benefit.gold * situation.weights[name] / max(chain.value, _TINY)
            if gain >= 1 or _can_spare(situation, chain):
                returns.append((gain, Option(chain, benefit, situation.horizon if gain >= 1 else 0, site)))
    yield from (option for _, option in sorted(returns, key=lambda pair: -pair[0]))


def _can_spare(situation: Situation, chain: Chain) -> bool:
    prices = [situation.facts[step].price.get(situation.main_resource, 0) for step in chain.steps]
    return math.fsum(prices) <= max(situation.surplus, 0)
