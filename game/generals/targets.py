"""Before it decides, a general surveys the field and picks its rival and the mine that is easiest to take."""

import math

from ...engine.ecs import helper, kernel, random_signed
from ...engine.space.neighbors import count_groups
from ..systems.components import NOBODY, Chance, exists
from ..systems.orders import count_members
from ..systems.unit_index import UnitIndex
from .plans import NO_SITE, GeneralColumns, enemies_at, is_secure, site_squad, site_squad_row


@kernel
def survey(columns: GeneralColumns, index: UnitIndex) -> bool:
    """Count the units in each squad and at each site. It returns True, so that the generals then think in Python."""
    count_members(columns.armies)
    for number in range(len(columns.sites)):
        site = columns.sites[number]
        site.standing = exists(columns.bodies, site.row, site.id)
        site.owner = columns.bodies.identity[site.row].team if site.standing else NOBODY
        count_groups(index, site.x, site.y, site.radius, columns.presence[number])
    return True


@helper
def pick_targets(columns: GeneralColumns, team: int) -> int:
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
    _pick_rival(columns, team)
    plans.idle_site = plans.home if idle_site == NO_SITE else idle_site
    if plans.home == NO_SITE:  # a team can outlast its castle, as when waves are still to come
        plans.mine, plans.raiding = NO_SITE, False
    elif not plans.raiding and not plans.picks_mines:
        _pick_mine(columns, team)
    return idle


@helper
def _pick_rival(columns: GeneralColumns, team: int) -> None:
    plans, teams = columns.plans[team], columns.armies.teams
    if plans.enemy_castle != NO_SITE and columns.sites[plans.enemy_castle].standing:
        if columns.armies.squads[plans.assault].members > 0:
            return
    best, plans.enemy_castle, plans.assault, plans.rival = math.inf, NO_SITE, plans.advance, NOBODY
    for site in range(len(columns.sites)):
        owner = columns.sites[site].owner
        if plans.home != NO_SITE and not columns.sites[site].is_mine and owner != NOBODY and owner != team:
            effort = columns.travel[plans.home, site] + teams[owner].army * columns.tactics[team].defender_weight
            effort += _whim(columns, team, site)
            if effort < best:
                best, plans.enemy_castle, plans.rival = effort, site, owner
                plans.assault = site_squad_row(columns, site, team)
    if plans.enemy_castle == NO_SITE:
        for other in range(1, len(teams)):
            if other != team and teams[other].alive and teams[other].army >= teams[plans.rival].army:
                plans.rival = other


@helper
def _pick_mine(columns: GeneralColumns, team: int) -> None:
    plans, tactics = columns.plans[team], columns.tactics[team]
    best, chosen = math.inf, NO_SITE
    for site in range(len(columns.sites)):
        if is_open(columns, site, team):
            effort = columns.travel[plans.idle_site, site] + tactics.home_weight * columns.travel[plans.home, site]
            effort += tactics.defender_weight * enemies_at(columns, site, team) + _whim(columns, team, site)
            effort -= tactics.persistence * (site == plans.mine)
            if effort < best:
                best, chosen = effort, site
    plans.mine = chosen


@helper
def is_open(columns: GeneralColumns, site: int, team: int) -> bool:
    """Whether a site is a mine that the team has yet to take."""
    return columns.sites[site].is_mine and columns.sites[site].standing and not is_secure(columns, site, team)


@helper
def _whim(columns: GeneralColumns, team: int, site: int) -> float:
    return (columns.tactics[team].whim + 1e-3) * site_preference(columns, team, site)


@helper
def site_preference(columns: GeneralColumns, team: int, site: int) -> float:
    """A number from -1 to 1, drawn from the seed. It breaks ties, so the order of a map's objects favors nobody."""
    return random_signed(columns.armies.clock.seed, team, site, Chance.SITE.value)
