import numpy as np
import pytest

from crenel.tools.lab.metagame.equilibrium import equilibrium, smooth_equilibrium


def test_a_dominant_strategy_is_played_alone():
    weights, value = equilibrium(np.array([[0.5, 0.3], [0.7, 0.5]]))
    assert weights.tolist() == [0, 1]
    assert value == pytest.approx(0.5)


def test_a_lopsided_cycle_favors_the_strategy_outside_its_widest_margin():
    payoffs = 0.5 + np.array([[0, 0.1, -0.1], [-0.1, 0, 0.2], [0.1, -0.2, 0]])
    assert equilibrium(payoffs).weights == pytest.approx([0.5, 0.25, 0.25])


@pytest.mark.parametrize("seed", range(10))
def test_neither_player_gains_by_leaving_an_equilibrium(seed):
    random = np.random.default_rng(seed)
    payoffs = random.random(random.integers(1, 9, size=2))
    rows, columns = equilibrium(payoffs), equilibrium(-payoffs.T)
    assert (rows.weights @ payoffs).min() == pytest.approx(rows.value)
    assert (payoffs @ columns.weights).max() == pytest.approx(rows.value)


@pytest.mark.parametrize("tolerance", [0.01, 0.05, 0.5])
@pytest.mark.parametrize("size", [2, 3, 18])
def test_in_a_smooth_equilibrium_each_tolerance_of_score_halves_a_share(size, tolerance):
    random = np.random.default_rng(size)
    leads = np.triu(np.clip(random.normal(0, 0.4, (100, size, size)), -0.5, 0.5), 1)
    scores, priors = 0.5 + leads - leads.swapaxes(1, 2), 1 / random.integers(1, 4, size)
    mixes = smooth_equilibrium(scores, tolerance, priors)
    wanted = priors * 2 ** (np.einsum("tij,tj->ti", scores, mixes) / tolerance)
    assert mixes == pytest.approx(wanted / wanted.sum(axis=1, keepdims=True), abs=1e-6)
