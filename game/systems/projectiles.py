"""A projectile flies to a point. It ends when it meets an enemy, a rock or that point, so it can miss."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from ...engine.ecs import (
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
from .components import Chance, exists, gap_to_point
from .events import NO_ROOM, resume
from .movement import Motion
from .plugin import Plugin
from .weapons import NO_VICTIM, CombatColumns, Striker, Volley, Weapon, first_row, must_wait_for_room, strike

plugin = Plugin()


class ProjectileRule(Rule):
    speed: Speed = Field(description="Pixels a second.")
    scatter: Share = Field(description="How far from its aim it may land, as a share of the distance.")
    lead: Share = Field(description="How much of a moving target's travel the shooter allows for.")
    sprite: str = Field(description="Its sheet, which points to the right.")


plugin.family("projectiles", ProjectileRule, "What weapons can loose.")


class Flight(Packed):
    """The component of a projectile."""

    id: Annotated[int, "A number that no other projectile of the match has."]
    kind: Annotated[int, "The kind of its shooter, whose weapon names the projectile."]
    team: Annotated[int, "The team of its shooter."]
    rule: Annotated[int, "Its shooter's row in the stat tables."]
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


@kernel
def launch(
    flights: Rows[Flight],
    rules: Rows[ProjectileRule],
    weapons: Rows[Weapon],
    motion: Rows[Motion],
    combat: CombatColumns,
    volley: Volley,
    launches: Launches,
    shooters: Rows[Shooter],
) -> int:
    """Put this tick's shots in the air, and return how many there was no room for."""
    bodies, clock, slot = combat.bodies, combat.clock, 0
    for i in range(len(weapons)):
        weapon = weapons[i]
        if volley[0] == 0:
            break
        while weapon.shots > 0:
            while slot < len(flights) and flights[slot].present:
                slot += 1
            if slot == len(flights):
                return volley[0]
            weapon.shots, volley[0], launches.count = weapon.shots - 1, volley[0] - 1, launches.count + 1
            flight, rule = flights[slot], rules[weapon.rule]
            flight.present, flight.id, flight.flown = True, launches.count, 0.0
            flight.kind, flight.team, flight.rule = bodies.identity[i].kind, bodies.identity[i].team, weapon.rule
            flight.target_row, flight.target_id = weapon.target_row, weapon.target_id
            shooters[slot].row, shooters[slot].id = i, bodies.identity[i].id
            flight.x, flight.y = bodies.position[i].x, bodies.position[i].y
            dx, dy = bodies.position[weapon.target_row].x - flight.x, bodies.position[weapon.target_row].y - flight.y
            ahead = rule.lead * length(dx, dy) / rule.speed
            along = 1.0 + rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ALONG.value)
            across = rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ACROSS.value)
            aim_x = dx * along - dy * across + motion[weapon.target_row].vx * ahead
            aim_y = dy * along + dx * across + motion[weapon.target_row].vy * ahead
            flight.span = length(aim_x, aim_y)
            flight.heading_x, flight.heading_y = direction(aim_x, aim_y)
    return 0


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
        full = min(rules[flight.rule].speed * combat.clock.dt, flight.span - flight.flown)
        reach = full * clear_share(
            grid, grid.seeing_room, flight.x, flight.y, flight.heading_x * full, flight.heading_y * full
        )
        victim, reach = _first_hit(flight, reach, combat)
        flight.x, flight.y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
        landed = reach < full or full == flight.span - flight.flown
        flight.flown += reach
        if landed or victim != NO_VICTIM:
            striker = Striker(flight.rule, flight.team, shooters[i].row, shooters[i].id)
            strike(combat, striker, -flight.id, victim, flight.x, flight.y)
            flight.present = False
    return 0


@helper
def _first_hit(flight: Flight, reach: float, combat: CombatColumns) -> tuple[int, float]:
    """The first enemy on the whole of this tick's path, however long, and how far along it stands."""
    index = combat.unit_index
    victim, pad = NO_VICTIM, index.contents.widest
    end_x, end_y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
    for band in bands(index, min(flight.y, end_y) - pad, max(flight.y, end_y) + pad):
        first, end = span(index, 0, band, min(flight.x, end_x) - pad, max(flight.x, end_x) + pad)
        for slot in range(first, end):
            unit = index.points[slot]
            if unit.group == flight.team or not combat.health[unit.row].present:
                continue
            along = (unit.x - flight.x) * flight.heading_x + (unit.y - flight.y) * flight.heading_y
            across = (unit.x - flight.x) * flight.heading_y - (unit.y - flight.y) * flight.heading_x
            if abs(across) <= unit.radius:
                depth = math.sqrt(unit.radius * unit.radius - across * across)
                if along + depth >= 0 and along - depth <= reach:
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
        self._flights = world.add_table(Flight, kind=KernelTable)
        world.provide(Launches, blank(Launches, 1), saved=True)
        world.provide(Shooter, blank(Shooter, 0), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        loosed = [kind.weapon and rules.projectiles.get(kind.weapon.projectile) for kind in rules.kinds.values()]
        self.world.provide(ProjectileRule, self.world.get(Kinds).stats(ProjectileRule, loosed))

    def run_python(self, count: int) -> None:
        world = self.world
        if count == NO_ROOM:
            resume(world, fly)
            return
        self._flights.grow(count)
        world.publish(self._flights)
        world.provide(Shooter, np.resize(world[Shooter], self._flights.capacity))
        world.call(launch)
