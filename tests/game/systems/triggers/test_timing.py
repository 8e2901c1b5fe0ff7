"""What comes first within a tick, and when a status's time runs out."""

import random

import pytest

from crenel.engine.ecs import Kinds
from crenel.game.systems.components import Identity
from crenel.game.systems.construction import start_construction


@pytest.mark.parametrize(("before", "blow", "after", "left"), [(1000, 50, 20, 19), (100, 50, 1000, 500)])
def test_a_blow_lands_before_the_change_of_kind_that_it_causes(stage, before, blow, after, left):
    field = stage(f"""
        units.viper.weapon.damage = {blow}
        units.egg = {{ extends = "dummy", health = {before}, triggers.a = {{ on = "hurt", become = "chick" }} }}
        units.chick = {{ extends = "dummy", health = {after} }}
    """)
    assert field.health(field.bite(0.2, "egg")[1]) == pytest.approx(left)


def test_a_unit_dies_as_what_it_was(stage):
    field = stage("""
        units.viper.weapon.damage = 150
        [units.egg]
        extends = "dummy"
        health = 100
        triggers = { a = { on = "hurt", become = "dummy" }, b = { on = "death", spawn = "archer" } }
    """)
    field.bite(0.1, "egg")
    assert [len(field.find(kind)) for kind in ("egg", "dummy", "archer")] == [0, 0, 1]


def test_a_blow_lands_before_its_status_whether_the_mix_is_new_or_known(stage, venom):
    field = stage(venom + "units.viper.weapon.damage = 600\nstatuses.poisoned.scale.health = 0.5")
    for y in (10, 30):
        field.spawn("viper", 1, (20, y))
        (victim,) = field.spawn("dummy", 2, (20.8, y))
        field.run(1)
        assert field.health(victim) == pytest.approx(200)


def test_so_does_the_damage_of_a_death(stage):
    field = stage("""
        statuses.frail.scale.health = 0.5
        units.dummy.health = 1
        units.dummy.triggers.a = { on = "death", to = "other", damage = 600, apply = "frail" }
    """)
    field.spawn("dummy", 2, (50, 5))
    assert field.health(field.bite(0.3)[0]) == pytest.approx(200)


def test_a_heal_can_cancel_a_lethal_blow(stage):
    field = stage('units.viper.weapon.damage = 1500\nunits.dummy.triggers.a = { on = "hurt", heal = 600 }')
    assert field.lost(field.bite(0.2)[1]) == [900]


@pytest.mark.parametrize("seed", range(12))
def test_a_status_beats_as_often_as_its_every_fits_in_its_seconds(stage, seed):
    draw = random.Random(seed)
    every, beats, short = draw.randint(11, 70) / 100, draw.randint(2, 5), seed % 3 == 0
    field = stage(f"""
        rules.tick_rate = {draw.choice([10, 24])}
        statuses.s = {{ seconds = {every * beats - 0.01 * short:.2f}, triggers.b = {{ every = {every}, damage = 1 }} }}
        units.dummy.triggers.a = {{ on = "spawn", apply = "s" }}
    """)
    dummy = field.spawn("dummy", 1, (20, 20))
    field.run(4)
    assert field.lost(*dummy) == [beats - short]


@pytest.mark.parametrize(("seconds", "burns"), [(1, 2), (3, 3), (5, 5), (8, 8)])
def test_a_reload_gives_a_held_status_its_new_seconds(stage, poison, seconds, burns):
    field = stage(poison)
    _, victim = field.bite(2.5)
    field.reload(f"statuses.poisoned.seconds = {seconds}")
    field.run(7)
    assert field.lost(victim) == [10 + 4 * burns]


def test_a_hurt_row_sees_the_ambush_that_fired_it(stage):
    field = stage("""
        units.dummy.sight = 1
        units.dummy.triggers.a = { on = "hurt", when = "since_ambush < 0.5", damage = 100 }
    """)
    assert field.lost(field.bite(0.2)[1]) == [110]


def test_kills_count_on_after_death(stage):
    field = stage("""
        [units.dummy]
        health = 1
        triggers.a = { on = "death", to = "other", damage = 5000 }
        triggers.b = { on = "kill", pay.gold = "7 * kills" }
    """)
    field.spawn("dummy", 2, (50, 5))
    field.spawn("dummy", 1, (5, 5))
    field.bite(0.3)
    assert field.team(2).earned == 7


def test_the_hidden_are_counted_as_friends_but_not_as_enemies(stage):
    field = stage("""
        statuses.unseen.hide = true
        units.ghost = { extends = "dummy", triggers.a = { on = "spawn", apply = "unseen" } }
        units.watcher.extends = "dummy"
        units.watcher.triggers.a = { every = 1, damage = "10 * enemies_near" }
        units.watcher.triggers.b = { every = 1, damage = "friends_near" }
    """)
    watcher = field.spawn("watcher", 1, (20, 20))
    for kind, team, y in (("ghost", 1, 19), ("ghost", 2, 20), ("dummy", 2, 21)):
        field.spawn(kind, team, (21, y))
    field.run(1)
    assert field.lost(*watcher) == [11]


def test_a_buildings_own_rows_wait_until_it_is_finished(stage):
    field = stage("""
        buildings.fort = { extends = "tower", build_seconds = 2, triggers.a = { on = "tick", pay.gold = 10 } }
    """)
    field.spawn("dummy", 1, (20, 20))  # or nobody could fight on
    row = start_construction(field.world, field.world.get(Kinds).numbers["fort"], 1, 10, 10)
    field.run(2)
    assert (field.world[Identity]["present"][row], field.team(1).earned) == (True, 0)
    field.run(1)
    assert field.team(1).earned == pytest.approx(10)
