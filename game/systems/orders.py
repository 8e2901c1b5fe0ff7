"""Orders reach units through squads. A squad is the group that shares one order."""

import math
from enum import IntEnum
from typing import Literal, NamedTuple, TypeAlias

from ...engine.ecs import Clock, Packed, Rows, helper
from .components import Identity, Team
from .movement import Motion
from .system import Trait

NO_SQUAD = 0

OrderName: TypeAlias = Literal["take_mine", "attack_enemy", "attack_castle", "defend_castle", "advance"]


class Order(IntEnum):
    NONE = 0
    TAKE_MINE = 1
    ATTACK_ENEMY = 2
    ATTACK_CASTLE = 3
    DEFEND_CASTLE = 4
    ADVANCE = 5


ORDERS = {order.name.lower(): order for order in Order if order != Order.NONE}


class Squad(Packed):
    # The order.
    team: int
    order: int
    field: int  # that leads to the goal, if there is one
    x: float  # the goal
    y: float
    clearance: float  # pixels from the goal at which a unit can get no nearer
    radius: float  # pixels from the goal within which it has arrived
    target: int  # the row of the enemy or castle to attack
    target_id: int
    home_field: int
    independent_until: int  # tick; till then its general leaves it alone
    # The roll call.
    members: int
    arrived: int
    fighting: int
    spare: int  # arrived members that its general may send elsewhere
    # Its own state machine.
    machine_order: int  # the order that the state belongs to
    state: int
    since: int  # tick
    retreating: bool
    leader: int  # row of the member nearest to the goal
    meet_x: float  # where it gathers
    meet_y: float


class Member(Trait, key="speed"):
    squad: int
    since: int  # the tick of its order
    start: float  # its odometer then
    arrived: bool
    fought: bool
    fighting: bool
    distance: float  # pixels left to the goal
    pace: float  # the most pixels a second that its place in the formation allows
    meeting: bool  # whether it walks to the squad's meeting point in place of the goal

    @classmethod
    def at_birth(cls, stats: None) -> dict[str, object]:
        return {"pace": math.inf}


class SquadColumns(NamedTuple):
    squads: Rows[Squad]
    members: Rows[Member]
    identity: Rows[Identity]
    motion: Rows[Motion]
    teams: Rows[Team]
    clock: Clock


@helper
def assign(roster: SquadColumns, unit: int, squad: int) -> None:
    """Move a unit to a squad. If its last order came to nothing, the walking that it did for it was wasted."""
    member, odometer = roster.members[unit], roster.motion[unit].odometer
    if not member.arrived and not member.fought:
        roster.teams[roster.identity[unit].team].wasted += odometer - member.start
    roster.squads[member.squad].members -= 1
    roster.squads[member.squad].arrived -= member.arrived
    joined = roster.squads[squad]
    if joined.members == 0:
        joined.machine_order, joined.retreating = Order.NONE.value, False
    joined.members += 1
    member.squad, member.since, member.start = squad, roster.clock.tick, odometer
    member.arrived = member.fought = member.meeting = False
    member.pace = math.inf


@helper
def count_members(roster: SquadColumns) -> None:
    for row in range(len(roster.squads)):
        roster.squads[row].members = roster.squads[row].arrived = roster.squads[row].fighting = 0
    for i in range(len(roster.members)):
        member = roster.members[i]
        if member.present:
            if roster.squads[member.squad].team != roster.identity[i].team:  # it has changed sides
                member.squad, member.arrived = NO_SQUAD, False
            squad = roster.squads[member.squad]
            squad.members += 1
            squad.arrived += member.arrived
            squad.fighting += member.fighting
