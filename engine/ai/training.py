"""Backpropagation with momentum, one example at a time. A run that stalls starts again from new weights."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..ecs import Array, helper, kernel, random_signed
from ..errors import InputError
from .examples import TrainingSet
from .network import MOST_NEURONS, NetworkLayers, NetworkRule, check_values, feed_forward, zero_per_neuron
from .regimen import Regimen

MOST_WEIGHTS = 100_000
"""So that a saved network stays within the size of file that can be read back."""

_INITIAL_WEIGHT = 0.5  # the largest, of either sign
_PROGRESS = 0.9  # a run makes progress each time that its error falls to this share of the last such error


class _TrainingData(NamedTuple):
    inputs: Array
    outputs: Array
    rate: float
    momentum: float


class _NetworkState(NamedTuple):
    weights: NetworkLayers
    steps: NetworkLayers  # each weight's last change
    firing: NetworkLayers
    deltas: NetworkLayers  # how much the error falls as each neuron's sum rises


@kernel
def _randomize_layer(weights: Array, steps: Array, seed: int, attempt: int, layer: int) -> None:
    """Give every weight a small random value, and clear its momentum."""
    neurons, width = weights.shape
    for neuron in range(neurons):
        for i in range(width):
            weights[neuron, i] = _INITIAL_WEIGHT * random_signed(seed, attempt, neuron * width + i, layer)
            steps[neuron, i] = 0.0


@kernel
def _train_epoch(state: _NetworkState, data: _TrainingData) -> float:
    """Learn from each example in turn, and return the mean squared error that is left."""
    for row in range(len(data.inputs)):
        feed_forward(state.weights, data.inputs[row], state.firing)
        _backpropagate(state, data.outputs[row])
        _update_weights(state.weights.output, state.steps.output, state.deltas.output, state.firing.hidden, data)
        _update_weights(state.weights.hidden, state.steps.hidden, state.deltas.hidden, data.inputs[row], data)
    total = 0.0
    for row in range(len(data.inputs)):
        feed_forward(state.weights, data.inputs[row], state.firing)
        for i in range(len(state.firing.output)):
            error = data.outputs[row, i] - state.firing.output[i]
            total += error * error
    return total / data.outputs.size


@helper
def _backpropagate(state: _NetworkState, targets: Array) -> None:
    hidden, output = state.firing
    for i in range(len(output)):
        state.deltas.output[i] = (targets[i] - output[i]) * output[i] * (1.0 - output[i])
    for neuron in range(len(hidden)):
        passed_back = 0.0
        for i in range(len(output)):
            passed_back += state.deltas.output[i] * state.weights.output[i, neuron]
        state.deltas.hidden[neuron] = passed_back * hidden[neuron] * (1.0 - hidden[neuron])


@helper
def _update_weights(weights: Array, steps: Array, deltas: Array, inputs: Array, data: _TrainingData) -> None:
    for neuron in range(len(deltas)):
        for i in range(len(inputs) + 1):
            signal = inputs[i] if i < len(inputs) else 1.0
            steps[neuron, i] = data.rate * deltas[neuron] * signal + data.momentum * steps[neuron, i]
            weights[neuron, i] += steps[neuron, i]


class Training:
    """Iterate over it to train: each step is an epoch, and yields its error. It may be left and taken up again."""

    def __init__(self, examples: TrainingSet, regimen: Regimen) -> None:
        shapes = _shapes(examples, regimen.hidden)
        self.examples, self.regimen = examples, regimen
        self.errors: list[float] = []  # after each epoch, through all restarts
        self.restarts: list[int] = []  # the epochs after which it started again
        self.error = math.inf  # the least so far, which is that of `network`
        weights, steps, self._best = (NetworkLayers(*map(np.zeros, shapes)) for _ in range(3))
        self._state = _NetworkState(weights, steps, zero_per_neuron(weights), zero_per_neuron(weights))
        inputs, outputs = (np.array(part, np.float64, order="C") for part in (examples.inputs, examples.outputs))
        self._data = _TrainingData(inputs, outputs, float(regimen.rate), float(regimen.momentum))
        self._restart()

    @property
    def epochs(self) -> int:
        return len(self.errors)

    @property
    def reached(self) -> bool:
        return self.error <= self.regimen.error

    @property
    def network(self) -> NetworkRule:
        """The network with the least error so far."""
        return NetworkRule.of(self.examples.input_names, self.examples.output_names, self._best)

    def __iter__(self) -> Iterator[float]:
        while not self.reached and self.epochs < self.regimen.epochs:
            if self._is_stalled():
                self.restarts.append(self.epochs)
                self._restart()
            error = _train_epoch.unchecked(self._state, self._data)
            self.errors.append(error)
            if error < self._progress_error * _PROGRESS:
                self._progress_error, self._progress_epoch = error, self.epochs
            if error < self.error:
                self.error, self._best = error, NetworkLayers(*map(np.copy, self._state.weights))
            yield error

    def finish(self) -> "Training":
        for _ in self:
            pass
        return self

    def _restart(self) -> None:
        for layer, (weights, steps) in enumerate(zip(self._state.weights, self._state.steps, strict=True)):
            _randomize_layer(weights, steps, self.regimen.seed, len(self.restarts), layer)
        self._progress_error = math.inf
        self._first_epoch = self._progress_epoch = self.epochs

    def _is_stalled(self) -> bool:
        # Learning slows as it goes, so an old run may wait as long as it took to get here. And each run waits twice as
        # long as the one before, or a task with a long plateau at its start would never be learned.
        patience = max(self.regimen.patience * 2 ** len(self.restarts), self._progress_epoch - self._first_epoch)
        return self.epochs - self._progress_epoch >= patience


def _shapes(examples: TrainingSet, hidden: int) -> list[tuple[int, int]]:
    if not len(examples):
        raise InputError("the training set has no examples to learn from")
    check_values(examples.rows)
    inputs, outputs = len(examples.input_names), len(examples.output_names)
    shapes = [(hidden, inputs + 1), (outputs, hidden + 1)]
    if max(inputs, hidden, outputs) > MOST_NEURONS or sum(map(math.prod, shapes)) > MOST_WEIGHTS:
        limits = f"{MOST_NEURONS:,} neurons in a layer, or {MOST_WEIGHTS:,} weights"
        raise InputError(f"a network of {inputs}-{hidden}-{outputs} is past the limit of {limits}")
    return shapes
