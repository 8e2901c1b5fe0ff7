"""What a tally comes to: how often each row fired, and why one never did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from ..words import counted, listed
from .machine import Machines
from .machine_rules import MachineRule
from .tally import ConditionRow, Part, Tally


class Cause(StrEnum):
    NOT_RUN = "not_run"  # nothing ran its machine
    NOT_ENTERED = "not_entered"  # no state that it leaves was entered
    NOT_TRIED = "not_tried"  # one was, but nothing was still in it when rows were next tried
    OUTRANKED = "outranked"  # whenever it held, an earlier row fired
    UNLUCKY = "unlucky"  # it held, but its chance never came up
    NO_RECIPIENT = "no_recipient"  # it held, but there was nobody for it to affect
    BLOCKED = "blocked"  # it held, but a limit or an earlier row left it nothing
    NEVER_HELD = "never_held"


@dataclass(frozen=True)
class FailedPart:
    """A part of a condition that never held."""

    part: str
    given: str | None  # the parts before it, if it held at times but never together with those
    tries: int
    values: dict[str, tuple[float, float]]  # the lowest and highest of each sense and parameter, over those tries

    def __str__(self) -> str:
        given = f" in the {counted(self.tries, 'try', 'tries')} when `{self.given}` did" if self.given else ""
        values = listed([f"{name} was {_span(*ends)}" for name, ends in self.values.items()])
        return f"`{self.part}` never held{given}" + (values and f": {values}")


@dataclass(frozen=True)
class RowTrace:
    fired: int
    tries: int
    cause: Cause | None = None  # of its never firing
    why: str | None = None  # the same as a sentence
    parts: list[FailedPart] = field(default_factory=list)
    winners: list[str] = field(default_factory=list)


def trace_row(tally: Tally, row: int, names: Sequence[str]) -> RowTrace:
    """For a row that has been tried. `names` has the name of every row."""
    tries, whole = tally.tries(tally.rows[row].states), tally.parts[row]
    if fired := tally.fired(row):
        return RowTrace(fired, tries)
    if held := tally.held(whole.probe):
        winners = [names[number] for number in tally.winners(row)]
        why = f"It held {counted(held, 'time')}, but {listed(winners, last=' or ')} comes first and fired each time."
        return RowTrace(0, tries, Cause.OUTRANKED, why, winners=winners)
    parts = list(_failed_parts(tally, row, whole, tries))
    return RowTrace(0, tries, Cause.NEVER_HELD, " ".join(f"{part}." for part in parts), parts)


def _failed_parts(tally: Tally, row: int, part: Part, tries: int) -> Iterator[FailedPart]:
    """The smallest pieces that account for a part that never held."""
    if not part.pieces:
        yield FailedPart(part.text, None, tries, tally.values(row, part))
    elif failed := [piece for piece in part.pieces if not tally.held(piece.probe)]:
        for piece in failed:
            yield from _failed_parts(tally, row, piece, tries)
    else:  # each piece of an `and` held at some time
        place = [tally.held(run) for run in part.runs].index(0)
        piece, before = part.pieces[place], part.runs[place - 1]
        given = " and ".join(f"({one.text})" if one.pieces else one.text for one in part.pieces[:place])
        yield FailedPart(piece.text, given, tally.held(before), tally.values(row, piece, before))


def _span(low: float, high: float) -> str:
    """
    >>> _span(2, 2), _span(1 / 3, 1e9)
    ('2', '0.333333 to 1,000,000,000')
    """
    return " to ".join(dict.fromkeys(f"{end:,.0f}" if abs(end) >= 1e5 else f"{end + 0.0:,.6g}" for end in (low, high)))


class MachineTracer:
    """The tally of some state machines that were compiled together."""

    def __init__(self, rules: Mapping[str, MachineRule], machines: Machines, senses: Sequence[str]) -> None:
        self._machines = machines
        self._states: dict[str, dict[int, str]] = {machine: {} for machine in rules}  # their names, by number
        for number, (machine, state) in enumerate(machines.states):
            self._states[machine][number] = state
        rows = []
        for machine, name in machines.transitions:
            rule, row = rules[machine], rules[machine].transitions[name]
            sources = [number for number, state in self._states[machine].items() if rule.leads_out(row, state)]
            rows.append(ConditionRow(row.when, rule.params, sources))
        self.tally = Tally(machines.program, senses, rows)

    def traces(self) -> Iterator[tuple[str, str, RowTrace]]:
        """Each machine and row, with what it has done so far."""
        tally, transitions = self.tally, self._machines.transitions
        names = [name for _, name in transitions]
        entered = {int(state) for row, state in enumerate(tally.program.destinations) if tally.fired(row)}
        for row, (machine, name) in enumerate(transitions):
            states, sources = self._states[machine], tally.rows[row].states
            if tally.tries(sources):
                trace = trace_row(tally, row, names)
            elif not tally.tries(states):
                trace = RowTrace(0, 0, Cause.NOT_RUN, "Nothing ran its machine.")
            elif reached := [states[source] for source in sources if source in entered]:
                why = f"State {listed(reached, last=' or ')} was entered, but never for long enough to try a row."
                trace = RowTrace(0, 0, Cause.NOT_TRIED, why)
            else:
                left = listed([states[source] for source in sources], last=" or ")
                why = f"State {left} was never entered." if sources else "Its machine has no other state to leave."
                trace = RowTrace(0, 0, Cause.NOT_ENTERED, why)
            yield machine, name, trace
