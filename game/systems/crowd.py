"""Every unit is filed by where it stands, so that later systems can ask who is near."""

from typing import NewType

from ...engine.ecs import kernel
from ...engine.space.neighbors import Neighbors, clear, insert, sort
from ..quantities import TILE
from .basics import Bodies, radius_of
from .system import System

Crowd = NewType("Crowd", Neighbors)
"""The units as they stood when the tick began, grouped by team."""


@kernel
def file_units(bodies: Bodies, crowd: Crowd) -> None:
    clear(crowd)
    for i in range(len(bodies.identity)):
        who, where = bodies.identity[i], bodies.position[i]
        if who.is_unit and where.present:
            insert(crowd, 0, where.x, where.y, radius_of(bodies, i), i, who.team)
    sort(crowd)


class FileUnits(System):
    kernels = (file_units,)

    def make_room(self, capacity: int) -> None:
        self.world.provide(Crowd, self.world.new_index(capacity, TILE))
        self.world.call(file_units)
