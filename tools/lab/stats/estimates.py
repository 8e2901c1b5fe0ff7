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
    """A number for each match, in the order of the series. It takes two rounds to have a spread.

    A match that has no such number, as a draw has no winner, has NaN and is left out.
    """

    values: Array
    round_size: int

    def __sub__(self, other: "Sample") -> "Sample":
        return Sample(self.values - other.values, self.round_size)

    @property
    def rounds(self) -> int:
        return len(self.totals()[0])

    def totals(self) -> tuple[Array, Array]:
        """The sum of each round, and its number of matches."""
        starts, is_known = np.arange(0, len(self.values), self.round_size), ~np.isnan(self.values)
        sums, sizes = np.add.reduceat(np.nan_to_num(self.values), starts), np.add.reduceat(is_known.astype(int), starts)
        return sums[sizes > 0], sizes[sizes > 0]


def rate_of(sample: Sample, risk: float = RISK) -> Estimate:
    """For values of 0 and 1, or for scores, in which a draw is a part of a win."""
    rate = Rate()
    for hits, tries in zip(*sample.totals(), strict=True):
        rate.add_round(float(hits), int(tries))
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
    median, known = float(np.nanmedian(sample.values)), sample.values[~np.isnan(sample.values)]
    below = Sample((1 + np.sign(median - sample.values)) / 2, sample.round_size)
    share, (_, most) = mean_of(below, risk)
    reach = min(max(most - share, float(ndtri(1 - risk / 2)) / 2 / math.sqrt(len(known))), 0.5)
    low, high = np.quantile(known, [0.5 - reach, 0.5 + reach], method="hazen")
    return Estimate(median, (float(low), float(high)))


def median_share_of(sample: Sample, risk: float = RISK) -> Estimate:
    """For values from 0 to 1. Among a few rounds, the median may well lie beyond the least or the greatest."""
    if not sample.rounds:
        return Estimate(0.0, (0.0, 1.0))
    if sample.rounds <= max(float(ndtri(1 - risk / 2)) ** 2, 1):
        return Estimate(float(np.nanmedian(sample.values)), (0.0, 1.0))
    return median_of(sample, risk)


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
