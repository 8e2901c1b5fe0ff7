"""What is worth pointing the camera at, judged from one frame alone."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter, uniform_filter1d

from ....engine.ecs import Array
from ....engine.render import Box, Point
from ...match.stage import Stage
from ...model.frame import Animation, Frame
from ...model.lineup import alliance_numbers
from ..field.interpolation import find, inside

_MOST_JUDGED = 1200  # units; of a larger army, an even sample stands for all
_CELLS = 12  # across a shot, in the grids that find enemies near each other and the best place for it
_NEAR = 7  # cells across the square within which enemies are about to meet
_OUTLIERS = 0.03  # share of a subject's interest that its bounds may leave out on each side


class Subject(NamedTuple):
    bounds: Box
    worth: float


class Spots(NamedTuple):
    """Points of the map, each with how much it is worth seeing."""

    x: Array
    y: Array
    worth: Array

    def within(self, area: Box) -> Subject | None:
        index = inside(area, self.x, self.y)
        worth = self.worth.take(index)
        if not worth.any():
            return None
        (left, right), (top, bottom) = (_extent(axis.take(index), worth) for axis in (self.x, self.y))
        return Subject(Box(left, top, right - left, bottom - top), float(worth.sum()))

    def best(self, size: Point) -> Subject | None:
        """What the best shot of this size would hold."""
        if not len(self.x):
            return None
        cell = size[0] / _CELLS
        cells, shape = _binned(self.x, self.y, cell)
        heat = np.bincount(cells, self.worth, shape[0] * shape[1]).reshape(shape)
        across = uniform_filter1d(heat, _CELLS - 1, axis=1, mode="constant")
        held = uniform_filter1d(across, int(size[1] / cell) | 1, axis=0, mode="constant")
        row, column = divmod(int(held.argmax()), shape[1])
        return self.within(Box.around(((column + 0.5) * cell, (row + 0.5) * cell), *size))


class InterestScorer:
    """Scores the figures of a frame, as `viewer.director.interest` says."""

    def __init__(self, stage: Stage) -> None:
        self._interest = stage.rules.viewer.director.interest
        self._side_of = np.array(alliance_numbers(stage.alliances, len(stage.generals)))
        self._is_unit = np.array([name in stage.rules.units for name in stage.kinds])
        self._is_vital = np.array([stage.rules.kind(name).vital for name in stage.kinds])

    def spots(self, frame: Frame, width: float) -> Spots:
        """The spots for a shot that is `width` across."""
        everyone, interest = frame.figures, self._interest
        sampled = everyone["id"] % (len(everyone) // _MOST_JUDGED + 1) == 0
        kind = everyone["kind"]
        figures = everyone.compress((sampled & self._is_unit.take(kind)) | self._is_vital.take(kind))
        x, y, animation = figures["x"].copy(), figures["y"].copy(), figures["animation"]
        striking = animation == Animation.ATTACK
        worth = interest.present + interest.marching * (animation == Animation.WALK)
        worth = worth * (figures["team"] > 0) + interest.striking * striking  # neutrals matter once they are met
        worth += interest.meeting * _opposition(x, y, self._side_of[figures["team"]], width / _CELLS)

        index, known = find(everyone, figures["target"].compress(striking))
        struck = everyone.take(index.compress(known))
        target_worth = np.where(self._is_vital.take(struck["kind"]), interest.besieged, interest.struck)
        target_worth *= 1 + interest.dying * (1 - struck["health"])
        return Spots(np.append(x, struck["x"]), np.append(y, struck["y"]), np.append(worth, target_worth))


def _opposition(x: Array, y: Array, team: Array, cell: float) -> Array:
    """For each figure, the share of those around it that are its enemies."""
    cells, (rows, columns) = _binned(x, y, cell)
    teams = int(team.max(initial=0)) + 1
    slots = team.astype(np.intp) * rows * columns + cells
    counts = np.bincount(slots, minlength=teams * rows * columns).reshape(teams, rows, columns)
    near = uniform_filter(counts.astype(np.float32), _NEAR, mode="constant", axes=(1, 2))
    return np.maximum(1 - near.take(slots) / near.sum(axis=0).take(cells), 0)


def _binned(x: Array, y: Array, cell: float) -> tuple[Array, tuple[int, int]]:
    """The number of each point's cell in a grid that holds them all, and the grid's shape."""
    row, column = (np.maximum(axis / cell, 0).astype(np.intp) for axis in (y, x))
    rows, columns = int(row.max(initial=0)) + 1, int(column.max(initial=0)) + 1
    return row * columns + column, (rows, columns)


def _extent(values: Array, weights: Array) -> list[float]:
    order = values.argsort()
    shares = weights.take(order).cumsum()
    return values.take(order.take(shares.searchsorted(shares[-1] * np.array([_OUTLIERS, 1 - _OUTLIERS])))).tolist()
