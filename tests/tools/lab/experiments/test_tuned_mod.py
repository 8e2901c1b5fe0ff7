import pytest

from crenel.game import load_rules
from crenel.tools.lab.experiments.parameters import read_parameters
from crenel.tools.lab.experiments.tuned_mod import changed_values, tuned

GOLD = "buildings.mine.income.gold"


def effects(key, ends, value, played="skirmish", rules=None):
    rules = rules or load_rules()
    (parameter,), faults = read_parameters({key: ends}, rules, {played})
    assert not faults
    return {(one.key, one.scenario): (one.before, one.after) for one in changed_values(rules, {parameter: value})}


def test_a_scenario_goes_on_multiplying_the_tuned_value():
    assert effects(GOLD, [5, 20], 8) == {
        (GOLD, None): (10, 8),
        (GOLD, "skirmish"): (40, 32),
        (GOLD, "siege"): (20, 16),
        (GOLD, "four-kings"): (20, 16),
    }


def test_a_scenario_that_sets_its_own_number_keeps_it():
    assert effects("rules.time_limit", [200, 900], 500, "classic").keys() == {("rules.time_limit", None)}


@pytest.mark.parametrize("key", ["rules.starting_gold", "scenarios.skirmish.overrides.rules.starting_gold"])
def test_where_the_goals_play_only_such_a_scenario_its_own_number_is_tuned(key):
    assert effects(key, [500, 3000], 900) == {("rules.starting_gold", "skirmish"): (1600, 900)}


def test_several_such_scenarios_must_be_told_apart():
    _, ((_, message),) = read_parameters({"rules.starting_gold": [500, 3000]}, load_rules(), {"skirmish", "siege"})
    assert "siege and skirmish each set their own" in message


def test_an_heir_that_undoes_an_override_follows_the_base():
    plain = {"extends": "skirmish", "overrides": {"buildings": {"mine": {"income": {"gold": {"multiply": 0.25}}}}}}
    rules = load_rules().amended("test", {"scenarios": {"plain": plain}})
    (parameter,), _ = read_parameters({GOLD: [5, 20]}, rules, {"plain"})
    assert tuned(rules, {parameter: 8}).for_scenario("plain").buildings["mine"].income.gold == 8


def test_entries_that_inherit_a_value_are_reported():
    rules = load_rules().amended("test", {"units": {"scout": {"extends": "cavalry"}}})
    found = effects("units.cavalry.speed", [10, 200], 20, rules=rules)
    assert found.keys() == {("units.cavalry.speed", None), ("units.scout.speed", None)}
