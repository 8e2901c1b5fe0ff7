"""What a match keeps of its battle plans. Places are measured in each army's own frame: ahead, and to the right."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from ....engine.ecs import Clock, Record, Rows, Trait, helper
from ....engine.space.grid import Grid
from ...systems.components import Position, Team
from ...systems.orders import Member, Squad
from .plan_rules import MOST_PLAN_SQUADS, BattlesRule

NO_PART = 0
FAR = 1e9  # pixels to what is not there
_PLAINLY_FASTER = 1 + 1e-9  # so that rounding makes no unit faster than the mean of its like


class RoleAction(IntEnum):
    ADVANCE = 0
    HOLD = 1
    MOVE = 2
    CHARGE = 3


class UnitClass(IntEnum):
    ALL = 0
    SLOW = 1
    FAST = 2
    RANGED = 3


CLASSES = len(UnitClass)


class Anchor(IntEnum):
    SELF = 0
    PARTNER = 1
    ARMY = 2
    ENEMY = 3


class PlanStage(IntEnum):
    NONE = 0  # the team has no plan, or has dropped it
    DUE = 1  # its squads are formed as soon as it has units
    RUNNING = 2


class Post(Trait):
    part: Annotated[int, "The row of the `PlanSquad` that took it, or 0. That holds while it stays in its squad."]
    ahead: Annotated[float, "Its place in the ranks, in pixels from their middle."]
    right: Annotated[float, "The same, to the right."]


class Block(Record):
    """Some units, as the rectangle that they would fill evenly."""

    units: int
    ahead: float  # its middle
    right: float
    half_depth: float
    half_breadth: float


class PlanSquad(Record):
    """Each team has `MOST_PLAN_SQUADS` rows, from `first_part`. The `Block` of the same row is its units."""

    squad: int  # the row of its `Squad`
    began_with: int  # 0 for a row that is not in use
    partner: int  # a row, or NO_PART
    outward: float  # -1 on the left, and otherwise 1
    state: int
    action: int  # a `RoleAction`
    since: int  # the tick at which it entered that state
    is_new: bool  # whether it has yet to take its first state
    area: float  # square pixels that its units need in ranks
    fighting: int
    hurt: int
    gap: float
    least_gap: float  # the narrowest that it has been, to a tile
    enemies: int
    from_x: float  # where it stood as its state began
    from_y: float
    shift: float  # pixels ahead, to good ground
    goal_x: float
    goal_y: float
    next_x: float  # the place of the state that follows its arrival, or else its goal
    next_y: float


class Battlefield(Record):
    """One team's view of the battle."""

    stage: int  # a `PlanStage`
    digest: int  # of the plan that it follows
    ahead_x: float  # the way that its army faced as the plan began
    ahead_y: float
    usual_speed: float  # the mean of that army's units
    losses: int
    last_change: int  # the tick at which it last lost a unit, or a squad's `least_gap` fell
    odds: float


class StatePlace(Record):
    """A `RoleStateRule`, for each state of the roles' program."""

    anchor: int
    among: int  # a `UnitClass`
    depth: float
    side: float
    ahead: float
    out: float
    good_ground: float
    breadth: float  # 0 to keep its shape
    next_state: int  # that a row on `distance` leads to, or else itself


class UnitKind(Record):
    """For each kind of unit, what settles its class."""

    speed: float
    is_ranged: bool  # or unarmed


class PlanColumns(NamedTuple):
    fields: Rows[Battlefield]
    parts: Rows[PlanSquad]
    blocks: Rows[Block]
    posts: Rows[Post]
    members: Rows[Member]
    position: Rows[Position]
    squads: Rows[Squad]
    teams: Rows[Team]
    grid: Grid
    rule: BattlesRule
    clock: Clock


@helper
def first_part(team: int) -> int:
    return team * MOST_PLAN_SQUADS


@helper
def army_block(team: int) -> int:
    """The row of the `Block` of a team's whole army. Nobody has no plan, so its rows are free for this."""
    return team


@helper
def enemy_block(columns: PlanColumns, team: int, among: int) -> int:
    """The row of the `Block` of a `UnitClass` of the army that a team faces. These come after the plans' squads."""
    return len(columns.parts) + team * CLASSES + among


@helper
def class_of(kind: UnitKind, field: Battlefield) -> int:
    if kind.is_ranged:
        return UnitClass.RANGED.value
    return UnitClass.FAST.value if kind.speed > field.usual_speed * _PLAINLY_FASTER else UnitClass.SLOW.value


@helper
def part_of(columns: PlanColumns, unit: int) -> int:
    part = columns.posts[unit].part
    is_member = columns.posts[unit].present and columns.members[unit].squad == columns.parts[part].squad
    return part if is_member and columns.parts[part].began_with > 0 else NO_PART


@helper
def to_frame(field: Battlefield, x: float, y: float) -> tuple[float, float]:
    """A point of the map, as pixels ahead and to the right."""
    return x * field.ahead_x + y * field.ahead_y, y * field.ahead_x - x * field.ahead_y


@helper
def to_map(field: Battlefield, ahead: float, right: float) -> tuple[float, float]:
    return ahead * field.ahead_x - right * field.ahead_y, ahead * field.ahead_y + right * field.ahead_x
