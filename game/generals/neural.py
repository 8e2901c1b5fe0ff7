"""The neural general: a recurrent network, whose inputs are senses and its own last activations."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from ...engine.ai.network import NetworkLayers, NetworkRule, feed_forward, zero_per_neuron
from ...engine.ecs import Array, helper, kernel
from ...engine.errors import unknown
from ...engine.rules import Faults, faults_under
from .brain import BEHAVIORS, SENSES, Brain, GeneralRule, Reason, ignored_tactics
from .wording import fact, sentence, wording

SIGNALS = [*BEHAVIORS, *SENSES]
"""What an input can be: a behavior's last activation, or a sense."""

_BEHAVIORS = list(BEHAVIORS)
_NO_GATE = -1


class NeuralRule(GeneralRule):
    brain: Literal["neural"] = Field(description="A recurrent network.")
    network: NetworkRule = Field(
        description="What `crenel train` writes. An input names a sense, or a behavior for its last activation, and is"
        " held to 0..1. The outputs name the four behaviors."
    )
    gates: dict[str, str] = Field(
        default={}, description="For a sense, another that must be above 0 for the network to be told of it."
    )
    boosts: dict[str, str] = Field(
        default={}, description="For a sense, another that makes the network read it as 1 while that is above 0."
    )

    def build(self) -> Brain:
        return NeuralBrain(self)

    def ignored_keys(self) -> Faults:
        yield from ignored_tactics(NeuralBrain)
        for table, gated, _ in self._controls():
            if gated not in self.network.inputs:
                yield (table, gated), "this brain ignores it, since that sense is no input of its network"

    def senses_read(self) -> list[str]:
        return self._senses_among([*self.network.inputs, *self.gates.values(), *self.boosts.values()])

    def _controls(self) -> list[tuple[str, str, str]]:
        """Each gate and boost: its table, the sense that it changes, and the one that it reads."""
        return [(table, *entry) for table in ("gates", "boosts") for entry in getattr(self, table).items()]

    def faults(self) -> Faults:
        yield from faults_under(("network",), self.network.faults())
        signals = [*BEHAVIORS, *self.senses]
        for number, name in enumerate(self.network.inputs):
            if name not in signals:
                yield ("network", "inputs", number), unknown("sense or behavior", name, signals)
        if sorted(self.network.outputs) != sorted(BEHAVIORS):
            yield ("network", "outputs"), f"must name each behavior once: {', '.join(BEHAVIORS)}"
        for table, gated, gate in self._controls():
            for name in (gated, gate):
                if name not in self.senses:
                    yield (table, gated), unknown("sense", name, self.senses)

    def wiring(self) -> "Wiring":
        inputs, signals = self.network.inputs, [*BEHAVIORS, *self.senses]
        gates, boosts = (
            [signals.index(table[name]) if name in table else _NO_GATE for name in inputs]
            for table in (self.gates, self.boosts)
        )
        behaviors = [_BEHAVIORS.index(name) for name in self.network.outputs]
        return Wiring(
            *(np.array(part, np.int64) for part in (list(map(signals.index, inputs)), gates, boosts, behaviors))
        )

    def inputs_from(self, senses: Mapping[str, float], activations: Mapping[str, float]) -> Array:
        """The network's inputs in a situation. `network.fire` then gives the firing of every neuron."""
        inputs = np.zeros(len(self.network.inputs))
        last, sensed = [activations[name] for name in BEHAVIORS], [senses[name] for name in self.senses]
        _gather_inputs(self.wiring(), np.array(last), np.array(sensed), inputs)
        return inputs


class Wiring(NamedTuple):
    sources: Array  # for each input, its place in SIGNALS
    gates: Array  # likewise, or _NO_GATE
    boosts: Array  # likewise
    behaviors: Array  # for each output


@helper
def _signal(place: int, last: Array, senses: Array) -> float:
    return last[place] if place < len(last) else senses[place - len(last)]


@helper
def _gather_inputs(wiring: Wiring, last: Array, senses: Array, inputs: Array) -> None:
    for i in range(len(inputs)):
        is_closed = wiring.gates[i] != _NO_GATE and _signal(wiring.gates[i], last, senses) <= 0
        is_boosted = wiring.boosts[i] != _NO_GATE and _signal(wiring.boosts[i], last, senses) > 0
        inputs[i] = (
            0.0 if is_closed else 1.0 if is_boosted else min(max(_signal(wiring.sources[i], last, senses), 0.0), 1.0)
        )


class _BrainArrays(NamedTuple):
    wiring: Wiring
    weights: NetworkLayers
    inputs: Array
    earlier: Array  # the inputs of the decision before
    firing: NetworkLayers
    last: Array  # activations


@kernel
def _decide(arrays: _BrainArrays, senses: Array, activations: Array) -> int:
    """Run the network on the senses, write its outputs to `activations`, and return the strongest behavior."""
    for i in range(len(arrays.inputs)):
        arrays.earlier[i] = arrays.inputs[i]
    _gather_inputs(arrays.wiring, arrays.last, senses, arrays.inputs)
    feed_forward(arrays.weights, arrays.inputs, arrays.firing)
    strongest = 0
    for i in range(len(activations)):
        behavior = arrays.wiring.behaviors[i]
        activations[behavior] = arrays.last[behavior] = arrays.firing.output[i]
        if arrays.firing.output[i] > arrays.firing.output[strongest]:
            strongest = i
    return arrays.wiring.behaviors[strongest]


class NeuralBrain(Brain):
    """Its state is its strongest behavior. Like the state machine that it imitates, it starts in the first."""

    graded = True

    def __init__(self, rule: NeuralRule) -> None:
        self._network, self._gates, self._boosts = rule.network, rule.gates, rule.boosts
        weights, last = rule.network.weights(), np.eye(len(BEHAVIORS))[0]
        inputs = rule.inputs_from(dict.fromkeys(rule.senses, 0.0), dict(zip(BEHAVIORS, last, strict=True)))
        self._arrays = _BrainArrays(rule.wiring(), weights, inputs, inputs.copy(), zero_per_neuron(weights), last)
        self.state = _BEHAVIORS[0]
        self._takes_over = False
        _decide.entry((self._arrays, np.zeros(len(rule.senses)), last))

    def think(self, senses: Array, activations: Array) -> None:
        if self._takes_over and activations.any():
            self._arrays.last[:] = activations
        self._takes_over = False
        self.state = _BEHAVIORS[_decide.unchecked(self._arrays, senses, activations)]

    def resume(self, state: str) -> None:
        """Its first decision feeds back the activations that the previous brain left."""
        self._takes_over = True
        if state in BEHAVIORS:
            self.state = state

    def workings(self) -> dict[str, float]:
        """The network's last inputs."""
        return dict(zip(self._network.inputs, self._arrays.inputs.tolist(), strict=True))

    def reason(self, senses: Mapping[str, float]) -> Reason:
        """Name the deciding input: the one whose last change, if undone, would weaken the new state most."""
        network, inputs = self._network, self._arrays.inputs
        output = network.outputs.index(self.state)
        undone = np.where(np.eye(len(inputs), dtype=bool), self._arrays.earlier, inputs)
        cause = min(range(len(inputs)), key=lambda i: network.fire(undone[i]).output[output])
        name, before = network.inputs[cause], self._arrays.earlier[cause]
        strength = self._arrays.firing.output[output]
        effect = f"its {wording(self.state).label.lower()} to {strength:.0%}"
        change = f"input went from {before:.0%} to {inputs[cause]:.0%}"
        if name in senses:
            gate = self._gates.get(name, name)
            boost = self._boosts.get(name, name)
            sense = gate if senses[gate] <= 0 else boost if senses[boost] > 0 else name  # either settles the input
            words = f"{sentence([fact(sense, senses[sense])])}. That {change}, and drove {effect}"
        else:
            words = f"Its {wording(name).label.lower()} is fed back. That {change}, and drove {effect}"
        return Reason(name, words, self.workings())
