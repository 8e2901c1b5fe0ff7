"""Small runs of the simulation, so the bounds leave room for its own noise."""

import numpy as np
import pytest

from crenel.game import MatchSpec, load_rules
from crenel.tools.bench.trust import made_up, try_comparisons, try_intervals, try_ratings
from crenel.tools.lab.experiments.matchup import MatchupSpec
from crenel.tools.lab.experiments.metrics import metrics_of


@pytest.fixture(scope="module", params=[("fsm", 0), ("rusher", 0), ("rusher", 1)], ids=str)
def world(request):
    rival, agreement = request.param
    matchup = MatchupSpec(MatchSpec("classic", 1, generals=["fsm", rival])).under(load_rules())
    pools = [made_up(matchup, np.random.default_rng(1), win_rate, agreement) for win_rate in (0.45, 0.55)]
    return matchup, *pools


def test_other_luck_alone_seldom_counts_as_a_change(world):
    _, base, _ = world
    record = try_comparisons(base, base, np.random.default_rng(2), 100)
    assert record.changed <= 0.06
    assert record.covered >= 0.93


def test_a_lopsided_match_is_measured_too(world):
    lopsided = made_up(world[0], np.random.default_rng(1), 0.85)
    assert try_comparisons(lopsided, lopsided, np.random.default_rng(2), 20).covered >= 0.85


def test_a_shift_of_ten_points_is_found_at_the_default_size(world):
    _, base, mod = world
    assert try_comparisons(base, mod, np.random.default_rng(3), 100).changed >= 0.8


def test_intervals_hold_the_truth_about_95_times_in_100(world):
    matchup, base, _ = world
    held = try_intervals(base, metrics_of(matchup)["median_seconds"], np.random.default_rng(4), 400, 100)
    assert min(held.values()) >= 0.91
    assert held["win_rate"] <= 0.98
    assert held["seconds"] <= 0.98


@pytest.mark.parametrize("agreement", [0, 1])
def test_ratings_hold_the_truth_about_95_times_in_100(agreement):
    assert 0.92 <= try_ratings(np.random.default_rng(5), 100, 7, agreement) <= 0.98
