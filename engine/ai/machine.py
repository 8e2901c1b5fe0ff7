"""State machines compiled to rows of comparisons, each with a jump for true and a jump for false."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..ecs import Array, Record, Rows, dtype_of, helper, kernel
from ..rules.conditions import All, Condition, Less, Not, Term, parse_condition
from .machine_rules import MachineRule

NO_TRANSITION = -1
# A jump goes to a comparison when it is 0 or more. Otherwise it is the result: transition t is _FIRST_RESULT - t.
_FIRST_RESULT = -2


class ComparisonRow(Record):
    left: int  # a position among the senses
    left_scale: float
    left_offset: float
    right: int
    right_scale: float
    right_offset: float
    tests_unequal: bool  # whether it tests left != right, and not left < right
    if_true: int
    if_false: int


class State(Record):
    action: int  # a position among the actions
    entry: int  # the first jump


class Program(NamedTuple):
    """Any number of machines over the same senses and actions. States and transitions are numbered across all."""

    comparisons: Rows[ComparisonRow]
    states: Rows[State]
    destinations: Array  # the state that each transition enters


@helper
def fire(program: Program, state: int, senses: Array) -> int:
    """The transition that leads out of `state` now, or NO_TRANSITION.

    A single loop is compiled without a branch, so the processor cannot run ahead, and each row waits for the last.
    """
    jump = program.states[state].entry
    while jump >= 0:
        row = program.comparisons[jump]
        while not _holds(row, senses):
            if row.if_false < 0:
                return _FIRST_RESULT - row.if_false
            row = program.comparisons[row.if_false]
        jump = row.if_true
    return _FIRST_RESULT - jump


@helper
def _holds(row: ComparisonRow, senses: Array) -> bool:
    left = row.left_scale * senses[row.left] + row.left_offset
    right = row.right_scale * senses[row.right] + row.right_offset
    return (left < right) | (row.tests_unequal & (right < left))


@kernel
def next_transition(program: Program, state: int, senses: Array) -> int:
    """`fire`, for a single agent that Python drives."""
    return fire(program, state, senses)


@dataclass(frozen=True)
class Machines:
    """A program, with the (machine, name) behind each of its numbers."""

    program: Program
    states: list[tuple[str, str]]
    transitions: list[tuple[str, str]]
    starts: dict[str, int]

    @cached_property
    def senses_read(self) -> set[int]:
        """The position of each sense that some condition turns on."""
        return senses_read_by(self.program)

    @cached_property
    def actions_done(self) -> set[int]:
        """The position of each action that some state does."""
        states: Any = self.program.states
        return set(states["action"].tolist())


def senses_read_by(program: Program) -> set[int]:
    rows: Any = program.comparisons
    return {int(sense) for side in ("left", "right") for sense in rows[side][rows[f"{side}_scale"] != 0]}


def compile_machines(rules: Mapping[str, MachineRule], senses: Sequence[str], actions: Sequence[str]) -> Machines:
    """Compile machines that have no `machine_faults`."""
    states = [(machine, state) for machine, rule in rules.items() for state in rule.states]
    transitions = [(machine, row) for machine, rule in rules.items() for row in rule.transitions]
    state_number = {key: number for number, key in enumerate(states)}
    row_number = {key: number for number, key in enumerate(transitions)}
    builder = _ProgramBuilder(senses)
    for machine, state in states:
        rule = rules[machine]
        exits = [
            (parse_condition(rule.transitions[row].when, senses, rule.params), row_number[machine, row])
            for row in rule.leaving(state)
        ]
        builder.add_state(actions.index(rule.states[state].do), exits)
    destinations = [state_number[machine, rules[machine].transitions[row].to] for machine, row in transitions]
    starts = {machine: state_number[machine, rule.start] for machine, rule in rules.items()}
    return Machines(builder.program(destinations), states, transitions, starts)


def compile_conditions(conditions: Iterable[Condition], senses: Sequence[str]) -> Program:
    """A program with a state for each condition, from which the transition of that number fires if it holds."""
    builder, listed = _ProgramBuilder(senses), list(conditions)
    for number, condition in enumerate(listed):
        builder.add_state(0, [(condition, number)])
    return builder.program(range(len(listed)))


class _ProgramBuilder:
    def __init__(self, senses: Sequence[str]) -> None:
        self._senses = senses
        self._comparisons: list[tuple[float, ...]] = []
        self._states: list[tuple[int, int]] = []

    def add_state(self, action: int, exits: Sequence[tuple[Condition, int]]) -> None:
        """`exits` are conditions with their transitions, in the order in which they are tried."""
        jump = _FIRST_RESULT - NO_TRANSITION
        for condition, transition in reversed(exits):
            jump = self._emit(condition, _FIRST_RESULT - transition, jump)
        self._states.append((action, jump))

    def program(self, destinations: Sequence[int]) -> Program:
        arrays: Any = (
            np.array(self._comparisons, dtype_of(ComparisonRow)),
            np.array(self._states, dtype_of(State)),
            np.array(destinations, np.int64),
        )
        return Program(*arrays)

    def _emit(self, condition: Condition, if_true: int, if_false: int) -> int:
        """Add the rows that test `condition`, last first, and return the jump to where they begin."""
        match condition:
            case Less(left, right):
                self._comparisons.append((*self._operand(left), *self._operand(right), False, if_true, if_false))
                return len(self._comparisons) - 1
            case All((Not(Less(left, right)), Not(other))) if other == Less(right, left):  # the two are equal
                self._comparisons.append((*self._operand(left), *self._operand(right), True, if_false, if_true))
                return len(self._comparisons) - 1
            case Not(inner):
                return self._emit(inner, if_false, if_true)
            case All(parts):
                for part in reversed(parts):
                    if_true = self._emit(part, if_true, if_false)
                return if_true

    def _operand(self, term: Term) -> tuple[int, float, float]:
        return self._senses.index(term.sense) if term.sense else 0, term.scale, term.offset
