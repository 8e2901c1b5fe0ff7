import tomllib

import pytest
from jsonschema import Draft7Validator

from crenel.data import FOLDER
from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.tools.modding.schema import mod_schema

EDITOR = Draft7Validator(mod_schema())

RIGHT = [
    "",
    "format = 1",
    'mod = { description = "Mine.", requires = ["pikemen"] }',
    "units.archer.weapon.damage = { multiply = 1.1 }",
    "rules.army_limit = { add = -5 }",
    "units.cavalry.remove = true",
    "units.archer.weapon.remove = true",
    "units.archer.cost = { remove = true }",
    'units."*".speed = { add = 1 }',
    'units.big = { abstract = true, extends = "infantry", health = 900 }',
    "generals.fsm.params.attack_at = { multiply = 2 }",
    "generals.fsm.transitions.raid.remove = true",
    'generals.fsm.transitions.raid.from = ["build_army"]',
    'generals."*".tactics.garrison = 3',
    'generals.other = { extends = "fuzzy", inertia = 0.5 }',
    "scenarios.skirmish.armies.host.roster.archer = { remove = true }",
    "scenarios.siege.overrides.units.archer.speed = { add = 3 }",
    'units.archer.behaviors.advance = "attack_enemy"',
]
WRONG = [
    "format = 2",
    'mod.requires = "pikemen"',
    "unit.archer.speed = 3",
    "units.archer.sped = 3",
    "units.archer.speed = 0",
    "units.archer.speed = true",
    'units.archer.speed = "fast"',
    "units.archer.speed = { times = 2 }",
    "units.archer.speed = { add = 1, multiply = 2 }",
    "units.archer.sprite = { add = 1 }",
    "units.archer.remove = false",
    'units.archer.weapon.extends = "infantry"',
    'units."*".extends = "infantry"',
    'units.archer.behaviors.dance = "advance"',
    'behaviors.advance.states.march.do = "dance"',
    'generals.fsm.brain = "psychic"',
    'generals.fsm = { brain = "fsm", inertia = 0.5 }',
    'maps.meadow.objects = [{ kind = "mine" }]',
    "scenarios.siege.overrides.units.archer.sped = 3",
]


def test_the_base_game_and_the_example_mods_pass():
    for file in FOLDER.rglob("*.toml"):
        assert [error.message for error in EDITOR.iter_errors(tomllib.loads(file.read_text("utf-8")))] == [], file


@pytest.mark.parametrize("text", RIGHT + WRONG)
def test_the_editor_agrees_with_the_game(text, tmp_path):
    mod = tmp_path / "mod.toml"
    mod.write_text(text)
    try:
        loads = bool(load_rules([mod]).for_scenario("siege"))
    except InputError:
        loads = False
    assert EDITOR.is_valid(tomllib.loads(text)) == loads == (text in RIGHT)
