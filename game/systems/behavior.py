"""The unit AI: each unit runs the state machine for its squad's order, and does what its state names."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from functools import cache
from typing import Annotated, Literal, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Machines, Program, compile_machines, fire
from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.senses import ZeroOrMore, ZeroOrOne, describe_senses
from ...engine.ecs import (
    Array,
    Clock,
    Kinds,
    Record,
    Rows,
    System,
    Trait,
    World,
    dtype_of,
    helper,
    kernel,
    random_signed,
    seconds_since,
)
from ...engine.ecs.row_functions import RowKernel, acting_on_marked, reading_each
from ...engine.jit.fingerprint import is_built_in
from ...engine.jit.interpreting import interpret
from ...engine.rules import Rule
from ...engine.space.grid import length
from ..model.kinds import MOVE_MACHINE
from ..model.quantities import Share
from ..model.rules import GameRules, once_per_rulebook
from .bearer_senses import StatusSenses, sense_statuses
from .components import Bodies, Chance, exists, gap, half_side, radius_of
from .distance_fields import NO_FIELD, AllFields, distance_left
from .navigation import Mode, Route, aim_at_own_ground, keep_heading
from .orders import ORDERS, Member, Order, OrderName, Squad
from .plugin import Plugin
from .registry import Registry, refuse_taken
from .sight import Sight, SightRule
from .versus import Arsenal, is_too_close, reaches, weapon_for
from .weapons import Weapon

plugin = Plugin()
plugin.family(
    "behaviors",
    MachineRule,
    "State machines for units. Each order has one of its name; for `move` it is `move_to_point`.",
)

FAR = 1e9  # pixels to what is not there

UnitProgram = NewType("UnitProgram", Program)
FirstStates = NewType("FirstStates", Array)
"""[row of the stat tables, order]: the state in which a unit begins that order."""
SenseValues = NewType("SenseValues", Array)
AddedSenses = NewType("AddedSenses", Array)
"""[sense, row]: the values of the senses that mechanics add. Only those that some machine reads are worked out."""
AddedSensesRead = NewType("AddedSensesRead", Array)
AddedActions = NewType("AddedActions", Array)
"""[action, row]: whether a unit is to do an action that a mechanic adds, in this tick."""


@plugin.stats(units_only=True)
class OwnBehaviorsRule(Rule):
    behaviors: dict[Literal[OrderName, "*"], str] = Field(
        default={},
        description='Its own machine, under `behaviors`, for an order, or with `"*"` for all that have none here. '
        "Otherwise an order uses the one named after it.",
    )


@plugin.settings("guard")
class GuardRule(Rule):
    """How units stand at their goal."""

    spread: Share = Field(description="How much of a goal's radius guards spread over, from the middle outward.")


class UnitSenses(Record):
    """The senses that the machine itself needs. Other mechanics add theirs with `Plugin.unit_sense`."""

    has_target: Annotated[ZeroOrOne, "1 while it sees an enemy."]
    enemy_distance: Annotated[ZeroOrMore, "Pixels to the center of the enemy that it sees; a billion if there is none."]
    in_range: Annotated[ZeroOrOne, "1 if its weapon can strike that enemy from here."]
    sight: Annotated[ZeroOrMore, "Its own sight."]
    range: Annotated[ZeroOrMore, "Its weapon's range. Of several, that of the first which suits the enemy it sees."]
    has_quarry: Annotated[ZeroOrOne, "1 while the enemy or castle that it was ordered to attack still stands."]
    goal_distance: Annotated[ZeroOrMore, "Pixels left to walk to the order's goal."]
    at_goal: Annotated[ZeroOrOne, "1 at its own spot near the goal."]
    retreating: Annotated[ZeroOrOne, "1 while its squad retreats."]
    state_time: Annotated[ZeroOrMore, "Seconds in this state."]


class Action(IntEnum):
    GO_TO_GOAL = 0
    HOLD = 1
    ATTACK = 2
    ATTACK_QUARRY = 3


_ACTIONS = {
    "go_to_goal": "Walk to the order's goal, at the squad's pace, without fighting.",
    "hold": "Stand still, and attack what is in range.",
    "attack": "Chase and attack the enemy that it sees.",
    "attack_quarry": "Chase and attack the enemy or castle that the order names.",
}
_OWN_SENSES, _OWN_ACTIONS = len(describe_senses(UnitSenses)), len(Action)


@plugin.trait("speed")
class Behavior(Trait):
    squad: Annotated[int, "The row of the squad whose order its state belongs to."]
    order: Annotated[int, "That `Order`, or 0 for none."]
    state: Annotated[int, "A position in `stage.states`."]
    since: Annotated[int, "The tick at which it entered that state."]
    transition: Annotated[int, "The last that fired, as a position in `stage.transitions`, or -1."]
    spot: Annotated[float, "Pixels from the goal at which it stops."]


class UnitColumns(NamedTuple):
    bodies: Bodies
    sights: Rows[Sight]
    weapons: Rows[Weapon]
    routes: Rows[Route]
    members: Rows[Member]
    fields: AllFields
    sight_rules: Rows[SightRule]
    arsenal: Arsenal


class UnitMachine(NamedTuple):
    program: UnitProgram
    first_states: FirstStates
    senses: UnitSenses
    values: SenseValues  # the same memory, by position
    guard: GuardRule
    added_senses: AddedSenses
    added_senses_read: AddedSensesRead
    added_actions: AddedActions


def unit_senses(registry: Registry, statuses: Iterable[str] = ()) -> dict[str, str]:
    """Each sense of units, in order, with its meaning."""
    return {
        **describe_senses(UnitSenses),
        **_meanings(registry.unit_senses),
        **dict.fromkeys(statuses, "Its stacks of this status."),
    }


def unit_actions(registry: Registry) -> dict[str, str]:
    return {**_ACTIONS, **_meanings(registry.unit_actions)}


def refuse_clashes(registry: Registry) -> None:
    refuse_taken("unit sense", registry.unit_senses, describe_senses(UnitSenses))
    refuse_taken("unit action", registry.unit_actions, _ACTIONS)


def _meanings(functions: Mapping[str, Callable[..., object]]) -> dict[str, str]:
    return {name: inspect.getdoc(function) or "" for name, function in functions.items()}


@once_per_rulebook
def unit_machines(rules: GameRules) -> Machines:
    """`move_to_point` comes last, so that the states' numbers, and a match's hash, do not depend on it."""
    machines = dict(sorted(rules.behaviors.items(), key=lambda entry: entry[0] == MOVE_MACHINE))
    return compile_machines(
        machines, list(unit_senses(rules.registry, rules.statuses)), list(unit_actions(rules.registry))
    )


@kernel
def behave(
    behaviors: Rows[Behavior], squads: Rows[Squad], unit: UnitColumns, machine: UnitMachine, clock: Clock
) -> None:
    """For each unit, work out its senses, fire at most one transition, and act on the state that it is then in."""
    for i in range(len(behaviors)):
        behavior, member = behaviors[i], unit.members[i]
        if not behavior.present:
            continue
        squad = squads[member.squad]
        if squad.order == Order.NONE:
            behavior.order, unit.routes[i].mode, unit.weapons[i].commanded = Order.NONE.value, Mode.STAND.value, False
            continue
        if behavior.squad != member.squad or behavior.order != squad.order:
            behavior.squad, behavior.order, behavior.since = member.squad, squad.order, clock.tick
            behavior.state, behavior.transition = machine.first_states[behavior.rule, squad.order], NO_TRANSITION
            lot = abs(random_signed(clock.seed, clock.tick, unit.bodies.identity[i].id, Chance.GUARD_SPOT.value))
            behavior.spot = squad.clearance + (squad.radius - squad.clearance) * machine.guard.spread * lot
        _sense(unit, i, squad, behavior, machine.senses)
        machine.senses.state_time = seconds_since(clock, behavior.since)
        for number in range(len(machine.added_senses_read)):
            added = machine.added_senses_read[number]
            machine.values[_OWN_SENSES + added] = machine.added_senses[added, i]
        transition = fire(machine.program, behavior.state, machine.values)
        if transition != NO_TRANSITION:
            behavior.state, behavior.since, behavior.transition = (
                machine.program.destinations[transition],
                clock.tick,
                transition,
            )
        action = machine.program.states[behavior.state].action
        _act(unit, i, squad, action, machine.senses)
        if action >= _OWN_ACTIONS:
            machine.added_actions[action - _OWN_ACTIONS, i] = True


@helper
def sense_enemy(unit: UnitColumns, i: int, rule: int, senses: UnitSenses) -> None:
    """Fill in the senses that need no order, for the entity in row `i`, which has this row of the stat tables."""
    bodies, sight = unit.bodies, unit.sights[i]
    senses.sight, senses.range = unit.sight_rules[rule].sight or 0.0, unit.arsenal.rules[rule].range
    senses.has_target, senses.in_range, senses.enemy_distance = 0.0, 0.0, FAR
    if exists(bodies, sight.target_row, sight.target_id):
        here, there = bodies.position[i], bodies.position[sight.target_row]
        senses.has_target, senses.enemy_distance = 1.0, length(there.x - here.x, there.y - here.y)
        distance = gap(bodies, i, sight.target_row)
        senses.in_range = distance <= senses.range
        if not unit.arsenal.info[rule].is_plain:
            victim = bodies.identity[sight.target_row].rule
            weapon = weapon_for(unit.arsenal, rule, victim, distance)
            senses.range = unit.arsenal.rules[weapon].range
            senses.in_range = reaches(unit.arsenal, weapon, victim, distance)


@helper
def _sense(unit: UnitColumns, i: int, squad: Squad, behavior: Behavior, senses: UnitSenses) -> None:
    bodies, member, here = unit.bodies, unit.members[i], unit.bodies.position[i]
    sense_enemy(unit, i, behavior.rule, senses)
    senses.retreating = squad.retreating
    senses.has_quarry = exists(bodies, squad.target_row, squad.target_id)
    if squad.field == NO_FIELD and senses.has_quarry:
        squad.x, squad.y = bodies.position[squad.target_row].x, bodies.position[squad.target_row].y
    left = distance_left(unit.fields, bodies.identity[i].kind, squad.field, here.x, here.y, squad.x, squad.y)
    senses.goal_distance = member.distance = min(left, FAR)
    senses.at_goal = member.distance < behavior.spot
    member.arrived |= member.distance < squad.radius
    member.fought |= unit.weapons[i].attacking


@helper
def _act(unit: UnitColumns, i: int, squad: Squad, action: int, senses: UnitSenses) -> None:
    """An action that a mechanic adds starts from what this leaves: standing still, and holding fire."""
    route, weapon, member, sight = unit.routes[i], unit.weapons[i], unit.members[i], unit.sights[i]
    route.mode, route.field, route.pace = Mode.STAND.value, squad.field, math.inf
    weapon.commanded, weapon.target_id = action != Action.HOLD, 0
    member.fighting = False
    if action == Action.ATTACK and senses.has_target:
        _chase(unit, i, sight.target_row, senses.in_range > 0)
    elif action == Action.ATTACK_QUARRY and senses.has_quarry:
        _chase(unit, i, squad.target_row, False)
    elif action == Action.GO_TO_GOAL:
        route.mode, route.x, route.y, route.pace = Mode.FOLLOW.value, squad.x, squad.y, member.pace
        if member.meeting:
            route.mode, route.x, route.y = Mode.TRIP.value, squad.meet_x, squad.meet_y
        elif squad.field == NO_FIELD:
            route.mode = Mode.TRIP.value
        elif squad.field < NO_FIELD:
            keep_heading(route, unit.bodies.position[i])
        if route.mode == Mode.TRIP:
            aim_at_own_ground(route, unit.bodies.position[i], unit.fields, unit.bodies.identity[i].kind, math.inf)


@helper
def _chase(unit: UnitColumns, i: int, target: int, is_known_in_range: bool) -> None:
    """Aim at a target, and walk toward it or back from it until it is in range."""
    route, here, there = unit.routes[i], unit.bodies.position[i], unit.bodies.position[target]
    unit.weapons[i].target_row, unit.weapons[i].target_id = target, unit.bodies.identity[target].id
    unit.members[i].fighting = True
    if is_known_in_range:
        return
    distance, victim = gap(unit.bodies, i, target), unit.bodies.identity[target].rule
    weapon = unit.arsenal.rules[weapon_for(unit.arsenal, route.rule, victim, distance)]
    if is_too_close(weapon, distance):
        route.mode, route.x, route.y = Mode.AWAY.value, there.x, there.y
    elif distance > weapon.range:
        # The middle of a building is blocked, so make for the nearest point just outside it.
        reach = half_side(unit.bodies, target) * 1.01
        route.mode = Mode.TRIP.value
        route.x = min(max(here.x, there.x - reach), there.x + reach)
        route.y = min(max(here.y, there.y - reach), there.y + reach)
        # With no field to fall back on, it gets as near as it can, even if that is out of range.
        near = math.inf if route.field == NO_FIELD else weapon.range + radius_of(unit.bodies, target)
        aim_at_own_ground(route, here, unit.fields, unit.bodies.identity[i].kind, near)


_sense_kernel = cache(lambda sense: reading_each(sense, Behavior))
_action_kernel = cache(acting_on_marked)


@plugin.processor()
class Behave(System):
    """Its kernels are those of the added senses that are read, `behave`, and those of the added actions in use."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._senses: dict[int, RowKernel] = {}
        self._statuses: list[int] = []  # the rows of `AddedSenses` that are statuses, and are read
        self._actions: dict[int, RowKernel] = {}

    def adopt_rules(self, rules: GameRules) -> None:
        world, machines = self.world, unit_machines(rules)
        senses, actions = rules.registry.unit_senses.values(), rules.registry.unit_actions.values()
        read, done = machines.senses_read, machines.actions_done
        self._senses = {n: _sense_kernel(sense) for n, sense in enumerate(senses) if _OWN_SENSES + n in read}
        self._actions = {n: _action_kernel(action) for n, action in enumerate(actions) if _OWN_ACTIONS + n in done}
        self._statuses = [place - _OWN_SENSES for place in sorted(read) if place >= _OWN_SENSES + len(senses)]
        self.kernels = [
            *(one.kernel for one in self._senses.values()),
            *[sense_statuses] * bool(self._statuses),
            behave,
        ]
        self.kernels += [one.kernel for one in self._actions.values()]
        first_states = np.zeros((len(rules.kinds), len(Order)), np.int64)
        for row, unit in enumerate(rules.units.values()):
            first_states[row, 1:] = [machines.starts[unit.behavior_for(order)] for order in ORDERS]
        values = np.zeros(_OWN_SENSES + len(senses) + len(rules.statuses))
        world.provide(UnitProgram, machines.program)
        world.provide(FirstStates, world.get(Kinds).spread(first_states))
        world.provide(SenseValues, values)
        world.provide(UnitSenses, values[:_OWN_SENSES].view(dtype_of(UnitSenses)))
        world.provide(AddedSensesRead, np.array([*self._senses, *self._statuses], np.int64))

    def senses_of(self, row: int) -> Array | None:
        """A unit's senses between two ticks, by position, or None until it runs the machine for its order."""
        world, columns = self.world, self.world.find(UnitColumns)
        behavior, values = world[Behavior][row], np.zeros_like(world[SenseValues])
        columns = columns._replace(members=columns.members.copy())  # sensing writes to these, and to the squad
        squad = world[Squad][columns.members[row].squad].copy()
        if not behavior.order or (behavior.squad, behavior.order) != (columns.members[row].squad, squad.order):
            return None
        own = values[:_OWN_SENSES].view(dtype_of(UnitSenses))[0]
        interpret(_sense, columns, row, squad, behavior, own)
        own.state_time = seconds_since(world.find(Clock), behavior.since)
        for number, one in self._senses.items():
            if is_built_in(one.kernel.origin):  # a plug-in's might change the match, so it keeps its last value
                world.call(one.kernel)
            values[_OWN_SENSES + number] = world[one.column][row]
        if self._statuses:
            world.call(sense_statuses)
            values[np.add(self._statuses, _OWN_SENSES)] = world[AddedSenses][self._statuses, row]
        return values

    def make_room(self, capacity: int) -> None:
        world, first_status = self.world, len(self.world.get(GameRules).registry.unit_senses)
        senses = np.zeros((max([*self._senses, *self._statuses], default=0) + 1, capacity))
        actions = np.zeros((max(self._actions, default=0) + 1, capacity), bool)
        for key, columns, added in ((AddedSenses, senses, self._senses), (AddedActions, actions, self._actions)):
            world.provide(key, columns)
            for number, one in added.items():
                world.provide(one.column, columns[number])
        world.provide(StatusSenses, senses[first_status:])
