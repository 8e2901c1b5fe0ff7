"""Sets up what generals think about: the sites, the ways between them, and each team's squads."""

import math
from functools import partial

import numpy as np

from ...engine.ecs import Kinds, World, blank
from ..maps.landscape import Landscape
from ..model.lineup import Lineup
from ..model.quantities import SIDES, TILE
from ..model.rules import GameRules
from ..systems.components import Alliances, Identity, Position
from ..systems.distance_fields import NO_FIELD, front_field, site_field
from ..systems.orders import Order, Squad
from ..systems.squads import form_squads
from .dangers import provide_dangers
from .plans import NO_SITE, Plans, Presence, Site, Travel


def make_sites(world: World, rows: list[int]) -> None:
    """Make a site of each of the landscape's castles and mines, whose entities are in `rows`."""
    rules, landscape, teams = world.get(GameRules), world.get(Landscape), np.arange(1, world.get(Lineup).teams + 1)
    world.provide(Site, blank(Site, len(rows)), saved=True)
    world.provide(Presence, np.zeros((len(rows), SIDES), np.int64), saved=True)
    world.provide(Travel, landscape.travel.copy(), saved=True)
    homes = [NO_FIELD] * len(teams)
    for number, place in reversed(list(enumerate(landscape.sites))):
        if place.team and not rules.kind(place.kind).domination:
            homes[place.team - 1] = site_field(number)
    for number, row in enumerate(rows):
        describe_site(world, number, row, homes)
    plans, form_for_each_team = world[Plans][1:], partial(form_squads, world, len(teams), team=teams, home_field=homes)
    plans["home"] = plans["mine"] = plans["enemy_castle"] = NO_SITE
    plans["defense"] = form_for_each_team(order=Order.DEFEND_CASTLE)
    plans["advance"] = form_for_each_team(order=Order.ADVANCE, field=[front_field(team) for team in teams.tolist()])


def describe_site(world: World, number: int, row: int, homes: list[int]) -> None:
    """Fill in the site of the building in a row, and give each team a squad for it. `homes` are their `home_field`."""
    site, who, where = world[Site][number], world[Identity][row], world[Position][row]
    site.row, site.id, site.x, site.y = row, who.id, where.x, where.y
    site.is_mine, teams = world.get(Kinds).rules[who.kind].domination is not None, np.arange(1, len(homes) + 1)
    is_friends = world[Alliances][teams] == world[Alliances][who.team]
    orders = np.where(site.is_mine, Order.TAKE_MINE, np.where(is_friends, Order.DEFEND_CASTLE, Order.ATTACK_CASTLE))
    goal = {"field": site_field(number), "x": site.x, "y": site.y, "target_row": row}
    quarry = np.where(orders == Order.ATTACK_CASTLE, site.id, 0)
    site.first_squad = form_squads(
        world, len(teams), team=teams, home_field=homes, order=orders, target_id=quarry, **goal
    )[0]


def size_sites(world: World) -> None:
    """Take each site's radii from the rules, and the tables by which generals judge the way there."""
    provide_dangers(world)
    rules, teams = world.get(GameRules), world.get(Lineup).teams
    castles, who = rules.rules.castles, world[Identity]
    for site in world[Site]:
        if who["id"][site.row] != site.id:
            continue
        kind = world.get(Kinds).rules[who["kind"][site.row]]
        site.radius = kind.domination.radius if kind.domination else castles.alarm_radius
        site.kept = bool(kind.domination and kind.domination.keep)
        squads = world[Squad][site.first_squad : site.first_squad + teams]
        # The far corner of the tiles that touch it.
        squads["clearance"] = clearance = (kind.footprint / 2 + 1) * TILE * math.sqrt(2)
        squads["radius"] = max(clearance, kind.domination.radius if kind.domination else castles.guard_radius)
