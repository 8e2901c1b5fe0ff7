"""A series of matches in which the entrants take turns on each side, and its score.

An entrant is a general with its handicap, and with its army if one was given. The scenario's own armies and works are
laid out for a side, as its castle is, and stay there.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median
from typing import TypeVar

from ....engine.errors import InputError
from ....game import MatchSpec, Result, Rulebook
from ....game.match.match import LARGEST_SEED
from ..stats.rates import RISK, Rate
from .armies import Band, armies_for

_T = TypeVar("_T")

_OF_AN_ENTRANT = ("generals", "difficulty", "armies")  # fields of a `MatchSpec`


def rotated(items: Sequence[_T], steps: int) -> list[_T]:
    """The items from the one at `steps`, and round to the start.

    >>> rotated("abc", 1), rotated("abc", -1)
    (['b', 'c', 'a'], ['c', 'a', 'b'])
    """
    steps %= len(items)
    return [*items[steps:], *items[:steps]]


def with_entrants(rules: Rulebook, spec: MatchSpec) -> MatchSpec:
    """The same match, with the generals and handicaps that it left to the scenario written out, so they can move."""
    with spec.start(rules) as match:
        generals, levels = match.stage.generals, match.stage.difficulty
    return replace(spec, generals=generals, difficulty=levels if len(set(levels)) > 1 else spec.difficulty)


def entrant_names(spec: MatchSpec) -> list[str]:
    """Each general's name, with its handicap and army where those differ. Entrants that are alike have one name.

    >>> entrant_names(MatchSpec("classic", 1, generals=["fsm", "fsm"], difficulty=["easy", "hard"]))
    ['fsm (easy)', 'fsm (hard)']
    """
    names = list(spec.generals or ())
    armies = [", ".join(f"{n:,} {unit}" for unit, n in army.items() if n) or "none" for army in spec.armies or ()]
    for traits in (spec.difficulty or [], armies):
        if len(set(traits)) > 1:
            names = [f"{name} ({trait})" for name, trait in zip(names, traits, strict=True)]
    return names


def mirror_of(spec: MatchSpec, entrant: int) -> MatchSpec:
    """The match with that entrant on every side."""
    seats = {name: getattr(spec, name) for name in _OF_AN_ENTRANT}
    return replace(spec, **{name: rotated(items, entrant)[:1] * len(items) for name, items in seats.items() if items})


def seatings(first: MatchSpec) -> int:
    """How many ways of seating its entrants differ: two for two rivals, and one for a mirror match."""
    teams = len(first.generals or first.armies or ())
    return next(steps for steps in range(1, teams + 1) if _seated(first, steps) == first)


def _seated(first: MatchSpec, steps: int) -> MatchSpec:
    seats = {name: getattr(first, name) for name in _OF_AN_ENTRANT}
    return replace(first, **{name: rotated(items, steps) for name, items in seats.items() if items})


@dataclass(frozen=True)
class Series:
    """Each match moves every entrant on by one side.

    A round plays one seed with every seating that differs. The last round is cut short to play exactly `matches`.
    """

    first: MatchSpec
    """It names the entrants, by its generals or its armies."""
    matches: int
    bands: Sequence[Band] = ()
    """In a duel, what each seed's armies are bought from."""
    turns: int | None = None
    """Matches in a round, where that must be more than the seatings."""

    def __post_init__(self) -> None:
        if self.matches < 1:
            raise InputError(f"the number of matches must be at least 1, not {self.matches}")
        if self.first.seed <= LARGEST_SEED < self.last_seed:
            raise InputError(f"{self.matches} matches from seed {self.first.seed} would pass the last, {LARGEST_SEED}")

    @property
    def entrants(self) -> int:
        return len(self.bands or self.first.generals or self.first.armies or ())

    @property
    def round_size(self) -> int:
        return self.turns or seatings(self._opening(self.first.seed))

    @property
    def last_seed(self) -> int:
        return self.first.seed + (self.matches - 1) // self.round_size

    def __iter__(self) -> Iterator[MatchSpec]:
        size = self.round_size
        return (
            _seated(self._opening(self.first.seed + number // size), number % size) for number in range(self.matches)
        )

    def _opening(self, seed: int) -> MatchSpec:
        return replace(self.first, seed=seed, armies=armies_for(self.bands, seed) if self.bands else self.first.armies)


class Score:
    """What the results of a series add up to. They must come in the order of its matches."""

    def __init__(self, series: Series, results: Iterable[Result]) -> None:
        names = [band.unit for band in series.bands] or entrant_names(series.first)
        self.wins = [Rate() for _ in names]
        """For each entrant, out of all the matches."""
        self.wins_by_name = {name: Rate() for name in names}
        """The same, with entrants that are alike taken together."""
        self.wins_by_side = [0] * len(names)
        self.sides = [Rate() for _ in names]
        """For each side, out of the matches that someone won in the rounds that can show a bias."""
        self.draws = 0
        self.reasons: Counter[str] = Counter()
        self.survivors = [Counter[str]() for _ in names]
        """For each entrant, its units by kind that were left at the end, summed over the matches."""
        self.wasted_march = [0.0] * len(names)
        """For each entrant, the mean over the matches."""
        self._names, self._matches, self._round_size = names, series.matches, series.round_size
        self._lengths: Counter[float] = Counter()
        for _, played in groupby(enumerate(results), key=lambda numbered: numbered[1].seed):
            self._add_round(dict(played))

    @property
    def median_seconds(self) -> float:
        return median(self._lengths.elements())

    @property
    def side_intervals(self) -> list[tuple[float, float]]:
        """They all hold at once, 95 times in 100."""
        return [side.interval_at(RISK / len(self.sides)) for side in self.sides]

    @property
    def favored_side(self) -> int | None:
        """The team that wins most, if its whole interval is above an even share and an exact test agrees."""
        wins, even = [side.hits for side in self.sides], 1 / len(self.sides)
        best = wins.index(max(wins))
        if self.side_intervals[best][0] <= even:
            return None
        from scipy.special import bdtrc  # slow to import, and seldom needed

        # With many sides and few wins for each, the interval alone is too bold.
        return best + 1 if bdtrc(wins[best] - 1, sum(wins), even) < RISK * even else None

    @property
    def strongest(self) -> str | None:
        """The entrant whose whole interval is above every other's. A mirror match has none."""
        (name, best), *others = sorted(self.wins_by_name.items(), key=lambda entry: -entry[1].value)
        return name if others and all(best.interval[0] > other.interval[1] for _, other in others) else None

    def _add_round(self, played: dict[int, Result]) -> None:
        seats = range(len(self.wins))
        sides: list[int] = []
        winners: list[int] = []
        for number, result in played.items():
            seating = rotated(seats, number % self._round_size)
            if result.winner is not None:
                sides.append(result.winner - 1)
                winners.append(seating[result.winner - 1])
            for entrant, team in zip(seating, result.teams, strict=True):
                self.survivors[entrant].update(team.survivors)
                self.wasted_march[entrant] += team.wasted_march / self._matches
            self.reasons[result.reason] += 1
            self._lengths[result.seconds] += 1
        self.draws += len(played) - len(winners)
        for name, rate in self.wins_by_name.items():
            rate.add_round(sum(self._names[one] == name for one in winners), len(played) * self._names.count(name))
        # An entrant that wins from every side splits the wins evenly, however unfair the sides are. A round that
        # was cut short would credit a side with its entrant's strength.
        is_sweep = len(winners) == len(played) > 1 and len(set(winners)) == 1
        for seat in seats:
            self.wins[seat].add_round(winners.count(seat), len(played))
            self.wins_by_side[seat] += sides.count(seat)
            if len(played) == self._round_size and not is_sweep:
                self.sides[seat].add_round(sides.count(seat), len(sides))
