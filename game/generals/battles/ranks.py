"""Keeps the squads of a battle plan in ranks. Units run their own machines, and this only says where they march."""

import math

from ....engine.ecs import Rows, System, helper, kernel
from ....engine.space.grid import cell_at, length, squared_length
from ...maps.path_maps import map_of
from ...model.quantities import TILE
from ...systems.components import Identity, Position
from ...systems.distance_fields import AllFields, fields_of, front_field, heading_down
from ...systems.navigation import Mode, Route, TripPlan
from ...systems.plugin import Plugin
from ...systems.weapon_rules import WeaponRule
from .enlisting import plans_in_play
from .places import cell_on_map
from .plan_rules import MOST_PLAN_SQUADS
from .plan_state import NO_PART, Battlefield, PlanColumns, Post, RoleAction, part_of, to_map

plugin = Plugin()
plugin.trait("speed")(Post)

_LEG = 5 * TILE  # of a trip. With no short way round an obstacle, a unit goes by its team's front instead
_AT_POST = TILE / 4


@kernel
def keep_ranks(
    columns: PlanColumns, routes: Rows[Route], weapons: Rows[WeaponRule], identity: Rows[Identity], every: AllFields
) -> None:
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
        field = columns.fields[team]
        x, y = to_map(field, columns.posts[i].ahead, columns.posts[i].right)
        x, y = part.goal_x + x, part.goal_y + y
        if columns.members[i].fighting:
            reach = columns.rule.leash + weapons[route.rule].range
            if part.action != RoleAction.HOLD or squared_length(route.x - x, route.y - y) <= reach * reach:
                continue
        left = length(x - here.x, y - here.y)
        if left < _AT_POST or (left < _LEG and columns.grid.blocked[cell_on_map(columns.grid, x, y)]):
            # It faces ahead, though it may have walked back to its post.
            route.mode, route.heading_x, route.heading_y = Mode.STAND.value, field.ahead_x, field.ahead_y
        elif _is_lost(route, columns.clock.tick) and (x - here.x) * field.ahead_x + (y - here.y) * field.ahead_y < 0:
            _give_ground(route, here, field, identity[i], every)
        else:
            share = min(_LEG / left, 1.0)
            route.mode, route.field, route.pace = Mode.TRIP.value, front_field(team), math.inf
            route.x, route.y = here.x + (x - here.x) * share, here.y + (y - here.y) * share


@helper
def _is_lost(route: Route, tick: int) -> bool:
    """Whether it has found no short way, and is not yet due to look again."""
    return route.plan == TripPlan.LOST and tick < route.replan_tick


@helper
def _give_ground(route: Route, here: Position, field: Battlefield, who: Identity, every: AllFields) -> None:
    """Walk up the team's front, which leads away from the enemy and back through a pass."""
    fields = fields_of(every, map_of(every.maps, who.kind, who.team))
    cell, route.field, route.pace = cell_at(fields.grid, here.x, here.y), front_field(who.team), math.inf
    dx, dy = heading_down(fields, route.field, cell, field.ahead_x, field.ahead_y)
    route.mode, route.x, route.y = Mode.AWAY.value, here.x + dx, here.y + dy


@plugin.processor()
class KeepRanks(System):
    kernels = (keep_ranks,)

    def is_needed(self) -> bool:
        return any(plans_in_play(self.world).values())
