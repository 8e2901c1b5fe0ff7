"""Checking a goal's ranges against the matches that one pairing has played."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean

from ....game import Result
from ..experiments.metrics import Metric, MetricKind
from ..experiments.series import EntrantResults
from .checks import Check, DueMatches, GoalSample
from .match_table import MatchTable
from .pairings import Pairing
from .ranges import Range, ranges_of, side_ranges

_DECIDED = Metric("decided", "won by someone", MetricKind.RATE, lambda match: match.winner is not None)


class PairingSample(GoalSample):
    def __init__(self, pairing: Pairing, ranges: Iterable[Range]) -> None:
        self._pairing, self._ranges = pairing, list(ranges)
        self.goal, self.notes, self.size = pairing.goal, pairing.matchup.notes, len(self._ranges)
        lead = Metric("lead", "lead in survivors", MetricKind.BALANCE, partial(_lead, pairing.matchup.seating.sides))
        self._table = MatchTable(pairing, [*(each.metric for each in self._ranges), _DECIDED, lead])

    @property
    def played(self) -> int:
        return self._table.played

    @property
    def lead(self) -> float:
        return float(self._table.columns[-1].values.mean())

    @property
    def is_all_drawn(self) -> bool:
        return not self._table.columns[-2].values.any()

    def due(self, matches: int, risk: float) -> DueMatches:
        return self._table.due(matches)

    def add(self, results: Iterator[Result]) -> None:
        self._table.add(results)

    def checks(self, risk: float) -> list[Check]:
        *columns, decided, _ = self._table.columns
        checks = []
        for (metric, (low, high), guards), column in zip(self._ranges, columns, strict=True):
            names = self._pairing.title, metric.name, metric.label
            check = Check(*names, metric.is_percent, (low, high), *metric.estimate(column, risk), self.played)
            is_shown = check.verdict == "failed" if guards == "sides" else not (guards and decided.values.all())
            replay = self._table.replay(metric.example(-column.values if check.shortfall > 0 else column.values))
            check = replace(check, is_shown=is_shown, is_measured=column.rounds > 0, replay=replay)
            checks.append(replace(check, is_adapted=self._pairing.is_adapted))
        return checks


def pairing_samples(pairing: Pairing) -> list[GoalSample]:
    """Sides are judged by mirror matches, since the stronger of two rivals wins from either, fair or not."""
    matchup, wanted = pairing.matchup, pairing.goal.side_share
    ranges, mirrors = list(ranges_of(pairing.goal, matchup)), []
    if wanted and matchup.is_mirror:
        ranges += side_ranges(wanted, matchup)
    elif wanted:
        mirrors = [
            PairingSample(one, side_ranges(wanted, one.matchup, f" when {one.matchup.members[0]} plays itself"))
            for one in pairing.mirrors()
        ]
    return [sample for sample in (PairingSample(pairing, ranges), *mirrors) if sample.size]


def _lead(entrants: list[list[int]], match: EntrantResults) -> float:
    own, *rivals = (fmean(match.teams[member - 1].surviving_share for member in members) for members in entrants)
    return own - max(rivals)
