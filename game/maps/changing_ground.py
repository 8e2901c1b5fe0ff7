"""The path maps of one match once its buildings have come or gone: its own copies, which follow each change.

Grids change at once. Regions, fields and landmarks take turns to catch up, as far as a tick's allowance of work goes.
That is counted in cells and not in time, so every machine plays the same match.
"""

from collections.abc import Sequence
from copy import copy, deepcopy
from typing import Self

import numpy as np

from ...engine.ecs import Array, blank
from ...engine.space.grid import Grid, Grids, build_grid, grid_of
from ...engine.space.heuristics import LANDMARK_COUNT
from ...engine.space.landmarks import measure_landmark
from ...engine.space.mending import GAVE_UP, MendingSpace, mend_field, new_mending_space
from ...engine.space.nearest import flood_regions
from ...engine.space.pathfinding import spread_from
from ...engine.space.search import Search, new_search
from .footprints import Footprint, Occupant, Painting, layout_of, occupy, paint
from .landscape import Landscape, rings_round, travel_between
from .path_maps import DEAREST_BREACH, PathMaps, breaching_grid, is_cut_off, lead_near_site, mobilities
from .rules import RulesWithMaps

MOST_NEW_SITES = 64

_ALLOWANCE = 80_000  # cells of a search, after which a tick starts no more work
_MENDING_COST = 3  # cells of a search that take as long as mending one
_FLOODING_COST = 1 / 4
_MOST_REMEMBERED = 64  # changes. A field that has missed more is made anew
_MOST_SPARE_CELLS = 64_000_000
_REGION_JOBS = 2  # a path map's first jobs. The others are its fields


class MendingTools:
    """Scratch space and views of the grids, which are no part of a snapshot."""

    def __init__(self, maps: PathMaps, search: Search) -> None:
        cells = maps.grids.cost.shape[1]
        self.search = search
        self.space: MendingSpace = new_mending_space(cells)
        self.stack = np.empty(cells, np.int64)
        self.breaching: list[Grid] = [breaching_grid(maps, number) for number in range(len(maps.mobility))]


def compile_mending(landscape: Landscape) -> None:
    """Have the kernels ready, so that the first change does not wait for them."""
    maps, footprints, occupants = landscape.path_maps, blank(Footprint, 0), blank(Occupant, 0).reshape(0, 0)
    grid, field, space = landscape.grid, np.zeros(0, np.float32), new_mending_space(0)
    occupy.entry((occupants, footprints, footprints))
    paint.entry((maps, 0, Painting(np.zeros((0, 0), np.uint8), np.zeros(0), occupants, 0, 0), footprints))
    mend_field.entry((grid, field, 0.0, 0.0, 0.0, np.zeros((0, 4), np.int64), space))
    measure_landmark.entry(
        (
            grid,
            new_search(build_grid(np.ones((1, 1)), np.zeros((1, 1), bool), 1)),
            0,
            maps.landmark_distances[0],
            0,
            0.0,
        )
    )


def _with_rows_to_spare(fields: Array, copies: int, new_sites: int) -> Array:
    """Copies of [path map, site, cell], one after another, with room for up to so many new sites."""
    count, sites, cells = fields.shape
    spare = min(_MOST_SPARE_CELLS // (copies * count * cells) + 1, new_sites)
    grown = np.zeros((copies, count, sites + spare, cells), np.float32)
    grown[:, :, :sites] = fields
    return grown.reshape(copies * count, sites + spare, cells)


class ChangingGround:
    """It has a path map for each alliance and mobility, since one side's gate is another's wall."""

    def __init__(self, rules: RulesWithMaps, landscape: Landscape, alliances: Sequence[int], first: Array) -> None:
        """`alliances` has each team's number, and `first` the `Footprint` of each of the landscape's buildings."""
        start, sides = landscape.path_maps, max(alliances) + 1
        self._landscape, self._mobilities = landscape, mobilities(rules)
        self._terrain = np.array([rules.terrain_costs(one.movement) for one in self._mobilities])
        self._tiles = np.ascontiguousarray(landscape.tiles, np.uint8)
        count = len(self._mobilities)
        self._new_sites = MOST_NEW_SITES * any(kind.is_site and kind.can_be_built for kind in rules.buildings.values())

        def for_each_side(array: Array) -> Array:
            return np.concatenate([array] * sides)

        grids = start.grids._replace(**{key: for_each_side(getattr(start.grids, key)) for key in Grids._fields[1:]})
        costs = self._terrain[:, np.flatnonzero(np.bincount(landscape.tiles.ravel()))]
        cheapest = costs.min(axis=1, where=costs > 0, initial=np.inf)  # which a building may have covered
        np.minimum(grids.cheapest, for_each_side(cheapest), out=grids.cheapest)
        self._maps = start._replace(
            first_of_team=np.array(alliances, np.int64) * count,
            mobility=for_each_side(start.mobility),
            grids=grids,
            breach_blocked=grids.blocked.copy(),
            breach_exits=grids.exits.copy(),
            even_costs=np.ones_like(grids.cost),
            fields=_with_rows_to_spare(start.fields, sides, self._new_sites),
            landmark_distances=np.zeros(start.landmark_distances.shape, np.int32),
            regions=for_each_side(start.regions),
            breach_regions=for_each_side(start.regions),
            has_ground=for_each_side(start.has_ground),
            costliest=float(self._terrain.max() + DEAREST_BREACH),
        )
        self._occupants = blank(Occupant, landscape.tiles.size).reshape(landscape.tiles.shape)
        solid = first.copy()  # as the landscape's grids have them
        solid["alliance"], solid["is_gate"], solid["toll"] = 0, False, np.inf
        self._layout = layout_of(solid)
        self._boxes = np.zeros((0, 4), np.int64)  # of the last changes
        self._missed = np.zeros((count * sides, _REGION_JOBS + len(start.sites)), np.int64)  # changes, for each job
        self._may_be_cut_off = np.repeat(self._maps.mobility[:, None] > 0, len(start.sites), axis=1)
        self._rings = rings_round(landscape.grid, start.sites)
        self._turn = 0
        self._landmarks_left = count * (LANDMARK_COUNT + 1) if start.landmark_distances.size else 0

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        fields, twin = self._maps.fields, copy(self)
        memo[id(fields)] = _with_rows_to_spare(fields[:, : len(self._maps.sites)], 1, self._new_sites)
        vars(twin).update(deepcopy(vars(self), memo))
        return twin

    def warm_up(self) -> None:
        """Do ahead of time what would hold up the first ticks after a change."""
        self._maps.landmark_distances.fill(0)
        for costs, mobility in zip(self._terrain, self._mobilities, strict=True):
            self._landscape.bare_grid(tuple(costs), mobility.width)

    @property
    def maps(self) -> PathMaps:
        grids = self._maps.grids
        first = grid_of(grids, 0)
        first = first._replace(cheapest=float(first.cheapest), inset=float(first.inset), shift=float(first.shift))
        return self._maps._replace(grids=grids._replace(first=first))

    @property
    def occupants(self) -> Array:
        return self._occupants

    @property
    def is_behind(self) -> bool:
        return bool(self._landmarks_left or self._missed.any())

    def follow(self, footprints: Array) -> Array:
        """Change the grids to suit the buildings that now stand. Returns a footprint for each square that changed."""
        before, self._layout, maps = self._layout, layout_of(footprints), self._maps
        squares = {one[:3] for one in before ^ self._layout}
        changed = np.array([(*one, 0, False, 0.0, 0) for one in sorted(squares)], footprints.dtype)
        occupy.unchecked(self._occupants, changed, footprints)
        for number, mobility in enumerate(maps.mobility.tolist()):
            if not maps.flies[mobility]:
                side, width = number // len(self._mobilities), self._mobilities[mobility].width
                what = Painting(self._tiles, self._terrain[mobility], self._occupants, side, width)
                self._missed[number, :_REGION_JOBS] += paint.unchecked(maps, number, what, changed)
                self._missed[number, _REGION_JOBS:] += len(changed)
        reach = changed["side"] // 2 + max(one.width for one in self._mobilities) // 2
        middles = np.stack([changed["line"], changed["column"]], axis=1) + 1
        boxes = np.hstack([middles - reach[:, None], middles + reach[:, None]]).astype(np.int64)
        self._boxes = np.concatenate([self._boxes, boxes])[-_MOST_REMEMBERED:]
        return changed

    def add_site(self, x: float, y: float, half_side: float) -> None:
        """Give a new castle or mine a field on each path map."""
        maps, number = self._maps, len(self._maps.sites)
        fields = maps.fields if number < maps.fields.shape[1] else _with_rows_to_spare(maps.fields, 1, MOST_NEW_SITES)
        fields[:, number] = np.inf
        self._maps = maps._replace(sites=np.vstack([maps.sites, (x, y, half_side)]), fields=fields)
        self._rings = rings_round(maps.grids.first, self._maps.sites)
        self._missed = np.pad(self._missed, ((0, 0), (0, 1)), constant_values=_MOST_REMEMBERED + 1)
        self._may_be_cut_off = np.pad(self._may_be_cut_off, ((0, 0), (0, 1)))

    def catch_up(self, tools: MendingTools, allowance: float = _ALLOWANCE) -> None:
        """Do the jobs that are due, from where the last call stopped."""
        for job in sorted(np.flatnonzero(self._missed).tolist(), key=lambda job: job < self._turn):
            if allowance <= 0:
                return
            number, part = divmod(job, self._missed.shape[1])
            is_field = part >= _REGION_JOBS
            allowance -= (
                self._mend(tools, number, part - _REGION_JOBS) if is_field else self._flood(tools, number, part)
            )
            self._missed[number, part], self._turn = 0, job + 1
        while self._landmarks_left and allowance > 0:
            allowance -= self._measure_landmark(tools)

    def travel(self, owners: Array) -> Array:
        """[site, site]. From a castle it is the way for its team, in `owners`, and from others the least for any."""
        maps, count = self._maps, len(self._mobilities)
        ways = travel_between(maps.fields[::count], self._rings)
        # Until a new site's field is made, it counts as lying in a straight line, and not as out of reach.
        is_unknown = np.isinf(ways) & (self._missed[::count, None, _REGION_JOBS:] > _MOST_REMEMBERED)
        apart = maps.sites[:, None, :2] - maps.sites[:, :2]
        ways = np.where(is_unknown, np.sqrt((apart * apart).sum(axis=2)), ways)
        sides = maps.first_of_team[owners] // count
        return np.where(sides[:, None] > 0, ways[sides, np.arange(len(sides))], ways[1:].min(axis=0))

    def _flood(self, tools: MendingTools, number: int, is_breaching: int) -> float:
        maps = self._maps
        grid = tools.breaching[number] if is_breaching else grid_of(maps.grids, number)
        regions = (maps.breach_regions if is_breaching else maps.regions)[number]
        regions[:] = 0
        flood_regions.unchecked(grid.blocked, grid.stride, regions, tools.stack)
        return len(regions) * _FLOODING_COST

    def _mend(self, tools: MendingTools, number: int, site: int) -> float:
        maps, missed = self._maps, self._missed.item(number, _REGION_JOBS + site)
        grid, field, square = tools.breaching[number], maps.fields[number, site], maps.sites[site].tolist()
        leads_near = maps.mobility.item(number) > 0
        if missed <= _MOST_REMEMBERED and not self._may_be_cut_off[number, site]:
            work = mend_field.unchecked(grid, field, *square, self._boxes[-missed:], tools.space)
            if work != GAVE_UP and not (leads_near and is_cut_off(grid, field)):
                return work * _MENDING_COST
        spread_from.unchecked(grid, tools.search, *square, field)
        self._may_be_cut_off[number, site] = leads_near and lead_near_site(grid, tools.search, field, *square[:2])
        return len(field)

    def _measure_landmark(self, tools: MendingTools) -> float:
        """Distances over bare terrain are never too great, whatever is built or razed. Until measured, they are 0."""
        self._landmarks_left -= 1
        mobility, landmark = divmod(self._landmarks_left, LANDMARK_COUNT + 1)
        start, one = self._landscape.path_maps, self._mobilities[mobility]
        grid = self._landscape.bare_grid(tuple(self._terrain[mobility]), one.width)  # which is a turn's work at first
        if landmark < LANDMARK_COUNT and start.landmark_units[mobility]:
            cell = int((start.landmark_distances[mobility, :, landmark] == 0).argmax())
            table, unit = self._maps.landmark_distances[mobility], start.landmark_units.item(mobility)
            measure_landmark.unchecked(grid, tools.search, cell, table, landmark, unit)
        return len(grid.cost)
