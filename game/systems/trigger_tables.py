"""The triggers of units, buildings and statuses as kernels see them, and the senses that they can read."""

from enum import IntEnum
from typing import Annotated, NamedTuple, NewType

import numpy as np

from ...engine.ai.senses import WholeNumber, ZeroOrMore, describe_senses, sense_ranges
from ...engine.ecs import Record, Rows, dtype_of
from ...engine.rules.logic import SenseRange
from ..model.rules import GameRules, once_per_rulebook
from .bearers import NO_STATUS
from .status_rules import trigger_entries
from .trigger_rows import Gates, compile_gates
from .unit_senses import UnitSenses, unit_senses
from .versus import aim_of, aims

DAMAGE, HEAL, PUSH = range(3)
"""The first of a trigger's amounts."""
ORDER_SENSES = ("has_quarry", "goal_distance", "at_goal", "retreating", "state_time")
"""Those of a unit's senses that only its machine has."""

UnitGates = NewType("UnitGates", Gates)


class On(IntEnum):
    EVERY = 0
    SPAWN = 1
    HIT = 2
    HURT = 3
    KILL = 4
    DEATH = 5
    CAPTURE = 6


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
    radius: float
    most: int  # 0 for all
    aim: int
    is_typed: bool
    apply: int  # a status, or `NO_STATUS`
    cure: int
    become: int  # one more than the kind, or 0
    needs_python: bool  # it spawns, or affects a team
    needs_recipient: bool  # it does not fire without one


class TriggerOwner(Record):
    """A kind or a status."""

    first: int  # trigger
    count: int
    events: int  # a bit for each `On` that its triggers have


class StatusRow(Record):
    seconds: float  # 0 for ever
    stacks: int
    changes_stats: bool


KindTriggers = NewType("KindTriggers", TriggerOwner)
StatusTriggers = NewType("StatusTriggers", TriggerOwner)


class TriggerTables(NamedTuple):
    triggers: Rows[UnitTrigger]
    of_kind: Rows[KindTriggers]
    of_status: Rows[StatusTriggers]
    statuses: Rows[StatusRow]


def trigger_senses(rules: GameRules) -> list[str]:
    """By position: a unit's senses, those of triggers, and the stacks of each status."""
    return [*unit_senses(rules.registry), *describe_senses(TriggerSenses), *rules.statuses]


@once_per_rulebook
def trigger_ranges(rules: GameRules) -> dict[str, SenseRange]:
    """Each sense that a trigger may read."""
    ranges = sense_ranges(UnitSenses, rules.registry.unit_senses) | sense_ranges(TriggerSenses)
    stacks = {name: SenseRange(0, status.stacks, whole=True) for name, status in rules.statuses.items()}
    return stacks | {name: found for name, found in ranges.items() if name not in ORDER_SENSES}


@once_per_rulebook
def trigger_tables(rules: GameRules) -> dict[object, object]:
    """The resources behind `TriggerTables`."""
    triggers = [entry.rule for entry in trigger_entries(rules)]
    statuses, kinds = ({name: number for number, name in enumerate(table)} for table in (rules.statuses, rules.units))
    rows = [
        (
            *(On[(one.on or "every").upper()], To[one.to.upper()], one.radius or 0, one.most or 0),
            *(aims(rules)[aim_of(one)], one.type is not None),
            *(
                statuses.get(one.apply or "", NO_STATUS),
                statuses.get(one.cure or "", NO_STATUS),
                kinds.get(one.become or "", -1) + 1,
            ),
            bool(one.spawn or one.has_team_effects),
            bool(one.only) or not (one.spawn or one.has_team_effects),
        )
        for one in triggers
    ]
    owners, first = [], 0
    for owner in (*rules.kinds.values(), *rules.statuses.values()):
        count = len(owner.triggers)
        owners.append((first, count, sum({1 << row[0] for row in rows[first : first + count]})))
        first += count
    owner_rows = np.array(owners, dtype_of(TriggerOwner))
    status_rows = [(one.seconds or 0, one.stacks, one.changes_stats) for one in rules.statuses.values()]
    return {
        UnitGates: compile_gates(triggers, trigger_senses(rules)),
        UnitTrigger: np.array(rows, dtype_of(UnitTrigger)),
        KindTriggers: owner_rows[: len(rules.kinds)],
        StatusTriggers: owner_rows[len(rules.kinds) :],
        StatusRow: np.array(status_rows, dtype_of(StatusRow)),
    }
