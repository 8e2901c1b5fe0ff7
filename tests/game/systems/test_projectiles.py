import esper
import pytest

from crenel.game import Flight

TRUE_AIM = {"arrow": {"scatter": 0}}


def range_with(arena, **tables):
    field = arena(**{"projectiles": TRUE_AIM} | tables)
    field.spawn("archer", 1, (20, 20))
    (target,) = field.spawn("infantry", 2, (27, 20), passive=True)
    return field, target, field.health(target)


def test_an_arrow_is_an_entity_until_it_lands(arena):
    field, target, full = range_with(arena)
    field.run(0.3)
    assert len(esper.get_component(Flight)) == 1
    assert field.health(target) == full
    field.run(0.5)
    assert not esper.get_component(Flight)
    assert field.health(target) < full


@pytest.mark.parametrize("speed", [380, 1500, 10_000])
def test_a_fast_arrow_hits_whoever_is_first_in_its_way(arena, speed):
    units = {"speck": {"extends": "infantry", "radius": 1}}
    field, target, full = range_with(arena, projectiles={"arrow": {"scatter": 0, "speed": speed}}, units=units)
    (friend,) = field.spawn("infantry", 1, (22, 20), passive=True)
    field.run(0.1 if speed < 10_000 else 0)
    (speck,) = field.spawn("speck", 2, (25.3, 20), passive=True)
    field.run(1)
    assert field.health(speck) < full
    assert field.health(friend) == field.health(target) == full


def test_an_arrow_misses_one_who_steps_aside(arena):
    field, target, full = range_with(arena)
    field.run(0.2)
    field.move(target, (27, 21))
    field.run(1)
    assert field.health(target) == full
    assert not esper.get_component(Flight)


def test_rock_stops_an_arrow(arena):
    terrain = ["." * 60] * 20 + ["." * 25 + "#" + "." * 34] + ["." * 60] * 19
    field, target, full = range_with(arena, terrain=terrain)
    field.move(target, (27, 22))
    field.run(0.1)
    ((_, arrow),) = esper.get_component(Flight)
    arrow.y, arrow.heading_x, arrow.heading_y = 20.5 * 32, 1, 0
    field.move(target, (26.2, 20))
    field.run(1)
    assert field.health(target) == full
    assert not esper.get_component(Flight)


def test_a_weapon_has_a_bounded_number_in_the_air_and_they_still_hit(arena):
    units = {"archer": {"weapon": {"reload": 0.01, "damage": 1}}, "infantry": {"health": 1e6, "defense": 0}}
    field = arena(units=units, projectiles={"arrow": {"speed": 1, "scatter": 0}})
    field.spawn("archer", 1, (20, 20))
    (victim,) = field.spawn("infantry", 2, (27, 20), passive=True)
    field.run(10)
    assert 50 < len(field.match.frame().projectiles) <= 64
    assert 1e6 - field.health(victim) == pytest.approx(1000 - 64, rel=0.03)


@pytest.mark.parametrize("speed", [110, 400, 5000])
@pytest.mark.parametrize("goal", [(50, 20), (20, 38), (50, 38)])
def test_a_shot_with_full_lead_hits_a_steady_rider_at_any_speed(arena, speed, goal):
    field = arena(
        projectiles={"arrow": {"speed": speed, "lead": 1, "scatter": 0}}, units={"archer": {"weapon": {"reload": 60}}}
    )
    (rider,) = field.spawn("cavalry", 2, (20, 20), 1, "move", (goal[0] * 32, goal[1] * 32), passive=True)
    field.run(1)
    field.spawn("archer", 1, (field.tile(rider)[0] + 1, field.tile(rider)[1] - 4))
    field.run(4.5)
    assert field.health(rider) < 108


@pytest.mark.parametrize("over_unarmed", [True, False])
def test_a_shot_at_a_dangerous_enemy_flies_over_the_unarmed(arena, over_unarmed):
    field = arena(
        units={"porter": {"health": 1000, "speed": 30}},
        projectiles={"arrow": {"scatter": 0, "over_unarmed": over_unarmed}},
    )
    (porter,), (enemy,) = field.spawn("porter", 2, (12, 20)), field.spawn("infantry", 2, (16, 20))
    field.spawn("archer", 1, (10, 20))
    field.run(3)
    assert (field.health(enemy) < 145, field.health(porter) < 1000) == (over_unarmed, not over_unarmed)
