"""The ground follows the buildings: a new one blocks its tiles, and one that is gone can be walked over.

Matches share their landscape's path maps. A match gets its own at the first change, or from the start if it has walls.
"""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from ...engine.ecs import Kernel, Record, Rows, System, World, blank, kernel
from ...engine.space.grid import MOST_ROOM, Grid, cell_at, grid_of
from ...engine.space.nearest import leave_wall
from ...engine.space.search import Search
from ..maps.changing_ground import ChangingGround, MendingTools, compile_mending
from ..maps.footprints import Footprint, Occupant
from ..maps.landscape import Landscape
from ..maps.path_maps import PathMaps, map_of
from ..model.lineup import Lineup
from ..model.quantities import TILE
from ..model.rules import GameRules
from .components import Alliances, Bodies, Identity, Position
from .distance_fields import NO_FIELD
from .footprints import GroundVersion, Occupants, OnNewBuildings, Walls
from .navigation import Route, provide_search
from .obstacles import (
    BreachingRule,
    KnownBuilding,
    first_footprints,
    footprints_of,
    keep_joined,
    standing_buildings,
    walls_among,
)
from .plugin import Plugin

plugin = Plugin()
plugin.settings("breaching")(BreachingRule)

_BUILDINGS_DIFFER, _IS_BEHIND = 1, 2
_COPIED_AHEAD = range(2_000_000, 200_000_000)  # distances. Fewer fit in a tick, and more would waste too much memory


class GroundStatus(Record):
    is_behind: bool  # some fields have yet to catch up
    has_news: bool  # for the generals: the sites or their fields have changed


@kernel
def watch_buildings(known: Rows[KnownBuilding], bodies: Bodies, status: GroundStatus) -> int:
    """Ask for Python if a building is gone, or has moved or changed, or if there is mending left to do."""
    for i in range(len(known)):
        was = known[i]
        who, where = bodies.identity[was.row], bodies.position[was.row]
        if who.id != was.id or who.kind != was.kind or where.x != was.x or where.y != was.y:
            return _BUILDINGS_DIFFER
        if was.minds_team and who.team != was.team:
            return _BUILDINGS_DIFFER
    return _IS_BEHIND if status.is_behind else 0


@kernel
def make_way(routes: Rows[Route], bodies: Bodies, maps: PathMaps, changed: Rows[Footprint]) -> None:
    """Move units out of new buildings, and have those near a change plan their trips afresh."""
    for i in range(len(routes)):
        who, here = bodies.identity[i], bodies.position[i]
        if not (who.is_unit and here.present):
            continue
        number, routes[i].followed = map_of(maps, who.kind, who.team), NO_FIELD
        grid = grid_of(maps.grids, number)
        if maps.has_ground[number] and grid.blocked[cell_at(grid, here.x, here.y)]:
            here.x, here.y = leave_wall(grid, here.x, here.y)
        for j in range(len(changed) if routes[i].replan_tick else 0):
            if max(abs(here.x / TILE - changed[j].column), abs(here.y / TILE - changed[j].line)) < MOST_ROOM:
                routes[i].replan_tick = 0
                break


def may_change(world: World) -> bool:
    """Whether the rules let a building rise, or fall and leave the match going on."""
    rules, landscape = world.get(GameRules), world.get(Landscape)
    if landscape.has_barriers or any(kind.can_be_built for kind in rules.buildings.values()):
        return True
    mortal = [at for at in (*landscape.sites, *landscape.other_buildings) if rules.buildings[at.kind].health]
    castles = {at.team for at in mortal if rules.buildings[at.kind].vital}
    return len(mortal) > len(castles) or (len(mortal) > 0 and world.get(Lineup).teams > 2)


def lay_ground_afresh(world: World) -> None:
    """Under new rules, work out all of it from the buildings that stand, without waiting for later ticks."""
    world[FollowBuildings].start(has_changed=world[ChangingGround] is not None)


@plugin.processor()
class FollowBuildings(System):
    kernels = (watch_buildings,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._tools: MendingTools | None = None
        self._spare: ChangingGround | None = None  # made ahead of the first change, where that would hold up a tick
        world.provide(FollowBuildings, self)
        world.provide(ChangingGround, None, saved=True)
        world.provide(KnownBuilding, None, saved=True)
        world.provide(GroundStatus, blank(GroundStatus, 1), saved=True)
        world.provide(GroundVersion, 0, saved=True)
        world.provide(Walls, np.zeros(0, bool), saved=True)
        world.provide(Footprint, blank(Footprint, 0))  # those that have just come or gone
        world.provide(OnNewBuildings, lambda: None)

    def adopt_rules(self, rules: GameRules) -> None:
        self._spare = None
        if self.world[KnownBuilding] is None:
            self.start(has_changed=False)
            self.world.provide(OnNewBuildings, self.follow)
        self._publish()
        if may_change(self.world):
            compile_mending(self.world.get(Landscape))
            keep_joined.entry((self.world[Grid], blank(Footprint, 0), np.zeros(0, bool)))
            self.world.bind(make_way)
            maps = self.world.get(PathMaps)
            copied = (maps.fields.size + maps.landmark_distances.size) * len(self.world[Alliances])
            if self.world[ChangingGround] is None and copied in _COPIED_AHEAD:
                self._spare = self._new_ground()
                self._spare.warm_up()

    def add_site(self, row: int, half_side: float) -> None:
        """Give the castle or mine in a row the next field."""
        world = self.world
        world.get(ChangingGround).add_site(world[Position]["x"].item(row), world[Position]["y"].item(row), half_side)
        world.provide(PathMaps, world.get(ChangingGround).maps)
        world[GroundStatus]["is_behind"] = True

    def start(self, has_changed: bool) -> None:
        world, landscape = self.world, self.world.get(Landscape)
        self._spare = None
        later_sites = world[ChangingGround].maps.sites[len(landscape.sites) :] if world[ChangingGround] else ()
        world.provide(ChangingGround, None)
        world.provide(Walls, np.zeros(0, bool))
        if has_changed or landscape.has_barriers or self._buildings_differ():
            self.follow()
            for square in later_sites:
                world.get(ChangingGround).add_site(*square)
            self._publish()
            self._catch_up(math.inf)
        else:
            world.provide(KnownBuilding, standing_buildings(world))

    def run_python(self, count: int) -> None:
        is_first = self.world[ChangingGround] is None
        if count == _BUILDINGS_DIFFER:
            self.follow()
        if not is_first:  # making the copies is work enough for one tick
            self._catch_up()

    def follow(self) -> None:
        """Make the grids suit the buildings that stand."""
        world, rules, known = self.world, self.world.get(GameRules), standing_buildings(self.world)
        if world[ChangingGround] is None:
            world.provide(ChangingGround, self._spare or self._new_ground())
            self._publish()
        footprints = footprints_of(rules, world[Alliances], known)
        footprints["row"] = known["row"]
        world.provide(Footprint, world.get(ChangingGround).follow(footprints))
        world.call(make_way)
        walls = known["row"][walls_among(rules, world[Grid], footprints, known["kind"])]
        world.provide(Walls, np.bincount(walls).astype(bool))
        world.provide(KnownBuilding, known)
        world.provide(GroundVersion, world[GroundVersion] + 1)
        world[GroundStatus][0] = True, True

    def _new_ground(self) -> ChangingGround:
        rules, landscape, alliances = self.world.get(GameRules), self.world.get(Landscape), self.world[Alliances]
        first = first_footprints(rules, alliances, landscape)
        return ChangingGround(rules, landscape, alliances.tolist(), first)  # pyright: ignore[reportArgumentType]

    def _catch_up(self, *allowance: float) -> None:
        world, ground = self.world, self.world.get(ChangingGround)
        self._tools = self._tools or MendingTools(ground.maps, world[Search])
        ground.catch_up(self._tools, *allowance)
        world[Route]["followed"] = NO_FIELD
        world[GroundStatus][0] = ground.is_behind, True

    def _buildings_differ(self) -> bool:
        """Whether one has gone since the last tick began."""
        known = self.world[KnownBuilding]
        return known is not None and (self.world[Identity]["id"][known["row"]] != known["id"]).any()

    def _publish(self) -> None:
        world, ground = self.world, self.world[ChangingGround]
        self._tools = None
        world.provide(Occupants, Occupants(ground.occupants if ground else blank(Occupant, 0).reshape(0, 0)))
        if ground:
            world.provide(PathMaps, maps := ground.maps)
            world.provide(Grid, maps.grids.first)
            provide_search(world)


@kernel
def has_ground_changed(maps: PathMaps) -> bool:
    return maps.costliest > 0


class ChangedGroundSystem(System):
    """It has `work` only on changed ground. Unless the rules can change that, it is compiled on first use."""

    work: ClassVar[Sequence[Kernel[..., None]]]

    def adopt_rules(self, rules: GameRules) -> None:
        self.kernels = self.work if may_change(self.world) else (has_ground_changed,)

    def run_python(self, count: int) -> None:
        for step in self.work:
            self.world.call(step)
