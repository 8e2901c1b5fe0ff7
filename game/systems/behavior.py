"""The unit AI: each unit runs the state machine for its squad's order, and does what its state names."""

from functools import cache
from typing import Annotated, Literal, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Machines, Program, compile_machines, fire
from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.senses import describe_senses
from ...engine.ecs import (
    Array,
    Clock,
    Kinds,
    Rows,
    System,
    Trait,
    World,
    blank,
    dtype_of,
    helper,
    kernel,
    random_signed,
    seconds_since,
    ticks_in,
)
from ...engine.ecs.row_functions import RowKernel, acting_on_marked, reading_each
from ...engine.jit.fingerprint import is_built_in
from ...engine.jit.interpreting import interpret
from ...engine.rules import Rule
from ...engine.space.grid import length
from ..model.kinds import MOVE_MACHINE
from ..model.quantities import Share
from ..model.rules import GameRules, once_per_rulebook
from .approach import FiringSpot
from .area_limit import AreaDebt
from .bearer_senses import MachineLookups, NamedValues, lookups, sense_named
from .chasing import Chaser, ChaserCount, Chasing, plan_chase
from .components import Chance, exists
from .distance_fields import NO_FIELD, distance_down, distance_left, fields_of
from .movement import Motion
from .navigation import Mode
from .orders import ORDERS, Order, OrderName, Squad
from .plugin import Plugin
from .registry import Registry, refuse_taken
from .side_records import fit_records
from .unit_actions import ACTIONS, Action, act, keep_trips_on_own_ground, unit_actions
from .unit_senses import FAR, UnitColumns, UnitSenses, machine_senses, sense_enemy

plugin = Plugin()
plugin.family(
    "behaviors",
    MachineRule,
    "State machines for units. Each order has one of its name; for `move` it is `move_to_point`.",
)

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


_OWN_SENSES, _OWN_ACTIONS = len(describe_senses(UnitSenses)), len(Action)


@plugin.trait("speed")
class Behavior(Trait):
    squad: Annotated[int, "The row of the squad whose order its state belongs to."]
    order: Annotated[int, "That `Order`, or 0 for none."]
    state: Annotated[int, "A position in `stage.states`."]
    since: Annotated[int, "The tick at which it entered that state."]
    transition: Annotated[int, "The last that fired, as a position in `stage.transitions`, or -1."]
    spot: Annotated[float, "Pixels from the goal at which it stops."]
    chased: Annotated[float, "The sense `chased`."]
    chased_at: Annotated[int, "The tick in which it last chased."]
    is_thwarted: Annotated[bool, "Whether it is after a quarry that it has no way to strike."]


class UnitMachine(NamedTuple):
    program: UnitProgram
    first_states: FirstStates
    senses: UnitSenses
    values: SenseValues  # the same memory, by position
    guard: GuardRule
    chasing: Chasing
    motion: Rows[Motion]
    added_senses: AddedSenses
    added_senses_read: AddedSensesRead
    added_actions: AddedActions


def refuse_clashes(registry: Registry) -> None:
    refuse_taken("unit sense", registry.unit_senses, describe_senses(UnitSenses))
    refuse_taken("unit action", registry.unit_actions, ACTIONS)


@once_per_rulebook
def unit_machines(rules: GameRules) -> Machines:
    """`move_to_point` comes last, so that the states' numbers, and a match's hash, do not depend on it."""
    machines = dict(sorted(rules.behaviors.items(), key=lambda entry: entry[0] == MOVE_MACHINE))
    return compile_machines(machines, machine_senses(rules), list(unit_actions(rules.registry)))


@once_per_rulebook
def _first_states(rules: GameRules) -> Array:
    starts, first_states = unit_machines(rules).starts, np.zeros((len(rules.kinds), len(Order)), np.int64)
    for row, unit in enumerate(rules.units.values()):
        first_states[row, 1:] = [starts[unit.behavior_for(order)] for order in ORDERS]
    return first_states


@kernel
def behave(
    behaviors: Rows[Behavior], squads: Rows[Squad], unit: UnitColumns, machine: UnitMachine, clock: Clock
) -> None:
    """For each unit, work out its senses, fire at most one transition, and act on the state that it is then in."""
    machine.chasing.size.used = 0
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
            behavior.chased, behavior.is_thwarted = 0.0, False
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
        behavior.is_thwarted = False
        act(unit, machine.chasing, i, squad, action, machine.senses)
        _measure_chase(unit, machine, i, behavior, action)
        if action >= _OWN_ACTIONS:
            machine.added_actions[action - _OWN_ACTIONS, i] = True


@kernel
def plan_chases(behaviors: Rows[Behavior], unit: UnitColumns, chasing: Chasing) -> None:
    """Find those that `behave` has listed a place to strike from. As a part of that, it would slow every unit down."""
    for number in range(chasing.size.used):
        i = chasing.chasers[number].row
        if not plan_chase(unit, chasing, i, chasing.chasers[number].is_after_quarry):
            behaviors[i].is_thwarted, unit.members[i].fighting = True, False


@helper
def _measure_chase(unit: UnitColumns, machine: UnitMachine, i: int, behavior: Behavior, action: int) -> None:
    """Only headway counts, so waiting in a crowd tires nobody."""
    route, clock = unit.routes[i], machine.chasing.clock
    if action == Action.ATTACK and route.mode == Mode.TRIP:
        walker = machine.motion[i]
        behavior.chased += max(walker.vx * route.heading_x + walker.vy * route.heading_y, 0.0) * clock.dt
        behavior.chased_at = clock.tick
    elif behavior.chased > 0:
        if unit.weapons[i].attacking or clock.tick - behavior.chased_at >= ticks_in(clock, machine.chasing.rule.rest):
            behavior.chased = 0.0


@helper
def _sense(unit: UnitColumns, i: int, squad: Squad, behavior: Behavior, senses: UnitSenses) -> None:
    bodies, member, here = unit.bodies, unit.members[i], unit.bodies.position[i]
    sense_enemy(unit, i, behavior.rule, senses)
    senses.retreating, senses.rushing = squad.retreating, squad.rushing
    senses.has_quarry = exists(bodies, squad.target_row, squad.target_id)
    if squad.field == NO_FIELD and senses.has_quarry:
        squad.x, squad.y = bodies.position[squad.target_row].x, bodies.position[squad.target_row].y
    if squad.field != NO_FIELD and len(unit.fields.maps.has_ground) == 1:  # the same as below, in fewer steps
        left = distance_down(fields_of(unit.fields, 0), squad.field, here.x, here.y)
        left = max(length(squad.x - here.x, squad.y - here.y) if squad.field > NO_FIELD else 0.0, left)
    else:
        left = distance_left(unit.fields, bodies.identity[i], squad.field, here.x, here.y, squad.x, squad.y)
    senses.goal_distance = member.distance = min(left, FAR)
    senses.at_goal = member.distance < behavior.spot
    senses.cut_off, senses.chased = behavior.is_thwarted or (left >= FAR and not member.fighting), behavior.chased
    member.arrived |= member.distance < squad.radius
    member.fought |= unit.weapons[i].attacking


_sense_kernel = cache(lambda sense: reading_each(sense, Behavior))
_action_kernel = cache(acting_on_marked)


@plugin.processor()
class Behave(System):
    """Its kernels are those of the added senses that are read, `behave`, and those of the added actions in use."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._senses: dict[int, RowKernel] = {}
        self._named = range(0)  # the rows of `AddedSenses` that are for named senses
        self._actions: dict[int, RowKernel] = {}

    def adopt_rules(self, rules: GameRules) -> None:
        world, machines = self.world, unit_machines(rules)
        senses, actions = rules.registry.unit_senses.values(), rules.registry.unit_actions.values()
        read, done = machines.senses_read, machines.actions_done
        self._senses = {n: _sense_kernel(sense) for n, sense in enumerate(senses) if _OWN_SENSES + n in read}
        self._actions = {n: _action_kernel(action) for n, action in enumerate(actions) if _OWN_ACTIONS + n in done}
        named = machine_senses(rules)[_OWN_SENSES + len(senses) :]
        self._named = range(len(senses), len(senses) + len(named))
        world.provide(MachineLookups, lookups(rules, named))
        self.kernels = [
            *(one.kernel for one in self._senses.values()),
            *[sense_named] * bool(self._named),
            behave,
            plan_chases,
            keep_trips_on_own_ground,
        ]
        self.kernels += [one.kernel for one in self._actions.values()]
        values = np.zeros(_OWN_SENSES + len(senses) + len(named))
        world.provide(UnitProgram, machines.program)
        world.provide(FirstStates, world.get(Kinds).spread(_first_states(rules)))
        world.provide(SenseValues, values)
        world.provide(UnitSenses, values[:_OWN_SENSES].view(dtype_of(UnitSenses)))
        world.provide(AddedSensesRead, np.array([*self._senses, *self._named], np.int64))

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
        debt = world[AreaDebt].copy()  # counting neighbors adds to it
        for number, one in self._senses.items():
            if is_built_in(one.kernel.origin):  # a plug-in's might change the match, so it keeps its last value
                world.call(one.kernel)
            values[_OWN_SENSES + number] = world[one.column][row]
        world[AreaDebt][:] = debt
        if self._named:
            world.call(sense_named)
            values[np.add(self._named, _OWN_SENSES)] = world[AddedSenses][self._named, row]
        return values

    def make_room(self, capacity: int) -> None:
        world = self.world
        senses = np.zeros((max([*self._senses, *self._named], default=0) + 1, capacity))
        actions = np.zeros((max(self._actions, default=0) + 1, capacity), bool)
        for key, columns, added in ((AddedSenses, senses, self._senses), (AddedActions, actions, self._actions)):
            world.provide(key, columns)
            for number, one in added.items():
                world.provide(one.column, columns[number])
        fit_records(world, FiringSpot, capacity)
        world.provide(Chaser, blank(Chaser, capacity))
        world.provide(ChaserCount, blank(ChaserCount, 1))
        world.provide(NamedValues, senses[self._named.start :])
