"""The triggers of units, buildings and statuses as kernels see them, and the senses that they can read."""

from enum import IntEnum
from typing import Annotated, Any, NamedTuple, NewType

import numpy as np

from ...engine.ai.senses import WholeNumber, ZeroOrMore, describe_senses, sense_ranges
from ...engine.ecs import Array, Record, Rows, blank, dtype_of
from ...engine.rules.logic import SenseRange
from ..model.prices import resource_names
from ..model.rules import GameRules, once_per_rulebook
from .bearers import NO_STATUS, StatusRow
from .healing import entries_by_owner, entries_in_play
from .named_senses import named_in_triggers, named_senses
from .status_rules import ending_rows, upgrade_statuses
from .trigger_rows import Gates, compile_gates
from .unit_senses import UnitSenses, unit_senses
from .versus import aim_of, aims

DAMAGE, HEAL, PUSH, RADIUS, COUNT, FIRST_PAY = range(6)
"""The positions of a trigger's amounts."""
ADDS_UP = 0
ORDER_SENSES = ("has_quarry", "goal_distance", "at_goal", "retreating", "rushing", "state_time")
"""Those of a unit's senses that only its machine has."""

UnitGates = NewType("UnitGates", Gates)
PaidResources = NewType("PaidResources", Array)
"""The number of the resource behind each entry of each trigger's `pay`."""
CheckedPays = NewType("CheckedPays", Array)
"""For each of those, whether the trigger's `when` names it."""


class On(IntEnum):
    EVERY = 0
    SPAWN = 1
    HIT = 2
    HURT = 3
    KILL = 4
    DEATH = 5
    CAPTURE = 6
    TICK = 7


class To(IntEnum):
    SELF = 0
    OTHER = 1
    TARGET = 2
    FRIENDS = 3
    ENEMIES = 4
    ALL = 5


class TriggerSenses(Record):
    """What a trigger can read beside its bearer's senses and statuses."""

    blow: Annotated[ZeroOrMore, "The damage of the blow that fired it, or for `kill` and `death` of the last one."]
    stacks: Annotated[WholeNumber, "The stacks of the status that it belongs to, or else 1."]


class UnitTrigger(Record):
    on: int
    to: int
    units_only: bool
    passes_rock: bool
    group: int  # `ADDS_UP`, or a number that it shares with the rows of its name that do not
    most: int  # 0 for all
    aim: int
    is_typed: bool
    apply: int  # a status, or `NO_STATUS`
    cure: int
    become: int  # one more than the kind, or 0
    spawn: int  # likewise
    needs_room: bool  # it spawns, or turns units into a kind that has a `limit`
    only_makes: bool
    first_pay: int  # in `PaidResources`
    pays: int
    wins: int  # its number in `ending_rows`, or 0
    loses: int
    needs_python: bool  # it spawns or speaks, or has a `look` and a spectator
    needs_recipient: bool  # it does not fire without one


class TriggerOwner(Record):
    """A kind or a status."""

    first: int  # trigger
    count: int
    events: int  # a bit for each `On` that its triggers have


KindTriggers = NewType("KindTriggers", TriggerOwner)
StatusTriggers = NewType("StatusTriggers", TriggerOwner)


class TriggerTables(NamedTuple):
    triggers: Rows[UnitTrigger]
    of_kind: Rows[KindTriggers]
    of_status: Rows[StatusTriggers]


@once_per_rulebook
def trigger_senses(rules: GameRules) -> list[str]:
    """By position: a unit's senses, those of triggers, and the named ones that some trigger reads."""
    return list(
        dict.fromkeys([*unit_senses(rules.registry), *describe_senses(TriggerSenses), *named_in_triggers(rules)])
    )


@once_per_rulebook
def trigger_ranges(rules: GameRules) -> dict[str, SenseRange]:
    """Each sense that a trigger may read."""
    named = {name: sense.range for name, sense in named_senses(rules).items()}
    ranges = named | sense_ranges(UnitSenses, rules.registry.unit_senses) | sense_ranges(TriggerSenses)
    return {name: found for name, found in ranges.items() if name not in ORDER_SENSES}


@once_per_rulebook
def trigger_tables(rules: GameRules) -> dict[object, Any]:
    """The resources that follow from the rules' triggers and statuses."""
    entries, unlimited = entries_in_play(rules), upgrade_statuses(rules)
    triggers, owners, first = _trigger_records(rules), [], 0
    for count in map(len, entries_by_owner(rules)):
        owners.append((first, count, sum({1 << on for on in triggers["on"][first : first + count].tolist()})))
        first += count
    owner_rows = np.array(owners, dtype_of(TriggerOwner))
    statuses = [
        (one.seconds or 0, one.stacks, one.changes_stats, name not in unlimited) for name, one in rules.statuses.items()
    ]
    return {
        UnitGates: compile_gates([entry.rule for entry in entries], trigger_senses(rules)),
        UnitTrigger: triggers,
        KindTriggers: owner_rows[: len(rules.kinds)],
        StatusTriggers: owner_rows[len(rules.kinds) :],
        StatusRow: np.array(statuses, dtype_of(StatusRow)),
        CheckedPays: np.array([one.checks(name) for _, one in entries for name in one.pay], bool),
        PaidResources: np.array(
            [resource_names(rules).index(name) for _, one in entries for name in one.pay], np.int64
        ),
    }


def _trigger_records(rules: GameRules) -> Array:
    statuses, kinds = ({name: number for number, name in enumerate(table)} for table in (rules.statuses, rules.units))
    records, groups, paid = blank(UnitTrigger, len(entries_in_play(rules))), dict[str, int](), 0
    for record, (key, one) in zip(records, entries_in_play(rules), strict=True):
        name = str(key[-1])
        record.on, record.to = On[(one.on or "every").upper()], To[one.to.upper()]
        record.units_only, record.passes_rock, record.most = one.units_only, one.passes_rock, one.most or 0
        record.group = ADDS_UP if one.adds_up else groups.setdefault(name, len(groups) + 1)
        record.aim, record.is_typed = aims(rules)[aim_of(one)], one.type is not None
        record.apply, record.cure = (statuses.get(status or "", NO_STATUS) for status in (one.apply, one.cure))
        record.become, record.spawn = (kinds.get(kind or "", -1) + 1 for kind in (one.become, one.spawn))
        record.needs_room = bool(one.spawn or (one.become and rules.units[one.become].limit is not None))
        record.only_makes = one.only_makes
        record.first_pay, record.pays, paid = paid, len(one.pay), paid + len(one.pay)
        record.wins, record.loses = (ending_rows(rules)[name] if does else 0 for does in (one.win, one.lose))
        record.needs_python = bool(one.spawn or one.say)
        record.needs_recipient = bool(one.only) or not (one.spawn or one.has_team_effects)
    return records
