from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.tools.lab.experiments.armies import Band, armies_for

SEEDS = range(1, 401)


def counts(budget, *costs):
    bands = [Band(str(number), cost, budget / cost, 0) for number, cost in enumerate(costs)]
    return [[count for army in armies_for(bands, seed) for count in army.values()] for seed in SEEDS]


def test_a_budget_that_divides_always_buys_the_same():
    assert counts(2000, 200, 500) == [[10, 4]] * len(SEEDS)


@pytest.mark.parametrize("budget", [2000, 2019, 2020, 2100])
def test_one_percent_on_a_price_costs_a_unit_in_a_tenth_of_the_fights_whatever_the_budget(budget):
    assert fmean(cheap - dear for dear, cheap in counts(budget, 202, 200)) == pytest.approx(0.1, abs=0.02)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1000, 5000), st.integers(10, 1000), st.integers(10, 1000))
def test_both_sides_spend_the_budget_on_average_and_nearly_alike_in_each_fight(budget, one, other):
    fights = counts(budget, one, other)
    assert all(min(fight) >= 1 and abs(fight[0] * one - fight[1] * other) < min(one, other) for fight in fights)
    spent = fmean(fight[0] for fight in fights) * one, fmean(fight[1] for fight in fights) * other
    assert spent == pytest.approx((budget, budget), rel=0.02)
