"""What a trigger does."""

import pytest

from crenel.game import Outcome
from crenel.game.systems.resources import ResourcesEarned, ResourcesSpent


def test_thorns_against_thorns_end_and_a_drain_heals_by_the_blow(stage):
    field = stage("""
        [units.viper.triggers]
        thorns = { on = "hurt", to = "other", damage = "2 * blow" }
        drain = { on = "hit", heal = "0.5 * blow" }
    """)
    assert field.lost(*field.bite(5, "viper")) == [25, 25]


def test_typed_damage_counts_defense_and_resistance(stage):
    field = stage(
        'units.dummy = { defense = 4, resist.fire = 0.5, triggers.a = { on = "spawn", damage = 24, type = "fire" } }'
    )
    (dummy,) = field.spawn("dummy", 1, (20, 20))
    field.run(1)
    assert field.lost(dummy) == [10]


def test_a_chain_of_bursts_takes_a_tick_for_each_link(stage):
    field = stage(
        """
        [units.bomb]
        extends = "dummy"
        health = 1
        triggers.a = { on = "death", to = "all", radius = 30, damage = 5 }
    """
    )
    field.spawn("viper", 1, (19.2, 20))
    for x in range(20, 25):
        field.spawn("bomb", 2, (x, 20))
    left = []
    for _ in range(5):
        field.match.step()
        left.append(len(field.find("bomb")))
    assert left == [4, 3, 2, 1, 0]


def test_a_team_whose_last_unit_splits_is_not_out(stage):
    field = stage(
        'units.blob = { extends = "dummy", health = 1, triggers.a = { on = "death", spawn = "dummy", count = 3 } }',
        keeps=False,
    )
    field.bite(2, "blob")
    assert (len(field.find("dummy", 2)), field.find("blob"), field.match.outcome) == (3, [], None)


def test_endless_spawning_stops_at_the_army_limit(stage):
    field = stage('rules.army_limit = 50\nunits.dummy.triggers.a = { on = "spawn", spawn = "dummy", count = 7 }')
    field.spawn("dummy", 1, (20, 20))
    field.run(3)
    assert len(field.find("dummy")) == 50


def test_a_veteran_becomes_another_kind_with_its_share_of_health(stage):
    field = stage("""
        units.viper = { weapon.reload = 1, triggers.molt = { on = "kill", when = "kills >= 2", become = "serpent" } }
        units.serpent = { extends = "infantry", health = 100, regeneration.rate = 0 }
        units.dummy = { health = 1, triggers.a = { on = "hurt", to = "other", damage = 250 } }
    """)
    viper, _ = field.bite(0.5)
    assert field.find("viper") == [viper]
    field.spawn("dummy", 2, (20, 20.8))
    field.run(2)
    assert (field.find("serpent"), field.health(viper)) == ([viper], pytest.approx(50))


@pytest.mark.parametrize(("row", "moved"), [("." * 60, 100), ("." * 23 + "#" * 37, 43)])
def test_a_push_moves_its_victim_away_as_far_as_the_ground_lets_it(stage, row, moved):
    field = stage('units.viper.triggers.a = { on = "hit", to = "other", push = 100 }', terrain=["." * 60, *[row] * 39])
    assert field.x_of(field.bite(1)[1]) - 21.3 * 32 == pytest.approx(moved, abs=1)


def test_a_pull_ends_at_the_puller(stage):
    field = stage('units.viper.triggers.a = { on = "spawn", to = "enemies", radius = 300, push = -900 }')
    viper, dummy = field.spawn("viper", 1, (20, 20)) + field.spawn("dummy", 2, (25, 20))
    field.run(1)
    assert field.x_of(dummy) - field.x_of(viper) == pytest.approx(22)


def test_spawning_and_becoming_stop_at_a_kinds_limit(stage):
    field = stage("""
        units.viper.limit = 3
        units.archer.limit = 2
        units.dummy.triggers = { a = { every = 0.5, spawn = "viper" }, b = { every = 1, become = "archer" } }
    """)
    field.spawn("dummy", 1, (20, 20), count=5)
    field.run(3)
    assert [len(field.find(kind)) for kind in ("viper", "archer", "dummy")] == [3, 2, 3]


def test_pay_keeps_the_accounts(stage):
    field = stage("""
        resources.stone = {}
        units.dummy.triggers.a = { on = "tick", pay = { stone = 3, gold = -1e9 } }
        units.dummy.triggers.b = { every = 1, pay.stone = -5 }
    """)
    field.spawn("dummy", 1, (20, 20))
    field.run(2)
    accounts = (
        field.standing(1).resources["stone"],
        field.world[ResourcesEarned][1, 0],
        field.world[ResourcesSpent][1, 0],
    )
    assert (*accounts, field.team(1).gold) == pytest.approx((-4, 6, 10, 0))


@pytest.mark.parametrize(("effect", "winner"), [("win", 2), ("lose", 1)])
def test_the_result_names_the_row_that_ended_the_match(stage, effect, winner):
    field = stage(f"""
        units.viper.triggers.never = {{ on = "death", win = true }}
        units.dummy.triggers.crown = {{ on = "hurt", {effect} = true }}
    """)
    field.bite(1)
    assert (field.match.outcome, field.match.run(0).trigger) == (Outcome(winner, "trigger", trigger="crown"), "crown")
