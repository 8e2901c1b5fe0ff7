"""What each team has at one tick. Two of these tell what it has gained between them."""

from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, World
from ...game.model.lineup import Lineup
from ...game.model.prices import goods
from ...game.model.quantities import SIDES
from ...game.model.rules import GameRules
from ...game.systems.components import Construction, Identity, Team
from ...game.systems.deposits import Deposit
from ...game.systems.health import Health
from ...game.systems.market import Production
from ...game.systems.resources import ResourcesEarned, ResourcesSpent, Stocks
from ...game.systems.tallies import Built, Fielded, Spent
from ...game.systems.upgrades import upgrades_of
from ...game.systems.worker_errands import Gatherer

ROUNDING = 1e-9  # the share of a sum by which floats may miss it


class Possessions(NamedTuple):
    tick: int
    # For each row of units and buildings.
    who: Array
    unfinished: Array
    attacker: Array
    loads: Array
    taken: Array
    # [team, resource]
    stocks: Array
    earned: Array
    spent: Array
    # [team, good]
    owned: Array  # finished, or researched
    making: Array
    gained: Array  # all the units that it has ever had, and the buildings that it has finished
    paid: Array

    @classmethod
    def of(cls, world: World) -> "Possessions":
        rules, who, makers = world.get(GameRules), world[Identity].copy(), world[Production]
        unfinished = world[Construction]["present"].copy()
        owned, making = (np.zeros((SIDES, len(goods(rules)))) for _ in range(2))
        np.add.at(owned, (who["team"], who["kind"]), who["present"] & ~unfinished)
        np.add.at(making, (who["team"], makers["kind"]), makers["busy"])
        for team in teams_of(world) if rules.upgrades else ():
            owned[team, len(rules.kinds) :] = [name in upgrades_of(world, team).done for name in rules.upgrades]
        accounts = {"gold": Stocks, "earned": ResourcesEarned, "spent": ResourcesSpent}
        stocks, earned, spent = (
            np.c_[np.pad(world[Team][gold], (0, SIDES))[:SIDES], world[others]] for gold, others in accounts.items()
        )
        gained = np.where(np.arange(owned.shape[1]) < len(rules.units), world[Fielded], world[Built])
        return cls(
            world.tick,
            who,
            unfinished,
            world[Health]["attacker"].copy(),
            world[Gatherer].copy(),
            world[Deposit]["taken"].copy(),
            stocks,
            earned,
            spent,
            owned,
            making,
            gained,
            world[Spent].copy(),
        )

    def survivors(self, later: "Possessions") -> Array:
        """For each row, whether it holds the same entity at a later tick."""
        return self.who["present"] & (later.who["id"][: len(self.who)] == self.who["id"])


def teams_of(world: World) -> range:
    return range(1, world.get(Lineup).teams + 1)


def handicaps(world: World, key: str) -> Array:
    """For each side."""
    factors = np.ones(SIDES)
    levels = world.get(GameRules).difficulties
    factors[teams_of(world)] = [getattr(levels[level], key) for level in world.get(Lineup).difficulty]
    return factors
