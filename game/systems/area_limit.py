"""A limit on the work of searching wide areas, which would otherwise grow with the square of the army.

Each wide area owes one for every entity that it spans, and each tick pays off an allowance. While too much is owed,
wide areas are narrowed. They go on owing what they would have cost, so the limit holds steadily, for all teams alike.
"""

from typing import NamedTuple

from ...engine.ecs import Clock, Record, helper
from ...engine.space.neighbors import Neighbors, bands, span

NARROW = 200.0
"""Pixels. An area of this radius is never narrowed, and owes nothing."""
ALLOWANCE, ALLOWANCE_PER_ENTITY = 1_000_000, 500  # for each tick
_TICKS_OF_CREDIT = 10


class AreaDebt(Record):
    owed: float
    tick: int  # up to which it has been paid off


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
    debt, allowance = limit.debt, ALLOWANCE + ALLOWANCE_PER_ENTITY * index.contents.points
    debt.owed, debt.tick = max(debt.owed - allowance * (limit.clock.tick - debt.tick), 0.0), limit.clock.tick
    credit = _TICKS_OF_CREDIT * allowance
    if debt.owed < 2 * credit:
        for band in bands(index, y - radius, y + radius):
            first, end = span(index, layer, band, x - radius, x + radius)
            debt.owed += cost * (end - first)
    return radius if debt.owed <= credit else NARROW
