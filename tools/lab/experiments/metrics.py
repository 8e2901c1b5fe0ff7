"""What can be measured in a match, by name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

import numpy as np

from ....engine.ecs import Array
from ....engine.errors import InputError
from ....game import Result
from ..run.runner import Runner
from ..stats.estimates import (
    Estimate,
    Sample,
    bounded_mean_of,
    mean_of,
    median_of,
    median_share_of,
    rate_change_of,
    rate_of,
    share_of,
    skewed_mean_of,
)
from ..stats.rates import RISK
from .leads import decided_at, half_time_leader_wins
from .matchup import Matchup
from .seating import side_name
from .series import EntrantResults, Series


class MetricKind(Enum):
    WINS = auto()
    RATE = auto()  # of any other event
    SHARE = auto()  # from 0 to 1 in each match
    BALANCE = auto()  # from -1 to 1
    AMOUNT = auto()
    MEDIAN = auto()
    MEDIAN_SHARE = auto()


_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")  # not all eight, or it is a mirror
_LARGEST_CHANGE = {MetricKind.SHARE: 1.0, MetricKind.BALANCE: 2.0}


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    kind: MetricKind
    read: Callable[[EntrantResults], float | None]
    """None leaves the match out. Only a rate and a median share may give that."""
    is_compared: bool = True
    """Whether `compare` shows it. Each one that does makes the others' intervals wider."""

    @property
    def is_rate(self) -> bool:
        return self.kind in (MetricKind.WINS, MetricKind.RATE)

    @property
    def is_percent(self) -> bool:
        return self.kind not in (MetricKind.AMOUNT, MetricKind.MEDIAN)

    def estimate(self, sample: Sample, risk: float = RISK) -> Estimate:
        if self.is_rate:
            return rate_of(sample, risk)
        if self.kind is MetricKind.SHARE:
            return share_of(sample, risk)
        if self.kind is MetricKind.MEDIAN:
            return median_of(sample, risk)
        if self.kind is MetricKind.MEDIAN_SHARE:
            return median_share_of(sample, risk)
        if self.kind is MetricKind.BALANCE:
            return bounded_mean_of(sample, -1.0, 1.0, risk)
        mean, (low, high) = skewed_mean_of(sample, risk)
        return Estimate(mean, (max(low, 0.0), high))

    def example(self, values: Array) -> int:
        """Which match to show for these values: for a rate, one in which it happened, and otherwise a typical one."""
        if np.isnan(values).all():
            return 0
        middle = np.nanmedian if self.kind in (MetricKind.MEDIAN, MetricKind.MEDIAN_SHARE) else np.nanmean
        return int(np.nanargmax(values) if self.is_rate else np.nanargmin(np.abs(values - middle(values))))

    def example_of_change(self, before: Array, after: Array) -> int:
        """The same for a pair of matches. For a rate, it is one that changed in the way that most did."""
        changes = after - before
        return self.example(-changes if changes.sum() < 0 else changes) if changes.any() else self.example(before)

    def change(self, before: Sample, after: Sample, risk: float = RISK) -> Estimate:
        """The change in the mean, between the same seeds and sides."""
        if largest := _LARGEST_CHANGE.get(self.kind):
            return bounded_mean_of(after - before, -largest, largest, risk)
        return (rate_change_of if self.is_rate else mean_of)(after - before, risk)


def metrics_of(matchup: Matchup, *others: Matchup) -> dict[str, Metric]:
    """The metrics of a matchup, by name. There is a `use.UNIT` for each unit of it or of the others."""
    names, first_side = _names(matchup), side_name(matchup.seating.sides[0])
    found = list(_each_entrant("win_rate", "win rate of {}", MetricKind.WINS, _won, names))
    found += [
        Metric("side", f"win rate of {first_side}", MetricKind.RATE, _won_as_first, matchup.round_size > 1),
        Metric("draw_rate", "draw rate", MetricKind.RATE, lambda match: match.winner is None),
        Metric("seconds", "mean length in seconds", MetricKind.AMOUNT, _seconds),
        Metric("median_seconds", "median length in seconds", MetricKind.MEDIAN, _seconds, is_compared=False),
    ]
    if matchup.bands:
        found += _each_entrant("survivors", "survivors of {}", MetricKind.SHARE, _survivors, names)
        found.append(_margin_for(names[0]))
    else:
        units = {unit: None for one in (matchup, *others) for unit in one.rules.for_scenario(one.first.scenario).units}
        found += [Metric(f"use.{unit}", f"use of {unit}", MetricKind.SHARE, partial(_use, unit)) for unit in units]
        found += [
            Metric(name, label, kind, partial(_mean_of_teams, name), is_compared=False)
            for name, label, kind in [
                ("losses", "units lost by a team", MetricKind.AMOUNT),
                ("captures", "mines captured by a team", MetricKind.AMOUNT),
                ("wasted_march", "wasted march", MetricKind.SHARE),
            ]
        ]
    return {metric.name: metric for metric in found}


def goal_metrics(matchup: Matchup) -> dict[str, Metric]:
    """Those of `metrics_of`, and the ones that only a goal asks for."""
    name, sides = _names(matchup)[0], matchup.seating.sides
    found = [
        _margin_for(name),
        Metric("score", f"score of {name}", MetricKind.WINS, partial(_score, len(sides))),
        Metric(
            "decided_at",
            "median share of a match before it is decided",
            MetricKind.MEDIAN_SHARE,
            lambda match: decided_at(match.result, sides),
        ),
        Metric(
            "half_time_leader_wins",
            "win rate of the leader at half time",
            MetricKind.RATE,
            lambda match: half_time_leader_wins(match.result, sides),
        ),
    ]
    return metrics_of(matchup) | {metric.name: metric for metric in found}


def measure(matchup: Matchup, metrics: Sequence[Metric], matches: int, runner: Runner, played: int = 0) -> Array:
    """[match, metric], for the matches that follow those played."""
    if played + matches <= matchup.round_size:
        raise InputError(f"an interval takes more than one seed, so play at least {2 * matchup.round_size} matches")
    series = matchup.series(matches, played)
    with runner.play(matchup.rules, series, matches) as results:
        return tabulate(metrics, series, results)


def tabulate(metrics: Sequence[Metric], series: Series, results: Iterable[Result]) -> Array:
    """[match, metric], with NaN where a metric leaves a match out."""
    rows = ([metric.read(match) for metric in metrics] for match in series.by_entrant(results))
    return np.fromiter(rows, np.dtype((np.float64, (len(metrics),))))


def _names(matchup: Matchup) -> list[str]:
    """A label for each entrant. In a mirror match, only the sides tell them apart."""
    names = matchup.entrants
    if matchup.is_mirror:
        return list(map(side_name, matchup.seating.sides))
    return [
        name if names.count(name) == 1 else f"the {_ORDINALS[names[:place].count(name)]} {name}"
        for place, name in enumerate(names)
    ]


def _each_entrant(
    name: str, label: str, kind: MetricKind, read: Callable[[int, EntrantResults], float], entrants: list[str]
) -> Iterator[Metric]:
    for place, entrant in enumerate(entrants):
        yield Metric(f"{name}.{place + 1}" if place else name, label.format(entrant), kind, partial(read, place))


def _won(entrant: int, match: EntrantResults) -> float:
    return match.winner == entrant


def _score(entrants: int, match: EntrantResults) -> float:
    """A draw is an equal part of a win for each entrant."""
    return 1 / entrants if match.winner is None else match.winner == 0


def _won_as_first(match: EntrantResults) -> float:
    return match.side == 0


def _seconds(match: EntrantResults) -> float:
    return match.result.seconds


def _survivors(entrant: int, match: EntrantResults) -> float:
    return match.teams[entrant].surviving_share


def _margin_for(name: str) -> Metric:
    return Metric("margin", f"margin for {name}", MetricKind.BALANCE, _margin, is_compared=False)


def _margin(match: EntrantResults) -> float:
    return _survivors(0, match) - _survivors(1, match)


def _use(unit: str, match: EntrantResults) -> float:
    fielded = [team.fielded for team in match.teams]
    return sum(counts.get(unit, 0) for counts in fielded) / (sum(sum(counts.values()) for counts in fielded) or 1)


def _mean_of_teams(field: str, match: EntrantResults) -> float:
    return sum(getattr(team, field) for team in match.teams) / len(match.teams)
