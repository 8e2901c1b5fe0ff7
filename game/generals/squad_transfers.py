"""Moving units between squads: who may be taken, nearest first, and who is sent back."""

from enum import IntEnum
from typing import NewType

from ...engine.ecs import helper, seconds_since
from ...engine.space.grid import squared_length
from ...engine.space.heap import Heap, pop, push
from ..systems.orders import Member, Order, assign
from .plans import GeneralColumns

Queue = NewType("Queue", Heap)
"""Scratch space with room for every unit."""


class Call(IntEnum):
    """What units are wanted for. Each may take all that the one before may, and more."""

    RAID = 0  # those idle at a post
    ATTACK = 1  # also those on their way to one
    DEFENSE = 2  # anyone


@helper
def is_committed(columns: GeneralColumns, member: Member, team: int) -> bool:
    """Whether a unit must be left to carry on, as it is fleeing or has a fresh order that has come to nothing yet."""
    if columns.roster.squads[member.squad].retreating:
        return True
    fresh = seconds_since(columns.roster.clock, member.since) < columns.plans[team].commitment
    return fresh and not member.arrived and not member.fought


@helper
def _may_take(columns: GeneralColumns, member: Member, team: int, call: int) -> bool:
    squad = columns.roster.squads[member.squad]
    if not member.present or squad.team != team or squad.independent_until > columns.roster.clock.tick:
        return False
    if call == Call.DEFENSE:
        return True
    if member.arrived:
        return squad.spare > 0
    at_post = squad.order == Order.TAKE_MINE or squad.order == Order.DEFEND_CASTLE
    return call == Call.ATTACK and at_post and member.squad != columns.plans[team].defense


@helper
def available(columns: GeneralColumns, team: int, call: int) -> int:
    """How many units a call for an attack or a raid could take."""
    count = 0
    for i in range(len(columns.roster.members)):
        member = columns.roster.members[i]
        count += (
            not member.arrived and _may_take(columns, member, team, call) and not is_committed(columns, member, team)
        )
    for row in range(len(columns.roster.squads)):
        if columns.roster.squads[row].team == team:
            count += columns.roster.squads[row].spare
    return count


@helper
def call_up(columns: GeneralColumns, queue: Queue, squad_row: int, count: int, call: int) -> None:
    """Move up to `count` units into a squad, those nearest to its goal first."""
    squad, members = columns.roster.squads[squad_row], columns.roster.members
    queue.fill.used = 0
    for i in range(len(members) if count > 0 else 0):
        if members[i].squad != squad_row and _may_take(columns, members[i], squad.team, call):
            # Danger to the castle overrides any commitment.
            if call == Call.DEFENSE or not is_committed(columns, members[i], squad.team):
                here = columns.bodies.position[i]
                push(queue, squared_length(here.x - squad.x, here.y - squad.y), i)
    while count > 0 and queue.fill.used > 0:
        i = pop(queue)
        if _may_take(columns, members[i], squad.team, call):  # its post may have run out of spare units by now
            old = columns.roster.squads[members[i].squad]
            old.spare = max(old.spare - members[i].arrived, 0)
            assign(columns.roster, i, squad_row)
            count -= 1


@helper
def send_back(columns: GeneralColumns, queue: Queue, squad_row: int, count: int, rally_row: int) -> None:
    """Move up to `count` units out of a squad, those farthest from its goal first."""
    members, team = columns.roster.members, columns.roster.squads[squad_row].team
    queue.fill.used = 0
    for i in range(len(members) if count > 0 else 0):
        if members[i].present and members[i].squad == squad_row and not is_committed(columns, members[i], team):
            push(queue, -members[i].distance, i)
    for _ in range(min(count, queue.fill.used)):
        assign(columns.roster, pop(queue), rally_row)
