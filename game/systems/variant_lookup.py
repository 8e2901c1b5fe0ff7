"""Finding, in a kernel, the row of the stat tables for a mix of statuses that has occurred before.

The mixes form a trie, which is kept in a hash table. From a kind's row, each status in rising order is one step.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple, NewType

from ...engine.ecs import Array, Kernel, Record, Rows, Trait, helper
from .bearers import NO_STATUS, Bearers, slots_of
from .components import Identity
from .health import Health, HealthRule
from .status_rules import MOST_STACKS, MOST_STATUSES

_UNKNOWN = -1
_PRIME, _MULTIPLIER = 2**31 - 1, 1_103_515_245

BaseRows = NewType("BaseRows", Array)
"""For each row of the stat tables, that of its kind with no status."""
ChangedRows = NewType("ChangedRows", Array)


class MixStep(Record):
    key: int  # or 0 where the table is free
    rule: int  # the row of the stat tables for the mix that ends here, or `_UNKNOWN`


class ChangedCount(Record):
    used: int


class ChangedStats(NamedTuple):
    """The entities that a kernel has just given other stats are the first `size.used` of `rows`."""

    rows: ChangedRows
    size: ChangedCount


class VariantColumns(NamedTuple):
    steps: Rows[MixStep]
    bases: BaseRows
    bearers: Bearers
    identity: Rows[Identity]
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    changed: ChangedStats


@helper
def _step(steps: Rows[MixStep], node: int, status: int, stacks: int) -> tuple[int, int]:
    """The key of a step, and its place or else the free one for it. A root's `node` is even, and any other's odd."""
    key = (node * MOST_STATUSES + status) * MOST_STACKS + stacks
    place = key % _PRIME * _MULTIPLIER % _PRIME % len(steps)
    while steps[place].key != key and steps[place].key != 0:
        place = (place + 1) % len(steps)
    return key, place


def add_mix(steps: Any, base: int, mix: Iterable[tuple[int, int]], rule: int) -> None:
    """The table must keep some room to spare."""
    node = 2 * base
    for status, stacks in mix:
        key, place = _step(steps, node, status, stacks)
        if not steps[place].key:
            steps[place] = key, _UNKNOWN
        node = 2 * place + 1
    steps[node // 2].rule = rule


@helper
def _rule_for(columns: VariantColumns, row: int) -> int:
    bearers, rule, last = columns.bearers, columns.bases[columns.identity[row].rule], NO_STATUS
    node = 2 * rule
    while True:
        status, stacks = MOST_STATUSES, 0
        for slot in slots_of(bearers, row):
            held = bearers.held[slot]
            if held.stacks > 0 and last < held.status < status and bearers.statuses[held.status].changes_stats:
                status, stacks = held.status, held.stacks
        if stacks == 0:
            return rule
        key, place = _step(columns.steps, node, status, stacks)
        if columns.steps[place].key != key:
            return _UNKNOWN
        node, rule, last = 2 * place + 1, columns.steps[place].rule, status


@helper
def take_known_stats(columns: VariantColumns, row: int) -> bool:
    """Give an entity the stats of its statuses, and say whether their mix was known.

    It keeps its share of health, and what is still to land on it takes the share that it would have taken before.
    """
    rule, life, changed = _rule_for(columns, row), columns.health[row], columns.changed
    if rule == _UNKNOWN:
        return False
    before, after = columns.health_rules[life.rule].health or 0.0, columns.health_rules[rule].health or 0.0
    if life.present and before != after:
        life.current *= after / before
        life.incoming *= after / before
        columns.bearers.rows[row].harm *= after / before
    columns.identity[row].rule, columns.bearers.rows[row].has_changed = rule, False
    changed.rows[changed.size.used] = row
    changed.size.used += 1
    return True


def _follow_identity(column: Any, identity: Rows[Identity], changed: ChangedStats) -> None:
    for number in range(changed.size.used):
        row = changed.rows[number]
        if column[row].present:
            column[row].rule = identity[row].rule


@cache
def following_identity(trait: type[Trait]) -> Kernel[..., None]:
    """A kernel that gives a trait of the `ChangedStats` the row that their `Identity` now has."""
    made = Kernel(_follow_identity)
    columns: Any = Rows
    made.parameters = [columns[trait], Rows[Identity], ChangedStats]
    return made
