"""The part of a frame that shows generals' battle plans. It is empty while none is followed."""

import numpy as np

from ...engine.ecs import Array, World, blank
from ..generals.battles.plan_rules import MOST_PLAN_SQUADS
from ..generals.battles.plan_state import Battlefield, Block, PlanSquad, to_map
from ..model.frame import NO_ROLES, RoleView


def role_views(world: World) -> Array:
    rows = np.flatnonzero(world[PlanSquad]["began_with"])
    if not len(rows := rows[world[Block]["units"][rows] > 0]):
        return NO_ROLES
    parts, blocks, views = world[PlanSquad][rows], world[Block][rows], blank(RoleView, len(rows))
    fields = world[Battlefield][rows // MOST_PLAN_SQUADS].view(np.recarray)
    views["id"], views["team"], views["members"] = rows, rows // MOST_PLAN_SQUADS, blocks["units"]
    views["state"], views["began_with"] = parts["state"], parts["began_with"]
    views["x"], views["y"] = np.rint(to_map(fields, blocks["ahead"], blocks["right"]))
    views["ahead_x"], views["ahead_y"] = np.rint([fields["ahead_x"] * 128, fields["ahead_y"] * 128]) / 128
    for name in ("half_depth", "half_breadth"):
        views[name] = np.rint(blocks[name])
    for name in ("from_x", "from_y", "goal_x", "goal_y", "next_x", "next_y"):
        views[name] = np.rint(parts[name])
    return views
