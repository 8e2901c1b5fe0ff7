"""A weapon strikes its target, or looses a projectile at it, whenever it is reloaded and the target is in range."""

from enum import IntEnum
from typing import Annotated, NamedTuple, NewType, Protocol

import numpy as np

from ...engine.ai.senses import ZeroOrMore
from ...engine.ecs import Array, Kinds, Rows, System, Trait, blank, helper, kernel
from ..model.quantities import TILE
from ..model.rules import GameRules
from .blows import NO_VICTIM, CombatColumns, CombatRule, Striker, first_row, must_wait_for_room, strike
from .components import Bodies, exists, gap, nearest_edge
from .events import NO_ROOM, resume
from .lines_of_fire import has_clear_line
from .overkill import Expectations, expect, is_doomed, other_victim
from .plugin import Plugin
from .sight import Sight, SightRule, sees_enemy
from .tallies import Attacking
from .versus import BonusTerm, Versus, VictimStarts, WeaponInfo, kind_victims, reaches, weapon_info
from .weapon_rules import WeaponRule, weapon_entries, weapon_faults

plugin = Plugin()
plugin.settings("combat")(CombatRule)
plugin.check(weapon_faults)

_DUE = 1e-9  # seconds; rounding must not put off a blow by a whole tick

Volley = NewType("Volley", Array)
"""Holds one number: the projectiles that main weapons have loosed, and that are not yet in the air."""


class WeaponTurn(IntEnum):
    """What has come of a weapon's tick."""

    DONE = 0
    HELD = 1  # its target is doomed, so it has kept its shot
    NO_ROOM = 2  # in the events, for its blow


class Armory(NamedTuple):
    combat: CombatColumns
    expected: Expectations


class WeaponState(Protocol):
    """What a main weapon and any other have in common."""

    rule: int  # a row of the arsenal
    cooldown: float
    attacking: bool
    shots: int


@plugin.trait("weapon", WeaponRule)
class Weapon(Trait):
    cooldown: Annotated[float, "Seconds until it is reloaded."]
    commanded: Annotated[bool, "Whether a behavior picks its target. If not, it attacks what it sees."]
    target_row: Annotated[int, "The row of its target. It is no entity, and holds only while `target_id` is not 0."]
    target_id: Annotated[int, "The id of its target, or 0 to hold fire. `Match.entity` turns it into an entity."]
    attacking: Annotated[bool, "Whether its target was in range in the last `Attack`."]
    shots: Annotated[int, "Projectiles that it has loosed in this tick, and that are not yet in the air."]


@plugin.unit_sense
def reloading(weapons: Rows[Weapon], unit: int) -> ZeroOrMore:
    """Seconds until its weapon is ready."""
    return max(weapons[unit].cooldown, 0.0)


@plugin.unit_sense
def enemy_range(sights: Rows[Sight], bodies: Bodies, rules: Rows[WeaponRule], unit: int) -> ZeroOrMore:
    """The range of the weapon of the enemy that it sees."""
    return rules[bodies.identity[sights[unit].target_row].rule].range if sees_enemy(sights, bodies, unit) else 0.0


@helper
def operate(held: WeaponState, owner: int, main: Weapon, armory: Armory, luck: int, position: int) -> int:
    """Play a tick of a weapon against the target of `main`, and return a `WeaponTurn`."""
    combat, was_attacking = armory.combat, held.attacking
    bodies, target, who = combat.bodies, main.target_row, combat.bodies.identity[owner]
    held.attacking = exists(bodies, target, main.target_id) and reaches(
        combat.arsenal, held.rule, bodies.identity[target].rule, gap(bodies, owner, target)
    )
    if held.attacking and (held.cooldown < _DUE or not was_attacking):  # tracing it while reloading would gain nothing
        held.attacking = has_clear_line(combat.grid, bodies, owner, target)
    while held.attacking and held.cooldown < _DUE:
        is_ranged = combat.arsenal.info[held.rule].is_ranged
        if not is_ranged and must_wait_for_room(combat, held.rule, position):
            return WeaponTurn.NO_ROOM.value
        if is_ranged or combat.arsenal.rules[held.rule].range > TILE:
            if is_doomed(armory.expected, combat, who.team, target):
                return WeaponTurn.HELD.value
            expect(armory.expected, combat, held.rule, who.team, target)
        if is_ranged:
            held.shots += 1
        else:
            x, y = nearest_edge(bodies, target, bodies.position[owner].x, bodies.position[owner].y)
            strike(combat, Striker(held.rule, who.kind, who.team, owner, who.id), luck, target, x, y)
        held.cooldown += combat.arsenal.rules[held.rule].reload
    # While it attacks, the timer carries its remainder, so that the rate is exact whatever the tick.
    held.cooldown -= combat.clock.dt
    if not held.attacking:
        held.cooldown = max(held.cooldown, 0.0)
    return WeaponTurn.DONE.value


@kernel
def attack(
    weapons: Rows[Weapon], sights: Rows[Sight], rules: Rows[SightRule], armory: Armory, volley: Volley, ticks: Attacking
) -> int:
    """Have each main weapon that is reloaded and in range strike its target, or count a shot for `Fly` to launch."""
    combat = armory.combat
    for i in range(first_row(combat.events), len(weapons)):
        weapon, who = weapons[i], combat.bodies.identity[i]
        if not weapon.present:
            continue
        if not weapon.commanded:
            weapon.target_row, weapon.target_id = sights[i].target_row, sights[i].target_id
        for _ in range(2):  # the second time, against one that is not doomed
            turn = operate(weapon, i, weapon, armory, who.id, i)
            if turn == WeaponTurn.NO_ROOM:
                return NO_ROOM
            if turn == WeaponTurn.DONE or weapon.shots > 0:
                break
            other = other_victim(armory.expected, combat, weapon.rule, i, rules[weapon.rule].sight or 0.0)
            if other == NO_VICTIM:
                break
            weapon.target_row, weapon.target_id = other, combat.bodies.identity[other].id
        if weapon.attacking:
            volley[0] += weapon.shots
            ticks[who.team, who.kind] += 1
    return 0


@plugin.processor()
class Attack(System):
    kernels = (attack,)

    def adopt_rules(self, rules: GameRules) -> None:
        world, kinds = self.world, self.world.get(Kinds)
        if len(entries := weapon_entries(rules)) > len(kinds):
            world.provide(WeaponRule, kinds.stats(WeaponRule, [entry.rule for entry in entries]))
        victims = kind_victims(rules)
        world.provide(WeaponInfo, kinds.register(weapon_info(rules)))
        world.provide(Versus, victims.reshape(-1))
        world.provide(VictimStarts, kinds.spread(np.arange(0, victims.size, victims.shape[1])))
        world.provide(BonusTerm, blank(BonusTerm, 0))
        world.provide(Volley, np.zeros(1, np.int64))

    def run_python(self, count: int) -> None:
        resume(self.world, attack)
