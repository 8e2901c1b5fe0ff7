"""Plug-ins with kernels, unit senses and actions, and events. The shield is the example on the page about plug-ins."""

import re
from collections import Counter
from pathlib import Path

import esper
import pytest

from crenel.engine.errors import InputError
from crenel.game import Health, Identity, Match, Weapon, load_rules
from crenel.game.replay import Footage, Recorder, Tape, branch

PAGE = (Path(__file__).parents[3] / "docs/plugins.md").read_text(encoding="utf-8").partition("## Compiled")[2]
LISTENER = """
from crenel.game import Plugin
plugin = Plugin()
for name in ("hit", "death", "capture"):
    plugin.on(name)(lambda match, event, name=name: vars(match).setdefault("heard", []).append((name, event)))
"""


def plugin_file(folder, code):
    (path := folder / "plugin.py").write_text(code)
    return path


@pytest.fixture(scope="module")
def shielded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shield")
    code, mod = (re.search(f"```{language}\n(.*?)```", PAGE, re.S)[1] for language in ("python", "toml"))
    (folder / "shield.toml").write_text(mod)
    return load_rules([folder / "shield.toml"], plugins=[plugin_file(folder, code)])


def shield_of(rules, entity):
    return esper.component_for_entity(entity, rules.registry.traits[-1])


def test_a_kernel_soaks_up_hits_before_they_land_and_a_handler_pays_for_the_death(shielded):
    with Match(shielded, "duel", armies=[{"infantry": 1}, {"archer": 4}]) as match:
        (soldier,) = (entity for entity, who in esper.get_component(Identity) if who.team == 1)
        while shield_of(shielded, soldier).left == 40:
            match.step()
        assert esper.component_for_entity(soldier, Health).current == shielded.units["infantry"].health
        result = match.run()
        assert [team.gold for team in result.teams] == [100 + 25 * team.losses for team in result.teams[::-1]]
        assert result.teams[0].losses == 1


def test_its_sense_and_action_drive_a_state_machine(shielded):
    with Match(shielded, "duel", armies=[{"infantry": 1}, {"infantry": 1}]) as match:
        soldier = min(entity for entity, _ in esper.get_component(Identity))
        shield_of(shielded, soldier).left = 10
        match.step(10)
        assert shield_of(shielded, soldier).left == pytest.approx(20)
        assert match.stage.states[match.frame().figures["state"][0]] == ("advance", "mend")
        match.step(25)
        assert shield_of(shielded, soldier).left == 40


def test_it_survives_a_snapshot_and_its_replay_opens_without_it(shielded, tmp_path):
    with Match(shielded, "duel") as match, Tape.create(tmp_path / "a.crenel") as tape:
        end = Recorder(match, tape).run().state_hash
    with Match(shielded, "duel") as match:
        match.step(80)
        snapshot = match.snapshot()
        match.step(40)
        match.restore(snapshot)
        assert match.run().state_hash == end
    with Footage.open(tmp_path / "a.crenel") as replay, branch(replay, 50, plugins=shielded.plugins) as again:
        assert again.recorder.run().state_hash == end


@pytest.mark.parametrize(
    ("scenario", "settings"),
    [("skirmish", []), ("skirmish", ["units.*.weapon.splash=60"]), ("battle", ["units.*.weapon.reload=0.03"])],
)
def test_events_add_up_to_the_result_and_listening_changes_nothing(tmp_path, scenario, settings):
    """The array starts with room for one event, so kernels stop and resume many times."""
    with Match(load_rules(settings=settings), scenario, units=80) as match:
        alone = match.run(900)
    with Match(load_rules([], settings, [plugin_file(tmp_path, LISTENER)]), scenario, units=80) as match:
        result = match.run(900)
    assert result.state_hash == alone.state_hash
    damage, deaths, captures, last_hits = Counter(), Counter(), Counter(), {}
    for name, event in match.heard:
        damage[event.other_team, event.other_kind] += event.damage
        deaths[event.team] += name == "death" and event.kind in match.rules.units
        captures[event.team] += name == "capture"
        if name == "hit":
            last_hits[event.id] = event.other_id
        elif name == "death":
            assert (event.entity, event.other_id) == (None, last_hits[event.id])
    for number, team in enumerate(result.teams, 1):
        assert (deaths[number], captures[number]) == (team.losses, team.captures)
        assert {kind: damage[number, kind] for kind in team.damage} == pytest.approx(team.damage, abs=0.01)
    assert deaths.total() > 10


def test_an_id_leads_to_its_entity_only_while_that_lives():
    with Match(load_rules(), "duel", armies=[{"infantry": 3}, {"archer": 1}]) as match:
        while not (target := max(weapon.target_id for _, weapon in esper.get_component(Weapon))):
            match.step()
        assert esper.component_for_entity(match.entity(target), Identity).id == target
        esper.delete_entity(match.entity(target), immediate=True)
        match.spawn("archer", 1, (100, 100))  # it takes the same row
        assert (match.entity(target), match.entity(0)) == (None, None)


def test_it_can_add_settings_a_family_plain_keys_and_checks(tmp_path):
    code = """
from crenel.engine.rules import Rule
from crenel.game import Plugin
plugin = Plugin()
@plugin.settings("weather")
class Weather(Rule):
    wind: float = 2
@plugin.stats(units_only=True)
class Weight(Rule):
    weight: float = 1
class Spell(Rule):
    power: float
plugin.family("spells", Spell, "What can be cast.")
@plugin.check
def too_heavy(rules, kind):
    if getattr(kind, "weight", 0) > 10:
        yield ("weight",), "is too heavy"
"""
    plugins = [plugin_file(tmp_path, code)]
    rules = load_rules([], ["spells.a.power=3", "spells.b.extends=a", "units.archer.weight=4"], plugins)
    assert (rules.rules.weather.wind, rules.spells["b"].power, rules.units["archer"].weight) == (2, 3, 4)
    with Match(rules, "duel") as match, Tape.create(tmp_path / "a.crenel") as tape:
        Recorder(match, tape).run(5)
    with Footage.open(tmp_path / "a.crenel") as replay:
        assert replay.end == 5
    with pytest.raises(InputError, match=r"units.archer.weight: is too heavy"):
        load_rules([], ["units.archer.weight=11"], plugins)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("@plugin.unit_sense\ndef health(unit: int) -> float: 0", "unit sense 'health', but that name is taken"),
        ("@plugin.unit_sense\ndef at_goal(unit: int) -> float: 0", "unit sense 'at_goal', but that name is taken"),
        ("@plugin.unit_action\ndef hold(unit: int): pass", "unit action 'hold', but that name is taken"),
        ("@plugin.unit_action\ndef dig(unit): pass", "plugin.py:3: .*the last is `unit: int`"),
        ("@plugin.component('weapon')\nclass W(HealthRule): pass", "key 'weapon', but that name is taken"),
        ("plugin.on('deth')", "did you mean 'death'"),
    ],
)
def test_a_bad_declaration_names_its_cause(tmp_path, code, cause):
    with pytest.raises(InputError, match=cause):
        load_rules(plugins=[plugin_file(tmp_path, f"from crenel.game import *\nplugin = Plugin()\n{code}")])


def test_what_a_systems_python_step_deletes_is_gone_however_the_match_is_stepped(tmp_path):
    code = """
import esper
from crenel.engine.ecs import Picked, Rows, System, kernel
from crenel.game import Health, Identity, Plugin
plugin = Plugin()
@kernel
def find_wounded(health: Rows[Health], wounded: Picked) -> int:
    count = 0
    for i in range(len(health)):
        if health[i].present and health[i].current < 30:
            wounded[count] = i
            count += 1
    return count
@plugin.processor(before="Walk")
class Desert(System):
    kernels = (find_wounded,)
    def run_python(self, count):
        for row in self.world.picked(count):
            esper.delete_entity(self.world.tables[Identity].entities[row])
"""
    rules = load_rules(plugins=[plugin_file(tmp_path, code)])
    with Match(rules, "duel") as whole, Match(rules, "duel") as stepped:
        result = whole.run()
        while not stepped.outcome:
            stepped.step()
        assert stepped.run().state_hash == result.state_hash
    assert sum(team.losses + team.units for team in result.teams) < 20


KERNEL = """import numpy as np
from crenel.engine.ecs import Rows, System, kernel
from crenel.game import *
plugin = Plugin()
@kernel
def mine({parameters}) -> None:
    {body}
@plugin.processor(before="Walk")
class Mine(System):
    kernels = (mine,)
"""


@pytest.mark.parametrize(
    ("parameters", "body", "cause"),
    [
        ("h: Rows[Health]", "h[0].curent = 1", r"plugin.py:\d: the kernel mine failed: it uses 'curent'"),
        ("h: Rows[Health]", "h[0].current = np.zeros(3)[0]", "the kernel mine failed: a kernel cannot make an array"),
        ("w: Rows[Weapon]", "w[w[0].shots - 1].cooldown = 1", r"plugin.py:5: the kernel mine failed: index is out"),
        ("match: Match", "pass", "it asks for Match"),
        ("rate: float", "pass", "mine: `rate` needs an annotation that says what it gets"),
        ("h: Health", "pass", "mine: `h` needs an annotation that says what it gets"),
        ("m: Rows[Motion]", "m[0].push_x = np.inf", r"plugin.py:8: Mine: after this step of tick 0, .* id 1 "),
        ("p: Rows[Position]", "p[2].x += 5000", r"Mine: after this step of tick \d, .* id 3 is off the map"),
        ("who: Rows[Identity]", "who[0].team = -1", "Mine: after this step"),
    ],
)
def test_a_kernels_mistake_is_reported_at_its_line(tmp_path, parameters, body, cause):
    plugins = [plugin_file(tmp_path, KERNEL.format(parameters=parameters, body=body))]
    with pytest.raises(InputError, match=cause), Match(load_rules(plugins=plugins), "duel") as match:
        match.step(9)


def test_a_traits_field_starts_at_its_default_and_must_be_a_number(tmp_path):
    code = "from crenel.engine.ecs import Trait\nfrom crenel.game import Plugin\nplugin = Plugin()\n"
    code += "@plugin.trait('speed')\nclass Fuel(Trait):\n    left: {} = 5"
    with Match(rules := load_rules(plugins=[plugin_file(tmp_path, code.format("float"))]), "duel"):
        assert {fuel.left for _, fuel in esper.get_component(rules.registry.traits[-1])} == {5}
    with pytest.raises(InputError, match=r"Fuel.left: a field of a trait must be"):
        load_rules(plugins=[plugin_file(tmp_path, code.format("str"))])


@pytest.mark.parametrize("body", ["return 'too heavy'", "yield 'too heavy'", "yield 3, 'too heavy'"])
def test_a_miswritten_check_is_named_at_its_line(tmp_path, body):
    code = f"from crenel.game import Plugin\nplugin = Plugin()\n@plugin.check\ndef heavy(rules, kind):\n    {body}"
    with pytest.raises(InputError, match=r"plugin.py:3: heavy must yield pairs of a key and a message"):
        load_rules([], [], [plugin_file(tmp_path, code)])
