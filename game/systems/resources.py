"""Resources: numbers that each team has beside its gold, such as points or lives."""

import keyword
from typing import Annotated, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, System, World
from ...engine.rules import Rule
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .plugin import Plugin

MOST_RESOURCES = 32

Stocks = NewType("Stocks", Array)
"""[team, resource]: how much it has, in the order of `rules.resources`."""
StockNames = NewType("StockNames", list[str])
"""The resource behind each column of `Stocks`."""


class ResourceRule(Rule):
    start: Annotated[float, Field(ge=-1e9, le=1e9)] = Field(default=0, description="What each team has at the start.")


plugin = Plugin()
plugin.family("resources", ResourceRule, "Counters that each team has. Triggers `pay` them, and each name is a sense.")


def is_sense_name(name: str) -> bool:
    """Whether a condition can name it."""
    return name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name not in ("true", "false")


def stocks_of(world: World, team: int) -> dict[str, float]:
    return dict(zip(world[StockNames], world[Stocks][team].tolist(), strict=True))


@plugin.processor()
class KeepResources(System):
    """It only carries each stock over to new rules, by its name."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(Stocks, np.zeros((SIDES, 0)), saved=True)
        world.provide(StockNames, [], saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        kept = dict(zip(self.world[StockNames], self.world[Stocks].T, strict=True))
        stocks = np.zeros((SIDES, len(rules.resources)))
        for column, (name, rule) in enumerate(rules.resources.items()):
            stocks[1:, column] = kept[name][1:] if name in kept else rule.start
        self.world.provide(Stocks, stocks)
        self.world.provide(StockNames, list(rules.resources))

    def is_needed(self) -> bool:
        return False
