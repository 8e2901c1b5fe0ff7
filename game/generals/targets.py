"""Before it decides, a general surveys the field and picks its rival and the mine that is easiest to take."""

import math

from ...engine.ecs import helper, kernel, random_signed
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import count_groups
from ..systems.components import NOBODY, Chance, are_allied
from ..systems.orders import count_members
from ..systems.picture import NOT_KNOWN, Sighting, as_it_is, count_workers, known_army, memory_of, sighting, sightings
from ..systems.unit_index import UnitIndex
from .alarm import count_distant_attackers
from .allies import allied_attackers
from .assaults import is_cut_off
from .dangers import DangerColumns, find_strikers, hold_back_outposts, weigh_dangers
from .plans import (
    NO_SITE,
    GeneralColumns,
    Site,
    enemies_at,
    has_foothold,
    is_allys,
    is_rivals,
    is_secure,
    site_squad,
    site_squad_row,
)

_CUT_OFF = 1e9  # pixels to a castle with no way there. It comes last, but may yet be shot from a bank


@kernel
def survey(columns: GeneralColumns, index: UnitIndex) -> bool:
    """Count the units in each squad and at each site. It returns True, so that the generals then think in Python."""
    count_members(columns.armies)
    workers = count_workers(columns.picture)
    for number in range(len(columns.sites)):
        site = columns.sites[number]
        _describe(site, as_it_is(columns.picture, site.row))
        count_groups(index, site.x, site.y, site.radius, columns.presence[number])
        if workers > 0 or (not site.is_mine and columns.presence[number, NOBODY] > 0):
            _count_presence(columns, number, NOBODY)
        count_distant_attackers(columns, number, NOBODY)
    return True


@helper
def survey_from_memory(columns: GeneralColumns, team: int) -> None:
    """Under fog, replace what `survey` has found at each site with what one team knows."""
    for number in range(len(columns.sites)):
        known = memory_of(columns.picture, team, columns.sites[number].id)
        if known == NOT_KNOWN:
            _clear(columns.sites[number])
        else:
            _describe(columns.sites[number], sighting(columns.picture, team, known))
        _count_presence(columns, number, team)
        count_distant_attackers(columns, number, team)


@helper
def _describe(site: Site, building: Sighting) -> None:
    site.standing, site.owner, site.health = True, building.team, building.health
    site.kind, site.rule = building.kind, building.rule
    if building.id != site.id:
        _clear(site)


@helper
def _clear(site: Site) -> None:
    site.standing, site.owner, site.health = False, NOBODY, 0.0


@helper
def _count_presence(columns: GeneralColumns, number: int, team: int) -> None:
    """Count the soldiers at a site one by one, from a team's picture."""
    site, counts = columns.sites[number], columns.presence[number]
    for other in range(len(counts)):
        counts[other] = 0
    for place in sightings(columns.picture, team):
        seen = sighting(columns.picture, team, place)
        if seen.is_soldier and seen.is_placed and (site.is_mine or not seen.is_camping):
            counts[seen.team] += squared_length(seen.x - site.x, seen.y - site.y) <= site.radius * site.radius


@helper
def pick_targets(columns: GeneralColumns, dangers: DangerColumns, team: int) -> int:
    """Choose a home, a rival and a mine, and return how many units stand idle."""
    plans = columns.plans[team]
    plans.home = NO_SITE
    idle, idle_site, most = 0, NO_SITE, 0
    for site in range(len(columns.sites)):
        is_mine, squad = columns.sites[site].is_mine, site_squad(columns, site, team)
        if not is_mine and columns.sites[site].owner == team:
            if plans.home == NO_SITE or enemies_at(columns, site, team) > enemies_at(columns, plans.home, team):
                plans.home = site
        squad.spare = 0
        if is_secure(columns, site, team):
            squad.spare = max(squad.arrived - columns.tactics[team].garrison * is_mine, 0)
        idle += squad.spare
        if squad.spare > most:
            idle_site, most = site, squad.spare
    plans.idle_site = plans.home if idle_site == NO_SITE else idle_site
    found = weigh_dangers(columns, dangers, team)
    _pick_rival(columns, team)
    strikers = find_strikers(columns, dangers, team, is_cut_off(columns, team))
    if is_cut_off(columns, team):  # until it has units that can strike that castle, it hunts the enemy's army
        plans.assault = site_squad_row(columns, plans.enemy_castle, team) if strikers > 0 else plans.advance
    if plans.home == NO_SITE:  # a team can outlast its castle, as when waves are still to come
        plans.mine, plans.helped_castle, plans.raiding = NO_SITE, NO_SITE, False
    elif not plans.raiding and not plans.picks_mines:
        _pick_mine(columns, team)
    hold_back_outposts(columns, dangers, found, team)
    return idle


@helper
def _pick_rival(columns: GeneralColumns, team: int) -> None:
    plans, teams = columns.plans[team], columns.armies.teams
    if plans.enemy_castle != NO_SITE and columns.sites[plans.enemy_castle].standing:
        if plans.assault != plans.advance and columns.armies.squads[plans.assault].members > 0:
            return
    best, plans.enemy_castle, plans.assault, plans.rival = math.inf, NO_SITE, plans.advance, NOBODY
    for site in range(len(columns.sites)):
        owner = columns.sites[site].owner
        if plans.home != NO_SITE and not columns.sites[site].is_mine and is_rivals(columns, site, team):
            army = known_army(columns.picture, team, owner) + columns.sites[site].towers
            effort = min(columns.travel[plans.home, site], _CUT_OFF) + army * columns.tactics[team].defender_weight
            effort += _whim(columns, team, site)
            effort -= columns.tactics[team].teamwork * (allied_attackers(columns, site, team) > 0)
            if effort < best:
                best, plans.enemy_castle, plans.rival = effort, site, owner
                plans.assault = site_squad_row(columns, site, team)
    if plans.enemy_castle == NO_SITE:
        most = 0
        for other in range(1, len(teams)):
            army = known_army(columns.picture, team, other)
            if not are_allied(columns.bodies, team, other) and teams[other].alive and army >= most:
                plans.rival, most = other, army


@helper
def _pick_mine(columns: GeneralColumns, team: int) -> None:
    plans, tactics = columns.plans[team], columns.tactics[team]
    best, chosen = math.inf, NO_SITE
    for site in range(len(columns.sites)):
        if is_open(columns, site, team):
            effort = columns.travel[plans.idle_site, site] + tactics.home_weight * columns.travel[plans.home, site]
            effort += tactics.defender_weight * resistance_at(columns, site, team) + _whim(columns, team, site)
            effort -= tactics.persistence * (site == plans.mine)
            if effort < best:
                best, chosen = effort, site
    plans.mine = chosen


@helper
def resistance_at(columns: GeneralColumns, site: int, team: int) -> int:
    """The hostile units at a site and, until a party has arrived, the towers and the force in its way, as units."""
    place, guards = columns.sites[site], enemies_at(columns, site, team)
    return guards if has_foothold(columns, site, team) else max(guards, place.blockers) + math.ceil(place.towers)


@helper
def is_open(columns: GeneralColumns, site: int, team: int) -> bool:
    """Whether a site is a mine that the team has yet to take, and that no ally holds."""
    is_mine = columns.sites[site].is_mine and columns.sites[site].standing
    return is_mine and not is_allys(columns, site, team) and not is_secure(columns, site, team)


@helper
def _whim(columns: GeneralColumns, team: int, site: int) -> float:
    return (columns.tactics[team].whim + 1e-3) * site_preference(columns, team, site)


@helper
def site_preference(columns: GeneralColumns, team: int, site: int) -> float:
    """A number from -1 to 1, drawn from the seed. It breaks ties, so the order of a map's objects favors nobody."""
    return random_signed(columns.armies.clock.seed, team, site, Chance.SITE.value)
