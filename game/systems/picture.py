"""The picture of the field that a team has. All that a general knows of other teams is read here.

Without fog it is the field itself. Under fog it is the memory that the team shares with its allies.
"""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Record, Rows, helper
from ..model.quantities import SIDES
from .components import NOBODY, Bodies, Team, Worker, are_allied
from .footprints import Walls, is_wall
from .health import Health, HealthRule, health_share
from .orders import Member, Order, Squad
from .vision import Vision

NOT_KNOWN = -1

MemorySizes = NewType("MemorySizes", Array)
"""For each alliance, how many memories it has."""
Workforces = NewType("Workforces", Array)
"""For each team, its workers as `count_workers` last found them."""


class Sighting(NamedTuple):
    """A unit or building, as a team knows it."""

    id: int  # 0 for an empty place in the picture
    row: int  # it holds only while it is in view
    kind: int
    team: int
    rule: int  # its row of the stat tables
    x: float
    y: float
    health: float  # share
    is_soldier: bool  # a unit that is no worker
    is_camping: bool  # a neutral that guards its place, and is not fighting
    is_wall: bool
    is_placed: bool  # false for a unit that has since been seen to have left (x, y)
    is_in_view: bool


class Memory(Record):
    """A sighting that is kept. Each alliance has an equal part of the table, in the order in which it met them."""

    id: int
    row: int
    seen: int  # the tick
    x: float
    y: float
    health: float
    work_left: float
    kind: int
    team: int
    is_unit: bool
    is_soldier: bool
    is_camping: bool
    is_wall: bool
    is_placed: bool
    is_in_view: bool


class Estimate(Record):
    """What an alliance makes of one team, under fog."""

    remembered: int  # soldiers
    unseen: float  # a guess at its soldiers beside those
    income: float  # gold a second
    arrivals: int  # soldiers that it has met since the last estimate


class Picture(NamedTuple):
    vision: Vision
    bodies: Bodies
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    members: Rows[Member]
    squads: Rows[Squad]
    teams: Rows[Team]
    workers: Rows[Worker]
    workforces: Workforces
    walls: Walls
    memories: Rows[Memory]
    sizes: MemorySizes
    estimates: Rows[Estimate]


@helper
def is_foggy(picture: Picture) -> bool:
    return picture.vision.fog.is_on


@helper
def sightings(picture: Picture, team: int) -> range:
    """The numbers to pass to `sighting`, for all that a team knows of. Under fog they are rows of `memories`."""
    if not is_foggy(picture) or team == NOBODY:
        return range(len(picture.bodies.identity))
    first = first_memory(picture, team)
    return range(first, first + picture.sizes[picture.bodies.alliances[team]])


@helper
def first_memory(picture: Picture, team: int) -> int:
    return (picture.bodies.alliances[team] - 1) * memory_room(picture)


@helper
def memory_room(picture: Picture) -> int:
    return len(picture.memories) // (len(picture.sizes) - 1)


@helper
def sighting(picture: Picture, team: int, number: int) -> Sighting:
    if not is_foggy(picture) or team == NOBODY:
        return as_it_is(picture, number)
    kept = picture.memories[number]
    who = kept.id, kept.row, kept.kind, kept.team, kept.kind * SIDES + kept.team
    flags = kept.is_soldier, kept.is_camping, kept.is_wall, kept.is_placed, kept.is_in_view
    return Sighting(*who, kept.x, kept.y, kept.health, *flags)


@helper
def as_it_is(picture: Picture, row: int) -> Sighting:
    who, here, member = picture.bodies.identity[row], picture.bodies.position[row], picture.members[row]
    is_camping = who.team == NOBODY and not member.fighting and _stays(picture.squads[member.squad])
    share, exists = health_share(picture.health, picture.health_rules, row), who.id != 0
    flags = who.is_unit and not picture.workers[row].present, is_camping, is_wall(picture.walls, row), exists, exists
    return Sighting(who.id, row, who.kind, who.team, who.rule, here.x, here.y, share, *flags)


@helper
def _stays(squad: Squad) -> bool:
    return squad.order == Order.MOVE or squad.order == Order.NONE


@helper
def memory_of(picture: Picture, team: int, body_id: int) -> int:
    """Under fog, the row of a team's memory of a unit or building, or NOT_KNOWN. Castles and mines come first."""
    for number in sightings(picture, team):
        if picture.memories[number].id == body_id:
            return number
    return NOT_KNOWN


@helper
def estimate_of(picture: Picture, team: int, other: int) -> Estimate:
    return picture.estimates[picture.bodies.alliances[team] * SIDES + other]


@helper
def unseen_soldiers(picture: Picture, team: int, other: int) -> float:
    """How many a team supposes that another has, beside those in its picture."""
    return estimate_of(picture, team, other).unseen if is_foggy(picture) else 0.0


@helper
def count_workers(picture: Picture) -> int:
    """Bring `workforces` up to date, and return their sum."""
    total = 0
    for team in range(len(picture.workforces)):
        picture.workforces[team] = 0
    for row in range(len(picture.workers)):
        if picture.workers[row].present:
            picture.workforces[picture.bodies.identity[row].team] += 1
            total += 1
    return total


@helper
def known_army(picture: Picture, team: int, other: int) -> int:
    """The soldiers that a team believes another to have."""
    if not is_foggy(picture) or are_allied(picture.bodies, team, other):
        return max(picture.teams[other].army - picture.workforces[other], 0)
    return estimate_of(picture, team, other).remembered + int(unseen_soldiers(picture, team, other) + 0.5)


@helper
def known_income(picture: Picture, team: int, other: int) -> float:
    return estimate_of(picture, team, other).income if is_foggy(picture) else picture.teams[other].income


@helper
def is_hostile_soldier(picture: Picture, team: int, seen: Sighting) -> bool:
    return seen.is_soldier and not are_allied(picture.bodies, team, seen.team)


@helper
def count_known_enemies(picture: Picture, team: int, counts: Array) -> None:
    """Fill in how many hostile soldiers of each kind a team knows of. Neutrals at rest are left out."""
    for kind in range(len(counts)):
        counts[kind] = 0
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if is_hostile_soldier(picture, team, seen) and not seen.is_camping:
            counts[seen.kind] += 1
