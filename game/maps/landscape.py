"""A map as a match begins on it: the tiles, where buildings stand, and the ways to castles and mines."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...engine.ecs import Array
from ...engine.errors import InputError
from ...engine.space.grid import Grid, build_grid
from ...engine.space.heuristics import LANDMARK_COUNT
from ...engine.space.landmarks import find_landmarks
from ...engine.space.nearest import find_regions
from ...engine.space.pathfinding import spread_from
from ...engine.space.search import new_search
from ..model.placed_building import PlacedBuilding, square
from ..model.quantities import MOST_TEAMS, TILE
from .path_maps import Mobility, PathMap, PathMaps, lead_near_site, mobilities, stack_path_maps
from .rules import LONGEST_SIDE, MOST_FIELD_CELLS, MapRule, RulesWithMaps
from .works import RingBuilding, place_works


@dataclass(frozen=True)
class Landscape:
    """Matches share it, so it is never changed or copied."""

    tiles: Array  # [row, column] of positions in the rules' terrain
    grid: Grid  # for units of no movement class that fit a tile, as are `fields` and `travel`
    path_maps: PathMaps
    sites: list[PlacedBuilding]  # castles and mines
    other_buildings: list[PlacedBuilding]
    fields: Array  # [site, cell]
    travel: Array  # [site, site]
    has_barriers: bool  # gates, or buildings that an army may need to break through
    _bare_grids: dict[object, Grid] = field(default_factory=dict, compare=False, repr=False)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def bare_grid(self, terrain_costs: tuple[float, ...], width: int) -> Grid:
        """The grid with no buildings on it."""
        if (key := (terrain_costs, width)) not in self._bare_grids:
            self._bare_grids[key] = _see_through_grid(np.array(terrain_costs)[self.tiles], width)
        return self._bare_grids[key]


def tiles_and_places(
    rules: RulesWithMaps, scenario_name: str, map_name: str, teams: int, stretch: float
) -> tuple[Array, list[PlacedBuilding]]:
    """The ground, and the map's buildings followed by the scenario's works. A deposit among those is nobody's."""
    scenario, game_map = rules.scenarios[scenario_name], rules.maps[map_name]
    tiles = _stretched(game_map.tiles(rules.terrain), stretch)
    places = places_on(game_map, teams, stretch) if scenario.objects else []
    castles = [place for place in places if place.team and rules.buildings[place.kind].is_site]
    sides = {name: rule.footprint for name, rule in rules.buildings.items()}
    deposits = {name for name, rule in rules.buildings.items() if rule.deposit}
    wanted = [
        RingBuilding(name, rule, castle, number, sides[rule.kind], sides[castle.kind], rule.kind not in deposits)
        for name, rule in scenario.works.items()
        for castle in castles
        if castle.team in (rule.teams or [castle.team])
        for number in range(rule.count)
    ]
    return tiles, places + place_works(wanted, walking_cost(rules, tiles, places), map_name)


def survey_land(rules: RulesWithMaps, tiles: Array, places: list[PlacedBuilding]) -> Landscape:
    sites = [place for place in places if rules.buildings[place.kind].is_site]
    if len(sites) * tiles.size > MOST_FIELD_CELLS:
        raise InputError(f"with so many units, tiles times castles and mines is past the limit of {MOST_FIELD_CELLS:,}")
    wanted = mobilities(rules)
    if len(wanted) > 1 and len(wanted) * (len(sites) + LANDMARK_COUNT) * tiles.size > MOST_FIELD_CELLS:
        raise InputError(
            f"this map is too large for {len(wanted)} pairs of movement class and width: those times tiles times "
            f"({LANDMARK_COUNT} + castles and mines) is past the limit of {MOST_FIELD_CELLS:,}"
        )
    maps = [_path_map(rules, tiles, places, sites, mobility) for mobility in wanted]
    squares = np.array([(site.x, site.y, rules.buildings[site.kind].half_side) for site in sites]).reshape(-1, 3)
    stacked, grid = stack_path_maps(rules, maps, squares), maps[0].grid
    others = [place for place in places if not rules.buildings[place.kind].is_site]
    travel, has_barriers = (
        travel_between(stacked.fields, rings_round(grid, squares))[0],
        _has_barriers(rules, tiles, places, stacked),
    )
    return Landscape(tiles, grid, stacked, sites, others, stacked.fields[0], travel, has_barriers)


def rings_round(grid: Grid, sites: Array) -> Array:
    """[site, place]: the cells beside each, some more than once. `sites` has x, y and half the side of each."""
    rows, columns = len(grid.cost) // grid.stride, grid.stride
    reaches = (sites[:, 2:] // TILE).astype(np.int64) + 1
    along = np.minimum(np.arange(2 * reaches.max(initial=0) + 1), 2 * reaches) - reaches
    across = np.broadcast_to(reaches, along.shape)
    right = np.hstack([along, along, -across, across]) + (sites[:, :1] // TILE).astype(np.int64) + 1
    down = np.hstack([-across, across, along, along]) + (sites[:, 1:2] // TILE).astype(np.int64) + 1
    return down.clip(0, rows - 1) * columns + right.clip(0, columns - 1)


def travel_between(fields: Array, rings: Array) -> Array:
    """[path map, site, site]: the walk from beside one to the other."""
    return fields[:, : len(rings), rings].min(axis=3).transpose(0, 2, 1).astype(np.float64, order="C")


def places_on(game_map: MapRule, teams: int = MOST_TEAMS, stretch: float = 1) -> list[PlacedBuilding]:
    """Where a map's buildings stand in a match of so many teams."""
    return [
        PlacedBuilding(thing.kind, thing.team or 0, *(int((at + 0.5) * stretch) for at in thing.at))
        for thing in game_map.objects
        if (thing.team or 0) <= teams
    ]


def walking_cost(
    rules: RulesWithMaps, tiles: Array, places: list[PlacedBuilding], movement: str | None = None
) -> Array:
    """[row, column]: the cost of crossing each tile, or 0 where terrain or a building blocks."""
    cost = np.array(rules.terrain_costs(movement))[tiles]
    for place in () if rules.flies(movement) else places:
        square(cost, place, rules.buildings[place.kind].footprint)[:] = 0
    return cost


def stretched_sides(size: Iterable[int], stretch: float) -> list[int]:
    sides = [math.ceil(side * stretch) for side in size]
    if max(sides) > LONGEST_SIDE:
        raise InputError(f"to hold so many units, this map would pass the limit of {LONGEST_SIDE:,} tiles a side")
    return sides


def _stretched(tiles: Array, stretch: float) -> Array:
    picks = []
    for old, new in zip(tiles.shape, stretched_sides(tiles.shape, stretch), strict=True):
        # The far half mirrors the near one, so that rounding cannot spoil a symmetric map.
        near = (2 * np.arange(new) + 1) * old // (2 * new)
        picks.append(np.where(2 * np.arange(new) < new, near, old - 1 - near[::-1]))
    return _rounded(tiles[np.ix_(*picks)], int(stretch / 2))


def _rounded(tiles: Array, reach: int) -> Array:
    """Wear down the stair steps that stretching leaves: each tile takes the terrain that is commonest around it."""
    if not reach:
        return tiles
    terrains = np.unique(tiles)
    votes = (tiles == terrains[:, None, None]).astype(np.int32)
    for axis in (1, 2, 1, 2):
        padded = np.pad(votes, [(reach, reach) if side == axis else (0, 0) for side in range(3)], mode="edge")
        votes = sliding_window_view(padded, 2 * reach + 1, axis).sum(-1, np.int32)
    return terrains[votes.argmax(0)]


def _path_map(
    rules: RulesWithMaps, tiles: Array, places: list[PlacedBuilding], sites: list[PlacedBuilding], mobility: Mobility
) -> PathMap:
    opaque = np.array([terrain.opaque for terrain in rules.terrain.values()])[tiles]
    grid = build_grid(walking_cost(rules, tiles, places, mobility.movement), opaque, TILE, mobility.width)
    search, fields = new_search(grid), np.empty((len(sites), len(grid.cost)), np.float32)
    for distances, site in zip(fields, sites, strict=True):
        spread_from.unchecked(grid, search, site.x, site.y, rules.buildings[site.kind].half_side, distances)
        if mobility != Mobility():
            lead_near_site(grid, search, distances, site.x, site.y)
    return PathMap(grid, find_landmarks(grid), fields)


def _see_through_grid(cost: Array, width: int) -> Grid:
    return build_grid(cost, np.zeros(cost.shape, bool), TILE, width)


def _has_barriers(rules: RulesWithMaps, tiles: Array, places: list[PlacedBuilding], maps: PathMaps) -> bool:
    """Whether there are gates or walls, or other buildings whose fall would join two regions."""
    kinds = [rules.buildings[place.kind] for place in places]
    if any(kind.gate or (kind.is_plain and kind.health) for kind in kinds):
        return True
    lasting = [place for place, kind in zip(places, kinds, strict=True) if not kind.health]
    for (movement, width), regions in zip(mobilities(rules), maps.regions, strict=True):
        numbers = np.flatnonzero(np.bincount(regions))[1:]  # each is a cell of its region
        if len(numbers) > 1:
            razed = find_regions(_see_through_grid(walking_cost(rules, tiles, lasting, movement), width))
            if len(np.unique(razed[numbers])) < len(numbers):
                return True
    return False
