"""Landing a blow: its damage after bonus, defense and resistance, its splash, and its record in the tick's events."""

from typing import NamedTuple

from pydantic import Field

from ...engine.ecs import Clock, Rows, helper, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import length
from ...engine.space.neighbors import bands, span
from ..model.quantities import Share
from .area_limit import AreaLimit, affordable
from .components import Bodies, Chance, are_allied, exists
from .events import Happened, LastHits, TickEvents, lacks_room
from .health import Harm, Health, HealthRule
from .tallies import Dealt
from .unit_index import UnitIndex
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
    splashed = combat.unit_index.contents.points if combat.arsenal.rules[weapon].splash > 0 else 0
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
    clock, index, weapon = combat.clock, combat.unit_index, combat.arsenal.rules[striker.weapon]
    force = 1.0 + combat.rule.damage_spread * random_signed(clock.seed, clock.tick, luck, Chance.DAMAGE.value)
    if victim != NO_VICTIM:
        _wound(combat, striker, victim, force)
    if weapon.splash > 0:
        reach = affordable(combat.limit, index, x, y, weapon.splash, _LOGGING_COST if combat.events.log.is_on else 1)
        for band in bands(index, y - reach, y + reach):
            first, end = span(index, 0, band, x - reach, x + reach)
            for slot in range(first, end):
                unit = index.points[slot]
                distance = length(unit.x - x, unit.y - y)
                nearness = 1.0 - distance / weapon.splash
                is_exposed = not are_allied(combat.bodies, unit.group, striker.team) or (
                    weapon.friendly_fire and not exists(combat.bodies, int(unit.row), striker.id)
                )
                if nearness > 0 and distance <= reach and is_exposed and unit.row != victim:
                    _wound(combat, striker, int(unit.row), force * nearness)


@helper
def after_defense(combat: CombatColumns, damage: float, rule: int) -> float:
    return max(damage - combat.armor[rule].defense, damage * combat.rule.least_damage)


@helper
def _wound(combat: CombatColumns, striker: Striker, victim: int, force: float) -> None:
    life, who = combat.health[victim], combat.bodies.identity[victim]
    matchup = versus(combat.arsenal, striker.weapon, who.rule)
    if life.present and matchup.can_hit:
        damage = (
            combat.arsenal.rules[striker.weapon].damage
            * force
            * bonus_against(combat.arsenal, striker.weapon, who.rule)
        )
        damage = after_defense(combat, damage, life.rule) * matchup.resist
        life.incoming += damage
        if not are_allied(combat.bodies, who.team, striker.team):
            combat.dealt[striker.team, striker.kind] += damage
            note_harm(combat, victim, striker.row, striker.id, striker.team)
        life.attacker = striker.team
        if combat.events.log.is_on:
            _log_hit(combat, striker, victim, damage)


@helper
def note_harm(combat: CombatColumns, victim: int, row: int, body_id: int, team: int) -> None:
    harm, source = combat.harms[victim], combat.bodies.position[row if exists(combat.bodies, row, body_id) else victim]
    harm.by_row, harm.by_id, harm.by_team, harm.tick = row, body_id, team, combat.clock.tick
    harm.x, harm.y = source.x, source.y


@helper
def _log_hit(combat: CombatColumns, striker: Striker, victim: int, damage: float) -> None:
    log, who, where = combat.events.log, combat.bodies.identity[victim], combat.bodies.position[victim]
    event, combat.last_hits[victim] = combat.events.rows[log.used], log.used
    event.what, event.id, event.row, event.kind, event.team = Happened.HIT.value, who.id, victim, who.kind, who.team
    event.x, event.y, event.damage = where.x, where.y, damage
    event.other_id, event.other_row = striker.id, striker.row
    event.other_kind, event.other_team = striker.kind, striker.team
    log.used += 1
