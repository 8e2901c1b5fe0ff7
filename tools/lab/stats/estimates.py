"""Intervals for means, medians and paired changes, from one number for each match of a series.

As in `rates`, the spread is measured between rounds, since the matches of a round share a seed.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from ....engine.ecs import Array
from .rates import RISK, Rate

_FEWEST_UNLIKE = 3  # rounds that differ from the usual one, for a spread to be believed


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Sample:
    """A number for each match, in the order of the series. It takes two rounds to have a spread."""

    values: Array
    round_size: int

    def __sub__(self, other: "Sample") -> "Sample":
        return Sample(self.values - other.values, self.round_size)

    @property
    def rounds(self) -> int:
        return math.ceil(len(self.values) / self.round_size)

    def totals(self) -> tuple[Array, Array]:
        """The sum of each round, and its number of matches."""
        starts = np.arange(0, len(self.values), self.round_size)
        return np.add.reduceat(self.values, starts), np.diff(starts, append=len(self.values))


def rate_of(sample: Sample, risk: float = RISK, among: Sample | None = None) -> Estimate:
    """For values of 0 and 1, out of all the matches or else of those that have a 1 in `among`."""
    rate, (sums, sizes) = Rate(), sample.totals()
    for hits, tries in zip(sums, among.totals()[0] if among else sizes, strict=True):
        rate.add_round(int(hits), int(tries))
    return Estimate(rate.value, rate.interval_at(risk))


def mean_of(sample: Sample, risk: float = RISK) -> Estimate:
    """Student's interval."""
    sums, sizes = sample.totals()
    mean, error = _mean_and_error(sums, sizes, np.ones(len(sums)))
    reach = float(stdtrit(len(sums) - 1, 1 - risk / 2)) * error
    return Estimate(mean, (mean - reach, mean + reach))


def skewed_mean_of(sample: Sample, risk: float = RISK) -> Estimate:
    """For values with a long tail, such as lengths: Student's interval, stretched toward the tail.

    A sample that lacks the tail has both a low mean and a small spread. Hall's (1992) cubic undoes that.
    """
    mean, (low, high) = mean_of(sample, risk)
    sums, sizes = sample.totals()
    gaps = sums - mean * sizes
    if not (squares := float((gaps**2).sum())):
        return Estimate(mean, (low, high))
    t = float(stdtrit(len(sums) - 1, 1 - risk / 2))
    skew = float((gaps**3).sum()) / squares**1.5 / 6
    lean = abs(skew)
    reach = (high - mean) / t * (1 - math.cbrt(1 - 6 * lean * (t + lean))) / (2 * lean) if lean > 1e-9 else high - mean
    return Estimate(mean, (low, mean + reach) if skew > 0 else (mean - reach, high))


def bounded_mean_of(sample: Sample, least: float, most: float, risk: float = RISK) -> Estimate:
    """For values between two bounds. Where nearly all rounds agree, their spread says little, so the interval also
    allows for as many rounds at either bound as could have gone unseen."""
    mean, (low, high) = mean_of(sample, risk)
    sums, sizes = sample.totals()
    if np.count_nonzero(~np.isclose(sums / sizes, np.median(sums / sizes))) < _FEWEST_UNLIKE:
        unseen = 1 - (risk / 2) ** (1 / sample.rounds)
        low, high = min(low, mean - unseen * (mean - least)), max(high, mean + unseen * (most - mean))
    return Estimate(mean, (max(low, least), min(high, most)))


def share_of(sample: Sample, risk: float = RISK) -> Estimate:
    """For values from 0 to 1: Wilson's interval, at the spread seen. It leans away from an end, as the truth does."""
    mean, (_, high) = mean_of(sample, risk)
    room = mean * (1 - mean)
    pull = (high - mean) ** 2 / room if room > 0 else float(ndtri(1 - risk / 2)) ** 2 / sample.rounds
    center, reach = mean + pull / 2, math.sqrt(pull * max(room, 0) + pull**2 / 4)
    return Estimate(mean, (max((center - reach) / (1 + pull), 0.0), min((center + reach) / (1 + pull), 1.0)))


def median_of(sample: Sample, risk: float = RISK) -> Estimate:
    """Woodruff's interval: that of the share of matches below the median, read back as quantiles."""
    median = float(np.median(sample.values))
    below = Sample((1 + np.sign(median - sample.values)) / 2, sample.round_size)
    share, (_, most) = mean_of(below, risk)
    reach = min(max(most - share, float(ndtri(1 - risk / 2)) / 2 / math.sqrt(len(sample.values))), 0.5)
    low, high = np.quantile(sample.values, [0.5 - reach, 0.5 + reach], method="hazen")
    return Estimate(median, (float(low), float(high)))


def rate_change_of(differences: Sample, risk: float = RISK) -> Estimate:
    """For values of -1, 0 and 1.

    A few rounds that all went one way, and as many that went the other, are added first. Otherwise a run of equal
    results would seem to prove that the two rates are exactly equal.
    """
    z, size = float(ndtri(1 - risk / 2)), differences.round_size
    sums, sizes = differences.totals()
    weights = np.r_[np.ones(len(sums)), z * z / 4, z * z / 4]
    center, error = _mean_and_error(np.r_[sums, -size, size], np.r_[sizes, size, size], weights)
    return Estimate(float(differences.values.mean()), (max(center - z * error, -1.0), min(center + z * error, 1.0)))


def _mean_and_error(sums: Array, sizes: Array, weights: Array) -> tuple[float, float]:
    matches, rounds = (weights * sizes).sum(), weights.sum()
    mean = (weights * sums).sum() / matches
    squares = (weights * (sums - mean * sizes) ** 2).sum()
    return float(mean), float(math.sqrt(squares * rounds / (rounds - 1)) / matches)
