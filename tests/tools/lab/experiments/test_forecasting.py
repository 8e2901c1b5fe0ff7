import numpy as np
import pytest

from crenel.game import load_rules
from crenel.game.story.odds import softmax
from crenel.tools.lab.experiments.calibration import assess
from crenel.tools.lab.experiments.forecasting import USUAL_PLAN, MatchMoments, OddsData, OddsPlan, fit, match_specs
from crenel.tools.lab.report.calibration import findings

TRUTH = np.array([2.0, 0.5, 0.0])


def made_up(matches, seed, moments=1):
    """Matches of 2 to 4 teams whose winners are drawn by known weights. The baselines see the weaker measure."""
    lots, samples = np.random.default_rng(seed), []
    for teams in lots.integers(2, 5, matches):
        seen, alive = lots.normal(size=(1, teams, 3)).repeat(moments, axis=0), np.ones((moments, teams), bool)
        won = lots.multinomial(1, softmax(seen[0] @ TRUTH, alive[0])).astype(float)
        samples.append(MatchMoments(seen, seen[..., 1:2], np.exp(seen[..., 1]), alive, won))
    return samples


def test_the_fit_finds_the_weights_that_made_the_matches():
    samples = made_up(1000, 1)
    assert fit(samples, [sample.evidence for sample in samples]) == pytest.approx(TRUTH, abs=0.2)


def test_true_odds_are_reliable_and_overbold_ones_are_not():
    samples = made_up(600, 2)

    def misses(weights):
        bands = assess(samples, weights, np.ones(1)).bands
        return sum(not band.won.interval[0] <= band.said <= band.won.interval[1] for band in bands)

    assert misses(TRUTH) <= 1
    assert misses(TRUTH * 4) >= 3


def test_more_moments_of_the_same_matches_narrow_no_interval():
    few, many = (assess(made_up(50, 3, moments), TRUTH, np.ones(1)) for moments in (1, 20))
    assert many.scores["odds"]["brier"].interval == pytest.approx(few.scores["odds"]["brier"].interval)
    assert many.bands[0].won.interval == pytest.approx(few.bands[0].won.interval)


def test_the_verdict_needs_a_clear_gain_over_the_baselines():
    data = OddsData(*(made_up(150, seed) for seed in range(3)))
    assert findings(data, TRUTH).answer.startswith("The odds beat")
    assert "do not show" in findings(data, TRUTH * 0).answer


def test_the_usual_plan_tests_on_maps_and_numbers_of_teams_that_it_does_not_fit_to():
    rules = load_rules()
    plan = OddsPlan.read(USUAL_PLAN, rules)
    seen, unseen = (list(match_specs(rules, plan, range(40), unseen=unseen)) for unseen in (False, True))
    assert not {spec.map for spec in seen} & {spec.map for spec in unseen}
    assert {len(spec.generals or ()) for spec in seen + unseen} == {2, 4, 8}
