"""Whatever has sight watches the nearest enemy unit in view, or failing that the nearest enemy building."""

import math
from typing import Annotated, NamedTuple, NewType

from pydantic import Field

from ...engine.ai.senses import WholeNumber, ZeroOrOne, ZeroToOne
from ...engine.ecs import Array, Clock, Kernel, Rows, System, Trait, World, helper, kernel, ticks_in
from ...engine.rules import Rule
from ...engine.space.grid import Grid, clear_share, squared_length
from ...engine.space.neighbors import Neighbors, bands, clear, insert, is_empty, sort, span
from ..model.quantities import TILE, PositiveDistance
from ..model.rules import CadenceRule
from .area_limit import AreaLimit, affordable
from .components import NOBODY, Alliances, Bodies, are_allied, exists, takes_sides
from .footprints import Walls, is_wall
from .health import Health, HealthRule, health_share
from .plugin import Plugin
from .unit_index import UnitIndex, new_index
from .vision import Hidden, Vision, sees_body

plugin = Plugin()

_NO_ROW = -1
_COUNTING_COST = 0.25  # toward the limit on areas

Targets = NewType("Targets", Neighbors)
"""All that can be attacked: a layer for each group's units, and then one for each group's buildings."""
TargetGroups = NewType("TargetGroups", int)
"""The alliances, each team without one among them, and last the neutrals, once there have been any."""
LastAlliance = NewType("LastAlliance", int)
Selective = NewType("Selective", Array)
"""For each row of the stat tables, whether `PickTargets` picks the enemy that it watches, in place of `Look`."""


class SightRule(Rule):
    sight: PositiveDistance | None = Field(default=None, description="Pixels within which it sees an enemy's center.")


@plugin.trait("sight", SightRule)
class Sight(Trait):
    target_row: Annotated[
        int, "The row of the enemy that it sees. It is no entity, and holds only while `target_id` is not 0."
    ]
    target_id: Annotated[int, "That enemy's id, or 0 when it sees none."]


class SightColumns(NamedTuple):
    bodies: Bodies
    targets: Targets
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
    """1 if the enemy that it sees is a building, which it looks at only when it sees no unit."""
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
    """Hostile units within its sight, walls or no walls. Under fog, only those that its team sees."""
    return _count_near(index, vision, rules, limit, unit, False)


@helper
def _count_near(
    index: Neighbors, vision: Vision, rules: Rows[SightRule], limit: AreaLimit, unit: int, friends: bool
) -> int:
    who, here, count = vision.bodies.identity[unit], vision.bodies.position[unit], 0
    reach = affordable(limit, index, here.x, here.y, rules[who.rule].sight or 0.0, _COUNTING_COST)
    for band in bands(index, here.y - reach, here.y + reach):
        first, end = span(index, 0, band, here.x - reach, here.x + reach)
        for slot in range(first, end):
            point = index.points[slot]
            is_near = squared_length(point.x - here.x, point.y - here.y) < reach * reach
            if is_near and are_allied(vision.bodies, point.group, who.team) == friends and point.row != unit:
                count += sees_body(vision, who.team, point.row)
    return count


@kernel
def look(
    sights: Rows[Sight],
    rules: Rows[SightRule],
    view: SightColumns,
    health: Rows[Health],
    clock: Clock,
    cadence: CadenceRule,
    selective: Selective,
) -> bool:
    """Find each watcher its nearest visible enemy: for all at intervals, and at once for one whose enemy has died.

    It stops and returns True if there are neutrals, and no layers for them yet.
    """
    all_look, is_indexed, found = is_time_to_look(clock, cadence), False, _NO_ROW
    for i in range(len(sights)):
        sight = sights[i]
        has_lost_it = has_lost_target(sight, view.bodies)
        if sight.present and (all_look or has_lost_it) and not selective[sight.rule]:
            if not is_indexed and not index_targets(view, health):
                return True
            is_indexed = True
            # The enemy that it saw last, or else the one that its neighbor sees, is seldom far from the nearest.
            hint = sight.target_row if sight.target_id != 0 and not has_lost_it else found
            found = _nearest_enemy(view, i, hint, rules[sight.rule].sight or 0.0)
            sight.target_row = max(found, 0)
            sight.target_id = 0 if found == _NO_ROW else view.bodies.identity[found].id
    return False


@helper
def is_time_to_look(clock: Clock, cadence: CadenceRule) -> bool:
    """Everyone looks in the same tick: taking turns would let some see the enemy first."""
    return clock.tick % ticks_in(clock, cadence.sight) == 0


@helper
def has_lost_target(sight: Sight, bodies: Bodies) -> bool:
    return sight.target_id != 0 and not exists(bodies, sight.target_row, sight.target_id)


@helper
def index_targets(view: SightColumns, health: Rows[Health]) -> bool:
    """Say whether all that there is had a layer."""
    clear(view.targets)
    for i in range(len(health)):
        who, where = view.bodies.identity[i], view.bodies.position[i]
        is_target = health[i].present and takes_sides(view.bodies, i) and not is_wall(view.walls, i)
        if is_target and not view.hidden[who.rule]:
            if who.team == NOBODY and view.groups == view.last_alliance:
                return False
            layer = group_of(view, who.team) + (0 if who.is_unit else view.groups)
            insert(view.targets, layer, where.x, where.y, 0.0, i, who.team)
    sort(view.targets)
    return True


@helper
def group_of(view: SightColumns, team: int) -> int:
    return view.last_alliance if team == NOBODY else view.bodies.alliances[team] - 1


@helper
def is_hostile_layer(view: SightColumns, team: int, layer: int) -> bool:
    return (layer - view.groups if layer >= view.groups else layer) != group_of(view, team)


@helper
def _nearest_enemy(view: SightColumns, i: int, hint: int, reach: float) -> int:
    """Starting from a `hint` makes the search short."""
    team, here = view.bodies.identity[i].team, view.bodies.position[i]
    found, limit = _NO_ROW, reach * reach
    if not takes_sides(view.bodies, i):
        return found
    if hint != _NO_ROW:
        last, there = view.bodies.identity[hint], view.bodies.position[hint]
        squared = squared_length(there.x - here.x, there.y - here.y)
        hostile = last.is_unit and not are_allied(view.bodies, team, last.team) and not view.hidden[last.rule]
        if hostile and squared < limit and is_visible(view, here.x, here.y, there.x, there.y):
            found, limit = hint, squared
    for layer in range(2 * view.groups):
        if layer == view.groups and found != _NO_ROW:
            break
        if is_hostile_layer(view, team, layer) and not is_empty(view.targets, layer):
            row, squared = _nearest_in_layer(view, layer, here.x, here.y, limit)
            if row != _NO_ROW:
                found, limit = row, squared
    return found


@helper
def _nearest_in_layer(view: SightColumns, layer: int, x: float, y: float, limit: float) -> tuple[int, float]:
    """The row of the nearest visible point and its squared distance, if under `limit`."""
    index, found, reach = view.targets, _NO_ROW, math.sqrt(limit)
    for band in bands(index, y - reach, y + reach):
        first, end = span(index, layer, band, x - reach, x + reach)
        for slot in range(first, end):
            point = index.points[slot]
            squared = squared_length(point.x - x, point.y - y)
            if squared < limit and is_visible(view, x, y, point.x, point.y):
                found, limit = int(point.row), squared
    return found, limit


@helper
def is_visible(view: SightColumns, x: float, y: float, to_x: float, to_y: float) -> bool:
    return clear_share(view.grid, view.grid.seeing_room, x, y, to_x - x, to_y - y) == 1.0


def index_neutrals_too(world: World, looking: Kernel[..., bool]) -> None:
    """Add their layers, and run a kernel again that has stopped for lack of them."""
    world.provide(TargetGroups, world[LastAlliance] + 1)
    _make_index(world)
    world.call(looking)


def _make_index(world: World) -> None:
    world.provide(Targets, new_index(world, len(world[Sight]), 2 * TILE, layers=2 * world[TargetGroups]))


@plugin.processor()
class Look(System):
    kernels = (look,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(LastAlliance, int(world[Alliances].max()))
        world.provide(TargetGroups, world[LastAlliance], saved=True)

    def make_room(self, capacity: int) -> None:
        _make_index(self.world)

    def run_python(self, count: int) -> None:
        index_neutrals_too(self.world, look)
