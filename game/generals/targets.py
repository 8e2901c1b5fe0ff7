"""Before it decides, a general surveys the field and picks its rival and the mine that is easiest to take."""

import math

from ...engine.ecs import helper, kernel, random_signed
from ...engine.space.neighbors import count_groups
from ..systems.components import NOBODY, Chance, exists
from ..systems.orders import count_members
from ..systems.unit_index import UnitIndex
from .plans import NO_SITE, GeneralColumns, enemies_at, is_secure, post, post_row


@kernel
def survey(staff: GeneralColumns, crowd: UnitIndex) -> bool:
    """Bring the counts up to date, once for all the generals who think in this tick. Then Python always has work."""
    count_members(staff.roster)
    for number in range(len(staff.sites)):
        site = staff.sites[number]
        site.standing = exists(staff.bodies, site.row, site.id)
        site.owner = staff.bodies.identity[site.row].team if site.standing else NOBODY
        count_groups(crowd, site.x, site.y, site.radius, staff.presence[number])
    return True


@helper
def pick_targets(staff: GeneralColumns, team: int) -> int:
    """Choose a home, a rival and a mine, and return how many units stand idle."""
    plans = staff.plans[team]
    plans.home = NO_SITE
    idle, muster, most = 0, NO_SITE, 0
    for site in range(len(staff.sites)):
        is_mine, squad = staff.sites[site].is_mine, post(staff, site, team)
        if not is_mine and staff.sites[site].owner == team:
            if plans.home == NO_SITE or enemies_at(staff, site, team) > enemies_at(staff, plans.home, team):
                plans.home = site
        squad.spare = 0
        if is_secure(staff, site, team):
            squad.spare = max(squad.arrived - staff.tactics[team].garrison * is_mine, 0)
        idle += squad.spare
        if squad.spare > most:
            muster, most = site, squad.spare
    _pick_rival(staff, team)
    plans.muster = plans.home if muster == NO_SITE else muster
    if plans.home != NO_SITE and not plans.raiding and not plans.picks_mines:
        _pick_mine(staff, team)
    return idle


@helper
def _pick_rival(staff: GeneralColumns, team: int) -> None:
    plans, teams = staff.plans[team], staff.roster.teams
    if plans.enemy_castle != NO_SITE and staff.sites[plans.enemy_castle].standing:
        if staff.roster.squads[plans.assault].members > 0:
            return
    best, plans.enemy_castle, plans.assault, plans.rival = math.inf, NO_SITE, plans.vanguard, NOBODY
    for site in range(len(staff.sites)):
        owner = staff.sites[site].owner
        if plans.home != NO_SITE and not staff.sites[site].is_mine and owner != NOBODY and owner != team:
            effort = staff.travel[plans.home, site] + teams[owner].army * staff.tactics[team].defender_weight
            effort += _whim(staff, team, site)
            if effort < best:
                best, plans.enemy_castle, plans.assault, plans.rival = effort, site, post_row(staff, site, team), owner
    if plans.enemy_castle == NO_SITE:
        for other in range(1, len(teams)):
            if other != team and teams[other].alive and teams[other].army >= teams[plans.rival].army:
                plans.rival = other


@helper
def _pick_mine(staff: GeneralColumns, team: int) -> None:
    plans, tactics = staff.plans[team], staff.tactics[team]
    best, chosen = math.inf, NO_SITE
    for site in range(len(staff.sites)):
        if is_open(staff, site, team):
            effort = staff.travel[plans.muster, site] + tactics.home_weight * staff.travel[plans.home, site]
            effort += tactics.defender_weight * enemies_at(staff, site, team) + _whim(staff, team, site)
            effort -= tactics.persistence * (site == plans.mine)
            if effort < best:
                best, chosen = effort, site
    plans.mine = chosen


@helper
def is_open(staff: GeneralColumns, site: int, team: int) -> bool:
    """Whether a site is a mine that the team has yet to take."""
    return staff.sites[site].is_mine and staff.sites[site].standing and not is_secure(staff, site, team)


@helper
def _whim(staff: GeneralColumns, team: int, site: int) -> float:
    return (staff.tactics[team].whim + 1e-3) * liking(staff, team, site)


@helper
def liking(staff: GeneralColumns, team: int, site: int) -> float:
    """From 0 to 1. It breaks ties by the seed, so that the order of a map's objects favors nobody."""
    return random_signed(staff.roster.clock.seed, team, site, Chance.SITE.value)
