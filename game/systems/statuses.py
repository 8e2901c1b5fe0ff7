"""Giving a unit or building a status, and taking one away."""

import math

from ...engine.ecs import Clock, Rows, helper
from .bearers import FOREVER, NO_STATUS, Bearers, HeldStatus, enroll, first_state, reset_states, slots_of
from .components import Identity
from .status_rules import MOST_HELD

NO_SLOT = -1
_ROUNDING = 1e-6  # ticks


@helper
def give_status(bearers: Bearers, identity: Rows[Identity], row: int, status: int, clock: Clock) -> None:
    """Add a stack for which the bearer itself gets the credit. Its stats follow in the next `FireTriggers`."""
    who = identity[row]
    if bearers.rows[row].owner != who.id:
        enroll(bearers, row, who.id)
    slot = add_stack(bearers, row, status, clock)
    if slot != NO_SLOT:
        held = bearers.held[slot]
        held.source_row, held.source_id, held.source_kind, held.source_team = row, who.id, who.kind, who.team


@helper
def stacks_of(bearers: Bearers, identity: Rows[Identity], row: int, status: int) -> int:
    """How many stacks of a status the entity in a row has."""
    if status != NO_STATUS and row < len(bearers.rows) and bearers.rows[row].owner == identity[row].id:
        for slot in slots_of(bearers, row):
            if bearers.held[slot].stacks > 0 and bearers.held[slot].status == status:
                return bearers.held[slot].stacks
    return 0


@helper
def add_stack(bearers: Bearers, row: int, status: int, clock: Clock) -> int:
    """Also renew its time. The result is its slot, or `NO_SLOT` if the bearer can hold no more."""
    rule, slot = bearers.statuses[status], _slot_for(bearers, row, status, clock)
    if slot != NO_SLOT:
        held = bearers.held[slot]
        stacks = min(held.stacks + 1, rule.stacks)
        bearers.rows[row].has_changed |= rule.changes_stats and stacks != held.stacks
        held.stacks, held.renewed = stacks, clock.tick + 1
        held.ends = held.renewed + ticks_held(clock.rate, rule.seconds) if rule.seconds else FOREVER
    return slot


@helper
def ticks_held(rate: float, seconds: float) -> int:
    """A status lasts to the end of the tick in which its time runs out."""
    return max(math.ceil(seconds * rate - _ROUNDING), 1)


@helper
def greatest_age(bearers: Bearers, held: HeldStatus, clock: Clock) -> float:
    """The seconds that a status will have lasted when its time runs out, unless it is renewed."""
    seconds = bearers.statuses[held.status].seconds
    return (held.renewed - held.since) * clock.dt + seconds if seconds else math.inf


@helper
def end_status(bearers: Bearers, row: int, slot: int) -> None:
    bearer, held = bearers.rows[row], bearers.held[slot]
    held.stacks = 0
    bearer.has_changed |= bearers.statuses[held.status].changes_stats
    while bearer.slots > 0 and bearers.held[row * bearers.shape.slots + bearer.slots - 1].stacks == 0:
        bearer.slots -= 1


@helper
def _slot_for(bearers: Bearers, row: int, status: int, clock: Clock) -> int:
    """The slot that holds a status, or else a free one that is made ready for it."""
    first, limited = row * bearers.shape.slots, 0
    free = first + bearers.rows[row].slots
    for slot in slots_of(bearers, row):
        held = bearers.held[slot]
        if held.stacks == 0:
            free = min(free, slot)
        elif held.status == status:
            return slot
        else:
            limited += bearers.statuses[held.status].is_limited
    if free == first + bearers.shape.slots or (bearers.statuses[status].is_limited and limited >= MOST_HELD):
        return NO_SLOT
    bearers.held[free].status, bearers.held[free].since = status, clock.tick + 1
    bearers.rows[row].slots = max(bearers.rows[row].slots, free - first + 1)
    reset_states(bearers, first_state(bearers, free), bearers.shape.slot_states)
    return free
