"""Armies of several kinds of unit, for equal gold.

As in a duel, no remainder may decide a fight. An army is as many whole units as the budget buys. What is left over is
its chance of one more of its cheapest, so that on average it spends all.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from ....game import Rulebook
from ....game.model.prices import value_of
from ....game.model.quantities import MOST_UNITS

_DIGITS = 9  # as floats, 0.3 / 0.1 is less than 3


@dataclass(frozen=True)
class MixedArmy:
    troops: tuple[tuple[str, int], ...]
    """Units and their counts."""
    is_exact: bool = False
    """Whether it was given, and so fights as it is whatever the budget."""

    @property
    def counts(self) -> dict[str, int]:
        return dict(self.troops)

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {unit}" for unit, count in self.troops)


@dataclass(frozen=True)
class Budget:
    """A price in several resources counts by their `worth`. No army has more of a unit than its `limit`."""

    rules: Rulebook
    gold: float

    def price(self, counts: Mapping[str, float]) -> float:
        return math.fsum(count * value_of(self.rules, unit) for unit, count in counts.items())

    def army(self, shares: Mapping[str, float]) -> MixedArmy:
        """The army nearest to these shares of the budget, with no room for another unit that has a share."""
        whole = math.fsum(shares.values())
        wanted = {unit: self.gold * share / whole for unit, share in shares.items() if share}
        counts = {unit: min(self._affordable(unit, gold), self._limit(unit)) for unit, gold in wanted.items()}

        def shortfall(unit: str) -> float:
            """In units, so that a dear one is not taken for a small share."""
            return wanted[unit] / value_of(self.rules, unit) - counts[unit]

        while room := [unit for unit in counts if self._has_room(counts, unit)]:
            counts[max(room, key=shortfall)] += 1
        return MixedArmy(tuple((unit, counts[unit]) for unit in self.rules.units if counts.get(unit)))

    def mean_counts(self, army: MixedArmy) -> dict[str, float]:
        """What it fields on average."""
        counts: dict[str, float] = dict(army.troops)
        if cheapest := self._flexible(army)[-1:]:
            counts[cheapest[0]] += round((self.gold - self.price(counts)) / value_of(self.rules, cheapest[0]), _DIGITS)
        return counts

    def fielded(self, one: MixedArmy, other: MixedArmy, seed: int) -> list[dict[str, int]]:
        """The counts of both for one seed.

        The army whose cheapest unit is the dearer is rounded first, and the other gets as much gold as that came to.
        """
        random, gold, counts = Random(seed), self.gold, {}
        for army in sorted({one, other}, key=lambda army: (-self._step(army), army.troops, army.is_exact)):
            counts[army] = self._bought(army, gold, random)
            gold = self.price(counts[army]) if self._step(army) else gold
        return [counts[one], counts[other]]

    def _bought(self, army: MixedArmy, gold: float, random: Random) -> dict[str, int]:
        """The dearest units first. Each is rounded up as often as its fraction says, and the cheapest gets the rest."""
        flexible, means = self._flexible(army), self.mean_counts(army)
        counts = army.counts | dict.fromkeys(flexible, 0)
        fixed = self.price(counts)
        for unit in flexible:
            count = means[unit] * (gold - fixed) / (self.gold - fixed)
            if unit == flexible[-1]:
                count = (gold - self.price(counts)) / value_of(self.rules, unit)
            counts[unit] = max(math.floor(round(count, _DIGITS) + random.random()), 0)
        return {unit: count for unit, count in counts.items() if count} or {flexible[-1]: 1}

    def _flexible(self, army: MixedArmy) -> list[str]:
        """Its units whose counts may vary, the dearest first."""
        units = [unit for unit in army.counts if not army.is_exact and self.rules.units[unit].limit is None]
        return sorted(units, key=lambda unit: -value_of(self.rules, unit))

    def _step(self, army: MixedArmy) -> float:
        """The least gold by which its price can vary, or 0 if it cannot."""
        return min((value_of(self.rules, unit) for unit in self._flexible(army)), default=0)

    def _has_room(self, counts: Mapping[str, int], unit: str) -> bool:
        return counts[unit] < self._limit(unit) and self._affordable(unit, self.gold - self.price(counts)) > 0

    def _affordable(self, unit: str, gold: float) -> int:
        return math.floor(round(gold / value_of(self.rules, unit), _DIGITS))

    def _limit(self, unit: str) -> int:
        limit = self.rules.units[unit].limit
        return MOST_UNITS if limit is None else limit
