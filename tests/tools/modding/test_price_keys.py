"""Prices under arithmetic, `explain`, `sweep` and `tune`, however they are written."""

import pytest

from crenel.engine.errors import InputError
from crenel.game import load_rules
from crenel.game.model.prices import by_resource, price_of
from crenel.tools.lab.experiments.parameters import read_parameters
from crenel.tools.lab.experiments.sweep import read_axis
from crenel.tools.lab.experiments.tuned_mod import tuned
from crenel.tools.modding.explaining import explain_key


@pytest.fixture(scope="module")
def rules():
    paladin = {"extends": "cavalry", "cost": {"stone": 50}, "upkeep": {"gold": 1, "stone": 2}}
    return load_rules().amended(
        "test", {"resources": {"stone": {}}, "units": {"paladin": paladin}, "upgrades": {"plate": {"cost": 250}}}
    )


def test_a_factor_scales_every_resource(rules):
    twice = {"multiply": 2}
    doubled = rules.amended("test", {"units": {"*": {"cost": twice, "upkeep": twice}}})
    assert price_of(doubled, "paladin") == {"gold": 400, "stone": 100}
    assert price_of(doubled, "archer") == {"gold": 400}
    assert by_resource(doubled.units["paladin"].upkeep) == {"gold": 2, "stone": 4}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("units.paladin.cost.stone", 50),
        ("units.paladin.cost.gold", 200),
        ("units.paladin.upkeep.stone", 2),
        ("units.archer.cost.gold", 200),
        ("units.archer.cost.stone", 0),
        ("upgrades.plate.cost", 250),
        ("upgrades.plate.cost.stone", 0),
        ("resources.stone.start", 0),
        ("units.archer.upkeep.gold", 0),
        ("buildings.mine.income.stone", 0),
        ("generals.fsm.buy.plate", 1),
    ],
)
def test_each_amount_can_be_explained_swept_and_tuned(rules, key, value):
    assert explain_key(rules, key).value == value
    assert read_axis(rules, f"{key}=10:30:10").values == [10, 20, 30]
    (parameter,), faults = read_parameters({key: [10, 300]}, rules, ["classic"])
    assert (parameter.start, faults) == (value, [])
    assert explain_key(tuned(rules, {parameter: 77}), key).value == 77


def test_tuning_one_resource_keeps_the_others_and_a_scenarios_factor(rules):
    dear = {"scenarios": {"skirmish": {"overrides": {"units": {"archer": {"cost": {"multiply": 3}}}}}}}
    rules = rules.amended("test", dear)
    parameters, _ = read_parameters({"units.archer.cost.stone": [0, 50]}, rules, ["classic"])
    changed = tuned(rules, {parameters[0]: 10})
    assert price_of(changed, "archer") == {"gold": 200, "stone": 10}
    assert price_of(changed.for_scenario("skirmish"), "archer")["gold"] == 600


def test_what_cannot_be_varied_says_how_to_mend_it(rules):
    _, faults = read_parameters({"units.paladin.cost": [1, 9], "units.archer.limit": [1, 9]}, rules, ["classic"])
    assert "as in units.paladin.cost.gold" in faults[0][1]
    assert "units.archer.limit is not set" in faults[1][1]
    with pytest.raises(InputError, match="name one resource"):
        read_axis(rules, "units.paladin.cost=1:3:1")


def test_an_unknown_resource_is_not_explained(rules):
    with pytest.raises(InputError):
        explain_key(rules, "units.archer.cost.stoen")
