"""What triggers leave to Python: the stats of a new mix of statuses, changes of kind, new units, `say` and `look`."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...engine.ecs import Array, Kinds, World, as_named
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .bearers import FOREVER, Bearer, BearerShape, HeldStatus
from .behavior import Behavior
from .components import NOBODY, Identity, Position
from .dead_bearers import DeadBearers
from .domination import Domination
from .effects import show_firings
from .healing import entries_in_play
from .health import Health, HealthRule
from .orders import Order
from .projectiles import Flight
from .spawning import change_kind
from .stat_variants import Stacks, StatVariants, VariantList
from .statuses import ticks_held
from .team_effects import say
from .trigger_occasions import Firing, FiringAmounts, FiringCount
from .trigger_rows import TriggerState
from .trigger_spawns import kind_room, spawn_groups
from .trigger_tables import COUNT, UnitTrigger


class KeptVariants(NamedTuple):
    """What a change of rules must not lose."""

    mixes: list[tuple[str, int, dict[str, int]]]  # the kind, side and stacks of each variant, in the order made
    of_flights: dict[int, int]  # for each projectile's row, a position among those
    health: Array
    full_health: Array


def refresh_stats(world: World, rows: list[int]) -> None:
    """Turn entities into the kinds that they are to become, and give them the stats of their statuses."""
    before, everyone = _full_health(world, rows), rows
    if world[StatVariants].is_crowded():
        world[StatVariants].clear()
        everyone = _enrolled(world)
    _assign_variants(world, everyone)
    # What is still to land takes the share of health that it would have taken before.
    scales = np.divide(_full_health(world, rows), before, out=np.ones(len(rows)), where=before > 0)
    world[Health]["incoming"][rows] *= scales
    world[Bearer]["harm"][rows] *= scales


def _assign_variants(world: World, rows: list[int]) -> None:
    variants: StatVariants = world[StatVariants]
    bearers, slots = world[Bearer], world[BearerShape]["slots"].item(0)
    bases = [variants.base_of(rule) for rule in world[Identity]["rule"][rows].tolist()]
    room = cache(lambda: kind_room(world))
    for place in np.flatnonzero(bearers["becomes"][rows]).tolist():
        row, kind = rows[place], bearers["becomes"].item(rows[place]) - 1
        bearers["becomes"][row] = 0
        if room()[team := world[Identity]["team"].item(row), kind] > 0:
            room()[team, kind] -= 1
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
    _retime(world, held)
    _retime(world, world[DeadBearers].bearers.held)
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


def _retime(world: World, held: Any) -> None:
    """Have each status end when its present `seconds` have passed since it was last applied."""
    ticks = [
        ticks_held(world.tick_rate, one.seconds) if one.seconds else 0 for one in world.get(GameRules).statuses.values()
    ]
    slots = np.flatnonzero(held["stacks"])
    lasts = np.array(ticks, np.int64)[held["status"][slots]]
    held["ends"][slots] = np.where(lasts, held["renewed"][slots] + lasts, FOREVER)


def _full_health(world: World, rows: list[int] | slice = slice(None)) -> Array:
    return world[HealthRule]["health"][world[Health]["rule"][rows]] * world[Health]["present"][rows]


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
    """Firings can be many, so those of one row and team are done together."""
    firings: Any = world[Firing][: world[FiringCount]["used"].item(0)]
    numbers = np.flatnonzero(world[UnitTrigger]["needs_python"][firings["trigger"]] & ~firings["is_void"])
    keys, entries = (
        firings["trigger"][numbers] * SIDES + firings["team"][numbers],
        entries_in_play(world.get(GameRules)),
    )
    for key in dict.fromkeys(keys.tolist()):
        own, trigger, team = numbers[keys == key], entries[key // SIDES].rule, key % SIDES
        show_firings(world, trigger.look, team, own)
        group, counts = firings[own], world[FiringAmounts][own, COUNT].astype(np.int64)
        xs, ys = group["x"], group["y"]
        if trigger.to == "other":
            other, at = world[Identity][group["other_row"]], world[Position][group["other_row"]]
            is_there = other["present"] & (other["id"] == group["other_id"])
            xs, ys = np.where(is_there, at["x"], xs), np.where(is_there, at["y"], ys)
        if team == NOBODY:  # a free mine makes nothing
            counts *= group["is_gone"] | ~world[Domination]["present"][group["row"]]
        if trigger.spawn and (makes := counts > 0).any():
            spawn_groups(world, trigger.spawn, team, xs[makes], ys[makes], counts[makes])
        if trigger.say:
            say(world, team, trigger.say, (xs.item(0), ys.item(0)))
