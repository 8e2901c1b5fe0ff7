"""Runs battle plans: each squad of a plan follows the state machine of its role."""

import zlib
from typing import NamedTuple, NewType

import numpy as np

from ....engine.ai.machine import NO_TRANSITION, Program, fire
from ....engine.ai.senses import by_position
from ....engine.ecs import Array, Rows, System, World, blank, dtype_of, helper, kernel, seconds_since
from ....engine.rules.conditions import names_in
from ....engine.space.grid import length
from ...model.lineup import Lineup
from ...model.rules import GameRules, once_per_rulebook
from ...systems.distance_fields import NO_FIELD, front_field
from ...systems.orders import Order
from ...systems.plugin import Plugin
from ..plans import Plans
from .enlisting import disband, enlist, plans_in_play
from .places import form_ranks, good_ground, has_partner, locate, room_beside_enemy
from .plan_rules import BattlesRule, PlanRule, RoleRule, RoleSenses, role_machines
from .plan_state import (
    CLASSES,
    Anchor,
    Battlefield,
    Block,
    PlanColumns,
    PlanSquad,
    PlanStage,
    RoleAction,
    StatePlace,
    UnitClass,
    UnitKind,
    first_part,
    to_map,
)
from .survey import Crowd, Surveyor, face_enemy, survey_battle

plugin = Plugin()
plugin.family("plans", PlanRule, "Battle plans: the squads into which a general with no castle divides its army.")
plugin.family("roles", RoleRule, "State machines for the squads of battle plans.")
plugin.settings("battles")(BattlesRule)

RoleProgram = NewType("RoleProgram", Program)
RoleSenseValues = NewType("RoleSenseValues", Array)


class RoleMachine(NamedTuple):
    program: RoleProgram
    places: Rows[StatePlace]
    senses: RoleSenses
    values: RoleSenseValues  # the same memory, by position


@kernel
def review_plans(columns: PlanColumns, surveyor: Surveyor, plans: Rows[Plans]) -> int:
    """Ask for Python if a plan is to begin or end. It returns a bit for each such team."""
    due = 0
    for team in range(1, len(columns.fields)):
        field, totals = columns.fields[team], columns.teams[team]
        if field.losses != totals.losses:
            field.losses, field.last_change = totals.losses, columns.clock.tick
        if field.stage == PlanStage.DUE and totals.castles == 0 and columns.squads[plans[team].advance].members > 0:
            face_enemy(columns, surveyor, team)
            due |= 1 << team
        elif field.stage == PlanStage.RUNNING:
            is_stalled = seconds_since(columns.clock, field.last_change) > columns.rule.patience
            due |= int(is_stalled or totals.castles > 0) << team
    return due


@kernel
def run_roles(columns: PlanColumns, surveyor: Surveyor, machine: RoleMachine) -> None:
    """For each squad of a plan, fire at most one transition, and aim it at the place of its state."""
    for team in range(1, len(columns.fields)):
        if columns.fields[team].stage != PlanStage.RUNNING:
            continue
        survey_battle(columns, surveyor, team)
        _sense_army(columns, team, machine.senses)
        for row in range(first_part(team), first_part(team + 1)):
            part = columns.parts[row]
            if columns.blocks[row].units == 0:
                continue
            if part.gap < part.least_gap - columns.grid.tile:
                part.least_gap, columns.fields[team].last_change = part.gap, columns.clock.tick
            state = part.state
            if not part.is_new:
                _sense_squad(columns, team, row, machine.senses)
                transition = fire(machine.program, state, machine.values)
                if transition != NO_TRANSITION:
                    state, part.is_new = machine.program.destinations[transition], True
            if part.is_new:
                _enter(columns, machine, team, row, state)
            _aim(columns, machine, team, row)


@helper
def _sense_army(columns: PlanColumns, team: int, senses: RoleSenses) -> None:
    began_with, units, fighting = 0, 0, 0
    for row in range(first_part(team), first_part(team + 1)):
        began_with += columns.parts[row].began_with
        units, fighting = units + columns.blocks[row].units, fighting + columns.parts[row].fighting
    senses.army_left, senses.army_fighting = units / max(began_with, 1), fighting / max(units, 1)
    senses.odds = columns.fields[team].odds
    senses.quiet_time = seconds_since(columns.clock, columns.fields[team].last_change)


@helper
def _sense_squad(columns: PlanColumns, team: int, row: int, senses: RoleSenses) -> None:
    part, own = columns.parts[row], columns.blocks[row]
    x, y = to_map(columns.fields[team], own.ahead, own.right)
    senses.members, senses.left = own.units, own.units / part.began_with
    senses.fighting, senses.hurt = part.fighting / own.units, part.hurt / own.units
    senses.distance, senses.gap, senses.enemies = length(part.goal_x - x, part.goal_y - y), part.gap, part.enemies
    senses.room = room_beside_enemy(columns, row)
    senses.state_time = seconds_since(columns.clock, part.since)
    senses.partner_left, senses.partner_fighting, senses.partner_gap = 0.0, 0.0, part.gap
    if has_partner(columns, row):
        partner, units = columns.parts[part.partner], columns.blocks[part.partner].units
        senses.partner_left, senses.partner_fighting = units / partner.began_with, partner.fighting / units
        senses.partner_gap = partner.gap


@helper
def _enter(columns: PlanColumns, machine: RoleMachine, team: int, row: int, state: int) -> None:
    part, own, place = columns.parts[row], columns.blocks[row], machine.places[state]
    part.state, part.since, part.is_new, part.shift = state, columns.clock.tick, False, 0.0
    part.from_x, part.from_y = to_map(columns.fields[team], own.ahead, own.right)
    x, y = locate(columns, row, place, part.from_x, part.from_y)
    part.shift = good_ground(columns, row, x, y, place.good_ground)
    form_ranks(columns, row, place.breadth)


@helper
def _aim(columns: PlanColumns, machine: RoleMachine, team: int, row: int) -> None:
    part, place = columns.parts[row], machine.places[columns.parts[row].state]
    part.action = machine.program.states[part.state].action
    squad, is_move = columns.squads[part.squad], part.action == RoleAction.MOVE
    squad.order = Order.MOVE.value if is_move else Order.ADVANCE.value
    squad.field = NO_FIELD if is_move else front_field(team)
    if part.action == RoleAction.ADVANCE:
        part.goal_x, part.goal_y = to_map(columns.fields[team], columns.blocks[row].ahead, columns.blocks[row].right)
    else:
        part.goal_x, part.goal_y = locate(columns, row, place, part.from_x, part.from_y)
    part.next_x, part.next_y = part.goal_x, part.goal_y
    if place.next_state != part.state:
        part.next_x, part.next_y = locate(columns, row, machine.places[place.next_state], part.goal_x, part.goal_y)
    squad.x, squad.y = part.goal_x, part.goal_y


@once_per_rulebook
def _places(rules: GameRules) -> Array:
    states, rows = role_machines(rules).states, []
    for name, key in states:
        role: RoleRule = rules.roles[name]
        state, exits = role.states[key], (role.transitions[row] for row in role.leaving(key))
        after = next((row.to for row in exits if "distance" in names_in(row.when)), key)
        at, next_state = state.at, states.index((name, key if role.states[after].do == "advance" else after))
        sizes = at.depth, at.side, at.ahead, at.out, at.good_ground, state.breadth or 0
        rows.append((Anchor[at.of.upper()], UnitClass[at.among.upper()], *sizes, next_state))
    return np.array(rows, dtype_of(StatePlace))


@once_per_rulebook
def _unit_kinds(rules: GameRules) -> Array:
    rows = [(unit.speed, unit.is_ranged or unit.weapon is None) for unit in rules.units.values()]
    return np.array(rows, dtype_of(UnitKind))


@plugin.processor()
class RunPlans(System):
    kernels = (review_plans, run_roles)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        sides = world.get(Lineup).teams + 1
        world.provide(Battlefield, blank(Battlefield, sides), saved=True)
        world.provide(PlanSquad, blank(PlanSquad, first_part(sides)), saved=True)
        world.provide(Block, blank(Block, first_part(sides) + sides * CLASSES), saved=True)
        world.provide(Crowd, blank(Crowd, sides))

    def adopt_rules(self, rules: GameRules) -> None:
        """A plan that has changed begins again."""
        world, self._plans = self.world, plans_in_play(self.world)
        for team, plan in self._plans.items():
            field, digest = world[Battlefield][team], zlib.crc32(repr(plan.squads).encode()) + 1 if plan else 0
            if field["digest"] != digest:
                disband(world, team)
                field["digest"], field["stage"] = digest, PlanStage.DUE if plan else PlanStage.NONE
        if self.is_needed():
            self.interval, senses = world.ticks_in(rules.rules.battles.interval), blank(RoleSenses, 1)
            world.provide(RoleProgram, role_machines(rules).program)
            world.provide(StatePlace, _places(rules))
            world.provide(UnitKind, _unit_kinds(rules))
            world.provide(RoleSenses, senses)
            world.provide(RoleSenseValues, by_position(senses)[0])

    def is_needed(self) -> bool:
        return any(self._plans.values())

    def run_python(self, count: int) -> None:
        for team, plan in self._plans.items():
            if plan and count >> team & 1:
                if self.world[Battlefield]["stage"][team] == PlanStage.DUE:
                    enlist(self.world, team, plan)
                else:
                    disband(self.world, team)
