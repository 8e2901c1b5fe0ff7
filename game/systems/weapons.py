"""A weapon strikes its target, or looses a projectile at it, whenever it is reloaded and the target is in range."""

from typing import Annotated, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.senses import ZeroOrMore
from ...engine.ecs import Array, Clock, Kinds, Rows, System, Trait, helper, kernel, random_signed
from ...engine.errors import unknown
from ...engine.rules import Faults, Rule
from ...engine.space.grid import length
from ...engine.space.neighbors import bands, span
from ..model.kinds import KindRule
from ..model.quantities import SIDES, Amount, Distance, Factor, Interval, Share
from ..model.rules import GameRules, once_per_rulebook
from .components import Bodies, Chance, exists, gap
from .events import NO_ROOM, Happened, LastHits, TickEvents, lacks_room, resume
from .health import Health, HealthRule
from .plugin import Plugin
from .sight import Sight, sees_enemy
from .tallies import Attacking, Dealt
from .unit_index import UnitIndex

plugin = Plugin()

_DUE = 1e-9  # seconds; rounding must not put off a blow by a whole tick

Volley = NewType("Volley", Array)
"""Holds one number: the projectiles that weapons have loosed, and that are not yet in the air."""
Ranged = NewType("Ranged", Array)
"""For each row of the stat tables, whether the weapon has a projectile."""
Bonuses = NewType("Bonuses", Array)
"""[attacker, victim]: the factor on damage, by kind."""
NO_VICTIM = -1


@plugin.settings("combat")
class CombatRule(Rule):
    """How damage is worked out."""

    least_damage: Share = Field(description="The share of a blow that gets through any defense.")
    damage_spread: Share = Field(description="A blow's damage varies by up to this share, either way.")


class WeaponRule(Rule):
    """Lets it attack what it sees."""

    damage: Amount = Field(description="Hit points that a blow takes, on average, before defense.")
    range: Distance = Field(description="Pixels from its own edge to the target's edge within which it attacks.")
    reload: Interval = Field(description="Seconds between blows.")
    projectile: str | None = Field(default=None, description="What it looses. Without one, blows land at once.")
    bonus: dict[str, Factor] = Field(
        default={}, description="A factor on its damage to a unit or building, and to all that extend it."
    )
    splash: Distance = Field(
        default=0, description="Pixels round a blow within which other enemy units are hurt too, less with distance."
    )


@plugin.trait("weapon", WeaponRule)
class Weapon(Trait):
    cooldown: Annotated[float, "Seconds until it is reloaded."]
    commanded: Annotated[bool, "Whether a behavior picks its target. If not, it attacks what it sees."]
    target_row: Annotated[int, "The row of its target. It is no entity, and holds only while `target_id` is not 0."]
    target_id: Annotated[int, "The id of its target, or 0 to hold fire. `Match.entity` turns it into an entity."]
    attacking: Annotated[bool, "Whether its target was in range in the last `Attack`."]
    shots: Annotated[int, "Projectiles that it has loosed in this tick, and that are not yet in the air."]


class CombatColumns(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    armor: Rows[HealthRule]
    weapons: Rows[WeaponRule]
    bonuses: Bonuses
    unit_index: UnitIndex
    rule: CombatRule
    clock: Clock
    dealt: Dealt
    events: TickEvents
    last_hits: LastHits


class Striker(NamedTuple):
    """Whoever deals a blow. The shooter of a projectile may have died since."""

    rule: int  # its row in the stat tables
    team: int
    row: int
    id: int


@plugin.check
def weapon_faults(rules: GameRules, kind: KindRule) -> Faults:
    if kind.weapon and kind.sight is None:
        yield ("weapon",), "needs sight to find its targets; add sight = N"
    for victim in kind.weapon.bonus if kind.weapon else ():
        # Like a roster, a bonus simply drops what a mod has removed.
        is_removed = any(rules.tree.removed((family, victim)) for family in ("units", "buildings"))
        if victim not in _ancestors(rules) and not is_removed:
            yield ("weapon", "bonus", victim), unknown("unit or building", victim, _ancestors(rules))


@once_per_rulebook
def _ancestors(rules: GameRules) -> set[str]:
    return {name for family in ("units", "buildings") for line in rules.tree.lineages[family].values() for name in line}


@once_per_rulebook
def bonuses(rules: GameRules) -> Array:
    """[attacker, victim]: the factor on damage, by kind. Of a victim's ancestors, the nearest one named counts."""
    factors = np.ones((len(rules.kinds),) * 2)
    lineages = [rules.lineage(name) for name in rules.kinds]
    for row, kind in zip(factors, rules.kinds.values(), strict=True):
        if bonus := kind.weapon and kind.weapon.bonus:
            row[:] = [next((bonus[name] for name in lineage if name in bonus), 1.0) for lineage in lineages]
    return factors


@plugin.unit_sense
def reloading(weapons: Rows[Weapon], unit: int) -> ZeroOrMore:
    """Seconds until its weapon is ready."""
    return max(weapons[unit].cooldown, 0.0)


@plugin.unit_sense
def enemy_range(sights: Rows[Sight], bodies: Bodies, rules: Rows[WeaponRule], unit: int) -> ZeroOrMore:
    """The range of the weapon of the enemy that it sees."""
    return rules[bodies.identity[sights[unit].target_row].rule].range if sees_enemy(sights, bodies, unit) else 0.0


@helper
def must_wait_for_room(combat: CombatColumns, rule: int, row: int) -> bool:
    """Whether the array of events may be too small for a blow. If so, the kernel is to resume from `row`."""
    if lacks_room(combat.events, 1 + (combat.unit_index.contents.points if combat.weapons[rule].splash > 0 else 0)):
        combat.events.log.resume_from = row + 1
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
    clock, index, splash = combat.clock, combat.unit_index, combat.weapons[striker.rule].splash
    force = 1.0 + combat.rule.damage_spread * random_signed(clock.seed, clock.tick, luck, Chance.DAMAGE.value)
    if victim != NO_VICTIM:
        _wound(combat, striker, victim, force)
    if splash > 0:
        for band in bands(index, y - splash, y + splash):
            first, end = span(index, 0, band, x - splash, x + splash)
            for slot in range(first, end):
                unit = index.points[slot]
                nearness = 1.0 - length(unit.x - x, unit.y - y) / splash
                if nearness > 0 and unit.group != striker.team and unit.row != victim:
                    _wound(combat, striker, int(unit.row), force * nearness)


@helper
def _wound(combat: CombatColumns, striker: Striker, victim: int, force: float) -> None:
    life, kind = combat.health[victim], striker.rule // SIDES
    if life.present:
        damage = combat.weapons[striker.rule].damage * force * combat.bonuses[kind, life.rule // SIDES]
        damage = max(damage - combat.armor[life.rule].defense, damage * combat.rule.least_damage)
        life.incoming += damage
        combat.dealt[striker.team, kind] += damage
        life.attacker = striker.team
        if combat.events.log.is_on:
            _log_hit(combat, striker, victim, damage)


@helper
def _log_hit(combat: CombatColumns, striker: Striker, victim: int, damage: float) -> None:
    log, who, where = combat.events.log, combat.bodies.identity[victim], combat.bodies.position[victim]
    event, combat.last_hits[victim] = combat.events.rows[log.used], log.used
    event.what, event.id, event.row, event.kind, event.team = Happened.HIT.value, who.id, victim, who.kind, who.team
    event.x, event.y, event.damage = where.x, where.y, damage
    event.other_id, event.other_row = striker.id, striker.row
    event.other_kind, event.other_team = striker.rule // SIDES, striker.team
    log.used += 1


@kernel
def attack(
    weapons: Rows[Weapon], sights: Rows[Sight], combat: CombatColumns, ranged: Ranged, volley: Volley, ticks: Attacking
) -> int:
    """Have each weapon that is reloaded and in range strike its target, or count a shot for `Fly` to launch."""
    bodies = combat.bodies
    for i in range(first_row(combat.events), len(weapons)):
        weapon = weapons[i]
        if not weapon.present:
            continue
        if not weapon.commanded:
            weapon.target_row, weapon.target_id = sights[i].target_row, sights[i].target_id
        rule, target, who = combat.weapons[weapon.rule], weapon.target_row, bodies.identity[i]
        weapon.attacking = exists(bodies, target, weapon.target_id) and gap(bodies, i, target) <= rule.range
        while weapon.attacking and weapon.cooldown < _DUE:
            if ranged[weapon.rule]:
                weapon.shots += 1
                volley[0] += 1
            elif must_wait_for_room(combat, weapon.rule, i):
                return NO_ROOM
            else:
                there = bodies.position[target]
                strike(combat, Striker(weapon.rule, who.team, i, who.id), who.id, target, there.x, there.y)
            weapon.cooldown += rule.reload
        # While it attacks, the timer carries its remainder, so that the rate is exact whatever the tick.
        weapon.cooldown -= combat.clock.dt
        if weapon.attacking:
            ticks[who.team, who.kind] += 1
        else:
            weapon.cooldown = max(weapon.cooldown, 0.0)
    return 0


@plugin.processor()
class Attack(System):
    kernels = (attack,)

    def adopt_rules(self, rules: GameRules) -> None:
        world = self.world
        world.provide(Bonuses, bonuses(rules))
        world.provide(Volley, np.zeros(1, np.int64))
        world.provide(Ranged, world.get(Kinds).spread(np.array([kind.is_ranged for kind in rules.kinds.values()])))

    def run_python(self, count: int) -> None:
        resume(self.world, attack)
