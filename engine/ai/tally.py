"""Counting what a program's rows do as it runs: their firings, and how often each part of a condition holds.

The kernels that count are copies of the usual ones, so a program that is not tallied runs none of this.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..ecs import Array, Kernel, Record, Rows, blank, helper, kernel
from ..jit.kernels import with_helper_replaced
from ..rules.conditions import All, Condition, names_in, parse_condition, read_syntax
from .machine import NO_TRANSITION, ComparisonRow, Program, State, compile_conditions, fire, senses_read_by

_NO_GUARD = -1


class ConditionRow(NamedTuple):
    """A row of any table whose conditions are compiled to a program."""

    when: str
    params: Mapping[str, float]
    states: Sequence[int]  # those of the program in which it is tried


class Probe(Record):
    """A condition that is tested whenever its row is tried, until that row first fires."""

    guard: int  # an earlier probe that must hold as well, or _NO_GUARD
    holds: bool  # when it was last tested
    held: int


class RowCount(Record):
    fired: int
    first_probe: int  # it always holds. The next is the whole condition, and then come the parts
    end_probe: int
    first_rival: int  # the lowest number among the rows that share a state with it


class Counts(NamedTuple):
    rows: Rows[RowCount]
    probes: Rows[Probe]
    conditions: Program  # with a state for each probe
    exits: Array  # [state, place]: the rows that are tried there, and then NO_TRANSITION
    tries: Array  # for each state, how often its rows were tried
    lowest: Array  # [probe, sense], while the probe held
    highest: Array
    losses: Array  # [row, rival less its `first_rival`]: how often it held while that one fired


class TalliedProgram(NamedTuple):
    """A `Program`, with its counts."""

    comparisons: Rows[ComparisonRow]
    states: Rows[State]
    destinations: Array
    counts: Counts


@helper
def _fire_and_count(program: Any, state: int, senses: Array) -> int:
    counts, transition, place = program.counts, fire(program, state, senses), 0
    counts.tries[state] += 1
    if transition != NO_TRANSITION:
        counts.rows[transition].fired += 1
    while counts.exits[state, place] != NO_TRANSITION:
        number = counts.exits[state, place]
        row = counts.rows[number]
        if not row.fired:
            for probe in range(row.first_probe, row.end_probe):
                _test(counts, probe, senses)
            if counts.probes[row.first_probe + 1].holds:
                counts.losses[number, transition - row.first_rival] += 1
        place += 1
    return transition


@helper
def _test(counts: Counts, number: int, senses: Array) -> None:
    probe = counts.probes[number]
    is_open = probe.guard == _NO_GUARD or counts.probes[probe.guard].holds
    probe.holds = is_open and fire(counts.conditions, number, senses) != NO_TRANSITION
    if probe.holds:
        probe.held += 1
        for sense in range(len(senses)):
            counts.lowest[number, sense] = min(counts.lowest[number, sense], senses[sense])
            counts.highest[number, sense] = max(counts.highest[number, sense], senses[sense])


@kernel
def next_tallied_transition(program: TalliedProgram, state: int, senses: Array) -> int:
    """`next_transition`, with counting."""
    return _fire_and_count(program, state, senses)


def tallying(usual: Kernel[..., Any]) -> Kernel[..., Any]:
    """A kernel that does the same, but takes a `TalliedProgram` for each program that it fires, and counts."""
    return with_helper_replaced(usual, fire, _fire_and_count)


@dataclass(frozen=True)
class Part:
    """A condition as it was written, or a piece of one."""

    text: str
    probe: int
    pieces: Sequence["Part"]  # that `and` or `or` joins
    runs: Sequence[int]  # for `and`: the probes of the first piece, of the first two together, and so on


class Tally:
    """The counts for the rows of one program, which are given in the order of its transitions."""

    def __init__(self, program: Program, senses: Sequence[str], rows: Sequence[ConditionRow]) -> None:
        self.rows, self._senses = rows, senses
        self._read = {senses[number]: number for number in senses_read_by(program)}  # no other need be worked out
        self._probes: list[tuple[Condition, int]] = []
        self.parts: list[Part] = []
        """Each row's whole condition."""
        exits: list[list[int]] = [[] for _ in range(len(program.states))]
        row_counts = blank(RowCount, len(rows))
        for number, row in enumerate(rows):
            row_counts[number].first_probe = self._add_probe(All(()))
            self.parts.append(self._add_part(" ".join(row.when.split()), row.params))
            row_counts[number].end_probe = len(self._probes)
            for state in row.states:
                exits[state].append(number)
        row_counts["first_rival"] = [min((exits[state][0] for state in row.states), default=0) for row in rows]
        lasts = [max((exits[state][-1] for state in row.states), default=0) for row in rows]
        widest = int(max(lasts - row_counts["first_rival"], default=0)) + 1
        probes = blank(Probe, len(self._probes))
        probes["guard"] = [guard for _, guard in self._probes]
        self.counts = Counts(
            rows=row_counts,
            probes=probes,
            conditions=compile_conditions((condition for condition, _ in self._probes), senses),
            exits=np.array([tried + [NO_TRANSITION] * (widest + 1 - len(tried)) for tried in exits], np.int64),
            tries=np.zeros(len(exits), np.int64),
            lowest=np.full((len(probes), len(senses)), np.inf),
            highest=np.full((len(probes), len(senses)), -np.inf),
            losses=np.zeros((len(rows), widest), np.int64),
        )
        self.program = TalliedProgram(*program, self.counts)

    def fired(self, row: int) -> int:
        return int(self.counts.rows[row].fired)

    def tries(self, states: Iterable[int]) -> int:
        return int(sum(self.counts.tries[state] for state in states))

    def held(self, probe: int) -> int:
        return int(self.counts.probes[probe].held)

    def winners(self, row: int) -> list[int]:
        """The rows that fired while this one held."""
        return (np.flatnonzero(self.counts.losses[row]) + self.counts.rows[row].first_rival).tolist()

    def values(self, row: int, part: Part, probe: int | None = None) -> dict[str, tuple[float, float]]:
        """The lowest and highest of each sense and parameter in a part, while a probe held or over all the tries."""
        probe = self.counts.rows[row].first_probe if probe is None else probe
        lowest, highest = self.counts.lowest[probe].tolist(), self.counts.highest[probe].tolist()
        seen = {name: (lowest[number], highest[number]) for name, number in self._read.items()}
        seen |= {name: (value, value) for name, value in self.rows[row].params.items()}
        return {name: seen[name] for name in names_in(part.text) if name in seen}

    def _add_probe(self, condition: Condition, guard: int = _NO_GUARD) -> int:
        self._probes.append((condition, guard))
        return len(self._probes) - 1

    def _add_part(self, text: str, params: Mapping[str, float]) -> Part:
        node, probe = read_syntax(text), self._add_probe(parse_condition(text, self._senses, params))
        if not isinstance(node, ast.BoolOp):
            return Part(text, probe, (), ())
        pieces = [self._add_part(ast.get_source_segment(text, piece) or "", params) for piece in node.values]
        if isinstance(node.op, ast.Or):
            return Part(text, probe, pieces, ())
        runs = [pieces[0].probe]
        for piece in pieces[1:]:
            runs.append(self._add_probe(self._probes[piece.probe][0], runs[-1]))
        return Part(text, probe, pieces, runs)
