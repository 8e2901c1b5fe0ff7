"""What triggers leave to Python: the stats of a new mix of statuses, changes of kind, new units, and `say`."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...engine.ecs import Array, Kinds, World, as_named
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .bearers import Bearer, BearerShape, HeldStatus
from .behavior import Behavior
from .components import NOBODY, Identity, Position
from .domination import Domination
from .healing import entries_in_play
from .health import Health, HealthRule
from .orders import Order
from .projectiles import Flight
from .spawning import change_kind, entity_at
from .stat_variants import Stacks, StatVariants, VariantList
from .team_effects import room_under_limit, say, spawn_within_limit
from .trigger_occasions import Firing, FiringAmounts, FiringCount
from .trigger_rows import TriggerState
from .trigger_tables import COUNT, UnitTrigger


class KeptVariants(NamedTuple):
    """What a change of rules must not lose."""

    mixes: list[tuple[str, int, dict[str, int]]]  # the kind, side and stacks of each variant, in the order made
    of_flights: dict[int, int]  # for each projectile's row, a position among those
    health: Array
    full_health: Array


def refresh_stats(world: World, rows: list[int]) -> None:
    """Turn entities into the kinds that they are to become, and give them the stats of their statuses."""
    if world[StatVariants].is_crowded():
        world[StatVariants].clear()
        rows = _enrolled(world)
    _assign_variants(world, rows)


def _assign_variants(world: World, rows: list[int]) -> None:
    variants: StatVariants = world[StatVariants]
    bearers, slots = world[Bearer], world[BearerShape]["slots"].item(0)
    bases = [variants.base_of(rule) for rule in world[Identity]["rule"][rows].tolist()]
    room = cache(lambda kind, team: iter(range(room_under_limit(world, world.get(Kinds).names[kind], team))))
    for place in np.flatnonzero(bearers["becomes"][rows]).tolist():
        row, kind = rows[place], bearers["becomes"].item(rows[place]) - 1
        bearers["becomes"][row] = 0
        if next(room(kind, world[Identity]["team"].item(row)), None) is not None:
            bases[place] = kind * SIDES + bases[place] % SIDES
            _become(world, row, bases[place])
    bearers["has_changed"][rows] = False
    held, statuses = world[HeldStatus], list(world.get(GameRules).statuses.values())
    at = np.array(rows, np.int64)[:, None] * slots + np.arange(bearers["slots"][rows].max(initial=0))
    stacks: list[Stacks] = [
        tuple(sorted(pair for pair in zip(*own, strict=True) if pair[1] and statuses[pair[0]].changes_stats))
        for own in zip(held["status"][at].tolist(), held["stacks"][at].tolist(), strict=True)
    ]
    variants.assign(rows, bases, stacks)


def drop_variants(world: World) -> None:
    """Put every entity on the stat rows of its kind, ahead of a change of rules."""
    variants: StatVariants | None = world[StatVariants]
    world.provide(KeptVariants, None)
    if variants is None:
        return
    kinds, statuses, listed = world.get(Kinds).names, list(world.get(GameRules).statuses), world[VariantList]
    mixes = [(kinds[base // SIDES], base % SIDES, {statuses[n]: stacks for n, stacks in mix}) for base, mix in listed]
    places = {row: place for place, variant in enumerate(listed) for row in variants.rows_of(*variant)}
    flights = np.where(world[Flight]["present"], world[Flight]["rule"], 0).tolist()
    of_flights = {row: places[rule] for row, rule in enumerate(flights) if rule in places}
    world.provide(KeptVariants, KeptVariants(mixes, of_flights, world[Health]["current"].copy(), _full_health(world)))
    variants.clear()


def remake_variants(world: World) -> None:
    """Let statuses take effect again, after a change of rules. Under the same rules all is exactly as it was."""
    variants: StatVariants | None = world[StatVariants]
    kept: KeptVariants | None = world[KeptVariants]
    if variants is None or kept is None:
        return
    rules, held, flights = world.get(GameRules), world[HeldStatus], world[Flight]
    if limits := [status.stacks for status in rules.statuses.values()]:
        held["stacks"] = np.minimum(held["stacks"], np.take(limits, held["status"], mode="clip"))
    kinds, remade = world.get(Kinds).numbers, list[range]()
    numbers = {name: number for number, (name, status) in enumerate(rules.statuses.items()) if status.changes_stats}
    for kind, side, mix in kept.mixes:
        stacks = sorted((numbers[name], min(mix[name], limits[numbers[name]])) for name in mix if name in numbers)
        remade.append(
            variants.rows_of(kinds[kind] * SIDES + side, tuple(stacks)) if kind in kinds and stacks else range(0)
        )
    for row, place in kept.of_flights.items():
        plain = flights["rule"].item(row)
        if flights["present"][row]:
            flights["rule"][row] = next((rule for rule in remade[place] if variants.base_of(rule) == plain), plain)
    _assign_variants(world, _enrolled(world))
    # The way to the kind's row and back has rounded each one's health.
    rows = np.flatnonzero(kept.full_health * (full := _full_health(world)))
    world[Health]["current"][rows] = kept.health[rows] * (full[rows] / kept.full_health[rows])


def _full_health(world: World) -> Array:
    return world[HealthRule]["health"][world[Health]["rule"]] * world[Health]["present"]


def _enrolled(world: World) -> list[int]:
    return np.flatnonzero(world[Identity]["present"] & (world[Identity]["id"] == world[Bearer]["owner"])).tolist()


def _become(world: World, row: int, rule: int) -> None:
    """It keeps its statuses and kills, and its new kind's triggers start afresh."""
    change_kind(world, row, rule)
    shape = as_named(world[BearerShape], 0)
    world[Bearer]["born"][row] = world.tick + 1
    world[Behavior]["order"][row] = Order.NONE  # so that it starts its new kind's machine
    world[TriggerState][row * shape.states : row * shape.states + shape.own_states] = 0


def land_in_python(world: World) -> None:
    firings: Any = world[Firing][: world[FiringCount]["used"].item(0)]
    entries, amounts, full = entries_in_play(world.get(GameRules)), world[FiringAmounts], set[tuple[int, str]]()
    for number in np.flatnonzero(world[UnitTrigger]["needs_python"][firings["trigger"]] & ~firings["is_void"]).tolist():
        firing = as_named(firings, number)
        trigger, at, count = entries[firing.trigger].rule, (firing.x, firing.y), int(amounts[number, COUNT])
        if trigger.to == "other" and entity_at(world, firing.other_row, firing.other_id) is not None:
            at = world[Position][["x", "y"]].item(firing.other_row)
        if trigger.spawn and (firing.team, trigger.spawn) not in full and not _is_free_mine(world, firing):
            if len(spawn_within_limit(world, trigger.spawn, firing.team, at, count)) < count:
                full.add((firing.team, trigger.spawn))  # counting its army again for each firing would take too long
        if trigger.say:
            say(world, firing.team, trigger.say, at)


def _is_free_mine(world: World, firing: Firing) -> bool:
    return firing.team == NOBODY and not firing.is_gone and world[Domination]["present"][firing.row]
