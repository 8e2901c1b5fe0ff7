import math

import numpy as np

MINE = [{"kind": "mine", "at": [56, 20]}]


def send(field, *groups):
    units = [field.spawn(kind, 1, at, count) for kind, at, count in groups]
    field.match.order([unit for group in units for unit in group], "take_mine", field.find("mine")[0])
    return units


def column(field, units):
    return np.mean([field.tile(unit)[0] for unit in units])


def test_a_squad_gathers_before_it_sets_out(arena):
    field = arena(objects=MINE)
    ahead, behind = send(field, ("cavalry", (20, 20), 3), ("infantry", (12, 20), 3))
    field.run(4)
    assert column(field, ahead) < 21.5
    assert column(field, behind) > 15
    field.run(10)
    assert column(field, ahead) > 23


def test_a_squad_marches_together_with_melee_in_front(arena):
    field = arena(objects=MINE)
    archers, foot, horse = send(field, ("archer", (12, 20), 5), ("infantry", (10, 20), 5), ("cavalry", (9, 20), 5))
    field.run(30)
    assert 1 < column(field, foot) - column(field, archers) < 4
    assert abs(column(field, horse) - column(field, foot)) < 2
    assert column(field, foot) > 32


def test_a_loose_squad_strings_out(arena):
    field = arena(
        objects=MINE,
        generals=["idle", "idle"],
        squads={"column": {"start": "charge", "transitions": {"close_ranks": {"remove": True}}}},
    )
    foot, horse = send(field, ("infantry", (10, 20), 5), ("cavalry", (10, 22), 5))
    field.run(10)
    assert column(field, horse) - column(field, foot) > 10


def test_a_squad_retreats_as_one_from_a_hopeless_fight(arena):
    field = arena(objects=MINE)
    (riders,) = send(field, ("cavalry", (25, 20), 3))
    field.spawn("infantry", 2, (45, 20), 30)
    while field.state(riders[0]) != "flee":
        field.run(0.1)
        assert field.match.tick < 150
    assert {field.state(rider) for rider in riders} == {"flee"}
    before = [math.dist(field.tile(rider), (0, 0)) for rider in riders]
    field.run(2)
    assert all(math.dist(field.tile(rider), (0, 0)) < was - 4 for rider, was in zip(riders, before, strict=True))
