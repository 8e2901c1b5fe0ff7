"""How long the triggers of a unit or building in a running match must wait."""

import math
from typing import NamedTuple

from ...engine.ecs import Kinds, exclusive
from ..systems.bearers import Bearer, Bearers, first_state, slots_of
from ..systems.components import Identity
from ..systems.spawning import rows_of
from .match import Match


class Cooldown(NamedTuple):
    trigger: str
    seconds_left: float  # 0 when it is ready, and infinite when its `times` are used up


@exclusive
def live_cooldowns(match: Match, body_id: int) -> list[Cooldown]:
    """One for each of its own and its statuses' triggers that has a `cooldown` or `times`."""
    world, rules = match.world, match.rules
    world.enter()
    rows = rows_of(world, [body_id])
    if not (rows and len(world[Bearer])) or world[Bearer]["owner"][row := rows[0]] != body_id:
        return []
    bearers, statuses = world.find(Bearers), list(rules.statuses.values())
    owners = [(rules.kind(world.get(Kinds).names[world[Identity]["kind"][row]]), row * bearers.shape.states)]
    for slot in slots_of(bearers, row):
        if bearers.held[slot].stacks:
            owners.append((statuses[bearers.held[slot].status], first_state(bearers, slot)))
    cooldowns = []
    for owner, first in owners:
        for position, (name, trigger) in enumerate(owner.triggers.items(), first):
            state = bearers.states[position]
            if trigger.times and state.fired >= trigger.times:
                cooldowns.append(Cooldown(name, math.inf))
            elif trigger.times or trigger.cooldown:
                cooldowns.append(Cooldown(name, max(round(state.ready - world.tick / world.tick_rate, 6), 0)))
    return cooldowns
