"""`python -m crenel.tools.bench.verdicts` measures how often the lab prints each verdict where it is false.

Each case runs the lab's own code on simulated matches, with the truth as near to the verdict as it can be while false.
`trust.py` does the same for `compare`, and for the intervals themselves.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cache, partial
from random import Random
from statistics import fmean
from typing import Annotated, Any, TypeAlias

import numpy as np
import typer

from ...game import MatchSpec, Result, Rulebook, load_rules
from ...game.model.result import TeamResult
from ...game.rules.lineup import sides_of
from ..lab.balance.goals import Goal
from ..lab.balance.verification import verify_goals
from ..lab.experiments.bans import play_ban
from ..lab.experiments.duel import play_duel, play_matrix
from ..lab.experiments.matchup import Matchup, MatchupSpec
from ..lab.experiments.metrics import Metric, metrics_of
from ..lab.experiments.series import Score, Series
from ..lab.experiments.sweep import Effect, SweepPoint, crossing_of, differ, most_important, point_of
from ..lab.experiments.tournament import play_tournament
from ..lab.run.runner import RuledMatch, Runner
from ..lab.stats.estimates import Sample
from ..lab.stats.rates import RISK

Case: TypeAlias = Callable[[Random], bool]
"""Runs once, and says whether the verdict was printed."""

_DUEL = MatchupSpec(MatchSpec("duel", 1), ["archer", "infantry"], 2000)


@dataclass(frozen=True)
class Simulated(Runner):
    """Each team wins in proportion to the strength of its general or unit, which is 1 unless it is listed.

    Its allies win with it.
    """

    random: Random = field(default_factory=Random)
    strengths: dict[str, float] = field(default_factory=dict)
    draws: float = 0
    first_side: float = 1
    """Multiplies the strength of team 1."""
    neighbor: str = ""
    """A general that ruins the team after its own."""

    def play_each(self, matches: Iterable[RuledMatch], total: int) -> AbstractContextManager[Iterator[Result]]:
        return nullcontext(self.result_of(spec) for _, spec in matches)

    def result_of(self, spec: MatchSpec) -> Result:
        names = [next(iter(army)) for army in spec.armies] if spec.armies else spec.generals or []
        weights = [self.strengths.get(name, 1) * (names[side - 1] != self.neighbor) for side, name in enumerate(names)]
        weights[0] *= self.first_side
        sides = sides_of(spec.alliances, len(names))
        (side,) = self.random.choices(sides, [sum(weights[team - 1] for team in side) for side in sides])
        teams = [TeamResult(name, 0, 0, 0, 0, 0, {}, {name: 1}) for name in names]
        winners = [] if self.random.random() < self.draws else side
        return Result(spec.seed, max(winners, default=None), "army", 1, 1, "", 0, 0, teams, winners=winners)


@cache
def _rules() -> Rulebook:
    return load_rules(["pikemen", "siegecraft"])  # five units


@cache
def _win_rate() -> Metric:
    return metrics_of(_DUEL.under(_rules()))["win_rate"]


def _batch(verdict: str, generals: str, strengths: dict[str, float], random: Random, **more: Any) -> bool:
    alliances = more.pop("alliances", None)
    series = Series(MatchSpec("classic", random.getrandbits(32), generals=list(generals), alliances=alliances), 100)
    results = map(Simulated(random=random, strengths=strengths, **more).result_of, series)
    return getattr(Score(series, series.rounds(results)), verdict) is not None


def _resampled(series: Series, pool: Sequence[Result], is_evened: bool, random: Random) -> bool:
    """A mirror batch of real matches. If it `is_evened`, each win goes to a side at random, which makes them fair."""
    results = []
    for seed, result in enumerate(random.choices(pool, k=series.matches)):
        winner = random.randint(1, len(result.teams)) if result.winner and is_evened else result.winner
        results.append(replace(result, seed=seed, winner=winner, winners=[]))
    return Score(series, series.rounds(results)).favored_side is not None


def _real_cases(matches: int) -> dict[tuple[str, str], Case]:
    rules = load_rules()
    matchup = MatchupSpec(MatchSpec("four-kings", 1, "crown", ["fsm"] * len(rules.castle_teams("crown")))).under(rules)
    with Runner().play(rules, matchup.series(matches), matches) as results:
        pool = list(results)
    wins = ", ".join(str(count) for _, count in sorted(Counter(one.winner for one in pool if one.winner).items()))
    truths = {f"crown, as its sides won {matches:,} real matches ({wins})": False, "the same, made fair": True}
    return {
        ("batch: a side is favored", truth): partial(_resampled, matchup.series(100), pool, is_evened)
        for truth, is_evened in truths.items()
    }


def _duel(random: Random) -> bool:
    return play_duel(_rules(), _DUEL, 100, Simulated(random=random)).victor is not None


def _matrix(verdict: str, strengths: dict[str, float], random: Random) -> bool:
    matrix = play_matrix(_rules(), _DUEL, 100, Simulated(random=random, strengths=strengths))
    return any(matrix.beats.values() if verdict == "beats" else getattr(matrix, verdict))


def _bans(random: Random) -> bool:
    matchup = Matchup(_rules(), MatchSpec("classic", 1, generals=["fsm", "fsm"]), ["banned", "free"])
    return any(play_ban(matchup, "archer", 100, Simulated(random=random), bans=3).is_clear for _ in range(3))


def _tournament(verdict: str, strengths: dict[str, float], random: Random) -> bool:
    generals, runner = ["fsm", "rusher", "turtle", "fuzzy", "utility"], Simulated(random=random, strengths=strengths)
    played = play_tournament(_rules(), MatchSpec("classic", 1), generals, ["riverlands"], 40, runner)
    return played.leader is not None if verdict == "leader" else any(one.beats for one in played.generals)


def _wins(random: Random, chance: float) -> Sample:
    return Sample(np.array([float(random.random() < chance) for _ in range(60)]), 2)


def _sweep(verdict: Callable[[list[SweepPoint], str], object], chances: Sequence[float], random: Random) -> bool:
    points = [point_of((at,), {_win_rate(): _wins(random, one)}, len(chances)) for at, one in enumerate(chances)]
    return bool(verdict(points, "win_rate"))


def _rank(verdict: Callable[[list[Effect]], object], shifts: Sequence[float], random: Random) -> bool:
    pairs = ((_wins(random, 0.5 - shift / 2), _wins(random, 0.5 + shift / 2)) for shift in shifts)
    return bool(verdict([Effect("", 0, 1, _win_rate().change(*pair, RISK / len(shifts))) for pair in pairs]))


def _verify(
    verdict: str, wanted: list[float], strength: float, draws: float, random: Random, first_side: float = 1
) -> bool:
    goal = Goal(duel=["archer", "infantry"], win_rate=wanted, matches=40)
    runner = Simulated(random=random, strengths={"archer": strength}, draws=draws, first_side=first_side)
    found = verify_goals(_rules(), [goal], 1, runner)
    return found.having("met") == found.checks if verdict == "met" else bool(found.having(verdict))


_TWO_BEST = {"archer": 9.0, "infantry": 9.0, "fsm": 9.0, "rusher": 9.0}
_TWO_WORST = {"archer": 0.1, "infantry": 0.1}

CASES: dict[tuple[str, str], Case] = {
    ("batch: is the strongest", "two equal generals"): partial(_batch, "strongest", "ab", {}),
    ("batch: is the strongest", "the best two of four are equal"): partial(
        _batch, "strongest", "abcd", {"a": 9, "b": 9}
    ),
    ("batch: is the strongest", "two equal generals, and a third that ruins its neighbor"): partial(
        _batch, "strongest", "abx", {"x": 0.1}, neighbor="x"
    ),
    ("batch: a side is favored", "a fair mirror match"): partial(_batch, "favored_side", "aa", {}),
    ("batch: a side is favored", "four fair sides"): partial(_batch, "favored_side", "a" * 4, {}),
    ("batch: a side is favored", "eight fair sides"): partial(_batch, "favored_side", "a" * 8, {}),
    ("batch: a side is favored", "fair sides, unequal generals"): partial(_batch, "favored_side", "ab", {"a": 3}),
    ("batch: is the strongest", "two equal pairs of unequal partners"): partial(
        _batch, "strongest", "abcd", {"a": 3, "d": 3}, alliances=[[1, 3], [2, 4]]
    ),
    ("batch: a side is favored", "fair sides, two against two"): partial(
        _batch, "favored_side", "aaaa", {}, alliances=[[1, 3], [2, 4]]
    ),
    ("batch: a side is favored", "fair sides, two against one against one"): partial(
        _batch, "favored_side", "aaaa", {}, alliances=[[1, 3]]
    ),
    ("duel: beats", "two equal units"): _duel,
    ("duel: any beats any", "five equal units"): partial(_matrix, "beats", {}),
    ("duel: is dominant", "the best two are equal"): partial(_matrix, "dominant", _TWO_BEST),
    ("duel: is useless", "the worst two are equal"): partial(_matrix, "useless", _TWO_WORST),
    ("duel --ban: does worse or better", "three bans that cost nothing"): _bans,
    ("tournament: leads", "the best two are equal"): partial(_tournament, "leader", _TWO_BEST),
    ("tournament: any is clear of 50%", "five equal generals"): partial(_tournament, "beats", {}),
    ("sweep: runs from ... to", "20 equal points"): partial(_sweep, differ, [0.5] * 20),
    ("sweep: passes 50%", "it rises to 49%, and stays"): partial(_sweep, crossing_of, [0.1, 0.3] + [0.49] * 8),
    ("sweep --rank: matters", "ten numbers with no effect"): partial(
        _rank, lambda effects: any(one.is_clear for one in effects), [0] * 10
    ),
    ("sweep --rank: matters most", "two equal effects"): partial(_rank, most_important, [0.6, 0.6, 0, 0]),
    ("verify, tune: met", "59% for 60% or more"): partial(_verify, "met", [0.6, 1], 59 / 41, 0),
    ("verify, tune: met", "50% won and 49% drawn, for 35% to 65%"): partial(_verify, "met", [0.35, 0.65], 50, 0.49),
    ("verify, tune: met", "odds of 3 to 1, hidden by a side with 30 to 1, for 35% to 65%"): partial(
        _verify, "met", [0.35, 0.65], 3, 0, first_side=30
    ),
    ("verify, tune: failed", "60% for 60% or more"): partial(_verify, "failed", [0.6, 1], 60 / 40, 0),
}


def false_rate(case: Case, runs: int, seed: int = 1) -> float:
    random = Random(seed)
    return fmean(case(random) for _ in range(runs))


def main(
    runs: Annotated[int, typer.Option(min=1, help="Trials for each figure.")] = 1000,
    pool: Annotated[int, typer.Option(min=0, help="Also resample this many real matches on eight sides.")] = 0,
    seed: Annotated[int, typer.Option(min=0)] = 1,
) -> None:
    for (verdict, truth), case in (CASES | (_real_cases(pool) if pool else {})).items():
        print(f"| {verdict} | {truth} | {false_rate(case, runs, seed):.1%} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
