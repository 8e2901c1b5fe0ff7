"""How far the odds can be trusted, beside "the larger army wins". A match counts once, however many its moments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....engine.ecs import Array
from ....game.story.odds import softmax
from ..stats.estimates import Estimate, Sample, mean_of
from .forecasting import MatchMoments, log_loss

_BINS = 10
ODDS, FITTED, PICK = "odds", "army_fitted", "larger_army"
_SCORES = ("brier", "log_loss", "accuracy")


class ReliabilityBin(NamedTuple):
    """The times that a team was given odds within a range."""

    low: float
    high: float
    matches: int
    said: float
    won: Estimate


class Assessment(NamedTuple):
    matches: int
    draws: int
    scores: dict[str, dict[str, Estimate]]  # by forecast, and then by score
    gains: dict[str, dict[str, Estimate]]  # of the odds over each baseline, on the same matches; above 0 is better
    bands: list[ReliabilityBin]

    @property
    def beats_baselines(self) -> bool:
        return all(gains["brier"].interval[0] > 0 for gains in self.gains.values())


def assess(samples: Sequence[MatchMoments], weights: Array, baseline: Array) -> Assessment:
    forecasts = {
        ODDS: [softmax(sample.evidence @ weights, sample.alive) for sample in samples],
        FITTED: [softmax(sample.numbers @ baseline, sample.alive) for sample in samples],
        PICK: [_pick(np.where(sample.alive, sample.soldiers, -1)) for sample in samples],
    }
    marks = {name: _scores(odds, samples) for name, odds in forecasts.items()}
    del marks[PICK]["log_loss"]  # one wrong certainty makes it infinite
    scores = {name: {score: mean_of(sample) for score, sample in own.items()} for name, own in marks.items()}
    ours = marks.pop(ODDS)
    gains = {
        name: {
            score: mean_of(ours[score] - sample if score == "accuracy" else sample - ours[score])
            for score, sample in theirs.items()
        }
        for name, theirs in marks.items()
    }
    draws = sum(bool(sample.won.max() < 1) for sample in samples)
    return Assessment(len(samples), draws, scores, gains, _bins(forecasts[ODDS], samples))


def _pick(values: Array) -> Array:
    """All on the team with the most, or shared in a tie."""
    best = values == values.max(axis=-1, keepdims=True)
    return best / best.sum(axis=-1, keepdims=True)


def _scores(forecasts: Sequence[Array], samples: Sequence[MatchMoments]) -> dict[str, Sample]:
    """Each score's mean in each match. The Brier score is halved, which makes it the usual one for two teams."""
    means = [
        np.mean([((odds - won) ** 2).sum(axis=-1) / 2, log_loss(odds, won), _pick(odds) @ won], axis=1)
        for odds, won in zip(forecasts, (sample.won for sample in samples), strict=True)
    ]
    return {score: Sample(values, 1) for score, values in zip(_SCORES, np.transpose(means), strict=True)}


def _bins(forecasts: Sequence[Array], samples: Sequence[MatchMoments]) -> list[ReliabilityBin]:
    sums = []
    for odds, sample in zip(forecasts, samples, strict=True):
        band, share = np.minimum(odds * _BINS, _BINS - 1).astype(int).ravel(), sample.alive / len(odds)
        sums.append([np.bincount(band, (share * part).ravel(), _BINS) for part in (1, odds, sample.won)])
    bands = []
    for band, (time, said, won) in enumerate(np.transpose(sums)):
        if time.any():
            rate, matches = float(won.sum() / time.sum()), int(np.count_nonzero(time))
            # The delta method, for a ratio of two sums over matches. It has nothing to go on if they all agree.
            reach = mean_of(Sample((won - rate * time) / time.mean(), 1)).interval[1]
            reach = reach if reach > 1e-9 else 1 - 0.025 ** (1 / matches)
            seen = Estimate(rate, (max(rate - reach, 0), min(rate + reach, 1)))
            bands.append(
                ReliabilityBin(band / _BINS, (band + 1) / _BINS, matches, float(said.sum() / time.sum()), seen)
            )
    return bands
