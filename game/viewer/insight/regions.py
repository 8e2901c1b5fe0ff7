"""Areas of the map as grids of depths, which are above 0 inside them, and their outlines. It needs no OpenGL."""

import math
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator
from scipy import ndimage

from ....engine.ecs import Array, kernel
from ....engine.render import Box
from ....engine.space.search import UNREACHED
from ...match.stage import Stage
from ...model.frame import Frame
from ...model.quantities import TILE

_MOST_CELLS = 112  # along a side of the grid of territories
_ROUNDING = 1.1  # cells of blur at a border


class Region(NamedTuple):
    depths: Array  # [row, column]
    corner: complex  # the point of the map that the first depth is for
    step: float  # pixels between two depths

    def outlines(self) -> list[Array]:
        """The region's borders, each an array of points, x + yj."""
        found = contour_generator(z=self.depths, line_type="Separate").lines(0)
        return [self.corner + np.asarray(line) @ np.array([self.step, 1j * self.step]) for line in found]


@kernel
def stamp(depths: Array, discs: Array) -> None:
    """Raise each depth to how far it lies inside the deepest disc. A disc is a column, a row and a radius, in cells."""
    for disc in range(len(discs)):
        x, y, radius = discs[disc, 0], discs[disc, 1], discs[disc, 2]
        for row in range(max(int(y - radius) - 1, 0), min(int(y + radius) + 3, depths.shape[0])):
            for column in range(max(int(x - radius) - 1, 0), min(int(x + radius) + 3, depths.shape[1])):
                depths[row, column] = max(depths[row, column], radius - math.sqrt((column - x) ** 2 + (row - y) ** 2))


def covered(figures: Array, radii: Array | float, area: Box, step: float) -> Region:
    """What lies within reach of any of some figures, in an area."""
    depths = np.full((max(round(area.height / step), 1) + 1, max(round(area.width / step), 1) + 1), -2.0)
    discs = np.column_stack(np.broadcast_arrays(figures["x"] - area.left, figures["y"] - area.top, radii))
    stamp.unchecked(depths, np.ascontiguousarray(discs / step, np.float64))
    return Region(depths, complex(area.left, area.top), step)


class Territories:
    """Ground belongs to the team of the nearest unit within `army_claim`, or else of the site nearest on foot."""

    def __init__(self, stage: Stage) -> None:
        landscape, skip = stage.landscape, math.ceil(max(stage.tiles.shape) / _MOST_CELLS)
        costs = landscape.fields.reshape(len(landscape.sites), *np.add(stage.tiles.shape, 2))[:, 1:-1:skip, 1:-1:skip]
        rows, columns = costs.shape[1:]
        self._step = skip * TILE
        self._area = Box(TILE / 2, TILE / 2, (columns - 1) * self._step, (rows - 1) * self._step)
        self._sites = np.array([complex(site.x, site.y) for site in landscape.sites])
        self._is_unit = np.array([name in stage.rules.units for name in stage.kinds])
        self._claim = stage.rules.viewer.insight.army_claim
        self._nearest = None
        if (reached := costs.min(0, initial=UNREACHED) < UNREACHED).any():  # water and rock go with the nearest shore
            shore = ndimage.distance_transform_edt(~reached, return_distances=False, return_indices=True)
            self._nearest = costs.argmin(0)[tuple(np.asarray(shore))]

    def regions(self, frame: Frame) -> dict[int, Region]:
        """The territory of each team that holds any ground. Depths run from -0.5 to 0.5."""
        is_unit = self._is_unit.take(frame.figures["kind"])
        units, buildings = frame.figures.compress(is_unit), frame.figures.compress(~is_unit)
        teams = range(1, len(frame.teams) + 1)
        armies = [covered(units.compress(units["team"] == team), self._claim, self._area, self._step) for team in teams]
        claims = np.array([army.depths for army in armies])
        owners = (claims.argmax(0) + 1) * (claims.max(0) > 0)
        if self._nearest is not None:
            holders = (self._sites[:, None] == buildings["x"] + 1j * buildings["y"]) @ buildings["team"]
            rows, columns = self._nearest.shape
            overlap = owners[:rows, :columns]
            np.copyto(overlap, holders[self._nearest], where=overlap == 0)
        held = {team: owners == team for team in teams}
        return {
            team: armies[0]._replace(depths=ndimage.gaussian_filter(mask.astype(float), _ROUNDING) - 0.5)
            for team, mask in held.items()
            if mask.any()
        }
