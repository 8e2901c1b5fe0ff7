"""The mix of strategies that no other among them beats: an equilibrium of a zero-sum game."""

from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array

_LEAST_WEIGHT = 1e-9  # anything less is the solver's rounding


class Equilibrium(NamedTuple):
    weights: Array
    """How often to play each row. They sum to 1."""
    value: float
    """What that mix scores against the column that is worst for it."""


def equilibrium(payoffs: Array) -> Equilibrium:
    """`payoffs[row, column]` is what the row scores. Where several mixes are equally safe, this is one of them.

    >>> rock_paper_scissors = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]])
    >>> equilibrium(rock_paper_scissors).weights.round(2).tolist()
    [0.33, 0.33, 0.33]
    """
    from scipy.optimize import linprog  # slow to import

    rows, columns = payoffs.shape
    # The unknowns are the weights and then the value, which no column may hold the mix below.
    solved = linprog(
        c=np.r_[np.zeros(rows), -1],
        A_ub=np.c_[-payoffs.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[np.r_[np.ones(rows), 0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    weights = np.where(solved.x[:rows] > _LEAST_WEIGHT, solved.x[:rows], 0.0)
    return Equilibrium(weights / weights.sum(), float(solved.x[rows]))
