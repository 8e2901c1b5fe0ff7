"""Under fog, a squad that loses sight of its quarry goes to where that was last seen, and then searches for it."""

from ...engine.ecs import Record, Rows, System, World, blank, helper, kernel
from ..model.quantities import TILE
from ..model.rules import GameRules
from .components import exists
from .distance_fields import front_field
from .orders import Order, Squad
from .picture import NOT_KNOWN, Picture, memory_of
from .plugin import Plugin
from .vision import sees_body

plugin = Plugin()


class Pursuit(Record):
    """One for each squad."""

    quarry_id: int  # that it has lost sight of, or 0
    x: float  # where that was last seen. A squad with another goal has had a new order
    y: float


@kernel
def follow_quarries(pursuits: Rows[Pursuit], picture: Picture) -> bool:
    """Break off each chase whose quarry is out of view, and take it up when that is seen. True asks for more rows."""
    if len(pursuits) < len(picture.squads):
        return True
    for row in range(len(picture.squads)):
        squad, pursuit = picture.squads[row], pursuits[row]
        if squad.order == Order.ATTACK_ENEMY:
            pursuit.quarry_id = 0
            is_there = exists(picture.bodies, squad.target_row, squad.target_id)
            if is_there and not sees_body(picture.vision, squad.team, squad.target_row):
                _lose(picture, row, pursuit)
        elif pursuit.quarry_id != 0 and squad.x == pursuit.x and squad.y == pursuit.y:
            is_there = exists(picture.bodies, squad.target_row, pursuit.quarry_id)
            if is_there and sees_body(picture.vision, squad.team, squad.target_row):
                squad.order, squad.target_id, squad.field = Order.ATTACK_ENEMY.value, pursuit.quarry_id, 0
                squad.clearance = squad.radius = 0.0
            elif squad.order == Order.MOVE and squad.arrived > 0:
                squad.order, squad.field = Order.ADVANCE.value, front_field(squad.team)
    return False


@helper
def _lose(picture: Picture, row: int, pursuit: Pursuit) -> None:
    """A general's defenders go back to their castle. Whoever names a quarry that was never seen says where it is."""
    squad = picture.squads[row]
    if squad.independent_until == 0:
        squad.order, squad.target_id = Order.DEFEND_CASTLE.value, 0
        return
    known, here = memory_of(picture, squad.team, squad.target_id), picture.bodies.position[squad.target_row]
    x, y = (here.x, here.y) if known == NOT_KNOWN else (picture.memories[known].x, picture.memories[known].y)
    pursuit.quarry_id, pursuit.x, pursuit.y = squad.target_id, x, y
    squad.order, squad.target_id, squad.x, squad.y = Order.MOVE.value, 0, x, y
    squad.clearance, squad.radius, squad.arrived = TILE, 2 * TILE, 0
    for i in range(len(picture.members)):
        picture.members[i].arrived &= picture.members[i].squad != row


@plugin.processor()
class Pursue(System):
    kernels = (follow_quarries,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(Pursuit, blank(Pursuit, 0), saved=True)

    def is_needed(self) -> bool:
        return self.world.get(GameRules).rules.fog or bool(self.world[Pursuit]["quarry_id"].any())

    def run_python(self, count: int) -> None:
        world, larger = self.world, blank(Pursuit, len(self.world[Squad]))
        larger[: len(world[Pursuit])] = world[Pursuit]
        world.provide(Pursuit, larger)
        world.call(follow_quarries)
