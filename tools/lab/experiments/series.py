"""A series of matches in which the entrants take turns on each side, and its score."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from statistics import median
from typing import NamedTuple

from ....engine.errors import InputError
from ....game import MatchSpec, Result, Rulebook
from ....game.match.match import LARGEST_SEED
from ....game.model.result import TeamResult
from ..run.replay_commands import replay_command
from ..stats.rates import RISK, Rate
from .armies import Band, armies_for
from .seating import Seating, seated

OUTCOMES = {0: "won", None: "drawn", 1: "lost"}
"""For the first of two entrants, by the winner."""


class EntrantResults(NamedTuple):
    """A match's result by entrant, whichever side each had."""

    result: Result
    teams: list[TeamResult]  # by member
    winner: int | None  # an entrant, counted from 0
    side: int | None  # that it won from


@dataclass(frozen=True)
class Series:
    """A round plays one seed with each entrant on each side. The last round is cut short to play exactly `matches`."""

    first: MatchSpec
    """It names the entrants, by its generals or its armies, and by its alliances."""
    matches: int
    bands: Sequence[Band] = ()
    """In a duel, what each seed's armies are bought from."""
    names: Sequence[str] = ()
    """Of the members, in place of those that `first` gives them."""

    def __post_init__(self) -> None:
        if self.matches < 1:
            raise InputError(f"the number of matches must be at least 1, not {self.matches}")
        if self.first.seed <= LARGEST_SEED < self.last_seed:
            raise InputError(f"{self.matches} matches from seed {self.first.seed} would pass the last, {LARGEST_SEED}")

    @cached_property
    def seating(self) -> Seating:
        return Seating.of(self.first, self.names)

    @property
    def entrants(self) -> Sequence[str]:
        return self.seating.entrants

    @property
    def round_size(self) -> int:
        return self.seating.round_size

    @property
    def last_seed(self) -> int:
        return self.first.seed + (self.matches - 1) // self.round_size

    def __iter__(self) -> Iterator[MatchSpec]:
        rounds = map(self._round, count(self.first.seed))
        return islice((spec for specs in rounds for spec in specs), self.matches)

    def replay(self, rules: Rulebook, number: int) -> str:
        """The command that shows one of its matches, counted from 0."""
        seeds, turn = divmod(number, self.round_size)
        return replay_command(rules, self._round(self.first.seed + seeds)[turn])

    def by_entrant(self, results: Iterable[Result]) -> Iterator[EntrantResults]:
        """Take this series' results, which must come next and in its order, and no more."""
        order = (members for seed in count(self.first.seed) for members in self.seating.round(seed))
        for members, result in zip(islice(order, self.matches), results, strict=False):
            teams = [result.teams[members.index(member)] for member in range(len(members))]
            if result.winner is None:
                yield EntrantResults(result, teams, None, None)
            else:  # any one of the winners tells their side
                entrant = self.seating.side_of(members[result.winner - 1] + 1)
                yield EntrantResults(result, teams, entrant, self.seating.side_of(result.winner))

    def rounds(self, results: Iterable[Result]) -> Iterator[list[EntrantResults]]:
        """As `by_entrant`, a round at a time."""
        matches = self.by_entrant(results)
        return iter(lambda: list(islice(matches, self.round_size)), [])

    def _round(self, seed: int) -> list[MatchSpec]:
        armies = armies_for(self.bands, seed) if self.bands else self.first.armies
        spec = MatchSpec(**vars(self.first) | {"seed": seed, "armies": armies})
        return [seated(spec, members) for members in self.seating.round(seed)]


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
        """For each side, out of the wins of the sides of its size, in the rounds that can show a bias."""
        self.draws = 0
        self.reasons: Counter[str] = Counter()
        self.wasted_march = [0.0] * len(series.seating.members)
        """For each member, the mean over the matches."""
        self._names, self._matches, self._seating = names, series.matches, series.seating
        self._lengths: Counter[float] = Counter()
        self._series, self._played = series, 0
        self._first_wins: dict[int | None, int] = {}  # the number of a match, by entrant
        self._first_side_wins: dict[int | None, int] = {}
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
        """The first team of the side that wins most among those that are shown to be favored."""
        by_wins = sorted(range(len(self.sides)), key=lambda side: -self.sides[side].hits)
        return next((self._seating.sides[side][0] for side in by_wins if self._is_favored(side)), None)

    @property
    def most_wins(self) -> str | None:
        """The entrant whose whole interval is above every other's. A mirror match has none."""
        (name, best), *others = sorted(self.wins_by_name.items(), key=lambda entry: -entry[1].value)
        return name if others and all(best.interval[0] > other.interval[1] for _, other in others) else None

    @property
    def strongest(self) -> str | None:
        """The same, if all have had every side. Among alliances of unequal size, it may owe its wins to its side."""
        return self.most_wins if len(self._seating.peers(0)) == len(self.sides) else None

    def replay(self, rules: Rulebook, entrant: int) -> str:
        """The command that shows the first match that an entrant won, or else the first of all."""
        return self._series.replay(rules, self._first_wins.get(entrant, 0))

    def side_replay(self, rules: Rulebook, side: int) -> str:
        """The same for a side."""
        return self._series.replay(rules, self._first_side_wins.get(side, 0))

    def _is_favored(self, side: int) -> bool:
        """Whether its whole interval is above an even share among the sides of its size, and an exact test agrees."""
        peers = self._seating.peers(side)
        if self.side_intervals[side][0] <= (even := 1 / len(peers)):
            return False
        from scipy.special import bdtrc  # slow to import, and seldom needed

        # With many sides and few wins for each, the interval alone is too bold. The test is two-sided.
        tries = sum(self.sides[peer].hits for peer in peers)
        return 2 * bdtrc(self.sides[side].hits - 1, tries, even) < RISK / len(self.sides)

    def _add_round(self, played: list[EntrantResults]) -> None:
        sides = [match.side for match in played]
        winners = [match.winner for match in played if match.winner is not None]
        for match in played:
            for member, team in enumerate(match.teams):
                self.wasted_march[member] += team.wasted_march / self._matches
            self.reasons[match.result.reason] += 1
            self._lengths[match.result.seconds] += 1
            self._first_wins.setdefault(match.winner, self._played)
            self._first_side_wins.setdefault(match.side, self._played)
            self._played += 1
        self.draws += len(played) - len(winners)
        for name, rate in self.wins_by_name.items():
            rate.add_round(sum(self._names[one] == name for one in winners), len(played) * self._names.count(name))
        # An entrant that wins from every side splits the wins evenly, however unfair the sides are. A round that
        # was cut short would credit a side with its entrant's strength.
        is_sweep = len(winners) == len(played) > 1 and len(set(winners)) == 1
        for side in range(len(self.wins)):
            self.wins[side].add_round(winners.count(side), len(played))
            self.wins_by_side[side] += sides.count(side)
            peers = self._seating.peers(side)
            if len(played) == self._seating.round_size and not is_sweep and len(peers) > 1:
                self.sides[side].add_round(sides.count(side), sum(map(sides.count, peers)))
