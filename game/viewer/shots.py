"""What is worth pointing the camera at."""

import numpy as np

from ...engine.render.box import Box
from ..frame import Animation, Frame

_CLOSE_UP = 1100, 620  # pixels of the map in the shot of a fight
_MARGIN = 140  # pixels around what a shot must hold


def everyone(frame: Frame) -> Box | None:
    """The area that holds all that belongs to a team."""
    owned = frame.figures[frame.figures["team"] > 0]
    if not len(owned):
        return None
    left, top = float(owned["x"].min()), float(owned["y"].min())
    return Box(left, top, float(owned["x"].max()) - left, float(owned["y"].max()) - top).grown(_MARGIN)


def fight(frame: Frame) -> Box | None:
    """The area around the thickest fighting, if there is any."""
    fighters = frame.figures[frame.figures["animation"] == Animation.ATTACK]
    if not len(fighters):
        return None
    spots = np.column_stack([fighters["x"], fighters["y"]])
    reach = np.array(_CLOSE_UP) / 2
    cells, counts = np.unique(spots // reach, axis=0, return_counts=True)
    x, y = spots[(np.abs(spots - (cells[counts.argmax()] + 0.5) * reach) <= reach).all(axis=1)].mean(axis=0).tolist()
    return Box.around((x, y), *_CLOSE_UP)
