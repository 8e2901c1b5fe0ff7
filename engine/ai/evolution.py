"""The cross-entropy method: draw candidates round a center, move it toward the best, and repeat.

It averages over many candidates, so a noisy score that would mislead a greedy search only slows it.
"""

import numpy as np

from ..ecs import Array

_ELITE = 0.3  # the share of a generation that the next is drawn toward
_INERTIA = 0.3  # the share of the old center and spread that stays
_FIRST_SPREAD = 0.3
_LEAST_SPREAD = 0.06  # so that a lucky generation cannot end the search


class Evolution:
    """Searches the unit cube. `center` is its best guess so far."""

    def __init__(self, start: Array, seed: int) -> None:
        self.center = np.clip(start, 0.0, 1.0)
        self._spread = np.full(len(start), _FIRST_SPREAD)
        self._random = np.random.default_rng(seed)

    def ask(self, count: int) -> Array:
        """Candidates, in opposite pairs, which cancels much of the luck of the draw."""
        steps = self._random.normal(size=((count + 1) // 2, len(self.center))) * self._spread
        return np.clip(self.center + np.r_[steps, -steps][:count], 0.0, 1.0)

    def tell(self, candidates: Array, scores: Array) -> None:
        elite = candidates[np.argsort(-scores, kind="stable")[: max(round(_ELITE * len(scores)), 1)]]
        spread = np.sqrt(((elite - self.center) ** 2).mean(axis=0))
        self._spread = np.maximum(_INERTIA * self._spread + (1 - _INERTIA) * spread, _LEAST_SPREAD)
        self.center = _INERTIA * self.center + (1 - _INERTIA) * elite.mean(axis=0)
