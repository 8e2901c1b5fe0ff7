"""A team's economy at one moment, as its general's plan sees it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, filterfalse
from typing import NamedTuple

from ....engine.ecs import World, as_named
from ...model.prices import GOLD, resource_names, worth_of
from ...model.rules import GameRules
from ...systems.components import Team
from ...systems.market import Holding, Occupancy, inventory_of
from ...systems.resources import ResourceIncomes, ResourcesEarned, Stocks, Upkeeps
from ...systems.tallies import Spent
from ..appraisal import Appraisal, strength_for
from ..buying import Edges
from .good_facts import good_facts
from .offers import Offers


class DropOff(NamedTuple):
    """What one more of a kind would gain at its best place, which is slow to find."""

    found_for: tuple[int, int]  # the version of the ground, and the number of gatherers
    gains: dict[str, float]  # each second


@dataclass
class Investments:
    """What a general keeps from one plan to the next. It is a plain component of the team's entity."""

    next_plan: int = 0  # a tick
    saving_for: str | None = None
    why: str = ""  # a clause about that good
    promised: list[str] = field(default_factory=list)  # soldiers toward which it has bought something
    tried: float = 0.0  # gold spent out of curiosity
    walls: dict[int, list[tuple[str, int, int]]] = field(default_factory=dict)  # by site, the pieces left to build
    drop_offs: dict[str, DropOff] = field(default_factory=dict)


class Situation:
    """Amounts are by the name of a resource, and counts by that of a good. Of its rivals it has only `senses`."""

    def __init__(
        self, world: World, team: int, offers: Offers, senses: Mapping[str, float], memory: Investments
    ) -> None:
        rules, totals = world.get(GameRules), as_named(world[Team], team)
        self.world, self.team, self.senses, self.rules = world, team, senses, rules
        self.memory, self.time_left = memory, max(rules.rules.time_limit - senses["time"], 1 / world.tick_rate)
        self.appraisal, self.facts = world.get(Appraisal), good_facts(rules)
        self.offers, self.general, self.weights = offers, offers.general, offers.weights
        self._take_inventory()
        resources = resource_names(rules)
        self.stock = dict(zip(resources, [totals.gold, *world[Stocks][team].tolist()], strict=True))
        incomes = [totals.income, *world[ResourceIncomes][team].tolist()] - world[Upkeeps][team]
        self.net_income: dict[str, float] = dict(zip(resources, incomes.tolist(), strict=True))
        earned = dict(zip(resources, [totals.earned, *world[ResourcesEarned][team].tolist()], strict=True))
        self.funds = rules.rules.starting_gold + worth_of(rules, earned)
        """All that it has had to spend."""
        self._look_ahead()

    def _take_inventory(self) -> None:
        world, names, offers = self.world, self.facts, self.offers
        world.call(inventory_of, self.team)
        owned, coming = world[Holding]["owned"], world[Holding]["coming"]
        self.owned: dict[str, int] = dict(zip(names, owned.tolist(), strict=True))
        self.coming: dict[str, int] = dict(zip(names, coming.tolist(), strict=True))
        self.counts: dict[str, int] = dict(zip(names, (owned + coming).tolist(), strict=True))
        self.held = set(compress(names, self.counts.values()))
        """The goods that it has, or soon will."""
        self.spent: dict[str, float] = dict(zip(names, world[Spent][self.team].tolist(), strict=True))
        self.edges: dict[str, float] = dict(zip(self.rules.units, world[Edges][self.team].tolist(), strict=True))
        self.occupancy: Occupancy = as_named(world[Occupancy], 0)
        self.army_room: int = max(self.rules.rules.army_limit - self.occupancy.units, 0)
        rising = math.fsum([housing * self.coming[kind] for kind, housing in offers.housing.items()])
        self.free_housing = self.occupancy.housing + rising - self.occupancy.population
        """With that which is being built."""
        self.gatherers = {kind: self.owned[kind] for kind in offers.gatherers}
        self.unlocked = [name for name in offers.soldiers if not self.lacks(name, self.held)]
        """The soldiers whose requirements and producer it has, or soon will."""
        unlimited = [name for name in self.unlocked if self.facts[name].limit == math.inf]
        self.usual_soldier = offers.mix_of(tuple(unlimited or self.unlocked or offers.soldiers))
        """Of those that it expects to go on buying."""

    def _look_ahead(self) -> None:
        soldier = self.usual_soldier
        self.horizon = horizon = self._choose_horizon()
        rates = dict(self.net_income)
        for kind, own in self.offers.rates.items():
            for resource, rate in own.items() if self.coming[kind] else ():
                rates[resource] += rate * self.coming[kind]
        self.means = {name: self.stock[name] + rate * horizon for name, rate in rates.items()}
        """What it will have had of each resource by its horizon."""
        self.soldier_price = {name: price + soldier.upkeep[name] * horizon / 2 for name, price in soldier.price.items()}
        """With its upkeep until the horizon, which on average is half of that away."""
        self.main_resource = max(self.stock, key=self._part_of_price)
        """The one that makes up most of a soldier's price."""
        price = self.soldier_price[self.main_resource]
        self.affordable = min(max(self.means[self.main_resource], 0) / price, self.army_room) if price else 0.0
        """The soldiers that it could pay for by its horizon, and has room for under `army_limit`."""
        self.outputs = {kind: horizon / seconds for kind, seconds in soldier.seconds.items()}
        """For each kind that makes them, the soldiers that one such could make by its horizon."""
        self.capacity = math.fsum([self.counts[kind] * output for kind, output in self.outputs.items()])
        """The soldiers that its producers could make by then."""
        self.recruits = min(self.affordable, self.capacity)
        """The soldiers that it expects to get by then."""

    def _choose_horizon(self) -> float:
        """Seconds for which it looks ahead: fewer if it is behind or has invested much, and could get soldiers."""
        rule, senses, soldiers = self.general.investing, self.senses, self.offers.soldiers
        invested = math.fsum([paid for name, paid in self.spent.items() if paid and name not in soldiers])
        needed = max(senses["enemy_army"], self.general.tactics.scouts if senses["free_mines"] else 0)
        share = min((senses["army"] + 1) / (needed + 1), 1 - invested / max(self.funds, 1))
        share = max(0 if senses["castle_attackers"] else share, rule.least_horizon)
        can_recruit = any(self.wait_for(self.facts[name].price) <= rule.horizon * share for name in self.unlocked)
        return min(rule.horizon * (share if can_recruit else 1), self.time_left)

    def _part_of_price(self, resource: str) -> tuple[float, bool]:
        """In gold. Of equal parts, gold's counts as the greater."""
        return worth_of(self.rules, {resource: self.soldier_price[resource]}), resource == GOLD

    def lacks(self, name: str, held: set[str]) -> list[list[str]]:
        """Those of a good's requirements that these goods do not meet."""
        return list(filter(held.isdisjoint, self.facts[name].requirements))

    def room_for(self, name: str) -> float:
        """How many more its limit allows."""
        room = self.facts[name].limit - self.counts[name]
        return room if room > 0 else 0

    def wait_for(self, price: Mapping[str, float]) -> float:
        """Seconds until it has so much, if it spends nothing else."""
        longest = 0.0
        for name, amount in price.items():
            if (gap := amount - self.stock[name]) > 0:
                longest = max(longest, gap / rate if (rate := self.net_income[name]) > 0 else math.inf)
        return longest

    @cached_property
    def usable_soldiers(self) -> dict[str, float]:
        """The strength for its price, times its weight, of each that it can buy now or soon.

        A lack of the main resource does not count, since soldiers mend that by taking mines.
        """
        return {
            name: strength_for(self.edges[name]) * self.weights[name]
            for name in self.unlocked
            if self.room_for(name) and self.wait_for(self._other_costs(name)) < math.inf
        }

    def _other_costs(self, name: str) -> dict[str, float]:
        return {one: amount for one, amount in self.facts[name].price.items() if one != self.main_resource}

    @cached_property
    def surplus(self) -> float:
        """Of its main resource, what it will have by its horizon and cannot spend on soldiers."""
        each = self.usual_soldier.population
        housed = max(self.free_housing, 0) / each if each else math.inf
        usable = min(self.capacity, self.army_room, housed) if self.unlocked else 0
        return self.means[self.main_resource] - usable * self.soldier_price[self.main_resource]

    @cached_property
    def shortfalls(self) -> dict[str, float]:
        """How much more of each resource it could use by its horizon: on soldiers, and on one of all that it lacks."""
        can_grow = any(self.room_for(kind) for kind in self.outputs if kind in self.weights)
        most = min(self.capacity * (1 + can_grow), self.army_room)
        wanted = {
            name: price * (most if name == self.main_resource else self.recruits + 1)
            for name, price in self.soldier_price.items()
        }
        for name in filterfalse(self.held.__contains__, self.weights):
            for resource, amount in self.facts[name].price.items():
                wanted[resource] += amount
        return {name: max(amount - self.means[name], 0.0) for name, amount in wanted.items()}
