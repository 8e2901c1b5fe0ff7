"""A projectile flies to a point. It ends when it meets an enemy, a rock or that point, so it can miss."""

import math
from typing import TYPE_CHECKING

from pydantic import Field

from ...engine.ecs import KernelTable, Packed, Record, Rows, blank, helper, kernel, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import Grid, clear_share, direction, length
from ...engine.space.neighbors import bands, span
from ..model.quantities import Share, Speed
from .components import Chance, exists, gap_to_point
from .movement import Motion
from .system import System
from .weapons import NO_VICTIM, CombatColumns, Volley, Weapon, strike

if TYPE_CHECKING:
    from ..match.world_setup import Battlefield


class ProjectileRule(Rule):
    speed: Speed = Field(description="Pixels a second.")
    scatter: Share = Field(description="How far from its aim it may land, as a share of the distance.")
    lead: Share = Field(description="How much of a moving target's travel the shooter allows for.")
    sprite: str = Field(description="Its sheet, which points to the right.")


class Flight(Packed):
    id: int
    kind: int  # of the shooter
    team: int
    rule: int
    x: float
    y: float
    heading_x: float
    heading_y: float
    flown: float  # pixels
    span: float
    target: int  # row
    target_id: int


class Launches(Record):
    count: int


@kernel
def launch(
    flights: Rows[Flight],
    rules: Rows[ProjectileRule],
    weapons: Rows[Weapon],
    motion: Rows[Motion],
    blows: CombatColumns,
    volley: Volley,
    launches: Launches,
) -> int:
    """Put this tick's shots in the air, and return how many there was no room for."""
    bodies, clock, slot = blows.bodies, blows.clock, 0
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
            flight.target, flight.target_id = weapon.target, weapon.target_id
            flight.x, flight.y = bodies.position[i].x, bodies.position[i].y
            dx, dy = bodies.position[weapon.target].x - flight.x, bodies.position[weapon.target].y - flight.y
            ahead = rule.lead * length(dx, dy) / rule.speed
            along = 1.0 + rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ALONG.value)
            across = rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ACROSS.value)
            aim_x = dx * along - dy * across + motion[weapon.target].vx * ahead
            aim_y = dy * along + dx * across + motion[weapon.target].vy * ahead
            flight.span = length(aim_x, aim_y)
            flight.heading_x, flight.heading_y = direction(aim_x, aim_y)
    return 0


@kernel
def fly(flights: Rows[Flight], rules: Rows[ProjectileRule], blows: CombatColumns, grid: Grid) -> None:
    for i in range(len(flights)):
        flight = flights[i]
        if not flight.present:
            continue
        full = min(rules[flight.rule].speed * blows.clock.dt, flight.span - flight.flown)
        reach = full * clear_share(
            grid, grid.seeing_room, flight.x, flight.y, flight.heading_x * full, flight.heading_y * full
        )
        victim, reach = _first_hit(flight, reach, blows)
        flight.x, flight.y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
        landed = reach < full or full == flight.span - flight.flown
        flight.flown += reach
        if landed or victim != NO_VICTIM:
            strike(blows, flight.rule, flight.team, -flight.id, victim, flight.x, flight.y)
            flight.present = False


@helper
def _first_hit(flight: Flight, reach: float, blows: CombatColumns) -> tuple[int, float]:
    """The first enemy on the whole of this tick's path, however long, and how far along it stands."""
    crowd = blows.crowd
    victim, pad = NO_VICTIM, crowd.contents.widest
    end_x, end_y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
    for band in bands(crowd, min(flight.y, end_y) - pad, max(flight.y, end_y) + pad):
        first, end = span(crowd, 0, band, min(flight.x, end_x) - pad, max(flight.x, end_x) + pad)
        for slot in range(first, end):
            unit = crowd.points[slot]
            if unit.group == flight.team or not blows.health[unit.row].present:
                continue
            along = (unit.x - flight.x) * flight.heading_x + (unit.y - flight.y) * flight.heading_y
            across = (unit.x - flight.x) * flight.heading_y - (unit.y - flight.y) * flight.heading_x
            if abs(across) <= unit.radius:
                depth = math.sqrt(unit.radius * unit.radius - across * across)
                if along + depth >= 0 and along - depth <= reach:
                    victim, reach = int(unit.row), max(along - depth, 0.0)
    # It passes over buildings, apart from the one that it is meant for.
    bodies = blows.bodies
    if victim == NO_VICTIM and exists(bodies, flight.target, flight.target_id):
        if not bodies.identity[flight.target].is_unit and gap_to_point(bodies, flight.target, end_x, end_y, 0.0) <= 0:
            victim = flight.target
    return victim, reach


class Fly(System):
    kernels = (launch, fly)

    def __init__(self, world: "Battlefield") -> None:
        super().__init__(world)
        self._flights = world.add_table(Flight, kind=KernelTable)
        world.provide(Launches, blank(Launches, 1), saved=True)

    def adopt_rules(self) -> None:
        world = self.world
        names = [kind.weapon.projectile if kind.weapon else None for kind in world.kinds.values()]
        world.provide_stats(ProjectileRule, [world.rules.projectiles[name] if name else None for name in names])

    def attend(self, count: int) -> None:
        self._flights.grow(count)
        self.world.publish(self._flights)
        self.world.call(launch)

    def process(self) -> None:
        super().process()
        self.world.tell_esper()
