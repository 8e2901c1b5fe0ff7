"""Counting what a scenario's triggers do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import esper
import numpy as np

from ...engine.ai.tally import ConditionRow, Tally, tallying
from ...engine.ai.tracing import Cause, RowTrace, trace_row
from ...engine.ecs import World
from ...engine.words import counted
from ..generals.scenario_rows import scenario_senses
from ..generals.scenario_triggers import RunScenario, ScenarioGates, states_of, try_rows
from ..model.rules import GameRules
from ..systems.trigger_rows import compile_gates


class ScenarioTracer:
    """It adds up all teams, over the matches that it counts."""

    def __init__(self, rules: GameRules, scenario: str) -> None:
        self._rows, senses = rules.scenarios[scenario].triggers, scenario_senses(rules)
        self._gates = compile_gates(list(self._rows.values()), senses)
        conditions = [ConditionRow(row.when, {}, [number]) for number, row in enumerate(self._rows.values())]
        self._tally = Tally(self._gates.program, senses, conditions)
        self._fired = np.zeros(len(self._rows), np.int64)

    @contextmanager
    def counting(self, world: World) -> Iterator[None]:
        """Enter it before the match's first tick."""
        if isinstance(system := esper.get_processor(RunScenario), RunScenario):
            program: Any = self._tally.program
            world.extend(ScenarioGates, self._gates._replace(program=program))
            system.trying = tallying(try_rows)
        yield
        self._fired += states_of(world)["fired"].sum(axis=0)

    def traces(self) -> Iterator[tuple[str, RowTrace]]:
        for number, (name, row) in enumerate(self._rows.items()):
            tries, held = self._tally.tries([number]), self._tally.fired(number)
            if fired := self._fired.item(number):
                yield name, RowTrace(fired, tries)
            elif held:
                why = f"It held {counted(held, 'time')}, but its chance of {row.chance:g} never came up."
                yield name, RowTrace(0, tries, Cause.UNLUCKY, why)
            elif tries:
                yield name, trace_row(self._tally, number, list(self._rows))
            else:
                why = f"Its first try is at {row.every:,g} s, and none of its teams was playing then."
                yield name, RowTrace(0, 0, Cause.NOT_TRIED, why)
