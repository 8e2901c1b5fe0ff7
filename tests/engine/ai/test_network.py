import math
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crenel.engine.ai.network import NetworkLayers, NetworkRule, sigmoid
from crenel.engine.errors import InputError


def random_network(seed):
    chance = np.random.default_rng(seed)
    return NetworkRule.of(
        ["a", 'b "c"', "é"], ["x", "y"], NetworkLayers(chance.normal(size=(5, 4)), chance.normal(size=(2, 6)))
    )


@settings(derandomize=True)
@given(st.floats(-40, 40))
def test_the_sigmoid_agrees_with_the_math_library(x):
    assert sigmoid(x) == pytest.approx(1 / (1 + math.exp(-x)), rel=1e-11)


def test_the_sigmoid_saturates():
    assert (sigmoid(-math.inf), sigmoid(0), sigmoid(1e300)) == (pytest.approx(0), 0.5, 1)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 1000), st.lists(st.floats(-3, 3), min_size=3, max_size=3))
def test_compiled_firing_is_plain_arithmetic_to_the_last_bit(seed, inputs):
    def layer(weights, heard):
        totals = [row[-1] for row in weights]
        for i, value in enumerate(heard):
            totals = [total + row[i] * value for total, row in zip(totals, weights, strict=True)]
        return [sigmoid(total) for total in totals]

    network = random_network(seed)
    hidden = layer(network.hidden_weights, inputs)
    assert [part.tolist() for part in network.fire(inputs)] == [hidden, layer(network.output_weights, hidden)]


def test_its_toml_reads_back_exactly():
    network = random_network(1)
    assert NetworkRule(**tomllib.loads(network.as_toml())) == network


@pytest.mark.parametrize(("inputs", "words"), [([1, 2], "takes 3 inputs"), ([0, 0, math.nan], "must be within")])
def test_it_refuses_inputs_that_do_not_fit(inputs, words):
    with pytest.raises(InputError, match=words):
        random_network(1).fire(inputs)


def test_faults_name_the_rows_of_the_wrong_length():
    network = NetworkRule(inputs=["a"], outputs=["x", "y"], hidden_weights=[[1, 2], [1]], output_weights=[[1, 2, 3]])
    assert [key for key, _ in network.faults()] == [("output_weights",), ("hidden_weights", 1)]
