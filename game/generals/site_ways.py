"""The ways that parties take between sites, as points along them. Each is traced once, until the ground changes."""

import math
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, Rows, World, blank, helper
from ...engine.space.grid import STEP_X, STEP_Y, cell_at, center_of, length
from ...engine.space.pathfinding import downhill
from ..model.quantities import TILE
from ..systems.distance_fields import AllFields, Fields, distance_at, fields_of, site_field
from ..systems.ground import GroundStatus
from .plans import Site

_STRIDE = 3  # cells between the points of a way
_KEPT_WAYS, _KEPT_POINTS = 256, 48  # the rest of a longer way is traced each time

WayCells = NewType("WayCells", Array)
"""[way, point]: the cell of that point, or -1 past the last."""


class KeptWay(Record):
    path_map: int
    origin: int  # a site
    goal: int
    traced: int  # how many of its `WayCells` hold


class SiteWays(NamedTuple):
    kept: Rows[KeptWay]
    cells: WayCells
    fields: AllFields
    sites: Rows[Site]
    ground: GroundStatus


@helper
def way_between(ways: SiteWays, origin: int, goal: int, team: int) -> int:
    """The number of a team's way between two sites. It holds until another is asked for."""
    path_map, sites = ways.fields.maps.first_of_team[team], len(ways.sites)
    number = ((path_map * sites + origin) * sites + goal) % _KEPT_WAYS
    way = ways.kept[number]
    if way.traced == 0 or ways.ground.has_news or (way.path_map, way.origin, way.goal) != (path_map, origin, goal):
        way.path_map, way.origin, way.goal, way.traced = path_map, origin, goal, 1
        square = ways.fields.maps.sites[origin]
        ways.cells[number, 0] = _first_cell(fields_of(ways.fields, path_map), square, site_field(goal))
    return number


@helper
def next_point(ways: SiteWays, number: int, point: int, cell: int) -> int:
    """The cell of the point that follows one in `cell`, or -1 at the way's end."""
    way = ways.kept[number]
    if point + 1 < way.traced:
        return int(ways.cells[number, point + 1])
    fields, goal = fields_of(ways.fields, way.path_map), ways.sites[way.goal]
    for _ in range(_STRIDE):
        if cell >= 0:
            x, y = center_of(fields.grid, cell)
            cell = _next_cell(fields, site_field(way.goal), cell, goal.x - x, goal.y - y)
    if way.traced < _KEPT_POINTS:
        ways.cells[number, way.traced] = cell
        way.traced += 1
    return cell


@helper
def _first_cell(fields: Fields, square: Array, field: int) -> int:
    """The cell beside a site's square that is nearest to the goal, or -1 if no way leads from there."""
    least, first, apart = math.inf, -1, square[2] + TILE / 2
    for heading in range(8):
        cell = cell_at(fields.grid, square[0] + STEP_X[heading] * apart, square[1] + STEP_Y[heading] * apart)
        if 0 <= cell < len(fields.grid.cost) and distance_at(fields, field, cell) < least:
            least, first = distance_at(fields, field, cell), cell
    return first


@helper
def _next_cell(fields: Fields, field: int, cell: int, wish_x: float, wish_y: float) -> int:
    """One step down a field, as near to the wished direction as a shortest way allows, or -1 at its bottom."""
    apart = max(length(wish_x, wish_y), 1.0)
    x, y = downhill(fields.breaching, fields.sites[field - 1], cell, wish_x / apart, wish_y / apart)
    longer = max(abs(x), abs(y))
    if longer == 0:
        return -1
    step = cell + round(y / longer) * fields.grid.stride + round(x / longer)
    return step if distance_at(fields, field, step) < distance_at(fields, field, cell) else -1


def forget_ways(world: World) -> None:
    world[KeptWay]["traced"] = 0


def provide_ways(world: World) -> None:
    world.provide(KeptWay, blank(KeptWay, _KEPT_WAYS))
    world.provide(WayCells, np.zeros((_KEPT_WAYS, _KEPT_POINTS), np.int32))
