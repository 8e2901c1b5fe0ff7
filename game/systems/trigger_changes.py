"""What triggers leave to Python: new stats, changes of kind, new units, and effects on a team."""

from typing import Any

import numpy as np

from ...engine.ecs import World, as_named
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .bearers import Bearer, BearerShape, HeldStatus
from .behavior import Behavior
from .components import Identity, Position
from .orders import Order
from .spawning import change_kind, entity_at
from .stat_variants import Stacks, StatVariants
from .status_rules import trigger_entries
from .team_effects import land_team_effects, spawn_within_limit
from .trigger_firing import (
    Firing,
    FiringAmounts,
    FiringCount,
)
from .trigger_rows import TriggerState
from .trigger_tables import UnitTrigger


def refresh_stats(world: World, rows: list[int]) -> None:
    """Turn entities into the kinds that they are to become, and give them the stats of their statuses."""
    variants: StatVariants = world[StatVariants]
    if variants.is_crowded():
        variants.clear()
        rows = _enrolled(world)
    bearers, slots = world[Bearer], world[BearerShape]["slots"].item(0)
    bases = [variants.base_of(rule) for rule in world[Identity]["rule"][rows].tolist()]
    for place in np.flatnonzero(bearers["becomes"][rows]).tolist():
        row, kind = rows[place], bearers["becomes"].item(rows[place]) - 1
        bases[place] = kind * SIDES + bases[place] % SIDES
        _become(world, row, bases[place])
    bearers["has_changed"][rows] = False
    held, statuses = world[HeldStatus], list(world.get(GameRules).statuses.values())
    at = np.array(rows, np.int64)[:, None] * slots + np.arange(slots)
    stacks: list[Stacks] = [
        tuple(sorted(pair for pair in zip(*own, strict=True) if pair[1] and statuses[pair[0]].changes_stats))
        for own in zip(held["status"][at].tolist(), held["stacks"][at].tolist(), strict=True)
    ]
    variants.assign(rows, bases, stacks)


def drop_variants(world: World) -> None:
    """Put every entity on the stat rows of its kind, ahead of a change of rules."""
    if world[StatVariants] is not None:
        world[StatVariants].clear()


def remake_variants(world: World) -> None:
    """Let statuses take effect again, after a change of rules."""
    if world[StatVariants] is not None:
        limits, held = [status.stacks for status in world.get(GameRules).statuses.values()], world[HeldStatus]
        if limits:
            held["stacks"] = np.minimum(held["stacks"], np.take(limits, held["status"], mode="clip"))
        refresh_stats(world, _enrolled(world))


def _enrolled(world: World) -> list[int]:
    return np.flatnonzero(world[Identity]["present"] & (world[Identity]["id"] == world[Bearer]["owner"])).tolist()


def _become(world: World, row: int, rule: int) -> None:
    """It keeps its statuses and kills, and its new kind's triggers start afresh."""
    change_kind(world, row, rule)
    shape = as_named(world[BearerShape], 0)
    world[Bearer]["becomes"][row], world[Bearer]["born"][row] = 0, world.tick + 1
    world[Behavior]["order"][row] = Order.NONE  # so that it starts its new kind's machine
    world[TriggerState][row * shape.states : row * shape.states + shape.own_states] = 0


def land_in_python(world: World) -> None:
    firings: Any = world[Firing][: world[FiringCount]["used"].item(0)]
    entries, amounts = trigger_entries(world.get(GameRules)), world[FiringAmounts]
    for number in np.flatnonzero(world[UnitTrigger]["needs_python"][firings["trigger"]]).tolist():
        firing = as_named(firings, number)
        trigger, team = entries[firing.trigger].rule, world[Identity]["team"].item(firing.row)
        values = dict(zip(trigger.amounts(), amounts[number].tolist(), strict=False))
        has_other = trigger.to == "other" and entity_at(world, firing.other_row, firing.other_id) is not None
        place = as_named(world[Position], firing.other_row if has_other else firing.row)
        if trigger.spawn:
            spawn_within_limit(world, trigger.spawn, team, (place.x, place.y), int(values["count",]))
        land_team_effects(world, team, trigger, values, (place.x, place.y))
