"""The mix of strategies that no other among them beats: an equilibrium of a zero-sum game."""

import math
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array

_LEAST_WEIGHT = 1e-9  # anything less is the solver's rounding
_SHARPENING, _NEWTON_STEPS = 1.4, 3  # each solution is a good start for one that is this much sharper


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


def smooth_equilibrium(scores: Array, tolerance: float, priors: Array) -> Array:
    """The mix in which a strategy is played half as often for each `tolerance` by which it scores less against the mix.

    It is the logit equilibrium of a symmetric game. There is only one, and it moves smoothly with the scores, where
    the exact one leaps: of three strategies that are even, any mix will do, and one that wins 51% is played alone.
    `scores[..., row, column]` may hold many tables. `priors` are the weights among strategies that score the same.

    >>> smooth_equilibrium(np.array([[0.5, 0.6], [0.4, 0.5]]), 0.05, np.ones(2)).round(2).tolist()
    [0.8, 0.2]
    """
    from scipy.special import softmax

    leads, sharpness, identity = scores - 0.5, math.log(2) / tolerance, np.eye(len(priors))
    logits = np.broadcast_to(np.log(priors), scores.shape[:-1])[..., None]
    for stage in reversed(range(math.ceil(math.log(sharpness, _SHARPENING)))):
        gains = leads * sharpness / _SHARPENING**stage
        for _ in range(_NEWTON_STEPS + 2 * (not stage)):
            mix = softmax(logits, axis=-2)
            pull = gains @ mix
            slopes = identity - (gains - pull) * mix.swapaxes(-1, -2)
            logits = logits - np.linalg.solve(slopes, logits - np.log(priors)[:, None] - pull)
    return softmax(logits, axis=-2)[..., 0]
