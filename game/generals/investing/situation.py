"""A team's economy at one moment, as its general's plan sees it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from ....engine.ecs import World, as_named
from ...model.lineup import Lineup
from ...model.prices import GOLD, by_resource, goods, price_of, resource_names, value_of, worth_of
from ...model.rules import GameRules, once_per_name
from ...systems.catalog import producers, products_of
from ...systems.components import Team
from ...systems.market import ForSale, Holding, Occupancy, inventory_of
from ...systems.resources import ResourceIncomes, ResourcesEarned, Stocks, Upkeeps
from ...systems.tallies import Spent
from ..appraisal import Appraisal
from ..buy_weights import BuyWeights
from ..buying import Edges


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

    def __init__(self, world: World, team: int, senses: Mapping[str, float], memory: Investments) -> None:
        rules, lineup, totals = world.get(GameRules), world.get(Lineup), as_named(world[Team], team)
        self.world, self.team, self.senses, self.rules = world, team, senses, rules
        self.memory, self.time_left = memory, max(rules.rules.time_limit - senses["time"], 1 / world.tick_rate)
        self.appraisal = world.get(Appraisal)
        self.general = rules.generals[lineup.generals[team - 1]]
        self.income_factor = rules.difficulties[lineup.difficulty[team - 1]].income
        names, resources = goods(rules), resource_names(rules)
        world.call(inventory_of, team)
        self.owned: dict[str, int] = dict(zip(names, world[Holding]["owned"].tolist(), strict=True))
        self.coming: dict[str, int] = dict(zip(names, world[Holding]["coming"].tolist(), strict=True))
        self.occupancy: Occupancy = as_named(world[Occupancy], 0)
        self.spent: dict[str, float] = dict(zip(names, world[Spent][team].tolist(), strict=True))
        self.edges: dict[str, float] = dict(zip(rules.units, world[Edges][team].tolist(), strict=True))
        offered = (name for name, is_offered in zip(names, world[ForSale][team].tolist(), strict=True) if is_offered)
        self.weights = {name: weight for name in offered if (weight := world[BuyWeights][team][name])}
        """Of all that it would ever buy."""
        self.stock = dict(zip(resources, [totals.gold, *world[Stocks][team].tolist()], strict=True))
        incomes = [totals.income, *world[ResourceIncomes][team].tolist()] - world[Upkeeps][team]
        self.net_income: dict[str, float] = dict(zip(resources, incomes.tolist(), strict=True))
        earned = dict(zip(resources, [totals.earned, *world[ResourcesEarned][team].tolist()], strict=True))
        self.funds = rules.rules.starting_gold + worth_of(rules, earned)
        """All that it has had to spend."""

    def count(self, name: str) -> int:
        return self.owned[name] + self.coming[name]

    def room_for(self, name: str) -> float:
        """How many more its limit allows."""
        limit = _limit(self.rules, name)
        return math.inf if limit is None else max(limit - self.count(name), 0)

    def wait_for(self, price: Mapping[str, float]) -> float:
        """Seconds until it has so much, if it spends nothing else."""
        longest = 0.0
        for name, amount in price.items():
            if (gap := amount - self.stock[name]) > 0:
                longest = max(longest, gap / rate if (rate := self.net_income[name]) > 0 else math.inf)
        return longest

    @cached_property
    def soldiers(self) -> list[str]:
        return [name for name in self.weights if _is_soldier(self.rules, name)]

    @cached_property
    def unlocked(self) -> list[str]:
        """The soldiers whose requirements and producer it has, or soon will."""
        requires, makers = {name: self.rules.units[name].requires for name in self.soldiers}, producers(self.rules)
        return [
            name for name in requires if all(map(self.count, requires[name])) and any(map(self.count, makers[name]))
        ]

    @cached_property
    def invested(self) -> float:
        return math.fsum(paid for name, paid in self.spent.items() if paid and name not in self.soldiers)

    @cached_property
    def horizon(self) -> float:
        """Seconds for which it looks ahead: fewer if it is behind or has invested much, and could get soldiers."""
        rule, senses = self.general.investing, self.senses
        needed = max(senses["enemy_army"], self.general.tactics.scouts if senses["free_mines"] else 0)
        share = min((senses["army"] + 1) / (needed + 1), 1 - self.invested / max(self.funds, 1))
        share = max(0 if senses["castle_attackers"] else share, rule.least_horizon)
        can_recruit = any(self.wait_for(price_of(self.rules, name)) <= rule.horizon * share for name in self.unlocked)
        return min(rule.horizon * (share if can_recruit else 1), self.time_left)

    @cached_property
    def means(self) -> dict[str, float]:
        """What it will have had of each resource by its horizon."""
        rates = dict(self.net_income)
        for name in (name for name in self.rules.kinds if self.coming[name]):
            for resource, rate in self.rates_of(name).items():
                rates[resource] += rate * self.coming[name]
        return {name: self.stock[name] + rate * self.horizon for name, rate in rates.items()}

    def rates_of(self, kind: str) -> dict[str, float]:
        """Its income and what its triggers pay, less its upkeep."""
        (income, upkeep), paid = _income_and_upkeep(self.rules, kind), self.appraisal.payments.get(kind, {})
        return {
            name: income.get(name, 0) * self.income_factor + paid.get(name, 0) - upkeep.get(name, 0)
            for name in income | paid | upkeep
        }

    def fighting_value(self, kind: str) -> float:
        """A unit's price. For a building, that of the soldiers who would be its match."""
        return value_of(self.rules, kind) if kind in self.rules.units else self.appraisal.values.get(kind, 0)

    @cached_property
    def usual_soldiers(self) -> list[str]:
        """Those that it expects to go on buying."""
        return [name for name in self.unlocked if self.room_for(name) == math.inf] or self.unlocked or self.soldiers

    @cached_property
    def total_weight(self) -> float:
        return math.fsum(self.weights[name] for name in self.usual_soldiers)

    @cached_property
    def gatherers(self) -> dict[str, int]:
        """How many it has of each kind that gathers."""
        return {kind: self.owned[kind] for kind, unit in self.rules.units.items() if unit.gather}

    @cached_property
    def soldier_price(self) -> dict[str, float]:
        """The average over them, with their upkeep until its horizon, which on average is half of that away."""
        price = dict.fromkeys(self.stock, 0.0)
        for name in self.usual_soldiers:
            _, upkeep = _income_and_upkeep(self.rules, name)
            for resource in price:
                amount = price_of(self.rules, name).get(resource, 0) + upkeep.get(resource, 0) * self.horizon / 2
                price[resource] += amount / len(self.usual_soldiers)
        return price

    @cached_property
    def soldier_value(self) -> float:
        return fmean([value_of(self.rules, name) for name in self.usual_soldiers] or [0])

    @cached_property
    def soldier_population(self) -> float:
        return fmean([self.rules.units[name].population for name in self.usual_soldiers] or [0])

    @cached_property
    def main_resource(self) -> str:
        """The one that makes up most of a soldier's price."""
        return max(self.stock, key=lambda name: (worth_of(self.rules, {name: self.soldier_price[name]}), name == GOLD))

    @cached_property
    def affordable(self) -> float:
        """The soldiers that it could pay for by its horizon, and has room for under `army_limit`."""
        price = self.soldier_price[self.main_resource]
        return min(max(self.means[self.main_resource], 0) / price, self.army_room) if price else 0.0

    @cached_property
    def army_room(self) -> int:
        return max(self.rules.rules.army_limit - self.occupancy.units, 0)

    @cached_property
    def free_housing(self) -> float:
        """With that which is being built."""
        coming = math.fsum((kind.housing or 0) * self.coming[name] for name, kind in self.rules.kinds.items())
        return self.occupancy.housing + coming - self.occupancy.population

    @cached_property
    def capacity(self) -> float:
        """The soldiers that its producers could make by its horizon."""
        return math.fsum(self.count(kind) * self.output_of(kind) for kind in self.rules.kinds if self.count(kind))

    def output_of(self, kind: str) -> float:
        """The soldiers that one such could make by its horizon."""
        made, products = self.rules.kinds[kind].production, products_of(self.rules, kind)
        units = [self.rules.units[name] for name in products if name in self.usual_soldiers]
        if not units:
            return 0.0
        seconds = fmean(made.seconds if unit.build_seconds is None else unit.build_seconds for unit in units)
        return self.horizon / max(seconds / made.speed, 1 / self.rules.rules.tick_rate)

    @cached_property
    def recruits(self) -> float:
        """The soldiers that it expects to get by its horizon."""
        return min(self.affordable, self.capacity)

    @cached_property
    def surplus(self) -> float:
        """Of its main resource, what it will have by its horizon and cannot spend on soldiers."""
        housed = max(self.free_housing, 0) / self.soldier_population if self.soldier_population else math.inf
        usable = min(self.capacity, self.army_room, housed) if self.unlocked else 0
        return self.means[self.main_resource] - usable * self.soldier_price[self.main_resource]

    @cached_property
    def shortfalls(self) -> dict[str, float]:
        """How much more of each resource it could use by its horizon: on soldiers, and on one of all that it lacks."""
        can_grow = any(
            self.room_for(name) and self.output_of(name) for name in self.weights if name in self.rules.kinds
        )
        most = min(self.capacity * (1 + can_grow), self.army_room)
        wanted = {
            name: price * (most if name == self.main_resource else self.recruits + 1)
            for name, price in self.soldier_price.items()
        }
        for name in (name for name in self.weights if not self.count(name)):
            for resource, amount in price_of(self.rules, name).items():
                wanted[resource] += amount
        return {name: max(amount - self.means[name], 0.0) for name, amount in wanted.items()}


@once_per_name
def seconds_to_make(rules: GameRules, name: str) -> float:
    if name in rules.upgrades:
        return rules.upgrades[name].seconds
    if (own := rules.kinds[name].build_seconds) is not None:
        return own
    if name in rules.buildings:
        return rules.rules.construction.seconds
    return min((rules.kinds[kind].production.seconds for kind in producers(rules)[name]), default=0.0)


@once_per_name
def _limit(rules: GameRules, name: str) -> int | None:
    return 1 if name in rules.upgrades else goods(rules)[name].limit


@once_per_name
def _is_soldier(rules: GameRules, name: str) -> bool:
    return name in rules.units and not rules.units[name].is_worker


@once_per_name
def _income_and_upkeep(rules: GameRules, kind: str) -> tuple[dict[str, float], dict[str, float]]:
    return by_resource(rules.kinds[kind].income), by_resource(rules.kinds[kind].upkeep)
