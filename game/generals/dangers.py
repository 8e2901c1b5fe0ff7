"""What a party would meet on its way to each site: towers, and forces that have beaten one of the general's squads."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, Rows, World, blank, helper
from ...engine.space.grid import center_of, grid_of, length, squared_length
from ..model.rules import GameRules
from ..systems.components import are_allied
from ..systems.picture import as_it_is, is_foggy, sighting, sightings
from ..systems.squads import FormationRule
from .duels import Duels, can_get_in_range, duel_of, provide_duels, tower_worth
from .plans import NO_SITE, GeneralColumns, has_foothold, site_squad, site_squad_row
from .site_ways import SiteWays, next_point, provide_ways, way_between

_MOST_DANGERS = 256

OwnSoldiers = NewType("OwnSoldiers", Array)
"""Scratch space: a count for each kind of unit."""


class Danger(Record):
    x: float
    y: float
    reach: float
    soldiers: float  # that it is worth
    is_tower: bool
    is_met: bool  # on the way that is being followed


class DangerColumns(NamedTuple):
    found: Rows[Danger]  # scratch space
    duels: Duels
    soldiers: OwnSoldiers
    ways: SiteWays
    formation: FormationRule


@helper
def weigh_dangers(columns: GeneralColumns, dangers: DangerColumns, team: int) -> int:
    """Set each site's `towers` and `blockers`, for a party from the team's idle units. Return the dangers' number."""
    origin = columns.plans[team].idle_site
    count = _list_towers(columns, dangers, team, _list_setbacks(columns, dangers, team)) if origin != NO_SITE else 0
    for number in range(len(columns.sites)):
        site, opposition = columns.sites[number], columns.oppositions[site_squad_row(columns, number, team)]
        site.towers, site.blockers = 0.0, 0
        is_held = has_foothold(columns, number, team)
        matters = _has_towers(dangers, count) or (count > 0 and not is_held)
        if matters:
            _mark_dangers(columns, dangers, count, origin, number, team)
            site.blockers = opposition.beaten_by
        for place in range(count if matters else 0):
            danger = dangers.found[place]
            if danger.is_met and danger.is_tower:
                site.towers += danger.soldiers
            elif danger.is_met:  # two squads may remember one force
                site.blockers = max(site.blockers, int(danger.soldiers))
        opposition.towers = 0.0 if is_held else site.towers
    return count


@helper
def hold_back_outposts(columns: GeneralColumns, dangers: DangerColumns, count: int, team: int) -> None:
    """Keep idle units out of a raid if they stand apart from the rest, and their own way has too many towers."""
    plans = columns.plans[team]
    for origin in range(len(columns.sites)):
        row, towers = site_squad_row(columns, origin, team), 0.0
        spare = columns.armies.squads[row].spare
        if _has_towers(dangers, count) and spare > 0 and plans.mine != NO_SITE and origin != plans.idle_site:
            _mark_dangers(columns, dangers, count, origin, plans.mine, team)
            for place in range(count):
                danger = dangers.found[place]
                towers += danger.soldiers * (danger.is_met and danger.is_tower)
        columns.oppositions[row].sits_out = towers > max(spare, columns.sites[plans.mine].towers) if towers else False


@helper
def _has_towers(dangers: DangerColumns, count: int) -> bool:
    return count > 0 and dangers.found[count - 1].is_tower  # they are listed last


@helper
def _list_setbacks(columns: GeneralColumns, dangers: DangerColumns, team: int) -> int:
    count = 0
    for site in range(len(columns.sites)):
        opposition = columns.oppositions[site_squad_row(columns, site, team)]
        if opposition.beaten_by > 0 and count < len(dangers.found):
            danger, count = dangers.found[count], count + 1
            danger.x, danger.y, danger.reach = opposition.beaten_x, opposition.beaten_y, dangers.formation.awareness
            danger.soldiers, danger.is_tower = opposition.beaten_by, False
    return count


@helper
def _list_towers(columns: GeneralColumns, dangers: DangerColumns, team: int, first: int) -> int:
    """Add the hostile towers that the team knows of to the dangers, and return how many there are in all."""
    picture, reaches, count = columns.picture, dangers.duels.reaches, first
    identity = columns.bodies.identity
    respect = 1 + columns.tactics[team].escalation * columns.plans[team].repulses
    for number in sightings(picture, team):
        if not is_foggy(picture) and (identity[number].is_unit or identity[number].id == 0):
            continue  # most rows, and cheaper to tell than by a sighting
        seen = sighting(picture, team, number)
        is_tower = seen.id != 0 and seen.kind >= len(dangers.soldiers) and reaches[seen.kind] > 0
        if is_tower and not are_allied(columns.bodies, team, seen.team):
            if count == first:
                _count_soldiers(columns, dangers.soldiers, team)
            if count < len(dangers.found):
                danger, count = dangers.found[count], count + 1
                danger.x, danger.y, danger.reach, danger.is_tower = seen.x, seen.y, reaches[seen.kind], True
                health = seen.health if (picture.health_rules[seen.rule].health or 0.0) > 0 else 1.0
                danger.soldiers = respect * tower_worth(dangers.duels, seen.kind, health, dangers.soldiers)
    return count


@helper
def _count_soldiers(columns: GeneralColumns, soldiers: OwnSoldiers, team: int) -> None:
    for kind in range(len(soldiers)):
        soldiers[kind] = 0.0
    for row in range(len(columns.bodies.identity)):
        if columns.bodies.identity[row].team == team and as_it_is(columns.picture, row).is_soldier:
            soldiers[columns.bodies.identity[row].kind] += 1


@helper
def find_strikers(columns: GeneralColumns, dangers: DangerColumns, team: int, is_cut_off: bool) -> int:
    """Mark the kinds that could strike the enemy castle. If that is cut off, return how many the team has of them."""
    plans, duels, maps, count = columns.plans[team], dangers.duels, dangers.ways.fields.maps, 0
    if is_cut_off:
        _count_soldiers(columns, dangers.soldiers, team)
    for unit in range(len(dangers.soldiers)):
        can_strike = plans.enemy_castle == NO_SITE
        can_strike = can_strike or duel_of(duels, columns.sites[plans.enemy_castle].kind, unit).dealt > 0
        if can_strike and is_cut_off:
            can_strike = can_get_in_range(maps, duels, unit, team, plans.home, plans.enemy_castle)
            count += int(dangers.soldiers[unit]) * can_strike
        duels.strikers[team, unit] = can_strike
    return count


@helper
def _mark_dangers(
    columns: GeneralColumns, dangers: DangerColumns, count: int, origin: int, site: int, team: int
) -> None:
    """Mark those that reach the ground where a party would stand at a site, or any point of its way there."""
    goal, spread = columns.sites[site], site_squad(columns, site, team).radius / 2
    for place in range(count):
        danger = dangers.found[place]
        danger.is_met = length(danger.x - goal.x, danger.y - goal.y) <= danger.reach + spread
    ways, way = dangers.ways, way_between(dangers.ways, origin, site, team)
    grid, cell, point = grid_of(ways.fields.maps.grids, ways.kept[way].path_map), int(ways.cells[way, 0]), 0
    while cell >= 0:
        x, y = center_of(grid, cell)
        for place in range(count):
            danger = dangers.found[place]
            danger.is_met |= squared_length(danger.x - x, danger.y - y) <= danger.reach * danger.reach
        cell, point = next_point(ways, way, point, cell), point + 1


def provide_dangers(world: World) -> None:
    provide_duels(world)
    provide_ways(world)
    world.provide(OwnSoldiers, np.zeros(len(world.get(GameRules).units)))
    world.provide(Danger, blank(Danger, _MOST_DANGERS))
