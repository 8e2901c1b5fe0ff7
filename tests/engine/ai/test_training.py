from itertools import islice

import numpy as np
import pytest

from crenel.engine.ai.examples import TrainingSet
from crenel.engine.ai.network import NetworkLayers, NetworkRule
from crenel.engine.ai.regimen import Regimen
from crenel.engine.ai.training import Training
from crenel.engine.errors import InputError

XOR = TrainingSet.of(["a", "b"], ["either"], [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
CLASH = TrainingSet.of(["a"], ["b"], [[1, 0], [1, 1]])


def error_of(network, examples):
    return np.mean(([network.fire(row).output for row in examples.inputs] - examples.outputs) ** 2)


def test_it_learns_exclusive_or_and_stops_at_the_goal():
    training = Training(XOR, Regimen(hidden=4)).finish()
    assert training.error == pytest.approx(error_of(training.network, XOR))
    assert training.error <= 0.0005 < min(training.errors[:-1])


def test_a_step_goes_down_the_gradient_and_repeats_a_share_of_the_last():
    one = TrainingSet.of(["a", "b"], ["x", "y"], [[0.3, 0.9, 1, 0]])
    training = Training(one, Regimen(rate=0.1, momentum=0.5, hidden=3, epochs=3))
    first, second, third = (np.concatenate([*map(np.ravel, training.network.weights())]) for _ in training)

    def loss(flat):  # the mean over two outputs is the usual half of the sum
        weights = NetworkLayers(flat[:9].reshape(3, 3), flat[9:].reshape(2, 4))
        return error_of(NetworkRule.of(one.input_names, one.output_names, weights), one)

    gradient = np.array([(loss(second + nudge) - loss(second - nudge)) / 2e-6 for nudge in np.eye(17) * 1e-6])
    assert third - second == pytest.approx(-0.1 * gradient + 0.5 * (second - first), abs=1e-8)


def test_the_seed_alone_decides_the_network_even_across_a_pause():
    paused = Training(XOR, Regimen(seed=5))
    assert list(islice(paused, 7)) == paused.errors
    straight, other = (Training(XOR, Regimen(seed=seed)).finish() for seed in (5, 6))
    assert paused.finish().network == straight.network != other.network


def test_a_stalled_run_restarts_with_more_patience_and_the_best_network_is_kept():
    training = Training(CLASH, Regimen(epochs=400, patience=20)).finish()
    assert (training.epochs, training.reached) == (400, False)
    assert len(training.restarts) >= 3
    assert all(np.diff([0, *training.restarts]) >= 20 * 2 ** np.arange(len(training.restarts)))
    assert training.error == min(training.errors) == pytest.approx(error_of(training.network, CLASH))


def test_a_slow_run_that_still_makes_headway_is_left_alone():
    training = Training(TrainingSet.of(["a"], ["b"], [[0, 0], [1, 1]]), Regimen(hidden=3, error=0)).finish()
    assert (training.epochs, training.restarts) == (5000, [])


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        ([], {}, "no examples"),
        ([[1e300, 0]], {}, "must be within"),
        ([[0, 0]], {"hidden": 10**9}, "past the limit"),
        ([[0, 0]], {"rate": float("nan")}, "rate must be"),
        ([[0, 0]], {"momentum": 1}, "momentum must be"),
        ([[0, 0]], {"seed": -1}, "seed must be"),
    ],
)
def test_what_cannot_be_trained_is_refused(rows, settings, words):
    with pytest.raises(InputError, match=words):
        Training(TrainingSet.of(["a"], ["b"], rows), Regimen(**settings))
