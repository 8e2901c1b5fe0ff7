import itertools
import math

import pytest

MINES = [{"kind": "mine", "at": [50, 10]}, {"kind": "mine", "at": [8, 30]}]
WALL = ["." * 30 + ("." if row == 20 else "#") + "." * 29 for row in range(40)]


@pytest.mark.parametrize(("symbol", "cost"), [(".", 1), ("=", 0.75), ("T", 1.8)])
def test_terrain_divides_speed_by_its_cost(arena, symbol, cost):
    field = arena([symbol * 60] * 40, MINES)
    (walker,) = field.spawn("cavalry", 1, (10, 10), order="take_mine", target=field.find("mine")[0])
    field.run(1)
    start = field.tile(walker)
    field.run(4)
    assert math.dist(start, field.tile(walker)) * 32 == pytest.approx(
        4 * field.match.rules.units["cavalry"].speed / cost
    )


def test_units_on_one_spot_push_apart(arena):
    field = arena()
    units = field.spawn("infantry", 1, (20, 20), 12)
    field.run(5)
    assert min(math.dist(field.tile(a), field.tile(b)) for a, b in itertools.combinations(units, 2)) * 32 > 15


@pytest.mark.parametrize("kind", ["infantry", "archer", "cavalry"])
def test_forty_units_pass_a_one_tile_gap(arena, kind):
    field = arena(WALL, MINES)
    units = field.spawn(kind, 1, (24, 28), 40, order="take_mine", target=field.find("mine")[0])
    for _ in range(900):
        field.run(0.1)
        assert not field.anyone_in_a_wall()
    assert all(math.dist(field.tile(unit), (50, 10)) * 32 < 200 for unit in units)


def test_two_columns_of_friends_pass_through_one_gap_both_ways(arena):
    field = arena(WALL, MINES)
    east, west = field.find("mine")
    eastbound = field.spawn("infantry", 1, (25, 20), 20, order="take_mine", target=east)
    westbound = field.spawn("infantry", 1, (35, 20), 20, order="take_mine", target=west)
    field.run(70)
    assert all(field.tile(unit)[0] > 32 for unit in eastbound)
    assert all(field.tile(unit)[0] < 28 for unit in westbound)


def test_buildings_block(arena):
    field = arena(objects=[*MINES, {"kind": "castle", "team": 1, "at": [30, 10]}])
    (walker,) = field.spawn("cavalry", 1, (22, 10), order="take_mine", target=field.find("mine")[0])
    for _ in range(120):
        field.run(0.1)
        assert max(abs(a - b) for a, b in zip(field.tile(walker), (30, 10), strict=True)) > 1.5
    assert field.tile(walker)[0] > 43


@pytest.mark.parametrize(("tick_rate", "speed"), [(1, 72), (10, 700)])
def test_a_stride_may_be_longer_than_a_tile(arena, tick_rate, speed):
    field = arena(objects=MINES, rules={"tick_rate": tick_rate}, units={"cavalry": {"speed": speed}})
    (walker,) = field.spawn("cavalry", 1, (2, 10), order="take_mine", target=field.find("mine")[0])
    field.match.step(6)
    start = field.tile(walker)
    field.match.step(8)
    assert math.dist(start, field.tile(walker)) * 32 == pytest.approx(8 * speed / tick_rate)
