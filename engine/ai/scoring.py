"""Choosing by a weighted score: each candidate has the same named features, and each feature has a weight.

>>> weights = line_up({"price": -1, "size": 3}, ["price", "size"])
>>> flats = np.array([[90.0, 40.0], [120.0, 55.0], [60.0, 70.0]])
>>> best(weights, flats, allowed=np.array([True, True, False]))
1
>>> terms({"price": -1, "size": 3}, {"price": 120, "size": 55})
[('size', 165), ('price', -120)]
"""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ..ecs import Array, helper
from ..errors import unknown
from ..rules import Faults

NO_CHOICE = -1


@helper
def score(weights: Array, features: Array) -> float:
    """Summed in order, since a library's dot product rounds differently from one processor to the next."""
    total = 0.0
    for i in range(len(weights)):
        total += weights[i] * features[i]
    return total


@helper
def best(weights: Array, candidates: Array, allowed: Array) -> int:
    """The allowed row of `candidates` with the highest score, the first of equals, or NO_CHOICE."""
    highest, chosen = -math.inf, NO_CHOICE
    for row in range(len(candidates)):
        points = score(weights, candidates[row]) if allowed[row] else -math.inf
        if points > highest:
            highest, chosen = points, row
    return chosen


def line_up(weights: Mapping[str, float], features: Collection[str]) -> Array:
    """Named weights in the order of the features. A feature that is not named gets 0."""
    return np.array([weights.get(name, 0.0) for name in features], np.float64)


def weight_faults(weights: Mapping[str, float], features: Collection[str]) -> Faults:
    return (((name,), unknown("sense", name, features)) for name in weights if name not in features)


def terms(weights: Mapping[str, float], features: Mapping[str, float]) -> Sequence[tuple[str, float]]:
    """What each feature adds to a score, the largest first, without those that add nothing."""
    added = [(name, weight * features[name]) for name, weight in weights.items()]
    return sorted((term for term in added if term[1]), key=lambda term: -abs(term[1]))
