"""Squads that take their order from a scenario or a program, and not from their general."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ...engine.errors import InputError, unknown
from ..generals.plans import Plans, Site
from ..systems.components import Identity
from ..systems.distance_fields import front_field
from ..systems.orders import ORDERS, Member, Order, Squad

if TYPE_CHECKING:
    from .world_setup import Battlefield

_FOREVER = np.iinfo(np.int64).max
_ORDERS = {**ORDERS, "hold": Order.NONE}


def detach(world: "Battlefield", rows: list[int], name: str, target: int | None, until: int = _FOREVER) -> None:
    """Make one squad of the units in `rows`, independent until a tick. `target` is the row of its goal."""
    identity = world[Identity]
    if name not in _ORDERS:
        raise InputError(unknown("order", name, _ORDERS))
    order, teams = _ORDERS[name], set(identity["team"][rows].tolist())
    if len(teams) != 1 or not identity["is_unit"][rows].all():
        raise InputError("a squad needs one or more units, all of one team")
    team = teams.pop()
    home_field = world[Squad]["home_field"][world[Plans]["vanguard"][team]]
    goal: dict[str, object] = {}
    if order == Order.ADVANCE:
        goal = {"field": front_field(team)}
    elif order != Order.NONE:
        if target is None:
            raise InputError(f"the order {name!r} needs a target")
        if order in (Order.ATTACK_ENEMY, Order.ATTACK_CASTLE):
            if identity["team"][target] == team:
                raise InputError("a squad cannot attack its own team")
            goal = {"target": target, "target_id": identity["id"][target]}
        if order != Order.ATTACK_ENEMY:
            posts = world[Site]["first_post"][world[Site]["id"] == identity["id"][target]]
            if not len(posts):
                raise InputError(f"the target of {name!r} must be a mine or a castle")
            goal |= {key: world[Squad][key][posts[0]] for key in ("field", "x", "y", "clearance", "radius")}
    (squad,) = world.form_squads(1, team=team, order=order, home_field=home_field, independent_until=until, **goal)
    members = world[Member]
    members["squad"][rows], members["pace"][rows] = squad, math.inf
    members["arrived"][rows] = members["fought"][rows] = members["meeting"][rows] = False
