"""Tags, damage types, and what weapons do with them."""

import random

import esper
import pytest

from crenel.engine.ecs import state_hash
from crenel.engine.rules import RulesError
from crenel.game import Position, Weapon, load_rules
from crenel.game.match.appraisal_cache import appraisal_for
from crenel.game.systems.projectiles import Flight
from crenel.game.systems.tallies import Dealt

FULL = 1e6
DUMMY = {"extends": "infantry", "health": FULL, "defense": 0}
EXACT = {"rules": {"combat": {"damage_spread": 0}}, "projectiles": {"arrow": {"scatter": 0}}}
BIRD = DUMMY | {"tags": ["flying", "small"]}
DAGGER = {"damage": 7, "range": 14, "reload": 1}


@pytest.fixture
def stage(arena):
    def make(objects=(), buildings=None, **units):
        return arena(units={"dummy": DUMMY, "bird": BIRD, **units}, objects=objects, buildings=buildings or {}, **EXACT)

    return make


def harm(field, seconds, *victims):
    """The damage to each of some passive victims, which are given as a kind, a tile and perhaps a team."""
    made = [field.spawn(kind, team[0] if team else 2, at, passive=True)[0] for kind, at, *team in victims]
    field.run(seconds)
    return [FULL - field.health(victim) for victim in made]


@pytest.mark.parametrize(
    ("bonus", "blow"),
    [
        ({"flying": 2}, 20),
        ({"flying": 2, "small": 3}, 60),
        ({"flying": 2, "soldier": 9, "bird": 0.5}, 10),
        ({"dummy": 5}, 10),
    ],
)
def test_bonuses_for_tags_multiply(stage, bonus, blow):
    field = stage(infantry={"weapon": {"damage": 10, "bonus": bonus}})
    field.spawn("infantry", 1, (20, 20))
    assert harm(field, 0.5, ("bird", (20.8, 20))) == pytest.approx([blow])


@pytest.mark.parametrize("seed", range(8))
def test_a_blow_is_damage_times_bonus_less_defense_times_resistance(stage, seed):
    draw = random.Random(seed)
    damage, bonus, defense, resist = (
        draw.uniform(50, 90),
        draw.uniform(1, 3),
        draw.uniform(0, 20),
        draw.choice([0, 0.5, 2]),
    )
    attacker, kind = draw.choice(["infantry", "archer"]), draw.choice(["pierce", "slash"])
    weapon = {"damage": damage, "bonus": {"small": bonus}, "type": kind}
    field = stage(bird=BIRD | {"defense": defense, "resist": {"pierce": resist}}, **{attacker: {"weapon": weapon}})
    field.spawn(attacker, 1, (20, 20))
    expected = (damage * bonus - defense) * (resist if kind == "pierce" else 1)
    assert harm(field, 0.9, ("bird", (20.8, 20))) == pytest.approx([expected])


def test_it_passes_over_what_it_cannot_hit_with_its_eyes_its_arrows_and_its_splash(stage):
    field = stage(archer={"weapon": {"damage": 10, "targets": ["flying"], "splash": 90}})
    field.spawn("archer", 1, (20, 20))
    assert harm(field, 1.5, ("dummy", (22, 20)), ("bird", (24, 20)), ("dummy", (24, 21))) == [0, 10, 0]


def test_it_does_not_chase_what_it_cannot_hit(stage):
    field = stage(infantry={"weapon": {"targets": ["flying"]}})
    (soldier,) = field.spawn("infantry", 1, (20, 20), order="advance")
    (dummy,) = field.spawn("dummy", 2, (21, 20), passive=True)
    field.run(3)
    assert field.health(dummy) == FULL
    assert esper.component_for_entity(soldier, Weapon).target_id == 0


@pytest.mark.parametrize(("prefer", "hit"), [([], 0), (["flying"], 2), (["cavalry", "flying"], 1), (["castle"], 0)])
def test_it_picks_the_most_preferred_and_then_the_nearest(stage, prefer, hit):
    field = stage(archer={"weapon": {"prefer": prefer}}, cavalry={"health": FULL})
    field.spawn("archer", 1, (20, 20))
    damage = harm(field, 1.5, ("dummy", (22, 20)), ("cavalry", (20, 24)), ("bird", (15, 20)), ("bird", (20, 14)))
    assert [n for n, amount in enumerate(damage) if amount] == [hit]


def test_a_walker_goes_past_others_to_what_it_prefers(stage):
    field = stage(infantry={"weapon": {"prefer": ["flying"]}})
    field.spawn("infantry", 1, (20, 20), order="advance")
    near, far = harm(field, 8, ("dummy", (18.5, 20)), ("bird", (24, 20)))
    assert near == 0 < far


def test_a_tower_does_not_wait_for_what_it_prefers_to_come_in_range(stage):
    tower = {"sight": 400, "weapon": {"range": 100, "prefer": ["flying"]}}
    field = stage([{"kind": "tower", "team": 1, "at": [20, 20]}], {"tower": tower})
    near, far = harm(field, 2, ("dummy", (23, 20)), ("bird", (20, 29)))
    assert far == 0 < near


def test_it_shoots_past_what_is_within_its_least_range(stage):
    field = stage(archer={"weapon": {"least_range": 80}})
    field.spawn("archer", 1, (20, 20))
    near, far = harm(field, 2, ("dummy", (19, 20)), ("dummy", (25, 20)))
    assert near == 0 < far


@pytest.mark.parametrize(("order", "moves"), [("advance", True), ("hold", False)])
def test_it_steps_back_from_a_lone_enemy_that_is_too_close_unless_it_holds(stage, order, moves):
    field = stage(archer={"weapon": {"least_range": 80}})
    (archer,) = field.spawn("archer", 1, (20, 20), order=order)
    (damage,) = harm(field, 6, ("dummy", (21, 20)))
    assert (damage > 0, esper.component_for_entity(archer, Position).x < 19 * 32) == (moves, moves)


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_friendly_fire_hurts_friends_but_not_the_striker_and_is_no_damage_dealt(stage, friendly_fire):
    field = stage(infantry={"weapon": {"damage": 90, "splash": 96, "friendly_fire": friendly_fire}})
    (soldier,) = field.spawn("infantry", 1, (20, 20))
    whole = field.health(soldier)
    assert harm(field, 1, ("dummy", (21, 20)), ("dummy", (23, 20), 1)) == pytest.approx([90, 30 * friendly_fire])
    assert field.health(soldier) == whole
    assert field.world[Dealt].sum() == pytest.approx(90)


@pytest.mark.parametrize(("distance", "expected"), [(0.9, 70), (5, 50), (2, 0)])
def test_each_weapon_strikes_within_its_own_ranges_at_its_own_rate(stage, distance, expected):
    field = stage(archer={"weapon": {"damage": 10, "reload": 2, "least_range": 60}, "weapons": {"dagger": DAGGER}})
    field.spawn("archer", 1, (20, 20))
    assert harm(field, 9.9, ("dummy", (20 + distance, 20))) == pytest.approx([expected])


def test_weapons_that_both_reach_both_strike(stage):
    sling = {"damage": 1, "range": 200, "reload": 0.02, "projectile": "arrow"}
    field = stage(infantry={"weapon": {"damage": 1000, "reload": 99}, "weapons": {"dagger": DAGGER, "sling": sling}})
    field.spawn("infantry", 1, (20, 20))
    assert harm(field, 9.9, ("dummy", (20.9, 20))) == pytest.approx([1000 + 70 + 495], abs=6)


@pytest.mark.parametrize(("victim", "walks"), [("bird", False), ("dummy", True)])
def test_it_closes_in_as_far_as_the_weapon_for_that_enemy_needs(stage, victim, walks):
    bow = {"damage": 5, "range": 200, "reload": 1, "projectile": "arrow", "targets": ["flying"]}
    field = stage(infantry={"weapon": {"targets": ["dummy"]}, "weapons": {"bow": bow}})
    (soldier,) = field.spawn("infantry", 1, (20, 20), order="advance")
    (damage,) = harm(field, 8, (victim, (24, 20)))
    assert damage > 0
    assert (esper.component_for_entity(soldier, Position).x > 23 * 32) == walks


def test_a_snapshot_keeps_the_reloading_of_other_weapons(stage):
    field = stage(archer={"weapons": {"dagger": DAGGER | {"reload": 3, "range": 100}}})
    field.spawn("archer", 1, (20, 20))
    harm(field, 1, ("dummy", (22, 20)))
    saved, hashes = field.match.snapshot(), []
    for _ in range(2):
        field.spawn("archer", 1, (5, 5), count=200)
        field.run(2.5)
        hashes.append(state_hash(field.world))
        field.match.restore(saved)
    assert hashes[0] == hashes[1]


@pytest.mark.parametrize(
    ("change", "lands"),
    [
        ("[units.aaa]\nextends = 'archer'", True),
        ("[units.infantry.weapons.sling]\nremove = true", False),
        ("[units.infantry.weapons.sling]\nprojectile.remove = true\nrange = 0", False),
    ],
)
def test_a_projectile_of_another_weapon_outlasts_a_reload_only_with_its_weapon(stage, tmp_path, change, lands):
    field = stage(infantry={"weapons": {"sling": {"damage": 9, "range": 200, "reload": 99, "projectile": "arrow"}}})
    field.spawn("infantry", 1, (20, 20))
    (dummy,) = field.spawn("dummy", 2, (25, 20), passive=True)
    field.run(0.1)
    assert field.match.frame().projectiles["kind"].tolist() == [len(field.match.stage.kinds)]
    (tmp_path / "change.toml").write_text(change)
    field.match.reload(load_rules([tmp_path / name for name in ("stage.toml", "test.toml", "change.toml")]))
    field.run(3)
    assert (FULL - field.health(dummy), field.world[Flight]["present"].any()) == (9 * lands, False)


@pytest.mark.parametrize(
    "change",
    [
        "[units.cavalry]\nresist.pierce = 0.1\n[units.archer]\nweapon.type = 'pierce'",
        "[units.archer]\nweapon.targets = ['infantry']",
        "[units.cavalry]\nweapons.bow = { damage = 30, range = 200, reload = 1 }",
        "[units.archer]\ntags = ['light']\n[units.cavalry]\nweapon.bonus.light = 3",
    ],
)
def test_generals_see_what_helps_cavalry_against_archers(tmp_path, change):
    (tmp_path / "mod.toml").write_text(change)
    plain, changed = load_rules(), load_rules([tmp_path / "mod.toml"])
    found = [appraisal_for(rules) for rules in (plain, changed)]
    before, after = (one.edges["cavalry"][one.stand_ins["archer"]] for one in found)
    assert after > before + 0.1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("weapon.targets = ['flyng']", "mod.toml:3: units.archer.weapon.targets.*did you mean 'flying'"),
        ("weapon.prefer = ['archer', 'flyng']", "mod.toml:3: units.archer.weapon.prefer.*did you mean 'flying'"),
        ("weapon.targets = []", "mod.toml:3: units.archer.weapon.targets"),
        ("weapon.least_range = 999", "mod.toml:3: .*could never attack"),
        (
            "weapons.x = { damage = 1, range = 1, reload = 1, projectile = 'arow' }",
            "mod.toml:3: .*did you mean 'arrow'",
        ),
        ("weapon.remove = true\nweapons.x = { damage = 1, range = 1, reload = 1 }", "make one of them `weapon`"),
    ],
)
def test_a_mistake_is_named_at_its_line(tmp_path, line, message):
    (tmp_path / "mod.toml").write_text(f"[units.archer]\ntags = ['flying']\n{line}")
    with pytest.raises(RulesError, match=message):
        load_rules([tmp_path / "mod.toml"])


@pytest.mark.parametrize(
    ("lines", "warning"),
    [
        ("weapon.type = 'pierce'\nresist.pierec = 0.5", "no weapon has this type"),
        ("weapon.type = 'pierce'\nresist.pierce = 0.5", None),
        ("weapon.reload = 0.01\n[projectiles.arrow]\nspeed = 300", "over 64 projectiles"),
        ("weapon.reload = 0.01\n[projectiles.arrow]\nspeed = 400", None),
        ("weapon.friendly_fire = true", "needs a splash"),
        ("weapon.friendly_fire = true\nweapon.splash = 9", None),
        ("weapons.x = { damage = 1, range = 9999, reload = 1 }", "beyond a sight"),
    ],
)
def test_a_key_that_does_nothing_gets_a_warning(tmp_path, lines, warning):
    (tmp_path / "mod.toml").write_text(f"[units.archer]\n{lines}")
    found = [problem.message for problem in load_rules([tmp_path / "mod.toml"]).warnings]
    assert [warning in message for message in found] == [True] * bool(warning)
