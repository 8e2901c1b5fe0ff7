"""A state machine as it is written in TOML."""

from collections.abc import Collection
from typing import Annotated

from pydantic import Field

from ..errors import unknown
from ..rules import Faults, Rule
from ..rules.conditions import condition_faults

ANY_STATE = "*"
MOST_STATES = 64
MOST_TRANSITIONS = 256


class StateRule(Rule):
    do: str = Field(description="The built-in action that is carried out in this state.")
    final: bool = Field(default=False, description='Whether it is never left, even by a row from "*".')


class TransitionRule(Rule):
    priority: float = Field(description="Of the rows that hold, the highest fires; of equals, the first written.")
    sources: str | Annotated[list[str], Field(min_length=1)] = Field(
        alias="from", description='The state that it leaves, a list of them, or "*" for every other state.'
    )
    to: str = Field(description="The state that it enters.")
    when: str = Field(description="The condition, over senses, `params` and numbers.")

    def named_sources(self) -> list[str]:
        return [self.sources] if isinstance(self.sources, str) else self.sources

    def leaves(self, state: str) -> bool:
        sources = self.named_sources()
        return state in sources or (ANY_STATE in sources and state != self.to)


class MachineRule(Rule):
    start: str = Field(description="The first state.")
    states: dict[str, StateRule] = Field(max_length=MOST_STATES, description="Each state, by name.")
    transitions: dict[str, TransitionRule] = Field(
        default={}, max_length=MOST_TRANSITIONS, description="Each row, by name. At most one fires at a time."
    )
    params: dict[str, float] = Field(default={}, description="Named numbers for the conditions to use.")

    def leads_out(self, row: TransitionRule, state: str) -> bool:
        return row.leaves(state) and not self.states[state].final

    def leaving(self, state: str) -> list[str]:
        """The transitions that lead out of `state`, in the order in which they are tried."""
        rows = [name for name, row in self.transitions.items() if self.leads_out(row, state)]
        return sorted(rows, key=lambda name: -self.transitions[name].priority)

    def machine_faults(self, senses: Collection[str], actions: Collection[str]) -> Faults:
        if self.start not in self.states:
            yield ("start",), unknown("state", self.start, self.states)
        for name, state in self.states.items():
            if state.do not in actions:
                yield ("states", name, "do"), unknown("action", state.do, actions)
        for name in self.params:
            if name in senses:
                yield ("params", name), "is the name of a sense; call the parameter something else"
        for name, row in self.transitions.items():
            ends = [("from", state) for state in row.named_sources() if state != ANY_STATE] + [("to", row.to)]
            for key, state in ends:
                if state not in self.states:
                    yield ("transitions", name, key), unknown("state", state, self.states)
                elif key == "from" and self.states[state].final:
                    yield ("transitions", name, key), f"{state!r} is final, so no row can leave it"
            for message in condition_faults(row.when, senses, self.params):
                yield ("transitions", name, "when"), message
