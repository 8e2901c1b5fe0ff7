from random import Random
from statistics import fmean

import pytest

from crenel.tools.lab.metagame.mixed_armies import Budget

COSTS = {"infantry": 70, "archer": 130, "cavalry": 450}


@pytest.fixture(scope="module")
def rules(base_rules):
    return base_rules.amended("test", {"units": {unit: {"cost": cost} for unit, cost in COSTS.items()}})


@pytest.mark.parametrize("seed", range(5))
def test_no_remainder_favors_an_army(rules, seed):
    random = Random(seed)
    budget = Budget(rules, random.uniform(1000, 3000))
    armies = [budget.army({unit: random.random() for unit in random.sample([*COSTS], 2)}) for _ in range(2)]
    assert all(budget.price(army.counts) <= budget.gold for army in armies)
    fights = [budget.fielded(*armies, seed) for seed in range(300)]
    for side in zip(*fights, strict=True):
        assert fmean(map(budget.price, side)) == pytest.approx(budget.gold, rel=0.02)
    assert budget.fielded(*reversed(armies), 0) == fights[0][::-1]


def test_no_army_passes_a_limit(rules):
    budget = Budget(rules.amended("test", {"units": {"cavalry": {"limit": 1}}}), 2000)
    armies = budget.army({"cavalry": 9, "infantry": 1}), budget.army({"archer": 1})
    assert {budget.fielded(*armies, seed)[0]["cavalry"] for seed in range(20)} == {1}
