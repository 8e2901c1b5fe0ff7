"""`python -m crenel.tools.bench.trust` measures how often the lab's intervals and verdicts are right.

It runs the lab's own statistics on made-up matches whose truth is known, and with `--pool` on real ones, resampled.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Annotated, NamedTuple

import numpy as np
import typer

from ...engine.ecs import Array
from ...engine.errors import exiting_on_bad_input
from ...game import MatchSpec, Rulebook, load_rules
from ..lab.experiments.comparison import Verdict, compare_until_settled, compared_metrics
from ..lab.experiments.matchup import Matchup, MatchupSpec
from ..lab.experiments.metrics import Metric, measure, metrics_of
from ..lab.run.runner import Runner
from ..lab.stats.estimates import Sample
from ..lab.stats.ratings import MEAN_RATING, PairRound, expected_score, rate_players

_MARGIN = 0.1
_POOL = 20_000  # made-up rounds
_RIVALS = MatchupSpec(MatchSpec("classic", 1, generals=["fsm", "rusher"]))
_MIRROR = MatchupSpec(MatchSpec("classic", 1, generals=["fsm", "fsm"]))
_DUEL = MatchupSpec(MatchSpec("duel", 1), ["archer", "infantry"], 1000)


@dataclass(frozen=True)
class RoundPool:
    """Rounds to draw from at random, so their mean is the truth."""

    metrics: Sequence[Metric]
    rounds: Array
    """[round, match, metric]"""

    @property
    def truth(self) -> Array:
        return self.rounds.mean(axis=(0, 1))

    @property
    def round_size(self) -> int:
        return self.rounds.shape[1]

    def draw(self, random: np.random.Generator, matches: int) -> Array:
        picked = random.integers(len(self.rounds), size=matches // self.round_size)
        return self.rounds[picked].reshape(matches, -1)


class ComparisonRates(NamedTuple):
    """Shares of all the comparisons."""

    changed: float
    win_rate_changed: float
    same: float
    covered: float
    """Every interval held the truth."""
    mean_matches: float


def made_up(matchup: Matchup, random: np.random.Generator, win_rate: float, agreement: float = 0) -> RoundPool:
    """`agreement` is the share of rounds that the seed settles, whichever the sides. Lengths have a long tail."""
    shape = _POOL, matchup.round_size
    luck = random.permutation(_POOL * shape[1]).reshape(shape) / (_POOL * shape[1])
    luck = np.where(random.random((_POOL, 1)) < agreement, luck[:, :1], luck)
    won, drawn = luck < win_rate, luck > 0.97
    lost = ~won & ~drawn
    seconds = np.where(drawn, 1200, random.lognormal(6, 0.3, shape) * random.lognormal(0, 0.2, (_POOL, 1)))
    columns = {"win_rate": won, "win_rate.2": lost, "draw_rate": drawn, "seconds": seconds}
    columns["side"] = np.where(np.arange(shape[1]), lost, won)
    metrics = compared_metrics(matchup, matchup)
    uses = [metric.name for metric in metrics if metric.name not in columns]
    columns |= dict(zip(uses, np.moveaxis(random.dirichlet([2] * len(uses), shape), -1, 0), strict=True))
    return RoundPool(metrics, np.stack([columns[metric.name] for metric in metrics], axis=-1))


def real(matchup: Matchup, rounds: int, runner: Runner) -> RoundPool:
    metrics = compared_metrics(matchup, matchup)
    table = measure(matchup, metrics, rounds * matchup.round_size, runner)
    return RoundPool(metrics, table.reshape(rounds, matchup.round_size, -1))


def try_comparisons(base: RoundPool, mod: RoundPool, random: np.random.Generator, runs: int) -> ComparisonRates:
    """At the default size. The two share no luck, which is the hardest case and what a salt brings about."""

    def play(_: int, more: int) -> Array:
        return np.stack([base.draw(random, more), mod.draw(random, more)])

    found = [compare_until_settled(play, base.metrics, base.round_size, _MARGIN, None) for _ in range(runs)]
    truth = {metric.name: change for metric, change in zip(base.metrics, mod.truth - base.truth, strict=True)}
    return ComparisonRates(
        changed=fmean(one.verdict is Verdict.CHANGED for one in found),
        win_rate_changed=fmean(one.changes[0].verdict is Verdict.CHANGED for one in found),
        same=fmean(one.verdict is Verdict.SAME for one in found),
        covered=fmean(
            all(each.interval[0] <= truth[each.metric] <= each.interval[1] for each in one.changes) for one in found
        ),
        mean_matches=fmean(one.matches for one in found),
    )


def try_intervals(
    pool: RoundPool, median: Metric, random: np.random.Generator, runs: int, matches: int
) -> dict[str, float]:
    """How often each metric's own interval, as `sweep` and `batch` give it, holds the truth."""
    seconds = [metric.name for metric in pool.metrics].index("seconds")
    columns = [*enumerate(pool.metrics), (seconds, median)]
    intervals = [
        [metric.estimate(Sample(table[:, column], pool.round_size)).interval for column, metric in columns]
        for table in (pool.draw(random, matches) for _ in range(runs))
    ]
    held = _holds(np.array(intervals), np.r_[pool.truth, np.median(pool.rounds[..., seconds])]).mean(axis=0)
    return {metric.name: float(share) for (_, metric), share in zip(columns, held, strict=True)}


def try_ratings(random: np.random.Generator, runs: int, rounds: int, agreement: float, players: int = 8) -> float:
    """How often a rating's interval holds the truth, in a field that spans 600 points."""
    truth = np.linspace(-300, 300, players)
    held = []
    for _ in range(runs):
        pair_rounds = Counter[PairRound]()
        for first, second in combinations(range(players), 2):
            won = random.random((rounds, 2)) < expected_score(truth[first] - truth[second])
            scores = np.where(random.random(rounds) < agreement, 2 * won[:, 0], won.sum(axis=1))
            pair_rounds.update(PairRound(first, second, score, 2) for score in scores.tolist())
        held.append(_holds(np.array([one.interval for one in rate_players(players, pair_rounds)]), truth + MEAN_RATING))
    return float(np.mean(held))


def _holds(intervals: Array, truth: Array) -> Array:
    return (intervals[..., 0] <= truth) & (truth <= intervals[..., 1])


def _cases(rules: Rulebook, random: np.random.Generator) -> dict[str, Callable[[float], RoundPool]]:
    return {
        "mirror": partial(made_up, _MIRROR.under(rules), random),
        "rivals, sides independent": partial(made_up, _RIVALS.under(rules), random),
        "rivals, the seed decides": partial(made_up, _RIVALS.under(rules), random, agreement=1),
    }


def main(
    runs: Annotated[int, typer.Option(min=1, help="Trials for each figure.")] = 1000,
    pool: Annotated[int, typer.Option(min=0, help="Also resample this many real rounds of each kind.")] = 0,
    seed: Annotated[int, typer.Option(min=0)] = 1,
) -> None:
    rules, random = load_rules(), np.random.default_rng(seed)
    cases = _cases(rules, random)
    pools = {name: make(0.45) for name, make in cases.items()}
    if pool:
        specs = {"real mirror": _MIRROR, "real duel": _DUEL}
        pools |= {name: real(spec.under(rules), pool, Runner()) for name, spec in specs.items()}
    pairs = {f"no change, {name}": (one, one) for name, one in pools.items()}
    pairs |= {f"45% to 55%, {name}": (pools[name], make(0.55)) for name, make in cases.items()}
    print(f"{'compare':42}  changed  win rate changed  no meaningful change  all covered  matches")
    for name, pair in pairs.items():
        print(
            "{:42}  {:7.1%}  {:16.1%}  {:20.1%}  {:11.1%}  {:7.0f}".format(name, *try_comparisons(*pair, random, runs))
        )
    median = metrics_of(_MIRROR.under(rules))["median_seconds"]
    for matches in (30, 100):
        print(f"\nCoverage of single intervals, after {matches} matches")
        for name, one in pools.items():
            held = try_intervals(one, median, random, runs, matches)
            print(f"{name:27}", ", ".join(f"{metric} {share:.1%}" for metric, share in held.items()))
    print("\nCoverage of ratings, with 8 generals and 7 rounds a pair")
    for name, agreement in (("sides independent", 0), ("the seed decides", 1)):
        print(f"{name:27} {try_ratings(random, runs, 7, agreement):.1%}")


if __name__ == "__main__":
    with exiting_on_bad_input():
        typer.run(main)
