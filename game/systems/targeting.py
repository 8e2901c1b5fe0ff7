"""Picking the enemy to watch, for those whose weapons cannot hit everything, prefer something or have a least range."""

from typing import NamedTuple

import numpy as np

from ...engine.ecs import Clock, Kinds, Rows, System, helper, kernel
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import bands, span
from ..model.rules import CadenceRule, GameRules, once_per_rulebook
from .area_limit import AreaLimit, affordable
from .components import gap, takes_sides
from .health import Health
from .plugin import Plugin
from .sight import (
    Selective,
    Sight,
    SightColumns,
    SightRule,
    has_lost_target,
    index_neutrals_too,
    index_targets,
    is_hostile_layer,
    is_time_to_look,
    is_visible,
)
from .versus import NO_WEAPON, Arsenal, is_too_close, versus
from .weapon_rules import weapons_of
from .weapons import Weapon

plugin = Plugin()

_IGNORED = -1
# What makes a target better. Each outweighs all that come after it, and then the nearer wins.
_STRIKABLE, _PREFERENCE, _UNIT = 2**62, 2, 1


class TargetingColumns(NamedTuple):
    field: SightColumns
    sights: Rows[Sight]
    rules: Rows[SightRule]
    weapons: Rows[Weapon]
    arsenal: Arsenal
    limit: AreaLimit


@kernel
def pick_targets(
    columns: TargetingColumns, selective: Selective, health: Rows[Health], clock: Clock, cadence: CadenceRule
) -> bool:
    """Find each selective watcher the best visible enemy, at the times at which `look` finds others the nearest."""
    all_look, is_indexed = is_time_to_look(clock, cadence), False
    for i in range(len(columns.sights)):
        sight = columns.sights[i]
        if sight.present and selective[sight.rule] and (all_look or has_lost_target(sight, columns.field.bodies)):
            if not is_indexed and not index_targets(columns.field, health):
                return True
            is_indexed = True
            sight.target_row, sight.target_id = _best_enemy(columns, i, columns.rules[sight.rule].sight or 0.0)
    return False


@helper
def _best_enemy(columns: TargetingColumns, i: int, reach: float) -> tuple[int, int]:
    """Its row and id, or zeros."""
    field, found, best = columns.field, (0, 0), 0
    index, team, here = field.targets, field.bodies.identity[i].team, field.bodies.position[i]
    for layer in range(2 * field.groups):
        if is_hostile_layer(field, team, layer):
            reach = affordable(columns.limit, index, here.x, here.y, reach, 1.0, layer)
    nearest = reach * reach
    for layer in range(2 * field.groups if takes_sides(field.bodies, i) else 0):
        for band in bands(index, here.y - reach, here.y + reach) if is_hostile_layer(field, team, layer) else range(0):
            first, end = span(index, layer, band, here.x - reach, here.x + reach)
            for slot in range(first, end):
                point = index.points[slot]
                squared = squared_length(point.x - here.x, point.y - here.y)
                rank = _rank(columns, i, int(point.row)) if squared < reach * reach else _IGNORED
                is_better = rank > best or (rank == best and squared < nearest)
                if is_better and is_visible(field, here.x, here.y, point.x, point.y):
                    found, best, nearest = (int(point.row), field.bodies.identity[point.row].id), rank, squared
    return found


@helper
def _rank(columns: TargetingColumns, i: int, enemy: int) -> int:
    """How good a target an enemy is for the weapon that suits it best."""
    arsenal, bodies = columns.arsenal, columns.field.bodies
    who, weapon, best, distance = bodies.identity[enemy], columns.sights[i].rule, _IGNORED, gap(bodies, i, enemy)
    while weapon != NO_WEAPON:
        matchup, rule = versus(arsenal, weapon, who.rule), arsenal.rules[weapon]
        if matchup.can_hit:
            # A building, or a unit that holds its place, will not walk into range.
            is_strikable = not is_too_close(rule, distance) and (columns.weapons[i].commanded or distance <= rule.range)
            best = max(best, _STRIKABLE * is_strikable + _PREFERENCE * matchup.preference + _UNIT * who.is_unit)
        weapon = arsenal.info[weapon].next_weapon
    return best


@once_per_rulebook
def _selective_kinds(rules: GameRules) -> list[bool]:
    return [any(weapon.is_selective for weapon in weapons_of(kind).values()) for kind in rules.kinds.values()]


@plugin.processor()
class PickTargets(System):
    kernels = (pick_targets,)

    def adopt_rules(self, rules: GameRules) -> None:
        self.world.provide(Selective, self.world.get(Kinds).spread(np.array(_selective_kinds(rules))))

    def is_needed(self) -> bool:
        return any(_selective_kinds(self.world.get(GameRules)))

    def run_python(self, count: int) -> None:
        index_neutrals_too(self.world, pick_targets)
