"""A unit whose friends stand between it and its enemy steps sideways, to the nearest place where the way is open."""

from typing import NamedTuple

from pydantic import Field

from ...engine.ecs import (
    Clock,
    Int32,
    Record,
    Rows,
    System,
    World,
    blank,
    helper,
    kernel,
    random_signed,
    ticks_in,
)
from ...engine.rules import Rule
from ...engine.space.grid import Grid, cell_at, direction, extent, grid_of
from ..maps.path_maps import PathMaps, map_of
from ..model.quantities import SIDES, TILE, Distance, Interval, Share
from .components import Bodies, Chance, radius_of
from .movement import Motion
from .navigation import Mode, Route, TripPlan
from .orders import Member
from .plugin import Plugin
from .side_records import fit_records

plugin = Plugin()

_HELD_UP = 0.5  # the share of its wished speed below which a unit makes no headway


@plugin.settings("sidestepping")
class SidesteppingRule(Rule):
    """How units flow round a fight."""

    reach: Distance = Field(description="Pixels to each side within which a held-up unit looks for a way. 0 is never.")
    forward: Share = Field(description="How far it presses on for each pixel that it steps aside.")
    interval: Interval = Field(description="Seconds between its looks for a way.")


class Sidestep(Record):
    """One for each row of entities."""

    side: Int32  # 1 while it steps to its right, -1 to its left, and otherwise 0


class Crowding(Record):
    """One for each cell of the terrain's grid."""

    marked_in: Int32  # a round. Marks of an earlier round count for nothing, so none need be cleared
    marks: Int32  # a bit for each alliance that has a unit at a halt here, and another for its fliers


class CrowdingRound(Record):
    number: int


class Crowd(NamedTuple):
    sidesteps: Rows[Sidestep]
    motion: Rows[Motion]
    routes: Rows[Route]
    members: Rows[Member]
    bodies: Bodies
    maps: PathMaps
    cells: Rows[Crowding]
    round: CrowdingRound
    rule: SidesteppingRule
    clock: Clock


@kernel
def sidestep(crowd: Crowd) -> None:
    """Turn the wish of each unit that steps aside. At intervals, all choose their sides from the same picture."""
    if crowd.clock.tick % ticks_in(crowd.clock, crowd.rule.interval) == 0:
        _choose_sides(crowd)
    for i in range(len(crowd.motion)):
        side = crowd.sidesteps[i].side
        if side != 0 and crowd.members[i].fighting:
            walker, forward = crowd.motion[i], crowd.rule.forward
            x, y = forward * walker.wish_x - side * walker.wish_y, forward * walker.wish_y + side * walker.wish_x
            walker.wish_x, walker.wish_y = direction(x, y)


@helper
def _choose_sides(crowd: Crowd) -> None:
    is_marked = False
    for i in range(len(crowd.motion)):
        route, side = crowd.routes[i], 0
        if (
            crowd.members[i].fighting
            and route.mode == Mode.TRIP
            and route.plan != TripPlan.LOST
            and _is_halted(crowd, i)
        ):
            if not is_marked:
                _mark_halted(crowd)
            is_marked, side = True, _open_side(crowd, i)
        crowd.sidesteps[i].side = side


@helper
def _is_halted(crowd: Crowd, i: int) -> bool:
    walker = crowd.motion[i]
    headway = walker.vx * walker.wish_x + walker.vy * walker.wish_y
    return headway <= _HELD_UP * walker.wish_speed


@helper
def _mark_of(crowd: Crowd, i: int) -> int:
    who = crowd.bodies.identity[i]
    return 1 << (crowd.bodies.alliances[who.team] + SIDES * crowd.maps.flies[int(crowd.maps.of_kind[who.kind])])


@helper
def _mark_halted(crowd: Crowd) -> None:
    crowd.round.number += 1
    for i in range(len(crowd.motion)):
        if crowd.motion[i].present and _is_halted(crowd, i):
            cell = crowd.cells[cell_at(crowd.maps.grids.first, crowd.bodies.position[i].x, crowd.bodies.position[i].y)]
            earlier = cell.marks if cell.marked_in == crowd.round.number else 0
            cell.marked_in, cell.marks = crowd.round.number, earlier | _mark_of(crowd, i)


@helper
def _open_side(crowd: Crowd, i: int) -> int:
    """The side on which the way ahead is soonest open, or 0 if it is open here or on neither."""
    who, here, walker = crowd.bodies.identity[i], crowd.bodies.position[i], crowd.motion[i]
    grid, mark = grid_of(crowd.maps.grids, map_of(crowd.maps, who.kind, who.team)), _mark_of(crowd, i)
    step = max(float(TILE), 2 * radius_of(crowd.bodies, i))
    dx, dy = walker.wish_x * step, walker.wish_y * step
    if not _is_walkable(grid, here.x + dx, here.y + dy) or not _is_taken(crowd, mark, here.x + dx, here.y + dy):
        return 0
    first, found, steps = crowd.sidesteps[i].side, 0, int(crowd.rule.reach / step)
    if first == 0:
        first = 1 if random_signed(crowd.clock.seed, crowd.clock.tick, who.id, Chance.SIDESTEP.value) > 0 else -1
    for side in (first, -first):
        for count in range(1, steps + 1):
            x, y = here.x - dy * side * count, here.y + dx * side * count
            if not _is_walkable(grid, x, y):
                break
            if _is_walkable(grid, x + dx, y + dy) and not _is_taken(crowd, mark, x + dx, y + dy):
                found, steps = side, count - 1
                break
    return found


@helper
def _is_walkable(grid: Grid, x: float, y: float) -> bool:
    width, height = extent(grid)
    return 0 <= x < width and 0 <= y < height and not grid.blocked[cell_at(grid, x, y)]


@helper
def _is_taken(crowd: Crowd, mark: int, x: float, y: float) -> bool:
    cell = crowd.cells[cell_at(crowd.maps.grids.first, x, y)]
    return cell.marked_in == crowd.round.number and cell.marks & mark != 0


@plugin.processor()
class StepAside(System):
    kernels = (sidestep,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(Crowding, blank(Crowding, len(world[Grid].cost)))
        world.provide(CrowdingRound, blank(CrowdingRound, 1))

    def make_room(self, capacity: int) -> None:
        fit_records(self.world, Sidestep, capacity)
