"""Armies of equal cost, for duels.

A budget seldom buys whole units. Always rounding down would let the remainder decide a duel: at 202 gold each, 2,000
gold buys nine units to face ten. So each seed rounds its own way, and on average each side spends the whole budget.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from ....engine.errors import InputError, unknown
from ....game import Rulebook
from ....game.model.prices import value_of
from ....game.model.quantities import MOST_UNITS

DUEL = "duel"
"""The scenario in which duels are fought."""

_LARGEST_BAND = MOST_UNITS // 2
# Multiples of an irrational spread evenly, modulo 1. As ratios of whole numbers, they are exact for any seed.
_STEPS = [step.as_integer_ratio() for step in (math.sqrt(5) / 2, math.sqrt(2))]


@dataclass(frozen=True)
class Band:
    """What the budget buys of one unit."""

    unit: str
    cost: float
    """In gold's worth."""
    count: float
    """On average over the fights, or 0 if the budget does not pay for one."""
    unspent: float
    """All of the budget if the count is 0, and otherwise none."""


def units_for_sale(rules: Rulebook) -> list[str]:
    """Those that a duel's budget can be spent on."""
    rules = rules.for_scenario(DUEL)
    return [name for name in rules.units if value_of(rules, name)]


def buy_band(rules: Rulebook, unit: str, budget: float) -> Band:
    rules = rules.for_scenario(DUEL)
    units = rules.units
    if unit not in units:
        raise InputError(unknown("unit", unit, units))
    if not (cost := value_of(rules, unit)):
        raise InputError(
            f"{unit} is not for sale, so a budget cannot buy it; price it with --set units.{unit}.cost=200"
        )
    if not budget > 0:
        raise InputError(f"a budget must be more than 0 gold, not {budget:g}")
    if budget / cost > _LARGEST_BAND:
        raise InputError(f"a budget of {budget:,.10g} gold buys more {unit} than the limit of {_LARGEST_BAND:,} a side")
    count = _ratio(budget, cost)
    if count < 1:
        return Band(unit, cost, 0, budget)
    return Band(unit, cost, int(count) if count.denominator == 1 else float(count), 0)


def buy_bands(rules: Rulebook, units: Sequence[str], budget: float) -> list[Band]:
    """A band of each unit. The budget must buy at least one of each."""
    bands = [buy_band(rules, unit, budget) for unit in units]
    for band in bands:
        if not band.count:
            raise InputError(f"a budget of {budget:,.10g} gold buys no {band.unit}, which costs {band.cost:,.10g}")
    return bands


def armies_for(bands: Sequence[Band], seed: int) -> list[dict[str, int]]:
    """The costlier unit's count is rounded first, and the other side gets as much gold as that many cost.

    >>> bands = [Band("ogre", 800, 2.5, 0), Band("imp", 200, 10, 0)]
    >>> armies_for(bands, seed=1), armies_for(bands, seed=5)
    ([{'ogre': 2}, {'imp': 8}], [{'ogre': 3}, {'imp': 12}])
    """
    first, second = (seed * above % below / below for above, below in _STEPS)
    costlier = max(bands, key=lambda band: band.cost)
    count = _rounded(costlier.count, first)
    ratios = (_ratio(costlier.cost, band.cost) for band in bands)
    return [
        {band.unit: min(_rounded(count * ratio.numerator / ratio.denominator, second), _LARGEST_BAND)}
        for band, ratio in zip(bands, ratios, strict=True)
    ]


def _rounded(count: float, luck: float) -> int:
    """Up as often as its fraction says, for a `luck` that is spread evenly from 0 to 1."""
    return int(count) + (count % 1 >= 1 - luck)


@lru_cache
def _ratio(above: float, below: float) -> Fraction:
    """Of the numbers as they are written. As floats, 0.3 / 0.1 is less than 3."""
    return Fraction(str(above)) / Fraction(str(below))
