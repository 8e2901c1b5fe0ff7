"""Warnings about a valid state machine: rows that never fire, states never entered or left, pairs that flip-flop."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ..rules import Key, Warnings
from ..rules.condition_warnings import condition_warnings
from ..rules.conditions import Not, names_in, parse_condition
from ..rules.logic import Constraints, Limit, OutOfStepsError, SenseRange, Solver
from .machine_rules import ANY_STATE, MachineRule

MOST_STEPS = 30_000  # of the solver, for one machine; warnings that would take more are not given

_JUST_ENTERED: Constraints = {(("state_time", sign),): Limit(0, inclusive=True) for sign in (1.0, -1.0)}


def machine_warnings(machine: MachineRule, senses: Mapping[str, SenseRange]) -> Warnings:
    """The warnings for a machine that has no `machine_faults`."""
    checker = _MachineChecker(machine, senses)
    yield from checker.constant_conditions()
    with suppress(OutOfStepsError):
        yield from checker.dead_rows()
    yield from checker.unreachable_states()
    yield from checker.dead_ends()
    with suppress(OutOfStepsError):
        yield from checker.flip_flops()


class _MachineChecker:
    def __init__(self, machine: MachineRule, senses: Mapping[str, SenseRange]) -> None:
        self._machine, self._rows = machine, machine.transitions
        self._when = {name: parse_condition(row.when, senses, machine.params) for name, row in self._rows.items()}
        self._exits = {state: machine.leaving(state) for state in machine.states}  # `dead_rows` prunes these
        self._solver = Solver(senses, MOST_STEPS)
        self._senses = senses

    def constant_conditions(self) -> Warnings:
        for name, row in self._rows.items():
            for message in condition_warnings(
                row.when, self._senses, self._machine.params, MOST_STEPS // len(self._rows)
            ):
                yield self._keys(name), f"in row {name!r}, {message}"

    def dead_rows(self) -> Warnings:
        for name in self._rows:
            sources = [state for state, exits in self._exits.items() if name in exits]
            blocked = [state for state in sources if not self._can_fire(name, state)]
            if sources and blocked == sources and self._solver.can_hold([self._when[name]]):
                shadowing = self._shadowing_rows(name, sources)
                first = " or ".join(map(repr, shadowing))
                message = f"row {name!r} is shadowed: whenever it holds, {first} fires first; raise its priority"
                yield self._keys(name, *shadowing), message
            for state in blocked:
                self._exits[state].remove(name)

    def unreachable_states(self) -> Warnings:
        reached = self._reached()
        for state in self._machine.states:
            if state not in reached:
                message = f"state {state!r} is unreachable: no row leads there from {self._machine.start!r}"
                keys: list[Key] = [("states", state), ("start",), ("transitions",)]
                yield keys, f"{message}; add one, or remove the state and its rows"

    def dead_ends(self) -> Warnings:
        """A machine that never leaves its start is taken to be meant so."""
        reached = self._reached()
        for state in reached if reached[1:] else ():
            exits = [name for name in self._exits[state] if self._rows[name].to != state]
            if not self._machine.states[state].final and all(self._interrupts(name, state) for name in exits):
                but = f" but {' or '.join(map(repr, exits))}, which interrupts any state" if exits else ""
                message = f"state {state!r} has no way out{but}; add a row from it, or give the state final = true"
                yield [("states", state), ("transitions",)], message

    def flip_flops(self) -> Warnings:
        # A flip-flop must show on likely readings, and most senses that declare no lowest value are never below 0.
        self._solver.ranges = {
            name: replace(span, low=0) if span.low == -math.inf and span.high > 0 else span
            for name, span in self._senses.items()
        }
        seen: set[frozenset[str]] = set()
        for state, exits in self._exits.items():
            for out in exits:
                other = self._rows[out].to
                for back in self._exits[other] if other != state else ():
                    pair = frozenset((out, back))
                    if self._rows[back].to == state and pair not in seen and self._overlap(out, state, back, other):
                        seen.add(pair)
                        found = f"rows {out!r} and {back!r} can hold together, and flip-flop between {state!r} and"
                        yield self._keys(back, out), f"{found} {other!r}; leave a gap between their conditions"

    def _reached(self) -> list[str]:
        reached = [self._machine.start]
        for state in reached:
            reached += sorted({self._rows[name].to for name in self._exits[state]} - set(reached))
        return reached

    def _interrupts(self, name: str, state: str) -> bool:
        """Whether a row takes this state, as it does any other, on a detour: to one that has rows back to elsewhere.

        A row from "*" that leads from or to the start, or to where this state is entered from, is a plain way out.
        """
        row = self._rows[name]
        onward = {other.to for other in self._rows.values() if row.to in other.named_sources()}
        is_for_any = ANY_STATE in row.named_sources() and state not in row.named_sources()
        return is_for_any and self._machine.start not in (state, row.to) and bool(onward) and state not in onward

    def _overlap(self, out: str, state: str, back: str, other: str) -> bool:
        """Whether both fire on the same readings of the same senses.

        Rows that look at different senses prove nothing: those may well be tied, as seeing and being near are.
        """
        unblocked = [Not(self._when[name]) for name in (*self._before(out, state), *self._before(back, other))]
        for going in self._solver.solutions([self._when[out]], _JUST_ENTERED):
            for returning in self._solver.solutions([self._when[back]], _JUST_ENTERED):
                there, here = _compared(going), _compared(returning)
                if there <= here or here <= there:
                    for both in self._solver.solutions([self._when[back]], going):
                        if _compared(both) == there | here and self._solver.can_hold(unblocked, both):
                            return True
        return False

    def _before(self, name: str, state: str) -> list[str]:
        return self._exits[state][: self._exits[state].index(name)]

    def _can_fire(self, name: str, state: str) -> bool:
        return self._solver.can_hold([self._when[name], *(Not(self._when[row]) for row in self._before(name, state))])

    def _shadowing_rows(self, name: str, sources: list[str]) -> list[str]:
        """The row that shadows this one by itself, or else all that are tried before it."""
        earlier = list(dict.fromkeys(row for state in sources for row in self._before(name, state)))
        alone = (row for row in earlier if not self._solver.can_hold([self._when[name], Not(self._when[row])]))
        return [row] if (row := next(alone, None)) else earlier

    def _keys(self, *names: str) -> list[Key]:
        params = [word for name in names for word in names_in(self._rows[name].when) if word in self._machine.params]
        return [*(("transitions", name) for name in names), *(("params", word) for word in params)]


def _compared(constraints: Constraints) -> set[tuple[str, ...]]:
    """Each sense, or pair of senses, that has a limit."""
    return {tuple(sense for sense, _ in total) for total in constraints}
