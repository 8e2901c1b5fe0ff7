"""Which general wins a scenario, and whether a side is favored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ....game import MatchSpec, Rulebook
from ..run.runner import Runner
from .matchup import MatchupSpec
from .series import Score


@dataclass(frozen=True)
class EntrantScore:
    name: str
    label: str
    """Its name, with its handicap and army where those differ from another's."""
    difficulty: str
    wins: int
    win_rate: float
    """Out of all the matches, draws included."""
    interval: tuple[float, float]
    wasted_march: float
    """The mean over the matches."""
    teams: int = 1


@dataclass(frozen=True)
class SideScore:
    share: float
    """Out of the `side_matches`."""
    interval: tuple[float, float]
    """Those of all the sides hold at once."""


@dataclass(frozen=True)
class Batch:
    scenario: str
    map: str
    seeds: tuple[int, int]
    """The first and the last."""
    matches: int
    draws: int
    generals: list[EntrantScore]
    entrants: list[EntrantScore]
    """The same, with those that are alike merged: their wins in all, and their mean rates."""
    strongest: str | None
    """The label of the entrant that is shown to win most, if there is one."""
    wins_by_side: list[int]
    side_matches: int
    """Those that someone won, on the seeds that can show a bias: not those which one entrant won from every side."""
    sides: list[SideScore]
    favored_side: int | None
    reasons: dict[str, int]
    median_seconds: float
    notes: Sequence[str]


def play_batch(rules: Rulebook, first: MatchSpec, matches: int, runner: Runner) -> Batch:
    """Play `first`, and more like it with the generals rotated and on the seeds that follow."""
    matchup = MatchupSpec(first).under(rules)
    lineup, series = first.lineup(rules), matchup.series(matches)
    with runner.play(rules, series, matches) as results:
        score = Score(series, series.rounds(results))
    generals = [
        EntrantScore(name, label, level, wins.hits, wins.value, wins.interval, wasted)
        for name, label, level, wins, wasted in zip(
            lineup.generals, matchup.entrants, lineup.difficulty, score.wins, score.wasted_march, strict=True
        )
    ]
    entrants = []
    for label, wins in score.wins_by_name.items():
        alike = [each for each in generals if each.label == label]
        merged = replace(alike[0], wins=wins.hits, win_rate=wins.value, interval=wins.interval, teams=len(alike))
        entrants.append(replace(merged, wasted_march=fmean(each.wasted_march for each in alike)))
    return Batch(
        scenario=lineup.scenario,
        map=lineup.map,
        seeds=(first.seed, series.last_seed),
        matches=matches,
        draws=score.draws,
        generals=generals,
        entrants=entrants,
        strongest=score.strongest,
        wins_by_side=score.wins_by_side,
        side_matches=sum(side.hits for side in score.sides),
        sides=[SideScore(side.value, ends) for side, ends in zip(score.sides, score.side_intervals, strict=True)],
        favored_side=score.favored_side,
        reasons=dict(score.reasons.most_common()),
        median_seconds=score.median_seconds,
        notes=matchup.notes,
    )
