"""What a report adds up for each scenario and each map. None of it grows with the number of matches."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from random import Random
from typing import Generic, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from ....engine.ecs import Array
from ....game import Result
from ..experiments.seating import side_name
from ..run.observers import PlayedMatch
from ..run.replay_commands import RuleChanges

MOST_HISTORIES = 1_000  # matches of one scenario
MEASURES = ("income", "mines", "army_value")
THIRDS = ("first third", "second third", "last third")

Square: TypeAlias = tuple[int, int]
"""A column and a row."""

_K = TypeVar("_K", bound=Hashable)
_T = TypeVar("_T")


class Tally(Generic[_K]):
    """Counts by key, and for each key the command that replays the match that added most to it."""

    def __init__(self) -> None:
        self.counts = Counter[_K]()
        self.replays: dict[_K, str] = {}
        self._most = Counter[_K]()

    def add(self, key: _K, count: int, played: PlayedMatch) -> None:
        self.counts[key] += count
        if count > self._most[key]:
            self._most[key], self.replays[key] = count, played.replay


class ByRules(Generic[_T]):
    """Something for all the matches together, or one for each set of rules if there were exactly two."""

    def __init__(self, make: Callable[[], _T]) -> None:
        self._make, self._pooled = make, make()
        self._each: dict[RuleChanges, _T] = {}  # for the first three, which is enough to tell
        self._matches = Counter[RuleChanges | None]()

    def for_match(self, changes: RuleChanges) -> list[_T]:
        """Count a match, and give those to which it is to be added."""
        if changes not in self._each and len(self._each) < 3:
            self._each[changes] = self._make()
        self._matches.update([None, changes] if changes in self._each else [None])
        return [self._pooled, self._each[changes]] if changes in self._each else [self._pooled]

    @property
    def is_mixed(self) -> bool:
        """Whether different rules are pooled."""
        return len(self._each) > 2

    def label(self, changes: RuleChanges) -> str:
        """What sets one of two sets of rules apart, as a remark to follow a name."""
        others = [other for other in self._each if other != changes]
        return f" ({changes.apart_from(others[0])})" if len(self._each) == 2 else ""

    def shown(self) -> list[tuple[str, int, _T]]:
        """Each with its label and its number of matches."""
        if len(self._each) == 2:
            return [(self.label(changes), self._matches[changes], one) for changes, one in self._each.items()]
        return [("", self._matches[None], self._pooled)]


class MatchHistory(NamedTuple):
    """A match's history by side, without the rules and the result, which are large."""

    changes: RuleChanges
    replay: str
    entrants: list[str]
    side_names: list[str]
    armies: frozenset[frozenset[str]]  # the kinds of each, if the match was given its armies
    winner: int | None  # a side, from 0
    seconds: float
    period: float
    values: Array  # [side, measure, sample]

    @classmethod
    def of(cls, played: PlayedMatch) -> Self:
        result, sides = played.result, played.sides
        teams = np.array([[team.history[name] for name in MEASURES] for team in result.teams], np.float32)
        values = np.array([teams[[team - 1 for team in side]].sum(axis=0) for side in sides])
        names, winner = list(map(side_name, sides)), sides.index(result.winners) if result.winners else None
        armies, times = frozenset(map(frozenset, played.spec.armies or ())), (result.seconds, result.period)
        return cls(played.changes, played.replay, played.entrants, names, armies, winner, *times, values)


class ScenarioTallies:
    def __init__(self, name: str) -> None:
        self.name, self.matches = name, 0
        self.lengths = ByRules(Tally[int])
        """By whole seconds."""
        self.kills = ByRules(Tally[tuple[str, str]])
        """By the kinds of the killer and the victim."""
        self.histories: list[MatchHistory] = []
        """Of all the matches, or of a random sample of them (reservoir sampling)."""
        self._random = Random(0)

    def add(self, played: PlayedMatch) -> None:
        self.matches += 1
        for lengths in self.lengths.for_match(played.changes):
            lengths.add(int(played.result.seconds), 1, played)
        kills = Counter[tuple[str, str]]()
        for team in played.result.teams:
            kills.update({(kind, victim): n for kind, victims in team.kills.items() for victim, n in victims.items()})
        for tally in self.kills.for_match(played.changes):
            for pair, count in kills.items():
                tally.add(pair, count, played)
        place = len(self.histories) if self.matches <= MOST_HISTORIES else int(self._random.random() * self.matches)
        if place < MOST_HISTORIES and played.result.period:
            self.histories[place : place + 1] = [MatchHistory.of(played)]


class MapDeaths:
    """Where units died on one map at one size."""

    def __init__(self, first: PlayedMatch) -> None:
        self.first, self.matches = first, 0
        self.of_all = ByRules(Tally[Square])
        self.parts = {name: defaultdict[str, Tally[Square]](Tally) for name in ("team", "kind", "period")}
        """The teams' own, split in three ways, and each part by its name."""

    def add(self, played: PlayedMatch) -> None:
        self.matches += 1
        for tally in self.of_all.for_match(played.changes):
            for column, row, count in played.result.deaths:
                tally.add((column, row), count, played)
        for way, part, square, count in _split_deaths(played.result):
            self.parts[way][part].add(square, count, played)


def _split_deaths(result: Result) -> Iterator[tuple[str, str, Square, int]]:
    for number, team in enumerate(result.teams, 1):
        for kind, rows in team.deaths.items():
            for sample, column, row, count in rows:
                share = (sample + 0.5) * result.period / result.seconds
                yield "team", f"team {number}", (column, row), count
                yield "kind", kind, (column, row), count
                yield "period", THIRDS[min(int(3 * share), 2)], (column, row), count
