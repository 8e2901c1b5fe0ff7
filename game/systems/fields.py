"""Distance fields that crowds share: one to each site, and for each team one to its nearest enemy."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, helper, kernel
from ...engine.space.grid import Grid, cell_at, center_of, length, with_cost
from ...engine.space.search import NO_CELL, UNREACHED, Search, begin, copy_distances, explore, start_from
from ...engine.space.ways import downhill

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
    grid = fields.grid if field > 0 else with_cost(fields.grid, fields.even_cost)
    x, y = downhill(grid, costs, cell, wish_x, wish_y)
    return (wish_x, wish_y) if x == 0 and y == 0 else (x, y)


@helper
def start_around(grid: Grid, search: Search, x: float, y: float, half_side: float) -> None:
    """Start a search from the open tiles that touch a square, or from the tile under a point."""
    middle, reach = cell_at(grid, x, y), int(half_side / grid.tile + 0.5)
    row, column = divmod(middle, grid.stride)
    for down in range(max(row - reach, 0), min(row + reach + 1, len(grid.blocked) // grid.stride)):
        for right in range(max(column - reach, 0), min(column + reach + 1, grid.stride)):
            cell = down * grid.stride + right
            if not grid.blocked[cell]:
                cell_x, cell_y = center_of(grid, cell)
                start_from(search, cell, length(cell_x - x, cell_y - y) if reach else 0.0)


@kernel
def spread_from(grid: Grid, search: Search, x: float, y: float, half_side: float, field: Array) -> None:
    begin(search)
    start_around(grid, search, x, y, half_side)
    explore(grid, search, NO_CELL, UNREACHED)
    copy_distances(search, field)
