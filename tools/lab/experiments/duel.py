"""Which unit beats which, for the same gold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, combinations
from typing import TypeAlias

from ....engine.errors import InputError
from ....game import Rulebook
from ..run.runner import Runner
from ..stats.rates import RISK
from .armies import Band, buy_band, units_for_sale
from .matchup import MatchupSpec
from .series import EntrantResults, Score

_Totals: TypeAlias = dict[str, float]  # a band's sums over some fights, by name
_no_totals = partial(defaultdict[str, float], float)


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
    replays: list[str]
    """The command that shows a fight that the band won, if it won any."""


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


def play_duel(rules: Rulebook, spec: MatchupSpec, matches: int, runner: Runner) -> Duel:
    (duel,) = _play_duels(rules, [spec], matches, runner, defaultdict(_no_totals))
    return duel


def play_matrix(rules: Rulebook, spec: MatchupSpec, matches: int, runner: Runner) -> Matrix:
    """Play `matches` between each two units that are for sale, on the seeds, map and budget of `spec`."""
    budget = spec.budget
    offers = [buy_band(rules, name, budget) for name in units_for_sale(rules)]
    bands = [band for band in offers if band.count]
    if len(bands) < 2:
        raise InputError(f"a matrix needs two kinds of unit, and a budget of {budget:,.10g} gold buys {len(bands)}")
    specs = [replace(spec, duel=pair) for pair in combinations([band.unit for band in bands], 2)]
    totals: dict[str, _Totals] = defaultdict(_no_totals)
    duels = list(_play_duels(rules, specs, matches, runner, totals))
    beats: dict[str, list[str]] = {band.unit: [] for band in bands}
    for duel in duels:
        if duel.victor is not None:
            beats[duel.victor] += [band.unit for band in duel.bands if band.unit != duel.victor]
    defeats = Counter(chain.from_iterable(beats.values()))
    return Matrix(
        bands=bands,
        left_out=[band for band in offers if not band.count],
        duels=duels,
        worth=[_worth(totals[band.unit]) for band in bands],
        beats=beats,
        dominant=[unit for unit, beaten in beats.items() if len(beaten) == len(bands) - 1],
        useless=[unit for unit in beats if defeats[unit] == len(bands) - 1],
    )


def _play_duels(
    rules: Rulebook, specs: Sequence[MatchupSpec], matches: int, runner: Runner, by_unit: dict[str, _Totals]
) -> Iterator[Duel]:
    """The duels share one risk of naming a victor by luck. Each unit's totals over them all are added to `by_unit`."""
    matchups = [spec.under(rules) for spec in specs]
    schedule = [matchup.series(matches) for matchup in matchups]
    with runner.play(rules, chain.from_iterable(schedule), len(schedule) * matches) as results:
        for spec, matchup, series in zip(specs, matchups, schedule, strict=True):
            totals: list[_Totals] = [_no_totals(), _no_totals()]
            score = Score(series, _added_up(series.rounds(results), matchup.bands, totals))
            for band, sums in zip(matchup.bands, totals, strict=True):
                for name, value in sums.items():
                    by_unit[band.unit][name] += value
            clear = (unit for unit, wins in score.wins_by_name.items() if wins.interval_at(RISK / len(specs))[0] > 0.5)
            yield Duel(
                bands=list(matchup.bands),
                budget=spec.budget,
                seeds=(series.first.seed, series.last_seed),
                matches=matches,
                wins=[wins.hits for wins in score.wins],
                win_rates=[wins.value for wins in score.wins],
                intervals=[wins.interval for wins in score.wins],
                victor=next(clear, None),
                wins_by_side=score.wins_by_side,
                favored_side=score.favored_side,
                draws=score.draws,
                survivors=[sums["survivors"] / matches for sums in totals],
                margin=(totals[0]["surviving_share"] - totals[1]["surviving_share"]) / matches,
                median_seconds=score.median_seconds,
                worth=list(map(_worth, totals)),
                notes=matchup.notes,
                replays=[score.replay(rules, entrant) for entrant in (0, 1)],
            )


def _added_up(
    rounds: Iterable[list[EntrantResults]], bands: Sequence[Band], totals: list[_Totals]
) -> Iterator[list[EntrantResults]]:
    """Pass the rounds on, once they are added to the totals."""
    for played in rounds:
        for match in played:
            for band, team, sums, rivals in zip(bands, match.teams, totals, reversed(totals), strict=True):
                sums["damage"] += team.damage.get(band.unit, 0)
                sums["seconds"] += team.attacking.get(band.unit, 0)
                sums["survivors"] += team.survivors.get(band.unit, 0)
                sums["surviving_share"] += team.surviving_share
                sums["gold_spent"] += team.fielded[band.unit] * band.cost
                sums["gold_lost"] += team.losses * band.cost
                rivals["gold_destroyed"] += team.losses * band.cost
        yield played


def _worth(sums: _Totals) -> Worth:
    ratios = ("damage", "seconds"), ("damage", "gold_spent"), ("gold_destroyed", "gold_lost")
    return Worth(*(sums[above] / sums[below] if sums[below] else None for above, below in ratios))
