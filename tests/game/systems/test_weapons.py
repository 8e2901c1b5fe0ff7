import esper
import pytest

DUMMY = {"extends": "infantry", "health": 1e6, "defense": 0}


def damage_in(field, seconds, kind, distance):
    field.spawn(kind, 1, (20, 20))
    (dummy,) = field.spawn("dummy", 2, (20 + distance, 20), passive=True)
    field.run(seconds)
    return 1e6 - field.health(dummy)


@pytest.mark.parametrize("tick_rate", [7, 10])
@pytest.mark.parametrize("reload", [0.03, 0.25, 0.77, 1.0, 1.33])
@pytest.mark.parametrize(("kind", "distance"), [("infantry", 0.6), ("archer", 2)])
def test_damage_per_second_is_that_of_the_rules(arena, kind, distance, reload, tick_rate):
    units = {"dummy": DUMMY, kind: {"weapon": {"damage": 10, "reload": reload}}}
    field = arena(units=units, rules={"tick_rate": tick_rate, "combat": {"damage_spread": 0}})
    assert damage_in(field, 100, kind, distance) == pytest.approx(10 * 100 / reload, rel=0.003, abs=10)


def test_spread_varies_each_blow_but_not_the_average(arena):
    field = arena(units={"dummy": DUMMY, "infantry": {"weapon": {"damage": 10, "reload": 0.1}}})
    dealt = damage_in(field, 100, "infantry", 0.6)
    assert dealt == pytest.approx(10_000, rel=0.015)
    assert dealt != 10_000


@pytest.mark.parametrize(("defense", "blow"), [(3, 7), (50, 1.5)])
def test_defense_softens_a_blow_but_never_stops_it(arena, defense, blow):
    units = {"dummy": DUMMY | {"defense": defense}, "infantry": {"weapon": {"damage": 10}}}
    field = arena(units=units, rules={"combat": {"damage_spread": 0, "least_damage": 0.15}})
    assert damage_in(field, 0.5, "infantry", 0.6) == pytest.approx(blow)


def test_nothing_is_struck_beyond_the_range(arena):
    assert damage_in(arena(units={"dummy": DUMMY}), 5, "infantry", 1.2) == 0


def test_blows_land_together_so_equals_fall_together(arena):
    field = arena(rules={"combat": {"damage_spread": 0}})
    duelists = field.spawn("infantry", 1, (20, 20)) + field.spawn("infantry", 2, (20.6, 20))
    field.run(60)
    assert not any(map(esper.entity_exists, duelists))
    first, second = field.match.frame().events
    assert (first.what, first.tick, first.other) == ("died", second.tick, second.team)


def test_a_tower_is_a_building_with_a_weapon(arena):
    field = arena(objects=[{"kind": "tower", "team": 1, "at": [20, 20]}])
    (victim,) = field.spawn("infantry", 2, (25, 20))
    field.run(15)
    assert not esper.entity_exists(victim)


@pytest.mark.parametrize(
    ("bonus", "blow"),
    [({"dummy": 3}, 30), ({"infantry": 2}, 20), ({"soldier": 2, "dummy": 0.5}, 5), ({"cavalry": 9}, 10)],
)
def test_a_bonus_counts_against_a_kind_and_its_heirs(arena, bonus, blow):
    units = {"dummy": DUMMY, "infantry": {"weapon": {"damage": 10, "bonus": bonus}}}
    field = arena(units=units, rules={"combat": {"damage_spread": 0}})
    assert damage_in(field, 0.5, "infantry", 0.8) == pytest.approx(blow)


@pytest.mark.parametrize("kind", ["infantry", "archer"])
def test_splash_hurts_other_enemies_less_with_distance_and_spares_friends(arena, kind):
    units = {"dummy": DUMMY, kind: {"weapon": {"damage": 100, "splash": 96}}}
    field = arena(units=units, rules={"combat": {"damage_spread": 0}}, projectiles={"arrow": {"scatter": 0}})
    field.spawn(kind, 1, (20, 20))
    places = [(2, (21, 20)), (2, (22, 20)), (2, (23, 20)), (2, (25, 20)), (1, (21, 21))]
    dummies = [field.spawn("dummy", team, at, passive=True)[0] for team, at in places]
    field.run(1)
    expected = [100, 200 / 3, 100 / 3, 0, 0]  # from the near edge of the victim to that of each other
    assert [1e6 - field.health(dummy) for dummy in dummies] == pytest.approx(expected)
