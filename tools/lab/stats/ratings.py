"""Bradley-Terry ratings on the Elo scale, with 95% intervals.

A lead of 400 points is odds of 10 to 1, and a draw is half a win. One drawn match for each player but one is spread
over the pairings first, so that a player who won everything still has a finite rating.
"""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from .estimates import Estimate
from .rates import RISK

MEAN_RATING = 1500
_POINTS = 400 / math.log(10)  # for each unit of log odds
_MOST_STEPS = 100
_CLOSE_ENOUGH = 1e-10


class PairRound(NamedTuple):
    """One round between two players: the matches that share a seed."""

    first: int
    second: int
    score: float
    """The first player's."""
    matches: int


def expected_score(lead: float) -> float:
    """
    >>> round(expected_score(400), 3)
    0.909
    """
    return float(expit(lead / _POINTS))


def rate_players(players: int, pair_rounds: Counter[PairRound]) -> list[Estimate]:
    """Every two players must have met. Each interval is of the distance from the mean of them all."""
    scores = (1 - np.eye(players)) / players
    for (first, second, score, matches), count in sorted(pair_rounds.items()):
        scores[first, second] += score * count
        scores[second, first] += (matches - score) * count
    games = scores + scores.T
    strengths, covariance = np.zeros(players), np.eye(players)
    for _ in range(_MOST_STEPS):  # Newton's method
        chances = expit(strengths[:, None] - strengths)
        weights = games * chances * chances.T
        # Only differences count. The constant holds the mean at 0, and makes the matrix invertible.
        covariance = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / players) - 1 / players
        step = covariance @ (scores - games * chances).sum(axis=1)
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < _CLOSE_ENOUGH:
            break
    reaches = (
        ndtri(1 - RISK / 2) * np.sqrt(np.diag(covariance) * _dispersion(strengths.tolist(), pair_rounds)) * _POINTS
    )
    ratings = MEAN_RATING + strengths * _POINTS
    return [
        Estimate(rating, (rating - reach, rating + reach))
        for rating, reach in zip(ratings.tolist(), reaches.tolist(), strict=True)
    ]


def _dispersion(strengths: list[float], pair_rounds: Counter[PairRound]) -> float:
    """How much more rounds vary than separate, decisive matches would. Draws lower it; a shared seed may raise it."""
    seen = expected = 1.0  # with few rounds, or only lopsided ones, it stays near 1
    for (first, second, score, matches), count in sorted(pair_rounds.items()):
        chance = float(expit(strengths[first] - strengths[second]))
        seen += count * (score - matches * chance) ** 2
        expected += count * matches * chance * (1 - chance)
    rounds = pair_rounds.total() + 1
    return seen / expected * rounds / (rounds - len(strengths) + 1)
