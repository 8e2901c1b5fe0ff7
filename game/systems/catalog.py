"""What the rules offer for sale, to whom, and what can make it."""

from collections.abc import Collection
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, Rows, dtype_of
from ..model.kinds import KindRule
from ..model.prices import by_resource, goods, price_of, resource_names, value_of
from ..model.rules import GameRules, once_per_name, once_per_rulebook
from .income import amounts_table

NO_LIMIT = USUAL_TIME = -1

Prices = NewType("Prices", Array)
"""[good, resource]"""
Requirements = NewType("Requirements", Array)
"""The goods that each good requires, one after the other."""
ProductLists = NewType("ProductLists", Array)
"""[list, good]: whether a producer with that list can make it. Kinds that make the same share a list."""


class Good(Record):
    value: float  # its price in gold
    seconds: float  # or `USUAL_TIME`
    limit: int  # or `NO_LIMIT`
    population: float
    is_unit: bool
    first_requirement: int
    requirements: int
    products: int  # its row of `ProductLists`


class Catalog(NamedTuple):
    goods: Rows[Good]
    prices: Prices
    requirements: Requirements
    lists: ProductLists


@once_per_rulebook
def good_numbers(rules: GameRules) -> dict[str, int]:
    return {name: number for number, name in enumerate(goods(rules))}


@once_per_rulebook
def has_housing(rules: GameRules) -> bool:
    return any(kind.housing is not None for kind in rules.kinds.values())


@once_per_name
def products_of(rules: GameRules, name: str) -> list[str]:
    """What a good can make. Like a roster, a producer's list simply drops what a mod has removed."""
    made = getattr(goods(rules)[name], "production", None)
    listed = [*(rules.units if made.units is None else made.units), *made.upgrades] if made else []
    return [product for product in listed if product in goods(rules)]


@once_per_rulebook
def producers(rules: GameRules) -> dict[str, list[str]]:
    """For each unit, and each upgrade that needs a producer, the kinds that can make it."""
    found: dict[str, list[str]] = {name: [] for name in rules.units}
    for kind in rules.kinds:
        for product in products_of(rules, kind):
            found.setdefault(product, []).append(kind)
    return found


@once_per_name
def builders_of(rules: GameRules, name: str) -> list[str] | None:
    """The units that can put up a building, or None for a good that needs none."""
    tags = getattr(goods(rules)[name], "builders", None)
    workers = (unit for unit, rule in rules.units.items() if rule.is_worker)
    return [unit for unit in workers if not rules.tags(unit).isdisjoint(tags)] if tags else None


@once_per_rulebook
def sources_of(rules: GameRules) -> dict[str, list[str]]:
    """For each resource, the kinds that bring it in."""
    return {
        resource: [name for name, kind in rules.kinds.items() if resource in by_resource(kind.income) | _gathered(kind)]
        for resource in resource_names(rules)
    }


def _gathered(kind: KindRule) -> dict[str, float]:
    return by_resource(kind.gather and kind.gather.model_extra)


@once_per_rulebook
def upgraded_kinds(rules: GameRules) -> dict[str, list[str]]:
    """For each upgrade, the kinds that get its status: those with a tag in `only`, or else all units."""
    return {
        name: [
            kind
            for kind in (rules.kinds if upgrade.apply else ())
            if (not rules.tags(kind).isdisjoint(upgrade.only) if upgrade.only else kind in rules.units)
        ]
        for name, upgrade in rules.upgrades.items()
    }


def on_offer(rules: GameRules, faction: str | None, banned: Collection[str] = ()) -> list[str]:
    """The goods that a team may buy, once it has what they require."""
    if faction:
        allowed = rules.factions[faction].goods
    else:
        allowed = goods(rules).keys() - {name for one in rules.factions.values() if one.exclusive for name in one.goods}
    return [name for name in _priced(rules) if name in allowed and name not in banned]


@once_per_rulebook
def _priced(rules: GameRules) -> list[str]:
    return [name for name in goods(rules) if price_of(rules, name)]


@once_per_rulebook
def catalog_tables(rules: GameRules) -> dict[object, Array]:
    """The resources behind `Catalog`."""
    numbers, rows, required = good_numbers(rules), [], []
    lists: dict[frozenset[str], int] = {frozenset(): 0}
    for name, good in goods(rules).items():
        seconds, limit = (good.seconds, 1) if name in rules.upgrades else (good.build_seconds, good.limit)
        bounds = USUAL_TIME if seconds is None else seconds, NO_LIMIT if limit is None else limit
        body = getattr(good, "population", 0), name in rules.units
        products = lists.setdefault(frozenset(products_of(rules, name)), len(lists))
        rows.append((value_of(rules, name), *bounds, *body, len(required), len(good.requires), products))
        required += map(numbers.__getitem__, good.requires)
    return {
        Good: np.array(rows, dtype_of(Good)),
        Prices: amounts_table(rules, (good.cost for good in goods(rules).values())),
        Requirements: np.array(required, np.int64),
        ProductLists: np.array([[name in products for name in numbers] for products in lists]),
    }
