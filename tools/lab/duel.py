"""Which unit beats which, for the same gold."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, islice

from ...engine.errors import InputError, unknown
from ...game import MatchSpec, Rulebook
from ...game.quantities import MOST_UNITS
from .runner import Runner
from .series import Score, Series

SCENARIO = "duel"
_LARGEST_BAND = MOST_UNITS // 2


@dataclass(frozen=True)
class Band:
    """As many of one unit as the budget buys."""

    unit: str
    cost: float
    count: int
    unspent: float


@dataclass(frozen=True)
class Duel:
    """Each list has the first band's entry, and then the second's."""

    bands: list[Band]
    budget: float
    seeds: tuple[int, int]
    matches: int
    wins: list[int]
    win_rates: list[float]
    intervals: list[tuple[float, float]]
    wins_by_side: list[int]
    draws: int
    survivors: list[float]
    """Units left at the end, on average."""
    margin: float
    """The first band's surviving share of the budget less the second's, on average."""
    median_seconds: float


@dataclass(frozen=True)
class Matrix:
    bands: list[Band]
    left_out: list[Band]
    """Those of which the budget buys none."""
    duels: list[Duel]
    """One for each two bands."""


def play_duel(rules: Rulebook, units: Sequence[str], budget: float, seed: int, matches: int, runner: Runner) -> Duel:
    first, second = bands = [_buy(rules, unit, budget) for unit in units]
    for band in bands:
        if not band.count:
            raise InputError(f"a budget of {budget:,.10g} gold buys no {band.unit}, which costs {band.cost:,.10g}")
    return _fight(rules, [(first, second)], budget, seed, matches, runner)[0]


def play_matrix(rules: Rulebook, budget: float, seed: int, matches: int, runner: Runner) -> Matrix:
    """Play `matches` between each two units that are for sale."""
    offers = [_buy(rules, name, budget) for name, unit in rules.for_scenario(SCENARIO).units.items() if unit.cost]
    bands = [band for band in offers if band.count]
    if len(bands) < 2:
        raise InputError(f"a matrix needs two kinds of unit, and a budget of {budget:,.10g} gold buys {len(bands)}")
    duels = _fight(rules, list(combinations(bands, 2)), budget, seed, matches, runner)
    return Matrix(bands, [band for band in offers if not band.count], duels)


def _buy(rules: Rulebook, name: str, budget: float) -> Band:
    units = rules.for_scenario(SCENARIO).units
    if name not in units:
        raise InputError(unknown("unit", name, units))
    cost = units[name].cost
    if not cost:
        raise InputError(
            f"{name} is not for sale, so a budget cannot buy it; price it with --set units.{name}.cost=200"
        )
    if not budget > 0:
        raise InputError(f"a budget must be more than 0 gold, not {budget:g}")
    if budget / cost >= _LARGEST_BAND + 1:
        raise InputError(f"a budget of {budget:,.10g} gold buys more {name} than the limit of {_LARGEST_BAND:,} a side")
    count, unspent = divmod(Fraction(str(budget)), Fraction(str(cost)))  # as floats, 2000 // 0.1 is 19999
    return Band(name, cost, count, float(unspent))


def _fight(
    rules: Rulebook, pairs: list[tuple[Band, Band]], budget: float, seed: int, matches: int, runner: Runner
) -> list[Duel]:
    schedule = [
        Series(MatchSpec(SCENARIO, seed, armies=[{band.unit: band.count} for band in pair]), matches) for pair in pairs
    ]
    with runner.play(rules, chain.from_iterable(schedule), len(schedule) * matches) as results:
        return [
            _sum_up(pair, budget, series, Score(series, islice(results, matches)))
            for pair, series in zip(pairs, schedule, strict=True)
        ]


def _sum_up(bands: tuple[Band, Band], budget: float, series: Series, score: Score) -> Duel:
    survivors = [left[band.unit] / series.matches for band, left in zip(bands, score.survivors, strict=True)]
    return Duel(
        bands=list(bands),
        budget=budget,
        seeds=(series.first.seed, series.last_seed),
        matches=series.matches,
        wins=[wins.hits for wins in score.wins],
        win_rates=[wins.value for wins in score.wins],
        intervals=[wins.interval for wins in score.wins],
        wins_by_side=[side.hits for side in score.sides],
        draws=score.draws,
        survivors=survivors,
        margin=(survivors[0] * bands[0].cost - survivors[1] * bands[1].cost) / budget,
        median_seconds=score.median_seconds,
    )
