"""Teams' gold and other resources, as one set of accounts. Resource 0 is gold, and those of the rules follow."""

from typing import NamedTuple

from ...engine.ecs import Array, Rows, helper
from .components import Team
from .resources import ResourceIncomes, ResourcesEarned, ResourcesSpent, Stocks, Upkeeps


class Treasury(NamedTuple):
    teams: Rows[Team]
    stocks: Stocks
    earned: ResourcesEarned
    spent: ResourcesSpent
    incomes: ResourceIncomes
    upkeeps: Upkeeps


@helper
def resource_count(treasury: Treasury) -> int:
    return 1 + treasury.stocks.shape[1]


@helper
def stock_of(treasury: Treasury, team: int, resource: int) -> float:
    return treasury.stocks[team, resource - 1] if resource else treasury.teams[team].gold


@helper
def net_income(treasury: Treasury, team: int, resource: int) -> float:
    """Each second, after upkeep."""
    income = treasury.incomes[team, resource - 1] if resource else treasury.teams[team].income
    return income - treasury.upkeeps[team, resource]


@helper
def earn(treasury: Treasury, team: int, resource: int, amount: float) -> None:
    if resource:
        treasury.stocks[team, resource - 1] += amount
        treasury.earned[team, resource - 1] += amount
    else:
        treasury.teams[team].gold += amount
        treasury.teams[team].earned += amount


@helper
def spend(treasury: Treasury, team: int, resource: int, amount: float) -> None:
    """The caller sees to it that the team has so much. Less than 0 is a refund."""
    if resource:
        treasury.stocks[team, resource - 1] -= amount
        treasury.spent[team, resource - 1] += amount
    else:
        treasury.teams[team].gold -= amount
        treasury.teams[team].spent += amount


@helper
def pay_price(treasury: Treasury, team: int, price: Array, count: int) -> None:
    for resource in range(len(price)):
        spend(treasury, team, resource, price[resource] * count)
