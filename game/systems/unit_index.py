"""Every unit is filed by where it stands, so that later systems can ask who is near."""

from typing import NewType

from ...engine.ecs import kernel
from ...engine.space.neighbors import Neighbors, clear, insert, sort
from ..model.quantities import TILE
from .components import Bodies, radius_of
from .system import System

UnitIndex = NewType("UnitIndex", Neighbors)
"""The units as they stood when the tick began, grouped by team."""


@kernel
def index_units(bodies: Bodies, crowd: UnitIndex) -> None:
    clear(crowd)
    for i in range(len(bodies.identity)):
        who, where = bodies.identity[i], bodies.position[i]
        if who.is_unit and where.present:
            insert(crowd, 0, where.x, where.y, radius_of(bodies, i), i, who.team)
    sort(crowd)


class IndexUnits(System):
    kernels = (index_units,)

    def make_room(self, capacity: int) -> None:
        self.world.provide(UnitIndex, self.world.new_index(capacity, TILE))
        self.world.call(index_units)
