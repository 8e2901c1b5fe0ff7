"""Distance fields that crowds share: on each path map, one to each site, and for each team one to its nearest enemy."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, helper
from ...engine.space.grid import Grid, cell_at, evened, grid_of, length
from ...engine.space.nearest import nearest_open_point
from ...engine.space.pathfinding import downhill, start_around
from ...engine.space.search import UNREACHED, Search, start_from
from ..maps.path_maps import PathMaps, breaching_grid, map_of
from .components import Identity

Fronts = NewType("Fronts", Array)
"""[mobility, team - 1, cell]: the length of the way to the nearest enemy, wherever one of the team's units needs it."""

NO_FIELD = 0

_BEYOND_REACH = 16  # each pixel by which an enemy is off a unit's ground counts as this many of walking
_TRIES_PER_TILE = 2
_FARTHEST_START = 256  # tiles, which is within what a search allows


class AllFields(NamedTuple):
    maps: PathMaps
    fronts: Fronts


class Fields(NamedTuple):
    """Those of one path map."""

    grid: Grid
    breaching: Grid
    sites: Array
    fronts: Array
    even_cost: Array
    nearest_open: Array
    regions: Array  # of the breaching grid


@helper
def fields_of(every: AllFields, number: int) -> Fields:
    maps, mobility = every.maps, every.maps.mobility[number]
    grids = grid_of(maps.grids, number), breaching_grid(maps, number)
    fields = maps.fields[number], every.fronts[mobility], maps.even_costs[number]
    return Fields(*grids, *fields, maps.nearest_open[mobility], maps.breach_regions[number])


@helper
def grid_under(fields: Fields, field: int) -> Grid:
    """The grid on which a field was measured."""
    return fields.breaching if field > 0 else evened(fields.breaching, fields.even_cost)


@helper
def site_field(site: int) -> int:
    return site + 1


@helper
def front_field(team: int) -> int:
    return -team


@helper
def start_at_enemy(fields: Fields, search: Search, x: float, y: float, half_side: float) -> None:
    """Start a front's search at an enemy or, if that is on ground that these units cannot cross, as near as can be."""
    grid = fields.grid
    if not start_around(fields.breaching, search, x, y, half_side) and len(fields.regions):
        open_x, open_y = nearest_open_point(grid, fields.nearest_open, x, y)
        beyond = max(length(open_x - x, open_y - y) - grid.inset, 0.0) * _BEYOND_REACH
        if not grid.blocked[cell_at(grid, open_x, open_y)]:
            start_from(search, cell_at(grid, open_x, open_y), min(beyond, _FARTHEST_START * grid.tile))


@helper
def distance_down(fields: Fields, field: int, x: float, y: float) -> float:
    return distance_at(fields, field, cell_at(fields.grid, x, y))


@helper
def distance_at(fields: Fields, field: int, cell: int) -> float:
    return float(fields.sites[field - 1, cell] if field > 0 else fields.fronts[-field - 1, cell])


@helper
def reachable_point(fields: Fields, x: float, y: float, goal_x: float, goal_y: float) -> tuple[float, float]:
    """A goal, or the open point nearest to it. If that is cut off from (x, y), the last on the way there that is not.

    In a match with only one path map, it is always the goal.
    """
    grid, regions = fields.grid, fields.regions
    if not len(regions) or grid.blocked[cell_at(grid, x, y)]:
        return goal_x, goal_y
    open_x, open_y = nearest_open_point(grid, fields.nearest_open, goal_x, goal_y)
    cell = cell_at(grid, open_x, open_y)
    if not 0 <= cell < len(regions) or regions[cell] == regions[cell_at(grid, x, y)]:
        return open_x, open_y
    steps = int(length(x - goal_x, y - goal_y) * grid.scale * _TRIES_PER_TILE) + 1
    for step in range(steps):
        open_x, open_y = goal_x + (x - goal_x) * step / steps, goal_y + (y - goal_y) * step / steps
        cell = cell_at(grid, open_x, open_y)
        if 0 <= cell < len(regions) and regions[cell] == regions[cell_at(grid, x, y)]:
            return open_x, open_y
    return x, y


@helper
def distance_left(
    every: AllFields, who: Identity, field: int, x: float, y: float, goal_x: float, goal_y: float
) -> float:
    """Pixels that a unit at (x, y) has to walk to a goal, or to the nearest that its kind can get."""
    number = map_of(every.maps, who.kind, who.team)
    fields = fields_of(every, number)
    if field == NO_FIELD:
        goal_x, goal_y = reachable_point(fields, x, y, goal_x, goal_y)
        return length(goal_x - x, goal_y - y)
    walking = distance_down(fields, field, x, y)
    # Roads shorten a field's distances and water lengthens them. Only the second should keep a unit from arriving.
    straight = length(goal_x - x, goal_y - y) if field > NO_FIELD else 0.0
    if every.maps.of_kind[who.kind] > 0:  # its field may end at a shore
        straight = min(straight, walking / fields.grid.cheapest)
    return max(straight, walking)


@helper
def heading_down(fields: Fields, field: int, cell: int, wish_x: float, wish_y: float) -> tuple[float, float]:
    """Which way to walk: down the field, or else on in the wished direction. Where a site is cut off, nowhere."""
    costs = fields.sites[field - 1] if field > 0 else fields.fronts[-field - 1]
    if field > 0 and costs[cell] == UNREACHED:
        return 0.0, 0.0
    x, y = downhill(grid_under(fields, field), costs, cell, wish_x, wish_y)
    return (wish_x, wish_y) if x == 0 and y == 0 else (x, y)
