"""Keeps the generals' picture of the map true: the ways between sites, and the castles and mines built in a match."""

import esper
import numpy as np

from ...engine.ecs import Kinds, System, blank, kernel
from ..maps.changing_ground import MOST_NEW_SITES, ChangingGround
from ..maps.landscape import Landscape
from ..maps.path_maps import PathMaps
from ..model.rules import GameRules
from ..systems.components import NOBODY, Identity
from ..systems.distance_fields import NO_FIELD, site_field
from ..systems.ground import FollowBuildings, GroundStatus
from ..systems.obstacles import KnownBuilding
from ..systems.orders import Squad
from ..systems.plugin import Plugin
from .command import Command
from .plans import Plans, Presence, Site, Travel
from .site_ways import forget_ways
from .sites import describe_site

plugin = Plugin()


@kernel
def has_news(status: GroundStatus) -> bool:
    return status.has_news


@plugin.processor()
class FollowSites(System):
    kernels = (has_news,)

    def run_python(self, count: int) -> None:
        world, rules, known = self.world, self.world.get(GameRules), self.world[KnownBuilding]
        is_site = np.array([name in rules.buildings and kind.is_site for name, kind in rules.kinds.items()])
        room = len(world.get(Landscape).sites) + MOST_NEW_SITES - len(world[Site])
        ids, sites = set(world[Site]["id"].tolist()), np.sort(known[is_site[known["kind"]]], order="id")
        if new := [row for row, body_id in sites[["row", "id"]].tolist() if body_id not in ids][:room]:
            for row in new:
                self._add_site(row)
            world.provide(Travel, np.zeros((len(world[Site]),) * 2))
            esper.get_processor(Command).adopt_rules(rules)  # pyright: ignore
        sites, who = world[Site], world[Identity][world[Site]["row"]]
        owners = np.where((who["id"] == sites["id"]) & ~sites["is_mine"], who["team"], NOBODY)
        world[Travel][:] = world.get(ChangingGround).travel(owners)
        forget_ways(world)
        world[GroundStatus]["has_news"] = False

    def _add_site(self, row: int) -> None:
        world, number = self.world, len(self.world.get(PathMaps).sites)
        team, kind = world[Identity]["team"].item(row), world.get(Kinds).rules[world[Identity]["kind"].item(row)]
        world[FollowBuildings].add_site(row, kind.half_side)
        squads = world[Squad]
        if team != NOBODY and not kind.domination:
            squads["home_field"][(squads["team"] == team) & (squads["home_field"] == NO_FIELD)] = site_field(number)
        world.provide(Site, np.concatenate([world[Site], blank(Site, 1)]).view(world[Site].dtype))
        world.provide(Presence, np.pad(world[Presence], ((0, 1), (0, 0))))
        describe_site(world, number, row, squads["home_field"][world[Plans]["advance"][1:]].tolist())
