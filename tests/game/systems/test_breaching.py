import esper
import numpy as np
import pytest

from crenel.game import Match, load_rules
from crenel.game.model.quantities import TILE
from crenel.game.systems.components import Identity
from crenel.game.systems.spawning import spawn
from crenel.tools.soak.checks import InvariantChecker

BUILDINGS = {"wall": {"health": 200}, "gate": {"health": 200, "gate": True}, "rampart": {"health": 3000}}
STRIP = ["." * 30] * 9


def wall(column, team=2, rows=range(9), kind="wall"):
    return [{"kind": kind, "at": [column, row], **({"team": team} if team else {})} for row in rows]


def send(field, kind, order, count=8, team=1, start=(4, 4)):
    target = {
        "move": lambda: (26.5 * TILE, 4.5 * TILE),
        "attack_castle": lambda: field.find("keep", 2)[0],
        "take_mine": lambda: field.find("mine")[0],
        "attack_enemy": lambda: field.spawn("infantry", 2, (28, 4), passive=True)[0],
        "advance": lambda: None,
    }[order]()
    return field.spawn(kind, team, start, count, order, target)


def past(field, units, column):
    return all(field.tile(unit)[0] > column for unit in units)


@pytest.mark.parametrize("order", ["move", "attack_castle", "take_mine", "attack_enemy", "advance"])
@pytest.mark.parametrize(("kind", "team"), [("infantry", 2), ("archer", 0)])
def test_every_order_breaks_through_thick_and_double_walls(arena, order, kind, team):
    objects = [*wall(10, team), *wall(11, team), *wall(14, team), {"kind": "mine", "at": [27, 7]}]
    field = arena(STRIP, objects, buildings=BUILDINGS)
    units = send(field, kind, order)
    field.run(90)
    assert past(field, units, 14)
    assert len(field.find("wall")) >= 27 - 9


def test_an_army_makes_for_the_weakest_place(arena):
    field = arena(STRIP, [*wall(12, rows=range(8), kind="rampart"), *wall(12, rows=[8])], buildings=BUILDINGS)
    units = send(field, "infantry", "attack_castle")
    field.run(50)
    assert past(field, units, 12)
    assert not field.find("wall")
    assert {field.health(one) for one in field.find("rampart")} == {3000}


@pytest.mark.parametrize("order", ["move", "attack_castle", "advance"])
def test_nobody_strikes_a_wall_that_has_a_gap(arena, order):
    field = arena(STRIP, wall(12, rows=range(8)), buildings=BUILDINGS)
    units = send(field, "infantry", order) + send(field, "archer", order)
    field.run(50)
    assert past(field, units, 12)
    assert [field.health(one) for one in field.find("wall")] == [200] * 8


def test_a_way_round_that_is_absurdly_long_is_not_taken(arena):
    field = arena(["." * 30] * 70, wall(12, rows=range(69)), buildings=BUILDINGS)
    units = send(field, "infantry", "attack_castle")
    field.run(40)
    assert past(field, units, 12)
    assert 65 <= len(field.find("wall")) < 69


def test_a_wide_unit_makes_a_breach_that_it_fits(arena):
    field = arena(STRIP, wall(12), buildings=BUILDINGS, units={"ram": {"extends": "infantry", "radius": 40}})
    units = send(field, "ram", "move", count=1)
    field.run(150)
    assert past(field, units, 12)
    assert len(field.find("wall")) == 6


def test_a_mods_own_machine_breaches_too(arena):
    walker = {"start": "go", "states": {"go": {"do": "go_to_goal"}}}
    units = {"infantry": {"behaviors": {"*": "walker"}}}
    field = arena(STRIP, wall(12), buildings=BUILDINGS, behaviors={"walker": walker}, units=units)
    units = send(field, "infantry", "attack_castle")
    field.run(40)
    assert past(field, units, 12)


def test_nobody_razes_a_wall_of_its_own(arena):
    field = arena(STRIP, wall(12, team=1), buildings=BUILDINGS)
    units = send(field, "infantry", "attack_castle") + send(field, "infantry", "move")
    field.run(30)
    assert [field.health(one) for one in field.find("wall")] == [200] * 9
    assert all(field.tile(unit)[0] < 12 for unit in units)


def test_a_plain_building_that_stands_alone_is_attacked_on_sight(arena):
    field = arena(STRIP, wall(12, rows=[2]), buildings=BUILDINGS)
    send(field, "infantry", "advance")
    field.run(20)
    assert not field.find("wall")


@pytest.mark.parametrize("general", ["fsm", "fuzzy", "neural", "utility", "minimax"])
def test_every_general_wins_through_a_wall(arena, general):
    field = arena(STRIP, wall(20), [general, "idle"], buildings={**BUILDINGS, "keep": {"health": 500}})
    field.spawn("infantry", 1, (4, 4), 30, order=None)
    field.run(200)
    assert field.match.outcome.winner == 1


def test_a_gate_lets_its_team_and_allies_through_and_others_break_it(arena, tmp_path):
    objects = [*wall(12, 1, range(8), "rampart"), *wall(12, 1, [8], "gate")]
    field = arena(STRIP, objects, ["idle"] * 3, buildings=BUILDINGS)
    rules = load_rules([tmp_path / "stage.toml", tmp_path / "test.toml"])
    for team, is_friend in ((1, True), (3, True), (2, False)):
        with Match(rules, "arena", generals=["idle"] * 3, alliances=[[1, 3]]) as field.match:
            units = send(field, "infantry", "move", team=team)
            field.run(50)
            assert past(field, units, 12)
            assert len(field.find("gate")) == is_friend


def test_a_gate_that_changes_hands_opens_to_its_new_owner(arena):
    objects = [*wall(12, 0, range(8), "rampart"), *wall(12, 2, [8], "gate")]
    field = arena(STRIP, objects, buildings=BUILDINGS)
    esper.component_for_entity(field.find("gate")[0], Identity).team = 1
    units = send(field, "infantry", "move")
    field.run(50)
    assert past(field, units, 12)
    assert field.health(field.find("gate")[0]) == 200


@pytest.mark.parametrize("flies", [True, False])
def test_fliers_cross_walls_and_do_not_push_walkers(arena, flies):
    units = {"griffin": {"extends": "cavalry", "movement": "air"}}
    field = arena(STRIP, wall(12, 1), buildings=BUILDINGS, movements={"air": {"flies": flies}}, units=units)
    (walker,) = field.spawn("infantry", 1, (8, 4))
    field.move(walker, (8, 4.1))
    fliers = send(field, "griffin", "move", count=1)
    field.run(15)
    assert past(field, fliers, 12) == flies
    assert (field.tile(walker) == pytest.approx((8, 4.1))) == flies


@pytest.mark.parametrize(
    ("objects", "is_walled_off"),
    [
        (wall(12), False),
        (wall(12, 0), False),
        (wall(12, 2, kind="boulder"), True),
        ([*wall(12, 2, range(8), "boulder"), *wall(12, 2, [8], "portal")], False),
        ([*wall(12, 1), *wall(14, 2)], True),
    ],
)
def test_check_calls_a_castle_walled_off_only_if_neither_side_can_get_through(arena, objects, is_walled_off):
    field = arena(STRIP, objects, buildings={**BUILDINGS, "boulder": {}, "portal": {"gate": True}})
    assert any("walled off" in str(warning) for warning in field.match.rules.warnings) == is_walled_off


@pytest.mark.parametrize("seed", range(12))
def test_an_army_gets_through_any_jumble_of_walls_while_more_rise_among_it(arena, seed):
    random, order = np.random.default_rng(seed), ["move", "attack_castle", "advance"][seed % 3]
    tiles = np.argwhere(random.random((12, 9)) < 0.6).tolist()
    objects = [one for x, y in tiles for one in wall(9 + x, int(random.choice([0, 2])), [y])]
    units = {"ram": {"extends": "infantry", "radius": 24, "weapon": {"damage": 100}}}
    field = arena(STRIP, objects, buildings={"wall": {"health": 60}}, units=units)
    army = [unit for kind in ("infantry", "archer", "ram") for unit in send(field, kind, order, count=3)]
    checker = InvariantChecker(field.match)
    for _ in range(20):
        field.run(2)
        x, y = (random.integers([9, 0], [21, 9]) + 0.5) * TILE
        spawn(field.world, field.match.stage.kinds.index("wall"), 2, [x], [y])
        checker.check()
    field.run(120)
    assert past(field, army, 20)
