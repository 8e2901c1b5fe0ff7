"""A projectile flies to a point. It ends when it meets an enemy, a rock or that point, so it can miss."""

import math
from typing import Annotated, NamedTuple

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
from ...engine.space.grid import Grid, direction, length, squared_length
from ...engine.space.neighbors import bands, span
from ..model.lineup import Lineup
from ..model.quantities import Share, Speed
from ..model.rules import GameRules
from ..model.viewer_rules.appearance import EffectLook
from .blows import NO_VICTIM, CombatColumns, Striker, first_row, must_wait_for_room, strike
from .components import Bodies, Chance, are_allied, exists, half_side, radius_of
from .events import NO_ROOM, resume
from .lines_of_fire import HAIR, is_line_clear, open_share
from .movement import Motion
from .overkill import Expectations, ExpectedDamage, ExpectedRound, expect
from .plugin import Plugin
from .side_records import fit_records
from .sight import Dangerous
from .versus import versus
from .weapon_rules import WeaponRule, weapon_entries
from .weapons import Volley, Weapon, WeaponState

plugin = Plugin()

MOST_IN_THE_AIR = 64
"""Of one weapon's projectiles. Where there would be more they fly faster, so that no mod can fill the memory."""
_LONGEST_LEAD = 3  # times the distance to a target. A shooter does not aim at a meeting that is farther off


class ProjectileRule(Rule):
    speed: Speed = Field(description="Pixels a second.")
    scatter: Share = Field(description="How far from its aim it may land, as a share of the distance.")
    lead: Share = Field(description="How much of a moving target's travel the shooter allows for.")
    over_unarmed: bool = Field(
        default=True, description="Whether it flies over unarmed units when it is aimed at a dangerous enemy."
    )
    sprite: str = Field(description="Its sheet, which points to the right.")
    look: EffectLook | None = Field(default=None, description="A sprite and a sound that play where it lands.")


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
    grid: Grid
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
        speed = _speed(rule, columns.weapons[held.rule], length(dx, dy))
        ahead = rule.lead * _seconds_to_meet(dx, dy, motion, speed)
        along = 1.0 + rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ALONG.value)
        across = rule.scatter * random_signed(clock.seed, clock.tick, flight.id, Chance.AIM_ACROSS.value)
        if not is_line_clear(
            columns.grid, flight.x, flight.y, flight.x + dx - dy * across, flight.y + dy + dx * across
        ):
            across = -across  # past the edge of a rock, it errs to the open side
        aim_x = dx * along - dy * across + motion.vx * ahead
        aim_y = dy * along + dx * across + motion.vy * ahead
        flight.span = length(aim_x, aim_y)
        flight.heading_x, flight.heading_y = direction(aim_x, aim_y)
    return slot


@helper
def _seconds_to_meet(dx: float, dy: float, target: Motion, speed: float) -> float:
    """How long a projectile needs to meet a target that keeps going as it is, or else to get to where that is now."""
    squared, away = squared_length(dx, dy), dx * target.vx + dy * target.vy
    discriminant = away * away + squared * (speed * speed - squared_length(target.vx, target.vy))
    closing = math.sqrt(discriminant) - away if discriminant >= 0 else 0.0
    distance = math.sqrt(squared)
    return squared / closing if closing * _LONGEST_LEAD > distance * speed else distance / speed


@helper
def _speed(rule: ProjectileRule, weapon: WeaponRule, distance: float) -> float:
    return max(rule.speed, distance / (MOST_IN_THE_AIR * weapon.reload))


def add_flight_rows(world: World, count: int) -> None:
    flights = world.tables[Flight]
    flights.grow(count)
    world.publish(flights)
    fit_records(world, Shooter, flights.capacity)


@kernel
def expect_hits(
    flights: Rows[Flight],
    rules: Rows[ProjectileRule],
    motion: Rows[Motion],
    combat: CombatColumns,
    expected: Expectations,
) -> None:
    """Sum up the damage of the projectiles that are on course for their targets, if those keep going as they are."""
    bodies = combat.bodies
    expected.round.number += 1
    for i in range(len(flights)):
        flight, target = flights[i], flights[i].target_row
        if flight.present and exists(bodies, target, flight.target_id):
            dx, dy = bodies.position[target].x - flight.x, bodies.position[target].y - flight.y
            left, size = flight.span - flight.flown, radius_of(bodies, target) + half_side(bodies, target)
            seconds = min(length(dx, dy), left) / _speed(
                rules[flight.rule], combat.arsenal.rules[flight.rule], flight.span
            )
            dx, dy = dx + motion[target].vx * seconds, dy + motion[target].vy * seconds
            along, across = dx * flight.heading_x + dy * flight.heading_y, dx * flight.heading_y - dy * flight.heading_x
            if length(along - min(max(along, 0.0), left), across) <= size:
                expect(expected, combat, flight.rule, flight.team, target)


@kernel
def fly(
    flights: Rows[Flight],
    rules: Rows[ProjectileRule],
    shooters: Rows[Shooter],
    motion: Rows[Motion],
    dangerous: Dangerous,
    combat: CombatColumns,
) -> int:
    """Move each projectile, and land the blow of each that meets an enemy or ends its flight."""
    for i in range(first_row(combat.events), len(flights)):
        flight = flights[i]
        if not flight.present:
            continue
        if must_wait_for_room(combat, flight.rule, i):
            return NO_ROOM
        speed = _speed(rules[flight.rule], combat.arsenal.rules[flight.rule], flight.span)
        full, aim = min(speed * combat.clock.dt, flight.span - flight.flown), combat.bodies.position[flight.target_row]
        share = open_share(
            combat.grid, flight.x, flight.y, flight.heading_x * full, flight.heading_y * full, aim.x, aim.y
        )
        victim, reach = _hit_on_target(flight, full if share == 1.0 else max(full * share - HAIR, 0.0), motion, combat)
        victim, reach = _first_hit(flight, rules[flight.rule], victim, reach, dangerous, combat)
        flight.x, flight.y = flight.x + flight.heading_x * reach, flight.y + flight.heading_y * reach
        landed = reach < full or full == flight.span - flight.flown
        flight.flown += reach
        if landed or victim != NO_VICTIM:
            striker = Striker(flight.rule, flight.kind, flight.team, shooters[i].row, shooters[i].id)
            strike(combat, striker, -flight.id, victim, flight.x, flight.y)
            flight.present = False
    return 0


@helper
def _hit_on_target(flight: Flight, reach: float, motion: Rows[Motion], combat: CombatColumns) -> tuple[int, float]:
    """Its target and how far on it meets that, if it is a building, or a unit so fast that it ran past the point."""
    bodies, target = combat.bodies, flight.target_row
    if not exists(bodies, target, flight.target_id):
        return NO_VICTIM, reach
    dx, dy = bodies.position[target].x - flight.x, bodies.position[target].y - flight.y
    if bodies.identity[target].is_unit:
        step_x, step_y = motion[target].vx * combat.clock.dt, motion[target].vy * combat.clock.dt
        squared, radius = squared_length(step_x, step_y), radius_of(bodies, target)
        if flight.flown == 0 or squared <= radius * radius:
            return NO_VICTIM, reach
        back = min(max((dx * step_x + dy * step_y) / squared, 0.0), 1.0)
        return (target, 0.0) if length(dx - step_x * back, dy - step_y * back) <= radius else (NO_VICTIM, reach)
    enter_x, leave_x = _crossing(dx, half_side(bodies, target), flight.heading_x)
    enter_y, leave_y = _crossing(dy, half_side(bodies, target), flight.heading_y)
    enter = max(enter_x, enter_y, 0.0)
    return (target, enter) if enter <= min(leave_x, leave_y, reach) else (NO_VICTIM, reach)


@helper
def _crossing(offset: float, half: float, heading: float) -> tuple[float, float]:
    """After how many pixels a flight enters and leaves a strip whose middle is `offset` away along one axis."""
    rate = math.copysign(max(abs(heading), 1e-12), heading)
    one, other = (offset - half) / rate, (offset + half) / rate
    return min(one, other), max(one, other)


@helper
def _first_hit(
    flight: Flight, rule: ProjectileRule, victim: int, reach: float, dangerous: Dangerous, combat: CombatColumns
) -> tuple[int, float]:
    """The first enemy unit that it can hit within `reach` and how far along that one stands, or else what was given."""
    index, pad = combat.unit_index, combat.unit_index.contents.widest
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
                    if not (rule.over_unarmed and _is_bystander(flight, unit.row, dangerous, combat.bodies)):
                        victim, reach = int(unit.row), max(along - depth, 0.0)
    return victim, reach


@helper
def _is_bystander(flight: Flight, unit: int, dangerous: Dangerous, bodies: Bodies) -> bool:
    """Whether a unit is harmless, and a projectile is on its way to an enemy that is not."""
    if dangerous[bodies.identity[unit].rule] or not exists(bodies, flight.target_row, flight.target_id):
        return False
    return dangerous[bodies.identity[flight.target_row].rule]


@plugin.processor()
class ExpectHits(System):
    kernels = (expect_hits,)

    def make_room(self, capacity: int) -> None:
        world, rounds = self.world, blank(ExpectedRound, 1)
        rounds["teams"] = teams = world.get(Lineup).teams + 1
        world.provide(ExpectedRound, rounds)
        world.provide(ExpectedDamage, blank(ExpectedDamage, capacity * teams))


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
