"""A series of matches in which the entrants take turns on each side, and its score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from random import Random
from statistics import median
from typing import Any, NamedTuple

from ....engine.errors import InputError
from ....game import MatchSpec, Result
from ....game.match.match import LARGEST_SEED
from ....game.model.result import TeamResult
from ..stats.rates import RISK, Rate
from .armies import Band, armies_for

_OF_AN_ENTRANT = ("generals", "difficulty", "armies")  # fields of a `MatchSpec`


def entrant_traits(spec: MatchSpec) -> list[str]:
    """Each entrant's handicap and army, as far as those are not the same for all."""
    armies = [", ".join(f"{n:,} {unit}" for unit, n in sorted(army.items()) if n) for army in spec.armies or ()]
    differing = [traits for traits in (spec.difficulty or [], armies) if len(set(traits)) > 1]
    return [
        ", ".join(traits[team] or "no army" for traits in differing) for team in range(len(spec.generals or armies))
    ]


def entrant_names(spec: MatchSpec) -> list[str]:
    """Entrants are *alike* if they get the same name here. If all are, it is a mirror match.

    >>> entrant_names(MatchSpec("classic", 1, generals=["fsm", "fsm"], difficulty=["easy", "hard"]))
    ['fsm (easy)', 'fsm (hard)']
    """
    traits = entrant_traits(spec)
    if not spec.generals:
        return traits
    return [f"{name} ({own})" if own else name for name, own in zip(spec.generals, traits, strict=True)]


def round_size_of(entrants: Sequence[str]) -> int:
    """A mirror match would only repeat itself if its entrants changed sides."""
    return len(entrants) if len(set(entrants)) > 1 else 1


def seatings(entrants: Sequence[str], seed: int) -> list[list[int]]:
    """For each match of one seed's round, the number of the entrant on each side.

    The entrants go round the sides, so each has each side once. With three or more, the seed picks the order of the
    sides, or an entrant would always have the same neighbors.

    >>> seatings("ab", seed=1), seatings("abc", seed=1)
    ([[0, 1], [1, 0]], [[0, 2, 1], [1, 0, 2], [2, 1, 0]])
    """
    teams, size = len(entrants), round_size_of(entrants)
    sides = list(range(teams))
    # Those that are alike follow one another, so that no seating comes twice.
    queue = sorted(sides, key=lambda entrant: entrants.index(entrants[entrant]))
    if size > 2:
        random = Random(seed)
        sides.sort(key=lambda _: random.random())  # of its methods, only this is the same in every Python
    return [[queue[(side + turn) % teams] for side in sides] for turn in range(size)]


def seated(spec: MatchSpec, seating: Sequence[int]) -> MatchSpec:
    """The match with these of its entrants on the sides."""
    given = ((field, getattr(spec, field) or ()) for field in _OF_AN_ENTRANT)
    moved: dict[str, Any] = {field: [items[entrant] for entrant in seating] for field, items in given if len(items) > 1}
    return MatchSpec(**vars(spec) | moved)


class EntrantResults(NamedTuple):
    """A match's result by entrant, whichever side each had."""

    result: Result
    teams: list[TeamResult]
    winner: int | None  # counted from 0


@dataclass(frozen=True)
class Series:
    """A round plays one seed with each of its `seatings`. The last round is cut short to play exactly `matches`."""

    first: MatchSpec
    """It names the entrants, by its generals or its armies."""
    matches: int
    bands: Sequence[Band] = ()
    """In a duel, what each seed's armies are bought from."""
    names: Sequence[str] = ()
    """Of the entrants, in place of those that `first` gives them."""

    def __post_init__(self) -> None:
        if self.matches < 1:
            raise InputError(f"the number of matches must be at least 1, not {self.matches}")
        if self.first.seed <= LARGEST_SEED < self.last_seed:
            raise InputError(f"{self.matches} matches from seed {self.first.seed} would pass the last, {LARGEST_SEED}")

    @cached_property
    def entrants(self) -> Sequence[str]:
        return self.names or entrant_names(self.first)

    @cached_property
    def round_size(self) -> int:
        return round_size_of(self.entrants)

    @property
    def last_seed(self) -> int:
        return self.first.seed + (self.matches - 1) // self.round_size

    def __iter__(self) -> Iterator[MatchSpec]:
        rounds = map(self._round, count(self.first.seed))
        return islice((spec for specs in rounds for spec in specs), self.matches)

    def by_entrant(self, results: Iterable[Result]) -> Iterator[EntrantResults]:
        """Take this series' results, which must come next and in its order, and no more."""
        order = (seating for seed in count(self.first.seed) for seating in seatings(self.entrants, seed))
        for seating, result in zip(islice(order, self.matches), results, strict=False):
            teams = [result.teams[seating.index(entrant)] for entrant in range(len(seating))]
            yield EntrantResults(result, teams, None if result.winner is None else seating[result.winner - 1])

    def rounds(self, results: Iterable[Result]) -> Iterator[list[EntrantResults]]:
        """As `by_entrant`, a round at a time."""
        matches = self.by_entrant(results)
        return iter(lambda: list(islice(matches, self.round_size)), [])

    def _round(self, seed: int) -> list[MatchSpec]:
        armies = armies_for(self.bands, seed) if self.bands else self.first.armies
        spec = MatchSpec(**vars(self.first) | {"seed": seed, "armies": armies})
        return [seated(spec, seating) for seating in seatings(self.entrants, seed)]


class Score:
    """What the results of a series add up to."""

    def __init__(self, series: Series, rounds: Iterable[list[EntrantResults]]) -> None:
        names = series.entrants
        self.wins = [Rate() for _ in names]
        """For each entrant, out of all the matches."""
        self.wins_by_name = {name: Rate() for name in names}
        """The same, with entrants that are alike taken together: their mean."""
        self.wins_by_side = [0] * len(names)
        self.sides = [Rate() for _ in names]
        """For each side, out of the matches that someone won in the rounds that can show a bias."""
        self.draws = 0
        self.reasons: Counter[str] = Counter()
        self.wasted_march = [0.0] * len(names)
        """For each entrant, the mean over the matches."""
        self._names, self._matches, self._round_size = names, series.matches, series.round_size
        self._lengths: Counter[float] = Counter()
        for played in rounds:
            self._add_round(played)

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

        # With many sides and few wins for each, the interval alone is too bold. The test is two-sided.
        return best + 1 if 2 * bdtrc(wins[best] - 1, sum(wins), even) < RISK * even else None

    @property
    def strongest(self) -> str | None:
        """The entrant whose whole interval is above every other's. A mirror match has none."""
        (name, best), *others = sorted(self.wins_by_name.items(), key=lambda entry: -entry[1].value)
        return name if others and all(best.interval[0] > other.interval[1] for _, other in others) else None

    def _add_round(self, played: list[EntrantResults]) -> None:
        sides = [match.result.winner - 1 for match in played if match.result.winner]
        winners = [match.winner for match in played if match.winner is not None]
        for result, teams, _ in played:
            for entrant, team in enumerate(teams):
                self.wasted_march[entrant] += team.wasted_march / self._matches
            self.reasons[result.reason] += 1
            self._lengths[result.seconds] += 1
        self.draws += len(played) - len(winners)
        for name, rate in self.wins_by_name.items():
            rate.add_round(sum(self._names[one] == name for one in winners), len(played) * self._names.count(name))
        # An entrant that wins from every side splits the wins evenly, however unfair the sides are. A round that
        # was cut short would credit a side with its entrant's strength.
        is_sweep = len(winners) == len(played) > 1 and len(set(winners)) == 1
        for seat in range(len(self.wins)):
            self.wins[seat].add_round(winners.count(seat), len(played))
            self.wins_by_side[seat] += sides.count(seat)
            if len(played) == self._round_size and not is_sweep:
                self.sides[seat].add_round(sides.count(seat), len(sides))
