"""Keeps each team's distance fields to its nearest enemy, which advancing units follow."""

import math
from typing import NewType

import numpy as np

from ...engine.ecs import Array, Rows, System, World, kernel
from ...engine.space.grid import cell_at, direction, squared_length
from ...engine.space.search import NO_CELL, UNREACHED, Search, begin, copy_distances, explore, want
from ..maps.path_maps import PathMaps, map_of
from ..model.lineup import Lineup
from ..model.rules import GameRules
from .advance_goals import AdvanceGoals, sample_goals, start_at_goals
from .components import Bodies
from .distance_fields import NO_FIELD, AllFields, Fronts, distance_down, fields_of, front_field, grid_under
from .navigation import Mode, Route, TripPlan, keep_heading
from .picture import Picture
from .plugin import Plugin

plugin = Plugin()

GoalSample = NewType("GoalSample", Array)
"""Scratch space: the (x, y) of some of a team's enemies."""

_SAMPLE = 64


@kernel
def chart_fronts(routes: Rows[Route], bodies: Bodies, goals: AdvanceGoals, every: AllFields, search: Search) -> bool:
    """Search outward from all of a team's enemies at once, just until every advancing unit of that team is reached.

    True says that some unit has no way to any.
    """
    is_any_cut_off = False
    for mobility in range(len(every.fronts)):
        for team in range(1, every.fronts.shape[1] + 1):
            number = mobility + every.maps.first_of_team[team]
            fields = fields_of(every, number)
            grid = grid_under(fields, front_field(team))
            begin(grid, search, NO_CELL)
            for i in range(len(routes)):
                route, here = routes[i], bodies.position[i]
                is_advancing = route.field == front_field(team) and (
                    route.mode == Mode.FOLLOW or route.plan == TripPlan.LOST
                )
                if is_advancing and every.maps.of_kind[bodies.identity[i].kind] == mobility:
                    want(search, cell_at(grid, here.x, here.y))
            if search.progress.wanted == 0 or not every.maps.has_ground[number]:
                continue
            start_at_goals(goals, fields, search, team)
            is_any_cut_off |= not explore(grid, search, NO_CELL, UNREACHED)
            copy_distances(search, fields.fronts[team - 1])
    for i in range(len(routes)):
        # With several path maps, a heading to a site may also be one that a unit took on another.
        if routes[i].followed < NO_FIELD or len(every.fronts) > 1:
            routes[i].followed = NO_FIELD
    return is_any_cut_off


@kernel
def head_for_enemies(
    routes: Rows[Route], bodies: Bodies, picture: Picture, every: AllFields, sample: GoalSample
) -> None:
    """An advancing unit keeps its heading where its front does not reach. Turn that toward the nearest enemy."""
    for team in range(1, every.fronts.shape[1] + 1):
        known = sample_goals(picture, team, sample)
        for i in range(len(routes)):
            route, here = routes[i], bodies.position[i]
            if route.mode != Mode.FOLLOW or route.field != front_field(team):
                continue
            fields, nearest = fields_of(every, map_of(every.maps, bodies.identity[i].kind, team)), math.inf
            for goal in range(known if distance_down(fields, route.field, here.x, here.y) == UNREACHED else 0):
                dx, dy = sample[goal, 0] - here.x, sample[goal, 1] - here.y
                if squared_length(dx, dy) < nearest:
                    nearest, (route.heading_x, route.heading_y) = squared_length(dx, dy), direction(dx, dy)
                    keep_heading(route, here)


@plugin.processor()
class ChartFronts(System):
    kernels = (chart_fronts,)
    called = (head_for_enemies,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        cells = world.get(PathMaps).grids.cost.shape[1]
        world.provide(Fronts, np.full((1, world.get(Lineup).teams, cells), UNREACHED, np.float32), saved=True)
        world.provide(GoalSample, np.zeros((_SAMPLE, 2)))

    def adopt_rules(self, rules: GameRules) -> None:
        world, count = self.world, len(self.world.get(PathMaps).landmark_units)
        self.interval = world.ticks_in(rules.rules.cadence.fronts)
        if len(world[Fronts]) != count:
            fronts = np.full((count, *world[Fronts].shape[1:]), UNREACHED, np.float32)
            fronts[0] = world[Fronts][0]
            world.provide(Fronts, fronts)

    def run_python(self, count: int) -> None:
        self.world.call(head_for_enemies)
