import numpy as np
import pytest

from crenel.tools.lab.metagame.equilibrium import equilibrium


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
