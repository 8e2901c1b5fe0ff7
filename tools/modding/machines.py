"""The levels at which state machines run, and finding one by its name."""

from collections.abc import Mapping
from typing import NamedTuple

from ...engine.ai.machine_rules import ANY_STATE, MachineRule, StateRule, TransitionRule
from ...engine.ai.senses import describe_senses
from ...engine.errors import InputError, unknown
from ...engine.rules.conditions import names_in
from ...game import Rulebook
from ...game.generals.battles.plan_rules import ROLE_ACTIONS, RoleSenses
from ...game.generals.brain import BEHAVIORS, SENSES
from ...game.generals.fsm import FsmRule
from ...game.generals.fuzzy import FuzzyRule
from ...game.model.factions import NO_FACTION
from ...game.rules.plugin_loading import Plugins
from ...game.systems.orders import ORDERS
from ...game.systems.registry import Registry
from ...game.systems.squads import SQUAD_ACTIONS, SquadSenses
from ...game.systems.unit_actions import unit_actions
from ...game.systems.unit_senses import unit_senses


class Level(NamedTuple):
    """What the machines of one family can ask and do, each with its meaning."""

    agent: str
    senses: Mapping[str, str]
    actions: Mapping[str, str]


def levels(registry: Registry) -> dict[str, Level]:
    return {
        "behaviors": Level("unit", unit_senses(registry), unit_actions(registry)),
        "squads": Level("squad", describe_senses(SquadSenses), SQUAD_ACTIONS),
        "roles": Level("role", describe_senses(RoleSenses), ROLE_ACTIONS),
        "generals": Level("general", SENSES, BEHAVIORS),
    }


LEVELS = levels(Plugins().registry)


class Machine(NamedTuple):
    key: str
    table: MachineRule
    graded: bool = False
    """Whether it is fuzzy: then it has no start, all its rows fire at once, and their priority is their weight."""


def find_entry(rules: Rulebook, name: str) -> tuple[str, str]:
    """The family and name of the machine or faction called `name`, or `family.name`."""
    entries = [(family, entry) for family in LEVELS for entry in rules.tree.lineages.get(family, ())]
    entries += [("factions", faction) for faction in (*rules.factions, NO_FACTION)]
    found = [(family, entry) for family, entry in entries if name in (entry, f"{family}.{entry}")]
    if len(found) > 1:
        raise InputError(f"several entries are called {name!r}; write {' or '.join(map('.'.join, found))}")
    if not found and name in rules.units:
        machines = dict.fromkeys(map(rules.units[name].behavior_for, ORDERS))
        raise InputError(f"{name} is a unit, with a machine for each order; name one of them: {', '.join(machines)}")
    if not found:
        names = [f"{family}.{entry}" if "." in name else entry for family, entry in entries]
        raise InputError(unknown("machine or faction" if rules.factions else "machine", name, set(names)))
    return found[0]


def find_machine(rules: Rulebook, name: str) -> Machine:
    family, entry = find_entry(rules, name)
    key = f"{family}.{entry}"
    if entry not in getattr(rules, family):
        try:
            rules = rules.amended(key, {family: {entry: {"abstract": False}}})
        except InputError:
            raise InputError(f"{key} is abstract and no whole machine; name one that extends it") from None
    rule = getattr(rules, family)[entry]
    if isinstance(rule, FuzzyRule):
        return Machine(key, _as_table(rule), graded=True)
    if not isinstance(rule, MachineRule):
        raise InputError(f"{key} has a {rule.brain} brain, and so no table of transitions; try crenel explain {key}")
    return Machine(key, rule.machine if isinstance(rule, FsmRule) else rule)


def _as_table(fuzzy: FuzzyRule) -> MachineRule:
    """A rule leads from the states whose activation it reads, or else from any, to each state that it speaks of."""
    rows: dict[str, TransitionRule] = {}
    for name, rule in fuzzy.rules.items():
        sources = [word for word in names_in(rule.when) if word in BEHAVIORS] or ANY_STATE
        for state, degree in rule.then.items():
            row = {"priority": rule.weight, "from": sources, "to": state, "when": rule.when}
            label = f"{name} ({degree:g})"
            rows[f"{name} ({state} {degree:g})" if label in rows else label] = TransitionRule.model_validate(row)
    states = {name: StateRule(do=name) for name in BEHAVIORS}
    return MachineRule.model_construct(start=next(iter(states)), states=states, transitions=rows)
