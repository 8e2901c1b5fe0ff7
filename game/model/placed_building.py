"""Where a building stands, in tiles."""

from typing import NamedTuple

from ...engine.ecs import Array
from .quantities import TILE


class PlacedBuilding(NamedTuple):
    kind: str
    team: int
    column: int
    row: int

    @property
    def x(self) -> float:
        return (self.column + 0.5) * TILE

    @property
    def y(self) -> float:
        return (self.row + 0.5) * TILE


def square(tiles: Array, place: PlacedBuilding, side: int) -> Array:
    """The part of a square round a place that lies on the map."""
    reach = side // 2
    return tiles[
        max(place.row - reach, 0) : max(place.row + reach + 1, 0),
        max(place.column - reach, 0) : max(place.column + reach + 1, 0),
    ]
