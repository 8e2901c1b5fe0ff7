"""The state-machine general: one behavior at a time, switched by a table of transitions."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Machines, compile_machines, next_transition
from ...engine.ai.machine_rules import MOST_STATES, MachineRule, StateRule
from ...engine.ai.tally import TalliedProgram, next_tallied_transition
from ...engine.ecs import Array, as_named
from ...engine.rules import Faults
from ...engine.rules.conditions import names_in, parse_condition
from .brain import BEHAVIORS, Brain, GeneralRule, Reason, ignored_tactics
from .wording import explain


class FsmRule(GeneralRule, MachineRule):
    brain: Literal["fsm"] = Field(description="A state machine.")
    states: dict[str, StateRule] = Field(
        default={},
        max_length=MOST_STATES,
        description="More states, beside the four that are named after the behaviors. Each does one of those.",
    )

    @cached_property
    def machine(self) -> MachineRule:
        """The table, with those of the four behaviors that it mentions as states of their own."""
        named = {self.start, *(end for row in self.transitions.values() for end in (row.to, *row.named_sources()))}
        states = {name: StateRule(do=name) for name in BEHAVIORS if name in named}
        return self.model_copy(update={"states": states | self.states})

    @cached_property
    def compiled(self) -> Machines:
        return compile_machines({"": self.machine}, list(self.senses), list(BEHAVIORS))

    def build(self) -> Brain:
        return FsmBrain(self)

    def ignored_keys(self) -> Faults:
        return ignored_tactics(FsmBrain)

    def senses_read(self) -> list[str]:
        return self._senses_among(name for row in self.transitions.values() for name in names_in(row.when))

    def faults(self) -> Faults:
        all_states = {name: StateRule(do=name) for name in BEHAVIORS} | self.states
        return self.model_copy(update={"states": all_states}).machine_faults(self.senses, BEHAVIORS)


class FsmBrain(Brain):
    graded = False

    def __init__(self, rule: FsmRule) -> None:
        self._rule = rule
        self._machines = rule.compiled
        self._number = self._machines.starts[""]
        self._transition = NO_TRANSITION
        self._is_new = True  # it has yet to set the activations of its first state
        self.state = rule.start
        self.tallied: TalliedProgram | None = None
        """Its program, in a match that is traced."""
        next_transition.entry((self._machines.program, 0, np.zeros(len(rule.senses))))

    def think(self, senses: Array, activations: Array) -> None:
        program = self._machines.program
        step = next_tallied_transition if self.tallied else next_transition
        transition = step.unchecked(self.tallied or program, self._number, senses)
        if transition != NO_TRANSITION:
            self._transition, self._number = transition, int(program.destinations[transition])
            self.state = self._machines.states[self._number][1]
        if transition != NO_TRANSITION or self._is_new:
            self._is_new = False
            activations[:] = 0
            activations[as_named(program.states, self._number).action] = 1

    def resume(self, state: str) -> None:
        if ("", state) in self._machines.states:
            self.state, self._number = state, self._machines.states.index(("", state))

    def reason(self, senses: Mapping[str, float]) -> Reason:
        name = self._machines.transitions[self._transition][1]
        when = self._rule.transitions[name].when
        values = {word: {**senses, **self._rule.params}[word] for word in names_in(when)}
        return Reason(name, explain(parse_condition(when, senses, self._rule.params), senses), values)
