"""Trying the triggers that are listed. All are tried before any effect lands, so nobody gains from going first."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Clock, Record, Rows, helper, kernel
from .bearer_senses import Lookup, LookupColumns, look_up
from .bearers import Bearers, slots_of
from .dead_bearers import DeadBearers, keep_dead
from .health import Fallen
from .named_senses import Party
from .trigger_occasions import Firings
from .trigger_recipients import NO_ROW, Recipients, fits, single_recipient
from .trigger_rows import HeldBack, amount, fires, is_ready, take_back
from .trigger_tables import On, To, TriggerTables, UnitGates
from .unit_senses import UnitColumns, UnitSenses, sense_enemy

TriggerValues = NewType("TriggerValues", Array)
"""The senses of the trigger that is being tried, by position."""
BearerSenses = NewType("BearerSenses", UnitSenses)
"""The first of them, by name."""
TriggerAdded = NewType("TriggerAdded", Array)
"""[sense, row]: the values of those senses of mechanics that some trigger reads."""
TriggerReads = NewType("TriggerReads", Array)
"""For each row of `TriggerAdded`, its position among the senses."""
TriggerLookups = NewType("TriggerLookups", Lookup)
"""The named senses that triggers read. They come last, just after `blow` and `stacks`."""
TimesFired = NewType("TimesFired", Array)
"""For each trigger, since the rules were last set."""
TimesHeldBack = NewType("TimesHeldBack", Array)
"""[trigger, `HeldBack`], likewise."""

_AFTER_DEATH = (1 << On.HIT.value) | (1 << On.KILL.value)


class TriggerReading(Record):
    reads_unit_senses: bool


class SensingColumns(NamedTuple):
    unit: UnitColumns
    own: BearerSenses
    values: TriggerValues
    added: TriggerAdded
    reads: TriggerReads
    reading: TriggerReading
    lookups: Rows[TriggerLookups]
    looked_up: LookupColumns


class FiringColumns(NamedTuple):
    tables: TriggerTables
    gates: UnitGates
    times_fired: TimesFired
    times_held_back: TimesHeldBack
    field: Recipients
    bearers: Bearers
    dead: DeadBearers
    firings: Firings
    sensing: SensingColumns
    clock: Clock


@kernel
def try_triggers(columns: FiringColumns) -> None:
    """Keep in the list those that fire, and work out their amounts."""
    firings, sensing, size = columns.firings, columns.sensing, columns.firings.size
    values, listed, size.used, size.for_python = sensing.values, size.used, 0, 0
    first_lookup = len(values) - len(sensing.lookups)
    for number in range(listed):
        firing = firings.rows[number]
        trigger, rule, gate = (
            firing.trigger,
            columns.tables.triggers[firing.trigger],
            columns.gates.rows[firing.trigger],
        )
        state = (columns.dead.bearers.states if firing.is_gone else columns.bearers.states)[firing.state]
        state.periods = firing.periods
        if not is_ready(gate, state, columns.clock):  # it may have just fired for another victim
            continue
        for sense in range(len(values) if firing.is_gone else 0):
            values[sense] = columns.dead.senses[firing.row, sense]
        _sense(sensing, firing.row, firing.is_gone, firing.team, firing.other_row, firing.other_id)
        values[first_lookup - 2], values[first_lookup - 1] = firing.blow, firing.stacks
        size.tries += 1
        if not fires(columns.gates, trigger, state, values, columns.clock, size.tries):
            continue
        if rule.needs_recipient and rule.to < To.FRIENDS:  # a radius is searched only once, as its effects land
            row = single_recipient(columns.field, rule.to, firing)
            if row == NO_ROW or not fits(columns.field, rule, row):
                take_back(state)
                columns.times_held_back[trigger, HeldBack.NO_RECIPIENT.value] += 1
                continue
        columns.times_fired[trigger] += 1
        for position in range(gate.terms):
            firings.amounts[size.used, position] = amount(columns.gates, trigger, position, values)
        if size.used != number:
            firings.rows[size.used] = firing
        size.used, size.for_python = size.used + 1, size.for_python + rule.needs_python


@kernel
def keep_fallen(
    tables: TriggerTables, bearers: Bearers, dead: DeadBearers, sensing: SensingColumns, fallen: Fallen
) -> None:
    """Keep what the triggers of this tick's dead need, if they have any that can fire later."""
    bodies = sensing.unit.bodies
    for number in range(fallen.size.count):
        row = fallen.rows[number]
        events = tables.of_kind[bodies.identity[row].kind].events
        for slot in slots_of(bearers, row):
            if bearers.held[slot].stacks > 0:
                events |= tables.of_status[bearers.held[slot].status].events
        if events & _AFTER_DEATH:
            _sense(sensing, row, False, bodies.identity[row].team, 0, 0)
            keep_dead(dead, bearers, bodies, row, sensing.values)


@helper
def _sense(sensing: SensingColumns, row: int, is_gone: bool, team: int, other_row: int, other_id: int) -> None:
    """For a bearer that is gone, only what its team has and what the other party is like."""
    values, first_lookup = sensing.values, len(sensing.values) - len(sensing.lookups)
    if not is_gone:
        if sensing.reading.reads_unit_senses:
            sense_enemy(sensing.unit, row, sensing.unit.bodies.identity[row].rule, sensing.own)
        for number in range(len(sensing.reads)):
            values[sensing.reads[number]] = sensing.added[number, row]
    for number in range(len(sensing.lookups)):
        lookup = sensing.lookups[number]
        if not is_gone or lookup.party >= Party.OTHER:
            values[first_lookup + number] = look_up(sensing.looked_up, lookup, row, team, other_row, other_id)
