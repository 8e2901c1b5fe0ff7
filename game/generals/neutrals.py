"""Units that have no team. Each guards the place where it appeared, in a squad with those near it."""

import numpy as np

from ...engine.ecs import World
from ...engine.space.grid import squared_length
from ..model.rules import GameRules
from ..systems.components import NOBODY, Identity, Position
from ..systems.orders import NO_SQUAD, Member, Order, Squad
from .manual_orders import detach


def post_neutrals(world: World) -> None:
    """Give each one that has no squad the order `move`, to a camp within its squad's `awareness` or to where it is."""
    who, members, reach = world[Identity], world[Member], world.get(GameRules).rules.formation.awareness
    idle = np.flatnonzero(who["is_unit"] & (who["team"] == NOBODY) & (members["squad"] == NO_SQUAD))
    while len(idle):
        xs, ys, squads = world[Position]["x"][idle], world[Position]["y"][idle], world[Squad]
        is_camp = (squads["team"] == NOBODY) & (squads["order"] == Order.MOVE)
        squared = np.where(is_camp, squared_length(squads["x"] - xs[0], squads["y"] - ys[0]), np.inf)
        camp = int(squared.argmin()) if squared.min() <= reach * reach else None
        x, y = (squads["x"].item(camp), squads["y"].item(camp)) if camp else (xs.item(0), ys.item(0))
        joins = squared_length(xs - x, ys - y) <= reach * reach
        detach(
            world,
            [*idle[joins].tolist(), *np.flatnonzero(members["squad"] == camp).tolist()],
            "move",
            (x, y),
            squad=camp,
        )
        idle = idle[~joins]
