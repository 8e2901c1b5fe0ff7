"""A series of matches in which the entrants take turns on each side, and its score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median
from typing import TypeVar

from ...engine.errors import InputError
from ...game import MatchSpec, Result
from ...game.match import LARGEST_SEED
from .rates import Rate

_T = TypeVar("_T")


def rotated(items: Sequence[_T], steps: int) -> list[_T]:
    """The items from the one at `steps`, and round to the start.

    >>> rotated("abc", 1), rotated("abc", -1)
    (['b', 'c', 'a'], ['c', 'a', 'b'])
    """
    steps %= len(items)
    return [*items[steps:], *items[:steps]]


@dataclass(frozen=True)
class Series:
    """An entrant is a general with its army and handicap. Each match moves them all on by one side.

    A round plays one seed with every seating that differs: two matches for two rivals, and one for a mirror match,
    which would only repeat itself with the sides swapped. The last round is cut short to play exactly `matches`.
    """

    first: MatchSpec
    """It names the entrants, by its generals or its armies."""
    matches: int

    def __post_init__(self) -> None:
        if self.matches < 1:
            raise InputError(f"the number of matches must be at least 1, not {self.matches}")
        if self.first.seed <= LARGEST_SEED < self.last_seed:
            raise InputError(f"{self.matches} matches from seed {self.first.seed} would pass the last, {LARGEST_SEED}")

    @property
    def entrants(self) -> int:
        return len(self.first.generals or self.first.armies or ())

    @property
    def round_size(self) -> int:
        return next(steps for steps in range(1, self.entrants + 1) if self._seated(steps) == self.first)

    @property
    def last_seed(self) -> int:
        return self.first.seed + (self.matches - 1) // self.round_size

    def __iter__(self) -> Iterator[MatchSpec]:
        size = self.round_size
        return (replace(self._seated(number), seed=self.first.seed + number // size) for number in range(self.matches))

    def _seated(self, steps: int) -> MatchSpec:
        seats = {name: getattr(self.first, name) for name in ("generals", "armies", "difficulty")}
        return replace(self.first, **{name: rotated(items, steps) for name, items in seats.items() if items})


class Score:
    """What the results of a series add up to. They must come in the order of its matches."""

    def __init__(self, series: Series, results: Iterable[Result]) -> None:
        self.wins = [Rate() for _ in range(series.entrants)]
        """For each entrant, out of all the matches."""
        self.sides = [Rate() for _ in range(series.entrants)]
        """For each side, out of the matches that someone won."""
        self.draws = 0
        self.reasons: Counter[str] = Counter()
        self.survivors = [Counter[str]() for _ in range(series.entrants)]
        """For each entrant, its units by kind that were left at the end, summed over the matches."""
        self.wasted_march = [0.0] * series.entrants
        """For each entrant, the mean over the matches."""
        self._matches = series.matches
        self._lengths: Counter[float] = Counter()
        for _, played in groupby(enumerate(results), key=lambda numbered: numbered[1].seed):
            self._add_round(dict(played))

    @property
    def median_seconds(self) -> float:
        return median(self._lengths.elements())

    def _add_round(self, played: dict[int, Result]) -> None:
        seats = range(len(self.wins))
        sides: list[int] = []
        winners: list[int] = []
        for number, result in played.items():
            seating = rotated(seats, number)
            if result.winner is not None:
                sides.append(result.winner - 1)
                winners.append(seating[result.winner - 1])
            for entrant, team in zip(seating, result.teams, strict=True):
                self.survivors[entrant].update(team.survivors)
                self.wasted_march[entrant] += team.wasted_march / self._matches
            self.reasons[result.reason] += 1
            self._lengths[result.seconds] += 1
        self.draws += len(played) - len(winners)
        for seat in seats:
            self.wins[seat].add_round(winners.count(seat), len(played))
            self.sides[seat].add_round(sides.count(seat), len(sides))
