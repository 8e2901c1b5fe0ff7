"""A round robin: every two generals meet on every map, from both sides.

With several factions, each general enters once with each. With two alliances, an entrant leads every team of one.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product
from math import comb

from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ..run.runner import Runner
from ..stats.estimates import Estimate
from ..stats.rates import RISK, Rate
from ..stats.ratings import PairRound, rate_players
from .entrants import are_two_equal, two_sides, with_equal_sides
from .seating import member_names
from .series import OUTCOMES, Series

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
    replays: dict[str, str]
    """For each of `won`, `drawn` and `lost` that happened, the command that shows such a match."""
    against_replays: dict[str, str]
    """Against each rival, that of a match with its best outcome."""
    map_replays: dict[str, str]

    @property
    def replay(self) -> str:
        return _best(self.replays)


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


def with_alliances(rules: Rulebook, first: MatchSpec) -> MatchSpec:
    """Unless it names its own, it gets the scenario's alliances if those are two of one size, and otherwise none."""
    own = rules.for_scenario(first.scenario).scenarios[first.scenario].alliances
    return replace(first, alliances=own if are_two_equal(own) else []) if first.alliances is None and own else first


def maps_for_two(rules: Rulebook, first: MatchSpec) -> list[str]:
    """The maps with just enough castles for two rivals, or else the scenario's own."""
    rules = rules.for_scenario(first.scenario)
    own, teams = rules.scenarios[first.scenario], range(1, len(two_sides(first.alliances)) + 1)
    found = [name for name in rules.maps if own.objects and rules.castle_teams(name) == set(teams)]
    return found or [own.map]


def play_tournament(
    rules: Rulebook, first: MatchSpec, generals: Sequence[str], maps: Sequence[str], matches: int, runner: Runner
) -> Tournament:
    """Play `matches` for each pair on each map. No seed serves twice, which keeps the rounds independent.

    The factions of `first` are those that each general enters with.
    """
    leaders = two_sides(first.alliances)
    _check(rules, first, generals, maps, matches)
    factions = [None if name == NO_FACTION else name for name in first.factions or ()]
    entrants = list(product(generals, factions or [None]))
    names = member_names(replace(first, generals=[x for x, _ in entrants], factions=[x for _, x in entrants]))
    first = replace(first, map=maps[0], generals=[generals[0]] * len(leaders), factions=factions[:1] or None)
    first, notes = with_equal_sides(rules, first)
    pairings = list(product(maps, combinations(range(len(entrants)), _PAIR)))

    def series_of(number: int, map_name: str, pair: Sequence[int]) -> Series:
        seed, members = first.seed + number * matches // _PAIR, [pair[leader] for leader in leaders]
        spec = replace(first, seed=seed, map=map_name, generals=[entrants[member][0] for member in members])
        return Series(
            replace(spec, factions=[entrants[member][1] for member in members]) if factions else spec, matches
        )

    schedule = [series_of(number, *pairing) for number, pairing in enumerate(pairings)]
    played, records = len(schedule) * matches, {name: _GeneralRecord() for name in names}
    pair_rounds = Counter[PairRound]()
    with runner.play(rules, chain.from_iterable(schedule), played) as results:
        for series, (map_name, numbers) in zip(schedule, pairings, strict=True):
            one, other = (names[number] for number in numbers)
            examples: dict[int | None, int] = {}  # the number of a match, by its winner
            for earlier, pair in enumerate(series.rounds(results)):
                examples = {match.winner: number for number, match in enumerate(pair, earlier * _PAIR)} | examples
                wins, losses = (sum(match.winner == entrant for match in pair) for entrant in (0, 1))
                records[one].add_round(other, map_name, wins, losses)
                records[other].add_round(one, map_name, losses, wins)
                points = (_PAIR + wins - losses) / 2
                pair_rounds[PairRound(numbers[0], numbers[1], points, _PAIR)] += 1
            for winner, number in examples.items():
                replay = series.replay(rules, number)
                records[one].add_example(other, map_name, OUTCOMES[winner], replay)
                records[other].add_example(one, map_name, OUTCOMES[None if winner is None else 1 - winner], replay)
    risk, ratings = RISK / comb(len(names), _PAIR), rate_players(len(names), pair_rounds)
    rated = [record.rated(name, rating, risk) for (name, record), rating in zip(records.items(), ratings, strict=True)]
    rated.sort(key=lambda general: -general.rating)
    seeds, draws = (first.seed, schedule[-1].last_seed), sum(general.draws for general in rated) // _PAIR
    return Tournament(first.scenario, list(maps), seeds, played, draws, rated, notes)


def _check(rules: Rulebook, first: MatchSpec, generals: Sequence[str], maps: Sequence[str], matches: int) -> None:
    factions = first.factions or [None]
    if not _PAIR <= (count := len(generals) * len(factions)) <= MOST_GENERALS:
        what = "pairs of a general and a faction" if len(factions) > 1 else "generals"
        raise InputError(f"a tournament needs 2 to {MOST_GENERALS} {what}, not {count}")
    if twice := [name for names in (generals, maps, factions) for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{twice[0]!r} is named twice")
    if matches % _PAIR:
        raise InputError(f"each seed is played from both sides, so the number of matches must be even, not {matches}")
    teams = len(two_sides(first.alliances))
    for map_name, general, faction in product(maps, generals, factions):  # a line-up refuses what cannot be played
        replace(first, map=map_name, generals=[general] * teams, factions=[faction]).lineup(rules)


class _GeneralRecord:
    """One general's results so far. Its rates count half points, of which a draw gives one and a win two."""

    def __init__(self) -> None:
        self._outcomes = Counter[str]()
        self._against, self._on_maps = defaultdict[str, Rate](Rate), defaultdict[str, Rate](Rate)
        self._replays: dict[str, str] = {}  # by outcome, as are those for each rival and map
        self._rival_replays = defaultdict[str, dict[str, str]](dict)
        self._map_replays = defaultdict[str, dict[str, str]](dict)

    def add_example(self, rival: str, map_name: str, outcome: str, replay: str) -> None:
        for replays in (self._replays, self._rival_replays[rival], self._map_replays[map_name]):
            replays.setdefault(outcome, replay)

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
            replays=self._replays,
            against_replays={rival: _best(replays) for rival, replays in self._rival_replays.items()},
            map_replays={map_name: _best(replays) for map_name, replays in self._map_replays.items()},
        )


def _best(by_outcome: dict[str, str]) -> str:
    return next(by_outcome[outcome] for outcome in OUTCOMES.values() if outcome in by_outcome)
