"""What a general senses of each castle and mine, when its brain picks the mine for itself."""

import math
from typing import Annotated, NamedTuple, NewType

import numpy as np

from ...engine.ai.senses import by_position, describe_senses
from ...engine.ecs import Array, Record, Rows, blank, helper, kernel
from ..systems.components import NOBODY, are_allied
from ..systems.income import IncomeRule
from ..systems.picture import is_foggy, sighting, sightings, unseen_soldiers
from .plans import NO_SITE, GeneralColumns, Plans, enemies_at, has_foothold, is_rivals, site_squad
from .senses import GeneralSenses
from .targets import is_open, site_preference

NearbyStrength = NewType("NearbyStrength", Array)
"""[site, team]: the strength of the units that are nearer to this site than to any other. Team 0 holds the sum."""


class SiteSenses(Record):
    distance: Annotated[float, "Pixels from where most of its idle units stand."]
    home_distance: Annotated[float, "Pixels from its castle."]
    enemy_distance: Annotated[float, "Pixels from the enemy's castle."]
    gold: Annotated[float, "The gold that it pays each second."]
    owned: Annotated[float, "1 if it is the general's own."]
    enemy_owned: Annotated[float, "1 if it is any rival's."]
    garrison: Annotated[float, "Its own units that must stay there."]
    defenders: Annotated[float, "Hostile units within its radius, plus `obstacles`."]
    friends: Annotated[float, "The strength of its own units that are nearer to it than to any other site."]
    enemies: Annotated[float, "The same for its rivals, plus `neutrals` and `obstacles`."]
    neutrals: Annotated[float, "The units within its radius that have no team."]
    obstacles: Annotated[float, "For a mine, the towers there and on the way, and a force that bars the way, in units."]
    beaten_by: Annotated[float, "The largest force there or on the way that has beaten one of its squads, in units."]
    shortfall: Annotated[float, "By how much `enemies` exceeds its idle units, or 0."]
    responders: Annotated[float, "The strength of rivals that are nearer to it than its idle units are."]
    chosen: Annotated[float, "1 if it is the mine that it picked last."]
    whim: Annotated[float, "A like or dislike from -1 to 1, drawn from the seed."]


SITE_SENSES = describe_senses(SiteSenses)


class SiteReadings(NamedTuple):
    """One general's view of all the sites."""

    sites: Rows[SiteSenses]
    values: Array  # the same memory, by position
    open: Array  # whether each is a mine that is left to take, and can be reached
    travel: Array  # [site, site]
    plans: Rows[Plans]  # one row, with its sites and whether it is raiding


def new_site_readings(travel: Array) -> SiteReadings:
    sites = blank(SiteSenses, len(travel))
    return SiteReadings(sites, by_position(sites), np.zeros(len(travel), np.bool_), travel, blank(Plans, 1))


@kernel
def sum_nearby_strength(columns: GeneralColumns, nearby: NearbyStrength) -> None:
    """Add up each team's strength near each site, once for all the generals who think in this tick without fog."""
    if not is_foggy(columns.picture):
        _sum_nearby(columns, nearby, NOBODY)


@helper
def _sum_nearby(columns: GeneralColumns, nearby: NearbyStrength, team: int) -> None:
    """From a team's picture. A rival's soldiers that it cannot place are taken to be at that rival's castle."""
    picture = columns.picture
    for site in range(len(nearby)):
        for other in range(nearby.shape[1]):
            nearby[site, other] = 0.0
    for number in sightings(picture, team) if len(nearby) else range(0):
        seen = sighting(picture, team, number)
        if seen.is_soldier and seen.team != NOBODY:
            site = _nearest_site(columns, seen.x, seen.y) if seen.is_placed else _castle_of(columns, seen.team)
            _add(nearby, site, seen.team, seen.health)
    for other in range(1, len(picture.teams)):
        _add(nearby, _castle_of(columns, other), other, unseen_soldiers(picture, team, other))


@helper
def _add(nearby: NearbyStrength, site: int, team: int, strength: float) -> None:
    if site != NO_SITE:
        nearby[site, team] += strength
        nearby[site, NOBODY] += strength


@helper
def _nearest_site(columns: GeneralColumns, x: float, y: float) -> int:
    least, nearest = math.inf, NO_SITE
    for site in range(len(columns.sites)):
        squared = (columns.sites[site].x - x) ** 2 + (columns.sites[site].y - y) ** 2
        if squared < least and (columns.sites[site].standing or not is_foggy(columns.picture)):
            least, nearest = squared, site
    return nearest


@helper
def _castle_of(columns: GeneralColumns, team: int) -> int:
    for site in range(len(columns.sites)):
        if not columns.sites[site].is_mine and columns.sites[site].owner == team:
            return site
    return NO_SITE


@kernel
def sense_sites(
    readings: SiteReadings,
    columns: GeneralColumns,
    all_senses: Rows[GeneralSenses],
    incomes: Rows[IncomeRule],
    nearby: NearbyStrength,
    team: int,
) -> bool:
    """Fill in what a general senses of each site. It returns False for one with no castle, which cannot plan."""
    plans, copied = columns.plans[team], readings.plans[0]
    if plans.home == NO_SITE:
        return False
    if is_foggy(columns.picture):
        _sum_nearby(columns, nearby, team)
    copied.home, copied.idle_site, copied.enemy_castle = plans.home, plans.idle_site, plans.enemy_castle
    copied.mine, copied.raiding = plans.mine, plans.raiding
    for number in range(len(columns.sites)):
        senses, site, squad = readings.sites[number], columns.sites[number], site_squad(columns, number, team)
        senses.distance = columns.travel[plans.idle_site, number]
        senses.home_distance = columns.travel[plans.home, number]
        senses.enemy_distance = (
            math.inf if plans.enemy_castle == NO_SITE else columns.travel[plans.enemy_castle, number]
        )
        senses.enemy_distance = senses.enemy_distance if senses.enemy_distance < math.inf else 0.0
        senses.gold = incomes[site.rule].gold if site.standing else 0.0
        senses.owned, senses.enemy_owned = site.owner == team, is_rivals(columns, number, team)
        senses.garrison, senses.defenders = squad.arrived - squad.spare, enemies_at(columns, number, team)
        senses.friends, senses.neutrals = nearby[number, team], columns.presence[number, NOBODY]
        senses.enemies = nearby[number, NOBODY] + senses.neutrals
        for other in range(1, len(columns.bodies.alliances)):
            senses.enemies -= nearby[number, other] * are_allied(columns.bodies, team, other)
        senses.obstacles, senses.beaten_by = 0.0, site.blockers * (not has_foothold(columns, number, team))
        if site.is_mine and not has_foothold(columns, number, team):
            senses.obstacles = max(site.blockers - senses.enemies, 0.0) + site.towers
        senses.defenders += senses.obstacles
        senses.enemies += senses.obstacles
        senses.shortfall = max(senses.enemies - all_senses[team].idle, 0.0)
        senses.chosen, senses.whim = number == plans.mine, site_preference(columns, team, number)
        readings.open[number] = is_open(columns, number, team) and senses.distance + senses.home_distance < math.inf
    _count_responders(readings)
    return True


@helper
def rivals_near(senses: SiteSenses) -> float:
    """The part of `enemies` that may march elsewhere."""
    return max(senses.enemies - senses.neutrals - senses.obstacles, 0.0)


@helper
def _count_responders(readings: SiteReadings) -> None:
    for number in range(len(readings.sites)):
        senses = readings.sites[number]
        senses.responders = 0.0
        for other in range(len(readings.sites)):
            if readings.travel[number, other] <= senses.distance:
                senses.responders += rivals_near(readings.sites[other])
