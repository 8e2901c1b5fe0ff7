"""Prices and other amounts of resources, and what they come to in gold."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias

from pydantic import Field

from ...engine.words import listed
from .quantities import Amount, PositiveAmount
from .rules import GameRules, once_per_name, once_per_rulebook

GOLD = "gold"

Amounts: TypeAlias = PositiveAmount | Annotated[dict[str, Amount], Field(min_length=1)]
"""So much of each resource. A plain number is gold."""


def by_resource(amounts: Any) -> dict[str, float]:
    """What a `cost`, an `upkeep` or an `income` names, without the zeros.

    >>> by_resource(200), by_resource({"gold": 0, "stone": 5}), by_resource(None)
    ({'gold': 200}, {'stone': 5}, {})
    """
    named = {GOLD: amounts} if isinstance(amounts, int | float) else dict(amounts or {})
    return {name: amount for name, amount in named.items() if amount}


@once_per_rulebook
def goods(rules: GameRules) -> dict[str, Any]:
    """All that can have a price: units, buildings and then upgrades. A good's number is its position here."""
    return {**rules.kinds, **rules.upgrades}


def family_of(rules: GameRules, name: str) -> str:
    """The table that holds a good."""
    return "units" if name in rules.units else "buildings" if name in rules.buildings else "upgrades"


def resource_names(rules: GameRules) -> list[str]:
    """A resource's number is its position here."""
    return [GOLD, *rules.resources]


@once_per_name
def price_of(rules: GameRules, name: str) -> Mapping[str, float]:
    """It is empty for a unit, building or upgrade that is not for sale."""
    return by_resource(goods(rules)[name].cost)


def worth_of(rules: GameRules, amounts: Mapping[str, float]) -> float:
    """In gold."""
    return math.fsum(amount * (1 if name == GOLD else rules.resources[name].worth) for name, amount in amounts.items())


@once_per_name
def value_of(rules: GameRules, name: str) -> float:
    """A price in gold, or 0 for what is not for sale."""
    return worth_of(rules, price_of(rules, name))


def price_text(amounts: Mapping[str, float]) -> str:
    """
    >>> price_text({"gold": 1400, "stone": 50})
    '1,400 gold and 50 stone'
    """
    return listed([f"{amount:,.10g} {name}" for name, amount in amounts.items()])
