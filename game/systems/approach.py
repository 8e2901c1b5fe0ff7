"""Whether and where a unit can get an enemy into range: by walking up to it, or to a bank from which it can shoot."""

import math

from pydantic import Field

from ...engine.ecs import Array, Clock, Record, helper, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import Grid, cell_at, center_of, clear_share, grid_of, length
from ...engine.space.pathfinding import cells_around
from ..maps.path_maps import PathMaps, map_of, touches
from ..model.quantities import Distance, Interval
from .components import Bodies, Chance, Identity, gap_to_point, half_side, radius_of
from .lines_of_fire import is_line_clear
from .versus import is_too_close
from .weapon_rules import WeaponRule

_SHORT_OF_WALL = 0.999
_MOST_TRIED = 48  # cells along each side of the square that is searched for a firing spot


class ChaseRule(Rule):
    """When units give up on an enemy, and try again."""

    retry: Interval = Field(
        description="Seconds for which a unit that found no way to an enemy picks only those that it can go straight "
        "for. It also looks for a place from which to shoot its quarry this often."
    )
    rest: Interval = Field(description="Seconds without chasing after which the sense `chased` is 0 again.")
    spread: Distance = Field(description="Pixels by which a shooter may pass up the nearest such place, to leave room.")


class FiringSpot(Record):
    """For each row of entities, where it can strike a quarry from that it cannot walk to."""

    owner: int  # the id of the unit, since rows are reused
    quarry_id: int  # the id of the quarry for which it last searched, or 0
    until: int  # the tick at which it searches again
    is_found: bool  # whether there is such a place
    x: float  # that place
    y: float


@helper
def _ground(maps: PathMaps, who: Identity) -> tuple[Grid, Array]:
    """A unit's grid, and the regions within which it can get about, if need be by razing what is in its way."""
    number, regions = map_of(maps, who.kind, who.team), maps.breach_regions
    return grid_of(maps.grids, number), regions[number] if regions.shape[1] else maps.regions[number]


@helper
def has_way_to(maps: PathMaps, bodies: Bodies, i: int, target: int) -> bool:
    """Whether a unit could walk right up to a target, however far round."""
    who, here, there = bodies.identity[i], bodies.position[i], bodies.position[target]
    grid, regions = _ground(maps, who)
    region = regions[cell_at(grid, here.x, here.y)]
    if region == regions[cell_at(grid, there.x, there.y)]:
        return True
    return touches(grid, regions, region, there.x, there.y, half_side(bodies, target))


@helper
def straight_approach(maps: PathMaps, bodies: Bodies, i: int, target: int, reach: float) -> tuple[bool, float, float]:
    """Whether walking straight at a target brings it within `reach` on a clear line, and where that walk must end."""
    who, here, there = bodies.identity[i], bodies.position[i], bodies.position[target]
    grid, dx, dy = grid_of(maps.grids, map_of(maps, who.kind, who.team)), there.x - here.x, there.y - here.y
    share = clear_share(grid, grid.walking_room, here.x, here.y, dx, dy)
    if share == 1.0:
        return True, there.x, there.y
    x, y = here.x + dx * share * _SHORT_OF_WALL, here.y + dy * share * _SHORT_OF_WALL
    is_near = gap_to_point(bodies, target, x, y, 0.0) - grid.inset <= reach
    return is_near and is_line_clear(grid, x, y, there.x, there.y), x, y


@helper
def find_firing_spot(
    maps: PathMaps, bodies: Bodies, i: int, target: int, weapon: WeaponRule, spread: float, clock: Clock
) -> tuple[bool, float, float]:
    """Whether a unit can walk to a cell from which it could strike a target, and the middle of one that is near."""
    who, here, there = bodies.identity[i], bodies.position[i], bodies.position[target]
    (grid, regions), radius = _ground(maps, who), radius_of(bodies, i)
    region, least, found = regions[cell_at(grid, here.x, here.y)], math.inf, (False, here.x, here.y)
    reach = weapon.range + radius + radius_of(bodies, target) + half_side(bodies, target)
    top, left, bottom, right = cells_around(grid, there.x, there.y, reach)
    for row in range(top, bottom + 1, 1 + (bottom - top) // _MOST_TRIED):
        for cell in range(row * grid.stride + left, row * grid.stride + right + 1, 1 + (right - left) // _MOST_TRIED):
            if regions[cell] != region or grid.blocked[cell]:
                continue
            x, y = center_of(grid, cell)
            distance = gap_to_point(bodies, target, x, y, 0.0) - radius
            if distance <= weapon.range and not is_too_close(weapon, distance):
                liking = abs(random_signed(clock.seed, cell, who.id, Chance.FIRING_SPOT.value))
                effort = length(x - here.x, y - here.y) + spread * liking
                if effort < least and is_line_clear(grid, x, y, there.x, there.y):
                    least, found = effort, (True, x, y)
    return found
