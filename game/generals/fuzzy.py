"""The fuzzy general: its behaviors blend, each as far as graded rules call for it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from ...engine.ai.fuzzy import FuzzyMachineRule, FuzzyProgram, compile_fuzzy, infer
from ...engine.ecs import Array
from ...engine.rules import Faults
from ...engine.rules.conditions import names_in
from .brain import BEHAVIORS, Brain, GeneralRule, Reason, ignored_tactics
from .wording import fact, plain, sentence

_STATES = list(BEHAVIORS)
_MOST_RULES_NAMED = 3
_MOST_FACTS = 3


class FuzzyRule(GeneralRule, FuzzyMachineRule):
    brain: Literal["fuzzy"] = Field(description="A fuzzy state machine, whose states are the behaviors.")

    @cached_property
    def program(self) -> FuzzyProgram:
        return compile_fuzzy(self, list(self.senses), _STATES)

    def build(self) -> Brain:
        return FuzzyBrain(self)

    def ignored_keys(self) -> Faults:
        yield from ignored_tactics(FuzzyBrain)
        named = {word for rule in self.rules.values() for word in names_in(rule.when)}
        for sense, sets in self.sets.items():
            for name in (name for name in sets if not named >= {sense, name}):
                yield ("sets", sense, name), f"this brain ignores it, since no rule says `{sense} is {name}`"

    def senses_read(self) -> list[str]:
        return self._senses_among(name for rule in self.rules.values() for name in names_in(rule.when))

    def faults(self) -> Faults:
        return self.machine_faults(self.senses, BEHAVIORS)


class FuzzyBrain(Brain):
    graded = True

    def __init__(self, rule: FuzzyRule) -> None:
        self._rule = rule
        self._truths = np.zeros(len(rule.program.steps))
        self.state = _STATES[0]
        infer.entry((rule.program, np.zeros(0), np.zeros(0), self._truths))

    def think(self, senses: Array, activations: Array) -> None:
        self.state = _STATES[infer.unchecked(self._rule.program, senses, activations, self._truths)]

    def workings(self) -> dict[str, float]:
        """How true each rule is."""
        return dict(zip(self._rule.rules, self._truths[self._rule.program.premises].tolist(), strict=True))

    def reason(self, senses: Mapping[str, float]) -> Reason:
        """The strongest rules, led by those that speak for its most active behavior."""
        rules, truths = self._rule.rules, self.workings()

        def rank(name: str) -> tuple[float, float]:
            strength = truths[name] * rules[name].weight
            return -strength * rules[name].then.get(self.state, 0.0), -strength

        strongest = sorted((name for name in rules if truths[name] * rules[name].weight), key=rank)[:_MOST_RULES_NAMED]
        if not strongest:
            return Reason("", "None of its rules holds", {})
        facts = [fact(word, senses[word]) for word in names_in(rules[strongest[0]].when) if word in senses]
        truth = f"{plain(strongest[0])} rule is {truths[strongest[0]]:.0%} true"
        words = f"{sentence(facts[:_MOST_FACTS])}, so its {truth}" if facts else f"Its {truth}"
        read = [word for name in strongest for word in names_in(rules[name].when) if word in senses]
        return Reason(strongest[0], words, {word: senses[word] for word in read})
