"""Whatever has an income pays it to its team."""

from pydantic import Field

from ...engine.ecs import Clock, Rows, System, Trait, kernel, tabulate
from ...engine.rules import Rule
from ..model.difficulty import DifficultyRule
from ..model.lineup import Lineup
from ..model.quantities import Amount
from ..model.rules import GameRules
from .components import NOBODY, Identity, Team
from .plugin import Plugin

plugin = Plugin()


class IncomeRule(Rule):
    """Makes it pay its team."""

    gold: Amount = Field(description="Gold paid each second to the team that owns it.")


@plugin.trait("income", IncomeRule)
class Income(Trait):
    pass


@kernel
def pay(
    sources: Rows[Income],
    rules: Rows[IncomeRule],
    identity: Rows[Identity],
    teams: Rows[Team],
    handicaps: Rows[DifficultyRule],
    clock: Clock,
) -> None:
    """Add up each team's income, and pay it one tick's worth."""
    for team in range(len(teams)):
        teams[team].income = 0.0
    for i in range(len(sources)):
        if sources[i].present and identity[i].team != NOBODY:
            teams[identity[i].team].income += rules[sources[i].rule].gold
    for team in range(len(teams)):
        teams[team].income *= handicaps[team].income
        payment = teams[team].income / clock.rate
        teams[team].gold += payment
        teams[team].earned += payment


@plugin.processor()
class Pay(System):
    kernels = (pay,)

    def adopt_rules(self, rules: GameRules) -> None:
        handicaps = [rules.difficulties[level] for level in self.world.get(Lineup).difficulty]
        self.world.provide(DifficultyRule, tabulate(DifficultyRule, [None, *handicaps]))
