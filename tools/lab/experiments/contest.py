"""One set-up, to be played under several sets of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....engine.errors import InputError
from ....game import MatchSpec, Rulebook
from .armies import DUEL, Band, armies_for, buy_bands
from .series import Series, entrant_names, mirror_of, seatings, with_entrants


@dataclass(frozen=True)
class Fixture:
    """A contest under one set of rules."""

    rules: Rulebook
    first: MatchSpec
    entrants: list[str]
    """Generals, as `entrant_names` gives them, or the units of a duel."""
    round_size: int
    bands: Sequence[Band] = ()
    """Empty, unless it is a duel."""

    @property
    def is_mirror(self) -> bool:
        return self.round_size == 1

    def series(self, matches: int, played: int = 0) -> Series:
        """The matches that follow those played, which must be whole rounds."""
        if played + matches <= self.round_size:
            raise InputError(f"an interval takes more than one seed, so play at least {2 * self.round_size} matches")
        first = replace(self.first, seed=self.first.seed + played // self.round_size)
        return Series(first, matches, self.bands, self.round_size)

    def mirrors(self) -> list["Fixture"]:
        """Each entrant against itself, in which only the sides differ."""
        teams, places = len(self.entrants), {name: place for place, name in enumerate(self.entrants)}
        return [
            Fixture(self.rules, mirror_of(self.first, place), [name] * teams, 1, [*self.bands[place : place + 1]] * 2)
            for name, place in places.items()
        ]


@dataclass(frozen=True)
class Contest:
    """A scenario, or a duel. The bands of a duel are bought anew under each set of rules, since prices may change."""

    first: MatchSpec
    duel: Sequence[str] = ()
    budget: float = 0

    def under(self, rules: Rulebook) -> Fixture:
        if not self.duel:
            first = with_entrants(rules, self.first)
            return Fixture(rules, first, entrant_names(first), seatings(first))
        bands = buy_bands(rules, self.duel, self.budget)
        first = replace(self.first, scenario=DUEL, armies=armies_for(bands, self.first.seed))
        first.start(rules).close()  # refuses what cannot be played
        return Fixture(rules, first, list(self.duel), seatings(first), bands)
