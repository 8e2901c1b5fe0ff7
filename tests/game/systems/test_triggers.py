"""Statuses, and the triggers of units, buildings and statuses."""

import random
import tomllib

import esper
import pytest

from crenel.engine.ecs import state_hash
from crenel.engine.rules import RulesError
from crenel.game import MatchSpec, Position, load_rules
from crenel.game.match.tracing import MatchTracer
from crenel.game.systems import stat_variants
from crenel.game.systems.behavior import Behavior
from crenel.game.systems.components import Identity
from crenel.game.systems.health import HealthRule
from crenel.game.systems.movement import MotionRule
from crenel.game.systems.tallies import Dealt
from crenel.game.systems.weapon_rules import WeaponRule

FULL = 1000
BASE = """
rules.combat.damage_spread = 0
projectiles.arrow.scatter = 0
[units.dummy]
extends = "infantry"
health = 1000
defense = 0
weapon.remove = true
[units.viper]
extends = "infantry"
health = 1000
defense = 0
weapon = { damage = 10, reload = 100 }
"""


def merged(first, second):
    return first | {
        key: merged(first[key], value) if isinstance(first.get(key), dict) else value for key, value in second.items()
    }


@pytest.fixture
def stage(arena):
    return lambda text, **options: arena(mod=merged(tomllib.loads(BASE), tomllib.loads(text)), **options)


def bite(field, seconds, victim="dummy"):
    """A viper stands beside an enemy, and strikes it in the first tick."""
    pair = field.spawn("viper", 1, (20, 20)) + field.spawn(victim, 2, (20.8, 20))
    field.run(seconds)
    return pair


def lost(field, *entities):
    return pytest.approx([FULL - field.health(entity) for entity in entities])


def stat(field, entity, table, name):
    return field.world[table][name][esper.component_for_entity(entity, Identity).rule]


def x_of(entity):
    return esper.component_for_entity(entity, Position).x


def reload(field, tmp_path, text):
    (tmp_path / "change.toml").write_text(text)
    field.match.reload(load_rules([tmp_path / name for name in ("stage.toml", "test.toml", "change.toml")]))


VENOM = 'units.viper.triggers.venom = { on = "hit", to = "other", apply = "poisoned" }\n'
POISON = VENOM + "[statuses.poisoned]\nseconds = 5\ntriggers.burn = { every = 1, damage = 4 }\n"


@pytest.mark.parametrize("tick_rate", [7, 10, 30])
@pytest.mark.parametrize(("seconds", "damage"), [(0.9, 10), (2.5, 18), (20, 30)])
def test_five_seconds_of_poison_burn_five_times_whatever_the_defense(stage, tick_rate, seconds, damage):
    field = stage(f"rules.tick_rate = {tick_rate}\nunits.dummy.defense = 5\n{POISON}")
    assert lost(field, bite(field, seconds)[1]) == [damage - 5]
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
    viper, dummy = bite(field, 1)
    assert stat(field, viper, MotionRule, "speed") == pytest.approx(min(max((32 + boost) * scale**stacks, 1), 10_000))
    assert stat(field, dummy, MotionRule, "speed") == 32


def test_a_slow_slows_walking_until_it_ends(stage):
    field = stage(
        'units.dummy.triggers.a = { on = "spawn", apply = "slow" }\nstatuses.slow = { seconds = 4, scale.speed = 0.5 }'
    )
    (dummy,) = field.spawn("dummy", 1, (5, 20), order="move", target=(55 * 32, 20.5 * 32))
    places = []
    for seconds in (1, 2, 3, 2):
        field.run(seconds)
        places.append(x_of(dummy))
    assert (places[1] - places[0], places[3] - places[2]) == pytest.approx((32, 64), abs=1)


def test_a_change_of_full_health_keeps_the_share(stage):
    field = stage(VENOM + "statuses.poisoned = { seconds = 2, scale.health = 2 }")
    _, dummy = bite(field, 1)
    assert (stat(field, dummy, HealthRule, "health"), field.health(dummy)) == (2000, 1990)
    field.run(2)
    assert field.health(dummy) == 995


def test_applying_again_renews_the_time_and_adds_stacks_up_to_the_limit(stage):
    field = stage(
        "units.viper.weapon = { damage = 0, reload = 0.4 }\n" + POISON.replace("= 4", '= "4 * stacks"') + "stacks = 3"
    )
    assert lost(field, bite(field, 20.5)[1]) == [20 * 12]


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
    assert lost(field, bite(field, 1.5)[1]) == [10 + 1 + 10 * 2 * 3 * 0.5 + 7]


def test_a_projectile_keeps_the_damage_with_which_it_was_loosed(stage):
    field = stage("""
        units.archer = { weapon = { damage = 10, reload = 0.3 }, triggers.a = { on = "spawn", apply = "strong" } }
        projectiles.arrow.speed = 100
        statuses.strong = { seconds = 0.4, scale.weapon.damage = 10 }
    """)
    field.spawn("archer", 1, (20, 20))
    (dummy,) = field.spawn("dummy", 2, (25, 20))
    field.run(2)
    assert lost(field, dummy) == [110]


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
    start = x_of(viper)
    field.run(2)
    assert (x_of(viper), lost(field, *dummies)) == (start, [0, 0])
    field.run(5)
    assert [field.health(dummy) < FULL for dummy in dummies] == [True, True]


def test_the_hidden_are_not_attacked_until_they_are_cured(stage):
    field = stage("""
        units.dummy.triggers = { a = { on = "spawn", apply = "unseen" }, b = { every = 3, cure = "unseen" } }
        statuses.unseen.hide = true
    """)
    (dummy,) = field.spawn("dummy", 2, (20.8, 20))
    field.run(0.5)
    field.spawn("viper", 1, (20, 20))
    field.run(2)
    assert lost(field, dummy) == [0]
    field.run(2)
    assert lost(field, dummy) == [10]


def test_thorns_against_thorns_end_and_a_drain_heals_by_the_blow(stage):
    field = stage("""
        [units.viper.triggers]
        thorns = { on = "hurt", to = "other", damage = "2 * blow" }
        drain = { on = "hit", heal = "0.5 * blow" }
    """)
    assert lost(field, *bite(field, 5, "viper")) == [25, 25]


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
    assert lost(field, dummy) == [10 * firings]


def test_chance_is_a_share_of_tries(stage):
    field = stage("units.dummy.triggers.a = { every = 0.1, damage = 1, chance = 0.3 }")
    dummies = field.spawn("dummy", 1, (20, 20), count=20)
    field.run(50)
    damage = [FULL - field.health(dummy) for dummy in dummies]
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
        units.source = {{ extends = "dummy", triggers.a = {{ every = 1, radius = 140, damage = 5, {keys} }} }}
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
    assert lost(field, *units.values()) == [5 * (name in reached) for name in units]


def test_typed_damage_counts_defense_and_resistance(stage):
    field = stage(
        'units.dummy = { defense = 4, resist.fire = 0.5, triggers.a = { on = "spawn", damage = 24, type = "fire" } }'
    )
    (dummy,) = field.spawn("dummy", 1, (20, 20))
    field.run(1)
    assert lost(field, dummy) == [10]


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
    bite(field, 2, "blob")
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
    viper, _ = bite(field, 0.5)
    assert field.find("viper") == [viper]
    field.spawn("dummy", 2, (20, 20.8))
    field.run(2)
    assert (field.find("serpent"), field.health(viper)) == ([viper], pytest.approx(50))


def test_a_kill_by_poison_counts_for_whoever_applied_it(stage):
    field = stage(
        'units.dummy.health = 15\nunits.viper.triggers.bounty = { on = "kill", pay.gold = "7 * kills" }\n' + POISON
    )
    gold = field.team(1).gold
    bite(field, 3)
    assert (field.find("dummy"), field.team(1).gold - gold) == ([], 7)


def test_poison_counts_for_a_team_after_the_poisoner_is_gone(stage):
    field = stage("units.dummy.health = 15\n" + POISON)
    esper.delete_entity(bite(field, 0.5)[0])
    field.run(3)
    (death,) = [event for event in field.match.frame().events if event.what == "died"]
    assert (death.other, field.world[Dealt][1].sum()) == (1, 18)


@pytest.mark.parametrize(("start", "damage"), [(19.2, 10), (14, 60)])
def test_a_charge_needs_a_run(stage, start, damage):
    field = stage(
        'units.viper.triggers.charge = { on = "hit", when = "distance_run > 100", to = "other", damage = 50 }'
    )
    field.spawn("viper", 1, (start, 20), order="advance")
    (dummy,) = field.spawn("dummy", 2, (20, 20))
    field.run(10)
    assert lost(field, dummy) == [damage]


@pytest.mark.parametrize(("row", "moved"), [("." * 60, 100), ("." * 23 + "#" * 37, 43)])
def test_a_push_moves_its_victim_away_as_far_as_the_ground_lets_it(stage, row, moved):
    field = stage('units.viper.triggers.a = { on = "hit", to = "other", push = 100 }', terrain=["." * 60, *[row] * 39])
    assert x_of(bite(field, 1)[1]) - 21.3 * 32 == pytest.approx(moved, abs=1)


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
    assert lost(field, *dummies) == [11, 1]


def test_a_status_is_a_sense(stage):
    field = stage("units.dummy.triggers.a = { every = 1, when = 'poisoned', heal = 4 }\n" + POISON)
    assert lost(field, bite(field, 20)[1]) == [10]


def test_a_new_unit_in_an_old_row_has_no_statuses(stage):
    field = stage("units.dummy.health = 12\n" + POISON)
    bite(field, 1.5)
    (heir,) = field.spawn("viper", 2, (40, 20))
    field.run(6)
    assert lost(field, heir) == [0]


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
        assert field.find("archer")
        field.match.restore(saved)
    assert hashes[0] == hashes[1]


def test_a_reload_keeps_statuses_by_name_and_gives_them_their_new_numbers(stage, tmp_path):
    field = stage(POISON + "scale.speed = 0.5")
    _, dummy = bite(field, 2.5)
    saved = field.match.snapshot()
    reload(
        field,
        tmp_path,
        """
        units.aaa = { extends = "viper", triggers.more = { on = "spawn", apply = "aaa" } }
        statuses.aaa.stun = true
        statuses.poisoned = { scale.speed = 0.25, triggers = { burn.damage = 100, aaa = { on = "kill", heal = 1 } } }
    """,
    )
    assert stat(field, dummy, MotionRule, "speed") == 8
    field.run(10)
    assert (lost(field, dummy), stat(field, dummy, MotionRule, "speed")) == ([10 + 8 + 300], 32)
    field.match.restore(saved)
    assert stat(field, field.find("dummy")[0], MotionRule, "speed") == 16


def test_a_reload_can_take_all_triggers_away_and_a_snapshot_bring_them_back(stage, tmp_path):
    field = stage(POISON + "scale.weapon.damage = 2")
    _, victim = bite(field, 2.5, "viper")
    saved = field.match.snapshot()
    reload(field, tmp_path, "units.viper.triggers.venom.remove = true\nstatuses.poisoned.remove = true")
    field.run(10)
    assert (lost(field, victim), stat(field, victim, WeaponRule, "damage")) == ([18], 10)
    field.match.restore(saved)
    field.run(10)
    assert lost(field, *field.find("viper")) == [30, 30]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("units.archer.triggers.a = { damage = 1 }", "needs either `on` or `every`"),
        ("units.archer.triggers.a = { on = 'hit', every = 1, damage = 1 }", "needs either `on` or `every`"),
        ("units.archer.triggers.a = { on = 'hit', apply = 'slw' }", "unknown status 'slw'; did you mean 'slow'"),
        ("units.archer.triggers.a = { on = 'hit', spawn = 'castle' }", "unknown unit 'castle'"),
        ("units.archer.triggers.a = { on = 'hit', heal = '2 * blw' }", "did you mean 'blow'"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, when = 'at_goal' }", "unknown sense"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, to = 'friends' }", "add radius"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, most = 2 }", "does nothing unless"),
        ("units.archer.triggers.a = { on = 'hit', heal = 1, only = ['archr'] }", "did you mean 'archer'"),
        ("statuses.x.scale.weapon.damge = 2", "did you mean 'weapon.damage'"),
        ("statuses.x.scale.cost = 2", "number that a status can change"),
        ("statuses.health.stun = true", "name of a sense"),
    ],
)
def test_a_mistake_is_named_at_its_line(tmp_path, line, message):
    (tmp_path / "mod.toml").write_text(f"statuses.slow.scale.speed = 0.5\n{line}")
    with pytest.raises(RulesError, match=f"mod.toml:2: .*{message}"):
        load_rules([tmp_path / "mod.toml"])


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("on = 'hit'", "does nothing"),
        ("on = 'death', heal = 5", "dead by then"),
        ("on = 'death', spawn = 'archer'", None),
        ("on = 'kill', to = 'other', damage = 5", "dead by then"),
        ("on = 'kill', to = 'other', spawn = 'archer'", None),
        ("every = 1, to = 'other', damage = 5", "no other party"),
        ("every = 1, heal = 5, when = 'health < 50'", "always true"),
        ("every = 1, heal = 5, when = 'health < 0.5'", None),
    ],
)
def test_a_row_that_cannot_work_gets_a_warning(tmp_path, row, warning):
    (tmp_path / "mod.toml").write_text(f"units.archer.triggers.a = {{ {row} }}")
    found = [problem.message for problem in load_rules([tmp_path / "mod.toml"]).warnings]
    assert [warning in message for message in found] == [True] * bool(warning)


@pytest.mark.parametrize(
    ("condition", "fires"),
    [("poisoned == 1", True), ("poisoned > 1", False), ("unused", False), ("since_ambush < 1", True), ("kills", False)],
)
def test_a_machine_reads_statuses_and_history(stage, condition, fires):
    field = stage(f"""
        units.viper.weapon = {{ range = 200, projectile = "arrow" }}
        units.dummy = {{ sight = 20, behaviors."*" = "wary" }}
        statuses.unused.stun = true
        behaviors.wary.start = "calm"
        behaviors.wary.states = {{ calm.do = "hold", sick = {{ do = "hold", final = true }} }}
        behaviors.wary.transitions.ail = {{ from = "calm", to = "sick", priority = 1, when = "{condition}" }}
        {POISON}
    """)
    field.spawn("viper", 1, (20, 20))
    dummies = [field.spawn("dummy", 2, (x, 20), order="advance")[0] for x in (23, 50)]
    field.run(3)
    states = [field.match.stage.states[esper.component_for_entity(dummy, Behavior).state][1] for dummy in dummies]
    assert states == ["sick" if fires else "calm", "calm"]


def test_it_counts_who_is_near(stage):
    field = stage("""
        units.dummy.sight = 100
        units.dummy.triggers.a = { every = 1, damage = "friends_near" }
        units.dummy.triggers.b = { every = 1, damage = "10 * enemies_near" }
    """)
    dummies = [field.spawn("dummy", team, (x, 20))[0] for team, x in [(1, 20), (1, 22), (2, 24), (2, 40)]]
    field.run(1.5)
    assert lost(field, *dummies) == [1, 11, 10, 0]


def test_a_trace_counts_each_row_and_says_why_one_never_fired(tmp_path):
    (tmp_path / "mod.toml").write_text("""
        [units.infantry.triggers]
        born = { on = "spawn", heal = 1 }
        gone = { on = "death", pay.gold = 1 }
        taken = { on = "capture", heal = 1 }
        huge = { on = "hit", when = "blow > 1000", heal = 1 }
        lone = { on = "hit", to = "other", only = ["archer"], damage = 1 }
        rare = { on = "hit", chance = 0, heal = 1 }
    """)
    rules, spec = load_rules([tmp_path / "mod.toml"]), MatchSpec("duel", 1, armies=[{"infantry": 5}, {"cavalry": 30}])
    tracer = MatchTracer(rules, spec)
    with spec.start(rules) as match:
        assert tracer.play(1).state_hash == match.run().state_hash
    rows = {key[-1]: (row.fired, row.cause) for key, row in tracer.rows() if key[:2] == ("units", "infantry")}
    never = {"taken": (0, "not_tried"), "huge": (0, "never_held"), "rare": (0, "unlucky"), "lone": (0, "no_recipient")}
    assert rows == {"born": (5, None), "gone": (5, None), **never}


@pytest.mark.parametrize(("only", "paid"), [("dummy", 50), ("archer", 0)])
def test_only_narrows_a_bounty(stage, only, paid):
    field = stage(f"""
        units.dummy.health = 1
        units.viper.triggers.a = {{ on = "kill", to = "other", only = ["{only}"], pay.gold = 50 }}
    """)
    gold = field.team(1).gold
    bite(field, 1)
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
    assert lost(field, victim) == [100]


def test_a_pull_ends_at_the_puller(stage):
    field = stage('units.viper.triggers.a = { on = "spawn", to = "enemies", radius = 300, push = -900 }')
    viper, dummy = field.spawn("viper", 1, (20, 20)) + field.spawn("dummy", 2, (25, 20))
    field.run(1)
    assert x_of(dummy) - x_of(viper) == pytest.approx(22)


def test_harm_to_oneself_leaves_the_kill_to_the_last_enemy(stage):
    field = stage("""
        units.dummy.triggers.a = { every = 1, damage = 1000 }
        units.viper.triggers.a = { on = "kill", damage = 5 }
    """)
    assert lost(field, bite(field, 2)[0]) == [5]
