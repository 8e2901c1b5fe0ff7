"""Finding the triggers that fire. All are found before any effect lands, so nobody gains from going first."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Clock, Record, Rows, helper, kernel
from ...engine.space.grid import squared_length
from .bearers import NO_STATUS, Bearers, enroll, first_state, slots_of
from .components import NOBODY, exists
from .domination import DominationRule
from .events import NO_ROOM, Happened, TickEvent, TickEvents
from .health import Fallen
from .movement import Motion
from .trigger_recipients import Recipients, has_recipient
from .trigger_rows import amount, fires, is_due, is_ready
from .trigger_tables import On, TriggerTables, UnitGates
from .unit_senses import UnitColumns, UnitSenses, sense_enemy

TriggerValues = NewType("TriggerValues", Array)
"""The senses of the trigger that is being tried, by position."""
BearerSenses = NewType("BearerSenses", UnitSenses)
"""The first of them, by name."""
TriggerAdded = NewType("TriggerAdded", Array)
"""[sense, row]: the values of those senses of mechanics that some trigger reads."""
TriggerReads = NewType("TriggerReads", Array)
"""For each row of `TriggerAdded`, its position among the senses."""
TimesFired = NewType("TimesFired", Array)
"""For each trigger, since the rules were last set."""
TimesWithoutRecipient = NewType("TimesWithoutRecipient", Array)
"""Likewise, how often it would have fired if it had reached anyone."""
FiringAmounts = NewType("FiringAmounts", Array)
"""[firing, position]: its trigger's amounts, as they were when it fired."""


class Firing(Record):
    trigger: int
    row: int  # of its bearer
    other_row: int  # of the event's other party
    other_id: int  # or 0
    # Whoever gets the credit: its bearer, or whoever applied the status that it belongs to.
    source_row: int
    source_id: int
    source_kind: int
    source_team: int


class FiringCount(Record):
    used: int
    wanted: int  # rows that there must be room for
    for_python: int  # those of the used that need it
    tries: int  # in this tick, so that each draws its own chance
    first_status: int  # the position of the first status among the senses, just after `blow` and `stacks`


class Firings(NamedTuple):
    rows: Rows[Firing]
    amounts: FiringAmounts
    size: FiringCount


class FiringColumns(NamedTuple):
    tables: TriggerTables
    gates: UnitGates
    times_fired: TimesFired
    times_without_recipient: TimesWithoutRecipient
    field: Recipients
    bearers: Bearers
    firings: Firings
    unit: UnitColumns
    senses: BearerSenses
    values: TriggerValues
    added: TriggerAdded
    reads: TriggerReads
    clock: Clock


@kernel
def keep_track(bearers: Bearers, unit: UnitColumns, motion: Rows[Motion], clock: Clock) -> None:
    """Give new entities a clean state, and note how far each unit has run."""
    for i in range(len(unit.bodies.identity)):
        one, who = bearers.rows[i], unit.bodies.identity[i]
        if who.present and one.owner != who.id:
            enroll(bearers, i, who.id, clock.tick)
            one.run_start = motion[i].odometer
        # The blow that ends a run comes in the first tick of standing still, and must still see the run.
        one.run = motion[i].odometer - one.run_start
        if motion[i].wish_speed == 0:
            one.run_start = motion[i].odometer


@kernel
def fire_for_the_living(columns: FiringColumns, events: TickEvents, mines: Rows[DominationRule]) -> int:
    """Try the triggers of `spawn` and `every`, and those of this tick's hits and captures."""
    identity, captures = columns.unit.bodies.identity, 0
    for number in range(events.log.used):
        captures += events.rows[number].what == Happened.CAPTURE
    columns.firings.size.tries = 0
    if _lacks_room(columns, (1 + captures) * len(identity) + 2 * events.log.used):
        return NO_ROOM
    for i in range(len(identity)):
        if identity[i].present:
            _try(columns, i, (1 << On.EVERY.value) | (1 << On.SPAWN.value), 0, 0, 0.0)
    for number in range(events.log.used):
        event = events.rows[number]
        if not exists(columns.unit.bodies, event.row, event.id):
            continue
        if event.what == Happened.HIT:
            victim = columns.bearers.rows[event.row]
            victim.blow = event.damage
            if event.other_team != event.team:
                victim.attacker_row, victim.attacker_id = event.other_row, event.other_id
            if columns.unit.sights[event.row].target_id == 0:
                victim.ambushed = columns.clock.tick
            _try(columns, event.row, 1 << On.HURT.value, event.other_row, event.other_id, event.damage)
            if exists(columns.unit.bodies, event.other_row, event.other_id):
                _try(columns, event.other_row, 1 << On.HIT.value, event.row, event.id, event.damage)
        elif event.what == Happened.CAPTURE and event.team != NOBODY:
            _try_captors(columns, event, mines[identity[event.row].rule].radius)
    return 0


@kernel
def count_kills(bearers: Bearers, unit: UnitColumns, fallen: Fallen, clock: Clock) -> None:
    """Credit each of this tick's deaths to the enemy who last did harm, if that one is still there."""
    bodies = unit.bodies
    for i in range(len(bodies.identity) if fallen.size.count else 0):
        if bodies.identity[i].present and bearers.rows[i].owner != bodies.identity[i].id:  # spawned in this tick
            enroll(bearers, i, bodies.identity[i].id, clock.tick + 1)
    for number in range(fallen.size.count):
        if _has_killer(bearers, unit, fallen.rows[number]):
            bearers.rows[bearers.rows[fallen.rows[number]].attacker_row].kills += 1


@kernel
def fire_for_the_dead(columns: FiringColumns, fallen: Fallen) -> int:
    """Try the triggers of `death` and `kill`, while the dead are still on the field."""
    if _lacks_room(columns, 2 * fallen.size.count):
        return NO_ROOM
    for number in range(fallen.size.count):
        row = fallen.rows[number]
        dead = columns.bearers.rows[row]
        _try(columns, row, 1 << On.DEATH.value, dead.attacker_row, dead.attacker_id, dead.blow)
        if _has_killer(columns.bearers, columns.unit, row):
            _try(columns, dead.attacker_row, 1 << On.KILL.value, row, dead.owner, dead.blow)
    return 0


@helper
def _has_killer(bearers: Bearers, unit: UnitColumns, row: int) -> bool:
    dead, identity = bearers.rows[row], unit.bodies.identity
    return (
        exists(unit.bodies, dead.attacker_row, dead.attacker_id)
        and identity[dead.attacker_row].team != identity[row].team
    )


@helper
def _lacks_room(columns: FiringColumns, tries: int) -> bool:
    """Empty the list of firings, and say whether it could overflow in so many calls of `_try`."""
    count = columns.firings.size
    count.used, count.for_python, count.wanted = 0, 0, tries * columns.bearers.shape.states
    columns.field.state.is_indexed = False
    return count.wanted > len(columns.firings.rows)


@helper
def _try_captors(columns: FiringColumns, event: TickEvent, radius: float) -> None:
    """A capture happens to the mine, and to each unit of its new owner that stands within its radius."""
    bodies = columns.unit.bodies
    for i in range(len(bodies.identity)):
        who, here = bodies.identity[i], bodies.position[i]
        is_near = squared_length(here.x - event.x, here.y - event.y) <= radius * radius
        if i == event.row or (who.is_unit and who.team == event.team and is_near):
            _try(columns, i, 1 << On.CAPTURE.value, event.row, event.id, 0.0)


@helper
def _try(columns: FiringColumns, row: int, events: int, other_row: int, other_id: int, blow: float) -> None:
    """Try those of an entity's triggers, and of its statuses', that have one of some events, which are bits."""
    tables, bearers = columns.tables, columns.bearers
    if tables.of_kind[columns.unit.bodies.identity[row].kind].events & events:
        _try_owner(columns, row, NO_STATUS, events, other_row, other_id, blow)
    for slot in slots_of(bearers, row):
        if bearers.held[slot].stacks > 0 and tables.of_status[bearers.held[slot].status].events & events:
            _try_owner(columns, row, slot, events, other_row, other_id, blow)


@helper
def _try_owner(
    columns: FiringColumns, row: int, slot: int, events: int, other_row: int, other_id: int, blow: float
) -> None:
    """The same for the entity's own triggers, or for those of the status in one slot."""
    tables, bearers, clock, count = columns.tables, columns.bearers, columns.clock, columns.firings.size
    who, stacks = columns.unit.bodies.identity[row], 1
    owner, states, since, source = (
        tables.of_kind[who.kind],
        row * bearers.shape.states,
        bearers.rows[row].born,
        (row, who.id, who.kind, who.team),
    )
    if slot != NO_STATUS:
        held = bearers.held[slot]
        owner, states, since, stacks = (
            tables.of_status[held.status],
            first_state(bearers, slot),
            held.since,
            held.stacks,
        )
        source = held.source_row, held.source_id, held.source_kind, held.source_team
        if events & (1 << On.EVERY.value):
            other_row, other_id = held.source_row, held.source_id
    for trigger in range(owner.first, owner.first + owner.count):
        on, gate, state = (
            tables.triggers[trigger].on,
            columns.gates.rows[trigger],
            bearers.states[states + trigger - owner.first],
        )
        if not events & (1 << on) or (on == On.SPAWN and since != clock.tick):
            continue
        if (on == On.EVERY and not is_due(gate, state, (clock.tick + 1 - since) * clock.dt)) or not is_ready(
            gate, state, clock
        ):
            continue
        _sense(columns, row, blow, stacks)
        count.tries += 1
        rule, before = tables.triggers[trigger], (state.ready, state.fired)
        if not fires(columns.gates, trigger, state, columns.values, clock, count.tries):
            continue
        if not has_recipient(columns.field, rule, row, other_row, other_id) and rule.needs_recipient:
            state.ready, state.fired = before
            columns.times_without_recipient[trigger] += 1
            continue
        columns.times_fired[trigger] += 1
        firing = columns.firings.rows[count.used]
        firing.trigger, firing.row, firing.other_row, firing.other_id = trigger, row, other_row, other_id
        firing.source_row, firing.source_id, firing.source_kind, firing.source_team = source
        for position in range(gate.terms):
            columns.firings.amounts[count.used, position] = amount(columns.gates, trigger, position, columns.values)
        count.used, count.for_python = count.used + 1, count.for_python + tables.triggers[trigger].needs_python


@helper
def _sense(columns: FiringColumns, row: int, blow: float, stacks: int) -> None:
    values, first_status = columns.values, columns.firings.size.first_status
    sense_enemy(columns.unit, row, columns.unit.bodies.identity[row].rule, columns.senses)
    for number in range(len(columns.reads)):
        values[columns.reads[number]] = columns.added[number, row]
    values[first_status - 2], values[first_status - 1] = blow, stacks
    for position in range(first_status, len(values)):
        values[position] = 0.0
    for slot in slots_of(columns.bearers, row):
        held = columns.bearers.held[slot]
        if held.stacks > 0:
            values[first_status + held.status] = held.stacks
