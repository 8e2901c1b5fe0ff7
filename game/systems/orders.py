"""Orders reach units through squads. A squad is the group that shares one order."""

import math
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple, TypeAlias

from ...engine.ecs import Clock, Packed, Rows, Trait, helper
from .components import Identity, Team
from .movement import Motion

NO_SQUAD = 0
FOR_GOOD = 2**63 - 1
"""The `independent_until` of a squad that its general never takes over."""

OrderName: TypeAlias = Literal["take_mine", "attack_enemy", "attack_castle", "defend_castle", "advance", "move"]


class Order(IntEnum):
    NONE = 0
    TAKE_MINE = 1
    ATTACK_ENEMY = 2
    ATTACK_CASTLE = 3
    DEFEND_CASTLE = 4
    ADVANCE = 5
    MOVE = 6


ORDERS = {order.name.lower(): order for order in Order if order != Order.NONE}


class Squad(Packed):
    # The order.
    team: Annotated[int, "The team that it belongs to."]
    order: Annotated[int, "An `Order`."]
    field: Annotated[int, "The distance field that leads to the goal, or 0."]
    x: Annotated[float, "The goal."]
    y: Annotated[float, "The goal."]
    clearance: Annotated[float, "Pixels from the goal at which a unit can get no nearer."]
    radius: Annotated[float, "Pixels from the goal within which a unit has arrived."]
    target_row: Annotated[int, "The row of the enemy or castle to attack. It is no entity."]
    target_id: Annotated[int, "That one's id, or 0."]
    home_field: Annotated[int, "The distance field that leads to its castle, or 0."]
    independent_until: Annotated[int, "The tick until which its general leaves it alone."]
    rushing: Annotated[bool, "Whether its general wants it to run past the enemy's units."]
    # Counts of its members.
    members: Annotated[int, "How many units it has."]
    arrived: Annotated[int, "Those that have reached the goal."]
    fighting: Annotated[int, "Those that are chasing or attacking."]
    spare: Annotated[int, "Those that have arrived, and that its general may send elsewhere."]
    # Its own state machine.
    machine_order: Annotated[int, "The order that its state belongs to."]
    state: Annotated[int, "A position in `stage.squad_states`."]
    since: Annotated[int, "The tick at which it entered that state."]
    retreating: Annotated[bool, "Whether that state is a retreat."]
    leader: Annotated[int, "The row of the member that is nearest to the goal."]
    meet_x: Annotated[float, "Where it gathers."]
    meet_y: Annotated[float, "Where it gathers."]


class Member(Trait):
    squad: Annotated[int, "The row of its squad, or 0 for none."]
    since: Annotated[int, "The tick at which it got its order."]
    start: Annotated[float, "Its odometer then."]
    arrived: Annotated[bool, "Whether it has reached the goal of that order."]
    fought: Annotated[bool, "Whether it has attacked under that order."]
    fighting: Annotated[bool, "Whether it is chasing or attacking now."]
    distance: Annotated[float, "Pixels left to the goal."]
    pace: Annotated[float, "The most pixels a second that its place in the formation allows."]
    meeting: Annotated[bool, "Whether it walks to the squad's meeting point in place of the goal."]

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
def assign(armies: SquadColumns, unit: int, squad: int) -> None:
    """Move a unit to a squad. If its last order came to nothing, the walking that it did for it was wasted."""
    member, odometer = armies.members[unit], armies.motion[unit].odometer
    if not member.arrived and not member.fought:
        armies.teams[armies.identity[unit].team].wasted += odometer - member.start
    armies.squads[member.squad].members -= 1
    armies.squads[member.squad].arrived -= member.arrived
    joined = armies.squads[squad]
    if joined.members == 0:
        joined.machine_order, joined.retreating = Order.NONE.value, False
    joined.members += 1
    member.squad, member.since, member.start = squad, armies.clock.tick, odometer
    member.arrived = member.fought = member.meeting = False
    member.pace = math.inf


@helper
def count_members(armies: SquadColumns) -> None:
    for row in range(len(armies.squads)):
        armies.squads[row].members = armies.squads[row].arrived = armies.squads[row].fighting = 0
    for i in range(len(armies.members)):
        member = armies.members[i]
        if member.present:
            if armies.squads[member.squad].team != armies.identity[i].team:  # it has changed sides
                member.squad, member.arrived = NO_SQUAD, False
            squad = armies.squads[member.squad]
            squad.members += 1
            squad.arrived += member.arrived
            squad.fighting += member.fighting
