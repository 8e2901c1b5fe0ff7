"""Where a team may put a building, and where a general should."""

from ...engine.ecs import Kinds, World
from ...engine.space.grid import direction
from ..maps.landscape import Landscape
from ..model.placed_building import PlacedBuilding, square
from ..model.rules import GameRules
from .building_ground import area_round
from .free_places import Spot, nearest_place
from .gathering_gains import best_drop_off


def find_place(world: World, kind: int, team: int, near: Spot, toward: Spot) -> tuple[int, int] | None:
    """The column and row for a building by `near`: on the side `toward` a threat if it is armed, or else behind.

    A drop-off goes beside the deposits where it gains the most, wherever those are.
    """
    if place := best_drop_off(world, kind, team)[1]:
        return place
    rules = world.get(GameRules).rules.construction
    ahead = rules.ahead if world.get(Kinds).rules[kind].weapon else -rules.behind
    dx, dy = direction(toward[0] - near[0], toward[1] - near[1])
    return nearest_place(world, kind, team, near, (near[0] + dx * ahead, near[1] + dy * ahead))


def place_fault(world: World, kind: int, team: int, column: int, row: int) -> str | None:
    """Why a team cannot begin a building at a tile, or None if it can. Unlike a general's, it may touch others."""
    rules, (height, width) = world.get(GameRules), world.get(Landscape).tiles.shape
    place = PlacedBuilding(name := world.get(Kinds).names[kind], team, column, row)
    side, at = rules.buildings[name].footprint, f"the {name} at [{column}, {row}]"
    if not (side // 2 <= column < width - side // 2 and side // 2 <= row < height - side // 2):
        return f"{at} would not fit on the map, which is {width} by {height} tiles"
    area, reach = area_round(world, [place]), rules.rules.construction.reach
    own = area.own(place)
    if square(area.built, own, side).any():
        return f"{at} would overlap another building"
    if not square(area.free, own, side).all():
        return f"{at} would stand on ground that cannot be walked on"
    if not area.allowed_for(name)[own.row, own.column]:
        return f"{at} must be within {reach:g} pixels of a finished building of team {team}"
    if shut_in := area.shut_in_by([place]):
        return f"{at} would shut in the {shut_in.kind} at [{shut_in.column}, {shut_in.row}]"
    if area.is_cut_by([place]):
        return f"{at} would close a way; leave a gap, or put a gate there"
    return None
