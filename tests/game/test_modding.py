"""Each kind of thing can be added with no Python, and then takes part in a match."""

import pytest

from crenel.game import Match, load_rules

BEAST = {"extends": "cavalry", "health": 900}


def test_a_unit_fights_with_its_parents_art(arena):
    field = arena(units={"beast": BEAST})
    field.spawn("beast", 1, (20, 20), order="advance")
    field.spawn("infantry", 2, (23, 20))
    field.run(40)
    assert field.find("beast")
    assert not field.find("infantry")
    assert field.match.rules.units["beast"].sprite == "cavalry"


@pytest.mark.parametrize(("cost", "is_bought"), [(200, True), (1900, False)])
def test_generals_buy_a_unit_only_if_it_is_worth_its_price(arena, cost, is_bought):
    field = arena(
        units={"beast": {**BEAST, "cost": cost, "speed": 40}},
        buildings={"keep": {"production": {"seconds": 1}}},
        rules={"starting_gold": 3000},
    )
    field.run(20)
    assert bool(field.find("beast")) == is_bought


def test_a_building_pays_and_heals(arena):
    shrine = {"health": 100, "income": {"gold": 7}, "aura": {"heal": 1000, "radius": 100}}
    field = arena(buildings={"shrine": shrine}, objects=[{"kind": "shrine", "team": 1, "at": [18, 20]}])
    (pilgrim,) = field.spawn("infantry", 1, (20, 20), passive=True)
    field.spawn("archer", 2, (25, 20))
    field.run(10)
    assert field.team(1).earned == pytest.approx(70)
    assert field.health(pilgrim) > 100


def test_a_projectile_flies_at_its_own_speed(arena):
    field = arena(
        projectiles={"dart": {"sprite": "arrow", "speed": 40, "scatter": 0, "lead": 0}},
        units={"archer": {"weapon": {"projectile": "dart"}}},
    )
    field.spawn("archer", 1, (20, 20))
    (target,) = field.spawn("infantry", 2, (26, 20))
    full = field.health(target)
    field.run(3)
    assert field.health(target) == full
    field.run(3)
    assert field.health(target) < full


def test_a_terrain_slows_those_who_cross_it(arena):
    def walked(symbol):
        field = arena(terrain=[symbol * 60] * 40, mod={"terrain": {"bog": {"symbol": "%", "cost": 4}}})
        (walker,) = field.spawn("infantry", 1, (10, 20), order="advance")
        field.spawn("infantry", 2, (50, 20))
        field.run(8)
        return field.tile(walker)[0] - 10

    assert walked(".") == pytest.approx(4 * walked("%"), rel=0.1)


def test_a_map_and_a_scenario_play_to_a_win(tmp_path):
    (tmp_path / "lane.toml").write_text("""
        [maps.lane]
        terrain = "........................\\n........................\\n........................"
        objects = [{ kind = "castle", team = 1, at = [1, 1] }, { kind = "castle", team = 2, at = [22, 1] }]

        [scenarios.lane]
        map = "lane"
        armies.raid = { teams = [2], units = 12, roster = { archer = 1 } }
        overrides.buildings.castle.health = 50
    """)
    with Match(load_rules([tmp_path]), "lane") as match:
        result = match.run()
    assert (result.winner, result.reason) == (2, "castle")


def test_a_unit_behavior_rules_only_those_that_name_it(arena):
    field = arena(
        behaviors={"craven": {"start": "run", "states": {"run": {"do": "move_away"}}}},
        units={"cavalry": {"behaviors": {"advance": "craven"}}},
    )
    craven, brave = (field.spawn(kind, 1, (20, 20), order="advance")[0] for kind in ("cavalry", "infantry"))
    field.spawn("infantry", 2, (25, 20))
    field.run(2)
    assert field.tile(craven)[0] < 19 < 21 < field.tile(brave)[0]


def test_one_key_binds_a_behavior_to_every_order_that_has_none_of_its_own(arena):
    field = arena(
        behaviors={"craven": {"start": "run", "states": {"run": {"do": "move_away"}}}},
        units={"cavalry": {"behaviors": {"*": "craven", "advance": "advance"}}},
    )
    (enemy,) = field.spawn("infantry", 2, (50, 20))
    orders = [("attack_enemy", enemy), ("move", (900, 900)), (None, None), ("advance", None)]
    units = [field.spawn("cavalry", 1, (20, 20), order=order, target=target)[0] for order, target in orders]
    field.run(2)
    assert list(map(field.state, units)) == ["run", "run", "run", "march"]


def test_a_squad_behavior_holds_its_units_back(arena):
    ambush = {
        "start": "wait",
        "states": {"wait": {"do": "gather"}, "go": {"do": "charge"}},
        "transitions": {"now": {"priority": 1, "from": "wait", "to": "go", "when": "state_time > 5"}},
    }
    field = arena(mod={"squads": {"ambush": ambush}, "generals": {"idle": {"squads": {"advance": "ambush"}}}})
    (rider,) = field.spawn("cavalry", 1, (10, 20), order="advance")
    field.spawn("infantry", 2, (50, 20))
    field.run(5)
    assert field.tile(rider)[0] < 12
    field.run(5)
    assert field.tile(rider)[0] > 18


def test_a_general_gives_its_own_orders(arena):
    noon = {"priority": 1, "from": "build_army", "to": "attack_castle", "when": "time > 10"}
    punctual = {"brain": "fsm", "start": "build_army", "transitions": {"noon": noon}}
    field = arena(generals=("punctual", "idle"), mod={"generals": {"punctual": punctual}})
    riders = field.spawn("cavalry", 1, (3, 3), count=12, order=None)
    field.run(9)
    assert field.tile(riders[0])[0] < 10
    field.run(20)
    assert field.tile(riders[0])[0] > 25
