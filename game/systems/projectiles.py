"""A projectile flies to a point. It ends when it meets an enemy, a rock or that point, so it can miss."""

import math
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from ...engine.ecs import (
    Clock,
    KernelTable,
    Kinds,
    Packed,
    Record,
    Rows,
    System,
    World,
    blank,
    helper,
    kernel,
    random_signed,
)
from ...engine.rules import Rule
from ...engine.space.grid import Grid, clear_share, direction, length
from ...engine.space.neighbors import bands, span
from ..model.quantities import Share, Speed
from ..model.rules import GameRules
from .blows import NO_VICTIM, CombatColumns, Striker, first_row, must_wait_for_room, strike
from .components import Bodies, Chance, are_allied, exists, gap_to_point
from .events import NO_ROOM, resume
from .movement import Motion
from .plugin import Plugin
from .versus import versus
from .weapon_rules import WeaponRule, weapon_entries
from .weapons import Volley, Weapon, WeaponState

plugin = Plugin()

MOST_IN_THE_AIR = 64
"""Of one weapon's projectiles. Where there would be more they fly faster, so that no mod can fill the memory."""


class ProjectileRule(Rule):
    speed: Speed = Field(description="Pixels a second.")
    scatter: Share = Field(description="How far from its aim it may land, as a share of the distance.")
    lead: Share = Field(description="How much of a moving target's travel the shooter allows for.")
    sprite: str = Field(description="Its sheet, which points to the right.")


plugin.family("projectiles", ProjectileRule, "What weapons can loose.")


class Flight(Packed):
    """The component of a projectile."""

    id: Annotated[int, "A number that no other projectile of the match has."]
    kind: Annotated[int, "The kind of its shooter."]
    team: Annotated[int, "The team of its shooter."]
    rule: Annotated[int, "The row of its weapon in `Rows[WeaponRule]`. For a main weapon it is the shooter's `rule`."]
    x: Annotated[float, "Where it is."]
    y: Annotated[float, "Where it is."]
    heading_x: Annotated[float, "Its direction."]
    heading_y: Annotated[float, "The same, downward."]
    flown: Annotated[float, "Pixels from where it was loosed."]
    span: Annotated[float, "Pixels from there to the point that it flies to."]
    target_row: Annotated[int, "The row of what it was aimed at. It is no entity."]
    target_id: Annotated[int, "That one's id."]


class Shooter(Record):
    """For each row of flights, who loosed it."""

    row: int
    id: int


class Launches(Record):
    count: int


class LaunchColumns(NamedTuple):
    flights: Rows[Flight]
    rules: Rows[ProjectileRule]
    weapons: Rows[WeaponRule]
    motion: Rows[Motion]
    bodies: Bodies
    clock: Clock
    launches: Launches
    shooters: Rows[Shooter]


@kernel
def launch(weapons: Rows[Weapon], columns: LaunchColumns, volley: Volley) -> int:
    """Put this tick's shots of main weapons in the air, and return how many there was no room for."""
    slot = 0
    for i in range(len(weapons)):
        weapon = weapons[i]
        if volley[0] == 0:
            break
        if weapon.shots > 0:
            volley[0] -= weapon.shots
            slot = launch_shots(weapon, i, weapon, columns, slot)
            volley[0] += weapon.shots
    return volley[0]


@helper
def launch_shots(held: WeaponState, i: int, main: Weapon, columns: LaunchColumns, slot: int) -> int:
    """Launch as many of a weapon's shots as there are free rows for, from `slot` on, and return the last row tried."""
    flights, bodies, clock, motion = columns.flights, columns.bodies, columns.clock, columns.motion[main.target_row]
    while held.shots > 0:
        while slot < len(flights) and flights[slot].present:
            slot += 1
        if slot == len(flights):
            break
        held.shots, columns.launches.count = held.shots - 1, columns.launches.count + 1
        flight, rule = flights[slot], columns.rules[held.rule]
        flight.present, flight.id, flight.flown = True, columns.launches.count, 0.0
        flight.kind, flight.team, flight.rule = bodies.identity[i].kind, bodies.identity[i].team, held.rule
        flight.target_row, flight.target_id = main.target_row, main.target_id
        columns.shooters[slot].row, columns.shooters[slot].id = i, bodies.identity[i].id
        flight.x, flight.y = bodies.position[i].x, bodies.position[i].y
        dx, dy = bodies.position[main.target_row].x - flight.x, bodies.position[main.target_row].y - flight.y
        ahead = rule.lead * length(dx, dy) / _speed(rule, columns.weapons[held.rule], length(dx, dy))
        along = 1.0 + rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ALONG.value)
        across = rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ACROSS.value)
        aim_x = dx * along - dy * across + motion.vx * ahead
        aim_y = dy * along + dx * across + motion.vy * ahead
        flight.span = length(aim_x, aim_y)
        flight.heading_x, flight.heading_y = direction(aim_x, aim_y)
    return slot


@helper
def _speed(rule: ProjectileRule, weapon: WeaponRule, distance: float) -> float:
    return max(rule.speed, distance / (MOST_IN_THE_AIR * weapon.reload))


def add_flight_rows(world: World, count: int) -> None:
    flights = world.tables[Flight]
    flights.grow(count)
    world.publish(flights)
    world.provide(Shooter, np.resize(world[Shooter], flights.capacity))


@kernel
def fly(
    flights: Rows[Flight], rules: Rows[ProjectileRule], shooters: Rows[Shooter], combat: CombatColumns, grid: Grid
) -> int:
    """Move each projectile, and land the blow of each that meets an enemy or ends its flight."""
    for i in range(first_row(combat.events), len(flights)):
        flight = flights[i]
        if not flight.present:
            continue
        if must_wait_for_room(combat, flight.rule, i):
            return NO_ROOM
        speed = _speed(rules[flight.rule], combat.arsenal.rules[flight.rule], flight.span)
        full = min(speed * combat.clock.dt, flight.span - flight.flown)
        reach = full * clear_share(
            grid, grid.seeing_room, flight.x, flight.y, flight.heading_x * full, flight.heading_y * full
        )
        victim, reach = _first_hit(flight, reach, combat)
        flight.x, flight.y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
        landed = reach < full or full == flight.span - flight.flown
        flight.flown += reach
        if landed or victim != NO_VICTIM:
            striker = Striker(flight.rule, flight.kind, flight.team, shooters[i].row, shooters[i].id)
            strike(combat, striker, -flight.id, victim, flight.x, flight.y)
            flight.present = False
    return 0


@helper
def _first_hit(flight: Flight, reach: float, combat: CombatColumns) -> tuple[int, float]:
    """The first enemy that it can hit on the whole of this tick's path, and how far along that one stands."""
    index = combat.unit_index
    victim, pad = NO_VICTIM, index.contents.widest
    end_x, end_y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
    for band in bands(index, min(flight.y, end_y) - pad, max(flight.y, end_y) + pad):
        first, end = span(index, 0, band, min(flight.x, end_x) - pad, max(flight.x, end_x) + pad)
        for slot in range(first, end):
            unit = index.points[slot]
            if are_allied(combat.bodies, unit.group, flight.team) or not combat.health[unit.row].present:
                continue
            along = (unit.x - flight.x) * flight.heading_x + (unit.y - flight.y) * flight.heading_y
            across = (unit.x - flight.x) * flight.heading_y - (unit.y - flight.y) * flight.heading_x
            if abs(across) <= unit.radius:
                depth = math.sqrt(unit.radius * unit.radius - across * across)
                matchup = versus(combat.arsenal, flight.rule, combat.bodies.identity[unit.row].rule)
                if along + depth >= 0 and along - depth <= reach and matchup.can_hit:
                    victim, reach = int(unit.row), max(along - depth, 0.0)
    # It passes over buildings, apart from the one that it is meant for.
    bodies = combat.bodies
    if victim == NO_VICTIM and exists(bodies, flight.target_row, flight.target_id):
        if (
            not bodies.identity[flight.target_row].is_unit
            and gap_to_point(bodies, flight.target_row, end_x, end_y, 0.0) <= 0
        ):
            victim = flight.target_row
    return victim, reach


@plugin.processor()
class Fly(System):
    kernels = (launch, fly)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.add_table(Flight, kind=KernelTable)
        world.provide(Launches, blank(Launches, 1), saved=True)
        world.provide(Shooter, blank(Shooter, 0), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        loosed = [weapon and rules.projectiles.get(weapon.projectile) for _, _, weapon in weapon_entries(rules)]
        self.world.provide(ProjectileRule, self.world.get(Kinds).stats(ProjectileRule, loosed))

    def run_python(self, count: int) -> None:
        if count == NO_ROOM:
            resume(self.world, fly)
        else:
            add_flight_rows(self.world, count)
            self.world.call(launch)
