"""A shipped mod's scenario is played without naming the mod, and the mod stays out of all others."""

import pytest

from crenel.engine.errors import InputError
from crenel.game import Match, load_rules
from crenel.game.rules.shipped_scenarios import shipped_scenarios
from crenel.tools.lab.experiments.plans import scenarios_in


def test_a_match_brings_in_the_mod_of_its_scenario_and_leaves_the_rules_as_they_were():
    rules = load_rules()
    with Match(rules, "regicide") as match:
        assert "king" in match.stage.kinds
    with Match(rules, "skirmish") as match:
        assert "king" not in match.stage.kinds
    assert "king" not in rules.units


def test_settings_and_mods_come_on_top_of_the_shipped_mod(tmp_path):
    (tmp_path / "slow.toml").write_text("[units.king]\nspeed = 7\n")
    rules = load_rules([tmp_path / "slow.toml"], ["units.king.health=123"], scenarios=["regicide"])
    assert (rules.units["king"].speed, rules.units["king"].health) == (7, 123)


def test_a_scenario_of_the_same_name_in_a_users_mod_is_the_one_played(tmp_path):
    (tmp_path / "own.toml").write_text('[scenarios.regicide]\nextends = "skirmish"\n')
    rules = load_rules([tmp_path / "own.toml"], scenarios=["regicide"])
    assert "regicide" in rules.scenarios
    assert "king" not in rules.units


def test_a_misspelled_name_is_told_of_a_shipped_mods_scenario():
    with pytest.raises(InputError, match="kingdoms"):
        load_rules().for_scenario("kingdomz")


def test_no_shipped_mod_hides_a_scenario_of_the_base_game():
    assert "kingdoms" in shipped_scenarios()
    assert not shipped_scenarios().keys() & load_rules().scenarios.keys()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('[[goals]]\nscenario = "a"\n[[goals]]\nduel = ["x", "y"]\n[[goals]]\nscenario = "b"', ["a", "b"]),
        ('scenario = "a"', ["a"]),
        ("[scenarios.a]\n[scenarios.b]", ["a", "b"]),
        ("scenario = 1\ngoals = [2, { scenario = [] }]\nscenarios = 3", []),
    ],
)
def test_a_file_for_the_lab_tells_its_scenarios_before_it_is_checked(tmp_path, text, names):
    (tmp_path / "plan.toml").write_text(text)
    assert scenarios_in(tmp_path / "plan.toml") == names
