"""What each unit and building keeps for triggers and statuses: the statuses it holds, and its triggers' states."""

from itertools import product
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Clock, Kinds, Record, Rows, World, blank, helper
from ..model.rules import GameRules, once_per_rulebook
from .components import Identity
from .status_rules import MOST_HELD
from .trigger_rows import TriggerState

FOREVER = 2**62
NEVER = -1
NO_STATUS = -1


class Bearer(Record):
    """For each row of entities."""

    owner: int  # the id of the entity whose state this is, since rows are reused
    born: int  # its first tick as this kind
    kills: int
    run_start: float  # its odometer when it last stood still
    run: float  # pixels that it had run as this tick began
    ambushed: int  # the last tick in which it was hit while it saw no enemy, or `NEVER`
    held: int  # how many of its slots hold a status
    has_changed: bool  # whether its stats no longer fit its statuses
    # Effects that are still to land.
    harm: float  # damage less healing
    push_x: float
    push_y: float
    becomes: int  # one more than the kind, or 0
    blow: float  # the last damage to it
    # The enemy who last did it harm.
    attacker_row: int
    attacker_id: int


class HeldStatus(Record):
    """A slot of a bearer. It is free while it has no stacks."""

    status: int
    stacks: int
    since: int  # its first tick
    ends: int  # the first tick without it
    # Whoever applied it last, and so gets the credit for its damage.
    source_row: int
    source_id: int
    source_kind: int
    source_team: int


class BearerShape(Record):
    slots: int  # of `HeldStatus`, for each row
    own_states: int  # of `TriggerState`: for a row's own triggers,
    slot_states: int  # for those of each slot,
    states: int  # and for a row in all


class Bearers(NamedTuple):
    rows: Rows[Bearer]
    held: Rows[HeldStatus]
    states: Rows[TriggerState]
    shape: BearerShape


class TriggerNames(NamedTuple):
    """The triggers of each kind and status. They say what the positions in `Bearers` mean."""

    kinds: dict[str, list[str]]
    statuses: dict[str, list[str]]

    @property
    def shape(self) -> tuple[int, int, int, int]:
        own, each = (max(map(len, names.values()), default=0) for names in self)
        slots = min(len(self.statuses), MOST_HELD)
        return slots, own, each, own + slots * each


StoredNames = NewType("StoredNames", object)
"""The `TriggerNames` under which `Bearers` were written."""


@helper
def slots_of(bearers: Bearers, row: int) -> range:
    """Where to look in `held` for a row's statuses."""
    return range(row * bearers.shape.slots, (row + (bearers.rows[row].held > 0)) * bearers.shape.slots)


@helper
def first_state(bearers: Bearers, slot: int) -> int:
    """Where the states of the triggers of the status in a slot begin."""
    shape = bearers.shape
    return slot // shape.slots * shape.states + shape.own_states + slot % shape.slots * shape.slot_states


@helper
def reset_states(bearers: Bearers, first: int, count: int) -> None:
    for position in range(first, first + count):
        state = bearers.states[position]
        state.periods, state.ready, state.fired = 0, 0.0, 0


@helper
def enroll(bearers: Bearers, row: int, owner: int, born: int) -> None:
    """Give a new entity a clean state."""
    for slot in slots_of(bearers, row):
        bearers.held[slot].stacks = 0
    reset_states(bearers, row * bearers.shape.states, bearers.shape.own_states)
    one = bearers.rows[row]
    one.owner, one.born, one.ambushed, one.has_changed = owner, born, NEVER, False
    one.kills = one.held = one.becomes = one.attacker_row = one.attacker_id = 0
    one.run_start = one.run = one.harm = one.push_x = one.push_y = one.blow = 0.0


@helper
def slot_for(bearers: Bearers, row: int, status: int, clock: Clock) -> int:
    """The slot that holds a status, or else a free one that is made ready for it, or `NO_STATUS` if all are taken."""
    free = NO_STATUS
    for slot in range(row * bearers.shape.slots, (row + 1) * bearers.shape.slots):
        if bearers.held[slot].stacks == 0:
            free = slot if free == NO_STATUS else free
        elif bearers.held[slot].status == status:
            return slot
    if free != NO_STATUS:
        bearers.held[free].status, bearers.held[free].since = status, clock.tick + 1
        bearers.rows[row].held += 1
        reset_states(bearers, first_state(bearers, free), bearers.shape.slot_states)
    return free


@once_per_rulebook
def trigger_names(rules: GameRules) -> TriggerNames:
    return TriggerNames(
        *({name: list(one.triggers) for name, one in table.items()} for table in (rules.kinds, rules.statuses))
    )


def start_bearers(world: World) -> None:
    for key in (Bearer, HeldStatus, TriggerState):
        world.provide(key, blank(key, 0), saved=True)
    world.provide(StoredNames, TriggerNames({}, {}), saved=True)


def fit_bearers(world: World, capacity: int) -> None:
    """Make room for so many rows, and carry each state by its name to where the present rules keep it."""
    old, new = world[StoredNames], trigger_names(world.get(GameRules))
    bearers, held, states = world[Bearer], world[HeldStatus], world[TriggerState]
    slots, _, _, per_row = new.shape
    world.provide(BearerShape, np.array([new.shape], blank(BearerShape, 0).dtype))
    world.provide(StoredNames, new)
    for key, count in ((Bearer, capacity), (HeldStatus, capacity * slots), (TriggerState, capacity * per_row)):
        kept = world[key][:count] if key is Bearer or old == new else world[key][:0]
        world.provide(key, grown := blank(key, count))
        grown[: len(kept)] = kept
    if old != new:
        identity = world[Identity][: len(bearers)]
        for row in np.flatnonzero(identity["present"] & (identity["id"] == bearers["owner"][: len(identity)])).tolist():
            _carry(world, row, old, held, states)


def _carry(world: World, row: int, old: TriggerNames, held: np.ndarray, states: np.ndarray) -> None:
    new, bearers = world[StoredNames], world.find(Bearers)
    slots, own, each, per_row = old.shape

    def carry_states(was: list[str], first: int, now: list[str], to: int) -> None:
        for (before, name), (after, same) in product(enumerate(was), enumerate(now)):
            if name == same:
                bearers.states[to + after] = states[first + before]

    kind, count = world.get(Kinds).names[world[Identity]["kind"][row]], 0
    carry_states(old.kinds.get(kind, []), row * per_row, new.kinds[kind], row * new.shape[3])
    for place, one in enumerate(held[row * slots : (row + 1) * slots]):
        if one["stacks"] and (name := list(old.statuses)[one["status"]]) in new.statuses:
            slot, count = row * new.shape[0] + count, count + 1
            bearers.held[slot] = one
            bearers.held[slot].status = list(new.statuses).index(name)
            carry_states(
                old.statuses[name], row * per_row + own + place * each, new.statuses[name], first_state(bearers, slot)
            )
    bearers.rows[row].held = count
