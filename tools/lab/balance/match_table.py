"""Some metrics of each match that a pairing has played so far."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ....game import Result
from ..experiments.metrics import Metric, tabulate
from ..run.runner import RuledMatch
from ..stats.estimates import Sample
from .checks import DueMatches
from .pairings import Pairing

_FEWEST_ROUNDS = 4


class MatchTable:
    def __init__(self, pairing: Pairing, metrics: Sequence[Metric]) -> None:
        self._pairing, self._metrics, self._round_size = pairing, metrics, pairing.matchup.round_size
        self._table = np.empty((0, len(metrics)))
        self._due = range(0)  # seeds

    @property
    def played(self) -> int:
        return len(self._table)

    @property
    def columns(self) -> list[Sample]:
        """One for each metric."""
        return [Sample(column, self._round_size) for column in self._table.T]

    def due(self, matches: int) -> DueMatches:
        """Those that bring it to `matches`, rounded up to whole rounds."""
        first, rounds = self._pairing.seed, max(math.ceil(matches / self._round_size), _FEWEST_ROUNDS)
        self._due = range(first + self.played // self._round_size, first + rounds)
        return DueMatches(len(self._due) * self._round_size, self._matches(self._due))

    def add(self, results: Iterator[Result]) -> None:
        """Take the results of what was last due."""
        rounds = (self._pairing.at(seed).series(self._round_size) for seed in self._due)
        self._table = np.vstack([self._table, *(tabulate(self._metrics, series, results) for series in rounds)])

    def replay(self, number: int) -> str:
        """The command that shows one of its matches, counted from 0."""
        rounds, turn = divmod(number, self._round_size)
        return self._pairing.at(self._pairing.seed + rounds).replay(turn)

    def _matches(self, seeds: range) -> Iterator[RuledMatch]:
        for matchup in map(self._pairing.at, seeds):
            yield from ((matchup.rules, spec) for spec in matchup.series(self._round_size))
