"""Landing a blow: its damage after bonus, defense and resistance, its splash, and its record in the tick's events."""

from typing import NamedTuple

from pydantic import Field

from ...engine.ecs import Clock, Rows, helper, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import Grid
from ...engine.space.neighbors import bands, span
from ..model.quantities import Share
from .area_limit import AreaLimit, affordable, crowding, is_splash_left_out
from .components import Bodies, Chance, are_allied, exists, gap_to_point, takes_sides
from .events import Happened, LastHits, TickEvents, lacks_room
from .health import Harm, Health, HealthRule
from .lines_of_fire import is_line_clear
from .tallies import Dealt
from .unit_index import Bystanders, UnitIndex, index_bystanders
from .versus import Arsenal, bonus_against, versus

NO_VICTIM = -1
_LOGGING_COST = 20  # toward the limit on areas. Each hit that is logged takes memory, and may fire triggers


class CombatRule(Rule):
    """How damage is worked out."""

    least_damage: Share = Field(description="The share of a blow that gets through any defense.")
    damage_spread: Share = Field(description="A blow's damage varies by up to this share, either way.")


class CombatColumns(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    harms: Rows[Harm]
    armor: Rows[HealthRule]
    arsenal: Arsenal
    unit_index: UnitIndex
    bystanders: Bystanders
    grid: Grid
    rule: CombatRule
    clock: Clock
    dealt: Dealt
    events: TickEvents
    last_hits: LastHits
    limit: AreaLimit


class Striker(NamedTuple):
    """Whoever deals a blow. The shooter of a projectile may have died since."""

    weapon: int  # a row of the arsenal
    kind: int
    team: int
    row: int
    id: int


@helper
def must_wait_for_room(combat: CombatColumns, weapon: int, position: int) -> bool:
    """Whether the array of events may be too small for a blow. If so, the kernel is to resume from `position`."""
    splashed = len(combat.health) if combat.arsenal.rules[weapon].splash > 0 else 0
    if lacks_room(combat.events, 1 + splashed):
        combat.events.log.resume_from = position + 1
        return True
    return False


@helper
def first_row(events: TickEvents) -> int:
    """Where a kernel that deals blows starts: at 0, or where it ran out of room."""
    row, events.log.resume_from = max(events.log.resume_from - 1, 0), 0
    return row


@helper
def strike(combat: CombatColumns, striker: Striker, luck: int, victim: int, x: float, y: float) -> None:
    """Land a blow at a point, on a victim or on bare ground. `luck` is the id from which its spread is drawn."""
    clock = combat.clock
    force = 1.0 + combat.rule.damage_spread * random_signed(clock.seed, clock.tick, luck, Chance.DAMAGE.value)
    if victim != NO_VICTIM:
        _wound(combat, striker, victim, force)
    if combat.arsenal.rules[striker.weapon].splash > 0:
        _splash(combat, striker, force, victim, x, y)


@helper
def _splash(combat: CombatColumns, striker: Striker, force: float, victim: int, x: float, y: float) -> None:
    bodies, index, weapon = combat.bodies, combat.bystanders.bodies, combat.arsenal.rules[striker.weapon]
    index_bystanders(combat.bystanders, bodies)
    cost = _LOGGING_COST if combat.events.log.is_on else 1
    if is_splash_left_out(combat.limit, index, cost * crowding(index, x, y, weapon.splash)):
        return
    reach = affordable(combat.limit, index, x, y, weapon.splash, cost)
    around = reach + index.contents.widest
    for band in bands(index, y - around, y + around):
        first, end = span(index, 0, band, x - around, x + around)
        for slot in range(first, end):
            body, row = index.points[slot], int(index.points[slot].row)
            distance = max(gap_to_point(bodies, row, x, y, 0.0), 0.0)
            if distance >= reach or row == victim or not takes_sides(bodies, row):
                continue
            is_exposed = not are_allied(bodies, body.group, striker.team) or (
                weapon.friendly_fire and not exists(bodies, row, striker.id)
            )
            if is_exposed and is_line_clear(combat.grid, body.x, body.y, x, y):
                _wound(combat, striker, row, force * (1.0 - distance / weapon.splash))


@helper
def after_defense(combat: CombatColumns, damage: float, rule: int) -> float:
    return max(damage - combat.armor[rule].defense, damage * combat.rule.least_damage)


@helper
def damage_against(combat: CombatColumns, weapon: int, victim: int, force: float) -> float:
    """`victim` is a row of the stat tables."""
    damage = combat.arsenal.rules[weapon].damage * force * bonus_against(combat.arsenal, weapon, victim)
    return after_defense(combat, damage, victim) * versus(combat.arsenal, weapon, victim).resist


@helper
def _wound(combat: CombatColumns, striker: Striker, victim: int, force: float) -> None:
    life, who = combat.health[victim], combat.bodies.identity[victim]
    if life.present and versus(combat.arsenal, striker.weapon, who.rule).can_hit:
        damage = damage_against(combat, striker.weapon, who.rule, force)
        life.incoming += damage
        if not are_allied(combat.bodies, who.team, striker.team):
            combat.dealt[striker.team, striker.kind] += damage
            note_harm(combat, victim, striker.row, striker.id, striker.team, striker.kind)
        life.attacker = striker.team
        if combat.events.log.is_on:
            _log_hit(combat, striker, victim, damage)


@helper
def note_harm(combat: CombatColumns, victim: int, row: int, body_id: int, team: int, kind: int) -> None:
    harm, source = combat.harms[victim], combat.bodies.position[row if exists(combat.bodies, row, body_id) else victim]
    harm.by_row, harm.by_id, harm.by_team, harm.by_kind = row, body_id, team, kind
    harm.tick, harm.x, harm.y = combat.clock.tick, source.x, source.y


@helper
def _log_hit(combat: CombatColumns, striker: Striker, victim: int, damage: float) -> None:
    log, who, where = combat.events.log, combat.bodies.identity[victim], combat.bodies.position[victim]
    event, combat.last_hits[victim] = combat.events.rows[log.used], log.used
    event.what, event.id, event.row, event.kind, event.team = Happened.HIT.value, who.id, victim, who.kind, who.team
    event.x, event.y, event.damage = where.x, where.y, damage
    event.other_id, event.other_row = striker.id, striker.row
    event.other_kind, event.other_team = striker.kind, striker.team
    log.used += 1
