"""The unit AI: each unit runs the state machine for its squad's order, and does what its state names."""

import math
from enum import IntEnum
from typing import Annotated, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Program, fire
from ...engine.ai.senses import by_position
from ...engine.ecs import Array, Clock, Record, Rows, blank, helper, kernel, random_signed, seconds_since
from ...engine.rules import Rule
from ...engine.space.grid import length
from ..model.quantities import Share
from .components import Bodies, Chance, exists, gap, half_side
from .distance_fields import NO_FIELD, Fields, distance_down
from .health import Health, HealthRule
from .movement import MotionRule
from .navigation import Mode, Route
from .orders import ORDERS, Member, Order, Squad
from .sight import Sight, SightRule
from .system import System, Trait
from .weapons import Weapon, WeaponRule

FAR = 1e9  # pixels to what is not there

UnitProgram = NewType("UnitProgram", Program)
FirstStates = NewType("FirstStates", Array)
"""[row of the stat tables, order]: the state in which a unit begins that order."""
SenseValues = NewType("SenseValues", Array)
ReadsDetails = NewType("ReadsDetails", int)
"""Whether any machine asks for one of these senses, which are otherwise not worked out."""
_DETAILS = {"speed", "reloading", "health", "state_time", "enemy_is_building", "enemy_range", "enemy_speed", "hunted"}


class GuardRule(Rule):
    spread: Share = Field(description="How much of a goal's radius guards spread over, from the middle outward.")


class UnitSenses(Record):
    has_target: Annotated[float, "1 while it sees an enemy."]
    enemy_distance: Annotated[float, "Pixels to the center of the enemy that it sees; a billion if there is none."]
    enemy_is_building: Annotated[float, "1 if that enemy is a building, which it looks at only when it sees no unit."]
    enemy_range: Annotated[float, "The range of that enemy's weapon."]
    enemy_speed: Annotated[float, "That enemy's top speed."]
    in_range: Annotated[float, "1 if its weapon reaches that enemy."]
    hunted: Annotated[float, "1 if that enemy has its eyes on it, and not on a friend who stands nearer."]
    reloading: Annotated[float, "Seconds until its weapon is ready."]
    health: Annotated[float, "Its share of its full health."]
    sight: Annotated[float, "Its own sight."]
    range: Annotated[float, "Its own weapon's range."]
    speed: Annotated[float, "Its own top speed."]
    has_quarry: Annotated[float, "1 while the enemy or castle that it was ordered to attack still stands."]
    goal_distance: Annotated[float, "Pixels left to walk to the order's goal."]
    at_goal: Annotated[float, "1 at its own spot near the goal."]
    retreating: Annotated[float, "1 while its squad retreats."]
    state_time: Annotated[float, "Seconds in this state."]


class Action(IntEnum):
    GO_TO_GOAL = 0
    HOLD = 1
    ATTACK = 2
    ATTACK_QUARRY = 3
    MOVE_AWAY = 4
    GO_HOME = 5


UNIT_ACTIONS = {
    "go_to_goal": "Walk to the order's goal, at the squad's pace, without fighting.",
    "hold": "Stand still, and attack what is in range.",
    "attack": "Chase and attack the enemy that it sees.",
    "attack_quarry": "Chase and attack the enemy or castle that the order names.",
    "move_away": "Walk straight away from the enemy that it sees.",
    "go_home": "Walk to its own castle without fighting. With no castle, move away.",
}


class Behavior(Trait, key="speed"):
    squad: int  # whose order the state belongs to
    order: int
    state: int
    since: int  # tick
    transition: int  # the last that fired
    spot: float  # pixels from the goal at which it stops


class UnitColumns(NamedTuple):
    bodies: Bodies
    sights: Rows[Sight]
    weapons: Rows[Weapon]
    health: Rows[Health]
    routes: Rows[Route]
    members: Rows[Member]
    fields: Fields
    sight_rules: Rows[SightRule]
    weapon_rules: Rows[WeaponRule]
    health_rules: Rows[HealthRule]
    motion_rules: Rows[MotionRule]


class UnitMachine(NamedTuple):
    program: UnitProgram
    first_states: FirstStates
    senses: UnitSenses
    values: SenseValues  # the same memory, by position
    guard: GuardRule
    reads_details: ReadsDetails


@kernel
def behave(behaviors: Rows[Behavior], squads: Rows[Squad], unit: UnitColumns, wits: UnitMachine, clock: Clock) -> None:
    for i in range(len(behaviors)):
        mind, member = behaviors[i], unit.members[i]
        if not mind.present:
            continue
        squad = squads[member.squad]
        if squad.order == Order.NONE:
            mind.order, unit.routes[i].mode, unit.weapons[i].commanded = Order.NONE.value, Mode.STAND.value, False
            continue
        if mind.squad != member.squad or mind.order != squad.order:
            mind.squad, mind.order, mind.since = member.squad, squad.order, clock.tick
            mind.state, mind.transition = wits.first_states[mind.rule, squad.order], NO_TRANSITION
            lot = abs(random_signed(clock.seed, clock.tick, unit.bodies.identity[i].id, Chance.GUARD_SPOT.value))
            mind.spot = squad.clearance + (squad.radius - squad.clearance) * wits.guard.spread * lot
        _sense(unit, i, squad, mind, wits.senses)
        if wits.reads_details:
            _sense_details(unit, i, mind, wits.senses, clock)
        transition = fire(wits.program, mind.state, wits.values)
        if transition != NO_TRANSITION:
            mind.state, mind.since, mind.transition = wits.program.destinations[transition], clock.tick, transition
        _act(unit, i, squad, wits.program.states[mind.state].action, wits.senses)


@helper
def _sense(unit: UnitColumns, i: int, squad: Squad, mind: Behavior, senses: UnitSenses) -> None:
    bodies, sight, member = unit.bodies, unit.sights[i], unit.members[i]
    here = bodies.position[i]
    senses.sight = unit.sight_rules[mind.rule].sight or 0.0
    senses.range = unit.weapon_rules[mind.rule].range
    senses.retreating = squad.retreating
    senses.has_quarry = exists(bodies, squad.target, squad.target_id)

    senses.has_target, senses.in_range, senses.enemy_distance = 0.0, 0.0, FAR
    if exists(bodies, sight.target, sight.target_id):
        there = bodies.position[sight.target]
        senses.has_target, senses.enemy_distance = 1.0, length(there.x - here.x, there.y - here.y)
        senses.in_range = gap(bodies, i, sight.target) <= senses.range

    if squad.field == NO_FIELD and senses.has_quarry:
        squad.x, squad.y = bodies.position[squad.target].x, bodies.position[squad.target].y
    # Roads shorten a field's distances and water lengthens them. Only the second should keep a unit from arriving.
    straight = length(squad.x - here.x, squad.y - here.y) if squad.field >= NO_FIELD else 0.0
    walking = distance_down(unit.fields, squad.field, here.x, here.y) if squad.field != NO_FIELD else 0.0
    senses.goal_distance = member.distance = min(max(straight, walking), FAR)
    senses.at_goal = member.distance < mind.spot
    member.arrived |= member.distance < squad.radius
    member.fought |= unit.weapons[i].attacking


@helper
def _sense_details(unit: UnitColumns, i: int, mind: Behavior, senses: UnitSenses, clock: Clock) -> None:
    """The senses in `_DETAILS`."""
    senses.speed = unit.motion_rules[mind.rule].speed
    senses.reloading = max(unit.weapons[i].cooldown, 0.0)
    senses.health = unit.health[i].current / (unit.health_rules[mind.rule].health or 1.0)
    senses.state_time = seconds_since(clock, mind.since)
    senses.enemy_is_building = senses.enemy_range = senses.enemy_speed = senses.hunted = 0.0
    if senses.has_target:
        target = unit.sights[i].target
        enemy = unit.bodies.identity[target]
        senses.enemy_is_building = not enemy.is_unit
        senses.enemy_range, senses.enemy_speed = (
            unit.weapon_rules[enemy.rule].range,
            unit.motion_rules[enemy.rule].speed,
        )
        senses.hunted = unit.sights[target].target_id == unit.bodies.identity[i].id


@helper
def _act(unit: UnitColumns, i: int, squad: Squad, action: int, senses: UnitSenses) -> None:
    route, weapon, member, sight = unit.routes[i], unit.weapons[i], unit.members[i], unit.sights[i]
    route.mode, route.field, route.pace = Mode.STAND.value, squad.field, math.inf
    weapon.commanded, weapon.target_id = action != Action.HOLD, 0
    member.fighting = False
    if action == Action.ATTACK and senses.has_target:
        _chase(unit, i, sight.target, senses.in_range > 0)
    elif action == Action.ATTACK_QUARRY and senses.has_quarry:
        _chase(unit, i, squad.target, gap(unit.bodies, i, squad.target) <= senses.range)
    elif action == Action.GO_TO_GOAL:
        route.mode, route.x, route.y, route.pace = Mode.FOLLOW.value, squad.x, squad.y, member.pace
        if member.meeting:
            route.mode, route.x, route.y = Mode.TRIP.value, squad.meet_x, squad.meet_y
        elif squad.field == NO_FIELD:
            route.mode = Mode.TRIP.value
        elif squad.field < NO_FIELD:
            _press_on(unit, i)
    elif action == Action.GO_HOME and squad.home_field != NO_FIELD:
        route.mode, route.field = Mode.FOLLOW.value, squad.home_field
        _press_on(unit, i)
    elif (action == Action.MOVE_AWAY or action == Action.GO_HOME) and senses.has_target:
        enemy = unit.bodies.position[sight.target]
        route.mode, route.x, route.y = Mode.AWAY.value, enemy.x, enemy.y


@helper
def _press_on(unit: UnitColumns, i: int) -> None:
    """With no one point to aim for, keep the heading where ways are equal."""
    route, here, tile = unit.routes[i], unit.bodies.position[i], unit.fields.grid.tile
    route.x, route.y = here.x + route.heading_x * tile, here.y + route.heading_y * tile


@helper
def _chase(unit: UnitColumns, i: int, target: int, in_range: bool) -> None:
    route, here, there = unit.routes[i], unit.bodies.position[i], unit.bodies.position[target]
    unit.weapons[i].target, unit.weapons[i].target_id = target, unit.bodies.identity[target].id
    unit.members[i].fighting = True
    if not in_range:
        # The middle of a building is blocked, so make for the nearest point just outside it.
        reach = half_side(unit.bodies, target) * 1.01
        route.mode = Mode.TRIP.value
        route.x = min(max(here.x, there.x - reach), there.x + reach)
        route.y = min(max(here.y, there.y - reach), there.y + reach)


class Behave(System):
    traits = (Behavior, Member)
    kernels = (behave,)

    def adopt_rules(self) -> None:
        world = self.world
        machines = world.rules.unit_machines
        first_states = np.zeros((len(world.kinds), len(Order)), np.int64)
        for row, name in enumerate(world.kinds):
            if unit := world.rules.units.get(name):
                first_states[row, 1:] = [machines.starts[unit.behavior_for(order)] for order in ORDERS]
        senses = blank(UnitSenses, 1)
        world.provide(UnitProgram, machines.program)
        world.provide(FirstStates, world.by_kind(first_states))
        world.provide(UnitSenses, senses)
        world.provide(ReadsDetails, int(any(senses.dtype.names[read] in _DETAILS for read in machines.senses_read)))
        world.provide(SenseValues, by_position(senses)[0])
        world.provide_rule(world.rules.rules.guard)
