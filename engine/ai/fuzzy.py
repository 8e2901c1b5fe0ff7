"""A fuzzy state machine: every state is on to some degree, and graded rules set the degrees.

`and` is the lesser truth, `or` the greater, and `not` the rest of 1. A state's activation is the mean of the levels
that the rules ask of it, weighted by their strengths. When those sum to less than 1, the remainder asks for 0.
"""

import ast
import math
from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, Self, TypeAlias

import numpy as np
from pydantic import Field, model_validator

from ..ecs import Array, Record, Rows, dtype_of, helper, kernel
from ..errors import unknown
from ..rules import Faults, Rule, Warnings
from ..rules.conditions import ConditionError, read_syntax
from ..rules.logic import SenseRange

MOST_RULES = 256

_FORM = "name a set of a sense, or a state, as in `heat is very(high) and not cooling`"
_Degree: TypeAlias = Annotated[float, Field(ge=0, le=1)]


class SetRule(Rule):
    least: float | None = Field(default=None, description="The lowest value that is fully in it. Unset, any is.")
    most: float | None = Field(default=None, description="The highest value that is fully in it. Unset, any is.")
    fade: float = Field(ge=0, description="How far beyond those a value must lie to be wholly out of it.")

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.least is not None and self.most is not None and self.least > self.most:
            raise ValueError(f"least ({self.least:g}) must not be more than most ({self.most:g})")
        return self

    def constant_truth(self, span: SenseRange) -> bool | None:
        """True if every value of a range is fully in it, and False if every value is wholly out."""
        least, most = -math.inf if self.least is None else self.least, math.inf if self.most is None else self.most
        if least <= span.low and span.high <= most:
            return True
        distance = max(least - span.high, span.low - most)
        return False if distance > 0 and distance >= self.fade else None


class InferenceRule(Rule):
    when: str = Field(description="`SENSE is SET`, a state or a sense, joined by and, or, not, very() and somewhat().")
    then: dict[str, _Degree] = Field(min_length=1, description="The activation that it asks of each state.")
    weight: float = Field(default=1, ge=0, le=1e6, description="Its strength when it is wholly true.")


class FuzzyMachineRule(Rule):
    sets: dict[str, dict[str, SetRule]] = Field(default={}, description="For each sense, its fuzzy sets by name.")
    rules: dict[str, InferenceRule] = Field(max_length=MOST_RULES, description="Each rule, by name. All fire at once.")
    inertia: _Degree = Field(default=0, description="The share of an activation that carries over to the next.")

    def set_warnings(self, senses: Mapping[str, SenseRange]) -> Warnings:
        """Sets that no reading can move into or out of. What is not among `senses` is a state's activation."""
        for sense, sets in self.sets.items():
            span = senses.get(sense, SenseRange(0, 1))
            for name, one in sets.items():
                if (truth := one.constant_truth(span)) is not None:
                    message = f"`{sense} is {name}` is always {str(truth).lower()}, since {sense} is {span}"
                    yield [("sets", sense, name)], message

    def machine_faults(self, senses: Collection[str], states: Collection[str]) -> Faults:
        inputs = [*senses, *states]
        for sense in self.sets:
            if sense not in inputs:
                yield ("sets", sense), unknown("sense", sense, inputs)
        for name, rule in self.rules.items():
            for state in rule.then:
                if state not in states:
                    yield ("rules", name, "then", state), unknown("behavior", state, states)
            try:
                _FuzzyCompiler(self, inputs).premise(rule.when)
            except ConditionError as error:
                yield ("rules", name, "when"), str(error)


class Operation(IntEnum):
    GRADE = 0
    NOT = 1
    AND = 2
    OR = 3
    VERY = 4
    SOMEWHAT = 5


_HEDGES = {"very": Operation.VERY, "somewhat": Operation.SOMEWHAT}
_IDENTITY_SET = SetRule.model_construct(least=1.0, fade=1.0)  # grades a value as itself, held to 0..1


class FuzzyStep(Record):
    """Works out one truth from an input, or from the truths of earlier steps."""

    operation: int
    first: int
    second: int
    least: float
    most: float
    fade: float


class Conclusion(Record):
    premise: int  # a step
    weight: float
    state: int
    level: float


class FuzzyProgram(NamedTuple):
    steps: Rows[FuzzyStep]
    conclusions: Rows[Conclusion]
    premises: Array  # the last step of each rule
    inertia: float


def compile_fuzzy(machine: FuzzyMachineRule, senses: Sequence[str], states: Sequence[str]) -> FuzzyProgram:
    """Compile a machine that has no `machine_faults`."""
    compiler = _FuzzyCompiler(machine, [*senses, *states])
    premises = [compiler.premise(rule.when) for rule in machine.rules.values()]
    conclusions = [
        (premise, rule.weight, states.index(state), level)
        for premise, rule in zip(premises, machine.rules.values(), strict=True)
        for state, level in rule.then.items()
    ]
    tables: Any = np.array(compiler.steps, dtype_of(FuzzyStep)), np.array(conclusions, dtype_of(Conclusion))
    return FuzzyProgram(tables[0], tables[1], np.array(premises, np.int64), float(machine.inertia))


@kernel
def infer(program: FuzzyProgram, senses: Array, activations: Array, truths: Array) -> int:
    """Update the activations, leave the truth of each step in `truths`, and return the most active state."""
    for number in range(len(program.steps)):
        step = program.steps[number]
        if step.operation != Operation.GRADE:
            truths[number] = _combine(step.operation, truths[step.first], truths[step.second])
        elif step.first < len(senses):
            truths[number] = _membership_of(step, senses[step.first])
        else:
            truths[number] = _membership_of(step, activations[step.first - len(senses)])
    leading = 0
    for state in range(len(activations)):
        level = _defuzzify(program, truths, state)
        activations[state] = level + program.inertia * (activations[state] - level)
        if activations[state] > activations[leading]:
            leading = state
    return leading


@helper
def _membership_of(step: FuzzyStep, value: float) -> float:
    outside = max(step.least - value, value - step.most)
    return 1.0 if outside <= 0 else 0.0 if outside >= step.fade else 1.0 - outside / step.fade


@helper
def _combine(operation: int, first: float, second: float) -> float:
    if operation == Operation.AND:
        return min(first, second)
    if operation == Operation.OR:
        return max(first, second)
    if operation == Operation.NOT:
        return 1.0 - first
    return first * first if operation == Operation.VERY else math.sqrt(first)


@helper
def _defuzzify(program: FuzzyProgram, truths: Array, state: int) -> float:
    level = strengths = 0.0
    for number in range(len(program.conclusions)):
        conclusion = program.conclusions[number]
        if conclusion.state == state:
            strength = conclusion.weight * truths[conclusion.premise]
            level, strengths = level + strength * conclusion.level, strengths + strength
    return level / max(strengths, 1.0)


class _FuzzyCompiler:
    """Each method adds the steps for a piece of a rule, and returns the number of the last."""

    def __init__(self, machine: FuzzyMachineRule, inputs: Sequence[str]) -> None:
        self._sets, self._inputs = machine.sets, inputs
        self.steps: list[tuple[float, ...]] = []

    def premise(self, text: str) -> int:
        return self._expression(read_syntax(text, _FORM, "is"), None)

    def _expression(self, node: ast.expr, subject: str | None) -> int:
        """After `is`, names are the sets of its `subject`."""
        match node:
            case ast.BoolOp(operator, parts):
                last, *others = [self._expression(part, subject) for part in parts]
                for other in others:
                    last = self._add(Operation.AND if isinstance(operator, ast.And) else Operation.OR, last, other)
                return last
            case ast.UnaryOp(ast.Not(), inner):
                return self._add(Operation.NOT, self._expression(inner, subject))
            case ast.Call(ast.Name(hedge), [inner], []):
                if hedge not in _HEDGES:
                    raise ConditionError(unknown("hedge", hedge, _HEDGES))
                return self._add(_HEDGES[hedge], self._expression(inner, subject))
            case ast.Compare(ast.Name(sense), [ast.Is() | ast.IsNot() as verb], [inner]) if subject is None:
                truth = self._expression(inner, sense)
                return truth if isinstance(verb, ast.Is) else self._add(Operation.NOT, truth)
            case ast.Name(name):
                return self._membership(name, None) if subject is None else self._membership(subject, name)
            case _:
                raise ConditionError(f"`{ast.unparse(node)}` is not allowed; {_FORM}")

    def _membership(self, sense: str, name: str | None) -> int:
        if sense not in self._inputs:
            raise ConditionError(unknown("sense or behavior", sense, self._inputs))
        sets = self._sets.get(sense, {})
        if name is not None and name not in sets:
            raise ConditionError(unknown(f"set of {sense}", name, sets))
        shape = _IDENTITY_SET if name is None else sets[name]
        least, most = -math.inf if shape.least is None else shape.least, math.inf if shape.most is None else shape.most
        self.steps.append((Operation.GRADE, self._inputs.index(sense), 0, least, most, shape.fade))
        return len(self.steps) - 1

    def _add(self, operation: Operation, first: int, second: int = 0) -> int:
        self.steps.append((operation, first, second, 0, 0, 0))
        return len(self.steps) - 1
