"""Squads that take their order from a scenario or a program, and not from their general."""

import math
from typing import Any, TypeAlias

from ...engine.ecs import World
from ...engine.errors import InputError, unknown
from ..model.quantities import TILE
from ..model.rules import GameRules
from ..systems.components import Identity, Worker
from ..systems.distance_fields import front_field
from ..systems.orders import FOR_GOOD, NO_SQUAD, ORDERS, Member, Order, Squad
from ..systems.squads import form_squads
from .plans import Plans, Site

Target: TypeAlias = int | tuple[float, float] | None
"""The row of a unit or building, or a point."""

_NO_GOAL = dict.fromkeys(("field", "x", "y", "clearance", "radius", "target_row", "target_id", "machine_order"), 0)
ORDER_NAMES = {**ORDERS, "hold": Order.NONE, "work": Order.NONE}


def detach(
    world: World, rows: list[int], name: str, target: Target, until: int = FOR_GOOD, squad: int | None = None
) -> int:
    """Put the units in `rows` in a `squad`, or a new one, which their general leaves alone until a tick. Return it."""
    if name not in ORDER_NAMES:
        raise InputError(unknown("order", name, ORDER_NAMES))
    order, teams = ORDER_NAMES[name], set(world[Identity]["team"][rows].tolist())
    if len(teams) != 1 or not world[Identity]["is_unit"][rows].all():
        raise InputError("a squad needs one or more units, all of one team")
    if name == "work":
        if not world[Worker]["present"][rows].all():
            raise InputError("only workers can be sent back to work")
        world[Member]["squad"][rows] = NO_SQUAD
        return NO_SQUAD
    team = teams.pop()
    home_field = world[Squad]["home_field"][world[Plans]["advance"][team]]
    goal = _goal(world, order, team, target, len(rows))
    squad, members = squad or form_squads(world)[0], world[Member]
    fields = _NO_GOAL | goal | {"team": team, "order": order, "home_field": home_field, "independent_until": until}
    for key, value in fields.items():
        world[Squad][key][squad] = value
    members["squad"][rows], members["pace"][rows] = squad, math.inf
    members["arrived"][rows] = members["fought"][rows] = members["meeting"][rows] = False
    return squad


def _goal(world: World, order: Order, team: int, target: Target, size: int) -> dict[str, Any]:
    """The fields of a squad that say where it goes."""
    name, identity = order.name.lower(), world[Identity]
    if order in (Order.NONE, Order.ADVANCE):
        return {"field": front_field(team)} if order == Order.ADVANCE else {}
    if order == Order.MOVE:
        if not isinstance(target, tuple):
            raise InputError("the order 'move' needs a point as its target, such as (400, 300)")
        depth = world.get(GameRules).rules.formation.spacing * math.sqrt(size)  # as much room as it marches in
        return {"x": target[0], "y": target[1], "clearance": max(depth, TILE / 2), "radius": max(2 * depth, TILE)}
    if not isinstance(target, int):
        raise InputError(f"the order {name!r} needs a target: a living unit or building")
    goal: dict[str, Any] = {}
    if order in (Order.ATTACK_ENEMY, Order.ATTACK_CASTLE):
        if identity["team"][target] == team:
            raise InputError("a squad cannot attack its own team")
        goal = {"target_row": target, "target_id": identity["id"][target]}
    if order != Order.ATTACK_ENEMY:
        first_squads = world[Site]["first_squad"][world[Site]["id"] == identity["id"][target]]
        if not len(first_squads):
            raise InputError(f"the target of {name!r} must be a mine or a castle")
        goal |= {key: world[Squad][key][first_squads[0]] for key in ("field", "x", "y", "clearance", "radius")}
    return goal
