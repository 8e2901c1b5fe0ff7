"""A squad remembers the force that routed it or wiped it out, for as long as that force seems to stay where it was."""

from typing import Annotated, NamedTuple

from ...engine.ecs import Clock, Packed, helper, seconds_since
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import bands, span
from .components import are_allied
from .orders import Squad
from .unit_index import UnitIndex
from .vision import Vision, sees_body, sees_point


class Opposition(Packed):
    """What stands in a squad's way. It outlasts the squad's members, so those who take up its order know of it."""

    beaten_by: Annotated[int, "The enemies that stand where it was last beaten, or 0."]
    beaten_x: Annotated[float, "That place."]
    beaten_y: Annotated[float, "That place."]
    beaten_seen: Annotated[int, "The last tick at which that place was in sight."]
    met: Annotated[int, "The enemies near its leader, if it was fighting at its last decision."]
    met_x: Annotated[float, "The middle of those."]
    met_y: Annotated[float, "The middle of those."]
    towers: Annotated[float, "What the towers on its way and at its goal are worth in soldiers, as its general judges."]
    sits_out: Annotated[bool, "Whether its idle units stay out of a raid, for the towers on their way to that mine."]


class Sides(NamedTuple):
    friends: int
    enemies: int
    x: float  # the middle of the enemies
    y: float


@helper
def count_sides(index: UnitIndex, vision: Vision, team: int, x: float, y: float, reach: float) -> Sides:
    """The units near a point, as far as a team sees them."""
    friends, enemies, sum_x, sum_y = 0, 0, 0.0, 0.0
    for band in bands(index, y - reach, y + reach):
        first, end = span(index, 0, band, x - reach, x + reach)
        for slot in range(first, end):
            point = index.points[slot]
            if squared_length(point.x - x, point.y - y) <= reach * reach:
                if are_allied(vision.bodies, team, point.group):
                    friends += 1
                elif sees_body(vision, team, point.row):
                    enemies, sum_x, sum_y = enemies + 1, sum_x + point.x, sum_y + point.y
    return Sides(friends, enemies, sum_x / max(enemies, 1), sum_y / max(enemies, 1))


@helper
def note_setback(opposition: Opposition, clock: Clock) -> None:
    """Take the enemies that it last met for those that have beaten it."""
    if opposition.met > 0:
        opposition.beaten_by, opposition.beaten_seen, opposition.met = opposition.met, clock.tick, 0
        opposition.beaten_x, opposition.beaten_y = opposition.met_x, opposition.met_y


@helper
def recount(opposition: Opposition, team: int, there: int, vision: Vision, clock: Clock, memory: float) -> None:
    """Its team sees `there` enemies round the place. Under fog they may be only a part, so the count never falls by
    degrees: it ends when the place is seen empty, or has been out of sight for `memory` seconds.
    """
    if sees_point(vision, team, opposition.beaten_x, opposition.beaten_y):
        opposition.beaten_by = max(opposition.beaten_by, there) if vision.fog.is_on and there > 0 else there
        opposition.beaten_seen = clock.tick
    elif seconds_since(clock, opposition.beaten_seen) >= memory:
        opposition.beaten_by = 0


@helper
def is_held_back(squad: Squad, opposition: Opposition) -> bool:
    """Whether a squad has yet to get past a larger force that has beaten it."""
    return opposition.beaten_by > squad.members and squad.arrived == 0 and squad.fighting == 0
