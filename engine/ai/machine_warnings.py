"""Warnings about a valid state machine: rows that never fire, states never entered, pairs that flip-flop."""

from collections.abc import Collection
from contextlib import suppress

from ..rules import Key, Warnings
from ..rules.conditions import Not, names_in, parse_condition
from ..rules.logic import Constraints, OutOfStepsError, Solver, ValueRange
from .machine_rules import MachineRule

MOST_STEPS = 20_000  # of the solver, for one machine; warnings that would take more are not given

_JUST_ENTERED: Constraints = {("state_time",): ValueRange((0.0, 0), (0.0, 0))}


def machine_warnings(machine: MachineRule, senses: Collection[str]) -> Warnings:
    """The warnings for a machine that has no `machine_faults`."""
    checker = _MachineChecker(machine, senses)
    with suppress(OutOfStepsError):
        yield from checker.dead_rows()
    yield from checker.unreachable_states()
    with suppress(OutOfStepsError):
        yield from checker.flip_flops()


class _MachineChecker:
    def __init__(self, machine: MachineRule, senses: Collection[str]) -> None:
        self._machine, self._rows = machine, machine.transitions
        self._when = {name: parse_condition(row.when, senses, machine.params) for name, row in self._rows.items()}
        self._exits = {state: machine.leaving(state) for state in machine.states}  # `dead_rows` prunes these
        self._solver = Solver(MOST_STEPS)

    def dead_rows(self) -> Warnings:
        for name, row in self._rows.items():
            sources = [state for state, exits in self._exits.items() if name in exits]
            blocked = [state for state in sources if not self._can_fire(name, state)]
            if not self._solver.can_hold([self._when[name]]):
                # `false`, or a parameter of 0, is how a row is switched off on purpose.
                if set(names_in(row.when)) - self._machine.params.keys():
                    yield self._keys(name), f"row {name!r} never fires, since `{row.when}` cannot hold"
            elif sources and blocked == sources:
                shadowing = self._shadowing_rows(name, sources)
                first = " or ".join(map(repr, shadowing))
                message = f"row {name!r} is shadowed: whenever it holds, {first} fires first; raise its priority"
                yield self._keys(name, *shadowing), message
            for state in blocked:
                self._exits[state].remove(name)

    def unreachable_states(self) -> Warnings:
        reached = [self._machine.start]
        for state in reached:
            reached += {self._rows[name].to for name in self._exits[state]} - set(reached)
        for state in self._machine.states:
            if state not in reached:
                message = f"state {state!r} is unreachable: no row leads there from {self._machine.start!r}"
                keys: list[Key] = [("states", state), ("start",), ("transitions",)]
                yield keys, f"{message}; add one, or remove the state and its rows"

    def flip_flops(self) -> Warnings:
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

    def _overlap(self, out: str, state: str, back: str, other: str) -> bool:
        """Whether both fire on the same readings of the same senses.

        Rows that look at different senses prove nothing: those may well be tied, as seeing and being near are.
        """
        unblocked = [Not(self._when[name]) for name in (*self._before(out, state), *self._before(back, other))]
        for going in self._solver.solutions([self._when[out]], _JUST_ENTERED):
            for returning in self._solver.solutions([self._when[back]], _JUST_ENTERED):
                if going.keys() <= returning.keys() or returning.keys() <= going.keys():
                    for both in self._solver.solutions([self._when[back]], going):
                        if both.keys() == going.keys() | returning.keys() and self._solver.can_hold(unblocked, both):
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
