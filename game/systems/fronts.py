"""Keeps each team's distance fields to its nearest enemy, which advancing units follow."""

import numpy as np

from ...engine.ecs import Rows, System, World, kernel
from ...engine.space.grid import cell_at, evened
from ...engine.space.search import NO_CELL, UNREACHED, Search, begin, copy_distances, explore, want
from ..maps.path_maps import PathMaps
from ..model.lineup import Lineup
from ..model.rules import GameRules
from .components import NOBODY, Bodies, half_side
from .distance_fields import NO_FIELD, AllFields, EvenCost, Fronts, fields_of, front_field, start_at_enemy
from .health import Health
from .navigation import Mode, Route, TripPlan
from .plugin import Plugin

plugin = Plugin()


@kernel
def chart_fronts(routes: Rows[Route], bodies: Bodies, health: Rows[Health], every: AllFields, search: Search) -> None:
    """Search outward from all of a team's enemies at once, just until every advancing unit of that team is reached."""
    for number in range(len(every.fronts)):
        fields = fields_of(every, number)
        grid = evened(fields.grid, fields.even_cost)
        for team in range(1, len(fields.fronts) + 1):
            begin(grid, search, NO_CELL)
            for i in range(len(routes)):
                route, here = routes[i], bodies.position[i]
                is_advancing = route.field == front_field(team) and (
                    route.mode == Mode.FOLLOW or route.plan == TripPlan.LOST
                )
                if is_advancing and every.maps.of_kind[bodies.identity[i].kind] == number:
                    want(search, cell_at(grid, here.x, here.y))
            if search.progress.wanted == 0:
                continue
            for i in range(len(health)):
                if health[i].present and bodies.identity[i].team != team and bodies.identity[i].team != NOBODY:
                    start_at_enemy(fields, search, bodies.position[i].x, bodies.position[i].y, half_side(bodies, i))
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
        world.provide(EvenCost, np.ones(cells))

    def adopt_rules(self, rules: GameRules) -> None:
        world, count = self.world, len(self.world.get(PathMaps).has_ground)
        self.interval = world.ticks_in(rules.rules.cadence.fronts)
        if len(world[Fronts]) != count:
            fronts = np.full((count, *world[Fronts].shape[1:]), UNREACHED, np.float32)
            fronts[0] = world[Fronts][0]
            world.provide(Fronts, fronts)
