"""Units walk, take up room and push one another apart. Every push comes from where they stood as the tick began."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ...engine.ai.senses import ZeroOrMore
from ...engine.ecs import Clock, Int32, Record, Rows, System, Trait, blank, helper, kernel, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import cell_at, grid_of, length, squared_length
from ...engine.space.nearest import nearest_open_point
from ...engine.space.neighbors import Point, bands, span
from ...engine.space.sliding import slide
from ..maps.path_maps import PathMaps, map_of
from ..model.quantities import Factor, Share, Speed
from ..model.rules import GameRules
from .components import Alliances, Bodies, Chance, Identity, Position, Team
from .plugin import Plugin
from .sight import Sight, sees_enemy
from .unit_index import UnitIndex

plugin = Plugin()

_BATCH = 256  # overlaps, or units


@plugin.settings("pushing")
class PushingRule(Rule):
    """How units make room for one another."""

    stiffness: Factor = Field(description="How fast overlapping units part, in overlaps a second.")
    give: Annotated[float, Field(ge=0.01, le=1)] = Field(
        description="A unit slows as it presses into one ahead, fully once they overlap by this share of their radii."
    )
    persistence: Share = Field(description="The share of its speed with which a held-up unit still presses on.")
    courtesy: Share = Field(description="The share of an overlap that counts between friends who pass each other.")


class MotionRule(Rule):
    speed: Speed = Field(description="Pixels a second, on terrain that costs 1.")
    radius: Annotated[float, Field(ge=1, le=128)] = Field(
        description="Pixels of room that it takes up. It does not pass a gap that is narrower than twice this."
    )
    movement: str | None = Field(
        default=None, description="Its class, under `movements`. Without one, each terrain has its own cost."
    )


@plugin.trait("speed", MotionRule, units_only=True)
class Motion(Trait):
    wish_x: Annotated[float, "The direction that navigation asks for, or zero."]
    wish_y: Annotated[float, "The same, downward."]
    wish_speed: Annotated[float, "Pixels a second that navigation asks for. Scale it between `Steer` and `Walk`."]
    giving_way: Annotated[bool, "Whether it is holding back for its squad."]
    vx: Annotated[float, "Pixels a second that it moved to the right in the last tick."]
    vy: Annotated[float, "The same, downward."]
    push_x: Annotated[float, "Pixels by which it is pushed in this tick. Add to it before `Walk`."]
    push_y: Annotated[float, "The same, downward."]
    hindrance: Annotated[float, "From 0 to 1: how hard it presses into someone ahead."]
    odometer: Annotated[float, "Pixels that it has walked."]


class Overlap(Record):
    one: Int32  # a slot of the crowd
    other: Int32


class Walkers(NamedTuple):
    motion: Rows[Motion]
    position: Rows[Position]
    identity: Rows[Identity]
    teams: Rows[Team]
    maps: PathMaps
    alliances: Alliances
    rule: PushingRule
    clock: Clock


@plugin.unit_sense
def speed(identity: Rows[Identity], rules: Rows[MotionRule], unit: int) -> ZeroOrMore:
    """Its own top speed."""
    return rules[identity[unit].rule].speed


@plugin.unit_sense
def enemy_speed(sights: Rows[Sight], bodies: Bodies, rules: Rows[MotionRule], unit: int) -> ZeroOrMore:
    """The top speed of the enemy that it sees."""
    return rules[bodies.identity[sights[unit].target_row].rule].speed if sees_enemy(sights, bodies, unit) else 0.0


@kernel
def walk(walkers: Walkers, index: UnitIndex, overlaps: Rows[Overlap]) -> None:
    """Push overlapping units apart, and move them all.

    It works in batches: listing overlaps needs no branch, and a batch is still in the cache when it moves.
    """
    points, count, moved = index.points, 0, 0
    for slot in range(index.contents.points):
        x, y, radius = points[slot].x, points[slot].y, points[slot].radius
        reach = radius + index.contents.widest
        # Each pair is met once: from the point that comes first in the index.
        for band in bands(index, y, y + reach):
            first, end = span(index, 0, band, x - reach, x + reach)
            for later in range(max(first, slot + 1), end):
                other = points[later]
                overlaps[count].one, overlaps[count].other = slot, later
                count += squared_length(other.x - x, other.y - y) < (radius + other.radius) * (radius + other.radius)
        if max(count, slot - moved) >= _BATCH or slot == index.contents.points - 1:
            for number in range(count):
                _collide(walkers, points[overlaps[number].one], points[overlaps[number].other])
            for done in range(moved, slot + 1):  # no later pair holds these
                _step(walkers, points[done])
            count, moved = 0, slot + 1


@helper
def _collide(walkers: Walkers, one: Point, other: Point) -> None:
    motion, rule, clock = walkers.motion, walkers.rule, walkers.clock
    if len(walkers.maps.flies) > 1 and _flies(walkers, one) != _flies(walkers, other):
        return
    dx, dy, room = other.x - one.x, other.y - one.y, one.radius + other.radius
    distance = length(dx, dy)
    overlap = room - distance
    if distance == 0:
        dx = random_signed(clock.seed, clock.tick, int(one.row), Chance.PUSH.value)
        dy = random_signed(clock.seed, clock.tick, int(other.row), Chance.PUSH.value)
        distance = length(dx, dy)
    dx, dy = dx * (1 / distance), dy * (1 / distance)
    first, second = motion[one.row], motion[other.row]
    # Friends slip past one who holds back, and past each other head on, or they would lock in a gap for good.
    passing = (first.wish_x * second.wish_x + first.wish_y * second.wish_y < 0) | (
        first.giving_way != second.giving_way
    )
    if len(walkers.maps.flies) > 1:
        passing |= _is_squeezing(walkers, one) or _is_squeezing(walkers, other)
    overlap *= rule.courtesy if passing & (walkers.alliances[one.group] == walkers.alliances[other.group]) else 1.0
    shove = overlap / 2 * min(rule.stiffness * clock.dt, 1.0)
    first.push_x, first.push_y = first.push_x - dx * shove, first.push_y - dy * shove
    second.push_x, second.push_y = second.push_x + dx * shove, second.push_y + dy * shove
    # Whoever walks into another slows down, or the weight of a deep column would crush its front ranks together.
    pressure = overlap / (room * rule.give)
    first.hindrance = max(first.hindrance, pressure * (first.wish_x * dx + first.wish_y * dy))
    second.hindrance = max(second.hindrance, -pressure * (second.wish_x * dx + second.wish_y * dy))


@helper
def _flies(walkers: Walkers, unit: Point) -> bool:
    return walkers.maps.flies[int(walkers.maps.of_kind[walkers.identity[unit.row].kind])]


@helper
def _is_squeezing(walkers: Walkers, unit: Point) -> bool:
    """Whether a wide unit walks beside a wall. Two that made for one gap would wedge each other in its mouth."""
    grid = grid_of(walkers.maps.grids, map_of(walkers.maps, walkers.identity[unit.row].kind, int(unit.group)))
    is_walking = walkers.motion[unit.row].wish_speed > 0
    return is_walking and grid.inset > 0 and grid.walking_room[cell_at(grid, unit.x, unit.y)] == 1


@helper
def _step(walkers: Walkers, unit: Point) -> None:
    rule, clock = walkers.rule, walkers.clock
    walker, where = walkers.motion[unit.row], walkers.position[unit.row]
    stride = walker.wish_speed * max(1.0 - walker.hindrance, rule.persistence) * clock.dt
    dx, dy = walker.wish_x * stride, walker.wish_y * stride
    # However many press on it, a unit is not flung farther than its own radius.
    is_flung = squared_length(walker.push_x, walker.push_y) > unit.radius * unit.radius
    yielding = unit.radius / length(walker.push_x, walker.push_y) if is_flung else 1.0
    dx, dy = dx + walker.push_x * yielding, dy + walker.push_y * yielding
    x, y = where.x, where.y  # not the index's, since a building that was begun in this tick may have moved it out
    if walker.present and (dx != 0 or dy != 0):
        number = (
            map_of(walkers.maps, walkers.identity[unit.row].kind, int(unit.group))
            if len(walkers.maps.has_ground) > 1
            else 0
        )
        if walkers.maps.has_ground[number]:
            where.x, where.y = slide(grid_of(walkers.maps.grids, number), x, y, dx, dy, unit.radius)
    walker.vx, walker.vy = (where.x - x) * clock.rate, (where.y - y) * clock.rate
    walker.push_x = walker.push_y = walker.hindrance = 0.0
    walker.odometer += stride
    walkers.teams[unit.group].walked += stride


@kernel
def return_to_own_ground(bodies: Bodies, maps: PathMaps) -> None:
    """Move each unit that is on ground which it cannot cross, as after a change of kind, to the nearest that it can."""
    for i in range(len(bodies.identity)):
        who, here = bodies.identity[i], bodies.position[i]
        number = map_of(maps, who.kind, who.team)
        if who.is_unit and here.present and maps.has_ground[number]:
            nearest = maps.nearest_open[maps.of_kind[who.kind]]
            here.x, here.y = nearest_open_point(grid_of(maps.grids, number), nearest, here.x, here.y)


@plugin.processor()
class Walk(System):
    def adopt_rules(self, rules: GameRules) -> None:
        self.kernels = (walk, return_to_own_ground) if len(self.world.get(PathMaps).landmark_units) > 1 else (walk,)

    def make_room(self, capacity: int) -> None:
        self.world.provide(Overlap, blank(Overlap, _BATCH + capacity))
