"""Keeps the squads of a battle plan in ranks. Units run their own machines, and this only says where they march."""

import math

from ....engine.ecs import Rows, System, kernel
from ....engine.space.grid import length, squared_length
from ...model.quantities import TILE
from ...systems.distance_fields import front_field
from ...systems.navigation import Mode, Route
from ...systems.plugin import Plugin
from ...systems.weapon_rules import WeaponRule
from .enlisting import plans_in_play
from .places import cell_on_map
from .plan_rules import MOST_PLAN_SQUADS
from .plan_state import NO_PART, PlanColumns, Post, RoleAction, part_of, to_map

plugin = Plugin()
plugin.trait("speed")(Post)

_LEG = 5 * TILE  # of a trip. With no short way round an obstacle, a unit follows its team's front instead
_AT_POST = TILE / 4


@kernel
def keep_ranks(columns: PlanColumns, routes: Rows[Route], weapons: Rows[WeaponRule]) -> None:
    """Send each marching unit to its post, and each holding one that would chase too far."""
    in_ranks = 0
    for row in range(len(columns.parts)):
        in_ranks += columns.parts[row].began_with > 0 and columns.parts[row].action != RoleAction.ADVANCE
    for i in range(len(routes) if in_ranks else 0):
        route = routes[i]
        if route.mode != Mode.FOLLOW and route.mode != Mode.TRIP:
            continue
        row = part_of(columns, i)
        part, team, here = columns.parts[row], row // MOST_PLAN_SQUADS, columns.position[i]
        if row == NO_PART or part.action == RoleAction.ADVANCE:
            continue
        x, y = to_map(columns.fields[team], columns.posts[i].ahead, columns.posts[i].right)
        x, y = part.goal_x + x, part.goal_y + y
        if columns.members[i].fighting:
            reach = columns.rule.leash + weapons[route.rule].range
            if part.action != RoleAction.HOLD or squared_length(route.x - x, route.y - y) <= reach * reach:
                continue
        left = length(x - here.x, y - here.y)
        if left < _AT_POST or (left < _LEG and columns.grid.blocked[cell_on_map(columns.grid, x, y)]):
            route.mode = Mode.STAND.value
        else:
            share = min(_LEG / left, 1.0)
            route.mode, route.field, route.pace = Mode.TRIP.value, front_field(team), math.inf
            route.x, route.y = here.x + (x - here.x) * share, here.y + (y - here.y) * share


@plugin.processor()
class KeepRanks(System):
    kernels = (keep_ranks,)

    def is_needed(self) -> bool:
        return any(plans_in_play(self.world).values())
