"""The senses of a unit that come from its history, and those that are named after entries of the rules."""

from collections.abc import Iterable
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ai.senses import WholeNumber, ZeroOrMore
from ...engine.ecs import Array, Clock, Record, Rows, dtype_of, helper, kernel, seconds_since
from ..model.prices import resource_names
from ..model.rules import GameRules
from .bearers import NEVER, NO_STATUS, Bearer, Bearers
from .components import Bodies, exists
from .healing import AuraRule, RegenerationRule
from .health import Health, HealthRule, health_share
from .named_senses import Party, Reading, named_senses
from .sight import Sight
from .statuses import stacks_of
from .treasury import Treasury, stock_of
from .versus import Aim, Arsenal, against, aims

_LONG_AGO = 1e9  # seconds
_NO_TAG = -1

NamedValues = NewType("NamedValues", Array)
"""[sense, row]: the values of the named senses that machines read."""


class Lookup(Record):
    """A `NamedSense`."""

    party: int
    reading: int
    entry: int  # a resource, a status or `NO_STATUS`
    aim: int  # one that can hit only what has its tag, or `_NO_TAG`


MachineLookups = NewType("MachineLookups", Lookup)


class LookupColumns(NamedTuple):
    bodies: Bodies
    sights: Rows[Sight]
    bearers: Bearers
    arsenal: Arsenal
    treasury: Treasury
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    auras: Rows[AuraRule]
    regeneration: Rows[RegenerationRule]


@helper
def _is_enrolled(bearers: Rows[Bearer], bodies: Bodies, unit: int) -> bool:
    return unit < len(bearers) and bearers[unit].owner == bodies.identity[unit].id


def kills(bearers: Rows[Bearer], bodies: Bodies, unit: int) -> WholeNumber:
    """The enemies that it has killed, by a blow or a trigger."""
    return bearers[unit].kills if _is_enrolled(bearers, bodies, unit) else 0


def distance_run(bearers: Rows[Bearer], bodies: Bodies, unit: int) -> ZeroOrMore:
    """Pixels that it has walked since it last stood still. The blow at the end of a run still sees them."""
    return bearers[unit].run if _is_enrolled(bearers, bodies, unit) else 0.0


def since_ambush(bearers: Rows[Bearer], bodies: Bodies, clock: Clock, unit: int) -> ZeroOrMore:
    """Seconds since a weapon hurt it while it saw no enemy; a billion if none has."""
    is_known = _is_enrolled(bearers, bodies, unit) and bearers[unit].ambushed != NEVER
    return seconds_since(clock, bearers[unit].ambushed) if is_known else _LONG_AGO


COUNTED_SENSES = (kills, distance_run, since_ambush)


def lookups(rules: GameRules, names: Iterable[str]) -> Array:
    """The `Lookup` of each of some named senses."""
    rows, statuses = [], {name: number for number, name in enumerate(rules.statuses)}
    for sense in map(named_senses(rules).__getitem__, names):
        entry = statuses.get(sense.entry or "", NO_STATUS)
        if sense.reading == Reading.RESOURCE:
            entry = resource_names(rules).index(sense.entry or "")
        rows.append(
            (sense.party, sense.reading, entry, aims(rules)[Aim(targets=(sense.tag,))] if sense.tag else _NO_TAG)
        )
    return np.array(rows, dtype_of(Lookup))


@helper
def look_up(columns: LookupColumns, lookup: Lookup, row: int, team: int, other_row: int, other_id: int) -> float:
    """A named sense of the entity in a row. One about somebody who is not there is 0."""
    bodies, reading = columns.bodies, lookup.reading
    if lookup.party == Party.TEAM:
        return stock_of(columns.treasury, team, lookup.entry)
    if lookup.party == Party.ENEMY:
        other_row, other_id = columns.sights[row].target_row, columns.sights[row].target_id
    if lookup.party != Party.SELF:
        if not exists(bodies, other_row, other_id):
            return 0.0
        row = other_row
    rule = bodies.identity[row].rule
    if reading == Reading.STATUS_OR_TAG:
        has_tag = lookup.aim != _NO_TAG and against(columns.arsenal, lookup.aim, rule).can_hit
        return float(max(stacks_of(columns.bearers, bodies.identity, row, lookup.entry), int(has_tag)))
    if reading == Reading.HEALTH:
        return max(health_share(columns.health, columns.health_rules, row), 0.0)
    if reading == Reading.REGENERATION_RATE:
        return columns.regeneration[rule].rate
    return columns.auras[rule].heal if reading == Reading.AURA_HEAL else columns.auras[rule].radius


@kernel
def sense_named(columns: LookupColumns, wanted: Rows[MachineLookups], values: NamedValues) -> None:
    """Work out the named senses that machines read, for every unit."""
    for number in range(len(wanted)):
        for i in range(len(columns.bodies.identity)):
            who = columns.bodies.identity[i]
            if who.is_unit:
                values[number, i] = look_up(columns, wanted[number], i, who.team, 0, 0)
