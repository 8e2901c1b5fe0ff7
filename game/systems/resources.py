"""Resources: numbers that each team has beside its gold, such as stone or points."""

import keyword
from typing import Annotated, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, System, World
from ...engine.rules import Rule
from ..model.prices import GOLD
from ..model.quantities import SIDES, PositiveAmount
from ..model.rules import GameRules
from .plugin import Plugin

MOST_RESOURCES = 32

Stocks = NewType("Stocks", Array)
"""[team, resource]: how much it has, in the order of `rules.resources`."""
ResourcesEarned = NewType("ResourcesEarned", Array)
ResourcesSpent = NewType("ResourcesSpent", Array)
ResourceIncomes = NewType("ResourceIncomes", Array)
"""Likewise all that it has been paid, all that it has spent, and what it gets each second."""
Upkeeps = NewType("Upkeeps", Array)
GatheringRates = NewType("GatheringRates", Array)
"""[team, resource], with gold first: what it owes each second, and what its workers bring in, which they pay in."""
StockNames = NewType("StockNames", list[str])
"""The resource behind each column of `Stocks`."""


_ACCOUNTS: dict[object, list[str]] = {
    **{key: [] for key in (Stocks, ResourcesEarned, ResourcesSpent, ResourceIncomes)},
    **{key: [GOLD] for key in (Upkeeps, GatheringRates)},
}


class ResourceRule(Rule):
    start: Annotated[float, Field(ge=-1e9, le=1e9)] = Field(default=0, description="What each team has at the start.")
    worth: PositiveAmount = Field(
        default=1, description="The gold that one of it counts as, when generals and the lab compare prices."
    )


plugin = Plugin()
plugin.family(
    "resources", ResourceRule, "What each team has beside gold, for prices or as a score. Each name is a sense."
)


def is_sense_name(name: str) -> bool:
    """Whether a condition can name it."""
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name not in ("true", "false")


def stocks_of(world: World, team: int) -> dict[str, float]:
    return dict(zip(world[StockNames], world[Stocks][team].tolist(), strict=True))


@plugin.processor()
class KeepResources(System):
    """It only carries each account over to new rules, by its name."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        for key, first in _ACCOUNTS.items():
            world.provide(key, np.zeros((SIDES, len(first))), saved=True)
        world.provide(StockNames, [], saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, old, new = self.world, self.world[StockNames], list(rules.resources)
        if old == new:
            return
        for key, first in _ACCOUNTS.items():
            kept, accounts = dict(zip([*first, *old], world[key].T, strict=True)), np.zeros((SIDES, len(first + new)))
            for column, name in enumerate(first + new):
                accounts[1:, column] = kept[name][1:] if name in kept else rules.resources[name].start * (key is Stocks)
            world.provide(key, accounts)
        world.provide(StockNames, new)

    def is_needed(self) -> bool:
        return False
