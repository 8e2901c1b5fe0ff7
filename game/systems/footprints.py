"""What other mechanics need to know of the ground's changes. `ground` keeps it up to date."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, helper

GroundVersion = NewType("GroundVersion", int)
"""It grows whenever a grid changes."""
Walls = NewType("Walls", Array)
"""For each row, up to that of the last wall, whether it is one."""
OnNewBuildings = NewType("OnNewBuildings", object)
"""The function that `spawn` calls once it has made buildings."""


class Occupants(NamedTuple):
    tiles: Array  # [row, column] of `Occupant`. There are none while the match has its landscape's path maps


@helper
def is_wall(walls: Walls, row: int) -> bool:
    """A wall is a plain building that touches something which blocks. It is attacked only when it is in the way."""
    return row < len(walls) and walls[row]
