"""The senses of a unit that come from its statuses and its history."""

from typing import NewType

from ...engine.ai.senses import WholeNumber, ZeroOrMore
from ...engine.ecs import Array, Clock, Rows, helper, kernel, seconds_since
from .bearers import NEVER, Bearer, Bearers, slots_of
from .components import Bodies, Identity

_LONG_AGO = 1e9  # seconds

StatusSenses = NewType("StatusSenses", Array)
"""[status, row]: its stacks, for the statuses up to the last that some machine reads."""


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


@kernel
def sense_statuses(bearers: Bearers, identity: Rows[Identity], stacks: StatusSenses) -> None:
    """Fill in the stacks that each entity has of each status."""
    for i in range(len(identity)):
        for status in range(len(stacks)):
            stacks[status, i] = 0.0
        for slot in slots_of(bearers, i) if bearers.rows[i].owner == identity[i].id else range(0):
            held = bearers.held[slot]
            if held.stacks > 0 and held.status < len(stacks):
                stacks[held.status, i] = held.stacks
