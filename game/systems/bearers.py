"""What each unit and building keeps for triggers and statuses: the statuses it holds, and its triggers' states."""

from itertools import product
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Kinds, Record, Rows, World, blank, helper
from ...engine.rules import Key
from ..model.rules import GameRules, once_per_rulebook
from .components import Identity
from .healing import entries_by_owner
from .status_rules import MOST_HELD, upgrade_statuses
from .trigger_rows import TriggerState

FOREVER = 2**62
NEVER = -1
UNBORN = -1
NO_STATUS = -1


class Bearer(Record):
    """For each row of entities."""

    owner: int  # the id of the entity whose state this is, since rows are reused
    born: int  # its first tick as this kind, or `UNBORN` until that has come
    kills: int
    run_start: float  # its odometer when it last stood still
    run: float  # pixels that it had run as this tick began
    ambushed: int  # the last tick in which it was hit while it saw no enemy, or `NEVER`
    slots: int  # how many of its slots there are up to the last that holds a status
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
    renewed: int  # the first tick since it was last applied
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


class StatusRow(Record):
    seconds: float  # 0 for ever
    stacks: int
    changes_stats: bool
    is_limited: bool  # whether it counts toward `MOST_HELD`


class Bearers(NamedTuple):
    rows: Rows[Bearer]
    held: Rows[HeldStatus]
    states: Rows[TriggerState]
    shape: BearerShape
    statuses: Rows[StatusRow]


class TriggerNames(NamedTuple):
    """The triggers of each kind and status. They say what the positions in `Bearers` mean."""

    kinds: list[tuple[str, list[Key]]]
    statuses: list[tuple[str, list[Key]]]
    slots: int

    def __deepcopy__(self, memo: object) -> "TriggerNames":
        """It never changes, so snapshots share it."""
        return self

    @property
    def shape(self) -> tuple[int, int, int, int]:
        own, each = (max((len(rows) for _, rows in owners), default=0) for owners in (self.kinds, self.statuses))
        return self.slots, own, each, own + self.slots * each


StoredNames = NewType("StoredNames", object)
"""The `TriggerNames` under which `Bearers` were written."""


@helper
def slots_of(bearers: Bearers, row: int) -> range:
    """Where to look in `held` for a row's statuses."""
    return range(row * bearers.shape.slots, row * bearers.shape.slots + bearers.rows[row].slots)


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
def enroll(bearers: Bearers, row: int, owner: int) -> None:
    """Give a new entity a clean state."""
    for slot in slots_of(bearers, row):
        bearers.held[slot].stacks = 0
    reset_states(bearers, row * bearers.shape.states, bearers.shape.own_states)
    one = bearers.rows[row]
    one.owner, one.born, one.ambushed, one.has_changed = owner, UNBORN, NEVER, False
    one.kills = one.slots = one.becomes = one.attacker_row = one.attacker_id = 0
    one.run_start = one.run = one.harm = one.push_x = one.push_y = one.blow = 0.0


@once_per_rulebook
def trigger_names(rules: GameRules) -> TriggerNames:
    rows = [[entry.key[2:] for entry in entries] for entries in entries_by_owner(rules)]
    owners, unlimited = list(zip([*rules.kinds, *rules.statuses], rows, strict=True)), len(upgrade_statuses(rules))
    return TriggerNames(
        owners[: len(rules.kinds)], owners[len(rules.kinds) :], min(len(rules.statuses), MOST_HELD + unlimited)
    )


def start_bearers(world: World) -> None:
    for key in (Bearer, HeldStatus, TriggerState):
        world.provide(key, blank(key, 0), saved=True)
    world.provide(StoredNames, TriggerNames([], [], 0), saved=True)
    world.provide(BearerShape, blank(BearerShape, 1))
    world.provide(StatusRow, blank(StatusRow, 0))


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
        identity, mover = world[Identity][: len(bearers)], _StateMover(world, old, held, states)
        for row in np.flatnonzero(identity["present"] & (identity["id"] == bearers["owner"][: len(identity)])).tolist():
            mover.carry(row)


class _StateMover:
    """Carries entities' statuses and triggers' states from where old rules kept them."""

    def __init__(self, world: World, old: TriggerNames, held: Array, states: Array) -> None:
        self._world, self._old, self._held, self._states = world, old, held, states
        self._new, self._bearers = world[StoredNames], world.find(Bearers)
        self._old_kinds, self._old_shape = dict(old.kinds), old.shape
        self._statuses = {name: number for number, (name, _) in enumerate(self._new.statuses)}

    def carry(self, row: int) -> None:
        old, new, bearers, count = self._old, self._new, self._bearers, 0
        (slots, own, each, per_row), kinds = self._old_shape, self._world.get(Kinds).numbers
        kind, rows = new.kinds[self._world[Identity]["kind"][row]]
        self._carry_states(self._old_kinds.get(kind, []), row * per_row, rows, row * bearers.shape.states)
        for place, one in enumerate(self._held[row * slots : (row + 1) * slots]):
            name, rows = old.statuses[one["status"]]
            if one["stacks"] and name in self._statuses and count < new.slots:
                slot, count, status = row * new.slots + count, count + 1, self._statuses[name]
                bearers.held[slot] = one
                bearers.held[slot].status = status
                bearers.held[slot].source_kind = kinds.get(old.kinds[one["source_kind"]][0], 0)
                first = row * per_row + own + place * each
                self._carry_states(rows, first, new.statuses[status][1], first_state(bearers, slot))
        bearers.rows[row].slots = count

    def _carry_states(self, was: list[Key], first: int, now: list[Key], to: int) -> None:
        for (before, name), (after, same) in product(enumerate(was), enumerate(now)):
            if name == same:
                self._bearers.states[to + after] = self._states[first + before]
