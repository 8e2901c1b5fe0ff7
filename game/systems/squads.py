"""The squad AI: a state machine that has a squad gather, march in formation, charge, or retreat as one."""

import math
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Machines, Program, compile_machines, fire
from ...engine.ai.machine_rules import MachineRule
from ...engine.ai.senses import WholeNumber, ZeroOrMore, ZeroToOne, by_position, describe_senses
from ...engine.ecs import (
    Array,
    Packed,
    PermanentTable,
    Record,
    Rows,
    System,
    World,
    blank,
    helper,
    kernel,
    packed,
    seconds_since,
)
from ...engine.rules import Rule
from ...engine.space.grid import length
from ..model.lineup import Lineup
from ..model.quantities import Distance, PositiveDistance, Seconds
from ..model.rules import GameRules, once_per_rulebook
from .components import Bodies, Position
from .health import Health, HealthRule, health_share
from .movement import MotionRule
from .orders import ORDERS, Member, Order, Squad, SquadColumns, count_members
from .plugin import Plugin
from .setbacks import Opposition, count_sides, note_setback, recount
from .unit_index import UnitIndex
from .versus import WeaponInfo
from .vision import Vision

plugin = Plugin()
plugin.family("squads", MachineRule, "State machines for squads.")
plugin.trait("speed")(Member)

SquadProgram = NewType("SquadProgram", Program)
FirstSquadStates = NewType("FirstSquadStates", Array)
"""[team, order]: the state in which a squad begins that order."""
SquadSenseValues = NewType("SquadSenseValues", Array)


@plugin.settings("formation")
class FormationRule(Rule):
    """How squads keep together."""

    spacing: PositiveDistance = Field(description="A squad's depth in pixels is this times the root of its size.")
    straggle: Distance = Field(description="A marching squad does not wait for units this far behind its leader.")
    awareness: PositiveDistance = Field(description="Pixels round its leader within which a squad counts both sides.")
    memory: Seconds = Field(description="Under fog, seconds for which a squad remembers a force that beat it, unseen.")


class SquadSenses(Record):
    members: Annotated[WholeNumber, "How many units it has."]
    gathered: Annotated[ZeroToOne, "The share of them that stand together, at its meeting point or its leader."]
    arrived: Annotated[ZeroToOne, "The share that have reached the goal."]
    fighting: Annotated[ZeroToOne, "The share that are chasing or attacking."]
    health: Annotated[ZeroToOne, "Their average share of full health."]
    friends: Annotated[WholeNumber, "Units of its team and its allies near its leader."]
    enemies: Annotated[WholeNumber, "Enemy units near its leader. Under fog, only those that its team sees."]
    goal_distance: Annotated[ZeroOrMore, "Pixels that its leader has left to walk."]
    state_time: Annotated[ZeroOrMore, "Seconds in this state."]
    beaten_by: Annotated[WholeNumber, "The enemies that still stand where it last retreated or was wiped out."]
    goal_towers: Annotated[ZeroOrMore, "What its general makes of the towers up to its goal, in soldiers."]


class SquadAction(IntEnum):
    GATHER = 0
    MARCH = 1
    CHARGE = 2
    RETREAT = 3


SQUAD_ACTIONS = {
    "gather": "Those at the meeting point, where the leader stood, wait there for the rest.",
    "march": "Keep together at the pace of the slowest, with melee units in front of ranged ones.",
    "charge": "Each unit goes at its own speed.",
    "retreat": "Set every member's `retreating` sense. Meanwhile its general leaves it be, except to defend.",
}


class Formation(Packed):
    """What a squad's members add up to, worked out anew for each decision."""

    front: Annotated[float, "The leader's distance to the goal."]
    slowest: Annotated[float, "The speed of the slowest member that it waits for."]
    health: Annotated[float, "Its members' shares of health, summed."]
    gathered: Annotated[int, "The members that stand together."]
    marchers: Annotated[int, "The members that it waits for."]
    line: Annotated[float, "Their distances to the goal, summed."]


_EMPTY_SQUAD = [packed(Squad), packed(Formation), packed(Opposition)]


class FormationColumns(NamedTuple):
    armies: SquadColumns
    formations: Rows[Formation]
    oppositions: Rows[Opposition]
    bodies: Bodies
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    motion_rules: Rows[MotionRule]
    weapons: Rows[WeaponInfo]
    rule: FormationRule


class SquadMachine(NamedTuple):
    program: SquadProgram
    first_states: FirstSquadStates
    senses: SquadSenses
    values: SquadSenseValues  # the same memory, by position
    unit_index: UnitIndex
    vision: Vision


@once_per_rulebook
def squad_machines(rules: GameRules) -> Machines:
    return compile_machines(rules.squads, list(describe_senses(SquadSenses)), list(SQUAD_ACTIONS))


def form_squads(world: World, count: int = 1, **fields: Any) -> list[int]:
    """Make empty squads, and return their rows. Each field is one value for all, or one for each."""
    rows = world.create(_EMPTY_SQUAD, count)
    squads, index = world[Squad], np.array(rows, np.int64)
    for name, values in fields.items():
        squads[name][index] = values
    return rows


def start_machine(world: World, row: int, machine: str, leader: int) -> None:
    """Have a squad follow this machine in place of the one for its order, until that order changes."""
    squad, place = world[Squad][row], world[Position][leader]
    squad["machine_order"], squad["state"] = squad["order"], squad_machines(world.get(GameRules)).starts[machine]
    squad["since"], squad["meet_x"], squad["meet_y"] = world.tick, place["x"], place["y"]


@kernel
def lead_squads(columns: FormationColumns, machine: SquadMachine) -> None:
    """Run each squad's state machine, and set each member's pace to suit its state."""
    squads, members = columns.armies.squads, columns.armies.members
    count_members(columns.armies)
    _find_leaders(columns)
    for row in range(len(squads)):
        squad = squads[row]
        if squad.members > 0 and squad.machine_order != squad.order:
            squad.machine_order = squad.order
            _enter(columns, squad, machine.first_states[squad.team, squad.order])
        elif squad.members > 0 and machine.program.states[squad.state].action != SquadAction.GATHER:
            squad.meet_x, squad.meet_y = (
                columns.bodies.position[squad.leader].x,
                columns.bodies.position[squad.leader].y,
            )
    _measure(columns)
    for row in range(len(squads)):
        _remember(columns, machine, squads[row], columns.oppositions[row])
        if squads[row].members > 0 and squads[row].order != Order.NONE:
            _decide(columns, machine, row)
    for i in range(len(members)):
        if members[i].present:
            _place(columns, i, machine.program.states[squads[members[i].squad].state].action)


@helper
def _find_leaders(columns: FormationColumns) -> None:
    for row in range(len(columns.formations)):
        formation = columns.formations[row]
        formation.front = formation.slowest = math.inf
        formation.health = formation.line = 0.0
        formation.gathered = formation.marchers = 0
    for i in range(len(columns.armies.members)):
        member = columns.armies.members[i]
        if member.present and member.distance < columns.formations[member.squad].front:
            columns.formations[member.squad].front, columns.armies.squads[member.squad].leader = member.distance, i


@helper
def _measure(columns: FormationColumns) -> None:
    for i in range(len(columns.armies.members)):
        member = columns.armies.members[i]
        if not member.present:
            continue
        squad, formation = columns.armies.squads[member.squad], columns.formations[member.squad]
        formation.health += health_share(columns.health, columns.health_rules, i)
        formation.gathered += _is_gathered(columns, i, squad)
        if member.distance - formation.front <= columns.rule.straggle + _depth(columns, squad):
            formation.marchers += 1
            formation.line += _place_along(columns, member, squad)
            formation.slowest = min(formation.slowest, columns.motion_rules[member.rule].speed)


@helper
def _remember(columns: FormationColumns, machine: SquadMachine, squad: Squad, opposition: Opposition) -> None:
    rule, clock = columns.rule, columns.armies.clock
    if squad.members == 0:
        note_setback(opposition, clock)
    if opposition.beaten_by > 0:
        x, y = opposition.beaten_x, opposition.beaten_y
        there = count_sides(machine.unit_index, machine.vision, squad.team, x, y, rule.awareness).enemies
        recount(opposition, squad.team, there, machine.vision, clock, rule.memory)


@helper
def _decide(columns: FormationColumns, machine: SquadMachine, row: int) -> None:
    squad, formation, opposition = columns.armies.squads[row], columns.formations[row], columns.oppositions[row]
    senses, leader = machine.senses, columns.bodies.position[squad.leader]
    senses.members, senses.goal_distance = squad.members, formation.front
    senses.gathered, senses.health = formation.gathered / squad.members, formation.health / squad.members
    senses.arrived, senses.fighting = squad.arrived / squad.members, squad.fighting / squad.members
    near = count_sides(machine.unit_index, machine.vision, squad.team, leader.x, leader.y, columns.rule.awareness)
    senses.friends, senses.enemies = near.friends, near.enemies
    opposition.met, opposition.met_x, opposition.met_y = near.enemies, near.x, near.y
    senses.beaten_by, senses.goal_towers = opposition.beaten_by, opposition.towers
    senses.state_time = seconds_since(columns.armies.clock, squad.since)
    transition = fire(machine.program, squad.state, machine.values)
    if transition != NO_TRANSITION:
        _enter(columns, squad, machine.program.destinations[transition])
    retreating = machine.program.states[squad.state].action == SquadAction.RETREAT
    if retreating and not squad.retreating:
        note_setback(opposition, columns.armies.clock)
    squad.retreating = retreating
    opposition.met *= squad.fighting > 0 and not retreating  # so a squad that is only disbanded has not been beaten


@helper
def _enter(columns: FormationColumns, squad: Squad, state: int) -> None:
    squad.state, squad.since = state, columns.armies.clock.tick
    squad.meet_x, squad.meet_y = columns.bodies.position[squad.leader].x, columns.bodies.position[squad.leader].y


@helper
def _place(columns: FormationColumns, i: int, action: int) -> None:
    member = columns.armies.members[i]
    squad, formation = columns.armies.squads[member.squad], columns.formations[member.squad]
    member.pace, member.meeting = math.inf, action == SquadAction.GATHER
    if action == SquadAction.GATHER and _is_gathered(columns, i, squad):
        member.pace = 0.0
    elif action == SquadAction.MARCH:
        # In depths behind the line: laggards run, those in their place keep the pace, and those ahead slow to a halt.
        lag = (_place_along(columns, member, squad) - formation.line / formation.marchers) / _depth(columns, squad)
        if lag < 0.5:
            member.pace = formation.slowest * min(max(2.0 + 2.0 * lag, 0.0), 1.0)
    columns.armies.motion[i].giving_way = member.pace < formation.slowest


@helper
def _depth(columns: FormationColumns, squad: Squad) -> float:
    return columns.rule.spacing * math.sqrt(squad.members)


@helper
def _place_along(columns: FormationColumns, member: Member, squad: Squad) -> float:
    """Its distance to the goal, as if ranged units stood in the line that they should keep behind."""
    return member.distance - 2 * _depth(columns, squad) * columns.weapons[member.rule].is_ranged


@helper
def _is_gathered(columns: FormationColumns, i: int, squad: Squad) -> bool:
    return length(
        columns.bodies.position[i].x - squad.meet_x, columns.bodies.position[i].y - squad.meet_y
    ) <= 2 * _depth(columns, squad)


@plugin.processor()
class LeadSquads(System):
    kernels = (lead_squads,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.add_table(Squad, Formation, Opposition, kind=PermanentTable)
        form_squads(world)  # row 0, for units that have no order

    def adopt_rules(self, rules: GameRules) -> None:
        world, machines, generals = self.world, squad_machines(rules), self.world.get(Lineup).generals
        self.interval = world.ticks_in(rules.rules.cadence.squads)
        first_states = np.zeros((len(generals) + 1, len(Order)), np.int64)
        for team, general in enumerate(generals, 1):
            first_states[team, 1:] = [machines.starts[getattr(rules.generals[general].squads, one)] for one in ORDERS]
        senses = blank(SquadSenses, 1)
        world.provide(SquadProgram, machines.program)
        world.provide(FirstSquadStates, first_states)
        world.provide(SquadSenses, senses)
        world.provide(SquadSenseValues, by_position(senses)[0])
