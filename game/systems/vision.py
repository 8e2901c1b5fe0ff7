"""What each alliance sees under fog of war. Without fog, and to neutrals, everything is in view."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, NewType

from pydantic import Field

from ...engine.ecs import Array, Record, World, helper
from ...engine.rules import Rule
from ...engine.space.grid import Grid, cell_at, extent
from ..model.quantities import CELLS_A_WORD, Distance, Factor, Interval
from .components import NOBODY, Bodies, are_allied

InSight = NewType("InSight", Array)
"""[alliance - 1, word]: a bit for each cell of the grid that it sees, from the lowest bit of the first word."""
Hidden = NewType("Hidden", Array)
"""For each row of the stat tables, whether enemies' sight misses it."""


class FogRule(Rule):
    fog: bool = Field(default=False, description="Whether a team knows only what it and its allies have seen.")


class VisionRule(Rule):
    """What teams see, remember and assume under fog."""

    least_sight: Distance = Field(description="Pixels within which something that has no `sight` sees for its team.")
    memory: Interval = Field(description="Seconds after which a team forgets a unit that it has not seen again.")
    doubt: Interval = Field(description="Each second, the guess at a rival's unseen units shrinks by 1 part in this.")
    most_recruits: Factor = Field(description="The most units that a rival is assumed to gain for each of its own.")


class FogState(Record):
    is_on: bool
    has_begun: bool  # whether teams have had their first look
    is_due: bool  # whether they look in this tick


class Vision(NamedTuple):
    fog: FogState
    in_sight: InSight
    grid: Grid
    hidden: Hidden
    bodies: Bodies


@helper
def word_and_bit(cell: int) -> tuple[int, int]:
    return cell // CELLS_A_WORD, 1 << (cell % CELLS_A_WORD)


@helper
def sees_cell(vision: Vision, team: int, cell: int) -> bool:
    word, bit = word_and_bit(cell)
    return vision.in_sight[vision.bodies.alliances[team] - 1, word] & bit != 0


@helper
def sees_point(vision: Vision, team: int, x: float, y: float) -> bool:
    if not vision.fog.is_on or team == NOBODY:
        return True
    width, height = extent(vision.grid)  # a projectile may fly off the map
    return 0 <= x < width and 0 <= y < height and sees_cell(vision, team, cell_at(vision.grid, x, y))


@helper
def sees_body(vision: Vision, team: int, row: int) -> bool:
    who, here = vision.bodies.identity[row], vision.bodies.position[row]
    if not vision.fog.is_on or team == NOBODY or are_allied(vision.bodies, team, who.team):
        return True
    return not vision.hidden[who.rule] and sees_point(vision, team, here.x, here.y)


@contextmanager
def fog_lifted(world: World) -> Iterator[None]:
    """Within it, every team's picture is the truth."""
    state = world[FogState][0]
    was_on, state["is_on"] = state["is_on"], False
    try:
        yield
    finally:
        state["is_on"] = was_on
