"""Whatever has sight watches the nearest dangerous enemy unit in view. `targeting` then weighs any others."""

from typing import Annotated, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.senses import WholeNumber, ZeroOrOne, ZeroToOne
from ...engine.ecs import Array, Clock, Record, Rows, System, Trait, World, blank, helper, kernel, ticks_in
from ...engine.rules import Rule
from ...engine.space.grid import Grid, squared_length
from ...engine.space.neighbors import Neighbors, bands, clear, insert, is_empty, sort, span
from ..model.quantities import TILE, PositiveDistance
from ..model.rules import CadenceRule
from .area_limit import AreaLimit, affordable
from .components import (
    NOBODY,
    Alliances,
    Bodies,
    Construction,
    are_allied,
    exists,
    gap,
    gap_to_point,
    half_side,
    radius_of,
    takes_sides,
)
from .footprints import Walls, is_wall
from .health import Health, HealthRule, health_share
from .lines_of_fire import has_clear_line
from .plugin import Plugin
from .unit_index import UnitIndex, new_index
from .vision import Hidden, Vision, sees_body

plugin = Plugin()

NO_ROW = -1
_CORNER = 1.5  # no less than the way from a square's middle to its corner, in half sides
_COUNTING_COST = 0.25  # toward the limit on areas

Targets = NewType("Targets", Neighbors)
"""The dangerous units that can be attacked, with a layer for each group."""
OtherTargets = NewType("OtherTargets", Neighbors)
"""The same for buildings and harmless units."""
TargetGroups = NewType("TargetGroups", int)
"""The alliances, each team without one among them, and last the neutrals, once there have been any."""
LastAlliance = NewType("LastAlliance", int)
Selective = NewType("Selective", Array)
"""For each row of the stat tables, whether `PickTargets` picks the enemy that it watches, in place of `Look`."""
Dangerous = NewType("Dangerous", Array)
"""For each row of the stat tables, whether it has a weapon, or a trigger that damages others."""
LookerRows = NewType("LookerRows", Array)


class LookerCount(Record):
    used: int


class Lookers(NamedTuple):
    """Those that have looked in this tick."""

    rows: LookerRows
    size: LookerCount


class SightRule(Rule):
    sight: PositiveDistance | None = Field(
        default=None, description="Pixels, edge to edge, within which it sees an enemy."
    )


@plugin.trait("sight", SightRule)
class Sight(Trait):
    target_row: Annotated[
        int, "The row of the enemy that it sees. It is no entity, and holds only while `target_id` is not 0."
    ]
    target_id: Annotated[int, "That enemy's id, or 0 when it sees none."]
    baffled_until: Annotated[int, "Having found no way to an enemy, until this tick it picks none that is a way round."]
    outmatched_by: Annotated[int, "While it is threatened, the id of an attacker that it cannot beat, or 0."]
    is_behind_rock: Annotated[bool, "Whether that enemy is an attacker to which it has no clear line."]
    is_provoked: Annotated[bool, "The sense `provoked`."]
    is_threatened: Annotated[bool, "The sense `threatened`."]


class SightColumns(NamedTuple):
    bodies: Bodies
    targets: Targets
    others: OtherTargets
    health: Rows[Health]
    unfinished: Rows[Construction]
    dangerous: Dangerous
    grid: Grid
    groups: TargetGroups
    last_alliance: LastAlliance
    hidden: Hidden
    walls: Walls


@helper
def sees_enemy(sights: Rows[Sight], bodies: Bodies, row: int) -> bool:
    return exists(bodies, sights[row].target_row, sights[row].target_id)


@plugin.unit_sense
def enemy_is_building(sights: Rows[Sight], bodies: Bodies, unit: int) -> ZeroOrOne:
    """1 if the enemy that it sees is a building, and not a unit."""
    return sees_enemy(sights, bodies, unit) and not bodies.identity[sights[unit].target_row].is_unit


@plugin.unit_sense
def hunted(sights: Rows[Sight], bodies: Bodies, unit: int) -> ZeroOrOne:
    """1 if the enemy that it sees is watching it, and not a friend who stands nearer."""
    return sees_enemy(sights, bodies, unit) and sights[sights[unit].target_row].target_id == bodies.identity[unit].id


@plugin.unit_sense
def enemy_health(
    sights: Rows[Sight], bodies: Bodies, lives: Rows[Health], rules: Rows[HealthRule], unit: int
) -> ZeroToOne:
    """The share of its full health that the enemy which it sees has left, or 0 if it sees none."""
    return max(health_share(lives, rules, sights[unit].target_row), 0.0) if sees_enemy(sights, bodies, unit) else 0.0


@plugin.unit_sense
def friends_near(index: UnitIndex, vision: Vision, rules: Rows[SightRule], limit: AreaLimit, unit: int) -> WholeNumber:
    """Its team's other units, and its allies', within its sight, walls or no walls."""
    return _count_near(index, vision, rules, limit, unit, True)


@plugin.unit_sense
def enemies_near(index: UnitIndex, vision: Vision, rules: Rows[SightRule], limit: AreaLimit, unit: int) -> WholeNumber:
    """Hostile units within its sight that do not hide, walls or no walls. Under fog, only those that its team sees."""
    return _count_near(index, vision, rules, limit, unit, False)


@helper
def _count_near(
    index: Neighbors, vision: Vision, rules: Rows[SightRule], limit: AreaLimit, unit: int, friends: bool
) -> int:
    who, here, count = vision.bodies.identity[unit], vision.bodies.position[unit], 0
    reach = affordable(limit, index, here.x, here.y, rules[who.rule].sight or 0.0, _COUNTING_COST)
    around = reach + radius_of(vision.bodies, unit) + half_side(vision.bodies, unit) + index.contents.widest
    for band in bands(index, here.y - around, here.y + around):
        first, end = span(index, 0, band, here.x - around, here.x + around)
        for slot in range(first, end):
            point = index.points[slot]
            is_near = gap_to_point(vision.bodies, unit, point.x, point.y, 0.0) - point.radius < reach
            if is_near and are_allied(vision.bodies, point.group, who.team) == friends and point.row != unit:
                is_hidden = not friends and vision.hidden[vision.bodies.identity[point.row].rule]
                count += not is_hidden and sees_body(vision, who.team, point.row)
    return count


@kernel
def look(
    sights: Rows[Sight],
    rules: Rows[SightRule],
    view: SightColumns,
    lookers: Lookers,
    clock: Clock,
    cadence: CadenceRule,
    selective: Selective,
) -> bool:
    """Find each watcher the nearest dangerous unit: for all at intervals, and at once for one whose enemy has died.

    It stops and returns True if there are neutrals, and no layers for them yet.
    """
    all_look, found, count = is_time_to_look(clock, cadence), NO_ROW, 0
    for i in range(len(sights)):
        sight = sights[i]
        has_lost_it = sight.target_id != 0 and not exists(view.bodies, sight.target_row, sight.target_id)
        if sight.present and (all_look or has_lost_it):
            if count == 0 and not _index_targets(view):
                return True
            lookers.rows[count], count = i, count + 1
            # The enemy that it saw last, or else the one that its neighbor sees, is seldom far from the nearest.
            hint = sight.target_row if sight.target_id != 0 and not has_lost_it else found
            found = NO_ROW if selective[sight.rule] else _nearest_enemy(view, i, hint, rules[sight.rule].sight or 0.0)
            watch(sight, view.bodies, found)
    lookers.size.used = count
    return False


@helper
def watch(sight: Sight, bodies: Bodies, row: int) -> None:
    sight.target_row, sight.target_id = max(row, 0), 0 if row == NO_ROW else bodies.identity[row].id
    sight.is_behind_rock = False


@helper
def is_time_to_look(clock: Clock, cadence: CadenceRule) -> bool:
    """Everyone looks in the same tick: taking turns would let some see the enemy first."""
    return clock.tick % ticks_in(clock, cadence.sight) == 0


@helper
def is_dangerous(view: SightColumns, row: int) -> bool:
    who = view.bodies.identity[row]
    return view.dangerous[who.rule] and (who.is_unit or not view.unfinished[row].present)


@helper
def group_of(view: SightColumns, team: int) -> int:
    return view.last_alliance if team == NOBODY else view.bodies.alliances[team] - 1


@helper
def _index_targets(view: SightColumns) -> bool:
    """Say whether all that there is had a layer."""
    bodies = view.bodies
    clear(view.targets)
    clear(view.others)
    for i in range(len(view.health)):
        who, where = bodies.identity[i], bodies.position[i]
        is_target = view.health[i].present and takes_sides(bodies, i) and not is_wall(view.walls, i)
        if is_target and not view.hidden[who.rule]:
            if who.team == NOBODY and view.groups == view.last_alliance:
                return False
            layer, size = group_of(view, who.team), radius_of(bodies, i) + half_side(bodies, i)
            if who.is_unit and view.dangerous[who.rule]:
                insert(view.targets, layer, where.x, where.y, size, i, who.team)
            else:
                insert(view.others, layer, where.x, where.y, size, i, who.team)
    sort(view.targets)
    sort(view.others)
    return True


@helper
def _nearest_enemy(view: SightColumns, i: int, hint: int, reach: float) -> int:
    """Starting from a `hint` makes the search short."""
    bodies, team, found = view.bodies, view.bodies.identity[i].team, NO_ROW
    if not takes_sides(bodies, i):
        return found
    if hint != NO_ROW:
        last, distance = bodies.identity[hint], gap(bodies, i, hint)
        is_listed = last.is_unit and view.dangerous[last.rule] and view.health[hint].present
        if is_listed and distance < reach and not are_allied(bodies, team, last.team) and not view.hidden[last.rule]:
            if has_clear_line(view.grid, bodies, i, hint):
                found, reach = hint, distance
    for layer in range(view.groups):
        if layer != group_of(view, team) and not is_empty(view.targets, layer):
            found, reach = _nearest_in_layer(view, layer, i, found, reach)
    return found


@helper
def _nearest_in_layer(view: SightColumns, layer: int, i: int, found: int, reach: float) -> tuple[int, float]:
    """The row of the nearest visible unit and the gap to it, if that is under `reach`. Otherwise `found` stays."""
    index, bodies, x, y = view.targets, view.bodies, view.bodies.position[i].x, view.bodies.position[i].y
    size = radius_of(bodies, i) + _CORNER * half_side(bodies, i)
    around = reach + size + index.contents.widest
    for band in bands(index, y - around, y + around):
        first, end = span(index, layer, band, x - around, x + around)
        for slot in range(first, end):
            point = index.points[slot]
            farthest = reach + size + point.radius
            if squared_length(point.x - x, point.y - y) < farthest * farthest and point.row != found:
                distance = gap(bodies, i, int(point.row))
                if distance < reach and has_clear_line(view.grid, bodies, i, int(point.row)):
                    found, reach = int(point.row), distance
    return found, reach


@plugin.processor()
class Look(System):
    kernels = (look,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(LastAlliance, int(world[Alliances].max()))
        world.provide(TargetGroups, world[LastAlliance], saved=True)
        world.provide(LookerCount, blank(LookerCount, 1))

    def make_room(self, capacity: int) -> None:
        world, layers = self.world, self.world[TargetGroups]
        world.provide(Targets, new_index(world, capacity, 2 * TILE, layers))
        world.provide(OtherTargets, new_index(world, capacity, 10 * TILE, layers))  # they are few
        world.provide(LookerRows, np.zeros(capacity, np.int64))

    def run_python(self, count: int) -> None:
        self.world.provide(TargetGroups, self.world[LastAlliance] + 1)
        self.make_room(len(self.world[Sight]))
        self.world.call(look)
