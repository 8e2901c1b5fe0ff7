import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from crenel.tools.lab.stats.estimates import (
    Sample,
    bounded_mean_of,
    mean_of,
    median_of,
    rate_change_of,
    share_of,
    skewed_mean_of,
)


def test_a_mean_has_students_interval_over_the_rounds():
    values = np.random.default_rng(1).normal(5, 2, 40)
    expected = stats.ttest_1samp(values.reshape(-1, 2).mean(axis=1), 0).confidence_interval()
    assert mean_of(Sample(values, 2)).interval == pytest.approx(tuple(expected))


def test_a_round_that_repeats_its_match_tells_no_more_than_the_match():
    values = np.random.default_rng(2).normal(size=30)
    assert mean_of(Sample(np.repeat(values, 2), 2)).interval == pytest.approx(mean_of(Sample(values, 1)).interval)


def test_a_short_last_round_counts_for_the_matches_that_it_has():
    assert mean_of(Sample(np.array([1.0, 1, 1, 1, 6]), 2)).value == 2


def test_a_share_that_was_always_0_may_still_be_more():
    expected = stats.binomtest(0, 15).proportion_ci(method="wilson")
    assert share_of(Sample(np.zeros(30), 2)).interval == pytest.approx(tuple(expected))


def test_a_median_ignores_a_long_tail():
    value, (low, high) = median_of(Sample(np.r_[np.arange(99.0), 1e9], 1))
    assert 38 < low < value == 49.5 < high < 61


def test_equal_results_do_not_prove_equal_rates():
    few, many = (rate_change_of(Sample(np.zeros(matches), 2)).interval for matches in (20, 2000))
    assert few[0] < -0.1 < many[0] < 0 < many[1] < 0.1 < few[1]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([-1.0, 0, 1]), min_size=4, max_size=60), st.sampled_from([0.05, 0.001]))
def test_swapping_base_and_mod_mirrors_the_change_in_a_rate(differences, risk):
    value, (low, high) = rate_change_of(Sample(np.array(differences), 2), risk)
    assert -1 <= low <= value <= high <= 1
    assert rate_change_of(Sample(-np.array(differences), 2), risk).interval == pytest.approx((-high, -low))


def test_a_few_equal_rounds_do_not_prove_that_a_share_is_unchanged():
    _, (low, high) = bounded_mean_of(Sample(np.zeros(12), 2), -1, 1)
    assert (low, high) == pytest.approx((-0.459, 0.459), abs=1e-3)  # 1 - 0.025 ** (1 / 6)
    assert bounded_mean_of(Sample(np.array([1, 1, 1, 0.2, 1, 0.9]), 2), -1, 1).interval[1] == 1


def test_a_long_tail_stretches_the_interval_of_a_mean_until_it_holds():
    samples = [Sample(values, 1) for values in np.random.default_rng(1).lognormal(0, 1, (600, 30))]
    plain, stretched = (
        np.mean([low <= np.exp(0.5) <= high for _, (low, high) in map(estimate, samples)])
        for estimate in (mean_of, skewed_mean_of)
    )
    assert plain < 0.91 < 0.93 < stretched
