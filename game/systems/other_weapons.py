"""The `weapons` that a unit or building has beside its main one. They share its target, and each reloads alone."""

import numpy as np

from ...engine.ecs import Record, Rows, System, World, blank, kernel
from ..model.rules import GameRules
from .blows import first_row
from .events import NO_ROOM, resume
from .plugin import Plugin
from .projectiles import LaunchColumns, add_flight_rows, launch_shots
from .tallies import Attacking
from .versus import NO_WEAPON
from .weapon_rules import MOST_OTHER_WEAPONS, OtherWeaponsRule
from .weapons import Armory, Weapon, WeaponTurn, operate

plugin = Plugin()
plugin.stats()(OtherWeaponsRule)

_LUCK_STRIDE = 2**32  # past every id, so that no two weapons of a unit draw the same spread


class OtherWeapon(Record):
    """Each row of entities has `MOST_OTHER_WEAPONS` of these."""

    owner: int  # the id of the entity whose state this is, since rows are reused
    rule: int
    cooldown: float
    attacking: bool
    shots: int


@kernel
def attack_with_others(weapons: Rows[Weapon], others: Rows[OtherWeapon], armory: Armory, ticks: Attacking) -> int:
    """Have each weapon after a main one strike or count a shot, as `attack` does."""
    combat = armory.combat
    start, info = first_row(combat.events), combat.arsenal.info
    for i in range(start // MOST_OTHER_WEAPONS, len(weapons)):
        main, who, position = weapons[i], combat.bodies.identity[i], i * MOST_OTHER_WEAPONS
        rule = info[main.rule].next_weapon if main.present else NO_WEAPON
        while rule != NO_WEAPON:
            held = others[position]
            if held.owner != who.id:
                held.owner, held.cooldown = who.id, 0.0
            held.rule = rule
            luck = who.id + rule * _LUCK_STRIDE
            if position >= start and operate(held, i, main, armory, luck, position) == WeaponTurn.NO_ROOM:
                return NO_ROOM
            if held.attacking and not main.attacking:
                main.attacking = True
                ticks[who.team, who.kind] += 1
            rule, position = info[rule].next_weapon, position + 1
    return 0


@kernel
def launch_others(weapons: Rows[Weapon], others: Rows[OtherWeapon], columns: LaunchColumns) -> int:
    """Put their shots in the air, and return how many there was no room for."""
    slot, left = 0, 0
    for i in range(len(weapons)):
        for position in range(i * MOST_OTHER_WEAPONS, (i + weapons[i].attacking) * MOST_OTHER_WEAPONS):
            slot = launch_shots(others[position], i, weapons[i], columns, slot)
            left += others[position].shots
    return left


@plugin.processor()
class AttackWithOthers(System):
    kernels = (attack_with_others, launch_others)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._is_needed = False
        world.provide(OtherWeapon, blank(OtherWeapon, 0), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        self._is_needed = any(kind.weapons for kind in rules.kinds.values())

    def make_room(self, capacity: int) -> None:
        old = self.world[OtherWeapon]
        if self._is_needed and (missing := capacity * MOST_OTHER_WEAPONS - len(old)) > 0:
            self.world.provide(OtherWeapon, np.concatenate([old, blank(OtherWeapon, missing)]))

    def is_needed(self) -> bool:
        return self._is_needed

    def run_python(self, count: int) -> None:
        if count == NO_ROOM:
            resume(self.world, attack_with_others)
        else:
            add_flight_rows(self.world, count)
            self.world.call(launch_others)
