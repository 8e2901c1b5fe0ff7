"""When a trigger fires, and whom it reaches."""

import random

import esper
import pytest

from crenel.game.systems.tallies import Dealt


@pytest.mark.parametrize(
    ("keys", "firings"),
    [
        ("", 40),
        (", times = 3", 3),
        (", cooldown = 2", 10),
        (", when = 'health > 0.9'", 10),
        (", when = 'has_target'", 0),
        (", chance = 0", 0),
    ],
)
def test_what_holds_a_row_back(stage, keys, firings):
    field = stage(f"units.dummy.triggers.a = {{ every = 0.5, damage = 10{keys} }}")
    (dummy,) = field.spawn("dummy", 1, (20, 20))
    field.run(20)
    assert field.lost(dummy) == [10 * firings]


def test_chance_is_a_share_of_tries(stage):
    field = stage("units.dummy.triggers.a = { every = 0.1, damage = 1, chance = 0.3 }")
    dummies = field.spawn("dummy", 1, (20, 20), count=20)
    field.run(50)
    damage = [1000 - field.health(dummy) for dummy in dummies]
    assert sum(damage) == pytest.approx(3000, rel=0.05)
    assert len(set(damage)) > 5


@pytest.mark.parametrize(
    ("keys", "reached"),
    [
        ('to = "enemies"', "bcd"),
        ('to = "friends"', "a"),
        ('to = "all"', "abcd"),
        ('to = "enemies", most = 2', "bc"),
        ('to = "all", only = ["odd"]', "c"),
        ('to = "enemies", only = ["odd"], most = 1', "c"),
    ],
)
def test_whom_a_radius_reaches(stage, keys, reached):
    field = stage(f"""
        units.odd = {{ extends = "dummy" }}
        units.source = {{ extends = "dummy", triggers.a = {{ every = 1, radius = 125, damage = 5, {keys} }} }}
    """)
    places = {
        "s": ("source", 1, 20),
        "a": ("dummy", 1, 19),
        "b": ("dummy", 2, 22),
        "c": ("odd", 2, 23),
        "d": ("dummy", 2, 24),
        "e": ("dummy", 2, 25),
    }
    units = {name: field.spawn(kind, team, (x, 20))[0] for name, (kind, team, x) in places.items()}
    field.run(1.5)
    assert field.lost(*units.values()) == [5 * (name in reached) for name in units]


def test_a_kill_by_poison_counts_for_whoever_applied_it(stage, poison):
    field = stage(
        'units.dummy.health = 15\nunits.viper.triggers.bounty = { on = "kill", pay.gold = "7 * kills" }\n' + poison
    )
    gold = field.team(1).gold
    field.bite(3)
    assert (field.find("dummy"), field.team(1).gold - gold) == ([], 7)


def test_poison_counts_for_a_team_after_the_poisoner_is_gone(stage, poison):
    field = stage("units.dummy.health = 15\n" + poison)
    esper.delete_entity(field.bite(0.5)[0])
    field.run(3)
    (death,) = [event for event in field.match.frame().events if event.what == "died"]
    assert (death.other, field.world[Dealt][1].sum()) == (1, 18)


def test_a_capture_happens_to_the_mine_and_its_captors(stage):
    field = stage(
        """
        buildings.mine.triggers.a = { on = "capture", to = "friends", radius = 2000, only = ["dummy"], damage = 1 }
        units.dummy.triggers.a = { on = "capture", damage = 10 }
    """,
        objects=[{"kind": "mine", "at": [20, 20]}],
    )
    dummies = field.spawn("dummy", 1, (22, 20)) + field.spawn("dummy", 1, (40, 20))
    field.run(5)
    assert field.lost(*dummies) == [11, 1]


@pytest.mark.parametrize(("only", "paid"), [("dummy", 50), ("archer", 0)])
def test_only_narrows_a_bounty(stage, only, paid):
    field = stage(f"""
        units.dummy.health = 1
        units.viper.triggers.a = {{ on = "kill", to = "other", only = ["{only}"], pay.gold = 50 }}
    """)
    gold = field.team(1).gold
    field.bite(1)
    assert field.team(1).gold - gold == paid


def test_a_row_that_reaches_nobody_keeps_its_times_unless_it_also_spawns(stage):
    field = stage("""
        units.dummy.triggers.trap = { every = 1, to = "enemies", radius = 50, damage = 100, times = 1 }
        units.dummy.triggers.call = { every = 1, to = "enemies", radius = 50, damage = 7, times = 1, spawn = "cavalry" }
        units.cavalry.weapon.remove = true
    """)
    field.spawn("dummy", 1, (20, 20))
    field.run(3)
    assert len(field.find("cavalry")) == 1
    (victim,) = field.spawn("viper", 2, (21, 20))
    field.run(3)
    assert field.lost(victim) == [100]


def test_harm_to_oneself_leaves_the_kill_to_the_last_enemy(stage):
    field = stage("""
        units.dummy.triggers.a = { every = 1, damage = 1000 }
        units.viper.triggers.a = { on = "kill", damage = 5 }
    """)
    assert field.lost(field.bite(2)[0]) == [5]


@pytest.mark.parametrize(
    ("row", "damage"),
    [
        ("on = 'hit', to = 'other', apply = 'poisoned', times = 1", 30),
        ("on = 'spawn', apply = 'coated'", 17),
        ("on = 'hit', to = 'other', damage = 'sight', when = 'other_dummy'", 310),
        ("on = 'hit', to = 'enemies', radius = 200, damage = 3", 13),
        ("on = 'hit', damage = 500", 10),
    ],
)
def test_an_arrow_fires_its_shooters_rows_after_that_ones_death(stage, row, damage):
    field = stage(f"""
        projectiles.arrow.speed = 100
        statuses.poisoned = {{ seconds = 5, triggers.burn = {{ every = 1, damage = 4 }} }}
        statuses.coated.triggers.a = {{ on = "hit", to = "other", damage = 7 }}
        [units.viper]
        sight = 300
        weapon = {{ range = 200, projectile = "arrow" }}
        triggers = {{ a = {{ {row} }}, die = {{ every = 0.3, damage = 1000 }} }}
    """)
    field.spawn("viper", 1, (20, 20))
    field.spawn("dummy", 2, (25, 20))
    field.run(0.5)
    field.spawn("dummy", 2, (40, 20))  # it takes the shooter's row
    assert (field.find("viper"), field.lost(*field.find("dummy"))) == ([], [0, 0])
    field.match.restore(field.match.snapshot())
    field.reload()
    field.run(8)
    assert field.lost(*field.find("dummy")) == [damage, 0]


def test_a_bounty_is_paid_for_a_kill_after_the_killers_death(stage, poison):
    field = stage(f"""
        units.dummy.health = 15
        units.viper.triggers.die = {{ every = 0.3, damage = 1000 }}
        units.viper.triggers.bounty = {{ on = "kill", pay.gold = 7 }}
        {poison}
    """)
    field.bite(3)
    assert (field.find("viper"), field.find("dummy"), field.team(1).earned) == ([], [], 7)


@pytest.mark.parametrize("tick_rate", [7, 30])
@pytest.mark.parametrize(("keys", "damage"), [("", 2 * (3 + 5 + 5)), (", adds_up = false", 2 * 5)])
def test_a_row_for_every_tick_has_amounts_for_a_second_and_need_not_add_up(stage, tick_rate, keys, damage):
    row = f'on = "tick", to = "enemies", radius = "0.5 * sight"{keys}'
    field = stage(f"""
        rules.tick_rate = {tick_rate}
        units.weak = {{ extends = "dummy", sight = 200, triggers.heat = {{ {row}, damage = 3 }} }}
        units.hot = {{ extends = "weak", triggers.heat.damage = 5 }}
        units.cold = {{ extends = "dummy", sight = 200, triggers.frost = {{ {row}, damage = 50 }} }}
    """)
    for kind, at in {"weak": (19, 20), "hot": (21, 20), "cold": (20, 19)}.items():
        field.spawn(kind, 1, at)
    field.spawn("hot", 1, (20, 21))
    dummies = field.spawn("dummy", 2, (20, 20)) + field.spawn("dummy", 2, (25, 20))
    field.run(2)
    assert field.lost(*dummies) == [damage + 100, 0]


@pytest.mark.parametrize("seed", range(4))
def test_most_picks_the_nearest(stage, seed):
    draw = random.Random(seed)
    most, places = draw.randint(1, 20), draw.sample([(x, y) for x in range(10, 31) for y in range(10, 31)], 30)
    row = f'on = "spawn", to = "friends", radius = 900, most = {most}, damage = 1, units_only = true'
    field = stage(f"units.viper.triggers.a = {{ {row} }}")
    field.spawn("viper", 1, (20.37, 20.11))
    places.sort(key=lambda at: (at[0] - 20.37) ** 2 + (at[1] - 20.11) ** 2)
    dummies = {at: field.spawn("dummy", 1, at)[0] for at in draw.sample(places, 30)}
    field.run(0.1)
    assert field.lost(*map(dummies.get, places)) == [1] * most + [0] * (30 - most)


@pytest.mark.parametrize(
    ("key", "count", "is_narrowed"),
    [
        ('triggers.a = { on = "tick", to = "enemies", radius = 10000, damage = 0.01 }', 300, False),
        ('triggers.a = { on = "tick", to = "enemies", radius = 10000, damage = 0.01 }', 1500, True),
        ('triggers.a = { every = 1, to = "enemies", radius = 10000, damage = 0.01 }', 1500, False),
        ("weapon = { damage = 0.001, range = 14, reload = 0.02, splash = 10000 }", 150, True),
    ],
)
def test_wide_areas_are_narrowed_only_while_they_would_swamp_the_match(stage, key, count, is_narrowed):
    field = stage(f"""
        units.source = {{ extends = "viper", weapon.damage = 0, radius = 4, triggers.b = {{ on = "death", heal = 0 }} }}
        units.crowd = {{ extends = "source", {key} }}
    """)
    for team in (1, 2):
        field.spawn("crowd", team, (15, 20), count=count)
    (far,) = field.spawn("dummy", 2, (55, 20))
    field.run(1)
    before = field.health(far)
    field.run(1)
    assert (field.health(far) == before, field.health(far) < 1000) == (is_narrowed, True)


@pytest.mark.parametrize(("count", "is_narrowed"), [(100, False), (2500, True)])
def test_wide_sight_counts_and_picks_within_the_same_limit(stage, count, is_narrowed):
    field = stage("""
        rules.cadence.sight = 0.1
        [units.watcher]
        extends = "viper"
        sight = 10000
        weapon.prefer = ["dummy"]
        triggers.a = { on = "tick", when = "enemies_near and enemy_dummy", pay.gold = 1 }
    """)
    for place in range(25):
        field.spawn("watcher", 1, (3 + place % 5 * 3, 5 + place // 5 * 6), count=count // 25)
        field.spawn("dummy", 2, (43 + place % 5 * 3, 5 + place // 5 * 6), count=count // 25)
    field.run(1)
    before = field.team(1).earned
    field.run(0.5)
    assert (before > 0, field.team(1).earned == before) == (True, is_narrowed)
