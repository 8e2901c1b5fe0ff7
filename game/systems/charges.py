"""Whether a party that charges one enemy would live to kill it, as far as their weapons and speeds tell."""

from typing import NamedTuple

from ...engine.ecs import Rows, helper
from .blows import CombatColumns, damage_against
from .components import gap, radius_of
from .movement import MotionRule
from .versus import NO_WEAPON, versus


class ChargeColumns(NamedTuple):
    combat: CombatColumns
    motion_rules: Rows[MotionRule]


class Charge(NamedTuple):
    """Sums over a party."""

    units: int
    rate: float  # the hit points that the enemy loses in a second, once they are all in range
    lasting: float  # seconds that the enemy needs to kill them, one after another
    approach: float  # seconds that they are under its fire on their way into range
    splashed: float  # how many of their like would be caught by each of its blows, if they stood close


class Attack(NamedTuple):
    """All of one entity's weapons that can hit another."""

    rate: float  # hit points a second
    range: float  # the longest
    splash: float  # the widest


_FOREVER = 1e6  # seconds


@helper
def no_charge() -> Charge:
    return Charge(0, 0.0, 0.0, 0.0, 0.0)


@helper
def attack_on(combat: CombatColumns, striker: int, victim: int) -> Attack:
    weapon, rule = combat.bodies.identity[striker].rule, combat.bodies.identity[victim].rule
    rate = reach = splash = 0.0
    while weapon != NO_WEAPON:
        stats = combat.arsenal.rules[weapon]
        if stats.reload > 0 and versus(combat.arsenal, weapon, rule).can_hit:
            rate += damage_against(combat, weapon, rule, 1.0) / stats.reload
            reach, splash = max(reach, stats.range), max(splash, stats.splash)
        weapon = combat.arsenal.info[weapon].next_weapon
    return Attack(rate, reach, splash)


@helper
def can_outrun_fire(columns: ChargeColumns, unit: int, enemy: int) -> bool:
    """Whether a unit has the choice of charging or leaving: the enemy outranges it, and is too slow to follow."""
    identity, speeds = columns.combat.bodies.identity, columns.motion_rules
    if speeds[identity[enemy].rule].speed >= speeds[identity[unit].rule].speed:
        return False
    own = attack_on(columns.combat, unit, enemy)
    return own.rate > 0 and attack_on(columns.combat, enemy, unit).range > own.range


@helper
def joined_by(columns: ChargeColumns, charge: Charge, unit: int, enemy: int) -> Charge:
    """A charge with one more unit, unless that cannot hurt the enemy."""
    combat = columns.combat
    own, fire = attack_on(combat, unit, enemy), attack_on(combat, enemy, unit)
    speed = columns.motion_rules[combat.bodies.identity[unit].rule].speed
    if own.rate == 0 or speed == 0:
        return charge
    is_mortal = fire.rate > 0 and combat.health[unit].present
    lasting = combat.health[unit].current / fire.rate if is_mortal else _FOREVER
    approach = max(min(gap(combat.bodies, unit, enemy), fire.range) - own.range, 0.0) / speed
    # Splash fades to its edge, so it does as much as full damage would over a third of its disc: about splash squared.
    splashed = (fire.splash / max(2 * radius_of(combat.bodies, unit), 1.0)) ** 2
    sums = charge.rate + own.rate, charge.lasting + lasting, charge.approach + approach, charge.splashed + splashed
    return Charge(charge.units + 1, *sums)


@helper
def is_hopeless(columns: ChargeColumns, charge: Charge, enemy: int) -> bool:
    """The party dwindles at an even rate, and those that are left strike from the end of the approach."""
    if charge.units == 0:
        return True
    others, crowd = charge.units - 1, charge.splashed / charge.units
    lasting = charge.lasting / (1 + (others * crowd / (others + crowd) if others > 0 else 0.0))
    striking = lasting - charge.approach / charge.units
    if striking <= 0:
        return True
    mean_share = (striking / lasting + 1 / charge.units) / 2
    return charge.rate * mean_share * striking < columns.combat.health[enemy].current
