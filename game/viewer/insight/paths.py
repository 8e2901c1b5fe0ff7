"""Predicting a unit's path, by walking a copy of it with the simulation's own steering.

The copy walks alone, and its goal stands still. So a path leaves out only pushing, and what is yet to be decided.
"""

import inspect
import math
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array, Clock, Rows, blank, helper, kernel, tabulate
from ....engine.space.grid import length
from ....engine.space.search import NO_CELL, UNREACHED, begin, copy_distances, explore
from ....engine.space.sliding import slide
from ....engine.space.strategies import strategy_named
from ...maps.path_maps import PathMaps, map_of, search_for
from ...match.stage import Stage
from ...model.frame import Figure, Frame
from ...model.quantities import TILE
from ...systems.components import NOBODY, Alliances, Bodies, CanBeNeutral, Identity, Position, Shape
from ...systems.distance_fields import (
    NO_FIELD,
    AllFields,
    Fronts,
    distance_down,
    fields_of,
    front_field,
    grid_under,
    start_at_enemy,
)
from ...systems.movement import Motion, MotionRule
from ...systems.navigation import Mode, NavigationRule, Planners, Route, TripPlan, steer
from .frame_ground import FrameGround

_STRIDE = 10.0  # pixels between two points of a path
_RATE = 4.0  # strides a second, by which the copy replans about as often as a unit does
_MOST_STRIDES = 1200
_MOST_STALLED = 60  # strides without getting nearer, after which the copy has arrived

_steer = helper(inspect.unwrap(steer))


class SimulatedUnit(NamedTuple):
    """The components that steering needs, with one row each."""

    routes: Rows[Route]
    bodies: Bodies
    motion: Rows[Motion]
    rules: Rows[MotionRule]


@kernel
def trace_path(unit: SimulatedUnit, planners: Planners, figure: Figure, radius: float, points: Array) -> int:
    """Fill `points` with the path of `figure` until it gets no nearer to its goal, and return how many there are."""
    fields = fields_of(planners.fields, map_of(planners.fields.maps, figure.kind, figure.team))
    unit.bodies.identity[0].kind, unit.bodies.identity[0].team = figure.kind, figure.team
    route, here, walker, grid = unit.routes[0], unit.bodies.position[0], unit.motion[0], fields.grid
    here.x, here.y, route.x, route.y = figure.x, figure.y, figure.goal_x, figure.goal_y
    route.mode, route.field, route.plan, route.followed = figure.gait, figure.field, TripPlan.NONE.value, NO_FIELD
    # With no one point to aim for, a unit's goal is a tile ahead of it.
    presses_on = route.mode == Mode.FOLLOW and length(route.x - here.x, route.y - here.y) < 1.5 * grid.tile
    nearest, count, was_direct = math.inf, 1, False
    for step in range(len(points)):
        points[step] = complex(here.x, here.y)
        _steer(unit.routes, unit.bodies, unit.motion, unit.rules, planners)
        is_direct = route.field == NO_FIELD or (route.mode == Mode.TRIP and route.plan != TripPlan.LOST)
        left = length(route.x - here.x, route.y - here.y)
        left = left if is_direct else distance_down(fields, route.field, here.x, here.y)
        if left < nearest or is_direct != was_direct:
            nearest, count, was_direct = left, step + 1, is_direct
        if walker.wish_speed == 0 or step > count + _MOST_STALLED:
            break
        stride = min(walker.wish_speed / _RATE, _STRIDE)
        here.x, here.y = slide(grid, here.x, here.y, walker.wish_x * stride, walker.wish_y * stride, radius)
        if presses_on:
            route.x, route.y = here.x + walker.wish_x * grid.tile, here.y + walker.wish_y * grid.tile
        planners.clock.tick += 1
    return count


@kernel
def fill_front_field(planners: Planners, number: int, team: int, enemies: Rows[Figure], halves: Array) -> None:
    """Fill a team's front on one path map, from its enemies. `halves` has half the side of each kind."""
    fields, search = fields_of(planners.fields, number), planners.search
    grid = grid_under(fields, front_field(team))
    begin(grid, search, NO_CELL)
    for i in range(len(enemies)):
        start_at_enemy(fields, search, float(enemies[i].x), float(enemies[i].y), halves[enemies[i].kind])
    explore(grid, search, NO_CELL, UNREACHED)
    copy_distances(search, fields.fronts[team - 1])


def is_under_way(figures: Array) -> Array:
    return (figures["gait"] == Mode.FOLLOW) | (figures["gait"] == Mode.TRIP)


class PathPredictor:
    def __init__(self, stage: Stage) -> None:
        rules, maps = stage.rules, stage.landscape.path_maps
        kinds = [rules.kind(name) for name in stage.kinds]
        self._radii = [float(getattr(kind, "radius", 0)) for kind in kinds]
        self._halves = np.array([getattr(kind, "footprint", 0) * TILE / 2 for kind in kinds], np.float64)
        self._is_mortal = np.array([bool(kind.health) for kind in kinds])
        self._cadence = rules.rules.cadence.fronts
        self._front_periods: dict[tuple[int, int], float] = {}  # the period that each path map's and team's is from
        self._points = np.zeros(_MOST_STRIDES, np.complex128)

        self._stage, self._ground = stage, FrameGround(stage)
        self._plan_on(maps)
        bodies = Bodies(
            blank(Identity, 1),
            blank(Position, 1),
            blank(Shape, 1),
            Alliances(np.zeros(1, np.int64)),
            CanBeNeutral(np.zeros(1, bool)),
        )
        self._unit = unit = SimulatedUnit(blank(Route, 1), bodies, blank(Motion, 1), blank(MotionRule, 1))
        unit.motion[0].present = True
        unit.routes[0].pace = unit.rules[0].speed = math.inf

    def _plan_on(self, maps: PathMaps) -> None:
        rule, shape = self._stage.rules.rules.navigation, self._stage.landscape.path_maps.grids.cost.shape
        fronts = Fronts(np.zeros((shape[0], len(self._stage.generals), shape[1]), np.float32))
        clock, search = blank(Clock, 1)[0], search_for(maps)
        clock.rate, search.progress.strategy = _RATE, strategy_named(rule.strategy)
        self._planners = Planners(AllFields(maps, fronts), search, tabulate(NavigationRule, [rule])[0], clock)
        self.forget()

    def compile(self) -> None:
        """Compile the kernels now, so that the first path does not wait for that."""
        trace_path.entry((self._unit, self._planners, blank(Figure, 1)[0], 0.0, self._points))
        fill_front_field.entry((self._planners, 0, 1, blank(Figure, 0), self._halves))

    def forget(self) -> None:
        self._front_periods.clear()

    def path(self, frame: Frame, index: int) -> Array:
        """Points as x + yj, from one of the frame's figures on. For one that is going nowhere, there are none."""
        figure = frame.figures[index]
        if not is_under_way(figure):
            return self._points[:0]
        if self._ground.follow(frame):
            self._plan_on(self._ground.maps)
        figure = figure.copy()
        figure["field"] = self._ground.field_for(figure)
        team, period, alliances = int(figure["team"]), frame.seconds // self._cadence, self._ground.alliances
        number = int(map_of(self._planners.fields.maps, figure["kind"], team))
        if figure["field"] < NO_FIELD and self._front_periods.get((number, team)) != period:
            self._front_periods[number, team], teams = period, frame.figures["team"]
            is_enemy = (
                (alliances[teams] != alliances[team]) & (teams != NOBODY) & self._is_mortal[frame.figures["kind"]]
            )
            enemies = frame.figures.compress(is_enemy & ~np.isin(frame.figures["id"], self._ground.walls))
            fill_front_field.unchecked(self._planners, number, team, enemies, self._halves)
        count = trace_path.unchecked(self._unit, self._planners, figure, self._radii[figure["kind"]], self._points)
        return self._points[:count].copy()
