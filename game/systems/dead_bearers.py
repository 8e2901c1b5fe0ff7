"""What is kept of the dead, so that a shot in the air still fires `hit`, and a poison's kill still fires `kill`."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, Rows, World, blank, helper
from .bearers import Bearer, Bearers, BearerShape, HeldStatus, StatusRow, slots_of
from .components import Bodies
from .trigger_rows import TriggerState

DeadLayout = NewType("DeadLayout", object)
"""What the positions in `DeadBearers` mean."""


class BearerBody(Record):
    """Who a bearer is or was, and where."""

    id: int
    kind: int
    team: int
    x: float
    y: float


class DeadBearers(NamedTuple):
    """For each row of entities, the last to die in it that had such triggers, as it was then."""

    bearers: Bearers
    bodies: Rows[BearerBody]
    senses: Array  # [row, sense]


@helper
def keep_dead(dead: DeadBearers, living: Bearers, bodies: Bodies, row: int, senses: Array) -> None:
    body, who, here = dead.bodies[row], bodies.identity[row], bodies.position[row]
    body.id, body.kind, body.team, body.x, body.y = who.id, who.kind, who.team, here.x, here.y
    dead.bearers.rows[row] = living.rows[row]
    for slot in slots_of(living, row):
        dead.bearers.held[slot] = living.held[slot]
    for state in range(row * living.shape.states, (row + 1) * living.shape.states):
        dead.bearers.states[state] = living.states[state]
    for sense in range(len(senses)):
        dead.senses[row, sense] = senses[sense]


def forget_dead(world: World) -> None:
    world.provide(DeadLayout, None, saved=True)


def fit_dead(world: World, capacity: int, names: object, senses: list[str]) -> None:
    """Make room for so many rows. New rules that give positions other meanings end the triggers of the dead."""
    shape = world.find(BearerShape)
    rows = blank(Bearer, capacity), blank(HeldStatus, capacity * shape.slots)
    bearers = Bearers(*rows, blank(TriggerState, capacity * shape.states), shape, world[StatusRow])
    dead = DeadBearers(bearers, blank(BearerBody, capacity), np.zeros((capacity, len(senses))))
    if world[DeadLayout] == (names, senses):
        for new, old in zip(_columns(dead), _columns(world[DeadBearers]), strict=True):
            new[: len(old)] = old[: len(new)]
    world.provide(DeadBearers, dead, saved=True)
    world.provide(DeadLayout, (names, senses))


def _columns(dead: DeadBearers) -> list[Array]:
    found: list = [dead.bearers.rows, dead.bearers.held, dead.bearers.states, dead.bodies, dead.senses]
    return found
