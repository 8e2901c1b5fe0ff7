"""A unit whose way leads through a building attacks it, whatever its order or its state, and then walks on."""

import math
from typing import NamedTuple

from ...engine.ecs import Rows, helper, kernel
from ...engine.space.grid import Grid, cell_at, center_of, direction
from ...engine.space.pathfinding import LOOK_AHEAD
from ...engine.space.search import NO_CELL
from ..maps.footprints import toll_of
from ..maps.path_maps import map_of
from .components import Bodies, gap
from .distance_fields import NO_FIELD, AllFields, Fields, distance_at, fields_of, heading_down
from .footprints import Occupants
from .ground import ChangedGroundSystem
from .lines_of_fire import has_clear_line
from .movement import Motion
from .navigation import Mode, Route, TripPlan
from .plugin import Plugin
from .versus import Arsenal, is_too_close, reaches, weapon_for
from .weapons import Weapon

plugin = Plugin()

_NO_ROW = -1


class Breachers(NamedTuple):
    routes: Rows[Route]
    motion: Rows[Motion]
    weapons: Rows[Weapon]
    bodies: Bodies
    arsenal: Arsenal
    fields: AllFields
    occupants: Occupants


@kernel
def breach(units: Breachers) -> None:
    """Aim each unit at the first building on its way, and halt it once that is in range."""
    bodies, maps = units.bodies, units.fields.maps
    for i in range(len(units.routes) if maps.costliest else 0):
        route, weapon, who, here = units.routes[i], units.weapons[i], bodies.identity[i], bodies.position[i]
        if not (route.present and weapon.present) or (route.mode != Mode.FOLLOW and route.mode != Mode.TRIP):
            continue
        fields = fields_of(units.fields, map_of(maps, who.kind, who.team))
        cell, steps = (
            cell_at(fields.grid, here.x, here.y),
            int(units.arsenal.rules[weapon.rule].range * fields.grid.scale),
        )
        steps = min(steps + 2, LOOK_AHEAD)
        if not 0 < fields.grid.walking_room[cell] <= steps:
            continue
        if route.mode == Mode.FOLLOW or route.plan == TripPlan.LOST:
            obstacle = NO_CELL if route.field == NO_FIELD else _obstacle_down(fields, route, cell, steps)
        else:
            obstacle = route.obstacle if route.plan == TripPlan.DETOUR else NO_CELL
        if obstacle != NO_CELL:
            _attack(units, i, _building_at(units, fields.grid, obstacle, bodies.alliances[who.team]))


@helper
def _obstacle_down(fields: Fields, route: Route, cell: int, steps: int) -> int:
    """The first blocked cell within some steps down a unit's field, or `NO_CELL`."""
    grid = fields.grid
    for _ in range(steps):
        x, y = center_of(grid, cell)
        wish_x, wish_y = direction(route.x - x, route.y - y) if route.field > 0 else (route.heading_x, route.heading_y)
        dx, dy = heading_down(fields, route.field, cell, wish_x, wish_y)
        ahead = cell_at(grid, x + dx * grid.tile, y + dy * grid.tile)
        # Where the field ends or is out of date, a unit walks on as it wishes, which is no reason to break anything.
        if not distance_at(fields, route.field, ahead) < distance_at(fields, route.field, cell):
            break
        if grid.blocked[ahead]:
            return ahead
        cell = ahead
    return NO_CELL


@helper
def _building_at(units: Breachers, grid: Grid, cell: int, alliance: int) -> int:
    """The row of one that could be razed, and keeps a body of this grid's width from a cell."""
    (x, y), (lines, columns) = center_of(grid, cell), units.occupants.tiles.shape
    for line in range(max(int((y - grid.inset) * grid.scale), 0), min(int((y + grid.inset) * grid.scale) + 1, lines)):
        first, last = max(int((x - grid.inset) * grid.scale), 0), min(int((x + grid.inset) * grid.scale), columns - 1)
        for column in range(first, last + 1):
            if 0 < toll_of(units.occupants.tiles[line, column], alliance) < math.inf:
                return int(units.occupants.tiles[line, column].row)
    return _NO_ROW


@helper
def _attack(units: Breachers, i: int, building: int) -> None:
    if building == _NO_ROW:
        return
    weapon, walker, victim = units.weapons[i], units.motion[i], units.bodies.identity[building]
    distance = gap(units.bodies, i, building)
    chosen = weapon_for(units.arsenal, weapon.rule, victim.rule, distance)
    is_clear = has_clear_line(units.fields.maps.grids.first, units.bodies, i, building)
    if is_clear and reaches(units.arsenal, chosen, victim.rule, distance):
        weapon.commanded, weapon.target_row, weapon.target_id = True, building, victim.id
        walker.wish_x = walker.wish_y = walker.wish_speed = 0.0
    elif is_too_close(units.arsenal.rules[chosen], distance):
        here, there = units.bodies.position[i], units.bodies.position[building]
        walker.wish_x, walker.wish_y = direction(here.x - there.x, here.y - there.y)


@plugin.processor()
class Breach(ChangedGroundSystem):
    work = (breach,)
