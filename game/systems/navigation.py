"""Turns where a unit wants to go into a velocity: down a shared field, or on a trip of its own."""

import math
from enum import IntEnum
from typing import Annotated, NamedTuple

from pydantic import Field

from ...engine.ecs import Clock, Rows, System, Trait, World, helper, kernel, ticks_in
from ...engine.rules import Rule
from ...engine.space.grid import Grid, cell_at, clear_share, direction, length
from ...engine.space.pathfinding import find_path, next_obstacle, next_waypoint
from ...engine.space.search import NO_CELL, Search
from ...engine.space.strategies import Strategy, StrategyName, strategy_named
from ..maps.path_maps import PathMaps, landmarks_of, map_of, search_for
from ..model.quantities import TILE, Distance, Interval
from ..model.rules import GameRules
from .components import Bodies, Identity, Position
from .distance_fields import (
    NO_FIELD,
    AllFields,
    Fields,
    distance_down,
    fields_of,
    heading_down,
    reachable_point,
)
from .movement import Motion, MotionRule
from .orders import Member, Squad
from .plugin import Plugin
from .sight import Sight, sees_enemy

plugin = Plugin()

_SHORT_OF_WALL = 0.999
_ALLOWANCE = 20_000  # cells that A* expands in a tick for long trips on changed ground. `ShareTrips` plans the rest


@plugin.settings("navigation")
class NavigationRule(Rule):
    """How units find their way."""

    detour: Distance = Field(description="Pixels that a unit will walk to get at an enemy before it goes on instead.")
    replan: Interval = Field(description="Seconds after which a unit works out its way afresh.")
    strategy: StrategyName = Field(
        description="How a unit searches for its own way round an obstacle. Only `astar` always finds the shortest."
    )


class Mode(IntEnum):
    STAND = 0
    FOLLOW = 1  # the field, toward (x, y) where ways are equal
    TRIP = 2  # to (x, y); if that is too far round, follow the field
    AWAY = 3  # from (x, y)


class TripPlan(IntEnum):
    NONE = 0
    STRAIGHT = 1
    DETOUR = 2  # by the waypoint
    LOST = 3  # no way within the limit


@plugin.trait("speed")
class Route(Trait):
    # What the unit's behavior asks for.
    mode: Annotated[int, "A `Mode`: `STAND`, `FOLLOW` its field, make a `TRIP` to (x, y), or walk `AWAY` from there."]
    field: Annotated[int, "The distance field that it follows or falls back on, or 0."]
    x: Annotated[float, "The point that its mode is about."]
    y: Annotated[float, "The point that its mode is about."]
    pace: Annotated[float, "The most pixels a second."]
    # What navigation remembers.
    heading_x: Annotated[float, "The direction in which it last walked."]
    heading_y: Annotated[float, "The same, downward."]
    plan: Annotated[int, "A `TripPlan`: how it means to make its trip."]
    planned_from: Annotated[int, "The cell in which it stood when it last steered."]
    planned_to: Annotated[int, "The cell that its plan leads to."]
    replan_tick: Annotated[int, "When it works out its way afresh."]
    waypoint_x: Annotated[float, "The next corner of a detour."]
    waypoint_y: Annotated[float, "The next corner of a detour."]
    obstacle: Annotated[int, "The cell of a building that its detour is about to lead through, or -1."]
    is_waiting: Annotated[bool, "Whether the search for its way has been put off in this tick."]
    followed: Annotated[int, "The field that its heading came from."]


class Planners(NamedTuple):
    fields: AllFields
    search: Search
    rule: NavigationRule
    clock: Clock


class Planner(NamedTuple):
    """What steering needs on one path map."""

    fields: Fields
    search: Search
    rule: NavigationRule
    clock: Clock


@plugin.unit_action
def move_away(routes: Rows[Route], sights: Rows[Sight], bodies: Bodies, unit: int) -> None:
    """Walk straight away from the enemy that it sees."""
    if sees_enemy(sights, bodies, unit):
        enemy = bodies.position[sights[unit].target_row]
        routes[unit].mode, routes[unit].x, routes[unit].y = Mode.AWAY.value, enemy.x, enemy.y


@plugin.unit_action
def go_home(
    routes: Rows[Route], sights: Rows[Sight], bodies: Bodies, members: Rows[Member], squads: Rows[Squad], unit: int
) -> None:
    """Walk to its own castle without fighting. With no castle, move away."""
    home = squads[members[unit].squad].home_field
    if home == NO_FIELD:
        move_away(routes, sights, bodies, unit)
    else:
        routes[unit].mode, routes[unit].field = Mode.FOLLOW.value, home
        keep_heading(routes[unit], bodies.position[unit])


@helper
def keep_heading(route: Route, here: Position) -> None:
    """With no one point to aim for, aim straight ahead, which settles the choice where ways are equal."""
    route.x, route.y = here.x + route.heading_x * TILE, here.y + route.heading_y * TILE


@helper
def aim_at_own_ground(route: Route, here: Position, every: AllFields, who: Identity, reach: float) -> None:
    """If a trip ends where the unit cannot go, end it at the nearest point that it can, if that is within `reach`."""
    if len(every.maps.has_ground) > 1:
        fields = fields_of(every, map_of(every.maps, who.kind, who.team))
        grid, dx, dy = fields.grid, route.x - here.x, route.y - here.y
        x, y = reachable_point(fields, here.x, here.y, route.x, route.y)
        if (x != route.x or y != route.y) and reach < math.inf:  # the near shore may do, and save a long way round
            share = clear_share(grid, grid.walking_room, here.x, here.y, dx, dy) * _SHORT_OF_WALL
            if (1 - share) * length(dx, dy) <= reach + grid.inset:
                x, y = here.x + dx * share, here.y + dy * share
        if length(x - route.x, y - route.y) <= reach + grid.inset:
            route.x, route.y = x, y


@kernel
def steer(
    routes: Rows[Route], bodies: Bodies, motion: Rows[Motion], rules: Rows[MotionRule], planners: Planners
) -> None:
    """Turn each unit's route into the direction and speed that it wishes to walk at."""
    maps, shared = planners.fields.maps, planners.search
    may_wait = maps.costliest > 0 and shared.progress.strategy == Strategy.ASTAR
    shared.progress.allowance = _ALLOWANCE if may_wait else math.inf
    for number in range(len(maps.has_ground)):
        search = Search(shared.nodes, shared.frontier, shared.progress, landmarks_of(maps, number), shared.trail)
        planner = Planner(fields_of(planners.fields, number), search, planners.rule, planners.clock)
        for i in range(len(routes)):
            if motion[i].present and map_of(maps, bodies.identity[i].kind, bodies.identity[i].team) == number:
                _steer_unit(routes[i], bodies.position[i], motion[i], rules[motion[i].rule].speed, planner)


@helper
def _steer_unit(route: Route, here: Position, walker: Motion, top_speed: float, planner: Planner) -> None:
    grid = planner.fields.grid
    walker.wish_x = walker.wish_y = walker.wish_speed = 0.0
    if route.mode == Mode.STAND or route.pace == 0:
        return
    cell = cell_at(grid, here.x, here.y)
    if grid.blocked[cell]:
        return
    speed = min(top_speed, route.pace) / grid.cost[cell]
    if route.mode == Mode.TRIP:
        _plan_trip(route, here, cell, planner)
    if route.mode == Mode.AWAY:
        _head(route, here.x - route.x, here.y - route.y)
    elif route.mode == Mode.FOLLOW or route.plan == TripPlan.LOST:
        _follow(route, here, cell, planner)
    else:
        to_x, to_y = (route.x, route.y) if route.plan == TripPlan.STRAIGHT else (route.waypoint_x, route.waypoint_y)
        _head(route, to_x - here.x, to_y - here.y)
        speed = min(speed, length(to_x - here.x, to_y - here.y) * planner.clock.rate)
    if route.followed != NO_FIELD and speed > grid.tile * planner.clock.rate:
        speed = _sure_stride(route, here, speed * planner.clock.dt, planner.fields) * planner.clock.rate
    route.planned_from = cell
    if route.heading_x != 0 or route.heading_y != 0:
        walker.wish_x, walker.wish_y, walker.wish_speed = route.heading_x, route.heading_y, speed


@helper
def _sure_stride(route: Route, here: Position, stride: float, fields: Fields) -> float:
    """A heading is chosen for one tile. A longer stride goes only as far as it keeps leading down the field."""
    grid, dx, dy = fields.grid, route.heading_x, route.heading_y
    room = stride * clear_share(grid, grid.walking_room, here.x, here.y, dx * stride, dy * stride)
    sure, left = 0.0, math.inf
    while sure < room:
        ahead = min(sure + grid.tile, room)
        there = distance_down(fields, route.field, here.x + dx * ahead, here.y + dy * ahead)
        if there > left:
            break
        sure, left = ahead, there
    return max(sure, grid.tile)


@helper
def _head(route: Route, dx: float, dy: float) -> None:
    route.heading_x, route.heading_y = direction(dx, dy)
    route.followed = NO_FIELD


@helper
def _follow(route: Route, here: Position, cell: int, planner: Planner) -> None:
    stalled = route.heading_x == 0 and route.heading_y == 0
    if route.field == NO_FIELD:
        _head(route, 0.0, 0.0)
    elif route.followed != route.field or route.planned_from != cell or stalled:
        wish_x, wish_y = direction(route.x - here.x, route.y - here.y)
        route.heading_x, route.heading_y = heading_down(planner.fields, route.field, cell, wish_x, wish_y)
        route.followed = route.field
    if route.mode == Mode.FOLLOW:
        route.plan = TripPlan.NONE.value


@helper
def _plan_trip(route: Route, here: Position, cell: int, planner: Planner) -> None:
    grid, clock = planner.fields.grid, planner.clock
    dx, dy = route.x - here.x, route.y - here.y
    # With no field to fall back on, no way round is too long.
    limit = math.inf if route.field == NO_FIELD else planner.rule.detour
    if dx * dx + dy * dy > limit * limit:
        route.plan, route.replan_tick = TripPlan.LOST.value, 0
        return
    goal = min(max(cell_at(grid, route.x, route.y), 0), len(grid.blocked) - 1)
    if route.plan == TripPlan.STRAIGHT:
        if cell == route.planned_from and goal == route.planned_to and clock.tick < route.replan_tick:
            return
    elif route.plan != TripPlan.NONE and clock.tick < route.replan_tick:
        if route.plan == TripPlan.LOST or cell != cell_at(grid, route.waypoint_x, route.waypoint_y):
            return
    is_same_trip, was_due = (
        route.plan == TripPlan.DETOUR and goal == route.planned_to,
        min(route.replan_tick, clock.tick),
    )
    route.planned_to, route.replan_tick = goal, clock.tick + ticks_in(clock, planner.rule.replan)
    if clear_share(grid, grid.walking_room, here.x, here.y, dx, dy) == 1.0:
        route.plan = TripPlan.STRAIGHT.value
    elif not (is_same_trip and _keeps_waypoint(route, here, cell, planner)):
        _search_way(route, here, cell, limit, planner)
        route.replan_tick = was_due if route.is_waiting else route.replan_tick


@helper
def _search_way(route: Route, here: Position, cell: int, limit: float, planner: Planner) -> None:
    fields, progress = planner.fields, planner.search.progress
    if len(fields.regions) and fields.regions[cell] != fields.regions[route.planned_to]:
        route.plan = TripPlan.LOST.value
    elif limit == math.inf and progress.allowance < 0:
        if route.plan != TripPlan.DETOUR:
            route.waypoint_x, route.waypoint_y, route.obstacle = here.x, here.y, NO_CELL
        route.plan, route.is_waiting = TripPlan.DETOUR.value, True
    else:
        route.plan, progress.expanded = TripPlan.LOST.value, 0
        if find_path(fields.breaching, planner.search, cell, route.planned_to, limit):
            take_detour(route, here, cell, fields.grid, planner.search)
        progress.allowance -= progress.expanded if limit == math.inf else 0


@helper
def take_detour(route: Route, here: Position, cell: int, grid: Grid, search: Search) -> None:
    """Along the path that a search has just found from a cell."""
    route.plan, route.obstacle = TripPlan.DETOUR.value, next_obstacle(grid, search, cell)
    route.waypoint_x, route.waypoint_y = next_waypoint(grid, search, cell, here.x, here.y)


@helper
def _keeps_waypoint(route: Route, here: Position, cell: int, planner: Planner) -> bool:
    """A way that is not the shortest may lead back from partway to the waypoint, and so round in circles."""
    grid, x, y = planner.fields.grid, route.waypoint_x, route.waypoint_y
    if planner.search.progress.strategy == Strategy.ASTAR or cell == cell_at(grid, x, y):
        return False
    return clear_share(grid, grid.walking_room, here.x, here.y, x - here.x, y - here.y) == 1.0


def provide_search(world: World) -> None:
    world.provide(Search, search := search_for(world.get(PathMaps)))
    search.progress.strategy = strategy_named(world.get(GameRules).rules.navigation.strategy)


@plugin.processor()
class Steer(System):
    kernels = (steer,)

    def adopt_rules(self, rules: GameRules) -> None:
        provide_search(self.world)
