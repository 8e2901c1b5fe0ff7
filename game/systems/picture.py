"""The picture of the field that a team has. All that a general knows of other teams is read here."""

from typing import NamedTuple

from ...engine.ecs import Array, Rows, helper
from .components import NOBODY, Bodies, are_allied
from .health import Health, HealthRule, health_share
from .orders import Member, Order, Squad


class Sighting(NamedTuple):
    """A unit or building, as a team knows it."""

    id: int  # 0 for an empty place in the picture
    row: int
    kind: int
    team: int
    x: float
    y: float
    health: float  # share
    is_soldier: bool  # a unit that counts as army
    is_camping: bool  # a neutral that guards its place, and is not fighting


class Picture(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    members: Rows[Member]
    squads: Rows[Squad]


@helper
def sightings(picture: Picture, team: int) -> range:
    """The numbers to pass to `sighting`."""
    return range(len(picture.bodies.identity))


@helper
def sighting(picture: Picture, team: int, number: int) -> Sighting:
    return as_it_is(picture, number)


@helper
def as_it_is(picture: Picture, row: int) -> Sighting:
    who, here, member = picture.bodies.identity[row], picture.bodies.position[row], picture.members[row]
    is_camping = who.team == NOBODY and not member.fighting and _stays(picture.squads[member.squad])
    share = health_share(picture.health, picture.health_rules, row)
    return Sighting(who.id, row, who.kind, who.team, here.x, here.y, share, who.is_unit, is_camping)


@helper
def _stays(squad: Squad) -> bool:
    return squad.order == Order.MOVE or squad.order == Order.NONE


@helper
def is_hostile_soldier(picture: Picture, team: int, seen: Sighting) -> bool:
    return seen.is_soldier and not are_allied(picture.bodies, team, seen.team)


@helper
def count_known_enemies(picture: Picture, team: int, counts: Array) -> None:
    """Fill in how many hostile units of each kind a team knows of. Neutrals that keep to their camps are left out."""
    for kind in range(len(counts)):
        counts[kind] = 0
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if is_hostile_soldier(picture, team, seen) and not seen.is_camping:
            counts[seen.kind] += 1
