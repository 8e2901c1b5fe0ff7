"""What a state of a unit's machine can have it do."""

import math
from enum import IntEnum

from ...engine.ecs import (
    helper,
    kernel,
)
from .components import gap, half_side, radius_of
from .distance_fields import NO_FIELD
from .navigation import Mode, aim_at_own_ground, keep_heading
from .orders import Squad
from .registry import Registry, meanings
from .unit_senses import UnitColumns, UnitSenses
from .versus import is_too_close, weapon_for


class Action(IntEnum):
    GO_TO_GOAL = 0
    HOLD = 1
    ATTACK = 2
    ATTACK_QUARRY = 3


ACTIONS = {
    "go_to_goal": "Walk to the order's goal, at the squad's pace, without fighting.",
    "hold": "Stand still, and attack what is in range.",
    "attack": "Chase and attack the enemy that it sees.",
    "attack_quarry": "Chase and attack the enemy or castle that the order names.",
}


def unit_actions(registry: Registry) -> dict[str, str]:
    return {**ACTIONS, **meanings(registry.unit_actions)}


@helper
def act(unit: UnitColumns, i: int, squad: Squad, action: int, senses: UnitSenses) -> None:
    """An action that a mechanic adds starts from what this leaves: standing still, and holding fire."""
    route, weapon, member, sight = unit.routes[i], unit.weapons[i], unit.members[i], unit.sights[i]
    route.mode, route.field, route.pace = Mode.STAND.value, squad.field, math.inf
    weapon.commanded, weapon.target_id = action != Action.HOLD, 0
    member.fighting = False
    if action == Action.ATTACK and senses.has_target:
        _chase(unit, i, sight.target_row, True, senses)
    elif action == Action.ATTACK_QUARRY and senses.has_quarry:
        _chase(unit, i, squad.target_row, False, senses)
    elif action == Action.GO_TO_GOAL:
        route.mode, route.x, route.y, route.pace = Mode.FOLLOW.value, squad.x, squad.y, member.pace
        if member.meeting:
            route.mode, route.x, route.y = Mode.TRIP.value, squad.meet_x, squad.meet_y
        elif squad.field == NO_FIELD:
            route.mode = Mode.TRIP.value
        elif squad.field < NO_FIELD:
            keep_heading(route, unit.bodies.position[i])


@helper
def _chase(unit: UnitColumns, i: int, target: int, is_seen: bool, senses: UnitSenses) -> None:
    """Aim at a target, and walk toward it or back from it until it is in range."""
    route, here, there = unit.routes[i], unit.bodies.position[i], unit.bodies.position[target]
    unit.weapons[i].target_row, unit.weapons[i].target_id = target, unit.bodies.identity[target].id
    unit.members[i].fighting = True
    if is_seen and senses.in_range:
        return
    weapon, distance = unit.arsenal.rules[route.rule], math.inf
    if not (is_seen and unit.arsenal.info[route.rule].is_plain):  # or else its senses have said that it is too far
        distance = gap(unit.bodies, i, target)
        weapon = unit.arsenal.rules[weapon_for(unit.arsenal, route.rule, unit.bodies.identity[target].rule, distance)]
    if is_too_close(weapon, distance):
        route.mode, route.x, route.y = Mode.AWAY.value, there.x, there.y
    elif distance > weapon.range:
        # The middle of a building is blocked, so make for the nearest point just outside it.
        reach = half_side(unit.bodies, target) * 1.01
        route.mode = Mode.TRIP.value
        route.x = min(max(here.x, there.x - reach), there.x + reach)
        route.y = min(max(here.y, there.y - reach), there.y + reach)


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
