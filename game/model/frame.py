"""What a spectator can know about a match. The viewer draws these, and never touches the world.

Positions are pixels from the map's top left, with y growing downward. Teams count from 1, and 0 is nobody.
Places, angles and times are rounded more finely than the eye can tell, which lets a replay keep them in few bytes.
"""

import unicodedata
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

import numpy as np

from ...engine.ecs import Array, Float32, Int8, Int16, Int32, Record, blank
from .viewer_rules.appearance import EffectLook

LONGEST_SAYING = 200  # characters
MOST_JOBS = 48  # of one team that a frame lists singly
NOWHERE, UNLISTED = 0, -1


class Animation(IntEnum):
    IDLE = 0
    WALK = 1
    ATTACK = 2
    WORK = 3


class WorkerJob(IntEnum):
    """What a worker is doing, or on its way to do."""

    NONE = 0
    REST = 1
    GATHER = 2
    DELIVER = 3
    BUILD = 4
    REPAIR = 5
    FLEE = 6


class Figure(Record):
    """A unit or building."""

    id: Int32  # never used again within a match
    kind: Int16  # index into `Stage.kinds`
    team: Int8  # for a mine, its owner
    x: Float32
    y: Float32
    facing: Float32  # radians from the right, toward the bottom
    health: Float32  # share of the maximum; 1 for what cannot be hurt
    animation: Int8
    since_blow: Float32  # seconds since it last struck or shot, while it attacks
    state: Int16  # index into `Stage.states`, or -1
    transition: Int16  # the last that fired, as an index into `Stage.transitions`, or -1
    squad: Int16  # the `id` of a `SquadView`, or -1
    target: Int32  # the `id` of the enemy that it faces, or 0
    goal_x: Float32  # where it is heading
    goal_y: Float32
    gait: Int8  # how it gets there: a `Mode` of navigation
    field: Int16  # the distance field that it follows, or falls back on
    work_left: Float32  # the share of a building that is still to be built


class ProjectileView(Record):
    """A projectile in flight."""

    id: Int32
    kind: Int16  # of the shooter if its main weapon loosed it; other weapons are numbered on from the last kind
    team: Int8
    x: Float32
    y: Float32
    facing: Float32
    flown: Float32  # pixels from where it was loosed
    span: Float32  # pixels from there to the point that it flies to
    target: Int32  # the `id` of what it was aimed at


class SquadView(Record):
    """A squad that has members."""

    id: Int16
    team: Int8
    order: Int8  # an `Order`
    state: Int16  # index into `Stage.squad_states`
    members: Int32
    x: Float32  # of its leader
    y: Float32
    goal_x: Float32
    goal_y: Float32


class StatusView(Record):
    """A status that a unit or building holds."""

    id: Int32  # of its bearer
    status: Int16  # its position in the rules' `statuses`
    stacks: Int16
    seconds_left: Float32  # infinite for one that stays


class WorkView(Record):
    """A worker or a deposit."""

    id: Int32
    job: Int8  # a `WorkerJob`
    resource: Int8  # 0 for gold, and then the rules' resources in order
    amount: Float32  # that a worker carries, or a deposit has left


NO_STATUSES, NO_WORK = blank(StatusView, 0), blank(WorkView, 0)


class SightView(Record):
    """Under fog, 32 cells of which an alliance sees some.

    The cells are the map's tiles with a border of one more, row by row. Each alliance has as many words as they fill.
    """

    id: Int32  # the position of this word among those of all alliances
    cells: int  # a bit for each, from the lowest


class RememberedView(Record):
    """Under fog, a building as an alliance last saw it. The fields are those of a `Figure`."""

    id: Int32  # the building's, times 8, plus the alliance's number less 1
    kind: Int16
    team: Int8
    x: Float32
    y: Float32
    health: Float32
    work_left: Float32


NO_SIGHT, NO_REMEMBERED = blank(SightView, 0), blank(RememberedView, 0)


class RoleView(Record):
    """A squad of a battle plan, as its general last saw it: a rectangle round (x, y)."""

    id: Int16  # 16 times its team, plus its position in the plan of that team's general
    team: Int8
    state: Int16  # among those of all the rules' `roles`
    members: Int32
    began_with: Int32
    x: Float32
    y: Float32
    ahead_x: Float32  # the way that its army faces
    ahead_y: Float32
    half_depth: Float32
    half_breadth: Float32
    from_x: Float32  # where it stood as its state began
    from_y: Float32
    goal_x: Float32
    goal_y: Float32
    next_x: Float32  # where it will go from there, or else its goal
    next_y: Float32


NO_ROLES = blank(RoleView, 0)


def find(records: Array, ids: Array) -> tuple[Array, Array]:
    """The index of each id in `records`, which rise by id, and whether it is there at all."""
    if not len(records):
        return np.zeros(len(ids), np.intp), np.zeros(len(ids), bool)
    known, ids = np.ascontiguousarray(records["id"]), np.ascontiguousarray(ids)
    index = np.minimum(known.searchsorted(ids), len(known) - 1)
    return index, known.take(index) == ids


@dataclass(slots=True)
class Job:
    """Something that a team has paid for, and does not have yet."""

    good: str  # a unit, building or upgrade
    progress: float | None  # from 0 to 1, or None while it waits in a queue
    at: int = NOWHERE  # the `id` of its producer or scaffolding. Jobs past `MOST_JOBS` are summed, and `UNLISTED`
    number: int = 1


@dataclass(frozen=True, slots=True)
class Standing:
    """One team's totals, and what its general has in mind."""

    general: str
    alive: bool
    gold: float
    income: float  # gold a second
    army: int
    army_by_kind: dict[str, int]
    mines: int
    losses: int
    castle_health: float | None  # share of the maximum, or None for a team that never had a castle
    state: str  # the general's state, or its strongest behavior
    activations: dict[str, float]
    senses: dict[str, float]
    workings: dict[str, float]  # what its brain made of them: rules' truths, options' scores or a network's inputs
    plan: list[str]  # the moves that it foresees, in words
    resources: dict[str, float] = field(default_factory=dict)
    rates: dict[str, float] = field(default_factory=dict)  # of those resources, a second, after upkeep; without zeros
    upkeep: float = 0.0  # gold a second
    population: float = 0.0  # with the units that are being made; 0 in rules that have no housing
    housing: float | None = None
    upgrades: list[str] = field(default_factory=list)  # in the order in which they were done
    jobs: list[Job] | None = None  # None in a replay of format 1, which does not tell
    saving_for: str | None = None  # what its general will buy next
    why: str = ""  # a clause: why that, or else why it buys nothing


RESIGNED = "resigned"


class EventKind(StrEnum):
    TRAINED = "trained"  # `team` gained a unit
    DIED = "died"  # a unit or building of `team` fell to `other`
    CAPTURED = "captured"  # a mine passed from `other` to `team`; either may be nobody
    DEFEATED = "defeated"  # `team` is out, and what it had leaves the field. `text` is RESIGNED if it gave up
    STARTED = "started"  # `team` began a building
    BUILT = "built"  # and finished it
    EXHAUSTED = "exhausted"  # a deposit ran out, and left the field
    SAID = "said"  # a trigger of `team` said `text`
    RESEARCHED = "researched"  # `team` has done the upgrade `text`


@dataclass(slots=True)  # a frozen one takes thrice as long to make, and every death makes one
class Event:
    tick: int
    what: EventKind
    team: int
    other: int = 0
    id: int = 0  # of the figure concerned, with its kind and place
    kind: int = -1
    x: float = 0.0
    y: float = 0.0
    text: str = ""


@dataclass(frozen=True, slots=True)
class Effect:
    """A trigger of `team` has fired, an upgrade is done or a projectile has landed, that has a `look`."""

    tick: int
    look: EffectLook
    team: int
    id: int  # of the figure on which it shows, or 0
    x: float
    y: float
    radius: float  # or 0 for its sprite's own size


def is_one_line(text: str) -> bool:
    """Whether it has no line break, and nothing that a terminal would take as a command."""
    return all(unicodedata.category(character) not in ("Cc", "Zl", "Zp") for character in text)


@dataclass(frozen=True, slots=True)
class Decision:
    """A general changed its mind."""

    tick: int
    team: int
    before: str
    after: str
    rule: str  # the name of the row or rule that weighed most
    reason: str  # in words, with the numbers
    values: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Outcome:
    winner: int | None
    reason: str  # castle, army, trigger, resigned, time_limit or stalemate
    allies: tuple[int, ...] = ()  # of the winner. They win with it, even if they are out
    trigger: str | None = None  # the name of the row that ended the match

    @property
    def winners(self) -> list[int]:
        return sorted([self.winner, *self.allies]) if self.winner else []


@dataclass(frozen=True, slots=True)
class Frame:
    """One moment, with all that has happened since the frame before."""

    tick: int
    seconds: float
    figures: Array  # of `Figure`, by rising id
    projectiles: Array  # of `ProjectileView`, by rising id
    squads: Array  # of `SquadView`
    teams: list[Standing]  # team 1 first
    events: list[Event]
    decisions: list[Decision]
    outcome: Outcome | None
    costs: dict[str, float]  # seconds spent in each system since the frame before; empty unless they are being timed
    statuses: Array = field(default_factory=lambda: NO_STATUSES)  # of `StatusView`, by rising id and then status
    work: Array = field(default_factory=lambda: NO_WORK)  # of `WorkView`, by rising id
    sight: Array = field(default_factory=lambda: NO_SIGHT)  # of `SightView`, by rising id
    remembered: Array = field(default_factory=lambda: NO_REMEMBERED)  # of `RememberedView`, by rising id
    roles: Array = field(default_factory=lambda: NO_ROLES)  # of `RoleView`, by rising id
    effects: list[Effect] = field(default_factory=list)
