from random import Random

import pytest

from crenel.tools.lab.stats.sequential import RunningMean


def mean_of(values):
    mean = RunningMean()
    for value in values:
        mean.add(value)
    return mean


@pytest.mark.parametrize("truth", [0.05, 0.2, 0.5])
def test_it_seldom_errs_however_often_one_looks(truth):
    random, errors = Random(1), 0
    for _ in range(100):
        mean, has_erred = RunningMean(), False
        for count in range(300):
            mean.add(random.random() < truth)
            has_erred |= count % 10 == 0 and (mean.is_above(truth, 0.2) or mean.is_below(truth, 0.2))
        errors += has_erred
    assert 0 < errors <= 20


def test_the_interval_is_what_is_not_ruled_out_and_narrows_with_the_spread():
    wide, narrow = mean_of([0, 1] * 50), mean_of([0.5] * 100)
    low, high = wide.interval
    assert wide.is_above(low) and not wide.is_above(low + 0.002)
    assert wide.is_below(high) and not wide.is_below(high - 0.002)
    assert low < narrow.interval[0] < 0.5 < narrow.interval[1] < high


def test_nothing_is_known_of_no_values_and_an_end_is_never_ruled_out():
    assert RunningMean().interval == (0, 1)
    assert mean_of([0] * 1000).interval[0] == 0
    assert not mean_of([0] * 1000).is_below(0)
    assert mean_of([1] * 1000).interval[1] == 1
