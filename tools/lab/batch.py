"""Which general wins a scenario, and whether a side is favored."""

from dataclasses import dataclass, replace

from ...game import MatchSpec, Rulebook
from .runner import Runner
from .series import Score, Series


@dataclass(frozen=True)
class GeneralScore:
    name: str
    difficulty: str
    wins: int
    win_rate: float
    """Out of all the matches, draws included."""
    interval: tuple[float, float]
    wasted_march: float
    """The mean over the matches."""


@dataclass(frozen=True)
class SideScore:
    share: float
    """Out of the matches that someone won."""
    interval: tuple[float, float]


@dataclass(frozen=True)
class Batch:
    scenario: str
    map: str
    seeds: tuple[int, int]
    """The first and the last."""
    matches: int
    draws: int
    generals: list[GeneralScore]
    wins_by_side: list[int]
    sides: list[SideScore]
    reasons: dict[str, int]
    median_seconds: float


def play_batch(rules: Rulebook, first: MatchSpec, matches: int, runner: Runner) -> Batch:
    """Play `first`, and more like it with the generals rotated and on the seeds that follow."""
    with first.start(rules) as match:
        stage = match.stage
    series = Series(replace(first, generals=stage.generals), matches)
    with runner.play(rules, series, matches) as results:
        score = Score(series, results)
    return Batch(
        scenario=stage.scenario,
        map=stage.map,
        seeds=(first.seed, series.last_seed),
        matches=matches,
        draws=score.draws,
        generals=[
            GeneralScore(name, level, wins.hits, wins.value, wins.interval, wasted)
            for name, level, wins, wasted in zip(
                stage.generals, stage.difficulty, score.wins, score.wasted_march, strict=True
            )
        ],
        wins_by_side=[side.hits for side in score.sides],
        sides=[SideScore(side.value, side.interval) for side in score.sides],
        reasons=dict(score.reasons.most_common()),
        median_seconds=score.median_seconds,
    )
