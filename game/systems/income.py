"""Whatever has an income pays it to its team, and whatever has an upkeep draws it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, NewType

import numpy as np
from pydantic import ConfigDict, Field

from ...engine.ai.senses import ZeroOrOne
from ...engine.ecs import Array, Clock, Kinds, Rows, System, Trait, World, helper, kernel, tabulate
from ...engine.rules import Rule
from ..model.difficulty import DifficultyRule
from ..model.lineup import Lineup
from ..model.prices import Amounts, by_resource, resource_names
from ..model.quantities import SIDES, Amount
from ..model.rules import GameRules, once_per_rulebook
from .components import NOBODY, Identity, Team
from .plugin import Plugin
from .resources import GatheringRates, Upkeeps
from .treasury import Treasury, earn, resource_count, spend, stock_of

plugin = Plugin()

OtherIncomes = NewType("OtherIncomes", Array)
"""[row of the stat tables, resource]: its `income`. That of gold is in `IncomeRule`, and 0 here."""
UpkeepRates = NewType("UpkeepRates", Array)
"""[row of the stat tables, resource]: its `upkeep`."""
Shortages = NewType("Shortages", Array)
"""[team, resource]: whether it could not pay all its upkeep of that in the last tick."""


class IncomeRule(Rule):
    """Makes it pay its team each second: `gold`, and any resource by its name."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Amount]  # pyright: ignore[reportIncompatibleVariableOverride]

    gold: Amount = Field(default=0, description="Gold paid each second to the team that owns it.")


@plugin.keys()
class UpkeepRule(Rule):
    upkeep: Amounts | None = Field(
        default=None, description="What it costs its team each second: gold, or so much of each resource."
    )


@plugin.trait("income", IncomeRule)
class Income(Trait):
    pass


@plugin.trait("upkeep")
class Upkeep(Trait):
    pass


class IncomeColumns(NamedTuple):
    sources: Rows[Income]
    identity: Rows[Identity]
    handicaps: Rows[DifficultyRule]
    gathering: GatheringRates
    clock: Clock


@plugin.unit_sense
def unpaid(identity: Rows[Identity], rates: UpkeepRates, shortages: Shortages, unit: int) -> ZeroOrOne:
    """1 while its team has run out of something that its `upkeep` takes."""
    for resource in range(shortages.shape[1]):
        if shortages[identity[unit].team, resource] and rates[identity[unit].rule, resource] > 0:
            return 1.0
    return 0.0


@kernel
def pay(columns: IncomeColumns, rules: Rows[IncomeRule], teams: Rows[Team]) -> None:
    """Add up each team's income of gold, and pay it one tick's worth."""
    sources, identity = columns.sources, columns.identity
    for team in range(len(teams)):
        teams[team].income = 0.0
    for i in range(len(sources)):
        if sources[i].present and identity[i].team != NOBODY:
            teams[identity[i].team].income += rules[sources[i].rule].gold
    for team in range(len(teams)):
        teams[team].income *= columns.handicaps[team].income
        payment = teams[team].income / columns.clock.rate
        teams[team].gold += payment
        teams[team].earned += payment
        teams[team].income += columns.gathering[team, 0]


@kernel
def pay_other_resources(columns: IncomeColumns, rates: OtherIncomes, treasury: Treasury) -> None:
    """The same for the resources of the rules."""
    incomes = treasury.incomes
    _clear(incomes)
    for i in range(len(columns.sources)):
        source, team = columns.sources[i], columns.identity[i].team
        for resource in range(1, resource_count(treasury) if source.present and team != NOBODY else 1):
            incomes[team, resource - 1] += rates[source.rule, resource] * columns.handicaps[team].income
    for team in range(len(treasury.teams)):
        for resource in range(1, resource_count(treasury)):
            earn(treasury, team, resource, incomes[team, resource - 1] / columns.clock.rate)
            incomes[team, resource - 1] += columns.gathering[team, resource]


@kernel
def draw_upkeep(
    kept: Rows[Upkeep], rates: UpkeepRates, columns: IncomeColumns, treasury: Treasury, shortages: Shortages
) -> None:
    """Take one tick's upkeep from each team, or as much of it as the team has."""
    _clear(treasury.upkeeps)
    for i in range(len(kept)):
        team = columns.identity[i].team
        for resource in range(resource_count(treasury) if kept[i].present and team != NOBODY else 0):
            treasury.upkeeps[team, resource] += rates[kept[i].rule, resource]
    for team in range(len(treasury.teams)):
        for resource in range(resource_count(treasury)):
            due = treasury.upkeeps[team, resource] / columns.clock.rate
            paid = min(due, max(stock_of(treasury, team, resource), 0.0))
            spend(treasury, team, resource, paid)
            shortages[team, resource] = paid < due


@helper
def _clear(totals: Array) -> None:
    for team in range(totals.shape[0]):
        for resource in range(totals.shape[1]):
            totals[team, resource] = 0.0


def amounts_table(rules: GameRules, written: Iterable[Any]) -> Array:
    """[entry, resource], from a `cost`, an `upkeep` or an `income` for each entry."""
    names = resource_names(rules)
    return np.array([[amounts.get(name, 0.0) for name in names] for amounts in map(by_resource, written)], float)


@plugin.processor()
class Pay(System):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(Shortages, np.zeros((SIDES, 1), bool), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, kinds = self.world, self.world.get(Kinds)
        handicaps = [rules.difficulties[level] for level in world.get(Lineup).difficulty]
        world.provide(DifficultyRule, tabulate(DifficultyRule, [None, *handicaps]))
        others, upkeeps = _rates(rules)
        world.provide(OtherIncomes, kinds.spread(others))
        world.provide(UpkeepRates, kinds.spread(upkeeps))
        if world[Shortages].shape[1] != upkeeps.shape[1] or not upkeeps.any():
            world.provide(Shortages, np.zeros((SIDES, upkeeps.shape[1]), bool))
            world[Upkeeps][:] = 0
        self.kernels = [pay, *[pay_other_resources] * bool(rules.resources), *[draw_upkeep] * bool(upkeeps.any())]


@once_per_rulebook
def _rates(rules: GameRules) -> tuple[Array, Array]:
    kinds = rules.kinds.values()
    others = amounts_table(rules, (kind.income and kind.income.model_extra for kind in kinds))
    return others, amounts_table(rules, (kind.upkeep for kind in kinds))
