"""Holding the matches played so far against a goal's ranges."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from ....game import Result, Rulebook
from ..run.runner import Runner
from ..stats.estimates import Estimate, Sample
from ..stats.rates import Rate
from .contest import Fixture
from .goals import Goal
from .metrics import Kind, Metric, Seated, metrics_of, tabulate
from .series import Series

_FEWEST_ROUNDS = 4
_MOSTLY_DECIDED = [0.0, 0.5]  # the draw rate at which a margin means something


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
    is_shown: bool = True
    """A check that only guards against draws is left out while there are none."""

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


class _Range(NamedTuple):
    metric: Metric
    wanted: list[float]
    of_decided: bool = False  # out of the matches that someone won, and not out of all
    is_guard: bool = False  # the goal does not ask for it, but draws could meet the goal without it


class Evidence:
    """The matches of one fixture that a goal has had, from one seed on."""

    def __init__(self, goal: Goal, fixture: Fixture, ranges: Iterable[_Range]) -> None:
        self.goal = goal
        self._fixture = fixture
        self._ranges = list(ranges)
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
        """How many more bring it to `matches`, rounded up to whole rounds."""
        size = self._fixture.round_size
        return max(math.ceil(matches / size), _FEWEST_ROUNDS) * size - self.played

    def series(self, matches: int) -> Series:
        return self._fixture.series(matches, self.played)

    def add(self, results: Iterable[Result]) -> None:
        metrics = [*(each.metric for each in self._ranges), _DECIDED, _LEAD]
        self._table = np.vstack([self._table, tabulate(metrics, results, self._fixture.round_size)])

    def checks(self, risk: float) -> list[Check]:
        """`risk` is the chance that any one interval misses."""
        *samples, decided, _ = (Sample(column, self._fixture.round_size) for column in self._table.T)
        checks = []
        for (metric, (low, high), of_decided, is_guard), sample in zip(self._ranges, samples, strict=True):
            estimate = _share_of(sample, decided, risk) if of_decided else metric.estimate(sample, risk)
            names = self.goal.title, metric.name, metric.label
            is_shown = not (is_guard and decided.values.all())
            checks.append(Check(*names, metric.is_percent, (low, high), *estimate, self.played, is_shown))
        return checks


def evidence_for(goals: Iterable[Goal], rules: Rulebook, seed: int) -> list[Evidence]:
    """Sides are judged by mirror matches, since the stronger of two rivals wins from either, fair or not."""
    cases = []
    for goal in goals:
        fixture = goal.fixture(rules, seed)
        ranges = list(_ranges(goal, fixture))
        if fixture.is_mirror:
            cases.append(Evidence(goal, fixture, [*ranges, *_side_ranges(goal, fixture, "")]))
            continue
        cases.append(Evidence(goal, fixture, ranges))
        for mirror in fixture.mirrors():
            cases.append(Evidence(goal, mirror, _side_ranges(goal, mirror, f" when {mirror.entrants[0]} plays itself")))
    return [case for case in cases if case.size]


def gather(rules: Rulebook, totals: Sequence[tuple[Evidence, int]], runner: Runner) -> None:
    """Bring each case up to its total. All are waited for, so short matches count no sooner than long ones."""
    due = [(case, more) for case, matches in totals if (more := case.lacking(matches)) > 0]
    if due:
        specs = chain.from_iterable([case.series(more) for case, more in due])
        with runner.play(rules, specs, sum(more for _, more in due)) as results:
            for case, more in due:
                case.add(islice(results, more))


def _ranges(goal: Goal, fixture: Fixture) -> Iterator[_Range]:
    known = metrics_of(fixture)
    for name in ("win_rate", "draw_rate", "margin", "median_seconds", "captures"):
        if wanted := getattr(goal, name):
            yield _Range(known[name], wanted)
    # Draws hold a win rate down. That may serve a goal of "seldom wins", but no goal of an even match.
    if goal.win_rate and goal.win_rate[1] < 1 and (goal.win_rate[0] > 0 or goal.win_rate[1] >= 0.5):
        wins = known["win_rate"]
        decided = replace(wins, name="win_rate.decided", label=f"{wins.label}, draws left out")
        yield _Range(decided, goal.win_rate, of_decided=True, is_guard=True)
    if goal.margin and not goal.draw_rate:
        yield _Range(known["draw_rate"], _MOSTLY_DECIDED, is_guard=True)
    for reason, wanted in goal.endings.items():
        yield _Range(Metric(f"endings.{reason}", f"ended by {reason}", Kind.RATE, partial(_ended, reason)), wanted)
    for unit, wanted in goal.unit_share.items():
        yield _Range(known[f"use.{unit}"], wanted)


def _side_ranges(goal: Goal, mirror: Fixture, when: str) -> Iterator[_Range]:
    if goal.side_share:
        teams = len(mirror.entrants)
        # Of two sides, one's share tells the other's, so a range that is even about a half needs one check.
        for team in range(1, 2 if teams == 2 and math.isclose(sum(goal.side_share), 1) else teams + 1):
            metric = Metric(f"side_share.{team}", f"team {team}'s share of wins{when}", Kind.RATE, partial(_won, team))
            yield _Range(metric, goal.side_share, of_decided=True)


def _share_of(part: Sample, whole: Sample, risk: float) -> Estimate:
    rate = Rate()
    for hits, tries in zip(part.totals()[0], whole.totals()[0], strict=True):
        rate.add_round(int(hits), int(tries))
    return Estimate(rate.value, rate.interval_at(risk))


def _ended(reason: str, match: Seated) -> float:
    return match.result.reason == reason


def _won(team: int, match: Seated) -> float:
    return match.result.winner == team


def _lead(match: Seated) -> float:
    own, *rivals = (team.surviving_share for team in match.teams)
    return own - max(rivals)


_DECIDED = Metric("decided", "won by someone", Kind.RATE, lambda match: match.winner is not None)
_LEAD = Metric("lead", "lead in survivors", Kind.BALANCE, _lead)
