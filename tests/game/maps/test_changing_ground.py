"""Whatever is built and razed, the mended path maps are those that would be made from nothing."""

import math

import numpy as np
import pytest

from crenel.engine.ecs import blank
from crenel.engine.space.grid import STEP_X, STEP_Y, build_grid, grid_of
from crenel.engine.space.nearest import find_regions
from crenel.engine.space.pathfinding import spread_from
from crenel.game import load_rules
from crenel.game.maps.changing_ground import ChangingGround, MendingTools
from crenel.game.maps.footprints import Footprint
from crenel.game.maps.landscape import survey_land
from crenel.game.maps.path_maps import breaching_grid, landmarks_of, lead_near_site, mobilities, search_for
from crenel.game.model.placed_building import PlacedBuilding, square
from crenel.game.model.quantities import TILE
from crenel.game.systems.obstacles import first_footprints

ALLIANCES = [0, 1, 2]
SETTINGS = [
    "movements.flying={ others = 1, flies = true }",
    'units.griffin={ extends = "cavalry", movement = "flying" }',
    'units.ram={ extends = "infantry", radius = 24 }',
    'units.giant={ extends = "infantry", radius = 40 }',
]


@pytest.fixture(scope="module")
def rules():
    return load_rules(settings=SETTINGS)


def random_ground(rules, random, shape):
    names = list(rules.terrain)
    kinds = [names.index(name) for name in ("grass", "forest", "road", "rock")]
    tiles = random.choice(kinds, shape, p=[0.86, 0.08, 0.04, 0.02]).astype(np.uint8)
    places = [PlacedBuilding("castle", 1, 2, 2), PlacedBuilding("mine", 0, shape[1] - 1, shape[0] - 4)]
    landscape = survey_land(rules, tiles, places)
    first = first_footprints(rules, np.array(ALLIANCES), landscape)
    return landscape, ChangingGround(rules, landscape, ALLIANCES, first), first


def change(random, standing, shape):
    """Raze a building, or build one or a line of them."""
    if len(standing) and random.random() < 0.4:
        return np.delete(standing, random.integers(len(standing)))
    new = blank(Footprint, random.choice([1, 1, 9]))
    along, new["side"] = np.arange(len(new)), random.choice([1, 3]) if len(new) == 1 else 1
    down, right = random.integers(0, 2, 2)
    new["line"] = (random.integers(shape[0]) + down * along) % shape[0]
    new["column"] = (random.integers(shape[1]) + right * along) % shape[1]
    new["alliance"], new["is_gate"] = random.integers(3), random.random() < 0.2
    new["toll"] = random.choice([3, 50, math.inf])
    return np.concatenate([standing, new]).view(new.dtype)


def tile_costs(rules, landscape, standing, mobility, alliance, breaching):
    terrain = np.array(rules.terrain_costs(mobility.movement))[landscape.tiles]
    cost = terrain.copy()
    for one in () if rules.flies(mobility.movement) else standing:
        is_friends, place = one.alliance == alliance != 0, PlacedBuilding("", 0, one.column, one.line)
        is_open = one.is_gate if is_friends else breaching and one.toll < math.inf
        square(cost, place, one.side)[:] = square(terrain, place, one.side) * is_open
    return cost


def same_partition(one, other):
    pairs = set(zip(one.tolist(), other.tolist(), strict=True))
    return len(pairs) == len(set(one.tolist())) == len(set(other.tolist())) and ((one == 0) == (other == 0)).all()


def check(rules, landscape, maps, standing):
    search, opaque = search_for(maps), np.zeros(landscape.tiles.shape, bool)
    for number in range(len(maps.mobility)):
        alliance, which = divmod(number, len(maps.flies))
        mobility, grid, breaching = mobilities(rules)[which], grid_of(maps.grids, number), breaching_grid(maps, number)
        walked, breached = (
            build_grid(tile_costs(rules, landscape, standing, mobility, alliance, way), opaque, TILE, mobility.width)
            for way in (False, True)
        )
        for part in ("blocked", "exits", "walking_room"):
            assert np.array_equal(getattr(grid, part), getattr(walked, part)), part
        assert mobility.width > 1 or np.array_equal(grid.even_room, walked.even_room)  # a mean may round otherwise
        assert np.allclose(grid.cost[~grid.blocked], walked.cost[~grid.blocked])
        assert np.array_equal(breaching.blocked, breached.blocked)
        assert np.array_equal(breaching.exits, walked.exits | breached.exits & 0x55)
        assert same_partition(maps.regions[number], find_regions(walked))
        assert same_partition(maps.breach_regions[number], find_regions(breached))
        for field, site in zip(maps.fields[number], maps.sites.tolist(), strict=False):
            fresh = np.empty_like(field)
            spread_from(breaching._replace(even_room=grid.even_room * 0), search, *site, fresh)
            if which:
                lead_near_site(breaching, search, fresh, *site[:2])
            assert np.allclose(field, fresh, rtol=1e-5, atol=0.5)
        check_landmarks(breaching, landmarks_of(maps, number))


def check_landmarks(grid, landmarks):
    """No step changes a landmark's distance by more than it costs, so no bound is too high."""
    for heading in range(8):
        cells = np.flatnonzero(grid.exits >> heading & 1)
        ahead = cells + STEP_Y[heading] * grid.stride + STEP_X[heading]
        cost = (grid.cost[cells] + grid.cost[ahead]) / 2 * TILE * math.hypot(STEP_X[heading], STEP_Y[heading])
        differences = np.abs(landmarks.distances[cells] - landmarks.distances[ahead]).max(axis=1, initial=0)
        assert (differences * landmarks.unit <= cost + 1e-3).all()


@pytest.mark.parametrize("seed", range(4))
def test_mended_maps_equal_new_ones(rules, seed):
    random, shape = np.random.default_rng(seed), [(14, 18), (70, 60)][seed % 2]
    landscape, ground, standing = random_ground(rules, random, shape)
    shared = [np.copy(part) for part in (*landscape.grid, landscape.path_maps.fields)]
    tools = MendingTools(ground.maps, search_for(ground.maps))
    for number in range(1, 41):
        ground.follow(standing := change(random, standing, shape))
        if number == 15:
            ground.add_site(9.5 * TILE, 5.5 * TILE, 1.5 * TILE)
        ground.catch_up(tools, random.choice([1, 3000, 30_000]))
        if number % 8 == 0:
            ground.catch_up(tools, math.inf)
            assert not ground.is_behind
            check(rules, landscape, ground.maps, standing)
    assert ground.maps.landmark_distances.max(axis=1).all()
    assert all(map(np.array_equal, shared, (*landscape.grid, landscape.path_maps.fields)))


def test_landmarks_never_mislead_while_they_are_measured(rules):
    _, ground, first = random_ground(rules, np.random.default_rng(1), (14, 18))
    ground.follow(first[:0])
    tools = MendingTools(ground.maps, search_for(ground.maps))
    while ground.is_behind:
        check_landmarks(breaching_grid(ground.maps, 0), landmarks_of(ground.maps, 0))
        ground.catch_up(tools, 1000)
