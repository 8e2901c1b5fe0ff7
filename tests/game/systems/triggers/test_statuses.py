"""What statuses do to their bearers."""

import random

import esper
import pytest

from crenel.engine.ecs import Clock
from crenel.game.systems import triggers
from crenel.game.systems.bearers import Bearers
from crenel.game.systems.components import Identity
from crenel.game.systems.health import HealthRule
from crenel.game.systems.movement import MotionRule
from crenel.game.systems.statuses import give_status, stacks_of
from crenel.game.systems.tallies import Dealt


@pytest.mark.parametrize("tick_rate", [7, 10, 30])
@pytest.mark.parametrize(("seconds", "damage"), [(0.9, 10), (2.5, 18), (20, 30)])
def test_five_seconds_of_poison_burn_five_times_whatever_the_defense(stage, poison, tick_rate, seconds, damage):
    field = stage(f"rules.tick_rate = {tick_rate}\nunits.dummy.defense = 5\n{poison}")
    assert field.lost(field.bite(seconds)[1]) == [damage - 5]
    assert field.world[Dealt][1].sum() == pytest.approx(damage - 5)


@pytest.mark.parametrize("seed", range(6))
def test_a_number_is_its_base_plus_boosts_times_scales_within_its_bounds(stage, seed):
    draw = random.Random(seed)
    boost, scale, stacks = draw.choice([-50, 0, 7]), draw.choice([0, 0.5, 3, 1000]), draw.randint(1, 4)
    field = stage(f"""
        units.viper.triggers.a = {{ every = 0.1, apply = "a" }}
        units.viper.triggers.b = {{ on = "spawn", apply = "b" }}
        statuses.a = {{ stacks = {stacks}, scale.speed = {scale} }}
        statuses.b = {{ boost.speed = {boost} }}
    """)
    viper, dummy = field.bite(1)
    assert field.stat(viper, MotionRule, "speed") == pytest.approx(min(max((32 + boost) * scale**stacks, 1), 10_000))
    assert field.stat(dummy, MotionRule, "speed") == 32


def test_a_slow_slows_walking_until_it_ends(stage):
    field = stage(
        'units.dummy.triggers.a = { on = "spawn", apply = "slow" }\nstatuses.slow = { seconds = 4, scale.speed = 0.5 }'
    )
    (dummy,) = field.spawn("dummy", 1, (5, 20), order="move", target=(55 * 32, 20.5 * 32))
    places = []
    for seconds in (1, 2, 3, 2):
        field.run(seconds)
        places.append(field.x_of(dummy))
    assert (places[1] - places[0], places[3] - places[2]) == pytest.approx((32, 64), abs=1)


def test_a_change_of_full_health_keeps_the_share(stage, venom):
    field = stage(venom + "statuses.poisoned = { seconds = 2, scale.health = 2 }")
    _, dummy = field.bite(1)
    assert (field.stat(dummy, HealthRule, "health"), field.health(dummy)) == (2000, 1980)
    field.run(2)
    assert field.health(dummy) == 990


def test_applying_again_renews_the_time_and_adds_stacks_up_to_the_limit(stage, poison):
    field = stage(
        "units.viper.weapon = { damage = 0, reload = 0.4 }\n" + poison.replace("= 4", '= "4 * stacks"') + "stacks = 3"
    )
    assert field.lost(field.bite(20.5)[1]) == [20 * 12]


def test_a_status_can_change_weapons_resistance_and_tags(stage):
    field = stage("""
        [units.viper]
        weapon = { reload = 1, type = "bite", bonus.marked = 3 }
        weapons.tail = { damage = 1, range = 14, reload = 1 }
        triggers.rage = { on = "hit", apply = "raging" }
        triggers.mark = { on = "hit", to = "other", apply = "marked" }
        [statuses]
        raging = { scale = { weapon.damage = 2, weapons.tail.damage = 7 } }
        marked = { tags = ["marked"], scale.resist.bite = 0.5 }
    """)
    assert field.lost(field.bite(1.5)[1]) == [10 + 1 + 10 * 2 * 3 * 0.5 + 7]


def test_a_projectile_keeps_the_damage_with_which_it_was_loosed(stage):
    field = stage("""
        units.archer = { weapon = { damage = 10, reload = 0.3 }, triggers.a = { on = "spawn", apply = "strong" } }
        projectiles.arrow.speed = 100
        statuses.strong = { seconds = 0.4, scale.weapon.damage = 10 }
    """)
    field.spawn("archer", 1, (20, 20))
    (dummy,) = field.spawn("dummy", 2, (25, 20))
    field.run(2)
    assert field.lost(dummy) == [110]


def test_the_stunned_neither_walk_nor_strike_until_it_ends(stage):
    field = stage(
        """
        units.viper = { weapon.reload = 1, triggers.a = { on = "spawn", apply = "dazed" } }
        buildings.tower.triggers.a = { on = "spawn", apply = "dazed" }
        statuses.dazed = { seconds = 3, stun = true }
    """,
        objects=[{"kind": "tower", "team": 1, "at": [40, 30]}],
    )
    (viper,) = field.spawn("viper", 1, (20, 10), order="advance")
    field.run(0.2)
    dummies = field.spawn("dummy", 2, (23, 10)) + field.spawn("dummy", 2, (44, 30))
    start = field.x_of(viper)
    field.run(2)
    assert (field.x_of(viper), field.lost(*dummies)) == (start, [0, 0])
    field.run(5)
    assert [field.health(dummy) < 1000 for dummy in dummies] == [True, True]


def test_the_hidden_are_not_attacked_until_they_are_cured(stage):
    field = stage("""
        units.dummy.triggers = { a = { on = "spawn", apply = "unseen" }, b = { every = 3, cure = "unseen" } }
        statuses.unseen.hide = true
    """)
    (dummy,) = field.spawn("dummy", 2, (20.8, 20))
    field.run(0.5)
    field.spawn("viper", 1, (20, 20))
    field.run(2)
    assert field.lost(dummy) == [0]
    field.run(2)
    assert field.lost(dummy) == [10]


def test_a_mix_that_has_occurred_before_needs_no_python(stage, monkeypatch):
    field = stage("""
        units.dummy.triggers.a = { every = 0.7, apply = "a" }
        units.dummy.triggers.b = { every = 0.3, apply = "b" }
        units.dummy.triggers.c = { every = 2.1, cure = "b", pay.gold = 1 }
        statuses.a = { seconds = 0.4, scale.health = 2 }
        statuses.b = { stacks = 3, boost.speed = 1 }
    """)
    (dummy,) = field.spawn("dummy", 1, (20, 20))

    def watch():
        seen = []
        for _ in range(42):
            field.match.step()
            rule = esper.component_for_entity(dummy, Identity).rule
            assert {part.rule for part in esper.components_for_entity(dummy) if hasattr(part, "rule")} == {rule}
            seen.append((field.health(dummy), field.stat(dummy, MotionRule, "speed")))
        return seen

    field.run(2.1)
    first, gold = watch(), field.team(1).gold
    monkeypatch.setattr(triggers, "refresh_stats", None)
    monkeypatch.setattr(triggers, "land_in_python", None)
    assert (watch(), field.team(1).gold) == (first, gold + 2)
    assert {(1000, 33), (2000, 35)} <= set(first)


@pytest.mark.parametrize("seed", range(3))
def test_stats_always_fit_the_statuses_held(stage, seed):
    rows = "".join(
        f'units.dummy.triggers.s{n} = {{ every = 0.1, chance = 0.1, apply = "s{n}" }}\n'
        f"statuses.s{n} = {{ seconds = 0.{n + 3}, stacks = 3, boost.speed = {4**n} }}\n"
        for n in range(5)
    )
    field = stage(rows, seed=seed)
    dummies = field.spawn("dummy", 1, (20, 20), count=30)
    for _ in range(10):
        field.run(1)
        held = field.match.frame().statuses
        for dummy in dummies:
            own = held[held["id"] == esper.component_for_entity(dummy, Identity).id]
            boost = sum(4**status * stacks for status, stacks in own[["status", "stacks"]].tolist())
            assert field.stat(dummy, MotionRule, "speed") == 32 + boost


@pytest.mark.parametrize(
    ("bonus", "change", "factor"),
    [
        ("dummy = 2", "scale.weapon.bonus.dummy = 3", 6),
        ("dummy = 0", "boost.weapon.bonus.dummy = 4", 4),
        ("infantry = 2", "scale.weapon.bonus.dummy = 3", 6),
        ("infantry = 2, dummy = 5", "scale.weapon.bonus.infantry = 3", 5),
        ("dummy = 2", "scale.weapon.bonus.archer = 3", 2),
        ("dummy = 2", "scale.weapons.tail.bonus.dummy = 3", 2),
    ],
)
def test_a_status_can_change_a_bonus(stage, bonus, change, factor):
    field = stage(f"""
        units.archer.weapons.tail = {{ damage = 1, range = 14, reload = 1 }}
        units.viper = {{ weapon.bonus = {{ {bonus} }}, triggers.a = {{ on = "spawn", apply = "keen" }} }}
        statuses.keen.{change}
    """)
    field.spawn("viper", 1, (20, 20))
    field.run(0.5)
    (dummy,) = field.spawn("dummy", 2, (20.8, 20))
    field.run(1)
    assert field.lost(dummy) == [10 * factor]


def test_a_status_can_change_income_and_upkeep_of_any_resource(stage):
    field = stage("""
        resources = { stone = {}, food.start = 100 }
        units.dummy = { income.stone = 2, upkeep.food = 4, triggers.a = { on = "spawn", apply = "thrifty" } }
        statuses.thrifty.scale = { income.stone = 3, upkeep = 0.5 }
    """)
    field.spawn("dummy", 1, (20, 20))
    field.run(10.1)
    assert field.standing(1).resources == pytest.approx({"stone": 0.2 + 60, "food": 100 - 0.4 - 20})


def test_the_statuses_of_upgrades_have_slots_beside_the_sixteen(stage):
    names = [f"s{n}" for n in range(20)] + [f"u{n}" for n in range(64)]
    upgrades = "".join(f'upgrades.{name}.apply = "{name}"\n' for name in names[20:])
    field = stage(upgrades + "".join(f"statuses.{name}.boost.speed = 1\n" for name in names))
    for order in (names, names[::-1]):
        (dummy,) = field.spawn("dummy", 1, (20, 20))
        place = field.world.find(Bearers), field.world[Identity], esper.component_for_entity(dummy, Identity).row
        numbers = [list(field.match.rules.statuses).index(name) for name in order]
        for number in numbers:
            give_status(*place, number, field.world.find(Clock))
        field.match.step()
        held = [name[0] for name, number in zip(order, numbers, strict=True) if stacks_of(*place, number)]
        assert (held.count("s"), held.count("u"), field.stat(dummy, MotionRule, "speed")) == (16, 64, 32 + 80)
