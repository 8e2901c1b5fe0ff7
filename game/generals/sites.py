"""Sets up what generals think about: the sites, the ways between them, and each team's squads."""

import math
from functools import partial

import numpy as np

from ...engine.ecs import Kinds, World, as_named, blank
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
    who, where, alliances = as_named(world[Identity], row), as_named(world[Position], row), world[Alliances].tolist()
    is_mine, teams = world.get(Kinds).rules[who.kind].domination is not None, list(range(1, len(homes) + 1))
    orders = [
        Order.TAKE_MINE if is_mine else Order.DEFEND_CASTLE if own == alliances[who.team] else Order.ATTACK_CASTLE
        for own in alliances[1 : len(homes) + 1]
    ]
    goal = {"field": site_field(number), "x": where.x, "y": where.y, "target_row": row}
    quarry = [who.id if order is Order.ATTACK_CASTLE else 0 for order in orders]
    squads = form_squads(world, len(teams), team=teams, home_field=homes, order=orders, target_id=quarry, **goal)
    _set_site(world, number, row=row, id=who.id, x=where.x, y=where.y, is_mine=is_mine, first_squad=squads[0])


def _set_site(world: World, number: int, **fields: float) -> None:
    for name, value in fields.items():
        world[Site][name][number] = value


def size_sites(world: World) -> None:
    """Take each site's radii from the rules, and the tables by which generals judge the way there."""
    provide_dangers(world)
    rules, teams = world.get(GameRules), world.get(Lineup).teams
    castles, who = rules.rules.castles, world[Identity]
    for number in range(len(world[Site])):
        site = as_named(world[Site], number)
        if who["id"][site.row] != site.id:
            continue
        kind = world.get(Kinds).rules[who["kind"][site.row]]
        radius = kind.domination.radius if kind.domination else castles.alarm_radius
        _set_site(world, number, radius=radius, kept=bool(kind.domination and kind.domination.keep))
        squads = world[Squad][site.first_squad : site.first_squad + teams]
        # The far corner of the tiles that touch it.
        squads["clearance"] = clearance = (kind.footprint / 2 + 1) * TILE * math.sqrt(2)
        squads["radius"] = max(clearance, kind.domination.radius if kind.domination else castles.guard_radius)
