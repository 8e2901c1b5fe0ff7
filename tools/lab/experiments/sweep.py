"""How the metrics move with one number of the rules, or with two, and which numbers move them most."""

import math
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import pairwise, product, takewhile
from typing import Any, NamedTuple

from ....engine.errors import InputError, unknown
from ....engine.rules import Key, dotted
from ....engine.rules.layers import lookup, nested
from ....engine.rules.nodes import is_number
from ....game import Rulebook
from ....game.rules.amount_keys import part_hint
from ...modding.explaining import explain_key
from ..run.runner import Runner
from ..stats.estimates import Estimate, Sample
from ..stats.rates import RISK
from .matchup import Matchup, MatchupSpec, paired
from .metrics import Metric, MetricKind, measure, metrics_of

MOST_POINTS = 1_000


@dataclass(frozen=True)
class Axis:
    key: Key
    values: list[float]
    current: float | None
    """What the rules have now."""

    @property
    def name(self) -> str:
        return dotted(self.key)


class SweepPoint(NamedTuple):
    at: tuple[float, ...]
    """A value for each axis."""
    metrics: dict[str, Estimate]
    joint: dict[str, tuple[float, float]]
    """For each metric, a wider interval: those of all the points hold at once."""
    replays: Mapping[str, str] = {}
    """For each metric, the command that shows a match behind it."""


class Effect(NamedTuple):
    key: str
    low: float
    high: float
    change: Estimate
    """In the metric, from the low value to the high one."""
    replays: tuple[str, str] = ("", "")
    """The commands that show one match with the low value and with the high."""

    @property
    def is_clear(self) -> bool:
        low, high = self.change.interval
        return low > 0 or high < 0

    def outweighs(self, other: "Effect") -> bool:
        """Whether it is the larger wherever in their intervals the two lie."""
        return self.is_clear and min(map(abs, self.change.interval)) > max(map(abs, other.change.interval))


class Ranking(NamedTuple):
    effects: list[Effect]
    """The largest first. Their intervals all hold together, 95 times in 100."""
    left_out: list[str]
    """Keys that are 0, or that the rules allow to move neither way."""


def read_axis(rules: Rulebook, text: str) -> Axis:
    """Read `KEY=LOW:HIGH:STEP`. A whole value stays whole, and steps of 0.1 gather no rounding error."""
    name, _, numbers = text.rpartition("=")
    try:
        low, high, step = bounds = [Decimal(number) for number in numbers.split(":")]
    except (InvalidOperation, ValueError):
        raise InputError(f"{text!r} is no range; write KEY=LOW:HIGH:STEP, as in units.archer.speed=30:60:5") from None
    if not all(bound.is_finite() and math.isfinite(bound) for bound in bounds) or high < low or float(step) <= 0:
        raise InputError(f"{text}: LOW must be at most HIGH and STEP more than 0, all of them finite")
    if high - low >= step * MOST_POINTS:
        raise InputError(f"{text}: is past the limit of {MOST_POINTS:,} points; take a larger step")
    found = explain_key(rules, name)
    if found.value is not None and not is_number(found.value):
        raise InputError(
            f"{dotted(found.key)}: is not a number, so it cannot be swept{part_hint(found.key, found.value)}"
        )
    values = (low + step * count for count in range(int((high - low) / step) + 1))
    return Axis(found.key, [int(value) if value == int(value) else float(value) for value in values], found.value)


def choose_metric(matchup: Matchup, name: str | None, *, for_rank: bool = False) -> Metric:
    """By default, one that can move: in a mirror match no rule moves a win rate, and a duel's sticks at 0 or 1."""
    metrics = metrics_of(matchup)
    name = name or ("seconds" if matchup.is_mirror else "margin" if for_rank and matchup.bands else "win_rate")
    if name not in metrics:
        raise InputError(unknown("metric", name, metrics))
    if for_rank and metrics[name].kind is MetricKind.MEDIAN:
        raise InputError(f"--rank pairs each match with its twin, which takes a mean; use seconds for {name}")
    return metrics[name]


def sweep_axes(
    rules: Rulebook, spec: MatchupSpec, axes: Sequence[Axis], matches: int, runner: Runner
) -> list[SweepPoint]:
    """Play the same seeds at every point, so that a curve shows the rules and not the luck."""
    if len({axis.key for axis in axes}) != len(axes) or len(axes) not in (1, 2):
        raise InputError("a sweep takes one KEY=LOW:HIGH:STEP, or two with different keys, or else --rank")
    if (count := math.prod(len(axis.values) for axis in axes)) > MOST_POINTS:
        raise InputError(f"{count:,} points are past the limit of {MOST_POINTS:,}; take larger steps")
    for axis in axes:  # a value that the rules refuse should not turn up after minutes of play
        spec.under(_with(rules, axis.key, axis.values[-1]))
    points = []
    for at in product(*(axis.values for axis in axes)):
        varied = rules
        for axis, value in zip(axes, at, strict=True):
            varied = _with(varied, axis.key, value)
        matchup = spec.under(varied)
        metrics = list(metrics_of(matchup).values())
        columns = zip(metrics, measure(matchup, metrics, matches, runner).T, strict=True)
        samples = {metric: Sample(column, matchup.round_size) for metric, column in columns}
        replays = {metric.name: matchup.replay(metric.example(sample.values)) for metric, sample in samples.items()}
        points.append(point_of(at, samples, count)._replace(replays=replays))
    return points


def point_of(at: tuple[float, ...], samples: dict[Metric, Sample], points: int) -> SweepPoint:
    own = {metric.name: metric.estimate(sample) for metric, sample in samples.items()}
    return SweepPoint(
        at, own, {metric.name: metric.estimate(one, RISK / points).interval for metric, one in samples.items()}
    )


def differ(points: Sequence[SweepPoint], metric: str) -> bool:
    """Whether any two points are shown to differ in the metric."""
    lows, highs = zip(*(point.joint[metric] for point in points), strict=True)
    return max(lows) > min(highs)


def crossing_of(points: Sequence[SweepPoint], metric: str) -> tuple[float, float] | None:
    """Along one axis, the values between which a rate is shown to pass one half."""
    ends = ((point.at[0], *point.joint[metric]) for point in points)
    clear = [(at, low > 0.5) for at, low, high in ends if not low <= 0.5 <= high]
    crossings = [(start, end) for (start, one), (end, other) in pairwise(clear) if one != other]
    return (crossings[0][0], crossings[-1][1]) if crossings else None


def most_important(effects: Sequence[Effect]) -> Effect | None:
    """The one that is shown to be larger than every other, if there is one."""
    clear = (one for one in effects if one.is_clear)
    return next((one for one in clear if all(other is one or one.outweighs(other) for other in effects)), None)


def numbers_under(rules: Rulebook, spec: MatchupSpec, keys: Sequence[str]) -> dict[Key, float]:
    """Each number at or under `keys`. With none, those of the units that play."""
    keys = keys or [dotted(("units", unit)) for unit in spec.duel] or ["units"]
    numbers = dict(_numbers(rules.for_scenario(spec.under(rules).first.scenario), keys))
    if 2 * len(numbers) > MOST_POINTS:
        raise InputError(f"{len(numbers):,} keys are past the limit of {MOST_POINTS // 2:,}; name smaller tables")
    return numbers


def rank_keys(
    rules: Rulebook,
    spec: MatchupSpec,
    numbers: dict[Key, float],
    metric: str,
    nudge: float,
    matches: int,
    runner: Runner,
) -> Ranking:
    """Move each number down and up by the share `nudge`, one at a time."""
    if not 0 < nudge < 1:
        raise InputError(f"a nudge must be more than 0% and less than 100%, not {100 * nudge:g}%")
    ranking = Ranking([], [])
    for key, value in numbers.items():
        (low, lower), (high, higher) = (_nudged(rules, spec, key, value, by) for by in (-nudge, nudge))
        if low == high:
            ranking.left_out.append(dotted(key))
            continue
        lower, higher = paired(lower, higher)
        before, after = (
            Sample(measure(matchup, [metrics_of(matchup)[metric]], matches, runner)[:, 0], matchup.round_size)
            for matchup in (lower, higher)
        )
        change = metrics_of(lower)[metric].change(before, after, RISK / len(numbers))
        shown = metrics_of(lower)[metric].example_of_change(before.values, after.values)
        ranking.effects.append(Effect(dotted(key), low, high, change, (lower.replay(shown), higher.replay(shown))))
    ranking.effects.sort(key=lambda effect: -abs(effect.change.value))
    return ranking


def _numbers(rules: Rulebook, keys: Sequence[str]) -> Iterator[tuple[Key, float]]:
    for text in keys:
        found = explain_key(rules, text)
        numbers = [(one.key, one.value) for one in found.settings or [found] if is_number(one.value)]
        if not numbers:
            raise InputError(f"{dotted(found.key)}: has no number to rank")
        yield from numbers


def _nudged(rules: Rulebook, spec: MatchupSpec, key: Key, value: float, by: float) -> tuple[float, Matchup]:
    """Move a value by a share. If the rules refuse that, move it to a whole number, or else leave it."""
    exact = float(f"{value * (1 + by):.6g}")
    for tried in (exact, math.ceil(exact) if exact > value else math.floor(exact)):
        try:
            return tried, spec.under(_with(rules, key, tried))
        except InputError:
            continue
    return value, spec.under(rules)


def _with(rules: Rulebook, key: Key, value: Any) -> Rulebook:
    names = tuple(takewhile(lambda part: isinstance(part, str), key))
    if names != key:  # a mod can only replace a list whole
        whole = deepcopy(explain_key(rules, dotted(names)).value)
        lookup(whole, key[len(names) : -1])[key[-1]] = value
        value = whole
    return rules.amended("sweep", nested(names, value))
