"""Deposits: how far each is from every team's nearest drop-off, and their removal when they run out."""

import math
from typing import Annotated, NamedTuple, NewType

import numpy as np

from ...engine.ecs import (
    Array,
    Clock,
    Picked,
    Record,
    Rows,
    System,
    Trait,
    World,
    blank,
    helper,
    kernel,
    random_signed,
    ticks_in,
)
from ...engine.space.grid import Grid, center_of, grid_of
from ...engine.space.pathfinding import cells_around, start_around
from ...engine.space.search import NO_CELL, Search, begin, distance_to, explore, parent_of
from ..maps.path_maps import PathMaps, map_of
from ..model.frame import EventKind
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .components import NOBODY, Bodies, Construction, Identity, Team, gap_to_point, half_side
from .events import report
from .plugin import Plugin
from .worker_rules import DepositRule, GatherRates, WorkersRule, Workplace, worker_tables

plugin = Plugin()

DepositRows = NewType("DepositRows", Array)
"""The row of each deposit, as of the last survey."""
SurveyedRules = NewType("SurveyedRules", object)
"""All of the rules that the last survey depended on."""


@plugin.trait("deposit", DepositRule)
class Deposit(Trait):
    taken: Annotated[float, "How much has been gathered from it."]
    number: Annotated[int, "Its place among the deposits, as of the last survey."]


class Haul(Record):
    """The way from a deposit to a team's nearest drop-off. There is one for each path map, team and deposit."""

    distance: float  # pixels of walking, or infinity
    deposit_id: int
    drop_row: int
    drop_id: int


class LastSurvey(Record):
    is_valid: bool
    buildings: float  # a digest of them


class DepositColumns(NamedTuple):
    bodies: Bodies
    deposits: Rows[Deposit]
    unfinished: Rows[Construction]
    places: Rows[Workplace]
    rows: DepositRows
    hauls: Rows[Haul]
    maps: PathMaps
    rule: WorkersRule


@helper
def haul_of(columns: DepositColumns, kind: int, team: int, number: int) -> Haul:
    return columns.hauls[(columns.maps.of_kind[kind] * SIDES + team) * len(columns.rows) + number]


@helper
def amount_left(columns: DepositColumns, row: int) -> float:
    return columns.places[columns.bodies.identity[row].kind].amount - columns.deposits[row].taken


@helper
def is_drop_off(columns: DepositColumns, row: int, team: int, resources: int) -> bool:
    """Whether a team can bring any of some resources, which are bits, to the entity in a row."""
    who = columns.bodies.identity[row]
    return who.team == team and columns.places[who.kind].takes & resources != 0 and not columns.unfinished[row].present


@kernel
def have_buildings_changed(columns: DepositColumns, last: LastSurvey, clock: Clock) -> bool:
    """At intervals, say whether any has come, gone or been finished, or a drop-off has changed hands."""
    if last.is_valid and clock.tick % ticks_in(clock, columns.rule.interval) != 0:
        return False
    digest = 0.0
    for i in range(len(columns.bodies.identity)):
        who = columns.bodies.identity[i]
        if who.present and not who.is_unit:
            is_drop_off = columns.places[who.kind].takes != 0 and not columns.unfinished[i].present
            digest += random_signed(who.id, who.team * is_drop_off, int(columns.deposits[i].present), 0)
    has_changed = digest != last.buildings or not last.is_valid
    last.is_valid, last.buildings = True, digest
    return has_changed


@kernel
def find_hauls(columns: DepositColumns, search: Search, sources: Picked, kind: int, team: int, resources: int) -> None:
    """Spread a search from a team's drop-offs for some resources, and fill in the hauls of their deposits."""
    bodies, grid, count = columns.bodies, grid_of(columns.maps.grids, map_of(columns.maps, kind, team)), 0
    begin(grid, search, NO_CELL)
    for i in range(len(bodies.identity)):
        if is_drop_off(columns, i, team, resources):
            start_around(grid, search, bodies.position[i].x, bodies.position[i].y, half_side(bodies, i))
            sources[count], count = i, count + 1
    explore(grid, search, NO_CELL, columns.rule.farthest)
    for number in range(len(columns.rows)):
        row = columns.rows[number]
        who = bodies.identity[row]
        is_open = (who.team == NOBODY or who.team == team) and resources >> columns.places[who.kind].resource & 1
        end = _nearest_cell(bodies, grid, search, row) if is_open else NO_CELL
        if end == NO_CELL:
            continue
        haul, start, least = haul_of(columns, kind, team, number), end, math.inf
        while parent_of(grid, search, start) != NO_CELL:
            start = parent_of(grid, search, start)
        haul.distance, haul.deposit_id = distance_to(search, end) - distance_to(search, start), who.id
        x, y = center_of(grid, start)
        for source in range(count):
            apart = gap_to_point(bodies, sources[source], x, y, 0.0)
            if apart < least:
                least, haul.drop_row, haul.drop_id = apart, sources[source], bodies.identity[sources[source]].id


@helper
def _nearest_cell(bodies: Bodies, grid: Grid, search: Search, row: int) -> int:
    """Of the cells beside a building, the one to which the search found the shortest way, or `NO_CELL`."""
    top, left, bottom, right = cells_around(
        grid, bodies.position[row].x, bodies.position[row].y, half_side(bodies, row)
    )
    nearest, least = NO_CELL, math.inf
    for line in range(top, bottom + 1):
        for cell in range(line * grid.stride + left, line * grid.stride + right + 1):
            if distance_to(search, cell) < least:
                nearest, least = cell, distance_to(search, cell)
    return nearest


@kernel
def list_exhausted(columns: DepositColumns, exhausted: Picked) -> int:
    """List the deposits that have nothing left."""
    count = 0
    for number in range(len(columns.rows)):
        row = columns.rows[number]
        if columns.deposits[row].present and amount_left(columns, row) <= 0:
            exhausted[count], count = row, count + 1
    return count


def has_gatherers(rules: GameRules) -> bool:
    return any(unit.gather for unit in rules.units.values())


@plugin.processor()
class SurveyDeposits(System):
    kernels = (have_buildings_changed,)
    called = (find_hauls,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(SurveyedRules, None, saved=True)
        self._forget()

    def adopt_rules(self, rules: GameRules) -> None:
        world, tables = self.world, worker_tables(rules)
        for key, table in tables.items():
            world.provide(key, table)
        arrays = tables[Workplace], tables[GatherRates], world.get(PathMaps).of_kind
        now = rules.rules.workers.farthest, *(array.tobytes() for array in arrays)
        if now != world[SurveyedRules]:  # a snapshot brings its own survey
            world.provide(SurveyedRules, now)
            self._forget()

    def is_needed(self) -> bool:
        return has_gatherers(self.world.get(GameRules))

    def run_python(self, count: int) -> None:
        world, maps = self.world, self.world.get(PathMaps)
        rows = np.flatnonzero(world[Deposit]["present"])
        world[Deposit]["number"][rows] = range(len(rows))
        world.provide(DepositRows, rows)
        world.provide(Haul, blank(Haul, (maps.of_kind.max() + 1) * SIDES * len(rows)))
        world[Haul]["distance"] = math.inf
        gatherers = {maps.of_kind.item(kind): kind for kind in np.flatnonzero(world[GatherRates].any(1)).tolist()}
        for team in np.flatnonzero(world[Team]["alive"]).tolist():
            for resources in self._sharing_drop_offs(team, rows):
                for kind in gatherers.values():
                    world.call(find_hauls, kind, team, resources)

    def _sharing_drop_offs(self, team: int, deposits: Array) -> list[int]:
        """The resources that lie on the map, as bits, in groups that a team brings to the same buildings."""
        who, places, groups = self.world[Identity], self.world[Workplace], dict[bytes, int]()
        takes = places["takes"][who["kind"][(who["team"] == team) & ~who["is_unit"]]]
        for resource in np.unique(places["resource"][who["kind"][deposits]]).tolist():
            if (taking := takes >> resource & 1).any():
                groups[taking.tobytes()] = groups.get(taking.tobytes(), 0) | 1 << resource
        return list(groups.values())

    def _forget(self) -> None:
        self.world.provide(LastSurvey, blank(LastSurvey, 1), saved=True)
        self.world.provide(DepositRows, np.zeros(0, np.int64), saved=True)
        self.world.provide(Haul, blank(Haul, 0), saved=True)


@plugin.processor()
class RemoveDeposits(System):
    kernels = (list_exhausted,)

    def is_needed(self) -> bool:
        return has_gatherers(self.world.get(GameRules))

    def run_python(self, count: int) -> None:
        rows = self.world.picked(count)
        report(self.world, EventKind.EXHAUSTED, rows)
        self.world.tables[Identity].delete(rows)
