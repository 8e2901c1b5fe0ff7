"""A round robin: every two generals meet on every map, from both sides."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice, product
from math import comb
from typing import NamedTuple

from ....engine.errors import InputError, unknown
from ....game import MatchSpec, Rulebook
from ....game.rules.lineup import seating_complaint
from ..run.runner import Runner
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


class _Round(NamedTuple):
    map: str
    general: str
    rival: str
    wins: int
    losses: int

    @property
    def half_points(self) -> int:
        return _PAIR + self.wins - self.losses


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
    seeds = matches // _PAIR
    meetings = list(product(maps, combinations(generals, _PAIR)))
    schedule = [
        Series(replace(first, map=map_name, generals=list(pair), seed=first.seed + number * seeds), matches)
        for number, (map_name, pair) in enumerate(meetings)
    ]
    rounds = Counter[_Round]()
    with runner.play(rules, chain.from_iterable(schedule), len(schedule) * matches) as results:
        for (map_name, (one, other)), _ in product(meetings, range(seeds)):
            home, away = (result.winner for result in islice(results, _PAIR))
            wins, losses = (home == 1) + (away == 2), (home == 2) + (away == 1)
            rounds.update([_Round(map_name, one, other, wins, losses), _Round(map_name, other, one, losses, wins)])
    standings = sorted(_standings(generals, maps, rounds), key=lambda standing: -standing.rating)
    draws = sum(standing.draws for standing in standings) // _PAIR
    played = len(schedule) * matches
    return Tournament(first.scenario, list(maps), (first.seed, schedule[-1].last_seed), played, draws, standings, notes)


def _check(rules: Rulebook, first: MatchSpec, generals: Sequence[str], maps: Sequence[str], matches: int) -> None:
    if not _PAIR <= len(generals) <= MOST_GENERALS:
        raise InputError(f"a tournament needs 2 to {MOST_GENERALS} generals, not {len(generals)}")
    if twice := [name for names in (generals, maps) for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"{twice[0]!r} is named twice")
    if matches % _PAIR:
        raise InputError(f"each seed is played from both sides, so the number of matches must be even, not {matches}")
    rules = rules.for_scenario(first.scenario)
    for map_name, general in product(maps, generals):
        if map_name not in rules.maps:
            raise InputError(unknown("map", map_name, rules.maps))
        if complaint := seating_complaint(rules, rules.scenarios[first.scenario], map_name, [general] * _PAIR):
            raise InputError(complaint)


def _standings(generals: Sequence[str], maps: Sequence[str], rounds: Counter[_Round]) -> list[RatedGeneral]:
    pair_rounds = Counter[PairRound]()
    against = {pair: Rate() for pair in product(generals, generals)}
    on_maps = {pair: Rate() for pair in product(generals, maps)}
    wins, losses, played = Counter[str](), Counter[str](), Counter[str]()
    for one in rounds.elements():
        places = generals.index(one.general), generals.index(one.rival)
        if places[0] < places[1]:
            pair_rounds[PairRound(*places, one.half_points / 2, _PAIR)] += 1
        against[one.general, one.rival].add_round(one.half_points, 2 * _PAIR)
        on_maps[one.general, one.map].add_round(one.half_points, 2 * _PAIR)
        wins[one.general] += one.wins
        losses[one.general] += one.losses
        played[one.general] += _PAIR
    risk = RISK / comb(len(generals), _PAIR)
    return [
        RatedGeneral(
            name=name,
            rating=rating,
            interval=interval,
            wins=wins[name],
            draws=played[name] - wins[name] - losses[name],
            losses=losses[name],
            against={rival: against[name, rival].value for rival in generals if rival != name},
            against_intervals={rival: against[name, rival].interval for rival in generals if rival != name},
            beats=[rival for rival in generals if against[name, rival].interval_at(risk)[0] > 0.5],
            on_maps={map_name: on_maps[name, map_name].value for map_name in maps},
        )
        for name, (rating, interval) in zip(generals, rate_players(len(generals), pair_rounds), strict=True)
    ]
