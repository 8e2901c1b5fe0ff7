"""A round robin: every two generals meet on every map, from both sides."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product
from math import comb

from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from ..run.runner import Runner
from ..stats.estimates import Estimate
from ..stats.rates import RISK, Rate
from ..stats.ratings import PairRound, rate_players
from .entrants import with_equal_sides
from .series import Series

MOST_GENERALS = 64
_PAIR = 2


@dataclass(frozen=True)
class RatedGeneral:
    name: str
    rating: float
    interval: tuple[float, float]
    wins: int
    draws: int
    losses: int
    against: dict[str, float]
    """Its share of the points against each rival. A draw is half a point."""
    against_intervals: dict[str, tuple[float, float]]
    beats: list[str]
    """The rivals from which it is shown to take most of the points, allowing for the number of pairs."""
    on_maps: dict[str, float]


@dataclass(frozen=True)
class Tournament:
    scenario: str
    maps: list[str]
    seeds: tuple[int, int]
    matches: int
    draws: int
    generals: list[RatedGeneral]
    """The best first."""
    notes: list[str]

    @property
    def leader(self) -> RatedGeneral | None:
        """The general whose whole interval is above every other's, if there is one."""
        best, *others = self.generals
        return best if all(best.interval[0] > other.interval[1] for other in others) else None


def maps_for_two(rules: Rulebook, scenario: str) -> list[str]:
    """The maps with two castles, or else the scenario's own if it uses no castles."""
    rules = rules.for_scenario(scenario)
    own = rules.scenarios[scenario]
    found = [name for name in rules.maps if own.objects and rules.castle_teams(name) == {1, 2}]
    return found or [own.map]


def play_tournament(
    rules: Rulebook, first: MatchSpec, generals: Sequence[str], maps: Sequence[str], matches: int, runner: Runner
) -> Tournament:
    """Play `matches` for each pair on each map. No seed serves twice, which keeps the rounds independent."""
    _check(rules, first, generals, maps, matches)
    first, notes = with_equal_sides(rules, replace(first, map=maps[0], generals=list(generals[:_PAIR])))
    schedule = [
        Series(replace(first, map=map_name, generals=list(pair), seed=first.seed + number * matches // _PAIR), matches)
        for number, (map_name, pair) in enumerate(product(maps, combinations(generals, _PAIR)))
    ]
    played, records = len(schedule) * matches, {name: _GeneralRecord() for name in generals}
    pair_rounds = Counter[PairRound]()
    with runner.play(rules, chain.from_iterable(schedule), played) as results:
        for series in schedule:
            one, other = series.entrants
            for pair in series.rounds(results):
                wins, losses = (sum(match.winner == entrant for match in pair) for entrant in (0, 1))
                records[one].add_round(other, str(series.first.map), wins, losses)
                records[other].add_round(one, str(series.first.map), losses, wins)
                points = (_PAIR + wins - losses) / 2
                pair_rounds[PairRound(generals.index(one), generals.index(other), points, _PAIR)] += 1
    risk, ratings = RISK / comb(len(generals), _PAIR), rate_players(len(generals), pair_rounds)
    rated = [record.rated(name, rating, risk) for (name, record), rating in zip(records.items(), ratings, strict=True)]
    rated.sort(key=lambda general: -general.rating)
    seeds, draws = (first.seed, schedule[-1].last_seed), sum(general.draws for general in rated) // _PAIR
    return Tournament(first.scenario, list(maps), seeds, played, draws, rated, notes)


def _check(rules: Rulebook, first: MatchSpec, generals: Sequence[str], maps: Sequence[str], matches: int) -> None:
    if not _PAIR <= len(generals) <= MOST_GENERALS:
        raise InputError(f"a tournament needs 2 to {MOST_GENERALS} generals, not {len(generals)}")
    if twice := [name for names in (generals, maps) for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{twice[0]!r} is named twice")
    if matches % _PAIR:
        raise InputError(f"each seed is played from both sides, so the number of matches must be even, not {matches}")
    for map_name, general in product(maps, generals):
        replace(first, map=map_name, generals=[general] * _PAIR).lineup(rules)  # refuses what cannot be played


class _GeneralRecord:
    """One general's results so far. Its rates count half points, of which a draw gives one and a win two."""

    def __init__(self) -> None:
        self._outcomes = Counter[str]()
        self._against, self._on_maps = defaultdict[str, Rate](Rate), defaultdict[str, Rate](Rate)

    def add_round(self, rival: str, map_name: str, wins: int, losses: int) -> None:
        self._outcomes.update(wins=wins, draws=_PAIR - wins - losses, losses=losses)
        for rate in (self._against[rival], self._on_maps[map_name]):
            rate.add_round(_PAIR + wins - losses, 2 * _PAIR)

    def rated(self, name: str, rating: Estimate, risk: float) -> RatedGeneral:
        return RatedGeneral(
            name,
            *rating,
            **self._outcomes,
            against={rival: rate.value for rival, rate in self._against.items()},
            against_intervals={rival: rate.interval for rival, rate in self._against.items()},
            beats=[rival for rival, rate in self._against.items() if rate.interval_at(risk)[0] > 0.5],
            on_maps={map_name: rate.value for map_name, rate in self._on_maps.items()},
        )
