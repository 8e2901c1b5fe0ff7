"""Backpropagation with momentum, one example at a time. A run that stalls starts again from new weights."""

import math
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..ecs import Array, helper, kernel, random_signed
from ..errors import InputError
from .examples import TrainingSet
from .network import MOST_NEURONS, NetworkLayers, NetworkRule, at_rest, check_values, feed_forward
from .regimen import Regimen

MOST_WEIGHTS = 100_000
"""So that a saved network stays within the size of file that can be read back."""

_FIRST_WEIGHTS = 0.5  # the most, either way
_HEADWAY = 0.9  # a run makes headway when its error falls to this share of what it was the last time that it did


class _Chance(IntEnum):
    HIDDEN_WEIGHT = 0
    OUTPUT_WEIGHT = 1


class _Lesson(NamedTuple):
    inputs: Array
    outputs: Array
    rate: float
    momentum: float


class _Pupil(NamedTuple):
    weights: NetworkLayers
    steps: NetworkLayers  # each weight's last change
    firing: NetworkLayers
    blame: NetworkLayers  # how much the error falls as each neuron's sum rises


@kernel
def _forget(pupil: _Pupil, seed: int, attempt: int) -> None:
    _scatter(pupil.weights.hidden, pupil.steps.hidden, seed, attempt, _Chance.HIDDEN_WEIGHT.value)
    _scatter(pupil.weights.output, pupil.steps.output, seed, attempt, _Chance.OUTPUT_WEIGHT.value)


@helper
def _scatter(weights: Array, steps: Array, seed: int, attempt: int, purpose: int) -> None:
    neurons, width = weights.shape
    for neuron in range(neurons):
        for i in range(width):
            weights[neuron, i] = _FIRST_WEIGHTS * random_signed(seed, attempt, neuron * width + i, purpose)
            steps[neuron, i] = 0.0


@kernel
def _study(pupil: _Pupil, lesson: _Lesson) -> float:
    """Learn from each example in turn, and return the mean squared error that is left."""
    for row in range(len(lesson.inputs)):
        feed_forward(pupil.weights, lesson.inputs[row], pupil.firing)
        _lay_blame(pupil, lesson.outputs[row])
        _adjust(pupil.weights.output, pupil.steps.output, pupil.blame.output, pupil.firing.hidden, lesson)
        _adjust(pupil.weights.hidden, pupil.steps.hidden, pupil.blame.hidden, lesson.inputs[row], lesson)
    total = 0.0
    for row in range(len(lesson.inputs)):
        feed_forward(pupil.weights, lesson.inputs[row], pupil.firing)
        for i in range(len(pupil.firing.output)):
            miss = lesson.outputs[row, i] - pupil.firing.output[i]
            total += miss * miss
    return total / lesson.outputs.size


@helper
def _lay_blame(pupil: _Pupil, wanted: Array) -> None:
    hidden, output = pupil.firing
    for i in range(len(output)):
        pupil.blame.output[i] = (wanted[i] - output[i]) * output[i] * (1.0 - output[i])
    for neuron in range(len(hidden)):
        passed_back = 0.0
        for i in range(len(output)):
            passed_back += pupil.blame.output[i] * pupil.weights.output[i, neuron]
        pupil.blame.hidden[neuron] = passed_back * hidden[neuron] * (1.0 - hidden[neuron])


@helper
def _adjust(weights: Array, steps: Array, blame: Array, heard: Array, lesson: _Lesson) -> None:
    for neuron in range(len(blame)):
        for i in range(len(heard) + 1):
            signal = heard[i] if i < len(heard) else 1.0
            steps[neuron, i] = lesson.rate * blame[neuron] * signal + lesson.momentum * steps[neuron, i]
            weights[neuron, i] += steps[neuron, i]


class Training:
    """Iterate over it to train: each step is an epoch, and yields its error. It may be left and taken up again."""

    def __init__(self, examples: TrainingSet, regimen: Regimen) -> None:
        shapes = _shapes(examples, regimen.hidden)
        self.examples, self.regimen = examples, regimen
        self.errors: list[float] = []
        """After each epoch, through all restarts."""
        self.restarts: list[int] = []
        """The epochs after which it started again."""
        self.error = math.inf
        """The least so far, which is that of `network`."""
        weights, steps, self._best = (NetworkLayers(*map(np.zeros, shapes)) for _ in range(3))
        self._pupil = _Pupil(weights, steps, at_rest(weights), at_rest(weights))
        inputs, outputs = (np.array(part, np.float64, order="C") for part in (examples.inputs, examples.outputs))
        self._lesson = _Lesson(inputs, outputs, float(regimen.rate), float(regimen.momentum))
        self._begin()

    @property
    def epochs(self) -> int:
        return len(self.errors)

    @property
    def reached(self) -> bool:
        return self.error <= self.regimen.error

    @property
    def network(self) -> NetworkRule:
        """The best so far."""
        return NetworkRule.of(self.examples.input_names, self.examples.output_names, self._best)

    def __iter__(self) -> Iterator[float]:
        while not self.reached and self.epochs < self.regimen.epochs:
            if self._is_stalled():
                self.restarts.append(self.epochs)
                self._begin()
            error = _study.unchecked(self._pupil, self._lesson)
            self.errors.append(error)
            if error < self._mark * _HEADWAY:
                self._mark, self._marked = error, self.epochs
            if error < self.error:
                self.error, self._best = error, NetworkLayers(*map(np.copy, self._pupil.weights))
            yield error

    def finish(self) -> "Training":
        for _ in self:
            pass
        return self

    def _begin(self) -> None:
        _forget(self._pupil, self.regimen.seed, len(self.restarts))
        self._mark = math.inf
        self._begun = self._marked = self.epochs

    def _is_stalled(self) -> bool:
        # Learning slows as it goes, so an old run may wait as long as it took to get here. And each run waits twice as
        # long as the one before, or a task with a long plateau at its start would never be learned.
        patience = max(self.regimen.patience * 2 ** len(self.restarts), self._marked - self._begun)
        return self.epochs - self._marked >= patience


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
