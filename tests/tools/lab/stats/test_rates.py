import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.tools.lab.stats.rates import Rate


def rate_of(rounds):
    rate = Rate()
    for hits, tries in rounds:
        rate.add_round(hits, tries)
    return rate


def width(rounds):
    low, high = rate_of(rounds).interval
    return high - low


def test_single_matches_give_about_the_agresti_coull_interval():
    rate = rate_of([(1, 1)] * 81 + [(0, 1)] * 19)
    assert (rate.hits, rate.value) == (81, 0.81)
    assert rate.interval == pytest.approx((0.7214, 0.8756), abs=1e-3)


def test_a_pair_that_always_agrees_counts_as_one_match():
    pairs, singles = rate_of([(2, 2)] * 30 + [(0, 2)] * 20), rate_of([(1, 1)] * 30 + [(0, 1)] * 20)
    assert pairs.interval == pytest.approx(singles.interval)


def test_pairs_that_always_split_are_surer_but_never_certain():
    assert 0.05 < width([(1, 2)] * 50) < width([(1, 1), (0, 1)] * 50)


def test_a_clean_sweep_leaves_doubt():
    assert rate_of([(2, 2)]).interval[0] < 0.25
    assert 0.9 < rate_of([(2, 2)] * 50).interval[0] < 0.95
    assert rate_of([(0, 2)] * 50).interval[0] == 0


def test_nothing_is_known_without_a_try():
    rate = rate_of([(0, 0)])
    assert (rate.value, rate.interval) == (0, pytest.approx((0, 1)))


@settings(derandomize=True)
@given(st.lists(st.integers(1, 8).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))), min_size=1))
def test_an_interval_holds_its_rate_and_mirrors_that_of_the_misses(rounds):
    rate, misses = rate_of(rounds), rate_of((tries - hits, tries) for hits, tries in rounds)
    low, high = rate.interval
    assert 0 <= low <= rate.value <= high <= 1
    assert low < high
    assert misses.interval == pytest.approx((1 - high, 1 - low))


@pytest.mark.parametrize("pairs", [3, 20, 200])
@pytest.mark.parametrize(
    "chances",  # of winning neither, one and both of a pair
    [(0.25, 0.5, 0.25), (0.4, 0, 0.6), (0.05, 0.85, 0.1), (0.02, 0.06, 0.92)],
    ids=["independent", "the seed decides", "the side decides", "lopsided"],
)
def test_intervals_cover_the_truth(pairs, chances):
    truth = chances[1] / 2 + chances[2]
    trials = np.random.default_rng(1).choice(3, size=(600, pairs), p=chances).tolist()
    intervals = [rate_of((wins, 2) for wins in trial).interval for trial in trials]
    covered = np.mean([low <= truth <= high for low, high in intervals])
    assert covered >= 0.925
    assert pairs < 200 or covered <= 0.99
