"""Which unit beats which, for the same gold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import chain, combinations
from operator import add

from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from ..run.runner import Runner
from ..stats.rates import RISK
from .armies import DUEL, Band, buy_band
from .matchup import MatchupSpec
from .series import EntrantResults, Score, Series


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
    victor: str | None
    """The unit that is shown to win most of the fights, if there is one. A mirror duel has none."""
    wins_by_side: list[int]
    favored_side: int | None
    draws: int
    survivors: list[float]
    """Units left at the end, on average."""
    margin: float
    """The first band's surviving share less the second's, on average."""
    median_seconds: float
    worth: list[Worth]
    notes: Sequence[str]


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
class _Totals:
    """A band's sums over some fights."""

    damage: float = 0
    seconds: float = 0
    spent: float = 0  # gold
    lost: float = 0  # gold
    destroyed: float = 0  # gold
    surviving: float = 0  # shares of the band
    survivors: int = 0

    def __add__(self, other: "_Totals") -> "_Totals":
        return _Totals(*map(add, astuple(self), astuple(other)))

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
    ((duel, _),) = _fight(rules, [units], budget, MatchSpec(DUEL, seed, map_name), matches, runner)
    return duel


def play_matrix(
    rules: Rulebook, budget: float, seed: int, matches: int, runner: Runner, map_name: str | None = None
) -> Matrix:
    """Play `matches` between each two units that are for sale."""
    offers = [buy_band(rules, name, budget) for name, unit in rules.for_scenario(DUEL).units.items() if unit.cost]
    bands = [band for band in offers if band.count]
    if len(bands) < 2:
        raise InputError(f"a matrix needs two kinds of unit, and a budget of {budget:,.10g} gold buys {len(bands)}")
    pairs = list(combinations([band.unit for band in bands], 2))
    fought = list(_fight(rules, pairs, budget, MatchSpec(DUEL, seed, map_name), matches, runner))
    totals = {band: _Totals() for band in bands}
    beats: dict[str, list[str]] = {band.unit: [] for band in bands}
    for duel, pair in fought:
        for band, sums in zip(duel.bands, pair, strict=True):
            totals[band] += sums
        if duel.victor is not None:
            beats[duel.victor] += [band.unit for band in duel.bands if band.unit != duel.victor]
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


def _fight(
    rules: Rulebook, pairs: Sequence[Sequence[str]], budget: float, first: MatchSpec, matches: int, runner: Runner
) -> Iterator[tuple[Duel, list[_Totals]]]:
    """The pairs share one risk of naming a victor by luck."""
    matchups = [MatchupSpec(first, pair, budget).under(rules) for pair in pairs]
    schedule = [matchup.series(matches) for matchup in matchups]
    with runner.play(rules, chain.from_iterable(schedule), len(schedule) * matches) as results:
        for matchup, series in zip(matchups, schedule, strict=True):
            totals = [_Totals(), _Totals()]
            score = Score(series, _added_up(series.by_entrant(results), series.bands, totals))
            yield _sum_up(budget, series, score, totals, RISK / len(pairs), matchup.notes), totals


def _added_up(
    matches: Iterable[EntrantResults], bands: Sequence[Band], totals: list[_Totals]
) -> Iterator[EntrantResults]:
    """Pass the results on, once they are added to the totals."""
    for match in matches:
        for band, team, sums, rivals in zip(bands, match.teams, totals, reversed(totals), strict=True):
            sums.damage += team.damage.get(band.unit, 0)
            sums.seconds += team.attacking.get(band.unit, 0)
            sums.spent += team.fielded[band.unit] * band.cost
            sums.lost += team.losses * band.cost
            sums.surviving += team.surviving_share
            sums.survivors += team.survivors.get(band.unit, 0)
            rivals.destroyed += team.losses * band.cost
        yield match


def _sum_up(
    budget: float, series: Series, score: Score, totals: list[_Totals], risk: float, notes: Sequence[str]
) -> Duel:
    victors = (unit for unit, wins in score.wins_by_name.items() if wins.interval_at(risk)[0] > 0.5)
    return Duel(
        bands=list(series.bands),
        budget=budget,
        seeds=(series.first.seed, series.last_seed),
        matches=series.matches,
        wins=[wins.hits for wins in score.wins],
        win_rates=[wins.value for wins in score.wins],
        intervals=[wins.interval for wins in score.wins],
        victor=next(victors, None),
        wins_by_side=score.wins_by_side,
        favored_side=score.favored_side,
        draws=score.draws,
        survivors=[sums.survivors / series.matches for sums in totals],
        margin=(totals[0].surviving - totals[1].surviving) / series.matches,
        median_seconds=score.median_seconds,
        worth=[sums.worth for sums in totals],
        notes=notes,
    )
