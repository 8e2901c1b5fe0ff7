"""What one strategy scores against another, or against a mix. A strategy may be a general's, or an army."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, tee
from random import Random
from statistics import fmean
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from ....game import MatchSpec, Rulebook
from ....game.model.prices import value_of
from ....game.model.result import TeamResult
from ..experiments.matchup import Matchup
from ..experiments.series import EntrantResults, Series
from ..run.replay_commands import replay_command
from ..run.runner import Runner
from ..stats.rates import Rate

S = TypeVar("S", bound=Hashable)

Mix: TypeAlias = Mapping[S, float]
"""How often each strategy is played. The weights sum to 1."""

SEATS = 2
"""The matches of a round: each seed is played from both sides."""


class Game(ABC, Generic[S]):
    """The strategies that there are, and how two of them meet."""

    first: MatchSpec
    """It gives the scenario, the map and the first seed."""

    @abstractmethod
    def simple(self) -> dict[str, S]:
        """Those that anyone would try, by a short label, with the most obvious first."""

    @abstractmethod
    def matchup(self, one: S, other: S, seed: int) -> Matchup:
        """The round with that seed, in which `one` is entrant 0."""

    @abstractmethod
    def traits(self, strategy: S) -> list[str]:
        """What can be changed in it."""

    @abstractmethod
    def varied(self, strategy: S, changes: Mapping[str, float]) -> S:
        """It with some traits lowered or raised, each by -1 to 1."""


class Outcome(NamedTuple):
    """Of one match, for one of its two strategies."""

    halves: int
    """2 for a win, and 1 for a draw."""
    margin: float
    replay: str | None
    """None against itself, where nothing is played."""

    def for_rival(self) -> "Outcome":
        return Outcome(2 - self.halves, -self.margin, self.replay)


@dataclass(frozen=True)
class Worth:
    score: float
    """Its share of the wins, with a draw as half of one."""
    interval: tuple[float, float]
    margin: float
    """The share of its units that survive, by their price, less the rival's share."""
    matches: int
    draws: int
    replay: str | None
    """The command for a typical match: one with the most usual outcome, and among those the median margin."""

    @classmethod
    def of(cls, rounds: Sequence[Sequence[Outcome]]) -> "Worth":
        if not (played := [match for match in chain(*rounds) if match.replay]):
            return cls(0.5, (0.5, 0.5), 0.0, 0, 0, None)
        rate, outcomes = Rate(), Counter(match.halves for match in played)
        for matches in rounds:
            rate.add_round(sum(match.halves for match in matches), 2 * len(matches))
        ((usual, _),) = outcomes.most_common(1)
        typical = sorted(match for match in played if match.halves == usual)[outcomes[usual] // 2]
        margin = fmean(match.margin for match in chain(*rounds))
        return cls(rate.value, rate.interval, margin, len(played), outcomes[1], typical.replay)


class Scoreboard(Generic[S]):
    """Plays the rounds that it is asked about, each only once, and hands out seeds that have not been used."""

    def __init__(self, game: Game[S], runner: Runner) -> None:
        self.game, self._runner = game, runner
        self.next_seed = game.first.seed
        self.sides = Counter[int | None]()
        """How many matches each side has won. None counts the draws."""
        self.notes: dict[str, None] = {}
        """What the matchups say about the scenario."""
        self._rounds: dict[tuple[S, S, int], list[Outcome]] = {}

    def fresh_seeds(self, matches: int) -> range:
        """Enough for so many matches."""
        first, self.next_seed = self.next_seed, self.next_seed + math.ceil(matches / SEATS)
        return range(first, self.next_seed)

    def rivals(self, mix: Mix[S], matches: int) -> list[tuple[S, int]]:
        """Fresh seeds, each with a member of the mix. Each member gets its share of them, rounded by lot."""
        seeds, members = self.fresh_seeds(matches), list(mix)
        places = (np.arange(len(seeds)) + Random(seeds.start).random()) / len(seeds)
        chosen = np.searchsorted(np.cumsum(list(mix.values()))[:-1], places, side="right")
        return [(members[member], seed) for member, seed in zip(chosen, seeds, strict=True)]

    def worths(self, asked: Iterable[tuple[S, Sequence[tuple[S, int]]]]) -> list[Worth]:
        """For each strategy, over its rounds: each is a rival and a seed."""
        rounds = [[(one, other, seed) for other, seed in rivals] for one, rivals in asked]
        self._play(chain(*rounds))
        return [Worth.of([self._rounds[key] for key in keys]) for keys in rounds]

    def against(self, strategies: Iterable[S], mix: Mix[S], matches: int) -> dict[S, Worth]:
        """What each is worth against a mix. All get the same fresh seeds."""
        rivals, strategies = self.rivals(mix, matches), list(strategies)
        return dict(zip(strategies, self.worths((one, rivals) for one in strategies), strict=True))

    def _play(self, rounds: Iterable[tuple[S, S, int]]) -> None:
        new: dict[tuple[S, S, int], None] = {}
        for one, other, seed in rounds:
            if one == other:
                self._rounds[one, other, seed] = [Outcome(1, 0.0, None)] * SEATS
            elif (one, other, seed) not in self._rounds and (other, one, seed) not in new:
                new[one, other, seed] = None
        if not new:
            return
        ahead, behind = tee(self.game.matchup(*key) for key in new)  # so that few rulebooks are held at once
        matches = ((matchup.rules, spec) for matchup in ahead for spec in matchup.series(SEATS))
        with self._runner.play_each(matches, SEATS * len(new)) as results:
            for (one, other, seed), matchup in zip(new, behind, strict=True):
                series = matchup.series(SEATS)
                outcomes = outcomes_of(matchup, series, played := list(series.by_entrant(results)))
                self.sides.update(match.side for match in played)
                self._rounds[one, other, seed] = outcomes
                self._rounds[other, one, seed] = [outcome.for_rival() for outcome in outcomes]
                self.notes |= dict.fromkeys(matchup.notes)


def outcomes_of(matchup: Matchup, series: Series, played: Iterable[EntrantResults]) -> list[Outcome]:
    """Of each match of a series between two entrants, for the first."""
    return [_outcome(matchup, spec, match) for spec, match in zip(series, played, strict=True)]


def _outcome(matchup: Matchup, spec: MatchSpec, played: EntrantResults) -> Outcome:
    rules = matchup.rules.for_scenario(spec.scenario)
    own, rival = (_surviving(rules, [played.teams[team - 1] for team in side]) for side in matchup.seating.sides)
    halves = 1 if played.winner is None else 2 * (played.winner == 0)
    return Outcome(halves, own - rival, replay_command(matchup.rules, spec))


def _surviving(rules: Rulebook, teams: Sequence[TeamResult]) -> float:
    """A unit that has no price counts as 1 gold."""

    def price(armies: Iterable[Mapping[str, int]]) -> float:
        return math.fsum(count * (value_of(rules, unit) or 1) for army in armies for unit, count in army.items())

    return price(team.survivors for team in teams) / (price(team.fielded for team in teams) or 1)
