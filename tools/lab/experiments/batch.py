"""Which general wins a scenario, and whether a side is favored."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ..run.runner import Runner
from .matchup import MatchupSpec
from .series import Score


@dataclass(frozen=True)
class EntrantScore:
    name: str
    label: str
    """Its name, with its faction, handicap and army where those differ from another's."""
    difficulty: str
    faction: str | None
    wins: int
    """With those of its allies."""
    win_rate: float
    """Out of all the matches, draws included."""
    interval: tuple[float, float]
    wasted_march: float
    """The mean over the matches."""
    replay: str
    """The command that shows a match that it won, if it won any."""
    teams: int = 1
    """How many that are alike it stands for."""


@dataclass(frozen=True)
class SideScore:
    teams: list[int]
    wins: int
    """Among the `side_matches`."""
    share: float
    """Out of those that the sides of its size won."""
    interval: tuple[float, float]
    """Those of all the sides hold at once."""
    replay: str


@dataclass(frozen=True)
class Batch:
    scenario: str
    map: str
    seeds: tuple[int, int]
    """The first and the last."""
    matches: int
    draws: int
    alliances: list[list[int]]
    generals: list[EntrantScore]
    entrants: list[EntrantScore]
    """The same, with allies joined, and those that are alike merged: their wins in all, and their mean rates."""
    most_wins: str | None
    """The label of the entrant that is shown to win most, if there is one."""
    strongest: str | None
    """The same, unless the alliances are of unequal size, and so have not had one another's sides."""
    wins_by_side: list[int]
    """For each team. Allies share their wins."""
    side_matches: int
    """Those that someone won, on the seeds that can show a bias: not those which one entrant won from every side."""
    sides: list[SideScore]
    """Without an alliance or a team that has no other of its size."""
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
    seating, generals, entrants = series.seating, [], []
    side_of = [seating.side_of(team) for team in range(1, lineup.teams + 1)]
    facts = zip(lineup.generals, matchup.members, lineup.difficulty, lineup.factions, strict=True)
    for member, side, wasted in zip(facts, side_of, score.wasted_march, strict=True):
        wins = score.wins[side]
        generals.append(EntrantScore(*member, wins.hits, wins.value, wins.interval, wasted, score.replay(rules, side)))
    for label, wins in score.wins_by_name.items():
        alike = [each for each, side in zip(generals, side_of, strict=True) if seating.entrants[side] == label]
        allies = [generals[team - 1] for team in seating.sides[seating.entrants.index(label)]]
        name, level = (_joined([getattr(each, fact) for each in allies]) for fact in ("name", "difficulty"))
        faction = _joined([each.faction or NO_FACTION for each in allies]) if any(x.faction for x in allies) else None
        rates = wins.hits, wins.value, wins.interval, fmean(each.wasted_march for each in alike)
        replay = max(alike, key=lambda each: each.wins).replay
        entrants.append(EntrantScore(name, label, level, faction, *rates, replay, teams=len(alike) // len(allies)))
    sides = [
        SideScore(seating.sides[side], wins.hits, wins.value, ends, score.side_replay(rules, side))
        for side, (wins, ends) in enumerate(zip(score.sides, score.side_intervals, strict=True))
        if len(seating.peers(side)) > 1
    ]
    return Batch(
        scenario=lineup.scenario,
        map=lineup.map,
        seeds=(first.seed, series.last_seed),
        matches=matches,
        draws=score.draws,
        alliances=lineup.alliances,
        generals=generals,
        entrants=entrants,
        most_wins=score.most_wins,
        strongest=score.strongest,
        wins_by_side=[score.wins_by_side[side] for side in side_of],
        side_matches=sum(side.hits for side in score.sides),
        sides=sides,
        favored_side=score.favored_side,
        reasons=dict(score.reasons.most_common()),
        median_seconds=score.median_seconds,
        notes=matchup.notes,
    )


def _joined(facts: list[str]) -> str:
    """What allies have, once if it is the same for all."""
    return facts[0] if len(set(facts)) == 1 else " + ".join(facts)
