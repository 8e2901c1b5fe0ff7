"""Giving a running match new rules. Entities keep their state, and take on their new stats, traits and tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...engine.ai.machine import NO_TRANSITION, Machines
from ...engine.ecs import Array, Kinds, World
from ...engine.errors import InputError
from ..generals.battles.plan_rules import role_machines
from ..generals.battles.plan_state import PlanSquad
from ..maps.landscape import Landscape
from ..maps.path_maps import PathMaps
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..rules.rulebook import Rulebook
from ..systems.behavior import Behavior, FirstStates
from ..systems.casualties import Casualty
from ..systems.components import Construction, Identity, Position, Team
from ..systems.construction import waits_for_the_end
from ..systems.distance_fields import NO_FIELD
from ..systems.ground import lay_ground_afresh
from ..systems.health import NO_KIND, Harm, Health, HealthRule
from ..systems.market import Market, Production, QueueEntry, charge
from ..systems.navigation import Route
from ..systems.orders import Order, Squad
from ..systems.projectiles import Flight
from ..systems.spawning import attach_tables, on_own_ground
from ..systems.squads import FirstSquadStates
from ..systems.tallies import BY_GOOD
from ..systems.trigger_changes import drop_variants, remake_variants
from ..systems.weapon_rules import weapon_entries
from .simulation import Simulation

_GONE = -1


class RestartNeededError(InputError):
    """The new rules are sound, but a running match cannot take them on."""


def restart_reasons(world: World, rules: Rulebook, landscape: Landscape) -> Iterator[str]:
    """What has changed among the things that stay the same for a whole match."""
    old, old_rules = world.get(Landscape), world.get(GameRules)
    if rules.rules.tick_rate != world.tick_rate:
        yield "the tick rate has changed"
    if rules.rules.salt != old_rules.rules.salt:
        yield "the salt has changed"
    drawn = np.array(list(old_rules.terrain))[old.tiles], np.array(list(rules.terrain))[landscape.tiles]
    if not np.array_equal(*drawn) or not all(map(np.array_equal, old.grid, landscape.grid)):
        yield "the map or its terrain has changed"
    elif (old.sites, old.other_buildings) != (landscape.sites, landscape.other_buildings):
        yield "the map's buildings have changed"
    elif any(bool(old_rules.kinds[at.kind].domination) != bool(rules.kinds[at.kind].domination) for at in old.sites):
        yield "a castle has become a mine, or a mine a castle"


def apply_rules(simulation: Simulation, rules: Rulebook, landscape: Landscape, lineup: Lineup) -> None:
    """Switch to rules that have no `restart_reasons`."""
    world, old = simulation.world, simulation.rules
    old_maps = world.get(Landscape).path_maps
    drop_variants(world)
    numbers = _renumbering(
        *([(name, type(good).__name__) for name, good in goods(one).items()] for one in (old, rules))
    )
    _remove_goods(world, np.flatnonzero(numbers == _GONE).tolist())
    health = world[Health]
    was = world[HealthRule]["health"][health["rule"]]
    _renumber_flights(world, old, rules)
    _renumber_goods(world, numbers, len(goods(rules)))
    simulation.set_rules(rules, landscape, lineup)
    # Each keeps its share of health.
    health["current"] *= world[HealthRule]["health"][health["rule"]] / np.where(health["present"], was, 1)
    _update_traits(world, old)
    lay_ground_afresh(world)
    if _ground_has_changed(old, old_maps, rules, landscape.path_maps):
        _return_to_own_ground(world)
    simulation.start_systems()
    remake_variants(world)

    behaviors, squads = world[Behavior], world[Squad]
    firsts = world[FirstStates][behaviors["rule"], behaviors["order"]]
    behaviors["order"][~_carry_states(behaviors["state"], firsts, old.unit_machines, rules.unit_machines)] = Order.NONE
    transitions = np.r_[_renumbering(old.unit_machines.transitions, rules.unit_machines.transitions), NO_TRANSITION]
    has_order = behaviors["order"] != Order.NONE
    behaviors["transition"][has_order] = transitions[behaviors["transition"][has_order]]
    firsts = world[FirstSquadStates][squads["team"], squads["machine_order"]]
    squads["machine_order"][~_carry_states(squads["state"], firsts, old.squad_machines, rules.squad_machines)] = (
        Order.NONE
    )
    _carry_roles(world, role_machines(old), role_machines(rules))


def _carry_roles(world: World, old: Machines, new: Machines) -> None:
    """A plan's squad whose state is gone begins its role again."""
    parts = world[PlanSquad]
    if len(rows := np.flatnonzero(parts["began_with"])):
        states = parts["state"][rows]
        firsts = np.array([new.starts[old.states[state][0]] for state in states])
        is_kept = _carry_states(states, firsts, old, new)
        parts["state"][rows], parts["is_new"][rows] = np.where(is_kept, states, firsts), ~is_kept


def _remove_goods(world: World, kinds: list[int]) -> None:
    """What is no longer in the rules leaves the field, with its shots. Any that wait in a queue are refunded."""
    for entry in world[QueueEntry]:
        if entry.good in kinds:
            charge(world.find(Market), entry.team, entry.good, -entry.waiting)
            entry.waiting = 0
    for component in (Identity, Flight):
        column = world[component]
        world.delete(component, np.flatnonzero(column["present"] & np.isin(column["kind"], kinds)).tolist())
    world[Production]["busy"] &= ~np.isin(world[Production]["kind"], kinds)


def _renumbering(old: Sequence[object], new: Sequence[object]) -> Array:
    numbers = {name: number for number, name in enumerate(new)}
    return np.array([numbers.get(name, _GONE) for name in old], np.int64)


def _renumber_flights(world: World, old: Rulebook, new: Rulebook) -> None:
    """A projectile ends if its weapon is gone, or no longer looses any."""
    shooting = [(kind, key) if rule and rule.projectile else None for kind, key, rule in weapon_entries(new)]
    numbers, flights = _renumbering([entry[:2] for entry in weapon_entries(old)], shooting), world[Flight]
    weapon, side = np.divmod(flights["rule"], SIDES)
    world.delete(Flight, np.flatnonzero(flights["present"] & (numbers[weapon] == _GONE)).tolist())
    flights["rule"] = (numbers[weapon] * SIDES + side) * flights["present"]


def _renumber_goods(world: World, numbers: Array, count: int) -> None:
    kept = numbers != _GONE
    for tally, number in BY_GOOD.items():
        renumbered = np.zeros((SIDES, count), number)
        renumbered[:, numbers[kept]] = world[tally][:, kept]
        world.provide(tally, renumbered)
    for record, field in ((Harm, "by_kind"), (Casualty, "kind"), (Casualty, "killer_kind")):
        kinds = world[record][field]
        kinds[:] = np.where((kinds == NO_KIND) | ~kept[kinds], NO_KIND, numbers[kinds])
    world[Harm]["by_kind"] *= world[Harm]["by_id"] != 0
    world[Team]["ordering"] &= kept[world[Team]["wanted"]]
    numbers = np.maximum(numbers, 0)  # what is gone is only remembered, and not in play
    world[QueueEntry]["good"] = numbers[world[QueueEntry]["good"]]
    for component, field in ((Identity, "kind"), (Flight, "kind"), (Production, "kind"), (Team, "wanted")):
        column = world[component]
        column[field] = numbers[column[field]] * column["present"]
    for component in (Identity, *world.get(Kinds).traits):
        column = world[component]
        kind, side = np.divmod(column["rule"], SIDES)
        column["rule"] = (numbers[kind] * SIDES + side) * column["present"]


def _update_traits(world: World, old: Rulebook) -> None:
    """Give living entities the traits that their kind has gained, and take away those that it has lost."""
    identity = world[Identity]
    for rule in np.unique(identity["rule"][identity["present"]]).tolist():
        kind = rule // SIDES
        name, parts = world.get(Kinds).names[kind], dict(world.get(Kinds).parts(world, rule))
        rows = np.flatnonzero(identity["present"] & (identity["rule"] == rule)).tolist()
        finished = [row for row in rows if not world[Construction]["present"][row]]
        for trait in world.get(Kinds).traits:
            if bool(getattr(old.kinds[name], trait.key, None)) != (trait in parts):
                world.set_component(trait, finished if waits_for_the_end(trait) else rows, parts.get(trait))
        attach_tables(world, kind, rows)


def _ground_has_changed(old: Rulebook, old_maps: PathMaps, rules: Rulebook, maps: PathMaps) -> bool:
    """Whether a kind of unit that both have now finds the map otherwise."""
    before, after = (dict(zip(one.units, its.of_kind, strict=False)) for one, its in ((old, old_maps), (rules, maps)))
    pairs = {(before[name], after[name]) for name in before.keys() & after.keys()}
    return not all(np.array_equal(old_maps.grids.cost[was], maps.grids.cost[now]) for was, now in pairs)


def _return_to_own_ground(world: World) -> None:
    """A unit on ground that it can no longer cross goes to the nearest that it can, and finds its way afresh."""
    identity, position, routes = world[Identity], world[Position], world[Route]
    is_unit = identity["present"] & identity["is_unit"]
    for kind in np.unique(identity["kind"][is_unit]).tolist():
        rows = np.flatnonzero(is_unit & (identity["kind"] == kind))
        position["x"][rows], position["y"][rows] = on_own_ground(world, kind, position["x"][rows], position["y"][rows])
    routes["followed"], routes["replan_tick"] = NO_FIELD, 0


def _carry_states(states: Array, firsts: Array, old: Machines, new: Machines) -> Array:
    """Renumber states in place, and say which still exist in the machine that their owner now runs."""
    machines = np.array([new.starts[machine] for machine, _ in new.states])
    numbers = _renumbering(old.states, new.states)[states]
    states[:] = np.maximum(numbers, 0)
    return (numbers != _GONE) & (machines[states] == firsts)
