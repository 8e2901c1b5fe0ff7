"""Walking distances over a map that is still being made, by the search that units will use on it."""

import numpy as np

from ...engine.ecs import Array
from ...engine.space.grid import build_grid
from ...engine.space.pathfinding import spread_from
from ...engine.space.search import new_search

RowColumn = tuple[int, int]


class WalkingDistances:
    def __init__(self, cost: Array) -> None:
        """`cost` is by [row, column], and 0 blocks."""
        self._grid = build_grid(cost, np.zeros(cost.shape, bool), tile=1)
        self._search = new_search(self._grid)

    def walk(self, spot: RowColumn, footprint: int = 1) -> Array:
        """[row, column]: the cost in tiles of the way to a building. It is infinite where there is no way."""
        field = np.empty(len(self._grid.cost), np.float32)
        spread_from.unchecked(self._grid, self._search, spot[1] + 0.5, spot[0] + 0.5, footprint / 2, field)
        return field.reshape(-1, self._grid.stride)[1:-1, 1:-1]


def square(spot: RowColumn, reach: int) -> tuple[slice, slice]:
    """The tiles within `reach` rows and columns of a spot."""
    row, column = spot
    return slice(max(row - reach, 0), row + reach + 1), slice(max(column - reach, 0), column + reach + 1)
