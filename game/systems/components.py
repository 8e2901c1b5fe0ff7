"""The components that all mechanics share: who an entity is, where it stands, and its team's books."""

from enum import IntEnum
from typing import NamedTuple

from pydantic import Field

from ...engine.ecs import Packed, Record, Rows, helper
from ...engine.rules import Rule
from ...engine.space.grid import length
from ..model.quantities import Interval

NOBODY = 0


class CadenceRule(Rule):
    sight: Interval = Field(description="Seconds between looks around. A unit whose enemy falls looks again at once.")
    domination: Interval = Field(description="Seconds between counts of who holds each mine.")
    squads: Interval = Field(description="Seconds between a squad's decisions.")
    fronts: Interval = Field(description="Seconds between searches for the way to the nearest enemy.")


class Chance(IntEnum):
    """What a random number is for, so that no two uses draw the same one."""

    DAMAGE = 1
    AIM_ALONG = 2
    AIM_ACROSS = 3
    PUSH = 4
    GUARD_SPOT = 5
    GATE = 6
    PURCHASE = 7
    SITE = 8


class Identity(Packed):
    id: int  # never used again within a match
    kind: int
    team: int
    rule: int  # row in the stat tables
    is_unit: bool


class Position(Packed):
    x: float
    y: float


class Team(Packed):
    alive: bool
    gold: float
    earned: float
    spent: float
    income: float  # gold a second
    army: int
    losses: int
    trained: int
    captures: int
    castles: int
    had_castle: bool
    ordering: bool  # whether its general has asked for a unit
    wanted: int  # of this kind
    walked: float  # pixels, by all its units
    wasted: float  # of those, on orders that were withdrawn before the unit arrived or fought
    unit_ticks: int


class Shape(Record):
    """A unit is a circle, and a building is a square of tiles."""

    radius: float
    half_side: float  # pixels


class Bodies(NamedTuple):
    identity: Rows[Identity]
    position: Rows[Position]
    shapes: Rows[Shape]


@helper
def exists(bodies: Bodies, row: int, body_id: int) -> bool:
    """Whether a row still holds the entity that was once found in it."""
    return body_id != 0 and bodies.identity[row].id == body_id


@helper
def half_side(bodies: Bodies, row: int) -> float:
    return bodies.shapes[bodies.identity[row].rule].half_side


@helper
def radius_of(bodies: Bodies, row: int) -> float:
    return bodies.shapes[bodies.identity[row].rule].radius


@helper
def gap_to_point(bodies: Bodies, row: int, x: float, y: float, square: float) -> float:
    """Pixels from an entity's edge to a square, given by its center and half its side."""
    here, sides = bodies.position[row], half_side(bodies, row) + square
    return length(max(abs(x - here.x) - sides, 0.0), max(abs(y - here.y) - sides, 0.0)) - radius_of(bodies, row)


@helper
def gap(bodies: Bodies, one: int, other: int) -> float:
    """Pixels from edge to edge."""
    here, there = bodies.position[one], bodies.position[other]
    if bodies.identity[one].is_unit and bodies.identity[other].is_unit:  # the same, for less
        return length(there.x - here.x, there.y - here.y) - radius_of(bodies, one) - radius_of(bodies, other)
    return gap_to_point(bodies, one, there.x, there.y, half_side(bodies, other)) - radius_of(bodies, other)
