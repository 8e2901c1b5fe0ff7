"""The components that all mechanics share: who an entity is, where it stands, and its team's totals."""

from enum import IntEnum
from typing import Annotated, NamedTuple, NewType

from ...engine.ecs import Array, Packed, Record, Rows, Trait, helper
from ...engine.space.grid import length

NOBODY = 0

Alliances = NewType("Alliances", Array)
"""For each team, a number that it shares with its allies alone. Nobody's is 0."""
CanBeNeutral = NewType("CanBeNeutral", Array)
"""For each kind, whether it is everyone's enemy while it has no team."""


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
    TRIGGER = 9
    TRIGGER_DAMAGE = 10
    CROWDING = 15
    WORK_SPOT = 20
    FIRING_SPOT = 30
    SIDESTEP = 31


class Identity(Packed):
    id: Annotated[int, "A number that is never used again within a match. `Match.entity` turns it into an entity."]
    kind: Annotated[int, "Its position in `stage.kinds`."]
    team: Annotated[int, "From 1, or 0 for nobody."]
    rule: Annotated[int, "Its row in the stat tables, which differ by kind and team."]
    is_unit: Annotated[bool, "False for a building."]


class Position(Packed):
    x: Annotated[float, "Pixels from the map's left edge. Keep a unit on open ground."]
    y: Annotated[float, "Pixels from the map's top edge."]


class Construction(Packed):
    """A building has this while it is unfinished. Meanwhile its only trait is `Health`."""

    progress: Annotated[float, "From 0 to 1."]
    needs_builders: Annotated[bool, "False if it rises by itself."]
    effort: Annotated[float, "The `build` of the workers that are at it in this tick, summed."]


class Worker(Trait):
    is_on_duty: Annotated[bool, "False while it has an order from a program or a scenario."]
    job: Annotated[int, "A `WorkerJob`."]
    place_row: Annotated[int, "The row of the building that its job takes it to. It is no entity."]
    place_id: Annotated[int, "That building's id, or 0 while it flees with nowhere to go."]
    x: Annotated[float, "Its spot beside that building, or else the place that it flees from."]
    y: Annotated[float, "The same, downward."]
    is_working: Annotated[bool, "Whether it worked there in the last tick."]
    is_idle: Annotated[bool, "Whether it found no work, and none to wait for, when it last looked."]
    calm_at: Annotated[int, "The tick at which it stops fleeing, unless it sees danger again."]


class Team(Packed):
    alive: Annotated[bool, "Whether it is still in the match."]
    gold: Annotated[float, "What it has to spend."]
    earned: Annotated[float, "All the gold that it has been paid."]
    spent: Annotated[float, "All the gold that it has spent."]
    income: Annotated[float, "Gold a second."]
    army: Annotated[int, "Its units, as counted at the end of the last tick."]
    losses: Annotated[int, "Its units that have died."]
    trained: Annotated[int, "The units that it has made."]
    captures: Annotated[int, "How often a mine has become its own."]
    castles: Annotated[int, "Its castles that stand."]
    had_castle: Annotated[bool, "Whether it ever had one. If not, it is out with its last unit."]
    ordering: Annotated[bool, "Whether its general has asked for a unit."]
    wanted: Annotated[int, "The kind of that unit."]
    walked: Annotated[float, "Pixels that all its units have walked."]
    wasted: Annotated[float, "Those of them that were for orders withdrawn before the unit arrived or fought."]
    unit_ticks: Annotated[int, "Its living units, summed over the ticks."]


class Shape(Record):
    """A unit is a circle, and a building is a square of tiles."""

    radius: float
    half_side: float  # pixels


class Bodies(NamedTuple):
    identity: Rows[Identity]
    position: Rows[Position]
    shapes: Rows[Shape]
    alliances: Alliances
    can_be_neutral: CanBeNeutral


@helper
def are_allied(bodies: Bodies, team: int, other_team: int) -> bool:
    """A team is its own ally, and neutrals are each other's."""
    return bodies.alliances[team] == bodies.alliances[other_team]


@helper
def takes_sides(bodies: Bodies, row: int) -> bool:
    """Whether a unit or building has enemies at all. A free mine has none."""
    return bodies.identity[row].team != NOBODY or bodies.can_be_neutral[bodies.identity[row].kind]


@helper
def are_hostile(bodies: Bodies, team: int, row: int) -> bool:
    """Whether the unit or building in a row is an enemy of a team."""
    return not are_allied(bodies, team, bodies.identity[row].team) and takes_sides(bodies, row)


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
def nearest_edge(bodies: Bodies, row: int, x: float, y: float) -> tuple[float, float]:
    """The point of an entity that is nearest to (x, y)."""
    here, half = bodies.position[row], half_side(bodies, row)
    near_x, near_y = min(max(x, here.x - half), here.x + half), min(max(y, here.y - half), here.y + half)
    share = min(radius_of(bodies, row) / max(length(x - near_x, y - near_y), 1e-9), 1.0)
    return near_x + (x - near_x) * share, near_y + (y - near_y) * share


@helper
def gap(bodies: Bodies, one: int, other: int) -> float:
    """Pixels from edge to edge."""
    here, there = bodies.position[one], bodies.position[other]
    if bodies.identity[one].is_unit and bodies.identity[other].is_unit:  # the same, for less
        return length(there.x - here.x, there.y - here.y) - radius_of(bodies, one) - radius_of(bodies, other)
    return gap_to_point(bodies, one, there.x, there.y, half_side(bodies, other)) - radius_of(bodies, other)
