"""Rates with 95% intervals, for matches that come in rounds.

The matches of a round share a seed, so their results may agree, or cancel out, more than chance would have it. The
spread is therefore measured between rounds. As in Agresti and Coull (1998), about two rounds that were all won and two
that were all lost are added first, which keeps an interval honest at 0%, at 100% and after a few matches.
"""

import math
from collections import Counter
from statistics import NormalDist

RISK = 0.05
"""The chance that an interval misses."""


class Rate:
    """How often something happened.

    >>> rate = Rate()
    >>> for wins in [2, 2, 1, 2, 0] * 10:
    ...     rate.add_round(wins, 2)
    >>> rate.value, [round(end, 2) for end in rate.interval]
    (0.7, [0.57, 0.8])
    """

    def __init__(self) -> None:
        self._rounds: Counter[tuple[float, int]] = Counter()

    def add_round(self, hits: float, tries: int) -> None:
        if tries:
            self._rounds[hits, tries] += 1

    @property
    def hits(self) -> int:
        """Rounded, if parts of a hit were counted."""
        return round(self._total)

    @property
    def _total(self) -> float:
        return sum(hits * count for (hits, _), count in self._rounds.items())

    @property
    def value(self) -> float:
        """0 if there was no try."""
        return self._total / (sum(tries * count for (_, tries), count in self._rounds.items()) or 1)

    @property
    def interval(self) -> tuple[float, float]:
        return self.interval_at(RISK)

    def interval_at(self, risk: float) -> tuple[float, float]:
        """`risk` is the chance that it misses."""
        z = NormalDist().inv_cdf(1 - risk / 2)
        size = max((tries for _, tries in self._rounds), default=1)
        rounds = [*sorted(self._rounds.items()), ((0, size), z**2 / 2), ((size, size), z**2 / 2)]
        total = sum(tries * count for (_, tries), count in rounds)
        center = sum(hits * count for (hits, _), count in rounds) / total
        squares = sum((hits - center * tries) ** 2 * count for (hits, tries), count in rounds)
        played = sum(count for _, count in rounds)
        reach = z * math.sqrt(squares * played / (played - 1)) / total
        return max(center - reach, 0.0), min(center + reach, 1.0)
