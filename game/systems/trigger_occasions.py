"""Listing the triggers that are to be tried in a tick: those that are due, and those whose event has happened."""

import math
from typing import NamedTuple, NewType

from ...engine.ecs import Array, Clock, Record, Rows, helper, kernel
from ...engine.space.grid import squared_length
from .bearers import UNBORN, Bearers, HeldStatus, enroll, first_state
from .components import NOBODY, Bodies, Construction, are_allied, exists
from .dead_bearers import DeadBearers
from .domination import DominationRule
from .events import NO_ROOM, Happened, TickEvent, TickEvents
from .health import Fallen
from .movement import Motion
from .sight import Sight
from .statuses import NO_SLOT, greatest_age
from .trigger_rows import Gate, is_ready, periods_in
from .trigger_tables import On, TriggerTables

FiringAmounts = NewType("FiringAmounts", Array)
"""[firing, position]: its trigger's amounts, as they were when it fired."""
UnitGateRows = NewType("UnitGateRows", Gate)
"""The `rows` of `UnitGates`. A traced match replaces the rest, and must not move these."""
KillsSense = NewType("KillsSense", int)
"""The position of `kills` among the senses of triggers."""

_TIMED = (1 << On.EVERY.value) | (1 << On.TICK.value) | (1 << On.SPAWN.value)


class Firing(Record):
    """A trigger that is to be tried, and later one that has fired."""

    trigger: int
    state: int  # its position among the `TriggerState`s
    periods: int  # of its `every`, that have now passed
    stacks: int
    blow: float
    # Its bearer.
    row: int
    is_gone: bool  # it died in an earlier tick, and is in `DeadBearers`
    team: int
    x: float
    y: float
    other_row: int  # of the event's other party
    other_id: int  # or 0
    # Whoever gets the credit: its bearer, or whoever applied the status that it belongs to.
    source_row: int
    source_id: int
    source_kind: int
    source_team: int
    has_landed: bool
    is_left_out: bool  # its radius is not searched, since crowds make that too much work
    is_void: bool  # it has been taken back


class FiringCount(Record):
    used: int  # while they are being listed, this can be more than there is room for
    for_python: int  # those of the used that need it
    tries: int  # in this tick, so that each draws its own chance


class Firings(NamedTuple):
    rows: Rows[Firing]
    amounts: FiringAmounts
    size: FiringCount


class OccasionColumns(NamedTuple):
    tables: TriggerTables
    gates: Rows[UnitGateRows]
    bodies: Bodies
    unfinished: Rows[Construction]
    bearers: Bearers
    dead: DeadBearers
    firings: Firings
    clock: Clock


class Occasion(NamedTuple):
    events: int  # a bit for each `On`
    other_row: int
    other_id: int
    blow: float


@kernel
def keep_track(bearers: Bearers, bodies: Bodies, motion: Rows[Motion], clock: Clock) -> None:
    """Give new entities a clean state, and note how far each unit has run."""
    for i in range(len(bodies.identity)):
        one, who = bearers.rows[i], bodies.identity[i]
        if who.present and one.owner != who.id:
            enroll(bearers, i, who.id)
        if one.born == UNBORN:
            one.born, one.run_start = clock.tick, motion[i].odometer
        # The blow that ends a run comes in the first tick of standing still, and must still see the run.
        one.run = motion[i].odometer - one.run_start
        if motion[i].wish_speed == 0:
            one.run_start = motion[i].odometer


@kernel
def list_for_the_living(
    columns: OccasionColumns, events: TickEvents, sights: Rows[Sight], mines: Rows[DominationRule]
) -> int:
    """List the triggers that time brings on, and those of this tick's hits and captures. It can be run again."""
    bodies = columns.bodies
    columns.firings.size.used = columns.firings.size.tries = 0
    for i in range(len(bodies.identity)):
        if bodies.identity[i].present:
            _list(columns, columns.bearers, False, i, Occasion(_TIMED, 0, 0, 0.0))
    for number in range(events.log.used):
        event = events.rows[number]
        if not exists(bodies, event.row, event.id):
            continue
        if event.what == Happened.HIT:
            victim = columns.bearers.rows[event.row]
            victim.blow = event.damage
            if not are_allied(bodies, event.other_team, event.team):
                victim.attacker_row, victim.attacker_id = event.other_row, event.other_id
            if sights[event.row].target_id == 0:
                victim.ambushed = columns.clock.tick
            hurt = Occasion(1 << On.HURT.value, event.other_row, event.other_id, event.damage)
            _list(columns, columns.bearers, False, event.row, hurt)
            hit = Occasion(1 << On.HIT.value, event.row, event.id, event.damage)
            _list_alive_or_dead(columns, event.other_row, event.other_id, hit)
        elif event.what == Happened.CAPTURE and event.team != NOBODY:
            _list_captors(columns, event, mines[bodies.identity[event.row].rule].radius)
    return NO_ROOM if columns.firings.size.used > len(columns.firings.rows) else 0


@kernel
def count_kills(bearers: Bearers, dead: DeadBearers, sense: KillsSense, bodies: Bodies, fallen: Fallen) -> None:
    """Credit each of this tick's deaths to the enemy who last did harm, alive or dead."""
    for i in range(len(bodies.identity) if fallen.size.count else 0):
        if bodies.identity[i].present and bearers.rows[i].owner != bodies.identity[i].id:  # spawned in this tick
            enroll(bearers, i, bodies.identity[i].id)
    for number in range(fallen.size.count):
        victim = bearers.rows[fallen.rows[number]]
        if exists(bodies, victim.attacker_row, victim.attacker_id):
            bearers.rows[victim.attacker_row].kills += 1
        elif victim.attacker_id != 0 and dead.bodies[victim.attacker_row].id == victim.attacker_id:
            dead.senses[victim.attacker_row, sense] += 1


@kernel
def list_for_the_fallen(columns: OccasionColumns, fallen: Fallen) -> int:
    """List the triggers of `death` and `kill`, while this tick's dead are still on the field. It can be run again."""
    columns.firings.size.used = 0
    for number in range(fallen.size.count):
        row = fallen.rows[number]
        victim = columns.bearers.rows[row]
        death = Occasion(1 << On.DEATH.value, victim.attacker_row, victim.attacker_id, victim.blow)
        _list(columns, columns.bearers, False, row, death)
        kill = Occasion(1 << On.KILL.value, row, victim.owner, victim.blow)
        _list_alive_or_dead(columns, victim.attacker_row, victim.attacker_id, kill)
    return NO_ROOM if columns.firings.size.used > len(columns.firings.rows) else 0


@helper
def _list_captors(columns: OccasionColumns, event: TickEvent, radius: float) -> None:
    """A capture happens to the mine, and to each unit of its new owner that stands within its radius."""
    bodies = columns.bodies
    for i in range(len(bodies.identity)):
        who, here = bodies.identity[i], bodies.position[i]
        is_near = squared_length(here.x - event.x, here.y - event.y) <= radius * radius
        if i == event.row or (who.is_unit and who.team == event.team and is_near):
            _list(columns, columns.bearers, False, i, Occasion(1 << On.CAPTURE.value, event.row, event.id, 0.0))


@helper
def _list_alive_or_dead(columns: OccasionColumns, row: int, body_id: int, occasion: Occasion) -> None:
    is_gone = not exists(columns.bodies, row, body_id)
    if not is_gone or (body_id != 0 and columns.dead.bodies[row].id == body_id):
        _list(columns, columns.dead.bearers if is_gone else columns.bearers, is_gone, row, occasion)


@helper
def _list(columns: OccasionColumns, bearers: Bearers, is_gone: bool, row: int, occasion: Occasion) -> None:
    """List those of an entity's own triggers, and then of its statuses', that are for the occasion and are ready."""
    tables, clock, size, bearer = columns.tables, columns.clock, columns.firings.size, bearers.rows[row]
    kind = columns.dead.bodies[row].kind if is_gone else columns.bodies.identity[row].kind
    is_unfinished = not is_gone and columns.unfinished[row].present  # such a building has only its statuses'
    for place in range(int(is_unfinished), bearer.slots + 1):
        slot, owner, since, oldest = NO_SLOT, tables.of_kind[kind], bearer.born, math.inf
        if place > 0:
            slot = row * bearers.shape.slots + place - 1
            held = bearers.held[slot]
            if held.stacks == 0 or (is_gone and held.ends <= clock.tick):
                continue
            owner, since, oldest = tables.of_status[held.status], held.since, greatest_age(bearers, held, clock)
        for trigger in range(owner.first, owner.first + owner.count if owner.events & occasion.events else 0):
            on, gate = tables.triggers[trigger].on, columns.gates[trigger]
            if not occasion.events & (1 << on) or (on == On.SPAWN and since != clock.tick):
                continue
            position = trigger - owner.first + (first_state(bearers, slot) if place else row * bearers.shape.states)
            state, periods = (
                bearers.states[position],
                periods_in(gate, min((clock.tick + 1 - since) * clock.dt, oldest)),
            )
            if (on == On.EVERY and periods <= state.periods) or not is_ready(gate, state, clock):
                state.periods = periods
                continue
            if size.used < len(columns.firings.rows):
                firing = columns.firings.rows[size.used]
                firing.trigger, firing.state, firing.periods, firing.is_gone = trigger, position, periods, is_gone
                _describe(columns, firing, row, occasion)
                if place > 0:
                    _credit_status(firing, bearers.held[slot], occasion)
            size.used += 1


@helper
def _describe(columns: OccasionColumns, firing: Firing, row: int, occasion: Occasion) -> None:
    if firing.is_gone:
        body = columns.dead.bodies[row]
        firing.source_id, firing.source_kind, firing.team, firing.x, firing.y = (
            body.id,
            body.kind,
            body.team,
            body.x,
            body.y,
        )
    else:
        who, here = columns.bodies.identity[row], columns.bodies.position[row]
        firing.source_id, firing.source_kind, firing.team, firing.x, firing.y = (
            who.id,
            who.kind,
            who.team,
            here.x,
            here.y,
        )
    firing.row, firing.source_row, firing.source_team, firing.stacks = row, row, firing.team, 1
    firing.other_row, firing.other_id, firing.blow = occasion.other_row, occasion.other_id, occasion.blow
    firing.has_landed = firing.is_left_out = firing.is_void = False


@helper
def _credit_status(firing: Firing, held: HeldStatus, occasion: Occasion) -> None:
    firing.source_row, firing.source_id, firing.stacks = held.source_row, held.source_id, held.stacks
    firing.source_kind, firing.source_team = held.source_kind, held.source_team
    if occasion.events == _TIMED:
        firing.other_row, firing.other_id = held.source_row, held.source_id
