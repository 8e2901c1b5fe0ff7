"""What the triggers of units, statuses and scenarios share: their row format, and the test of whether one fires."""

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, TypeAlias

import numpy as np
from pydantic import Field

from ...engine.ai.machine import NO_TRANSITION, Program, compile_conditions, fire, senses_read_by
from ...engine.ecs import Array, Clock, Record, Rows, dtype_of, helper, random_signed
from ...engine.rules import Faults, Key, Rule
from ...engine.rules.conditions import ConditionError, condition_faults, parse_condition, parse_term
from ..model.quantities import MOST_UNITS, Interval, Seconds, Share
from .components import Chance

MOST_TRIGGERS = 16
"""In the table of one unit, building or status."""
MOST_AMOUNT = 1e9

_DUE = 1e-9  # seconds; rounding must not put off a firing by a whole tick

Quantity: TypeAlias = Annotated[float, Field(ge=-MOST_AMOUNT, le=MOST_AMOUNT)] | str
"""A number, or a sense that is scaled and shifted by numbers, such as "0.5 * blow"."""


class TriggerRule(Rule):
    every: Interval | None = Field(
        default=None, description="Seconds between its tries, the first after that long. At most one is made in a tick."
    )
    when: str = Field(default="true", description="A condition that must hold for it to fire.")
    chance: Share = Field(default=1, description="The share of such tries in which it fires.")
    cooldown: Seconds = Field(default=0, description="Seconds after it fires in which it cannot fire again.")
    times: Annotated[int, Field(ge=1, le=1_000_000_000)] | None = Field(
        default=None, description="How often it can fire in all. Without it there is no end."
    )
    spawn: str | None = Field(
        default=None, description="A unit that it makes, up to the team's `army_limit` and the unit's `limit`."
    )
    count: Annotated[int, Field(ge=0, le=MOST_UNITS)] | str = Field(
        default=1, description="How many it spawns: a number, or a sense times a number, rounded down."
    )

    def amounts(self) -> dict[Key, float | str]:
        """Each `Quantity` that is worked out when it fires, by its key. A subclass adds its own."""
        return {("count",): self.count}


class Gate(Record):
    """A trigger's numbers. Its position is also its state in the program."""

    every: float  # 0 for none
    chance: float
    cooldown: float
    times: int  # 0 for no end
    first_term: int  # its amounts, in the order of `TriggerRule.amounts`
    terms: int


class TermRow(Record):
    sense: int
    scale: float
    offset: float


class Gates(NamedTuple):
    program: Program
    rows: Rows[Gate]
    terms: Rows[TermRow]


class HeldBack(IntEnum):
    """Why a trigger whose condition held did not fire."""

    NO_RECIPIENT = 0
    NO_ROOM = 1
    SPENT = 2
    CROWDED = 3


class TriggerState(Record):
    """One trigger for one bearer. All zeros is the state of a new one."""

    periods: int  # of `every`, that have passed
    ready: float  # the second of the match at which its cooldown ends
    fired: int


@helper
def periods_in(gate: Gate, age: float) -> int:
    """How many periods of `every` have passed for a bearer that is `age` seconds old at the end of this tick."""
    return int((age + _DUE) / gate.every) if gate.every > 0 else 0


@helper
def is_due(gate: Gate, state: TriggerState, age: float) -> bool:
    """Whether another has passed since it was last asked."""
    periods = periods_in(gate, age)
    is_later, state.periods = periods > state.periods, periods
    return is_later


@helper
def is_ready(gate: Gate, state: TriggerState, clock: Clock) -> bool:
    """Whether its `cooldown` and `times` let it fire."""
    return clock.tick * clock.dt + _DUE >= state.ready and (gate.times == 0 or state.fired < gate.times)


@helper
def fires(gates: Gates, trigger: int, state: TriggerState, senses: Array, clock: Clock, luck: int) -> bool:
    """Try the `when` and `chance` of a ready trigger, and count a firing. `luck` differs between a tick's tries."""
    gate = gates.rows[trigger]
    if fire(gates.program, trigger, senses) == NO_TRANSITION:
        return False
    if (
        gate.chance < 1
        and abs(random_signed(clock.seed + trigger, clock.tick, luck, Chance.TRIGGER.value)) >= gate.chance
    ):
        return False
    state.ready, state.fired = clock.tick * clock.dt + gate.cooldown, state.fired + 1
    return True


@helper
def take_back(state: TriggerState) -> None:
    """Undo what `fires` has counted."""
    state.ready, state.fired = 0.0, max(state.fired - 1, 0)


@helper
def amount(gates: Gates, trigger: int, position: int, senses: Array) -> float:
    """The value now of one of a trigger's `amounts`."""
    term = gates.terms[gates.rows[trigger].first_term + position]
    return min(max(term.scale * senses[term.sense] + term.offset, -MOST_AMOUNT), MOST_AMOUNT)


def compile_gates(triggers: Sequence[TriggerRule], senses: Sequence[str]) -> Gates:
    """Compile triggers that have no `trigger_faults`."""
    rows, terms = [], []
    for trigger in triggers:
        found = [parse_term(str(value), senses) for value in trigger.amounts().values()]
        rows.append((trigger.every or 0, trigger.chance, trigger.cooldown, trigger.times or 0, len(terms), len(found)))
        terms += [(senses.index(term.sense) if term.sense else 0, term.scale, term.offset) for term in found]
    program = compile_conditions((parse_condition(trigger.when, senses, {}) for trigger in triggers), senses)
    arrays: Any = np.array(rows, dtype_of(Gate)), np.array(terms, dtype_of(TermRow))
    return Gates(program, *arrays)


def senses_read(gates: Gates) -> set[int]:
    """The position of each sense that a condition or an amount turns on."""
    terms: Any = gates.terms
    return senses_read_by(gates.program) | set(terms["sense"][terms["scale"] != 0].tolist())


def trigger_faults(trigger: TriggerRule, senses: Collection[str]) -> Faults:
    yield from ((("when",), fault) for fault in condition_faults(trigger.when, senses, {}))
    for key, value in trigger.amounts().items():
        try:
            parse_term(str(value), senses)
        except ConditionError as error:
            yield key, str(error)
    if "count" in trigger.model_fields_set and not trigger.spawn:
        yield ("count",), 'has nothing to count; add spawn = "UNIT"'
