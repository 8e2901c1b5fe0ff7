"""Statuses and triggers over snapshots and reloads."""

import pytest

from crenel.engine.ecs import state_hash
from crenel.game.systems import stat_variants
from crenel.game.systems.movement import MotionRule
from crenel.game.systems.tallies import Fielded
from crenel.game.systems.weapon_rules import WeaponRule


def test_a_new_unit_in_an_old_row_has_no_statuses(stage, poison):
    field = stage("units.dummy.health = 12\n" + poison)
    field.bite(1.5)
    (heir,) = field.spawn("viper", 2, (40, 20))
    field.run(6)
    assert field.lost(heir) == [0]


BRAWL = """
    [units.viper]
    weapon = { damage = 30, reload = 0.5, range = 100, projectile = "arrow" }
    triggers.venom = { on = "hit", to = "other", apply = "poisoned", chance = 0.5 }
    triggers.rage = { on = "hurt", apply = "raging", cooldown = 0.7 }
    triggers.brood = { on = "death", spawn = "archer", count = 3 }
    [statuses]
    poisoned = { seconds = 1, stacks = 9, scale.health = 0.95, triggers.burn = { every = 0.3, damage = 9 } }
    raging = { seconds = 1, stacks = 9, boost.weapon.damage = 1, tags = ["angry"] }
"""


@pytest.mark.parametrize("spare_rows", [4_096, 5])
def test_a_snapshot_plays_on_alike_also_when_old_variants_are_dropped(stage, monkeypatch, spare_rows):
    monkeypatch.setattr(stat_variants, "_SPARE_ROWS", spare_rows)
    monkeypatch.setattr(stat_variants, "_ROWS_PER_ENTITY", 0)
    field = stage(BRAWL)
    for team in (1, 2):
        field.spawn("viper", team, (18 + 2 * team, 20), count=10, order="advance")
    field.run(3)
    saved, hashes = field.match.snapshot(), []
    for _ in range(2):
        field.run(15)
        hashes.append(state_hash(field.world))
        assert field.world[Fielded][:, field.match.stage.kinds.index("archer")].any()
        field.match.restore(saved)
    assert hashes[0] == hashes[1]


def test_a_reload_keeps_statuses_by_name_and_gives_them_their_new_numbers(stage, poison):
    field = stage(poison + "scale.speed = 0.5")
    _, dummy = field.bite(2.5)
    saved = field.match.snapshot()
    field.reload(
        """
        units.aaa = { extends = "viper", triggers.more = { on = "spawn", apply = "aaa" } }
        statuses.aaa.stun = true
        statuses.poisoned = { scale.speed = 0.25, triggers = { burn.damage = 100, aaa = { on = "kill", heal = 1 } } }
    """,
    )
    assert field.stat(dummy, MotionRule, "speed") == 8
    field.run(10)
    assert (field.lost(dummy), field.stat(dummy, MotionRule, "speed")) == ([10 + 8 + 300], 32)
    field.match.restore(saved)
    assert field.stat(field.find("dummy")[0], MotionRule, "speed") == 16


def test_a_reload_can_take_all_triggers_away_and_a_snapshot_bring_them_back(stage, poison):
    field = stage(poison + "scale.weapon.damage = 2")
    _, victim = field.bite(2.5, "viper")
    saved = field.match.snapshot()
    field.reload("units.viper.triggers.venom.remove = true\nstatuses.poisoned.remove = true")
    field.run(10)
    assert (field.lost(victim), field.stat(victim, WeaponRule, "damage")) == ([18], 10)
    field.match.restore(saved)
    field.run(10)
    assert field.lost(*field.find("viper")) == [30, 30]


def test_reloading_the_same_rules_changes_nothing(stage):
    field = stage(BRAWL)
    for team in (1, 2):
        field.spawn("viper", team, (18 + 2 * team, 20), count=10, order="advance")
    start, hashes = field.match.snapshot(), []
    for reloads in (False, True):
        field.match.restore(start)
        for _ in range(4):
            field.run(2.1)
            if reloads:
                field.reload()
            hashes.append(state_hash(field.world))
    assert hashes[:4] == hashes[4:]


def test_credit_for_a_poison_follows_its_kind_over_a_reload(stage, poison):
    field = stage(poison)
    field.bite(0.5)
    field.reload("units.cavalry.remove = true")
    field.run(6)
    assert field.match.run(0).teams[0].damage == {"viper": 30}
