"""Which unit beats which, for the same gold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from fractions import Fraction
from itertools import chain, combinations, islice
from operator import add

from ...engine.errors import InputError, unknown
from ...game import MatchSpec, Result, Rulebook
from ...game.quantities import MOST_UNITS
from .runner import Runner
from .series import Score, Series, rotated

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
class Worth:
    """What a band did for its gold. A figure is None where there was nothing to divide by."""

    damage_per_second: float | None
    """Of one unit while it has a target in range, after misses and defense."""
    damage_per_gold: float | None
    """In one fight."""
    cost_efficiency: float | None
    """The gold that it destroyed for each gold that it lost."""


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
    worth: list[Worth]

    @property
    def victor(self) -> int | None:
        """The band whose whole interval is above one half, if there is one."""
        return next((band for band, (low, _) in enumerate(self.intervals) if low > 0.5), None)


@dataclass(frozen=True)
class Matrix:
    bands: list[Band]
    left_out: list[Band]
    """Those of which the budget buys none."""
    duels: list[Duel]
    """One for each two bands."""
    worth: list[Worth]
    """Of each band, over all its duels."""
    beats: dict[str, list[str]]
    """For each unit, those against which it is the `victor`."""
    dominant: list[str]
    """The unit that beats every other, if there is one."""
    useless: list[str]
    """The unit that every other beats, if there is one."""


@dataclass
class _Books:
    """A band's sums over some fights. The last three are in gold."""

    damage: float = 0
    seconds: float = 0
    spent: float = 0
    lost: float = 0
    destroyed: float = 0

    def __add__(self, other: "_Books") -> "_Books":
        return _Books(*map(add, astuple(self), astuple(other)))

    @property
    def worth(self) -> Worth:
        ratios = (self.damage, self.seconds), (self.damage, self.spent), (self.destroyed, self.lost)
        return Worth(*(above / below if below else None for above, below in ratios))


def play_duel(
    rules: Rulebook,
    units: Sequence[str],
    budget: float,
    seed: int,
    matches: int,
    runner: Runner,
    map_name: str | None = None,
) -> Duel:
    first, second = buy_bands(rules, units, budget)
    ((duel, _),) = _fight(rules, [(first, second)], budget, MatchSpec(SCENARIO, seed, map_name), matches, runner)
    return duel


def play_matrix(
    rules: Rulebook, budget: float, seed: int, matches: int, runner: Runner, map_name: str | None = None
) -> Matrix:
    """Play `matches` between each two units that are for sale."""
    offers = [_buy(rules, name, budget) for name, unit in rules.for_scenario(SCENARIO).units.items() if unit.cost]
    bands = [band for band in offers if band.count]
    if len(bands) < 2:
        raise InputError(f"a matrix needs two kinds of unit, and a budget of {budget:,.10g} gold buys {len(bands)}")
    pairs = list(combinations(bands, 2))
    fought = list(_fight(rules, pairs, budget, MatchSpec(SCENARIO, seed, map_name), matches, runner))
    totals = {band: _Books() for band in bands}
    beats: dict[str, list[str]] = {band.unit: [] for band in bands}
    for duel, books in fought:
        for band, sums in zip(duel.bands, books, strict=True):
            totals[band] += sums
        if duel.victor is not None:
            beats[duel.bands[duel.victor].unit].append(duel.bands[1 - duel.victor].unit)
    defeats = Counter(chain.from_iterable(beats.values()))
    return Matrix(
        bands=bands,
        left_out=[band for band in offers if not band.count],
        duels=[duel for duel, _ in fought],
        worth=[sums.worth for sums in totals.values()],
        beats=beats,
        dominant=[unit for unit, beaten in beats.items() if len(beaten) == len(bands) - 1],
        useless=[unit for unit in beats if defeats[unit] == len(bands) - 1],
    )


def buy_bands(rules: Rulebook, units: Sequence[str], budget: float) -> list[Band]:
    """One of each unit, and none of them empty."""
    bands = [_buy(rules, unit, budget) for unit in units]
    for band in bands:
        if not band.count:
            raise InputError(f"a budget of {budget:,.10g} gold buys no {band.unit}, which costs {band.cost:,.10g}")
    return bands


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
    rules: Rulebook, pairs: list[tuple[Band, Band]], budget: float, first: MatchSpec, matches: int, runner: Runner
) -> Iterator[tuple[Duel, list[_Books]]]:
    schedule = [Series(replace(first, armies=[{band.unit: band.count} for band in pair]), matches) for pair in pairs]
    with runner.play(rules, chain.from_iterable(schedule), len(schedule) * matches) as results:
        for pair, series in zip(pairs, schedule, strict=True):
            books = [_Books(), _Books()]
            score = Score(series, _entered(islice(results, matches), pair, books))
            yield _sum_up(pair, budget, series, score, books), books


def _entered(results: Iterable[Result], bands: tuple[Band, Band], books: list[_Books]) -> Iterator[Result]:
    """Pass the results of a series on, once they are in the books."""
    for number, result in enumerate(results):
        teams = rotated(result.teams, -number)
        for band, team, sums, rivals in zip(bands, teams, books, reversed(books), strict=True):
            sums.damage += team.damage.get(band.unit, 0)
            sums.seconds += team.attacking.get(band.unit, 0)
            sums.spent += band.count * band.cost
            sums.lost += team.losses * band.cost
            rivals.destroyed += team.losses * band.cost
        yield result


def _sum_up(bands: tuple[Band, Band], budget: float, series: Series, score: Score, books: list[_Books]) -> Duel:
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
        worth=[sums.worth for sums in books],
    )
