"""The squad AI: a state machine that has a squad gather, march in formation, charge, or retreat as one."""

import math
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Program, fire
from ...engine.ai.senses import by_position
from ...engine.ecs import Array, Packed, PermanentTable, Record, Rows, blank, helper, kernel, seconds_since
from ...engine.rules import Rule
from ...engine.space.grid import length
from ...engine.space.neighbors import count_groups
from ..model.quantities import Distance, PositiveDistance
from .components import Position
from .domination import HeadCount
from .health import Health, HealthRule
from .movement import MotionRule
from .orders import ORDERS, Member, Order, Squad, SquadColumns, count_members
from .system import SlowSystem
from .unit_index import UnitIndex
from .weapons import Ranged

if TYPE_CHECKING:
    from ..match.world_setup import Battlefield

SquadProgram = NewType("SquadProgram", Program)
FirstSquadStates = NewType("FirstSquadStates", Array)
"""[team, order]: the state in which a squad begins that order."""
SquadSenseValues = NewType("SquadSenseValues", Array)


class FormationRule(Rule):
    spacing: PositiveDistance = Field(description="A squad's depth in pixels is this times the root of its size.")
    straggle: Distance = Field(description="A marching squad does not wait for units this far behind its leader.")
    awareness: PositiveDistance = Field(description="Pixels round its leader within which a squad counts both sides.")


class SquadSenses(Record):
    members: Annotated[float, "How many units it has."]
    gathered: Annotated[float, "The share of them that stand together, at its meeting point or its leader."]
    arrived: Annotated[float, "The share that have reached the goal."]
    fighting: Annotated[float, "The share that are chasing or attacking."]
    health: Annotated[float, "Their average share of full health."]
    friends: Annotated[float, "Units of its team near its leader."]
    enemies: Annotated[float, "Enemy units near its leader."]
    goal_distance: Annotated[float, "Pixels that its leader has left to walk."]
    state_time: Annotated[float, "Seconds in this state."]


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

    front: float  # the leader's distance to the goal
    slowest: float  # speed
    health: float  # shares, summed
    gathered: int
    marchers: int  # the members that it waits for
    line: float  # their places along the way, summed


class FormationColumns(NamedTuple):
    roster: SquadColumns
    formations: Rows[Formation]
    position: Rows[Position]
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    motion_rules: Rows[MotionRule]
    ranged: Ranged
    rule: FormationRule


class SquadMachine(NamedTuple):
    program: SquadProgram
    first_states: FirstSquadStates
    senses: SquadSenses
    values: SquadSenseValues  # the same memory, by position
    crowd: UnitIndex
    heads: HeadCount


@kernel
def lead_squads(ranks: FormationColumns, drill: SquadMachine) -> None:
    squads, members = ranks.roster.squads, ranks.roster.members
    count_members(ranks.roster)
    _find_leaders(ranks)
    for row in range(len(squads)):
        squad = squads[row]
        if squad.members > 0 and squad.machine_order != squad.order:
            squad.machine_order = squad.order
            _enter(ranks, squad, drill.first_states[squad.team, squad.order])
        elif squad.members > 0 and drill.program.states[squad.state].action != SquadAction.GATHER:
            squad.meet_x, squad.meet_y = ranks.position[squad.leader].x, ranks.position[squad.leader].y
    _measure(ranks)
    for row in range(len(squads)):
        if squads[row].members > 0 and squads[row].order != Order.NONE:
            _decide(ranks, drill, squads[row], ranks.formations[row])
    for i in range(len(members)):
        if members[i].present:
            _place(ranks, i, drill.program.states[squads[members[i].squad].state].action)


@helper
def _find_leaders(ranks: FormationColumns) -> None:
    for row in range(len(ranks.formations)):
        formation = ranks.formations[row]
        formation.front = formation.slowest = math.inf
        formation.health = formation.line = 0.0
        formation.gathered = formation.marchers = 0
    for i in range(len(ranks.roster.members)):
        member = ranks.roster.members[i]
        if member.present and member.distance < ranks.formations[member.squad].front:
            ranks.formations[member.squad].front, ranks.roster.squads[member.squad].leader = member.distance, i


@helper
def _measure(ranks: FormationColumns) -> None:
    for i in range(len(ranks.roster.members)):
        member = ranks.roster.members[i]
        if not member.present:
            continue
        squad, formation = ranks.roster.squads[member.squad], ranks.formations[member.squad]
        formation.health += ranks.health[i].current / (ranks.health_rules[member.rule].health or 1.0)
        formation.gathered += _is_gathered(ranks, i, squad)
        if member.distance - formation.front <= ranks.rule.straggle + _depth(ranks, squad):
            formation.marchers += 1
            formation.line += _place_along(ranks, member, squad)
            formation.slowest = min(formation.slowest, ranks.motion_rules[member.rule].speed)


@helper
def _decide(ranks: FormationColumns, drill: SquadMachine, squad: Squad, formation: Formation) -> None:
    senses, leader = drill.senses, ranks.position[squad.leader]
    senses.members, senses.goal_distance = squad.members, formation.front
    senses.gathered, senses.health = formation.gathered / squad.members, formation.health / squad.members
    senses.arrived, senses.fighting = squad.arrived / squad.members, squad.fighting / squad.members
    count_groups(drill.crowd, leader.x, leader.y, ranks.rule.awareness, drill.heads)
    senses.friends, senses.enemies = drill.heads[squad.team], -drill.heads[squad.team]
    for team in range(1, len(drill.heads)):
        senses.enemies += drill.heads[team]
    senses.state_time = seconds_since(ranks.roster.clock, squad.since)
    transition = fire(drill.program, squad.state, drill.values)
    if transition != NO_TRANSITION:
        _enter(ranks, squad, drill.program.destinations[transition])
    squad.retreating = drill.program.states[squad.state].action == SquadAction.RETREAT


@helper
def _enter(ranks: FormationColumns, squad: Squad, state: int) -> None:
    squad.state, squad.since = state, ranks.roster.clock.tick
    squad.meet_x, squad.meet_y = ranks.position[squad.leader].x, ranks.position[squad.leader].y


@helper
def _place(ranks: FormationColumns, i: int, tactic: int) -> None:
    member = ranks.roster.members[i]
    squad, formation = ranks.roster.squads[member.squad], ranks.formations[member.squad]
    member.pace, member.meeting = math.inf, tactic == SquadAction.GATHER
    if tactic == SquadAction.GATHER and _is_gathered(ranks, i, squad):
        member.pace = 0.0
    elif tactic == SquadAction.MARCH:
        # In depths behind the line: laggards run, those in their place keep the pace, and those ahead slow to a halt.
        lag = (_place_along(ranks, member, squad) - formation.line / formation.marchers) / _depth(ranks, squad)
        if lag < 0.5:
            member.pace = formation.slowest * min(max(2.0 + 2.0 * lag, 0.0), 1.0)
    ranks.roster.motion[i].giving_way = member.pace < formation.slowest


@helper
def _depth(ranks: FormationColumns, squad: Squad) -> float:
    return ranks.rule.spacing * math.sqrt(squad.members)


@helper
def _place_along(ranks: FormationColumns, member: Member, squad: Squad) -> float:
    """Its distance to the goal, as if ranged units stood in the line that they should keep behind."""
    return member.distance - 2 * _depth(ranks, squad) * ranks.ranged[member.rule]


@helper
def _is_gathered(ranks: FormationColumns, i: int, squad: Squad) -> bool:
    return length(ranks.position[i].x - squad.meet_x, ranks.position[i].y - squad.meet_y) <= 2 * _depth(ranks, squad)


class LeadSquads(SlowSystem):
    kernels = (lead_squads,)
    cadence = "squads"

    def __init__(self, world: "Battlefield") -> None:
        super().__init__(world)
        world.add_table(Squad, Formation, kind=PermanentTable)

    def adopt_rules(self) -> None:
        super().adopt_rules()
        world = self.world
        machines = world.rules.squad_machines
        first_states = np.zeros((world.team_count + 1, len(Order)), np.int64)
        for team, general in enumerate(world.generals, 1):
            names = world.rules.generals[general].squads
            first_states[team, 1:] = [machines.starts[getattr(names, order)] for order in ORDERS]
        senses = blank(SquadSenses, 1)
        world.provide(SquadProgram, machines.program)
        world.provide(FirstSquadStates, first_states)
        world.provide(SquadSenses, senses)
        world.provide(SquadSenseValues, by_position(senses)[0])
        world.provide_rule(world.rules.rules.formation)
