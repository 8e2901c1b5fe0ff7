"""The trial that shows what no fight does: that a kind fades, drains its team, harms its friends or loses the match."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ..model.prices import by_resource, value_of, worth_of
from ..rules.rulebook import Rulebook
from .trial_ground import TrialGround

_KEPT = 2  # of a unit, so that what it does to its own kind shows


class Keep(NamedTuple):
    """What one of a kind comes to in its time of service."""

    left: float  # the share of its price that stands on average, with what it makes and earns, less its friends' harm
    drain: float  # what it takes from its team's stocks, as a share of its price
    rates: dict[str, float]  # what its triggers pay each second, from full stocks

    @property
    def worth(self) -> float:
        return self.left / (1 + self.drain)


def try_keeping(
    rules: Rulebook, ground: TrialGround, name: str, friends: Mapping[str, float], prices: Mapping[str, float]
) -> Keep:
    """It stands amid one of each of `friends`, which have no triggers. Both mappings give worths in gold."""
    kind, price, seconds = rules.kinds[name], value_of(rules, name), rules.rules.appraisal.service
    left, paid = 1.0, dict[str, float]()
    income = worth_of(rules, by_resource(kind.income)) * seconds
    upkeep = worth_of(rules, by_resource(kind.upkeep)) * seconds
    if kind.triggers:
        count, others = _KEPT if name in rules.units else 1, list(friends)
        middle = len(others) // 2
        served = ground.keep(dict.fromkeys(others[:middle], 1) | {name: count} | dict.fromkeys(others[middle:], 1))
        if served.is_fatal:
            return Keep(0.0, 0.0, {})
        worths = {**prices, **friends, name: price}
        standing = math.fsum(worths.get(one, 0) * share for one, share in served.standing.items())
        left = (standing - math.fsum(friends.values())) / (count * price)
        paid = {resource: amount / count for resource, amount in served.earned.items() if amount}
    earned = (worth_of(rules, paid) + (income - upkeep) * _share(left)) / price
    drain = max(-earned - max(left - 1, 0), 0)  # what it has made may be what it paid for
    return Keep(_share(left + max(earned, 0)), drain, {one: amount / seconds for one, amount in paid.items()})


def _share(value: float) -> float:
    return round(min(max(value, 0.0), 1.0), 6)
