"""Whom a trigger reaches."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Rows, helper
from ...engine.space.grid import Grid, length
from ...engine.space.neighbors import bands, span
from ..model.quantities import SIDES
from .area_limit import AreaLimit, affordable
from .components import Bodies, are_allied, exists, gap_to_point, takes_sides
from .dead_bearers import DeadBearers
from .health import Health
from .lines_of_fire import is_line_clear
from .movement import Motion
from .sight import Sight
from .trigger_occasions import Firing
from .trigger_tables import To, UnitTrigger
from .unit_index import Bystanders, UnitIndex, index_bystanders
from .versus import Arsenal, against
from .weapons import Weapon

NO_ROW = -1

FoundRows = NewType("FoundRows", Array)
"""The recipients of one firing."""
FoundDistances = NewType("FoundDistances", Array)
"""With `most`, theirs, from the nearest."""

_MOST_PER_COST = 16  # keeping the nearest in order costs about as much again for each so many of them


class Recipients(NamedTuple):
    bodies: Bodies
    grid: Grid
    health: Rows[Health]
    arsenal: Arsenal
    weapons: Rows[Weapon]
    sights: Rows[Sight]
    motion: Rows[Motion]
    units: UnitIndex
    bystanders: Bystanders
    dead: DeadBearers
    limit: AreaLimit
    found: FoundRows
    distances: FoundDistances


@helper
def single_recipient(field: Recipients, to: int, firing: Firing) -> int:
    """The row that `self`, `other` or `target` stands for, or `NO_ROW`. The party to a death counts."""
    bodies, weapon, sight = field.bodies, field.weapons[firing.row], field.sights[firing.row]
    if to == To.OTHER:
        return firing.other_row if exists(bodies, firing.other_row, firing.other_id) else NO_ROW
    if firing.is_gone:
        return NO_ROW
    if to == To.SELF:
        return firing.row
    if exists(bodies, weapon.target_row, weapon.target_id):
        return weapon.target_row
    return sight.target_row if exists(bodies, sight.target_row, sight.target_id) else NO_ROW


@helper
def find_nearby(field: Recipients, trigger: UnitTrigger, firing: Firing, wanted: float) -> int:
    """List in `found` those whom it reaches within a radius, and return how many they are."""
    bodies, index, x, y, count = field.bodies, field.bystanders.bodies, firing.x, firing.y, 0
    if trigger.units_only:  # all are taken where they stood as the tick began, so that no new index is needed
        index, motion, seconds = field.units, field.motion[firing.row], 0.0 if firing.is_gone else field.limit.clock.dt
        x, y = x - motion.vx * seconds, y - motion.vy * seconds
    else:
        index_bystanders(field.bystanders, bodies)
    kind = field.dead.bodies[firing.row].kind if firing.is_gone else bodies.identity[firing.row].kind
    own = bodies.shapes[kind * SIDES]
    radius = affordable(field.limit, index, x, y, wanted, search_cost(trigger))
    reach = radius + own.radius + own.half_side + index.contents.widest
    for band in bands(index, y - reach, y + reach):
        first, end = span(index, 0, band, x - reach, x + reach)
        for slot in range(first, end):
            point = index.points[slot]
            row = int(point.row)
            if trigger.to != To.ALL and are_allied(bodies, firing.team, point.group) != (trigger.to == To.FRIENDS):
                continue
            if trigger.units_only:
                dx, dy = max(abs(point.x - x) - own.half_side, 0.0), max(abs(point.y - y) - own.half_side, 0.0)
                distance = length(dx, dy) - point.radius - own.radius
            else:
                distance = gap_to_point(bodies, row, x, y, own.half_side) - own.radius
            if distance > radius or (row == firing.row and not firing.is_gone):
                continue
            if (
                is_dead(field, row)
                or not fits(field, trigger, row)
                or (trigger.to != To.ALL and not takes_sides(bodies, row))
            ):
                continue
            there = bodies.position[row]
            if not (trigger.passes_rock or is_line_clear(field.grid, there.x, there.y, firing.x, firing.y)):
                continue
            if trigger.most:
                count = _keep_nearest(field, trigger.most, count, row, distance)
            else:
                field.found[count], count = row, count + 1
    return count


@helper
def search_cost(trigger: UnitTrigger) -> int:
    """Toward the limits on areas, for each entity that its radius spans."""
    return 1 + trigger.most // _MOST_PER_COST


@helper
def _keep_nearest(field: Recipients, most: int, count: int, row: int, distance: float) -> int:
    """Put a row in its place among the `count` nearest so far. Both lists have a place to spare."""
    place = count
    while place > 0 and (distance, row) < (field.distances[place - 1], field.found[place - 1]):
        field.found[place], field.distances[place] = field.found[place - 1], field.distances[place - 1]
        place -= 1
    field.found[place], field.distances[place] = row, distance
    return min(count + 1, most)


@helper
def fits(field: Recipients, trigger: UnitTrigger, row: int) -> bool:
    """Whether an entity has a tag that the trigger's `only` asks for."""
    return against(field.arsenal, trigger.aim, field.bodies.identity[row].rule).can_hit


@helper
def is_dead(field: Recipients, row: int) -> bool:
    return field.health[row].present and field.health[row].current <= 0
