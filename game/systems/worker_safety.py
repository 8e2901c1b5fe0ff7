"""Workers flee from the armed enemies that they see with their own eyes."""

import math
from typing import NamedTuple, NewType

from ...engine.ecs import Array, Record, Rows, helper, ticks_in
from ...engine.space.grid import Grid, clear_share, squared_length
from ...engine.space.neighbors import bands, span
from ..model.frame import WorkerJob
from .components import are_hostile, exists, gap
from .health import Harm
from .sight import SightRule
from .unit_index import UnitIndex
from .victory import Vital
from .vision import Hidden
from .weapon_rules import WeaponRule
from .weapons import Weapon
from .worker_errands import NO_ROW, Workforce, can_get_to, send

BuildingRows = NewType("BuildingRows", Array)
AvoidedUntil = NewType("AvoidedUntil", Array)
"""[row, team]: the tick until which no worker is sent to that building."""


class BuildingCount(Record):
    listed: int  # in `BuildingRows`: those that belong to a team or are armed


class Surroundings(NamedTuple):
    units: UnitIndex
    buildings: BuildingRows
    size: BuildingCount
    avoided: AvoidedUntil
    castles: Rows[Vital]
    weapons: Rows[Weapon]
    weapon_rules: Rows[WeaponRule]
    sight_rules: Rows[SightRule]
    harms: Rows[Harm]
    hidden: Hidden
    grid: Grid


@helper
def watch_for_danger(force: Workforce, around: Surroundings, i: int) -> None:
    """A worker in danger makes for home if that lies away from it, and otherwise just runs."""
    worker, bodies, clock, threat = force.workers[i], force.bodies, force.clock, _nearest_threat(force, around, i)
    if threat == NO_ROW:
        if worker.job == WorkerJob.FLEE and clock.tick >= worker.calm_at:
            worker.job = WorkerJob.NONE.value
        return
    if worker.job == WorkerJob.GATHER or worker.job == WorkerJob.BUILD or worker.job == WorkerJob.REPAIR:
        around.avoided[worker.place_row, bodies.identity[i].team] = clock.tick + ticks_in(clock, force.rule.avoid)
    here, there, home = bodies.position[i], bodies.position[threat], nearest_home(force, around, i)
    worker.job, worker.calm_at = WorkerJob.NONE.value, clock.tick + ticks_in(clock, force.rule.calm)
    if home != NO_ROW and gap(bodies, i, home) > force.rule.home:
        to_x, to_y = bodies.position[home].x - here.x, bodies.position[home].y - here.y
        if to_x * (there.x - here.x) + to_y * (there.y - here.y) < 0:
            send(force, i, WorkerJob.FLEE.value, home)
    if worker.job != WorkerJob.FLEE:
        worker.job, worker.place_id, worker.x, worker.y = WorkerJob.FLEE.value, 0, there.x, there.y


@helper
def nearest_home(force: Workforce, around: Surroundings, i: int) -> int:
    """The row of the nearest castle of its team that a worker can get to, or `NO_ROW`."""
    nearest, least, identity = NO_ROW, math.inf, force.bodies.identity
    for number in range(around.size.listed):
        row = around.buildings[number]
        if around.castles[row].present and identity[row].team == identity[i].team:
            if gap(force.bodies, i, row) < least and can_get_to(force, i, row):
                nearest, least = row, gap(force.bodies, i, row)
    return nearest


@helper
def _nearest_threat(force: Workforce, around: Surroundings, i: int) -> int:
    """Of those in sight, or else the enemy that has just hurt it."""
    here, nearest, least = force.bodies.position[i], NO_ROW, math.inf
    sight = around.sight_rules[force.bodies.identity[i].rule].sight or 0.0
    for band in bands(around.units, here.y - sight, here.y + sight):
        first, end = span(around.units, 0, band, here.x - sight, here.x + sight)
        for slot in range(first, end):
            row = int(around.units.points[slot].row)
            if _is_threat(force, around, i, row, min(least, sight * sight)):
                nearest, least = row, _squared_distance(force, i, row)
    for number in range(around.size.listed if nearest == NO_ROW else 0):
        if _is_threat(force, around, i, around.buildings[number], min(least, sight * sight)):
            nearest, least = around.buildings[number], _squared_distance(force, i, around.buildings[number])
    harm = around.harms[i]
    is_hurt = force.clock.tick - harm.tick < ticks_in(force.clock, force.rule.calm)
    return harm.by_row if nearest == NO_ROW and is_hurt and exists(force.bodies, harm.by_row, harm.by_id) else nearest


@helper
def _is_threat(force: Workforce, around: Surroundings, i: int, row: int, squared_limit: float) -> bool:
    """Another team's worker is none until it attacks, and a building only once it has this one in range."""
    bodies, weapon = force.bodies, around.weapons[row]
    if not weapon.present or not are_hostile(bodies, bodies.identity[i].team, row):
        return False
    if _squared_distance(force, i, row) >= squared_limit or around.hidden[bodies.identity[row].rule]:
        return False
    if force.workers[row].is_on_duty and not weapon.attacking:
        return False
    here, there, margin = bodies.position[i], bodies.position[row], force.rule.alarm * bodies.identity[row].is_unit
    return (
        gap(bodies, i, row) <= around.weapon_rules[weapon.rule].range + margin
        and clear_share(around.grid, around.grid.seeing_room, here.x, here.y, there.x - here.x, there.y - here.y) == 1.0
    )


@helper
def _squared_distance(force: Workforce, one: int, other: int) -> float:
    here, there = force.bodies.position[one], force.bodies.position[other]
    return squared_length(there.x - here.x, there.y - here.y)
