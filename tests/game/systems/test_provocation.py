import math

import esper
import pytest

MINE = [{"kind": "mine", "at": [20, 19]}]
RIVER = ["." * 24 + "~~" + "." * 34] * 40
FAR_FORD = [*RIVER[:-1], "." * 60]


def gunner(reach, **more):
    weapon = {"damage": 40, "range": reach, "reload": 3, "projectile": "arrow"}
    return {"health": 120, "speed": 27, "sight": reach + 20, "weapon": weapon, **more}


def post_guards(field, kind="cavalry", count=5, order="take_mine"):
    target = field.find("mine")[0] if order == "take_mine" else (20.5 * 32, 21.5 * 32)
    guards = field.spawn(kind, 1, (20, 21), count, order=order, target=target)
    field.run(5)
    return guards


def living(units):
    return sum(map(esper.entity_exists, units))


def from_post(field, unit):
    return math.dist(field.tile(unit), (20, 19)) * 32


@pytest.mark.parametrize("order", ["take_mine", "move"])
@pytest.mark.parametrize(("kind", "column"), [("cavalry", 33), ("infantry", 33), ("archer", 33), ("cavalry", 38)])
def test_guards_charge_an_attacker_that_they_cannot_see_and_then_go_back(arena, order, kind, column):
    field = arena(objects=MINE, units={"gunner": gunner(700)})
    guards = post_guards(field, kind, order=order)
    (enemy,) = field.spawn("gunner", 2, (column, 21))
    field.run(2)
    assert {field.state(guard) for guard in guards} == {"repel"}  # though only one has been hit
    field.run(60)
    assert living(guards) >= 4
    assert not esper.entity_exists(enemy)
    assert {field.state(guard) for guard in filter(esper.entity_exists, guards)} == {"guard"}


@pytest.mark.parametrize(
    ("terrain", "changes"),
    [
        (RIVER, {}),
        (FAR_FORD, {}),
        (["." * 60] * 40, {"cavalry": {"weapon": {"targets": ["infantry"]}}}),
        (["." * 60] * 40, {"cavalry": {"weapon": {"remove": True}}}),
    ],
)
def test_guards_step_away_from_an_attacker_that_they_cannot_get_at_until_it_leaves(arena, terrain, changes):
    field = arena(terrain, MINE, units={"gunner": gunner(350), **changes})
    guards = post_guards(field)
    (enemy,) = field.spawn("gunner", 2, (31.5, 21))
    field.run(55)
    assert 0 < sum(108 - field.health(guard) for guard in guards) < 100
    assert {field.state(guard) for guard in guards} == {"in_cover"}
    field.move(enemy, (55, 21))
    field.run(10)
    assert {field.state(guard) for guard in guards} == {"guard"}


def test_only_squad_mates_nearby_are_provoked(arena):
    field = arena(objects=MINE, units={"gunner": gunner(350, health=40)}, projectiles={"arrow": {"scatter": 0}})
    (victim,), (stranger,) = post_guards(field, count=1), field.spawn("cavalry", 1, (15, 21), 1, "move", (496, 688))
    field.spawn("gunner", 2, (field.tile(victim)[0] + 11, 21))
    field.run(2)
    assert (field.state(victim), field.state(stranger)) == ("repel", "guard")


def test_marchers_turn_on_an_attacker_unless_they_were_told_to_move(arena):
    for order, target, is_dead in [("take_mine", None, True), ("move", (20.5 * 32, 19.5 * 32), False)]:
        field = arena(objects=MINE, units={"gunner": gunner(400)})
        field.spawn("cavalry", 1, (50, 19), 3, order, target or field.find("mine")[0])
        (enemy,) = field.spawn("gunner", 2, (42, 31))
        field.run(40)
        assert esper.entity_exists(enemy) != is_dead


def test_a_guard_is_not_lured_back_and_forth_for_ever(arena):
    field = arena(objects=MINE)
    (guard,) = post_guards(field, count=1)
    (lure,) = field.spawn("infantry", 2, (26, 20), passive=True)
    states = []
    for _ in range(1200):
        field.move(lure, (field.tile(guard)[0] + 4, 20))
        field.run(0.1)
        states.append(field.state(guard))
    assert 0.1 < states.count("repel") / len(states) < 0.35
    assert states.count("guard") / len(states) > 0.4


def test_a_guard_is_not_kited_across_the_map(arena):
    field = arena(objects=MINE, units={"cavalry": {"health": 1e6}})
    (guard,) = post_guards(field, count=1)
    (kiter,) = field.spawn("archer", 2, (26, 20))
    farthest, states = 0, []
    for _ in range(900):
        field.move(kiter, (field.tile(guard)[0] + 6, 20))
        field.run(0.1)
        farthest = max(farthest, from_post(field, guard))
        states.append(field.state(guard))
    assert farthest < 2 * 420
    assert states.count("repel") / len(states) < 0.35


TOWER = [*MINE, {"kind": "tower", "team": 2, "at": [27, 19]}]


@pytest.mark.parametrize("kind", ["infantry", "archer", "cavalry"])
def test_guards_step_away_from_a_tower_that_would_kill_them_all_and_keep_their_mine(arena, kind):
    field = arena(objects=TOWER)
    guards = field.spawn(kind, 1, (12, 21), 5, "take_mine", field.find("mine")[0])
    field.run(150)
    assert living(guards) >= (2 if kind == "archer" else 4)
    assert {field.state(guard) for guard in filter(esper.entity_exists, guards)} <= {"in_cover", "guard"}
    assert field.owner(field.find("mine")[0]) == 1


def test_guards_raze_a_tower_if_they_are_enough(arena):
    field = arena(objects=TOWER)
    field.spawn("infantry", 1, (12, 21), 16, "take_mine", field.find("mine")[0])
    field.run(60)
    assert not field.find("tower")


@pytest.mark.parametrize(
    ("kind", "reach", "splash"), [("infantry", 600, 60), ("archer", 600, 60), ("cavalry", 1000, 0)]
)
def test_guards_step_away_from_a_gunner_that_they_would_never_reach(arena, kind, reach, splash):
    unit = gunner(reach)
    unit["weapon"] |= {"splash": splash, "damage": 90 if kind == "infantry" else 40}
    field = arena(objects=MINE, units={"gunner": unit})
    guards = post_guards(field, kind)
    (enemy,) = field.spawn("gunner", 2, (20 + reach / 32, 21))
    field.run(50)
    assert living(guards) >= 3
    assert {field.state(guard) for guard in filter(esper.entity_exists, guards)} == {"in_cover"}
    assert field.health(enemy) == 120


def test_a_guard_does_not_turn_its_back_on_an_attacker_that_would_catch_it(arena):
    field = arena(objects=MINE, units={"gunner": gunner(250, speed=60, health=1e4)})
    (guard,) = post_guards(field, "infantry", count=1)
    field.spawn("gunner", 2, (field.tile(guard)[0] + 7, 21))
    field.run(4)
    assert field.state(guard) == "repel"
