"""Compiling the overlays' kernels beside the simulation's, so that the first click does not freeze the window."""

import numpy as np

from ...match.stage import Stage
from .paths import PathPredictor
from .regions import stamp


def warm_up(stage: Stage) -> None:
    PathPredictor(stage).compile()
    stamp.entry((np.zeros((2, 2)), np.zeros((2, 3))))
