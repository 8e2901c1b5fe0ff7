"""Whatever has an income pays it to its team."""

from pydantic import Field

from ...engine.ecs import Clock, Rows, kernel
from ...engine.rules import Rule
from ..model.difficulty import DifficultyRule
from ..model.quantities import Amount
from .components import NOBODY, Identity, Team
from .system import System, Trait


class IncomeRule(Rule):
    gold: Amount = Field(description="Gold paid each second to the team that owns it.")


class Income(Trait, key="income", rule=IncomeRule):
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


class Pay(System):
    traits = (Income,)
    kernels = (pay,)
