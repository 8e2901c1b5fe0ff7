"""Limits on the work of searching areas, which would otherwise grow with the square of the army.

Each wide area owes one for every entity that it spans, and each tick pays off an allowance. While too much is owed,
wide areas are narrowed. They go on owing what they would have cost, so the limit holds steadily, for all teams alike.
In a dense crowd even narrow areas can be too much. Then each one that has effects is searched only by chance.
"""

from typing import NamedTuple

from ...engine.ecs import Clock, Record, helper, random_signed
from ...engine.space.neighbors import Neighbors, bands, span
from .components import Chance

NARROW = 200.0
"""Pixels. An area of this radius is never narrowed, and owes nothing."""
ALLOWANCE, ALLOWANCE_PER_ENTITY = 1_000_000, 500  # for each tick
_TICKS_OF_CREDIT = 10
_MOST_CROWDING, _MOST_CROWDING_PER_ENTITY = 5_000_000, 1_000  # at once


class AreaDebt(Record):
    owed: float
    tick: int  # up to which it has been paid off
    narrowed: int  # areas, in the whole match
    left_out: int
    splash_tick: int  # the last tick with any splash,
    splashed: float  # the `crowding` of that tick's,
    splashed_before: float  # and that of the tick with splash before it


class AreaLimit(NamedTuple):
    debt: AreaDebt
    clock: Clock


@helper
def affordable(
    limit: AreaLimit, index: Neighbors, x: float, y: float, radius: float, cost: float, layer: int = 0
) -> float:
    """The radius that an area gets. It owes `cost` for each entity of one layer of the index."""
    if radius <= NARROW:
        return radius
    credit = _pay_off(limit, index)
    if limit.debt.owed < 2 * credit:
        limit.debt.owed += cost * spanned(index, x, y, radius, layer)
    limit.debt.narrowed += limit.debt.owed > credit
    return radius if limit.debt.owed <= credit else NARROW


@helper
def foresee(limit: AreaLimit, index: Neighbors, cost: float) -> None:
    """If the wide areas that are to come cannot all be afforded, have the first narrowed as well as the last."""
    credit = _pay_off(limit, index)
    if limit.debt.owed + cost > credit:
        limit.debt.owed = max(limit.debt.owed, min(limit.debt.owed + cost, 2 * credit))


@helper
def crowding(index: Neighbors, x: float, y: float, radius: float) -> int:
    """The entities that an area spans even if it is narrowed."""
    return spanned(index, x, y, min(radius, NARROW) + index.contents.widest, 0)


@helper
def is_left_out(limit: AreaLimit, index: Neighbors, total: float, luck: int) -> bool:
    """Whether to skip one of some areas whose `crowding` comes to `total`. `luck` differs between them."""
    most, clock = _MOST_CROWDING + _MOST_CROWDING_PER_ENTITY * index.contents.points, limit.clock
    is_out = total > most and abs(random_signed(clock.seed, clock.tick, luck, Chance.CROWDING.value)) * total >= most
    limit.debt.left_out += is_out
    return is_out


@helper
def is_splash_left_out(limit: AreaLimit, index: Neighbors, cost: float) -> bool:
    """A tick's splash is not known ahead, so it is taken to be no less than the last time."""
    debt = limit.debt
    if debt.splash_tick != limit.clock.tick:
        debt.splash_tick, debt.splashed_before, debt.splashed = limit.clock.tick, debt.splashed, 0.0
    debt.splashed += cost + 1
    return is_left_out(limit, index, max(debt.splashed, debt.splashed_before), -int(debt.splashed))


@helper
def spanned(index: Neighbors, x: float, y: float, radius: float, layer: int) -> int:
    count = 0
    for band in bands(index, y - radius, y + radius):
        first, end = span(index, layer, band, x - radius, x + radius)
        count += end - first
    return count


@helper
def _pay_off(limit: AreaLimit, index: Neighbors) -> float:
    """Bring the debt up to this tick, and return the most that may be owed."""
    debt, allowance = limit.debt, ALLOWANCE + ALLOWANCE_PER_ENTITY * index.contents.points
    debt.owed, debt.tick = max(debt.owed - allowance * (limit.clock.tick - debt.tick), 0.0), limit.clock.tick
    return float(_TICKS_OF_CREDIT * allowance)
