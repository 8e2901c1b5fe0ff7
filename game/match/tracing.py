"""Playing matches with every row counted: triggers, and those of units', squads', roles' and generals' machines."""

from collections.abc import Iterator
from dataclasses import replace

import esper

from ...engine.ai.machine import Program
from ...engine.ai.senses import describe_senses
from ...engine.ai.tally import ConditionRow, Tally, tallying
from ...engine.ai.tracing import Cause, MachineTracer, RowTrace, trace_row
from ...engine.ecs import System
from ...engine.rules import Key
from ..generals.battles.plan_rules import RoleSenses, role_machines
from ..generals.battles.roles import RoleProgram, RunPlans
from ..generals.command import Command, general_of
from ..generals.fsm import FsmBrain, FsmRule
from ..generals.investing.build_order import BuildOrder
from ..generals.resigning import compile_resign, resign_condition
from ..model.result import Result
from ..rules.rulebook import Rulebook
from ..systems.behavior import Behave, UnitProgram
from ..systems.squads import LeadSquads, SquadProgram, SquadSenses
from ..systems.unit_senses import machine_senses
from .spec import MatchSpec
from .trigger_tracing import TriggerTracer


class MatchTracer:
    """It adds up the matches that it plays, which differ only in their seeds."""

    def __init__(self, rules: Rulebook, spec: MatchSpec) -> None:
        self._rules, self._spec = rules, spec
        lineup = spec.lineup(rules)
        rules = rules.with_map(spec.map)[0].for_scenario(lineup.scenario)
        self._units = MachineTracer(rules.behaviors, rules.unit_machines, machine_senses(rules))
        self._squads = MachineTracer(rules.squads, rules.squad_machines, list(describe_senses(SquadSenses)))
        self._roles = MachineTracer(rules.roles, role_machines(rules), list(describe_senses(RoleSenses)))
        self._triggers = TriggerTracer(rules, spec.scenario)
        self._build_orders = {name: _tallied(rules, name) for name, rule in rules.generals.items() if rule.build_order}
        self._resign_keys: dict[str, Key] = {}  # by general
        self._resigning: dict[Key, Tally] = {}
        for name in lineup.generals:
            if found := resign_condition(rules, lineup.scenario, name):
                (self._resign_keys[name], text), senses = found, list(rules.generals[name].senses)
                self._resigning[found[0]] = Tally(compile_resign(text, senses), senses, [ConditionRow(text, {}, [0])])
        self._generals = {
            name: MachineTracer({"": rule.machine}, rule.compiled, list(rule.senses))
            for name, rule in rules.generals.items()
            if isinstance(rule, FsmRule) and isinstance(rule.build(), FsmBrain)  # a plug-in's brain cannot be counted
        }

    def play(self, seed: int, ticks: int | None = None) -> Result:
        """The result is the one that the match has untraced."""
        with replace(self._spec, seed=seed).start(self._rules) as match:
            match.is_traced = True
            for kind, key, tracer in (
                (Behave, UnitProgram, self._units),
                (LeadSquads, SquadProgram, self._squads),
                (RunPlans, RoleProgram, self._roles),
            ):
                if isinstance(system := esper.get_processor(kind), System):
                    match.world.extend(key, tracer.tally.program)
                    system.kernels = list(map(tallying, system.kernels))
            for team, name in enumerate(match.stage.generals, 1):
                if name in self._generals and isinstance(brain := general_of(match.world, team).brain, FsmBrain):
                    brain.tallied = self._generals[name].tally.program
                if name in self._build_orders and isinstance(system := esper.get_processor(Command), Command):
                    system.investor.build_orders[team] = self._build_orders[name][0]
                if name in self._resign_keys and isinstance(system := esper.get_processor(Command), Command):
                    system.resignations.programs[team] = self._resigning[self._resign_keys[name]].program
            with self._triggers.counting(match.world):
                return match.run(ticks)

    @property
    def areas(self) -> dict[str, int]:
        """How many areas were `narrowed` and `left_out` in those matches, since they were too much work."""
        return self._triggers.areas

    def rows(self) -> Iterator[tuple[Key, RowTrace]]:
        """Every row's key in the rules, with what it did in those matches."""
        for family, tracer in (("behaviors", self._units), ("squads", self._squads), ("roles", self._roles)):
            for machine, row, trace in tracer.traces():
                yield (family, machine, "transitions", row), trace
        for name, tracer in self._generals.items():
            for _, row, trace in tracer.traces():
                yield ("generals", name, "transitions", row), trace
        for name, (order, tally) in self._build_orders.items():
            for number, row in enumerate(order.rows):
                why = "Its general never made a plan while it had fewer than the row asks for."
                trace = trace_row(tally, number, list(order.rows)) if tally.tries([number]) else None
                yield ("generals", name, "build_order", row), trace or RowTrace(0, 0, Cause.NOT_TRIED, why)
        for key, tally in self._resigning.items():  # it fires at each decision at which it holds
            trace = trace_row(tally, 0, ["resign"]) if tally.tries([0]) else None
            yield key, trace or RowTrace(0, 0, Cause.NOT_TRIED, "No general that has it made a decision.")
        yield from self._triggers.traces()


def _tallied(rules: Rulebook, general: str) -> tuple[BuildOrder, Tally]:
    """A row fires in each plan in which it holds."""
    order = BuildOrder.of(rules, general)
    conditions = [ConditionRow(row.when, {}, [number]) for number, row in enumerate(order.rows.values())]
    tally = Tally(Program(*order.program[:3]), order.senses, conditions)
    return order._replace(program=tally.program), tally
