"""A weapon strikes its target, or looses a projectile at it, whenever it is reloaded and the target is in range."""

from typing import NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Clock, Rows, helper, kernel, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import length
from ...engine.space.neighbors import bands, span
from ..model.quantities import SIDES, Amount, Distance, Factor, Interval, Share
from .components import Bodies, Chance, exists, gap
from .health import Health, HealthRule
from .sight import Sight
from .system import System, Trait
from .tallies import Attacking, Dealt
from .unit_index import UnitIndex

_DUE = 1e-9  # seconds; rounding must not put off a blow by a whole tick

Volley = NewType("Volley", Array)
"""Holds one number: the projectiles that weapons have loosed this tick."""
Ranged = NewType("Ranged", Array)
"""For each row of the stat tables, whether the weapon has a projectile."""
Bonuses = NewType("Bonuses", Array)
"""[attacker, victim]: the factor on damage, by kind."""
NO_VICTIM = -1


class CombatRule(Rule):
    least_damage: Share = Field(description="The share of a blow that gets through any defense.")
    damage_spread: Share = Field(description="A blow's damage varies by up to this share, either way.")


class WeaponRule(Rule):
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


class Weapon(Trait, key="weapon", rule=WeaponRule):
    cooldown: float  # seconds
    commanded: bool  # whether a behavior picks the target; if not, it attacks what it sees
    target: int  # row
    target_id: int  # or 0 to hold fire
    attacking: bool
    shots: int  # projectiles loosed this tick, and not yet in the air


class CombatColumns(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    armor: Rows[HealthRule]
    weapons: Rows[WeaponRule]
    bonuses: Bonuses
    crowd: UnitIndex
    combat: CombatRule
    clock: Clock
    dealt: Dealt


@helper
def strike(blows: CombatColumns, rule: int, team: int, source_id: int, victim: int, x: float, y: float) -> None:
    """Land a blow of the weapon in row `rule` of the stat tables at a point, on a victim or on bare ground."""
    clock, crowd, splash = blows.clock, blows.crowd, blows.weapons[rule].splash
    force = 1.0 + blows.combat.damage_spread * random_signed(clock.seed, clock.tick, source_id, Chance.DAMAGE.value)
    if victim != NO_VICTIM:
        _wound(blows, rule, team, victim, force)
    if splash > 0:
        for band in bands(crowd, y - splash, y + splash):
            first, end = span(crowd, 0, band, x - splash, x + splash)
            for slot in range(first, end):
                unit = crowd.points[slot]
                nearness = 1.0 - length(unit.x - x, unit.y - y) / splash
                if nearness > 0 and unit.group != team and unit.row != victim:
                    _wound(blows, rule, team, int(unit.row), force * nearness)


@helper
def _wound(blows: CombatColumns, rule: int, team: int, victim: int, force: float) -> None:
    life = blows.health[victim]
    if life.present:
        damage = blows.weapons[rule].damage * force * blows.bonuses[rule // SIDES, life.rule // SIDES]
        damage = max(damage - blows.armor[life.rule].defense, damage * blows.combat.least_damage)
        life.incoming += damage
        blows.dealt[team, rule // SIDES] += damage
        life.attacker = team


@kernel
def attack(
    weapons: Rows[Weapon],
    sights: Rows[Sight],
    blows: CombatColumns,
    ranged: Ranged,
    volley: Volley,
    attacking: Attacking,
) -> None:
    bodies = blows.bodies
    volley[0] = 0
    for i in range(len(weapons)):
        weapon = weapons[i]
        if not weapon.present:
            continue
        if not weapon.commanded:
            weapon.target, weapon.target_id = sights[i].target, sights[i].target_id
        rule = blows.weapons[weapon.rule]
        weapon.attacking = (
            exists(bodies, weapon.target, weapon.target_id) and gap(bodies, i, weapon.target) <= rule.range
        )
        while weapon.attacking and weapon.cooldown < _DUE:
            weapon.cooldown += rule.reload
            if ranged[weapon.rule]:
                weapon.shots += 1
                volley[0] += 1
            else:
                who, there = bodies.identity[i], bodies.position[weapon.target]
                strike(blows, weapon.rule, who.team, who.id, weapon.target, there.x, there.y)
        # While it attacks, the timer carries its remainder, so that the rate is exact whatever the tick.
        weapon.cooldown -= blows.clock.dt
        if weapon.attacking:
            attacking[bodies.identity[i].team, bodies.identity[i].kind] += 1
        else:
            weapon.cooldown = max(weapon.cooldown, 0.0)


class Attack(System):
    traits = (Weapon,)
    kernels = (attack,)

    def adopt_rules(self) -> None:
        world = self.world
        world.provide_rule(world.rules.rules.combat)
        world.provide(Bonuses, world.rules.bonuses)
        world.provide(Volley, np.zeros(1, np.int64))
        world.provide(Ranged, world.by_kind(np.array([kind.is_ranged for kind in world.kinds.values()])))
