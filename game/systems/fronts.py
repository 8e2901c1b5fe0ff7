"""Keeps each team's distance fields to its nearest enemy, which advancing units follow."""

import numpy as np

from ...engine.ecs import Rows, System, World, kernel
from ...engine.space.grid import cell_at
from ...engine.space.search import NO_CELL, UNREACHED, Search, begin, copy_distances, explore, want
from ..maps.path_maps import PathMaps
from ..model.lineup import Lineup
from ..model.rules import GameRules
from .advance_goals import AdvanceGoals, start_at_goals
from .components import Bodies
from .distance_fields import NO_FIELD, AllFields, Fronts, fields_of, front_field, grid_under
from .navigation import Mode, Route, TripPlan
from .plugin import Plugin

plugin = Plugin()


@kernel
def chart_fronts(routes: Rows[Route], bodies: Bodies, goals: AdvanceGoals, every: AllFields, search: Search) -> None:
    """Search outward from all of a team's enemies at once, just until every advancing unit of that team is reached."""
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
            explore(grid, search, NO_CELL, UNREACHED)
            copy_distances(search, fields.fronts[team - 1])
    for i in range(len(routes)):
        # With several path maps, a heading to a site may also be one that a unit took on another.
        if routes[i].followed < NO_FIELD or len(every.fronts) > 1:
            routes[i].followed = NO_FIELD


@plugin.processor()
class ChartFronts(System):
    kernels = (chart_fronts,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        cells = world.get(PathMaps).grids.cost.shape[1]
        world.provide(Fronts, np.full((1, world.get(Lineup).teams, cells), UNREACHED, np.float32), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, count = self.world, len(self.world.get(PathMaps).landmark_units)
        self.interval = world.ticks_in(rules.rules.cadence.fronts)
        if len(world[Fronts]) != count:
            fronts = np.full((count, *world[Fronts].shape[1:]), UNREACHED, np.float32)
            fronts[0] = world[Fronts][0]
            world.provide(Fronts, fronts)
