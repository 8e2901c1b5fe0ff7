import esper
import pytest

from crenel.game import Sight

DUMMY = {"health": 1e6, "speed": 32}
MINE = [{"kind": "mine", "at": [20, 19]}]
RIVER = ["." * 22 + "~~" + "." * 36] * 40
FAR_FORD = [*RIVER[:-1], "." * 60]
ISLAND = ["." * 60] * 12 + ["." * 34 + "~" * 17 + "." * 9] * 17 + ["." * 60] * 11
for _row in range(18, 23):
    ISLAND[_row] = "." * 34 + "~" * 6 + "." * 5 + "~" * 6 + "." * 9


def watched(field, unit):
    return field.match.entity(esper.component_for_entity(unit, Sight).target_id)


@pytest.mark.parametrize("terrain", [RIVER, FAR_FORD])
@pytest.mark.parametrize("decoy", ["dummy", "infantry"])
@pytest.mark.parametrize("radius", [12, 30])
def test_a_guard_passes_over_decoys_across_water_for_the_enemy_on_its_bank(arena, terrain, decoy, radius):
    field = arena(terrain, MINE, units={"dummy": DUMMY, "cavalry": {"radius": radius}})
    (rider,) = field.spawn("cavalry", 1, (20, 21), order="take_mine", target=field.find("mine")[0])
    field.spawn(decoy, 2, (25, 21), 4)
    (archer,) = field.spawn("archer", 2, (13, 21))
    field.run(12)
    assert esper.entity_exists(rider)
    assert not esper.entity_exists(archer)


@pytest.mark.parametrize("terrain", [RIVER, FAR_FORD])
def test_a_shooter_walks_to_the_bank_and_shoots_across(arena, terrain):
    field = arena(terrain, MINE, units={"archer": {"weapon": {"range": 150}}})
    field.spawn("archer", 1, (18, 21), order="take_mine", target=field.find("mine")[0])
    (enemy,) = field.spawn("infantry", 2, (26, 21))
    field.run(25)
    assert not esper.entity_exists(enemy)


def test_the_dangerous_come_before_the_harmless_and_units_before_buildings(arena):
    objects = [{"kind": "hut", "team": 2, "at": [21, 20]}, {"kind": "tower", "team": 2, "at": [20, 26]}]
    units = {"dummy": DUMMY, "cavalry": {"health": 1e6}}
    field = arena(objects=objects, units=units, buildings={"hut": {"health": 100}})
    (rider,) = field.spawn("cavalry", 1, (20, 20), order="advance")
    (harmless,), (armed,) = field.spawn("dummy", 2, (18, 20)), field.spawn("infantry", 2, (20, 12))
    for expected in (armed, *field.find("tower"), harmless, *field.find("hut")):
        field.run(0.4)
        assert watched(field, rider) == expected
        esper.delete_entity(expected, True)


def test_a_preference_outweighs_danger(arena):
    field = arena(units={"dummy": DUMMY, "archer": {"weapon": {"prefer": ["dummy"]}}})
    (archer,), (dummy,) = field.spawn("archer", 1, (20, 20)), field.spawn("dummy", 2, (26, 20))
    field.spawn("infantry", 2, (23, 20))
    field.run(0.1)
    assert watched(field, archer) == dummy


def test_one_that_holds_its_place_shoots_the_harmless_while_the_dangerous_are_out_of_range(arena):
    field = arena(units={"dummy": DUMMY})
    (archer,), (dummy,) = field.spawn("archer", 1, (20, 20)), field.spawn("dummy", 2, (24, 20))
    field.spawn("infantry", 2, (20, 29))
    field.run(0.1)
    assert watched(field, archer) == dummy


def test_an_enemy_that_is_immune_comes_last(arena):
    field = arena(units={"infantry": {"resist": {"pierce": 0}}, "archer": {"weapon": {"type": "pierce"}}})
    (archer,), (rider,) = field.spawn("archer", 1, (20, 20)), field.spawn("cavalry", 2, (26, 20))
    field.spawn("infantry", 2, (20, 23))
    field.run(0.1)
    assert watched(field, archer) == rider


@pytest.mark.parametrize("order", ["attack_castle", "attack_enemy"])
@pytest.mark.parametrize("radius", [11, 30])
def test_a_castle_on_an_island_is_shot_from_the_bank(arena, order, radius):
    terrain = [row[:34] + "#" + row[35:] if 12 <= number < 29 else row for number, row in enumerate(ISLAND)]
    castles = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [5, 20]), (2, [42, 20])]]
    field = arena(terrain, castles, keeps=False, units={"archer": {"radius": radius}})
    (castle,) = field.find("castle", 2)
    army = [*field.spawn("archer", 1, (12, 20), 8), *field.spawn("infantry", 1, (12, 26), 4)]
    field.match.order(army, order, castle)
    result = field.match.run(1200)
    assert (result.winner, result.reason) == (1, "castle")
