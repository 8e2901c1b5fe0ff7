"""A trial is a series of matches that can always be played further, and the means that are measured on it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from random import Random
from statistics import fmean
from typing import NamedTuple, TypeAlias

from ....game import Result
from ..experiments.matchup import Matchup
from ..experiments.series import EntrantResults, Series
from ..run.observers import PlayedMatch
from ..run.replay_commands import changes_of
from ..run.runner import RuledMatch
from ..stats.sequential import RunningMean

Measure: TypeAlias = Callable[[EntrantResults], float | None]
"""A number from 0 to 1 for a match, or None if the match says nothing of it."""

_ROUNDS_KEPT = 64  # as evidence


class KeptMatch(NamedTuple):
    played: PlayedMatch
    by_entrant: EntrantResults


class Trial:
    """Each round is one seed from every side. Where there are several matchups, the seed picks one."""

    def __init__(self, make: Callable[[], Sequence[Matchup]]) -> None:
        self._make = make
        self._means: dict[Measure, RunningMean] = {}
        self.rounds = self.matches = 0
        self.kept: list[list[KeptMatch]] = []
        """The first rounds."""

    @cached_property
    def matchups(self) -> Sequence[Matchup]:
        """Made when first needed, since most of the trials of a large game are never played."""
        return self._make()

    @property
    def sides(self) -> list[list[int]]:
        return self.matchups[0].seating.sides

    def mean_of(self, measure: Measure) -> RunningMean:
        """It counts the rounds that are played after it is first asked for."""
        return self._means.setdefault(measure, RunningMean())

    def next_matches(self, rounds: int) -> list[RuledMatch]:
        numbers = range(self.rounds, self.rounds + rounds)
        return [(matchup.rules, spec) for matchup, series in map(self._round, numbers) for spec in series]

    def take_round(self, results: Iterator[Result]) -> list[KeptMatch]:
        """Read the results of the first round of `next_matches`."""
        matchup, series = self._round(self.rounds)
        rules = matchup.rules
        matches = [
            KeptMatch(PlayedMatch(rules, changes_of(rules), spec, match.result), match)
            for spec, match in zip(series, series.by_entrant(results), strict=True)
        ]
        for measure, mean in self._means.items():
            if values := [value for match in matches if (value := measure(match.by_entrant)) is not None]:
                mean.add(fmean(values))
        self.rounds, self.matches = self.rounds + 1, self.matches + len(matches)
        if len(self.kept) < _ROUNDS_KEPT:
            self.kept.append(matches)
        return matches

    def _round(self, number: int) -> tuple[Matchup, Series]:
        matchup = self.matchups[int(Random(number).random() * len(self.matchups))]
        return matchup, matchup.series(matchup.round_size, number * matchup.round_size)


def score(match: EntrantResults) -> float:
    """Entrant 0's, with a draw as half of a win."""
    return 0.5 if match.winner is None else float(match.winner == 0)


def is_drawn(match: EntrantResults) -> float:
    return float(match.winner is None)
