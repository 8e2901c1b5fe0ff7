"""The chases that need more than walking at the enemy: a shooter's, one after a quarry, and a long one."""

from typing import NamedTuple

from ...engine.ecs import Clock, Record, Rows, helper, ticks_in
from ..model.quantities import TILE
from .approach import ChaseRule, FiringSpot, find_firing_spot, has_way_to, straight_approach
from .components import gap, radius_of
from .distance_fields import NO_FIELD
from .lines_of_fire import has_clear_line
from .navigation import Mode, NavigationRule
from .unit_senses import UnitColumns
from .versus import is_too_close, weapon_for
from .weapon_rules import WeaponRule


class Chaser(Record):
    row: int
    is_after_quarry: bool


class ChaserCount(Record):
    used: int


class Chasing(NamedTuple):
    chasers: Rows[Chaser]  # those of this tick
    size: ChaserCount
    spots: Rows[FiringSpot]
    rule: ChaseRule
    navigation: NavigationRule
    clock: Clock


@helper
def is_far(unit: UnitColumns, chasing: Chasing, i: int, target: int, distance: float) -> bool:
    """Whether navigation might take even a straight walk to a target for too long a detour."""
    return distance + radius_of(unit.bodies, i) + radius_of(unit.bodies, target) + TILE > chasing.navigation.detour


@helper
def plan_chase(unit: UnitColumns, chasing: Chasing, i: int, is_after_quarry: bool) -> bool:
    """Change a unit's trip to its target so that it ends in range, on a clear line. False means that it never can."""
    bodies, maps, route, target = unit.bodies, unit.fields.maps, unit.routes[i], unit.weapons[i].target_row
    distance = gap(bodies, i, target)
    weapon = unit.arsenal.rules[weapon_for(unit.arsenal, route.rule, bodies.identity[target].rule, distance)]
    if is_too_close(weapon, distance):
        route.mode, route.x, route.y = Mode.AWAY.value, bodies.position[target].x, bodies.position[target].y
        return True
    if distance <= weapon.range and has_clear_line(maps.grids.first, bodies, i, target):
        route.mode = Mode.STAND.value
        return True
    is_straight, x, y = straight_approach(maps, bodies, i, target, weapon.range)
    if is_straight:
        route.x, route.y, route.field = x, y, NO_FIELD if is_far(unit, chasing, i, target, distance) else route.field
        return True
    return not is_after_quarry or has_way_to(maps, bodies, i, target) or _go_to_spot(unit, chasing, i, target, weapon)


@helper
def _go_to_spot(unit: UnitColumns, chasing: Chasing, i: int, target: int, weapon: WeaponRule) -> bool:
    spot, route, clock, quarry_id = chasing.spots[i], unit.routes[i], chasing.clock, unit.bodies.identity[target].id
    if spot.owner != unit.bodies.identity[i].id or spot.quarry_id != quarry_id or clock.tick >= spot.until:
        spot.owner = unit.bodies.identity[i].id
        spot.quarry_id, spot.until = quarry_id, clock.tick + ticks_in(clock, chasing.rule.retry)
        spot.is_found, spot.x, spot.y = find_firing_spot(
            unit.fields.maps, unit.bodies, i, target, weapon, chasing.rule.spread, clock
        )
    if spot.is_found:
        route.field, route.x, route.y = NO_FIELD, spot.x, spot.y
    return spot.is_found
