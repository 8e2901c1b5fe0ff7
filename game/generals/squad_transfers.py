"""Moving units between squads: who may be taken, nearest first, and who is sent back."""

from enum import IntEnum
from typing import NewType

from ...engine.ecs import helper, seconds_since
from ...engine.space.grid import squared_length
from ...engine.space.heap import Heap, pop, push
from ..systems.orders import Member, Order, assign
from .plans import NO_SITE, GeneralColumns, site_squad_row

Queue = NewType("Queue", Heap)
"""Scratch space with room for every unit."""


class Purpose(IntEnum):
    """What units are wanted for, which settles who may be taken."""

    RAID = 0  # those idle at a site
    ATTACK = 1  # also those on their way to one
    ALL_IN = 2  # also the mines' garrisons
    DEFENSE = 3  # anyone


@helper
def attack_purpose(columns: GeneralColumns, team: int) -> int:
    return Purpose.ALL_IN.value if columns.plans[team].all_in else Purpose.ATTACK.value


@helper
def is_committed(columns: GeneralColumns, member: Member, team: int) -> bool:
    """Whether a unit must be left alone: it is fleeing, or its order is new and it has not arrived or fought."""
    if columns.armies.squads[member.squad].retreating:
        return True
    fresh = seconds_since(columns.armies.clock, member.since) < columns.plans[team].commitment
    return fresh and not member.arrived and not member.fought


@helper
def _may_take(columns: GeneralColumns, member: Member, team: int, purpose: int) -> bool:
    squad = columns.armies.squads[member.squad]
    if not member.present or squad.team != team or squad.independent_until > columns.armies.clock.tick:
        return False
    if purpose == Purpose.DEFENSE:
        return True
    if purpose == Purpose.RAID and columns.oppositions[member.squad].sits_out:
        return False
    if member.arrived:
        return squad.spare > 0 or (purpose == Purpose.ALL_IN and squad.order == Order.TAKE_MINE)
    is_site_squad = squad.order == Order.TAKE_MINE or squad.order == Order.DEFEND_CASTLE
    helped = columns.plans[team].helped_castle
    is_helping = helped != NO_SITE and member.squad == site_squad_row(columns, helped, team)
    return purpose != Purpose.RAID and is_site_squad and member.squad != columns.plans[team].defense and not is_helping


@helper
def is_free(columns: GeneralColumns, member: Member, team: int, purpose: int) -> bool:
    """Whether a unit may be taken now. Danger to the castle overrides any commitment."""
    may_take = _may_take(columns, member, team, purpose)
    return may_take and (purpose == Purpose.DEFENSE or not is_committed(columns, member, team))


@helper
def take(columns: GeneralColumns, unit: int, squad_row: int) -> None:
    member = columns.armies.members[unit]
    old = columns.armies.squads[member.squad]
    old.spare = max(old.spare - member.arrived, 0)
    assign(columns.armies, unit, squad_row)


@helper
def available(columns: GeneralColumns, team: int, purpose: int) -> int:
    """How many units could be taken for an attack or a raid."""
    count = 0
    for i in range(len(columns.armies.members)):
        member = columns.armies.members[i]
        count += (purpose == Purpose.ALL_IN or not member.arrived) and is_free(columns, member, team, purpose)
    for row in range(len(columns.armies.squads) if purpose != Purpose.ALL_IN else 0):
        if columns.armies.squads[row].team == team:
            count += columns.armies.squads[row].spare
    return count


@helper
def move_in(columns: GeneralColumns, queue: Queue, squad_row: int, count: int, purpose: int) -> None:
    """Move up to `count` units into a squad, those nearest to its goal first."""
    squad, members = columns.armies.squads[squad_row], columns.armies.members
    queue.fill.used = 0
    for i in range(len(members) if count > 0 else 0):
        if members[i].squad != squad_row and is_free(columns, members[i], squad.team, purpose):
            here = columns.bodies.position[i]
            push(queue, squared_length(here.x - squad.x, here.y - squad.y), i)
    while count > 0 and queue.fill.used > 0:
        i = pop(queue)
        if _may_take(columns, members[i], squad.team, purpose):  # its squad may have run out of spare units by now
            take(columns, i, squad_row)
            count -= 1


@helper
def move_out(columns: GeneralColumns, queue: Queue, squad_row: int, count: int, rally_row: int) -> None:
    """Move up to `count` units out of a squad, those farthest from its goal first."""
    members, team = columns.armies.members, columns.armies.squads[squad_row].team
    queue.fill.used = 0
    for i in range(len(members) if count > 0 else 0):
        if members[i].present and members[i].squad == squad_row and not is_committed(columns, members[i], team):
            push(queue, -members[i].distance, i)
    for _ in range(min(count, queue.fill.used)):
        assign(columns.armies, pop(queue), rally_row)
