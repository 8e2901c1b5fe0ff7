"""Finding where many of a team's units hold one status, as when a wing routs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array
from ..model.frame import Frame, find
from .place_names import Spot

_MOST_CROWDS = 4  # of one team and status


class StatusCrowd(NamedTuple):
    team: int
    size: int
    at: Spot


def crowds_with(frame: Frame, status: int, reach: float) -> Iterator[StatusCrowd]:
    """Those that hold a status, in groups that each lie within `reach` of a spot. Each team's thickest comes first."""
    index, is_shown = find(frame.figures, frame.statuses["id"][frame.statuses["status"] == status])
    bearers = frame.figures[index[is_shown]]
    for team in np.unique(bearers["team"][bearers["team"] > 0]).tolist():
        own = bearers[bearers["team"] == team]
        yield from _crowds(team, own["x"] + 1j * own["y"], reach)


def _crowds(team: int, points: Array, reach: float) -> Iterator[StatusCrowd]:
    for _ in range(_MOST_CROWDS):
        if not len(points):
            return
        _, square, counts = np.unique(np.round(points / reach), return_inverse=True, return_counts=True)
        middle = points[square == counts.argmax()].mean()
        is_near = abs(points - middle) <= reach
        yield StatusCrowd(team, int(is_near.sum()), (float(middle.real), float(middle.imag)))
        points = points[~is_near]
