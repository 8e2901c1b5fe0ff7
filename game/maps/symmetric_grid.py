"""A grid that looks the same to every team, and the noise and shapes that a map is drawn with on it."""

from collections.abc import Iterable
from random import Random

import numpy as np

from ...engine.ecs import Array
from .walking_distances import RowColumn

_NOISE_LEVELS = 4_096  # noise is rounded to this many levels before it is summed, so that the order cannot matter


class SymmetricGrid:
    """Two teams are a half turn apart. Four are quarter turns, or mirrors if it is not square. Eight are both."""

    def __init__(self, width: int, height: int, teams: int, random: Random) -> None:
        self.shape, self.middle, self.random = (height, width), (height // 2, width // 2), random.random
        cells = np.arange(height * width).reshape(self.shape)
        if width == height:
            turns = [np.rot90(cells, quarters) for quarters in (0, 2, 1, 3)]
            views = [*turns, *(turn.T for turn in turns)]
        else:
            views = [cells, cells[::-1, ::-1], cells[::-1], cells[:, ::-1]]
        self._views = np.array(views[:teams])

    def views(self, values: Array) -> Array:
        """[team, row, column]: the values as each team sees them."""
        return values.ravel()[self._views]

    def copies(self, spot: RowColumn) -> list[RowColumn]:
        """Where a spot of team 1's is for each team."""
        return [divmod(cell, self.shape[1]) for cell in self._views[:, *spot].tolist()]

    def everywhere(self, mask: Array) -> Array:
        return np.logical_or.reduce(self.views(mask))

    def shared(self, noise: Array) -> Array:
        """Noise that is the same for all teams, and about as strong as it was."""
        levels = self.views((noise * _NOISE_LEVELS).astype(np.int64))
        return levels.sum(axis=0) / (_NOISE_LEVELS * np.sqrt(len(levels)))

    def seams(self, reach: int) -> Array:
        """The tiles where a square of this reach would overlap one of its own copies."""
        rows, columns = np.divmod(self._views, self.shape[1])
        return np.maximum(np.abs(rows[1:] - rows[0]), np.abs(columns[1:] - columns[0])).min(axis=0) <= 2 * reach

    def marks(self, spots: Iterable[RowColumn]) -> Array:
        mask = np.zeros(self.shape, bool)
        for spot in spots:
            mask[spot] = True
        return mask

    def pick(self, mask: Array) -> RowColumn:
        cells = np.flatnonzero(mask)
        return divmod(int(cells[int(self.random() * len(cells))]), self.shape[1])

    def noise(self, wavelength: float) -> Array:
        """Smooth values from 0 to 1, with hills about `wavelength` tiles apart."""
        rows, columns = (np.arange(side) / wavelength + self.random() for side in self.shape)
        values = np.array([[self.random() for _ in range(int(columns[-1]) + 2)] for _ in range(int(rows[-1]) + 2)])
        for places in (rows, columns):
            before = places.astype(int)
            share = (places - before)[:, None]
            share = share * share * (3 - 2 * share)
            values = (values[before] * (1 - share) + values[before + 1] * share).T
        return values


def grown(mask: Array, radius: float) -> Array:
    """The tiles within `radius` of any in the mask."""
    reach, (height, width) = int(radius), mask.shape
    padded, result = np.pad(mask, reach), np.zeros_like(mask)
    for down, right in np.ndindex(2 * reach + 1, 2 * reach + 1):
        if (down - reach) ** 2 + (right - reach) ** 2 <= radius * radius:
            result |= padded[down : down + height, right : right + width]
    return result
