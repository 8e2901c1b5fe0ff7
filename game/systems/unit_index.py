"""Every unit is indexed by where it stands, so that later systems can ask who is near."""

from typing import NewType

from ...engine.ecs import System, World, blank, kernel
from ...engine.space.grid import extent
from ...engine.space.neighbors import Neighbors, clear, insert, new_neighbors, sort
from ..maps.landscape import Landscape
from ..model.quantities import TILE
from .area_limit import AreaDebt
from .components import Bodies, radius_of
from .plugin import Plugin

plugin = Plugin()

UnitIndex = NewType("UnitIndex", Neighbors)
"""The units as they stood when the tick began, grouped by team."""


def new_index(world: World, capacity: int, smallest_bucket: float, layers: int = 1) -> Neighbors:
    return new_neighbors(extent(world.get(Landscape).grid), capacity, smallest_bucket, layers)


@kernel
def index_units(bodies: Bodies, index: UnitIndex) -> None:
    """Sort the units into the index by position."""
    clear(index)
    for i in range(len(bodies.identity)):
        who, where = bodies.identity[i], bodies.position[i]
        if who.is_unit and where.present:
            insert(index, 0, where.x, where.y, radius_of(bodies, i), i, who.team)
    sort(index)


@plugin.processor()
class IndexUnits(System):
    kernels = (index_units,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(AreaDebt, blank(AreaDebt, 1), saved=True)

    def make_room(self, capacity: int) -> None:
        self.world.provide(UnitIndex, new_index(self.world, capacity, TILE))
        self.world.call(index_units)
