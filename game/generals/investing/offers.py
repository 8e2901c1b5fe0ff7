"""What a team's general would ever buy, and what that does for the team. It holds until the rules change."""

import math
from statistics import fmean
from typing import NamedTuple

from ....engine.ecs import World
from ...model.lineup import Lineup
from ...model.prices import by_resource, goods, price_of, resource_names, value_of
from ...model.rules import GameRules, once_per_rulebook
from ...systems.catalog import products_of
from ...systems.market import ForSale
from ..appraisal import Appraisal
from ..buy_weights import BuyWeights
from .good_facts import GoodFacts, good_facts


class SoldierMix(NamedTuple):
    """The average of some kinds of soldier."""

    shares: dict[str, float]  # of each, by the general's weights
    price: dict[str, float]
    upkeep: dict[str, float]
    value: float
    population: float
    seconds: dict[str, float]  # that one takes, for each kind that makes any


class Offers:
    def __init__(self, world: World, team: int) -> None:
        rules, lineup, appraisal = world.get(GameRules), world.get(Lineup), world.get(Appraisal)
        self._rules, facts, weights = rules, good_facts(rules), world[BuyWeights][team]
        self.general = rules.generals[lineup.generals[team - 1]]
        offered = (name for name, is_offered in zip(facts, world[ForSale][team].tolist(), strict=True) if is_offered)
        self.weights: dict[str, float] = {name: weights[name] for name in offered if weights[name]}
        self.soldiers = [name for name in self.weights if facts[name].is_soldier]
        self.gatherers = [name for name in rules.units if facts[name].gathers]
        self.housing = {kind: facts[kind].housing for kind in rules.kinds if facts[kind].housing}
        factor = rules.difficulties[lineup.difficulty[team - 1]].income
        rates = {kind: _rates_of(rules, kind, factor, appraisal.payments.get(kind, {})) for kind in rules.kinds}
        self.rates = {kind: own for kind, own in rates.items() if own}
        """For each kind that has any: its income and what its triggers pay, less its upkeep."""
        self.earners = {name for name in self.weights if _may_earn(facts[name], self.rates.get(name, {}))}
        """The goods that may add to some resource."""
        self.fighting_values = {
            kind: facts[kind].value if kind in rules.units else appraisal.values.get(kind, 0) for kind in rules.kinds
        }
        """A unit's price. For a building, that of the soldiers who would be its match."""
        self.defense_values = {
            kind: self.fighting_values[kind] or facts[kind].value * (kind in _walls(rules)) for kind in rules.buildings
        }
        """The same for each building, but a piece of wall is taken to be worth its price."""
        self.defenses = [name for name in self.weights if self.defense_values.get(name)]
        self._mixes: dict[tuple[str, ...], SoldierMix] = {}

    def mix_of(self, soldiers: tuple[str, ...]) -> SoldierMix:
        if soldiers not in self._mixes:
            self._mixes[soldiers] = self._new_mix(soldiers)
        return self._mixes[soldiers]

    def _new_mix(self, soldiers: tuple[str, ...]) -> SoldierMix:
        rules, total = self._rules, math.fsum(self.weights[name] for name in soldiers)

        def average(amounts: list[dict[str, float]]) -> dict[str, float]:
            return {name: sum(one.get(name, 0) / len(amounts) for one in amounts) for name in resource_names(rules)}

        seconds = {}
        for name, kind in rules.kinds.items():
            if times := [rules.units[one].build_seconds for one in products_of(rules, name) if one in soldiers]:
                usual = fmean(kind.production.seconds if time is None else time for time in times)
                seconds[name] = max(usual / kind.production.speed, 1 / rules.rules.tick_rate)
        return SoldierMix(
            shares={name: self.weights[name] / total for name in soldiers},
            price=average([dict(price_of(rules, name)) for name in soldiers]),
            upkeep=average([by_resource(rules.units[name].upkeep) for name in soldiers]),
            value=fmean([value_of(rules, name) for name in soldiers] or [0]),
            population=fmean([rules.units[name].population for name in soldiers] or [0]),
            seconds=seconds,
        )


def _rates_of(rules: GameRules, kind: str, income_factor: float, paid: dict[str, float]) -> dict[str, float]:
    income, upkeep = by_resource(rules.kinds[kind].income), by_resource(rules.kinds[kind].upkeep)
    return {
        name: income.get(name, 0) * income_factor + paid.get(name, 0) - upkeep.get(name, 0)
        for name in income | paid | upkeep
    }


def _may_earn(good: GoodFacts, rates: dict[str, float]) -> bool:
    helps_gathering = good.gathers or good.is_drop_off or good.faster_gathering
    return bool(helps_gathering or good.rate_changes) or max(rates.values(), default=0) > 0


@once_per_rulebook
def _walls(rules: GameRules) -> set[str]:
    """A building that does nothing is taken for a wall, unless it is there to be required."""
    required = {name for good in goods(rules).values() for name in good.requires}
    return {name for name, kind in rules.buildings.items() if kind.is_plain and not kind.gate} - required
