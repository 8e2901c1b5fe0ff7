"""Distances are between edges, and nothing goes through rock."""

import esper
import pytest

from crenel.game import Health, Sight

DUMMY = {"health": 1e6, "speed": 32}
EXACT = {"combat": {"damage_spread": 0}}
ROCK = ["." * 60] * 18 + ["." * 22 + "#" + "." * 37] * 5 + ["." * 60] * 17
FLYING = {"air": {"others": 1, "flies": True}}


def harm(field, entity):
    return 1e6 - field.health(entity)


def post(column, row, footprint=1, team=2):
    return {
        "objects": [{"kind": "post", "team": team, "at": [column, row]}],
        "buildings": {"post": {"health": 1e6, "footprint": footprint}},
    }


@pytest.mark.parametrize("at", [(13, 20), (10, 25)])
def test_the_same_arrows_hit_a_building_at_any_speed(arena, at):
    def hits(speed):
        arrow, archer = {"speed": speed, "scatter": 0.2}, {"weapon": {"reload": 0.1}}
        field = arena(**post(*at), projectiles={"arrow": arrow}, units={"archer": archer}, rules=EXACT)
        field.spawn("archer", 1, (5, 20))
        field.run(100)
        return harm(field, *field.find("post")) / 29

    slow = hits(100)
    assert 150 < slow < 600
    assert [hits(1000), hits(10_000)] == pytest.approx([slow, slow], rel=0.05)


@pytest.mark.parametrize("speed", [100, 10_000])
def test_a_building_stops_the_arrow_that_is_meant_for_it(arena, speed):
    arrow, archer = {"speed": speed, "scatter": 0.3}, {"weapon": {"prefer": ["post"]}}
    field = arena(**post(12, 20, 5), projectiles={"arrow": arrow}, units={"dummy": DUMMY, "archer": archer})
    (behind,) = field.spawn("dummy", 2, (15, 20))
    field.spawn("archer", 1, (4, 20))
    field.run(60)
    assert harm(field, behind) == 0 < harm(field, *field.find("post"))


def test_a_very_fast_unit_does_not_run_through_an_arrow(arena):
    for column in (40, 40.3, 40.6, 40.9):
        arrow = {"speed": 50, "scatter": 0, "lead": 0}
        archer = {"sight": 900, "weapon": {"range": 900, "reload": 100}}
        field = arena(projectiles={"arrow": arrow}, units={"dummy": DUMMY | {"speed": 700}, "archer": archer})
        field.spawn("archer", 1, (20, 20))
        (runner,) = field.spawn("dummy", 2, (column, 20))
        field.run(3)
        field.match.order([runner], "move", (100, 20.5 * 32))
        field.run(3)
        assert harm(field, runner) > 0


def test_splash_is_measured_to_the_edge_of_a_large_unit_or_a_building(arena):
    bomber = {"weapon": {"damage": 100, "range": 400, "reload": 100, "splash": 100, "prefer": ["archer"]}, "sight": 400}
    field = arena(**post(22, 17, 3), units={"cavalry": bomber, "dummy": DUMMY | {"radius": 60}}, rules=EXACT)
    field.spawn("archer", 2, (22 + 11 / 32, 20), passive=True)  # the blow lands on its edge, in the middle of a tile
    (giant,) = field.spawn("dummy", 2, (22, 24))
    field.spawn("cavalry", 1, (14, 20))
    field.run(0.1)
    assert harm(field, giant) == pytest.approx(100 - (4 * 32 - 60))
    assert harm(field, *field.find("post")) == pytest.approx(100 - 1.5 * 32)


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_splash_hurts_its_own_buildings_only_with_friendly_fire(arena, friendly_fire):
    field = arena(**post(22, 19, team=1), units={"archer": {"weapon": {"splash": 60, "friendly_fire": friendly_fire}}})
    field.spawn("infantry", 2, (22, 20), passive=True)
    field.spawn("archer", 1, (16, 20))
    field.run(2)
    assert (harm(field, *field.find("post")) > 0) == friendly_fire


@pytest.mark.parametrize("weapon", [{"projectile": "arrow"}, {}])
def test_splash_does_not_go_through_rock(arena, weapon):
    field = arena(ROCK, units={"cavalry": {"weapon": {"range": 250, "splash": 150, **weapon}}, "dummy": DUMMY})
    (_,), (beside,), (sheltered,) = (field.spawn("dummy", 2, at) for at in [(21, 20), (21, 22), (23, 20)])
    field.spawn("cavalry", 1, (15, 20))
    field.run(10)
    assert harm(field, sheltered) == 0 < harm(field, beside)


@pytest.mark.parametrize("weapon", [{"projectile": "arrow"}, {}])
@pytest.mark.parametrize("as_second", [False, True])
def test_a_shooter_walks_round_rock_to_a_clear_line(arena, weapon, as_second):
    bow = {"damage": 29, "range": 250, "reload": 1.8, **weapon}
    shooter = {"weapon": bow, "weapons": {"second": bow} if as_second else {}}
    field = arena(ROCK, units={"cavalry": shooter, "dummy": DUMMY})
    (dummy,) = field.spawn("dummy", 2, (23, 20))
    field.spawn("cavalry", 1, (19, 20), order="attack_enemy", target=dummy)
    field.run(1)
    assert harm(field, dummy) == 0
    field.run(29)
    assert harm(field, dummy) > 350 * (1 + as_second)


def test_a_flier_over_a_rock_can_be_shot(arena):
    field = arena(ROCK, movements=FLYING, units={"dummy": DUMMY | {"movement": "air"}})
    (flier,) = field.spawn("dummy", 2, (22, 20))
    field.spawn("archer", 1, (17, 20))
    field.run(10)
    assert harm(field, flier) > 80


@pytest.mark.parametrize(("column", "is_seen"), [(20 + 289 / 32, True), (20 + 291 / 32, False)])
def test_sight_is_measured_between_edges(arena, column, is_seen):
    field = arena(units={"dummy": DUMMY | {"radius": 96}})
    (watcher,) = field.spawn("dummy", 1, (17, 20))
    field.spawn("dummy", 2, (column + 3, 20))
    field.run(0.1)
    assert bool(esper.component_for_entity(watcher, Sight).target_id) == is_seen


def test_whatever_is_in_range_is_in_sight(arena):
    field = arena(**post(30, 20, 7), units={"archer": {"sight": 250}})
    field.spawn("archer", 1, (26.5 - 255 / 32, 20))
    field.run(5)
    assert harm(field, *field.find("post")) > 0


@pytest.mark.parametrize(("gap", "is_healed"), [(49, True), (51, False)])
def test_an_aura_is_measured_between_edges(arena, gap, is_healed):
    field = arena(units={"dummy": DUMMY | {"radius": 64, "aura": {"heal": 10, "radius": 50}}})
    (hurt,), _ = field.spawn("dummy", 1, (20, 20)), field.spawn("dummy", 1, (24 + gap / 32, 20))
    esper.component_for_entity(hurt, Health).current = 10
    field.run(1)
    assert (field.health(hurt) > 10) == is_healed


@pytest.mark.parametrize(
    ("row", "reaches"),
    [
        ({"to": "enemies", "damage": 5}, False),
        ({"to": "all", "damage": 5, "units_only": True}, False),
        ({"to": "enemies", "damage": 5, "most": 1}, False),
        ({"to": "enemies", "damage": 5, "through_rock": True}, True),
        ({"to": "friends", "damage": 5}, False),
        ({"to": "friends", "heal": 5}, True),
    ],
)
def test_rock_shields_from_a_trigger_unless_that_is_help_for_friends(arena, row, reaches):
    totem = {"health": 50, "speed": 1, "triggers": {"pulse": {"every": 1, "radius": 200, **row}}}
    field, team = arena(["." * 10 + "#" + "." * 19] * 12, units={"totem": totem}), 1 if row["to"] == "friends" else 2
    field.spawn("totem", 1, (9, 6))
    victims = [field.spawn("infantry", team, (column, 6), passive=True)[0] for column in (11, 5)]
    for victim in victims:
        esper.component_for_entity(victim, Health).current = 20
    field.run(2.5)
    assert [field.health(victim) != 20 for victim in victims] == [reaches, True]
