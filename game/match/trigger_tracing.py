"""Counting what triggers do: a scenario's, and those of units, buildings and statuses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import esper
import numpy as np

from ...engine.ai.tally import ConditionRow, Tally
from ...engine.ai.tracing import Cause, RowTrace, trace_row
from ...engine.ecs import World
from ...engine.rules import Key
from ...engine.words import counted
from ..generals.scenario_rows import scenario_senses
from ..generals.scenario_triggers import RowsHeldBack, RunScenario, ScenarioGates, states_of
from ..model.rules import GameRules
from ..systems.area_limit import AreaDebt
from ..systems.healing import entries_in_play
from ..systems.trigger_firing import TimesFired, TimesHeldBack
from ..systems.trigger_rows import HeldBack, TriggerRule, compile_gates
from ..systems.trigger_tables import UnitGates, trigger_senses
from ..systems.triggers import FireDeathTriggers, FireTriggers

_HELD_BACK = {
    HeldBack.NO_RECIPIENT: (Cause.NO_RECIPIENT, "it reached nobody"),
    HeldBack.NO_ROOM: (Cause.BLOCKED, "a limit on units left no room"),
    HeldBack.SPENT: (Cause.BLOCKED, "other firings had spent its price"),
    HeldBack.CROWDED: (Cause.BLOCKED, "the limit on areas left it out"),
}


class _RowCounts:
    """For some triggers that are compiled together, over all their bearers and the matches played."""

    def __init__(self, rows: Mapping[Key, TriggerRule], senses: Sequence[str]) -> None:
        self._rows, gates = rows, compile_gates(list(rows.values()), senses)
        conditions = [ConditionRow(row.when, {}, [number]) for number, row in enumerate(rows.values())]
        self._tally = Tally(gates.program, senses, conditions)
        program: Any = self._tally.program
        self.gates, self.fired = gates._replace(program=program), np.zeros(len(rows), np.int64)
        self.held_back = np.zeros((len(rows), len(HeldBack)), np.int64)

    def traces(self, why_untried: Callable[[Any], str]) -> Iterator[tuple[Key, RowTrace]]:
        for number, (key, row) in enumerate(self._rows.items()):
            tries, held = self._tally.tries([number]), self._tally.fired(number)
            if fired := self.fired.item(number):
                yield key, RowTrace(fired, tries)
            elif missed := self.held_back[number].max().item():
                cause, reason = _HELD_BACK[HeldBack(self.held_back[number].argmax())]
                yield key, RowTrace(0, tries, cause, f"It would have fired {counted(missed, 'time')}, but {reason}.")
            elif held:
                why = f"It held {counted(held, 'time')}, but its chance of {row.chance:g} never came up."
                yield key, RowTrace(0, tries, Cause.UNLUCKY, why)
            elif tries:
                yield key, trace_row(self._tally, number, [str(key[-1]) for key in self._rows])
            else:
                yield key, RowTrace(0, 0, Cause.NOT_TRIED, why_untried(row))


class TriggerTracer:
    def __init__(self, rules: GameRules, scenario: str) -> None:
        rows = rules.scenarios[scenario].triggers
        keyed: dict[Key, TriggerRule] = {("scenarios", scenario, "triggers", name): row for name, row in rows.items()}
        self._scenario = _RowCounts(keyed, scenario_senses(rules))
        self._bearers = _RowCounts(dict(entries_in_play(rules)), trigger_senses(rules))
        self.areas = {"narrowed": 0, "left_out": 0}
        """How many of them the limits on areas have changed."""

    @contextmanager
    def counting(self, world: World) -> Iterator[None]:
        """Enter it before the match's first tick."""
        if isinstance(system := esper.get_processor(RunScenario), RunScenario):
            world.extend(ScenarioGates, self._scenario.gates)
            system.count_tries()
        systems: list[Any] = [
            found for kind in (FireTriggers, FireDeathTriggers) if (found := esper.get_processor(kind))
        ]
        for one in systems:
            world.extend(UnitGates, self._bearers.gates)
            one.count_tries()
        yield
        self._scenario.fired += states_of(world)["fired"].sum(axis=0)
        self._scenario.held_back += world.resources.get(RowsHeldBack, 0)
        self.areas = {name: count + world[AreaDebt][name].item(0) for name, count in self.areas.items()}
        if systems:
            self._bearers.fired += world[TimesFired]
            self._bearers.held_back += world[TimesHeldBack]

    def traces(self) -> Iterator[tuple[Key, RowTrace]]:
        traces = self._bearers.traces(
            lambda row: (
                f"Nothing that had it met with `{row.on}`." if row.on else f"Nothing had it for {row.every:,g} s."
            )
        )
        yield from (found for found in traces if found[0][2] == "triggers")  # not those that keys such as `aura` make
        yield from self._scenario.traces(
            lambda row: f"Its first try is at {row.every:,g} s, and none of its teams was playing then."
        )
