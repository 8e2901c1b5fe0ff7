"""Holding the matches played so far against a goal's ranges."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Literal

import numpy as np

from ...game import Result, Rulebook
from .estimates import Estimate, Sample
from .goals import Goal
from .metrics import Kind, Metric, Seated, metrics_of, tabulate
from .rates import Rate
from .runner import Runner
from .series import Series

_FEWEST_ROUNDS = 4


@dataclass(frozen=True)
class Check:
    """One range of one goal, and what was measured."""

    goal: str
    metric: str
    label: str
    is_percent: bool
    wanted: tuple[float, float]
    value: float
    interval: tuple[float, float]
    matches: int

    @property
    def verdict(self) -> Literal["met", "failed", "open"]:
        """Met if the whole interval is inside the range, and failed if all of it is outside."""
        (low, high), (least, most) = self.wanted, self.interval
        if low <= least and most <= high:
            return "met"
        return "failed" if most < low or high < least else "open"

    @property
    def shortfall(self) -> float:
        """What the value would have to gain to reach the range."""
        return min(max(self.value, self.wanted[0]), self.wanted[1]) - self.value


class Evidence:
    """The matches that a goal has had, from one seed on."""

    def __init__(self, goal: Goal, rules: Rulebook, seed: int) -> None:
        self.goal = goal
        self._fixture = goal.fixture(rules, seed)
        self._ranges = list(self._read_ranges())
        self._table = np.empty((0, len(self._ranges) + 2))

    @property
    def played(self) -> int:
        return len(self._table)

    @property
    def size(self) -> int:
        """Its number of checks."""
        return len(self._ranges)

    @property
    def lead(self) -> float:
        """How far ahead the first entrant ends, from -1 to 1. It still moves when a win rate is stuck at 0 or 1."""
        return float(self._table[:, -1].mean())

    def lacking(self, matches: int) -> int:
        """How many more bring it to `matches` or to its goal's limit, rounded up to whole rounds."""
        size = self._fixture.round_size
        return max(math.ceil(min(matches, self.goal.matches) / size), _FEWEST_ROUNDS) * size - self.played

    def series(self, matches: int) -> Series:
        return self._fixture.series(matches, self.played)

    def add(self, results: Iterable[Result]) -> None:
        metrics = [*(metric for metric, _ in self._ranges), _DECIDED, _LEAD]
        self._table = np.vstack([self._table, tabulate(metrics, results, self._fixture.round_size)])

    def checks(self, risk: float) -> list[Check]:
        """`risk` is the chance that any one interval misses."""
        *samples, decided, _ = (Sample(column, self._fixture.round_size) for column in self._table.T)
        checks = []
        for (metric, (low, high)), sample in zip(self._ranges, samples, strict=True):
            is_side = metric.name.startswith("side_share")
            estimate = _share_of(sample, decided, risk) if is_side else metric.estimate(sample, risk)
            names = self.goal.title, metric.name, metric.label
            checks.append(Check(*names, metric.is_percent, (low, high), *estimate, self.played))
        return checks

    def _read_ranges(self) -> Iterator[tuple[Metric, list[float]]]:
        goal, known = self.goal, metrics_of(self._fixture)
        for name in ("win_rate", "draw_rate", "margin", "median_seconds", "captures"):
            if wanted := getattr(goal, name):
                yield known[name], wanted
        for reason, wanted in goal.endings.items():
            yield Metric(f"endings.{reason}", f"ended by {reason}", Kind.RATE, partial(_ended, reason)), wanted
        for unit, wanted in goal.unit_share.items():
            yield known[f"use.{unit}"], wanted
        if goal.side_share:
            low, high = goal.side_share
            teams = len(self._fixture.entrants)
            # Of two sides, one's share tells the other's, so a range that is even about a half needs one check.
            for team in range(1, 2 if teams == 2 and math.isclose(low + high, 1) else teams + 1):
                label = f"team {team}'s share of wins"
                yield Metric(f"side_share.{team}", label, Kind.RATE, partial(_won_on, team)), goal.side_share


def gather(rules: Rulebook, cases: Sequence[Evidence], matches: int, runner: Runner) -> None:
    """Bring each case up to `matches`. All of them are waited for, so short matches count no sooner than long ones."""
    due = [(case, more) for case in cases if (more := case.lacking(matches)) > 0]
    if due:
        specs = chain.from_iterable([case.series(more) for case, more in due])
        with runner.play(rules, specs, sum(more for _, more in due)) as results:
            for case, more in due:
                case.add(islice(results, more))


def _share_of(part: Sample, whole: Sample, risk: float) -> Estimate:
    rate = Rate()
    for hits, tries in zip(part.totals()[0], whole.totals()[0], strict=True):
        rate.add_round(int(hits), int(tries))
    return Estimate(rate.value, rate.interval_at(risk))


def _ended(reason: str, match: Seated) -> float:
    return match.result.reason == reason


def _won_on(team: int, match: Seated) -> float:
    return match.result.winner == team


def _lead(match: Seated) -> float:
    own, *rivals = (team.units / (sum(team.fielded.values()) or 1) for team in match.teams)
    return own - max(rivals)


_DECIDED = Metric("decided", "won by someone", Kind.RATE, lambda match: match.winner is not None)
_LEAD = Metric("lead", "lead in survivors", Kind.BALANCE, _lead)
