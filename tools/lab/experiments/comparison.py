"""What a mod changes: the base and the mod play the same seeds and sides, until there is a verdict.

One risk of 5% is shared out among all the metrics and all the looks at them (Bonferroni), so neither showing many
metrics nor stopping early raises the chance of a false alarm. A look comes after a fixed number of rounds, never
after the matches that happened to end first.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from ....engine.ecs import Array
from ....engine.errors import InputError
from ....game.rules.packed_rules import PackedRules
from ..run.runner import Runner
from ..stats.estimates import Sample
from ..stats.rates import RISK
from .matchup import Matchup
from .metrics import Metric, MetricKind, measure, metrics_of

LOOKS = {50: 0.05, 150: 0.05, 350: 0.15, 700: 0.75}
"""After so many rounds, so much of the risk is spent. The last finds a shift of 10 points four times in five, even
between rivals whose two matches of a round always agree."""

_LOPSIDED = 0.7  # of the wins. A rival that takes more wins from either side, which hides a bias
_FEWEST_ROUNDS = 6  # five that all go one way are luck once in 16 times


class Verdict(StrEnum):
    CHANGED = "changed"
    SAME = "no meaningful change"
    UNSURE = "inconclusive"


@dataclass(frozen=True)
class MetricChange:
    metric: str
    label: str
    is_percent: bool
    base: float
    mod: float
    change: float
    interval: tuple[float, float]
    """Of the change. Those of a comparison all hold together, 95 times in 100."""
    margin: float
    """The largest change that does not matter."""
    verdict: Verdict
    more_matches: int
    """About how many more of each would settle it, if the change is as large as it seems."""
    example: int
    """The number, from 0, of a match that shows the change."""


@dataclass(frozen=True)
class Comparison:
    verdict: Verdict
    more_matches: int
    matches: int
    """Of the base, and as many of the mod."""
    changes: list[MetricChange]
    is_identical: bool
    """Whether every match gave the same numbers with the mod as without."""
    same_rules: bool = False
    """Whether the mod leaves all that is in play as it was, so that no match could differ."""


def compare_rules(base: Matchup, mod: Matchup, margin: float, matches: int | None, runner: Runner) -> Comparison:
    """The two must be `paired`.

    `margin` is a share: of all matches for a rate, and of the base's for a length. It is halved for other shares.
    """
    metrics = compared_metrics(base, mod)

    def play(played: int, more: int) -> Array:
        return np.stack([measure(matchup, metrics, more, runner, played) for matchup in (base, mod)])

    if len({PackedRules.of(one.rules, one.first.scenario, one.first.map).fingerprint for one in (base, mod)}) > 1:
        return compare_until_settled(play, metrics, base.round_size, margin, matches)
    found = compare_until_settled(play, metrics, base.round_size, margin, matches or _FEWEST_ROUNDS * base.round_size)
    changes = [replace(one, interval=(0.0, 0.0), verdict=Verdict.SAME, more_matches=0) for one in found.changes]
    return replace(found, verdict=Verdict.SAME, more_matches=0, changes=changes, same_rules=True)


def compared_metrics(base: Matchup, mod: Matchup) -> list[Metric]:
    return [metric for metric in metrics_of(base, mod).values() if metric.is_compared]


def compare_until_settled(
    play: Callable[[int, int], Array], metrics: Sequence[Metric], round_size: int, margin: float, matches: int | None
) -> Comparison:
    """`play(played, more)` gives [base or mod, match, metric]. A given number of `matches` is looked at only once."""
    if not 0 < margin <= 1:
        raise InputError(f"a margin must be more than 0 points and at most 100, not {100 * margin:g}")
    *early, last = [(matches, 1.0)] if matches else [(rounds * round_size, share) for rounds, share in LOOKS.items()]
    table = np.empty((2, 0, len(metrics)))

    def look(total: int, share: float) -> Comparison:
        nonlocal table
        table = np.concatenate([table, play(table.shape[1], total - table.shape[1])], axis=1)
        return _compare_at_look(table, metrics, round_size, margin, RISK * share)

    for total, share in early:
        found = look(total, share)
        # Between rivals, who wins is the main question, and a change elsewhere does not answer it.
        wins = [one.verdict for one in found.changes if one.metric.startswith("win_rate")]
        if found.verdict is not Verdict.UNSURE and (round_size == 1 or Verdict.UNSURE not in wins):
            return found
    return look(*last)


def _compare_at_look(
    table: Array, metrics: Sequence[Metric], round_size: int, margin: float, risk: float
) -> Comparison:
    """The win rates get one half of the risk, and the other metrics share the rest."""
    groups = [metric.kind is MetricKind.WINS for metric in metrics]
    changes = [
        _change_of(metric, Sample(base, round_size), Sample(mod, round_size), margin, risk / 2 / groups.count(group))
        for metric, group, base, mod in zip(metrics, groups, table[0].T, table[1].T, strict=True)
    ]
    wins = table[..., groups].sum(axis=1)
    if (wins.max(axis=1) > _LOPSIDED * wins.sum(axis=1)).any():
        changes = [change for change in changes if change.metric != "side" or change.verdict is Verdict.CHANGED]
    verdicts = {change.verdict for change in changes}
    verdict = next(one for one in (Verdict.CHANGED, Verdict.UNSURE, Verdict.SAME) if one in verdicts)
    more = max(change.more_matches for change in changes) if verdict is Verdict.UNSURE else 0
    return Comparison(verdict, more, table.shape[1], changes, np.array_equal(*table))


def _change_of(metric: Metric, base: Sample, mod: Sample, margin: float, risk: float) -> MetricChange:
    before, after = float(base.values.mean()), float(mod.values.mean())
    margin *= 1 if metric.is_rate else 0.5 if metric.is_percent else before
    change, (low, high) = metric.change(base, mod, risk)
    if base.rounds >= _FEWEST_ROUNDS and -margin <= low and high <= margin:
        verdict, more = Verdict.SAME, 0
    elif base.rounds >= _FEWEST_ROUNDS and (low > 0 or high < 0):
        verdict, more = Verdict.CHANGED, 0
    else:
        room = max(abs(change), margin - abs(change))
        verdict, more = Verdict.UNSURE, _matches_to_narrow(base, (high - low) / 2 / room)
    example = metric.example_of_change(base.values, mod.values)
    return MetricChange(
        metric.name, metric.label, metric.is_percent, before, after, change, (low, high), margin, verdict, more, example
    )


def _matches_to_narrow(sample: Sample, factor: float) -> int:
    """Intervals narrow as the root of the matches. This is rounded up to two digits, and is at least a quarter more."""
    more = len(sample.values) * max(factor**2 - 1, 0.25, _FEWEST_ROUNDS / sample.rounds - 1)
    step = 10 ** max(1, int(math.log10(more)) - 1)
    return math.ceil(more / step) * step
