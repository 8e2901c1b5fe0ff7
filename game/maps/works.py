"""Where a scenario's works, such as towers, stand round their castles.

Each needs open ground all round it, so that it cuts off no path.
"""

import math
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array
from ...engine.errors import InputError
from ..model.placed_building import PlacedBuilding, square
from ..model.quantities import TILE
from ..model.scenarios import WorksRule


class NoRoomError(InputError):
    """The ground that a castle can reach is too small for its works."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"works.{name}: {reason}")
        self.name, self.reason = name, reason


class RingBuilding(NamedTuple):
    """One building of a ring, still to be placed."""

    name: str
    rule: WorksRule
    castle: PlacedBuilding
    number: int
    footprint: int
    castle_footprint: int
    is_owned: bool  # by the castle's team. A deposit is not

    def direction(self, rows: int, columns: int) -> tuple[float, float]:
        """From the castle. A ring starts astride the side that faces the middle of the map."""
        facing = math.atan2(rows / 2 - self.castle.row - 0.5, columns / 2 - self.castle.column - 0.5)
        angle = facing + math.tau * (self.number + 0.5) / self.rule.count
        return math.cos(angle), math.sin(angle)

    def at(self, column: int, row: int) -> PlacedBuilding:
        return PlacedBuilding(self.rule.kind, self.castle.team if self.is_owned else 0, column, row)


def place_works(wanted: list[RingBuilding], cost: Array, map_name: str) -> list[PlacedBuilding]:
    """Place them all, and block their tiles in `cost`. Those with no room on their own line take what is left."""
    places = [_block_tiles(work, _on_its_line(work, cost), cost) for work in wanted]
    if all(places):
        return list(filter(None, places))
    from scipy import ndimage  # slow to import, and few rings need it

    areas = np.zeros(cost.shape, np.int32)
    ndimage.label(cost > 0, output=areas)
    for number, work in enumerate(wanted):
        places[number] = places[number] or _block_tiles(work, _nearest_room(work, cost, areas), cost)
        if not places[number]:
            side, (kind, team, column, row) = work.footprint + 2, work.castle
            raise NoRoomError(
                work.name,
                f"on map {map_name!r}, the ground round team {team}'s {kind} at [{column}, {row}] has no room for"
                f" {work.rule.count} of {work.rule.kind!r}, which each need {side} by {side} open tiles;"
                " lower the count, or open up more ground",
            )
    return list(filter(None, places))


def _block_tiles(work: RingBuilding, place: PlacedBuilding | None, cost: Array) -> PlacedBuilding | None:
    if place:
        square(cost, place, work.footprint)[:] = 0
    return place


def _on_its_line(work: RingBuilding, cost: Array) -> PlacedBuilding | None:
    """At its distance, or else as little nearer to the castle as can be."""
    (x, y), side = work.direction(*cost.shape), work.footprint + 2
    for tiles_out in range(round(work.rule.distance / TILE), 0, -1):
        place = work.at(work.castle.column + round(tiles_out * x), work.castle.row + round(tiles_out * y))
        if np.count_nonzero(square(cost, place, side)) == side**2:
            return place
    return None


def _nearest_room(work: RingBuilding, cost: Array, areas: Array) -> PlacedBuilding | None:
    """The place nearest to the one asked for, among those to which one can walk from the castle."""
    from scipy import ndimage

    (height, width), (x, y), out = cost.shape, work.direction(*cost.shape), work.rule.distance / TILE
    column = min(max(work.castle.column + out * x, 0), width - 1)
    row = min(max(work.castle.row + out * y, 0), height - 1)
    reachable = np.unique(square(areas, work.castle, work.castle_footprint + 2))
    reach = 8
    while True:  # in ever larger squares, so that a large map costs no more than a small one
        margin = reach + work.footprint + 2
        top, left = max(int(row) - margin, 0), max(int(column) - margin, 0)
        window = np.s_[top : int(row) + margin + 1, left : int(column) + margin + 1]
        is_open = (cost[window] > 0) & np.isin(areas[window], reachable)
        rows, columns = np.nonzero(ndimage.minimum_filter(is_open, work.footprint + 2, mode="constant"))
        right, down = columns + left - column, rows + top - row
        squared = np.round(right**2 + down**2, 6)
        is_whole_map = is_open.shape == cost.shape
        if len(rows) and (is_whole_map or squared.min() <= reach**2):
            # Ties are broken along and across its line, so that a symmetric map stays symmetric.
            best = np.lexsort((np.round(right * y - down * x, 6), np.round(right * x + down * y, 6), squared))[0]
            return work.at(int(columns[best]) + left, int(rows[best]) + top)
        if is_whole_map:
            return None
        reach *= 2
