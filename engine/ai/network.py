"""A network with one hidden layer of sigmoid neurons.

It uses only the four operations of arithmetic, in a fixed order, so every CPU gives the same answers to the last bit.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

import numpy as np
import tomli_w
from pydantic import Field

from ..ecs import Array, helper, kernel
from ..errors import InputError
from ..rules import Faults, Rule

MOST_NEURONS = 1_000  # in one layer
LARGEST_VALUE = 1e6  # of an input or an output. With this and the bound on weights, no sum can overflow

_SATURATED = 40.0  # past this, a sigmoid is within 1e-17 of 0 or 1
_HALVINGS = 7
_TERMS = (1 / 3628800, 1 / 362880, 1 / 40320, 1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0)

_Names: TypeAlias = Annotated[list[str], Field(min_length=1, max_length=MOST_NEURONS)]
_Weights: TypeAlias = Annotated[
    list[list[Annotated[float, Field(ge=-1e100, le=1e100)]]], Field(min_length=1, max_length=MOST_NEURONS)
]


class NetworkLayers(NamedTuple):
    """An array for each layer. Weights have a row for each neuron: one for each of its inputs, then its bias."""

    hidden: Array
    output: Array


@helper
def sigmoid(x: float) -> float:
    """1 / (1 + e^-x), where the power is the Taylor series of a small part of x, squared until it is whole.

    >>> round(sigmoid(2.0), 12)
    0.880797077978
    """
    part = -min(max(x, -_SATURATED), _SATURATED) / 2**_HALVINGS
    power = 0.0
    for term in _TERMS:
        power = power * part + term
    for _ in range(_HALVINGS):
        power *= power
    return 1.0 / (1.0 + power)


@helper
def _fire_layer(weights: Array, inputs: Array, firing: Array) -> None:
    for neuron in range(len(firing)):
        total = weights[neuron, len(inputs)]
        for i in range(len(inputs)):
            total += weights[neuron, i] * inputs[i]
        firing[neuron] = sigmoid(total)


@helper
def feed_forward(weights: NetworkLayers, inputs: Array, firing: NetworkLayers) -> None:
    _fire_layer(weights.hidden, inputs, firing.hidden)
    _fire_layer(weights.output, firing.hidden, firing.output)


@kernel
def _fire(weights: NetworkLayers, inputs: Array, firing: NetworkLayers) -> None:
    """`feed_forward`, for calls from Python."""
    feed_forward(weights, inputs, firing)


def zero_per_neuron(weights: NetworkLayers) -> NetworkLayers:
    return NetworkLayers(np.zeros(len(weights.hidden)), np.zeros(len(weights.output)))


class NetworkRule(Rule):
    inputs: _Names = Field(description="The name of each input.")
    outputs: _Names = Field(description="The name of each output.")
    hidden_weights: _Weights = Field(description="For each hidden neuron: a weight for each input, then its bias.")
    output_weights: _Weights = Field(description="For each output: a weight for each hidden neuron, then its bias.")

    @classmethod
    def of(cls, inputs: Sequence[str], outputs: Sequence[str], weights: NetworkLayers) -> "NetworkRule":
        hidden, output = weights.hidden.tolist(), weights.output.tolist()
        return cls(inputs=list(inputs), outputs=list(outputs), hidden_weights=hidden, output_weights=output)

    @property
    def shape(self) -> str:
        """The sizes of its layers, such as `8-26-4`."""
        return f"{len(self.inputs)}-{len(self.hidden_weights)}-{len(self.outputs)}"

    def weights(self) -> NetworkLayers:
        return NetworkLayers(np.array(self.hidden_weights, np.float64), np.array(self.output_weights, np.float64))

    def fire(self, inputs: Sequence[float] | Array) -> NetworkLayers:
        """How strongly each hidden neuron and each output fires, from 0 to 1."""
        values, weights = np.array(inputs, np.float64), self.weights()
        if values.shape != (len(self.inputs),):
            raise InputError(
                f"the network takes {len(self.inputs)} inputs, not {values.size}: {', '.join(self.inputs)}"
            )
        check_values(values)
        firing = zero_per_neuron(weights)
        _fire(weights, values, firing)
        return firing

    def faults(self) -> Faults:
        if len(self.output_weights) != len(self.outputs):
            yield ("output_weights",), f"needs {len(self.outputs)} rows, one for each output"
        for key, rows, inputs, what in (
            ("hidden_weights", self.hidden_weights, len(self.inputs), "input"),
            ("output_weights", self.output_weights, len(self.hidden_weights), "hidden neuron"),
        ):
            for number, row in enumerate(rows):
                if len(row) != inputs + 1:
                    yield (key, number), f"needs {inputs + 1} numbers, one for each {what} and a bias, not {len(row)}"

    def as_toml(self) -> str:
        """Its keys, with a line for each neuron. Every weight reads back exactly."""
        names = tomli_w.dumps({"inputs": self.inputs, "outputs": self.outputs}, indent=2)
        # The library would give every number a line of its own.
        hidden, output = ("".join(f"  {row},\n" for row in rows) for rows in (self.hidden_weights, self.output_weights))
        return f"{names}hidden_weights = [\n{hidden}]\noutput_weights = [\n{output}]\n"


def check_values(values: Array) -> None:
    if len(outside := values[~(np.abs(values) <= LARGEST_VALUE)]):
        raise InputError(f"a network's values must be within ±{LARGEST_VALUE:,.0f}, and {outside[0]:g} is not")
