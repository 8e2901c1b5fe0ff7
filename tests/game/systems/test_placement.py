import random

import numpy as np
import pytest
from scipy import ndimage

from crenel.engine.ecs import Kinds
from crenel.engine.space.nearest import tile_regions
from crenel.game import Match, load_rules
from crenel.game.maps.landscape import Landscape
from crenel.game.model.quantities import TILE
from crenel.game.systems.building_ground import has_room
from crenel.game.systems.construction import start_construction
from crenel.game.systems.placement import find_place, place_fault
from crenel.game.systems.wall_lines import plan_walls

BUILDINGS = {
    "hut": {"cost": 50, "health": 100},
    "hall": {"cost": 50, "health": 100, "footprint": 3},
    "tower": {"cost": 50},
}
CASTLE = {"kind": "castle", "team": 1, "at": [20, 20]}
HOME, EAST = (20.5 * TILE, 20.5 * TILE), (50.5 * TILE, 20.5 * TILE)


def number(world, name):
    return world.get(Kinds).numbers[name]


def build(world, name, team=1, near=HOME, toward=EAST):
    if place := find_place(world, number(world, name), team, near, toward):
        assert place_fault(world, number(world, name), team, *place) is None
        start_construction(world, number(world, name), team, *place)
    return place


def with_rock(*tiles):
    return ["".join("#" if (column, row) in tiles else "." for column in range(60)) for row in range(40)]


@pytest.mark.parametrize("side", range(1, 7))
def test_room_and_regions_are_as_scipy_finds(side):
    dice = np.random.default_rng(side)
    for shape in ((1, 1), (4, 30), (25, 18)):
        is_open = dice.random(shape) > 0.4 / side**2
        room = has_room(is_open, side)
        assert (room == ndimage.minimum_filter(is_open, side, mode="constant", origin=side % 2 - 1)).all()
        (ours, count), (theirs, expected) = tile_regions(room), ndimage.label(room)
        assert count == expected == len(set(zip(ours[room], theirs[room], strict=True))) == len(set(ours[room]))
        assert not ours[~room].any()


def test_what_is_armed_faces_the_threat_and_the_rest_stands_behind(arena):
    world = arena(objects=[CASTLE], buildings=BUILDINGS).world
    assert build(world, "tower") == (25, 20)
    assert build(world, "hut") == (17, 20)


def test_it_does_not_build_across_a_ridge(arena):
    world = arena(with_rock(*((23, row) for row in range(40))), [CASTLE], buildings=BUILDINGS).world
    assert build(world, "tower")[0] < 23


@pytest.mark.parametrize("seed", range(3))
def test_a_town_fills_its_ground_and_parts_none_of_it(arena, seed):
    dice = random.Random(seed)
    rocks = {(dice.randrange(60), dice.randrange(40)) for _ in range(150)}
    rocks = {(column, row) for column, row in rocks if max(abs(column - 20), abs(row - 20)) > 2 and row}
    world = arena(with_rock(*rocks), [CASTLE], buildings=BUILDINGS).world
    is_open = np.array([[tile == "." for tile in line] for line in with_rock(*rocks)])
    is_open[19:22, 19:22] = False
    regions, built = ndimage.label(is_open)[1], 0
    while place := build(world, name := dice.choice(["hut", "tower"] + ["hall"] * (built < 2))):
        (column, row), reach, built = place, name == "hall", built + 1
        assert is_open[row - reach - 1 : row + reach + 2, column - reach - 1 : column + reach + 2].all()
        is_open[row - reach : row + reach + 1, column - reach : column + reach + 1] = False
        assert max(abs(column - 20), abs(row - 20)) <= 11 or max(column, row) <= 10  # the castle, or the keep
    assert built > 20
    assert ndimage.label(is_open)[1] == regions


@pytest.mark.parametrize("scenario", ["classic", "four-kings"])
def test_the_seats_of_a_symmetric_map_get_mirrored_places(scenario):
    changes = [f"buildings.{name}={{ cost = 50, footprint = {side} }}" for name, side in (("hut", 1), ("hall", 3))]
    with Match(load_rules(settings=[*changes, "buildings.tower.cost=50"]), scenario) as match:
        world, land = match.world, match.world.get(Landscape)
        height, width = land.tiles.shape
        middle, towns = (width * TILE / 2, height * TILE / 2), set()
        for castle in (site for site in land.sites if site.team):
            home = castle.x, castle.y
            places = [build(world, name, castle.team, home, middle) for name in ["tower", "hut", "hall"] * 3]
            walls = plan_walls(world, number(world, "hut"), None, castle.team, home, middle)
            offsets = [
                tuple(sorted((abs(2 * column + 1 - width), abs(2 * row + 1 - height))))
                for column, row in places + [wall[1:] for wall in walls]
            ]
            towns.add((*offsets[:9], *sorted(offsets[9:])))
            assert walls
        assert len(towns) == 1


PASS = with_rock(*((26, row) for row in range(40) if row != 20))


@pytest.mark.parametrize(
    ("name", "at", "fault"),
    [
        ("hall", (0, 20), "would not fit on the map, which is 60 by 40 tiles"),
        ("hut", (-5, 900), "would not fit on the map"),
        ("hall", (22, 22), "would overlap another building"),
        ("hall", (25, 10), "would stand on ground that cannot be walked on"),
        ("hut", (9, 33), "must be within 320 pixels of a finished building of team 1"),
        ("hut", (26, 20), "would close a way"),
        ("hut", (25, 20), "would close a way"),
        ("hut", (25, 19), None),
        ("hut", (22, 20), None),
    ],
)
def test_a_tile_that_cannot_be_built_on_has_its_reason(arena, name, at, fault):
    world = arena(PASS, [CASTLE], buildings=BUILDINGS).world
    found = place_fault(world, number(world, name), 1, *at)
    assert fault in found if fault else found is None


def test_the_last_tile_beside_a_producer_stays_open(arena):
    ring = {(column, row) for column in range(18, 23) for row in range(18, 23)}
    inside = {(column, row) for column in range(19, 22) for row in range(19, 22)}
    world = arena(with_rock(*ring - inside - {(22, 20)}), [CASTLE], buildings=BUILDINGS).world
    assert place_fault(world, number(world, "hut"), 1, 22, 20).endswith("would shut in the castle at [20, 20]")


def test_a_way_stays_open_for_the_widest_unit(arena):
    wide = with_rock(*((26, row) for row in range(40) if abs(row - 20) > 2))
    units = {"ogre": {"extends": "infantry", "radius": 40}}
    world = arena(wide, [CASTLE], buildings=BUILDINGS).world
    assert place_fault(world, number(world, "hut"), 1, 26, 20) is None
    world = arena(wide, [CASTLE], buildings=BUILDINGS, units=units).world
    assert "would close a way" in place_fault(world, number(world, "hut"), 1, 26, 20)
    assert build(world, "tower") != (25, 20)


def test_walls_stand_across_the_approach_with_a_gap_in_the_middle(arena):
    world = arena(objects=[CASTLE], buildings=BUILDINGS).world
    walls = plan_walls(world, number(world, "hut"), None, 1, HOME, EAST)
    assert sorted(wall[1:] for wall in walls) == [(28, row) for row in range(16, 25) if row != 20]


def test_walls_take_a_narrow_place_that_is_near(arena):
    ridge = with_rock(*((29, row) for row in range(40) if abs(row - 21) > 2))
    world = arena(ridge, [CASTLE], buildings=BUILDINGS).world
    walls = plan_walls(world, number(world, "hut"), None, 1, HOME, EAST)
    assert sorted(wall[1:] for wall in walls) == [(29, row) for row in (19, 21, 22, 23)]


def test_a_gate_lets_walls_close_a_pass(arena):
    ridge = with_rock(*((29, row) for row in range(40) if abs(row - 21) > 2))
    world = arena(ridge, [CASTLE], buildings={**BUILDINGS, "gate": {"cost": 5, "health": 9, "gate": True}}).world
    pieces = plan_walls(world, number(world, "hut"), number(world, "gate"), 1, HOME, EAST)
    assert pieces[0] == (number(world, "gate"), 29, 20)
    assert sorted(piece[1:] for piece in pieces) == [(29, row) for row in range(19, 24)]
    for kind, *tile in pieces:
        assert place_fault(world, kind, 1, *tile) is None
        start_construction(world, kind, 1, *tile)


def test_a_building_does_not_count_as_a_narrow_place(arena):
    world = arena(objects=[CASTLE, {"kind": "hut", "team": 1, "at": [25, 22]}], buildings=BUILDINGS).world
    assert {wall[1] for wall in plan_walls(world, number(world, "hut"), None, 1, HOME, EAST)} == {28}
