"""The matches of each of a goal's rivals against each, and the equilibria that their results leave possible.

To give an equilibrium an interval, many tables are drawn at random within the intervals of the cells, and each of them
is solved. The cells' intervals are taken as 95% ones whatever their risk, which lets a thousand draws reach any risk.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import NormalDist

import numpy as np

from ....engine.ecs import Array
from ....game import Result, Rulebook
from ....game.model.prices import value_of
from ..experiments.metrics import Metric, MetricKind, goal_metrics
from ..experiments.series import EntrantResults
from ..metagame.equilibrium import smooth_equilibrium
from ..stats.estimates import Estimate
from ..stats.rates import RISK
from .checks import DueMatches
from .match_table import MatchTable
from .pairings import Pairing

_DRAWS = 1000
_SAME_ARMY, _SAME_LENGTH = (
    0.7,
    1.5,
)  # alike rivals have this much of their armies in common, and lengths within this ratio
_SCORE, _DRAWN, _FIRST_SIDE, _SECONDS, _UNITS = range(5)  # the metrics of a cell; the last is the first of many


@dataclass(frozen=True)
class Equilibria:
    """Along the first axis of each array, the table as it was measured comes first, and then those that were drawn."""

    mixes: Array
    """[table, rival]"""
    groups: list[list[int]]
    """The rivals that are alike."""
    units: Array
    """[table, unit]: its share of the armies, by price."""
    drawn: Array
    first_side: Array
    """The score of the first side. Like `drawn`, it is of the matches between two different rivals."""


def estimate_of(values: Array) -> Estimate:
    """From a number for each table of some `Equilibria`."""
    low, high = (np.quantile(values[1:], end, method="nearest") for end in (RISK / 2, 1 - RISK / 2))
    return Estimate(float(values[0]), (float(min(low, values[0])), float(max(high, values[0]))))


class PayoffTable:
    """`pairings` has each pair of rivals once, by their numbers, and each against itself unless none can be alike."""

    def __init__(
        self, pairings: Mapping[tuple[int, int], Pairing], factions: Sequence[object], units: Sequence[str]
    ) -> None:
        self._factions, self._units = factions, units
        self._metrics = {pair: _metrics(pairing, units) for pair, pairing in pairings.items()}
        self.cells = {pair: MatchTable(pairing, self._metrics[pair]) for pair, pairing in pairings.items()}
        self._asked: list[MatchTable] = []

    @property
    def played(self) -> int:
        return sum(cell.played for cell in self.cells.values())

    def due(self, pairs: Sequence[tuple[int, int]], matches: int) -> DueMatches:
        self._asked = [self.cells[pair] for pair in pairs]
        due = [cell.due(matches) for cell in self._asked]
        return DueMatches(sum(one.count for one in due), chain.from_iterable(one.matches for one in due))

    def add(self, results: Iterator[Result]) -> None:
        for cell in self._asked:
            cell.add(results)

    def replay(self, pair: tuple[int, int]) -> str:
        """A match with that pair's most usual outcome."""
        scores = self.cells[pair].columns[_SCORE].values
        return self.cells[pair].replay(int(np.argmin(abs(scores - np.median(scores)))))

    def equilibria(self, tolerance: float, risk: float) -> Equilibria:
        size, units, random = len(self._factions), len(self._units), np.random.default_rng(0)
        scores, armies = np.full((_DRAWS + 1, size, size), 0.5), np.zeros((_DRAWS + 1, size, size, units))
        others = np.zeros((2, _DRAWS + 1, size, size))  # how often each pair draws, and what the first side scores
        for (one, other), cell in self.cells.items():
            columns = zip(self._metrics[one, other], cell.columns, strict=True)
            drawn = [_drawn(metric.estimate(column, risk), random) for metric, column in columns]
            shares = np.reshape(drawn[_UNITS:], (2, units, _DRAWS + 1))
            armies[:, one, other], armies[:, other, one] = shares[0].T, shares[1].T
            if one != other:
                scores[:, one, other], scores[:, other, one] = drawn[_SCORE], 1 - drawn[_SCORE]
                others[:, :, one, other] = drawn[_DRAWN], drawn[_FIRST_SIDE]
        groups, priors = self._groups(), np.ones(size)
        for group in groups:
            priors[group] = 1 / len(group)  # or a strategy would gain by being listed twice
        mixes = smooth_equilibrium(scores, tolerance, priors)
        meetings = mixes[:, :, None] * mixes[:, None, :]
        unlike = np.triu(meetings, 1)
        draws, first_side = (others * unlike).sum(axis=(2, 3)) / unlike.sum(axis=(1, 2))
        return Equilibria(mixes, groups, np.einsum("tij,tiju->tu", meetings, armies), draws, first_side)

    def _groups(self) -> list[list[int]]:
        """Each rival joins the first group whose first member it is like."""
        groups: list[list[int]] = []
        for rival in range(len(self._factions)):
            if group := next((group for group in groups if self._are_alike(group[0], rival)), None):
                group.append(rival)
            else:
                groups.append([rival])
        return groups

    def _are_alike(self, one: int, other: int) -> bool:
        """By how each plays against itself."""
        if self._factions[one] != self._factions[other]:
            return False
        means = np.array([[each.values.mean() for each in self.cells[rival, rival].columns] for rival in (one, other)])
        lengths, (own, rival) = means[:, _SECONDS], means[:, _UNITS:]  # both sides' armies, so each sums to 2
        return abs(own - rival).sum() / 4 <= 1 - _SAME_ARMY and lengths.max() <= _SAME_LENGTH * lengths.min()


def _drawn(estimate: Estimate, random: np.random.Generator) -> Array:
    """The value, and then draws of which 95% are within its interval."""
    value, (low, high) = estimate
    steps = np.r_[0, random.normal(size=_DRAWS)] / NormalDist().inv_cdf(1 - RISK / 2)
    return np.clip(value + steps * np.where(steps > 0, high - value, value - low), 0, 1)


def _metrics(pairing: Pairing, units: Sequence[str]) -> list[Metric]:
    matchup = pairing.matchup
    known, rules = goal_metrics(matchup), matchup.rules.for_scenario(matchup.first.scenario)
    side = Metric("", "", MetricKind.RATE, lambda match: 0.5 if match.side is None else match.side == 0)
    shares = [
        Metric("", "", MetricKind.SHARE, partial(_army_share, rules, teams, units, unit))
        for teams in matchup.seating.sides
        for unit in units
    ]
    return [known["score"], known["draw_rate"], side, known["seconds"], *shares]


def _army_share(rules: Rulebook, teams: list[int], units: Sequence[str], unit: str, match: EntrantResults) -> float:
    """A unit that has no price counts as 1 gold."""

    def price(name: str) -> float:
        return sum(match.teams[team - 1].fielded.get(name, 0) for team in teams) * (value_of(rules, name) or 1)

    return price(unit) / (math.fsum(map(price, units)) or 1)
