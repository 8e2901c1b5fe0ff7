"""Picking the enemy to watch, wherever the nearest dangerous unit is the wrong one or there is none."""

import math
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Clock, Kinds, Rows, System, helper, kernel, ticks_in
from ...engine.space.neighbors import Neighbors, bands, layer_span, span
from ..maps.path_maps import PathMaps
from ..model.kinds import KindRule
from ..model.rules import GameRules, once_per_rulebook
from .approach import ChaseRule, has_way_to, straight_approach
from .area_limit import AreaLimit, affordable
from .components import exists, gap, half_side, radius_of, takes_sides
from .lines_of_fire import has_clear_line
from .plugin import Plugin
from .provocation import Provocation
from .sight import NO_ROW, Dangerous, Lookers, Selective, Sight, SightColumns, SightRule, group_of, is_dangerous, watch
from .versus import NO_WEAPON, Arsenal, bonus_against, is_too_close, versus, weapon_for
from .weapon_rules import weapons_of
from .weapons import Weapon

plugin = Plugin()
plugin.settings("chase")(ChaseRule)

_IGNORED = -1
_HANDFUL = 8  # targets in a layer, which are looked at one by one
_FEW = 64  # targets, which need no limit on the search for them
# What makes a target better. Each outweighs all that come after it, and then the nearer wins.
_VULNERABLE, _STRIKABLE, _PREFERENCE, _DANGEROUS, _UNIT = 2**61, 2**60, 4, 2, 1


class TargetingColumns(NamedTuple):
    field: SightColumns
    sights: Rows[Sight]
    rules: Rows[SightRule]
    weapons: Rows[Weapon]
    provocations: Rows[Provocation]
    arsenal: Arsenal
    maps: PathMaps
    limit: AreaLimit
    clock: Clock


class Candidate(NamedTuple):
    row: int
    rank: int
    distance: float


@kernel
def pick_targets(columns: TargetingColumns, lookers: Lookers, selective: Selective, chase: ChaseRule) -> None:
    """Give each that has just looked the best enemy in sight, or else the one that provoked it."""
    field, tick = columns.field, columns.clock.tick
    for number in range(lookers.size.used):
        i = lookers.rows[number]
        sight, seen = columns.sights[i], columns.sights[i].target_row
        has_rivals = selective[sight.rule]
        if sight.target_id != 0:
            distance = gap(field.bodies, i, seen)
            rank = _rank(columns, i, seen, distance)
            has_rivals = rank < _VULNERABLE or not _can_get_at(columns, i, seen, distance)
            if rank >= _VULNERABLE + _STRIKABLE and not has_rivals:
                continue
        if sight.is_provoked or has_rivals or field.others.contents.points > 0:
            best = _best_enemy(columns, i, has_rivals)
            watch(sight, field.bodies, best.row)
            if best.row != NO_ROW and sight.is_provoked and best.row == columns.provocations[i].by_row:
                sight.is_behind_rock = not has_clear_line(field.grid, field.bodies, i, best.row)
            if best.row != NO_ROW and sight.baffled_until > tick:  # it does not leave this one to try again
                sight.baffled_until = tick + ticks_in(columns.clock, chase.retry)


@helper
def _best_enemy(columns: TargetingColumns, i: int, has_rivals: bool) -> Candidate:
    """Unless it `has_rivals`, the unit that `look` found is the best of the dangerous units in sight."""
    field, sight, provocation = columns.field, columns.sights[i], columns.provocations[i]
    best, who = Candidate(NO_ROW, _IGNORED, -math.inf), field.bodies.identity[i]
    if not takes_sides(field.bodies, i):
        return best
    if sight.target_id != 0 and not has_rivals:
        distance = gap(field.bodies, i, sight.target_row)
        best = Candidate(sight.target_row, _rank(columns, i, sight.target_row, distance), distance)
    for part in range(0 if has_rivals else 1, 2):
        index = field.others if part else field.targets
        for layer in range(field.groups):
            if layer != group_of(field, who.team) and _may_see_any(columns, i, index, layer):
                best = _best_in_layer(columns, i, index, layer, best)
    if sight.is_provoked and exists(field.bodies, provocation.by_row, provocation.by_id):
        attacker = provocation.by_row
        distance, rule = gap(field.bodies, i, attacker), field.bodies.identity[attacker].rule
        found = Candidate(attacker, _rank(columns, i, attacker, distance), distance)
        is_target = field.health[attacker].present and not field.hidden[rule]
        if is_target and _is_better(found, best) and _can_get_at(columns, i, attacker, distance):
            best = found
    return best


@helper
def _may_see_any(columns: TargetingColumns, i: int, index: Neighbors, layer: int) -> bool:
    """Most layers hold only a castle or two, far away. Looking at each is quicker than a search."""
    first, end = layer_span(index, layer)
    if end - first > _HANDFUL or index.contents.points >= _FEW:
        return end > first
    bodies, here, is_near = columns.field.bodies, columns.field.bodies.position[i], False
    around = (columns.rules[columns.sights[i].rule].sight or 0.0) + radius_of(bodies, i) + half_side(bodies, i)
    for slot in range(first, end):
        point = index.points[slot]
        is_near |= max(abs(point.x - here.x), abs(point.y - here.y)) < around + point.radius
    return is_near


@helper
def _best_in_layer(columns: TargetingColumns, i: int, index: Neighbors, layer: int, best: Candidate) -> Candidate:
    bodies, here = columns.field.bodies, columns.field.bodies.position[i]
    sight = columns.rules[columns.sights[i].rule].sight or 0.0
    reach = (
        sight if index.contents.points < _FEW else affordable(columns.limit, index, here.x, here.y, sight, 1.0, layer)
    )
    around = reach + radius_of(bodies, i) + half_side(bodies, i)
    for band in bands(index, here.y - around - index.contents.widest, here.y + around + index.contents.widest):
        left, right = here.x - around - index.contents.widest, here.x + around + index.contents.widest
        first, end = span(index, layer, band, left, right)
        for slot in range(first, end):
            point = index.points[slot]
            if max(abs(point.x - here.x), abs(point.y - here.y)) >= around + point.radius:
                continue
            row = int(np.int64(point.row))  # the width of `Candidate.row`
            distance = gap(bodies, i, row)
            found = Candidate(row, _rank(columns, i, row, distance) if distance < reach else _IGNORED, distance)
            if _is_better(found, best) and has_clear_line(columns.field.grid, bodies, i, row):
                if _can_get_at(columns, i, row, distance):
                    best = found
    return best


@helper
def _is_better(one: Candidate, other: Candidate) -> bool:
    return one.rank > other.rank or (one.rank == other.rank and one.distance < other.distance)


@helper
def _rank(columns: TargetingColumns, i: int, enemy: int, distance: float) -> int:
    """How good a target an enemy is for the weapon that suits it best."""
    arsenal, who = columns.arsenal, columns.field.bodies.identity[enemy]
    weapon, best = columns.sights[i].rule, _IGNORED
    # A building, or a unit that holds its place, will not walk into range.
    is_anywhere_near = columns.weapons[i].commanded or not columns.weapons[i].present
    while weapon != NO_WEAPON:
        matchup, rule = versus(arsenal, weapon, who.rule), arsenal.rules[weapon]
        if matchup.can_hit:
            is_vulnerable = matchup.resist * bonus_against(arsenal, weapon, who.rule) > 0
            is_strikable = not is_too_close(rule, distance) and (is_anywhere_near or distance <= rule.range)
            best = max(best, _VULNERABLE * is_vulnerable + _STRIKABLE * is_strikable + _PREFERENCE * matchup.preference)
        weapon = arsenal.info[weapon].next_weapon
    return best if best == _IGNORED else best + _DANGEROUS * is_dangerous(columns.field, enemy) + _UNIT * who.is_unit


@helper
def _can_get_at(columns: TargetingColumns, i: int, enemy: int, distance: float) -> bool:
    """Whether a unit could bring an enemy into range. What has no weapon or cannot walk watches any enemy."""
    bodies, sight = columns.field.bodies, columns.sights[i]
    if not (bodies.identity[i].is_unit and columns.weapons[i].present):
        return True
    if sight.baffled_until <= columns.clock.tick and has_way_to(columns.maps, bodies, i, enemy):
        return True
    reach = columns.arsenal.rules[weapon_for(columns.arsenal, sight.rule, bodies.identity[enemy].rule, distance)].range
    return straight_approach(columns.maps, bodies, i, enemy, reach)[0] or (
        distance <= reach and has_clear_line(columns.field.grid, bodies, i, enemy)
    )


@once_per_rulebook
def _selective_kinds(rules: GameRules) -> list[bool]:
    return [any(weapon.is_selective for weapon in weapons_of(kind).values()) for kind in rules.kinds.values()]


def _can_harm(kind: KindRule) -> bool:
    return bool(kind.weapon) or any(row.damage and row.to != "self" for row in kind.triggers.values())


@plugin.processor()
class PickTargets(System):
    kernels = (pick_targets,)

    def adopt_rules(self, rules: GameRules) -> None:
        kinds = self.world.get(Kinds)
        self.world.provide(Selective, kinds.spread(np.array(_selective_kinds(rules))))
        self.world.provide(Dangerous, kinds.spread(np.array([_can_harm(kind) for kind in rules.kinds.values()])))
