"""Maps from a seed: rivers between the territories, hills and woods, and roads from site to site.

All that is drawn for one team is drawn again for the others, turned or mirrored. Only `Random.random` and exactly
rounded arithmetic are used, so a seed gives the same map on every machine.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import combinations
from random import Random

import numpy as np

from ...engine.ecs import Array
from ...engine.errors import unknown
from ...engine.rules import Faults
from .rules import GenerateRule, ObjectRule, ResolvedMap, TerrainRule, rows_of
from .symmetric_grid import SymmetricGrid, grown
from .walking_distances import RowColumn, WalkingDistances, square


class TerrainRole(IntEnum):
    """Each is the terrain of its name, unless the legend says otherwise."""

    grass, road, bridge, ford, forest, water, rock = range(7)


_TILES_PER_SITE = 120
_CLEARING = 3  # tiles of grass round a site
_SIDE_PER_ROOM = 6  # with less, the castles of eight teams may overlap
_RIVER_SHARE = 0.9  # of the water, at most
_RIVER_RADII = (1.5, 1, 0)  # tiles added to each bank of a course that is two wide
_FORD_RADIUS = 3.2
_LONGEST_BRIDGE = 8
_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))
_SPOTS_TRIED = 12  # for each mine, of which the one with most room is taken
_ROAD_COSTS = {"grass": 1, "road": 0.6, "bridge": 0.6, "ford": 2, "forest": 2, "water": 4, "rock": 12}


@dataclass(frozen=True)
class MapGenerator:
    rule: GenerateRule
    legend: Mapping[str, str]
    terrain: Mapping[str, TerrainRule]
    reach: int  # tiles from the middle of the larger building to its edge

    def faults(self) -> Faults:
        for key in sorted(self.legend.keys() - TerrainRole.__members__.keys()):
            yield ("legend", key), unknown("kind of ground", key, TerrainRole.__members__)
        for ground in TerrainRole:
            name, remedy = self.legend.get(ground.name, ground.name), f'name another with legend.{ground.name} = "..."'
            if name not in self.terrain:
                yield ("generate",), f"needs a terrain called {name}; {remedy}"
            elif ground <= TerrainRole.bridge and not self.terrain[name].cost:
                yield ("generate",), f"needs {name} to be open ground; give it a cost, or {remedy}"
        teams, mines, (width, height) = self.rule.teams, self.rule.mines, self.rule.size
        shared = mines - mines % teams
        if teams not in (2, 4, 8):
            yield ("generate", "teams"), f"square tiles are symmetric only for 2, 4 or 8 teams, not {teams}"
        elif mines - shared > 1:
            advice = f"try {shared + 1} or {shared + teams}"
            yield ("generate", "mines"), f"must be a multiple of {teams} teams, or one more for the middle; {advice}"
        elif teams == 8 and width != height:
            yield ("generate", "size"), f"must be square for 8 teams; try [{width}, {width}]"
        elif mines > shared and not width % 2 == height % 2 == 1:
            advice = f"try [{width | 1}, {height | 1}], or mines = {shared}"
            yield ("generate", "size"), f"needs odd sides, to have a middle tile for the odd mine; {advice}"
        elif width * height < (needed := (teams + mines) * _TILES_PER_SITE):
            yield ("generate", "size"), f"{teams} castles and {mines} mines need {needed:,} tiles; enlarge it"
        elif self.rule.room > (most := min(width, height) // _SIDE_PER_ROOM):
            yield ("generate", "room"), f"can be at most {most} on a map of this size; lower it, or enlarge the map"

    @cached_property
    def resolved(self) -> ResolvedMap:
        rule = self.rule
        grid = SymmetricGrid(rule.size[0], rule.size[1], rule.teams, Random(rule.seed))
        castles = self._castles(grid)
        river = self._river(grid, castles[0])
        mines = self._mines(grid, castles, river)
        clearing = grown(grid.marks([*castles, *mines]), self.reach + _CLEARING + 0.5)
        clearing |= grown(grid.marks(castles), rule.room + 0.5)
        tiles = self._terrain(grid, river, clearing)
        tiles[river & grown(clearing, 1)] = TerrainRole.ford
        for site in (*castles, *mines):
            tiles[square(site, max(self.reach, 1))] = TerrainRole.grass
        _lay_roads(grid, tiles, river, _routes(castles, mines, grid.middle))
        _add_ford(grid, tiles, river)
        _fill_pockets(tiles, castles[0])
        objects = [ObjectRule(kind=rule.castle, team=team, at=[x, y]) for team, (y, x) in enumerate(castles, 1)]
        objects += [ObjectRule(kind=rule.mine, at=[x, y]) for y, x in mines]
        symbols = [self.terrain[self.legend.get(role.name, role.name)].symbol for role in TerrainRole]
        return ResolvedMap(rows_of(tiles, symbols), objects)

    def _castles(self, grid: SymmetricGrid) -> list[RowColumn]:
        """Team 1's castle is by the left edge, or the top one of a tall map, and well off every line of symmetry."""
        low, high = {2: (0.15, 0.85), 4: (0.1, 0.25), 8: (0.27, 0.31)}[self.rule.teams]
        along = int(min(grid.shape) * (low + (high - low) * grid.random()))
        inset = max(self.reach + _CLEARING, max(grid.shape) // 14, self.rule.room)
        margin = max(self.reach + 1, self.rule.room)
        along = min(max(along, margin), min(grid.shape) - margin - 1)
        return grid.copies((along, inset) if grid.shape[0] <= grid.shape[1] else (inset, along))

    def _river(self, grid: SymmetricGrid, castle: RowColumn) -> Array:
        """The river follows a noisy border between the territories, and is as wide as the share of water allows."""
        rows, columns = np.indices(grid.shape)
        distance = np.sqrt((rows - castle[0]) ** 2 + (columns - castle[1]) ** 2)
        wander = (grid.noise(17) + 0.5 * grid.noise(7)) * max(grid.shape) * 0.45 / self.rule.teams
        territories = np.argmin(grid.views(distance + wander), axis=0)
        border = np.zeros(grid.shape, bool)
        for edge, owners in ((border, territories), (border.T, territories.T)):
            edge[1:] |= owners[1:] != owners[:-1]
            edge[:-1] |= owners[1:] != owners[:-1]
        border = grid.everywhere(border)
        courses = (grown(border, radius) for radius in _RIVER_RADII)
        budget = _RIVER_SHARE * self.rule.water * border.size
        return next((course for course in courses if course.sum() <= budget), np.zeros_like(border))

    def _mines(self, grid: SymmetricGrid, castles: list[RowColumn], river: Array) -> list[RowColumn]:
        rounds, odd = divmod(self.rule.mines, self.rule.teams)
        mines = [grid.middle] * odd
        margin = self.reach + _CLEARING
        inland = np.zeros(grid.shape, bool)
        inland[margin:-margin, margin:-margin] = True
        inland &= ~grown(grid.marks(castles), self.rule.room)
        for _ in range(rounds):
            sites = [*castles, *mines]
            free = inland & ~grown(grid.marks(sites), 2 * self.reach + 3) & ~grid.seams(self.reach + 1)
            dry = free & ~grown(river, margin)
            choices = next(spots for spots in (dry, free, ~grid.marks(sites) & ~grid.seams(0)) if spots.any())
            candidates = [grid.copies(grid.pick(choices)) for _ in range(_SPOTS_TRIED)]
            mines += max(candidates, key=lambda new: min(_distance2(new[0], other) for other in (*new[1:], *sites)))
        return mines

    def _terrain(self, grid: SymmetricGrid, river: Array, clearing: Array) -> Array:
        """Fill in rock on high ground, mostly at the edges, forest below that, and lakes on low ground."""
        rows, columns = np.indices(grid.shape)
        inward = np.minimum(np.minimum(rows, rows[::-1]), np.minimum(columns, columns[:, ::-1]))
        rim = np.maximum(1 - inward / 7, 0)
        height = grid.shared(grid.noise(10) + 0.4 * grid.noise(4)) + 0.45 * rim * rim
        growth = grid.shared(grid.noise(6) + 0.35 * grid.noise(2.5)) + 0.6 * height
        tiles = np.where(river, TerrainRole.water, TerrainRole.grass)
        banks = grown(river, 2)
        for ground, score, share, barred in (
            (TerrainRole.water, -height, self.rule.water, clearing | banks),
            (TerrainRole.rock, height, self.rule.rock, clearing | banks),
            (TerrainRole.forest, growth, self.rule.forest, clearing),
        ):
            free = (tiles == TerrainRole.grass) & ~barred
            count = min(int(share * tiles.size) - np.count_nonzero(tiles == ground), np.count_nonzero(free))
            if count > 0:
                tiles[free & (score >= np.sort(score[free])[-count])] = ground
        return tiles


def _add_ford(grid: SymmetricGrid, tiles: Array, river: Array) -> None:
    """Add a ford for each team, well away from the other crossings."""
    deep = river & (tiles == TerrainRole.water)
    if (stretches := deep & ~grown(river & ~deep, 2 * _FORD_RADIUS)).any():
        tiles[deep & grown(grid.marks(grid.copies(grid.pick(stretches))), _FORD_RADIUS)] = TerrainRole.ford


def _routes(castles: list[RowColumn], mines: list[RowColumn], middle: RowColumn) -> list[tuple[RowColumn, RowColumn]]:
    """Two sites are joined unless a third is nearer to both, which joins them all. One more route joins two flanks."""
    sites = [*castles, *mines]
    pairs = sorted(combinations(sites, 2), key=lambda pair: _distance2(*pair))
    routes = [
        (one, other)
        for one, other in pairs
        if all(max(_distance2(one, third), _distance2(other, third)) >= _distance2(one, other) for third in sites)
    ]
    territories = {site: min(castles, key=lambda castle: _distance2(castle, site)) for site in sites if site != middle}
    flanks = [
        (one, other)
        for one, other in pairs
        if middle not in (one, other)
        and territories[one] != territories[other]
        and _distance2(middle, ((one[0] + other[0]) // 2, (one[1] + other[1]) // 2)) > (min(middle) // 2) ** 2
    ]
    return routes + flanks[:1]


def _lay_roads(grid: SymmetricGrid, tiles: Array, river: Array, routes: list[tuple[RowColumn, RowColumn]]) -> None:
    """Each road takes the cheapest way, so it skirts hills, crosses water where it is narrow, and joins others."""
    bumps = 1 + 1.2 * grid.noise(5)
    joined: set[frozenset[RowColumn]] = set()
    for one, other in routes:
        if frozenset((one, other)) in joined:
            continue
        joined.update(map(frozenset, zip(grid.copies(one), grid.copies(other), strict=True)))
        costs = np.array([_ROAD_COSTS[ground.name] for ground in TerrainRole])[tiles] * bumps
        banks = grown(tiles == TerrainRole.water, 1.5) & (tiles == TerrainRole.grass)
        costs[banks] *= 2  # or a road's edge would be in the water
        if grid.middle not in (one, other):  # or every road would lead there, and none would need a bridge
            costs[square(grid.middle, min(grid.middle) // 3)] *= 6
        paved = np.zeros(tiles.shape, bool)
        for row, column in _path_down(WalkingDistances(costs).walk(other), one, river & (tiles == TerrainRole.water)):
            if tiles[row, column] not in (TerrainRole.road, TerrainRole.bridge):
                paved[row : row + 2, column : column + 2] = True
        paved = grid.everywhere(paved)
        wet = river & np.isin(tiles, (TerrainRole.water, TerrainRole.bridge, TerrainRole.ford))
        tiles[paved & wet & (tiles == TerrainRole.water)] = TerrainRole.bridge
        tiles[paved & ~wet] = TerrainRole.road


def _path_down(field: Array, spot: RowColumn, water: Array) -> list[RowColumn]:
    """The way from a spot to where a distance field starts. It crosses water squarely, as bridges look best."""
    way, padded = [spot], np.pad(field, 1, constant_values=np.inf)
    while field[way[-1]] > 0:
        row, column = way[-1]
        down, right = (step - 1 for step in divmod(int(padded[row : row + 3, column : column + 3].argmin()), 3))
        spans = [_bridge(water, way[-1], step) for step in _SIDES] if water[row + down, column + right] else []
        gains = [span for span in spans if span and field[span[-1]] < field[row + down, column + right]]
        way += min(gains, key=len, default=[(row + down, column + right)])
    return way


def _bridge(water: Array, spot: RowColumn, step: RowColumn) -> list[RowColumn]:
    """The tiles straight on from a spot, over water and onto the far bank. There are none if that is too far."""
    span = []
    for count in range(1, _LONGEST_BRIDGE + 2):
        row, column = spot[0] + count * step[0], spot[1] + count * step[1]
        if not (0 <= row < water.shape[0] and 0 <= column < water.shape[1]):
            break
        span.append((row, column))
        if not water[row, column] and count > 1:
            return span
    return []


def _fill_pockets(tiles: Array, start: RowColumn) -> None:
    """Ground that no unit could reach becomes rock."""
    walkable = ~np.isin(tiles, (TerrainRole.water, TerrainRole.rock))
    tiles[walkable & np.isinf(WalkingDistances(walkable).walk(start))] = TerrainRole.rock


def _distance2(one: RowColumn, other: RowColumn) -> int:
    """The square of the distance, which is exact."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2
