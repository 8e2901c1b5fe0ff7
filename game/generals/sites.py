"""Sets up what generals think about: the sites, the ways between them, and each team's squads."""

import math
from functools import partial

import numpy as np

from ...engine.ecs import World, blank
from ..maps.landscape import Landscape
from ..model.lineup import Lineup
from ..model.quantities import SIDES, TILE
from ..model.rules import GameRules
from ..systems.components import Identity
from ..systems.distance_fields import NO_FIELD, front_field, site_field
from ..systems.orders import Order, Squad
from ..systems.squads import form_squads
from .plans import NO_SITE, Plans, Presence, Site, Travel


def make_sites(world: World, rows: list[int]) -> None:
    """Make a site of each of the landscape's castles and mines, whose entities are in `rows`."""
    rules, landscape, teams = world.get(GameRules), world.get(Landscape), np.arange(1, world.get(Lineup).teams + 1)
    sites = blank(Site, len(rows))
    homes = [NO_FIELD] * len(teams)
    for number, place in reversed(list(enumerate(landscape.sites))):
        if place.team and not rules.kind(place.kind).domination:
            homes[place.team - 1] = site_field(number)
    form_for_each_team = partial(form_squads, world, len(teams), team=teams, home_field=homes)
    for number, (row, place) in enumerate(zip(rows, landscape.sites, strict=True)):
        kind, site = rules.kind(place.kind), sites[number]
        site.row, site.id, site.x, site.y = row, world[Identity]["id"][row], place.x, place.y
        site.is_mine = kind.domination is not None
        at_castle = np.where(teams == place.team, Order.DEFEND_CASTLE, Order.ATTACK_CASTLE)
        site.first_squad = form_for_each_team(order=Order.TAKE_MINE if site.is_mine else at_castle)[0]
        squads = world[Squad][site.first_squad : site.first_squad + len(teams)]
        squads["field"], squads["x"], squads["y"] = site_field(number), place.x, place.y
        squads["target_row"], squads["target_id"] = row, np.where(squads["order"] == Order.ATTACK_CASTLE, site.id, 0)
    plans = world[Plans][1:]
    plans["home"] = plans["mine"] = plans["enemy_castle"] = NO_SITE
    plans["defense"] = form_for_each_team(order=Order.DEFEND_CASTLE)
    plans["advance"] = form_for_each_team(order=Order.ADVANCE, field=[front_field(team) for team in teams.tolist()])
    world.provide(Site, sites, saved=True)
    world.provide(Presence, np.zeros((len(rows), SIDES), np.int64), saved=True)
    world.provide(Travel, landscape.travel)


def size_sites(world: World) -> None:
    """Take each site's radii from the rules."""
    rules, teams = world.get(GameRules), world.get(Lineup).teams
    castles = rules.rules.castles
    for site, place in zip(world[Site], world.get(Landscape).sites, strict=True):
        kind = rules.buildings[place.kind]
        site.radius = kind.domination.radius if kind.domination else castles.alarm_radius
        site.kept = bool(kind.domination and kind.domination.keep)
        squads = world[Squad][site.first_squad : site.first_squad + teams]
        # The far corner of the tiles that touch it.
        squads["clearance"] = clearance = (kind.footprint / 2 + 1) * TILE * math.sqrt(2)
        squads["radius"] = max(clearance, kind.domination.radius if kind.domination else castles.guard_radius)
