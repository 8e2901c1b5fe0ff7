"""One set-up, to be played under several sets of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...engine.errors import InputError
from ...game import MatchSpec, Rulebook
from .duel import SCENARIO, buy_bands
from .series import Series


@dataclass(frozen=True)
class Fixture:
    """A contest under one set of rules."""

    rules: Rulebook
    first: MatchSpec
    entrants: list[str]
    """Generals, or the units of a duel."""
    round_size: int
    stakes: list[float]
    """In a duel, each entrant's price for one unit, as a share of the budget."""

    @property
    def is_mirror(self) -> bool:
        return self.round_size == 1

    def series(self, matches: int, played: int = 0) -> Series:
        """The matches that follow those played, which must be whole rounds."""
        if played + matches <= self.round_size:
            raise InputError(f"an interval takes more than one seed, so play at least {2 * self.round_size} matches")
        return Series(replace(self.first, seed=self.first.seed + played // self.round_size), matches)


@dataclass(frozen=True)
class Contest:
    """A scenario, or a duel. The bands of a duel are bought anew under each set of rules, since prices may change."""

    first: MatchSpec
    duel: Sequence[str] = ()
    budget: float = 0

    def under(self, rules: Rulebook) -> Fixture:
        bands = buy_bands(rules, self.duel, self.budget)
        first = self.first
        if bands:
            first = replace(first, scenario=SCENARIO, armies=[{band.unit: band.count} for band in bands])
        with first.start(rules) as match:
            generals = match.stage.generals
        if not bands:
            first = replace(first, generals=generals)
        stakes = [band.cost / self.budget for band in bands]
        return Fixture(rules, first, list(self.duel or generals), Series(first, 1).round_size, stakes)
