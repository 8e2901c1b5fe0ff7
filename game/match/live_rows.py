"""The rows that lead out of a unit's state in a running match, with what their conditions come to now."""

from typing import NamedTuple

import esper

from ...engine.ai.machine import NO_TRANSITION, compile_conditions, fire
from ...engine.ecs import exclusive
from ...engine.rules.conditions import names_in, parse_condition
from ..systems.behavior import Behave, Behavior
from ..systems.spawning import rows_of
from ..systems.unit_senses import machine_senses
from .match import Match


class LiveRow(NamedTuple):
    name: str
    to: str
    when: str
    values: dict[str, float]  # of each sense and parameter that it turns on
    holds: bool


class LiveState(NamedTuple):
    machine: str
    state: str
    rows: list[LiveRow]  # in the order in which they are tried


@exclusive
def live_state(match: Match, body_id: int) -> LiveState | None:
    """None for what is no living unit, or runs no machine. Asking changes nothing in the match."""
    world, rules = match.world, match.rules
    world.enter()
    units, system = rows_of(world, [body_id]), esper.get_processor(Behave)
    if not (units and isinstance(system, Behave)) or (values := system.senses_of(units[0])) is None:
        return None
    machine, state = rules.unit_machines.states[world[Behavior]["state"][units[0]]]
    rule, senses, rows = rules.behaviors[machine], machine_senses(rules), []
    known = {senses[number]: float(values[number]) for number in rules.unit_machines.senses_read} | rule.params
    for name in rule.leaving(state):
        row = rule.transitions[name]
        program = compile_conditions([parse_condition(row.when, senses, rule.params)], senses)
        used = {word: known[word] for word in names_in(row.when) if word in known}
        rows.append(LiveRow(name, row.to, row.when, used, fire(program, 0, values) != NO_TRANSITION))
    return LiveState(machine, state, rows)
