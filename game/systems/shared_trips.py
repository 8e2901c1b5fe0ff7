"""Units that have one goal share one search, when there is no time in a tick for a search each.

A* is slow where buildings have risen, since its landmarks know only the terrain.
"""

from ...engine.ecs import Rows, helper, kernel, ticks_in
from ...engine.space.grid import cell_at
from ...engine.space.search import NO_CELL, UNREACHED, begin, distance_to, explore, start_from, want
from ..maps.path_maps import map_of
from .components import Bodies
from .distance_fields import fields_of
from .ground import ChangedGroundSystem
from .navigation import Planners, Route, TripPlan, take_detour
from .plugin import Plugin

plugin = Plugin()

_ALLOWANCE = 60_000  # cells, after which a tick starts no more searches
_NO_ROW = -1


@kernel
def share_trips(routes: Rows[Route], bodies: Bodies, planners: Planners) -> None:
    """Plan the trips that `steer` has put off. The goal of the unit that has waited longest comes first."""
    search, maps, clock, spent = planners.search, planners.fields.maps, planners.clock, 0
    first = _longest_waiting(routes)
    while first != _NO_ROW and spent < _ALLOWANCE:
        number, goal = map_of(maps, bodies.identity[first].kind, bodies.identity[first].team), routes[first].planned_to
        fields = fields_of(planners.fields, number)
        begin(fields.breaching, search, NO_CELL)
        start_from(search, goal, 0.0)
        for i in range(len(routes)):
            if routes[i].is_waiting and routes[i].planned_to == goal:
                if map_of(maps, bodies.identity[i].kind, bodies.identity[i].team) == number:
                    want(search, routes[i].planned_from)
        explore(fields.breaching, search, NO_CELL, UNREACHED)
        for i in range(len(routes)):
            route, who, here = routes[i], bodies.identity[i], bodies.position[i]
            if route.is_waiting and route.planned_to == goal and map_of(maps, who.kind, who.team) == number:
                route.is_waiting, route.replan_tick = False, clock.tick + ticks_in(clock, planners.rule.replan)
                route.plan, cell = TripPlan.LOST.value, cell_at(fields.grid, here.x, here.y)
                if distance_to(search, cell) < UNREACHED:
                    take_detour(route, here, cell, fields.grid, search)
        first, spent = _longest_waiting(routes), spent + search.progress.expanded + len(routes)
    for i in range(len(routes) if first != _NO_ROW else 0):
        routes[i].is_waiting = False  # each asks again, if it still needs to


@helper
def _longest_waiting(routes: Rows[Route]) -> int:
    found = _NO_ROW
    for i in range(len(routes)):
        if routes[i].is_waiting and (found == _NO_ROW or routes[i].replan_tick < routes[found].replan_tick):
            found = i
    return found


@plugin.processor()
class ShareTrips(ChangedGroundSystem):
    work = (share_trips,)
