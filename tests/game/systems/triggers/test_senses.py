"""What the conditions of triggers and units' machines can read."""

import esper
import pytest

from crenel.game import load_rules
from crenel.game.match.live_rows import live_state
from crenel.game.systems import triggers
from crenel.game.systems.behavior import Behavior
from crenel.game.systems.components import Identity
from crenel.game.systems.unit_senses import machine_senses, unit_senses


@pytest.mark.parametrize(("start", "damage"), [(19.2, 10), (14, 60)])
def test_a_charge_needs_a_run(stage, start, damage):
    field = stage(
        'units.viper.triggers.charge = { on = "hit", when = "distance_run > 100", to = "other", damage = 50 }'
    )
    field.spawn("viper", 1, (start, 20), order="advance")
    (dummy,) = field.spawn("dummy", 2, (20, 20))
    field.run(10)
    assert field.lost(dummy) == [damage]


def test_a_status_is_a_sense(stage, poison):
    field = stage("units.dummy.triggers.a = { every = 1, when = 'poisoned', heal = 4 }\n" + poison)
    assert field.lost(field.bite(20)[1]) == [10]


@pytest.mark.parametrize(
    ("condition", "fires"),
    [("poisoned == 1", True), ("poisoned > 1", False), ("unused", False), ("since_ambush < 1", True), ("kills", False)],
)
def test_a_machine_reads_statuses_and_history(stage, poison, condition, fires):
    field = stage(f"""
        units.viper.weapon = {{ range = 200, projectile = "arrow" }}
        units.dummy = {{ sight = 20, behaviors."*" = "wary" }}
        statuses.unused.stun = true
        behaviors.wary.start = "calm"
        behaviors.wary.states = {{ calm.do = "hold", sick = {{ do = "hold", final = true }} }}
        behaviors.wary.transitions.ail = {{ from = "calm", to = "sick", priority = 1, when = "{condition}" }}
        {poison}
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
    assert field.lost(*dummies) == [1, 11, 10, 0]


WATCHED = """
    resources.stone.start = 4
    rules.starting_gold = 50
    statuses.war-paint = { stacks = 3, tags = ["painted"] }
    statuses.unused.stun = true
    units.dummy = { tags = ["straw"], triggers.a = { every = 0.1, apply = "war-paint" } }
"""
READINGS = {
    "enemy_dummy": 1,
    "enemy_infantry": 1,
    "enemy_archer": 0,
    "enemy_straw": 1,
    "enemy_painted": 1,
    "enemy_war_paint": 3,
    "enemy_unused": 0,
    "war_paint": 0,
    "gold": 50,
    "stone": 4,
}


def wary(when, params=""):
    return f"""
        units.viper.behaviors."*" = "wary"
        [behaviors.wary]
        start = "calm"
        params = {{ {params} }}
        states = {{ calm.do = "hold", alert = {{ do = "hold", final = true }} }}
        transitions.a = {{ from = "calm", to = "alert", priority = 1, when = "{when}" }}
    """


@pytest.mark.parametrize(("sense", "value"), READINGS.items())
def test_a_trigger_reads_the_enemy_and_the_team(stage, sense, value):
    field = stage(f'{WATCHED}units.viper.triggers.a = {{ every = 1, damage = "{sense}" }}')
    vipers = [field.spawn("viper", 1, (x, 20))[0] for x in (20, 50)]
    field.spawn("dummy", 2, (23, 20))
    field.run(1)
    assert field.lost(*vipers) == [value, 0 if sense.startswith("enemy") else value]


def test_a_machine_reads_them_too_and_a_card_shows_them(stage):
    field = stage(WATCHED + wary(" and ".join([*(f"{name} == {n}" for name, n in READINGS.items()), "state_time > 2"])))
    vipers = [field.spawn("viper", 1, (x, 20), order="advance")[0] for x in (20, 50)]
    field.spawn("dummy", 2, (23, 20))
    field.run(1)
    (row,) = live_state(field.match, esper.component_for_entity(vipers[0], Identity).id).rows
    assert row.values == READINGS | {"state_time": 1}
    field.run(2)
    assert list(map(field.state, vipers)) == ["alert", "calm"]


def test_the_other_party_is_not_the_enemy_in_sight(stage):
    field = stage("""
        units.archer.weapon.reload = 100
        units.dummy.triggers.a = { on = "hurt", when = "other_archer and enemy_viper", pay.gold = "8 * other_health" }
    """)
    for kind, team, x in [("dummy", 1, 20), ("viper", 2, 20.8), ("archer", 2, 17)]:
        field.spawn(kind, team, (x, 20))
    field.run(2)
    assert field.team(1).earned == 8


def test_a_parameter_hides_a_named_sense_and_a_match_without_triggers_has_them(stage):
    field = stage(wary("gold == 7 and enemy_archer == 5 and enemy_dummy", "gold = 7, enemy_archer = 5"))
    (viper,) = field.spawn("viper", 1, (20, 20), order="advance")
    field.spawn("dummy", 2, (23, 20))
    field.run(1)
    assert (field.state(viper), field.match.rules.warnings) == ("alert", [])
    assert esper.get_processor(triggers.FireTriggers) is None


def test_a_plug_ins_sense_hides_a_named_one(tmp_path):
    (tmp_path / "rich.py").write_text(
        "from crenel.game import Plugin\nplugin = Plugin()\n"
        "@plugin.unit_sense\ndef gold(unit: int) -> float:\n    return -3.0"
    )
    row = "{ from = '*', to = 'march', priority = 1, when = 'gold < -2' }"
    rules = load_rules(settings=[f"behaviors.errand.transitions.poor={row}"], plugins=[tmp_path / "rich.py"])
    assert machine_senses(rules) == list(unit_senses(rules.registry))
    assert not any("always" in problem.message for problem in rules.warnings)
