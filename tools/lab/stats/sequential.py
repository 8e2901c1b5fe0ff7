"""A mean whose interval holds whenever one looks, so that play can stop as soon as the answer is clear.

It is a confidence sequence by betting (Waudby-Smith and Ramdas, 2024). If the mean were `m`, no bet on the next value
being above `m` could expect to gain, and a stake of 1 would ever grow to `1 / risk` with a chance of at most `risk`.
"""

import math
from bisect import bisect_left
from collections import Counter
from statistics import NormalDist

from .rates import RISK

_STAKES = (0.03, 0.06, 0.12, 0.25, 0.5, 0.75, 0.95)  # shares of its wealth that each of several bettors risks
_STEPS = 1000  # to which values and the ends of an interval are rounded


class RunningMean:
    """Of independent values from 0 to 1.

    >>> mean = RunningMean()
    >>> for value in [1, 1, 0.5, 1, 0] * 20:
    ...     mean.add(value)
    >>> mean.value, mean.interval, mean.is_above(0.5), mean.is_below(0.8)
    (0.7, (0.557, 0.818), True, False)
    """

    def __init__(self) -> None:
        self._counts = Counter[float]()

    def add(self, value: float) -> None:
        self._counts[round(value * _STEPS) / _STEPS] += 1

    def __len__(self) -> int:
        return self._counts.total()

    @property
    def value(self) -> float:
        """0 while there is none."""
        return math.fsum(value * count for value, count in self._counts.items()) / (len(self) or 1)

    def is_above(self, bound: float, risk: float = RISK) -> bool:
        """Whether the whole interval is, for an interval that misses with that chance."""
        return _wins_bet(self._counts, bound, risk / 2)

    def is_below(self, bound: float, risk: float = RISK) -> bool:
        return _wins_bet({1 - value: count for value, count in self._counts.items()}, 1 - bound, risk / 2)

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%."""
        steps = range(1, _STEPS)
        low = bisect_left(steps, True, key=lambda step: not self.is_above(step / _STEPS))
        high = bisect_left(steps, True, key=lambda step: self.is_below(step / _STEPS))
        return low / _STEPS, (high + 1) / _STEPS

    def chance_outside(self, low: float, high: float) -> float:
        """A rough guess, which serves to choose what to play next and never for a verdict."""
        counts = self._counts + Counter((0.0, 1.0))
        mean = math.fsum(value * count for value, count in counts.items()) / counts.total()
        squares = math.fsum((value - mean) ** 2 * count for value, count in counts.items())
        guess = NormalDist(mean, math.sqrt(squares) / counts.total())
        return guess.cdf(low) + 1 - guess.cdf(high)


def _wins_bet(counts: dict[float, int], bound: float, risk: float) -> bool:
    if not 0 < bound < 1:
        return bound <= 0
    growths = [
        math.fsum(count * math.log1p(stake * (value / bound - 1)) for value, count in counts.items())
        for stake in _STAKES
    ]
    best = max(growths)
    return best + math.log(math.fsum(math.exp(growth - best) for growth in growths) / len(growths)) > -math.log(risk)
