"""Every unit is indexed by where it stands, so that later systems can ask who is near."""

from typing import NamedTuple, NewType

from ...engine.ecs import Record, System, World, blank, helper, kernel
from ...engine.space.grid import extent
from ...engine.space.neighbors import Neighbors, clear, insert, new_neighbors, sort
from ..maps.landscape import Landscape
from ..model.quantities import TILE
from .area_limit import AreaDebt
from .components import Bodies, half_side, radius_of
from .plugin import Plugin

plugin = Plugin()

UnitIndex = NewType("UnitIndex", Neighbors)
"""The units as they stood when the tick began, grouped by team."""
BodyIndex = NewType("BodyIndex", Neighbors)
"""All units and buildings."""


class BodyIndexState(Record):
    is_fresh: bool


class Bystanders(NamedTuple):
    """They are indexed only when splash or a trigger's radius needs them."""

    bodies: BodyIndex
    state: BodyIndexState


def new_index(world: World, capacity: int, smallest_bucket: float, layers: int = 1) -> Neighbors:
    return new_neighbors(extent(world.get(Landscape).grid), capacity, smallest_bucket, layers)


@helper
def index_bystanders(bystanders: Bystanders, bodies: Bodies) -> None:
    if bystanders.state.is_fresh:
        return
    clear(bystanders.bodies)
    for i in range(len(bodies.identity)):
        if bodies.identity[i].present:
            here, size = bodies.position[i], radius_of(bodies, i) + half_side(bodies, i)
            insert(bystanders.bodies, 0, here.x, here.y, size, i, bodies.identity[i].team)
    sort(bystanders.bodies)
    bystanders.state.is_fresh = True


@kernel
def index_units(bodies: Bodies, index: UnitIndex, bystanders: BodyIndexState) -> None:
    """Sort the units into the index by position."""
    bystanders.is_fresh = False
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
        world.provide(BodyIndexState, blank(BodyIndexState, 1))

    def make_room(self, capacity: int) -> None:
        self.world.provide(UnitIndex, new_index(self.world, capacity, TILE))
        self.world.provide(BodyIndex, new_index(self.world, capacity, 2 * TILE))
        self.world.call(index_units)
