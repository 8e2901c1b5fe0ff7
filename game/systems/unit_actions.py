"""What a state of a unit's machine can have it do."""

import math
from enum import IntEnum

from ...engine.ecs import helper, kernel, ticks_in
from ..model.quantities import TILE
from .chasing import Chasing, is_far
from .components import gap, half_side, radius_of
from .distance_fields import NO_FIELD
from .navigation import Mode, TripPlan, aim_at_own_ground, keep_heading
from .orders import Squad
from .registry import Registry, meanings
from .unit_senses import UnitColumns, UnitSenses
from .versus import weapon_for


class Action(IntEnum):
    GO_TO_GOAL = 0
    HOLD = 1
    ATTACK = 2
    ATTACK_QUARRY = 3


ACTIONS = {
    "go_to_goal": "Walk to the order's goal, at the squad's pace, without fighting.",
    "hold": "Stand still, and attack what is in range.",
    "attack": "Chase and attack the enemy that it sees.",
    "attack_quarry": "Chase and attack the enemy or castle that the order names, if need be from across water.",
}


def unit_actions(registry: Registry) -> dict[str, str]:
    return {**ACTIONS, **meanings(registry.unit_actions)}


@helper
def act(unit: UnitColumns, chasing: Chasing, i: int, squad: Squad, action: int, senses: UnitSenses) -> None:
    """An action that a mechanic adds starts from what this leaves: standing still, and holding fire."""
    route, weapon, member, sight = unit.routes[i], unit.weapons[i], unit.members[i], unit.sights[i]
    was_lost = member.fighting and route.mode == Mode.TRIP and route.plan == TripPlan.LOST
    last_target, is_after_quarry = weapon.target_id, action == Action.ATTACK_QUARRY
    route.mode, route.field, route.pace = Mode.STAND.value, squad.field, math.inf
    weapon.commanded, weapon.target_id = action != Action.HOLD, 0
    member.fighting = senses.has_quarry > 0 if is_after_quarry else action == Action.ATTACK and senses.has_target > 0
    if member.fighting:
        weapon.target_row = squad.target_row if is_after_quarry else sight.target_row
        weapon.target_id = squad.target_id if is_after_quarry else sight.target_id
        if weapon.target_id != last_target and route.plan == TripPlan.LOST:
            route.plan = TripPlan.NONE.value
        elif was_lost and not is_after_quarry:
            sight.baffled_until = chasing.clock.tick + ticks_in(chasing.clock, chasing.rule.retry)
        if is_after_quarry or not senses.in_range:
            _chase(unit, chasing, i, is_after_quarry, senses)
    elif action == Action.GO_TO_GOAL:
        route.mode, route.x, route.y, route.pace = Mode.FOLLOW.value, squad.x, squad.y, member.pace
        if member.meeting:
            route.mode, route.x, route.y = Mode.TRIP.value, squad.meet_x, squad.meet_y
        elif squad.field == NO_FIELD:
            route.mode = Mode.TRIP.value
        elif squad.field < NO_FIELD:
            keep_heading(route, unit.bodies.position[i])


@helper
def _chase(unit: UnitColumns, chasing: Chasing, i: int, is_after_quarry: bool, senses: UnitSenses) -> None:
    """Walk at the target. Unless this is a short run into a melee, list the unit for `plan_chase`."""
    route, target = unit.routes[i], unit.weapons[i].target_row
    # The middle of a building is blocked, so make for the nearest point just outside it.
    here, there, reach = unit.bodies.position[i], unit.bodies.position[target], half_side(unit.bodies, target) * 1.01
    route.mode = Mode.TRIP.value
    route.x = min(max(here.x, there.x - reach), there.x + reach)
    route.y = min(max(here.y, there.y - reach), there.y + reach)
    is_melee = senses.range <= TILE and unit.arsenal.info[route.rule].is_plain
    is_baffled = unit.sights[i].baffled_until > chasing.clock.tick
    if is_after_quarry or is_baffled or not is_melee or is_far(unit, chasing, i, target, senses.enemy_distance):
        chaser = chasing.chasers[chasing.size.used]
        chaser.row, chaser.is_after_quarry = i, is_after_quarry
        chasing.size.used += 1


@kernel
def keep_trips_on_own_ground(unit: UnitColumns) -> None:
    """Where there are several path maps, end each trip that `act` has set where its unit can go.

    As a part of `act`, its code would slow every unit down.
    """
    bodies = unit.bodies
    for i in range(len(unit.routes) if len(unit.fields.maps.has_ground) > 1 else 0):
        route, target, near = unit.routes[i], unit.weapons[i].target_row, math.inf
        if not route.present or route.mode != Mode.TRIP:
            continue
        # With no field to fall back on, it gets as near as it can, even if that is out of range.
        if unit.members[i].fighting and route.field != NO_FIELD:
            weapon = weapon_for(unit.arsenal, route.rule, bodies.identity[target].rule, gap(bodies, i, target))
            near = unit.arsenal.rules[weapon].range + radius_of(bodies, target)
        aim_at_own_ground(route, bodies.position[i], unit.fields, bodies.identity[i], near)
