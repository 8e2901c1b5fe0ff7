"""Distance fields that crowds share: one to each site, and for each team one to its nearest enemy."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, helper
from ...engine.space.grid import Grid, cell_at, evened
from ...engine.space.pathfinding import downhill
from ...engine.space.search import UNREACHED

SiteFields = NewType("SiteFields", Array)
"""[site, cell]: the cost of the way to each site. Ruins block as buildings did, so these never change."""
Fronts = NewType("Fronts", Array)
"""[team - 1, cell]: the length of the way to the nearest enemy, wherever one of the team's units may need it."""
EvenCost = NewType("EvenCost", Array)
"""1 for every cell. An advance minds only walls: if it sought the fastest ground, lines would break into columns."""

NO_FIELD = 0


class Fields(NamedTuple):
    grid: Grid
    sites: SiteFields
    fronts: Fronts
    even_cost: EvenCost


@helper
def site_field(site: int) -> int:
    return site + 1


@helper
def front_field(team: int) -> int:
    return -team


@helper
def distance_down(fields: Fields, field: int, x: float, y: float) -> float:
    cell = cell_at(fields.grid, x, y)
    return float(fields.sites[field - 1, cell] if field > 0 else fields.fronts[-field - 1, cell])


@helper
def heading_down(fields: Fields, field: int, cell: int, wish_x: float, wish_y: float) -> tuple[float, float]:
    """Which way to walk: down the field, or else on in the wished direction. Where a site is cut off, nowhere."""
    costs = fields.sites[field - 1] if field > 0 else fields.fronts[-field - 1]
    if field > 0 and costs[cell] == UNREACHED:
        return 0.0, 0.0
    grid = fields.grid if field > 0 else evened(fields.grid, fields.even_cost)
    x, y = downhill(grid, costs, cell, wish_x, wish_y)
    return (wish_x, wish_y) if x == 0 and y == 0 else (x, y)
