"""Checking a goal's ranges against the matches played so far."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from ....game import Result, Rulebook
from ..run.runner import Runner
from ..stats.estimates import Sample, rate_of
from .goals import Goal
from .matchup import Matchup
from .metrics import Metric, MetricKind, metrics_of, tabulate
from .seating import side_name
from .series import EntrantResults, Series

_FEWEST_ROUNDS = 4
_MOSTLY_DECIDED = [0.0, 0.5]  # the draw rate at which a margin means something
_MOST_BY_SIDE = 0.6  # of the matches that the side may decide, for a result to say something of the entrants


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
    """A guard against draws is left out while there are none, and one against unfair sides until it fails."""
    is_measured: bool = True
    """False for a share of the wins, while nobody has won."""
    replay: str = ""
    """The command that shows a typical match. For a rate, it is one in which that happened, unless too few do."""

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
    guards: Literal["draws", "sides"] | None = None  # the goal does not ask for it, but these could meet it falsely


class GoalSample:
    """What a goal's checks read from each match of one matchup that has been played so far."""

    def __init__(self, goal: Goal, matchup: Matchup, ranges: Iterable[_Range]) -> None:
        self.goal = goal
        self.notes = matchup.notes
        self._matchup = matchup
        self._ranges = list(ranges)
        self._table = np.empty((0, len(self._ranges) + 3))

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

    @property
    def is_all_drawn(self) -> bool:
        return not self._table[:, -2].any()

    def matches_short_of(self, matches: int) -> int:
        """How many more bring it to `matches`, rounded up to whole rounds."""
        size = self._matchup.round_size
        return max(math.ceil(matches / size), _FEWEST_ROUNDS) * size - self.played

    def series(self, matches: int) -> Series:
        return self._matchup.series(matches, self.played)

    def add(self, series: Series, results: Iterable[Result]) -> None:
        seating = series.seating
        by_peers = Metric(
            "peers", "won from a side of the first's size", MetricKind.RATE, partial(_won, seating.peers(0))
        )
        lead = Metric("lead", "lead in survivors", MetricKind.BALANCE, partial(_lead, seating.sides))
        metrics = [*(each.metric for each in self._ranges), by_peers, _DECIDED, lead]
        self._table = np.vstack([self._table, tabulate(metrics, series, results)])

    def checks(self, risk: float) -> list[Check]:
        """`risk` is the chance that any one interval misses."""
        *columns, by_peers, decided, _ = (Sample(column, self._matchup.round_size) for column in self._table.T)
        checks = []
        for (metric, (low, high), of_decided, guards), column in zip(self._ranges, columns, strict=True):
            tries = by_peers if guards == "sides" else decided
            estimate = rate_of(column, risk, tries) if of_decided else metric.estimate(column, risk)
            names = self.goal.title, metric.name, metric.label
            check = Check(*names, metric.is_percent, (low, high), *estimate, self.played)
            is_shown = check.verdict == "failed" if guards == "sides" else not (guards and decided.values.all())
            is_measured, sign = not (of_decided and self.is_all_drawn), -1 if check.shortfall > 0 else 1
            replay = self._matchup.replay(metric.example(sign * column.values))
            checks.append(replace(check, is_shown=is_shown, is_measured=is_measured, replay=replay))
        return checks


def samples_for(goals: Iterable[Goal], rules: Rulebook, seed: int) -> list[GoalSample]:
    """Sides are judged by mirror matches, since the stronger of two rivals wins from either, fair or not."""
    samples = []
    for goal in goals:
        matchup = goal.matchup(rules, seed)
        ranges = list(_ranges(goal, matchup))
        if matchup.is_mirror:
            samples.append(GoalSample(goal, matchup, [*ranges, *_side_ranges(goal.side_share, matchup)]))
            continue
        samples.append(GoalSample(goal, matchup, ranges))
        for mirror in matchup.mirrors():
            samples.append(
                GoalSample(
                    goal, mirror, _side_ranges(goal.side_share, mirror, f" when {mirror.members[0]} plays itself")
                )
            )
    return [sample for sample in samples if sample.size]


def play_up_to(rules: Rulebook, totals: Sequence[tuple[GoalSample, int]], runner: Runner) -> None:
    """Bring each sample up to its total. All are waited for, so short matches count no sooner than long ones."""
    due = {sample: sample.series(more) for sample, matches in totals if (more := sample.matches_short_of(matches)) > 0}
    if due:
        with runner.play(rules, chain(*due.values()), sum(series.matches for series in due.values())) as results:
            for sample, series in due.items():
                sample.add(series, results)


def _ranges(goal: Goal, matchup: Matchup) -> Iterator[_Range]:
    known = metrics_of(matchup)
    for name in ("win_rate", "draw_rate", "margin", "median_seconds", "captures"):
        if wanted := getattr(goal, name):
            yield _Range(known[name], wanted)
    # Draws hold a win rate down. That may serve a goal of "seldom wins", but no goal of an even match.
    if goal.win_rate and goal.win_rate[1] < 1 and (goal.win_rate[0] > 0 or goal.win_rate[1] >= 0.5):
        wins = known["win_rate"]
        decided = replace(wins, name="win_rate.decided", label=f"{wins.label}, draws left out")
        yield _Range(decided, goal.win_rate, of_decided=True, guards="draws")
    if goal.margin and not goal.draw_rate:
        yield _Range(known["draw_rate"], _MOSTLY_DECIDED, guards="draws")
    if not matchup.is_mirror:
        yield from _side_guards(goal, matchup)
    for reason, wanted in goal.endings.items():
        ending = Metric(f"endings.{reason}", f"ended by {reason}", MetricKind.RATE, partial(_ended, reason))
        yield _Range(ending, wanted)
    for unit, wanted in goal.unit_share.items():
        yield _Range(known[f"use.{unit}"], wanted)


def _side_guards(goal: Goal, matchup: Matchup) -> Iterator[_Range]:
    """A side that always wins gives each rival an even share of the wins and a margin of 0, which must meet no goal."""
    even, (low, high) = 1 / len(matchup.entrants), goal.win_rate or (1, 1)
    peers = matchup.seating.peers(0)  # the sides that the first entrant plays on
    is_even = low <= even <= high or 0 < low <= high < 1 or (goal.margin and goal.margin[0] <= 0 <= goal.margin[1])
    if is_even and len(peers) > 1:
        most = 1 / len(peers) + _MOST_BY_SIDE * (1 - 1 / len(peers))
        for each in _side_ranges([round(1 - most, 9) if len(peers) == 2 else 0.0, most], matchup, sides=peers):
            yield each._replace(metric=replace(each.metric, name=f"{each.metric.name}.rivals"), guards="sides")


def _side_ranges(
    wanted: list[float] | None, matchup: Matchup, when: str = "", sides: Sequence[int] = ()
) -> Iterator[_Range]:
    if wanted:
        sides = sides or range(len(matchup.entrants))
        # Of two sides, one's share tells the other's, so a range that is even about a half needs one check.
        for side in sides[:1] if len(sides) == 2 and math.isclose(sum(wanted), 1) else sides:
            teams = matchup.seating.sides[side]
            label = f"team {teams[0]}'s share of wins" if len(teams) == 1 else f"share of wins of {side_name(teams)}"
            metric = Metric(f"side_share.{teams[0]}", label + when, MetricKind.RATE, partial(_won, [side]))
            yield _Range(metric, wanted, of_decided=True)


def _ended(reason: str, match: EntrantResults) -> float:
    return match.result.reason == reason


def _won(sides: Sequence[int], match: EntrantResults) -> float:
    return match.side in sides


def _lead(entrants: list[list[int]], match: EntrantResults) -> float:
    own, *rivals = (fmean(match.teams[member - 1].surviving_share for member in members) for members in entrants)
    return own - max(rivals)


_DECIDED = Metric("decided", "won by someone", MetricKind.RATE, lambda match: match.winner is not None)
