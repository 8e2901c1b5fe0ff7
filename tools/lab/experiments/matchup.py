"""Who plays whom and where: as it was asked for, and as it comes out under one set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....engine.errors import InputError
from ....engine.words import listed
from ....game import MatchSpec, Rulebook
from .armies import DUEL, Band, armies_for, buy_bands
from .entrants import side_notes, with_entrants, with_equal_sides
from .series import Series, entrant_names, entrant_traits, round_size_of, seated


@dataclass(frozen=True)
class Matchup:
    """A `MatchupSpec` under one set of rules."""

    rules: Rulebook
    first: MatchSpec
    entrants: list[str]
    """Generals, as `entrant_names` gives them, or the units of a duel."""
    bands: Sequence[Band] = ()
    """Empty, unless it is a duel."""
    notes: Sequence[str] = ()
    """On what the scenario gives one side and not another."""

    @property
    def round_size(self) -> int:
        return round_size_of(self.entrants)

    @property
    def is_mirror(self) -> bool:
        return self.round_size == 1

    def series(self, matches: int, played: int = 0) -> Series:
        """The matches that follow those played, which must be whole rounds."""
        first = replace(self.first, seed=self.first.seed + played // self.round_size)
        return Series(first, matches, self.bands, self.entrants)

    def mirrors(self) -> list["Matchup"]:
        """Each entrant against itself, in which only the sides differ."""
        teams, places = len(self.entrants), {name: place for place, name in enumerate(self.entrants)}
        return [
            Matchup(
                self.rules, seated(self.first, [place] * teams), [name] * teams, [*self.bands[place : place + 1]] * 2
            )
            for name, place in places.items()
        ]


@dataclass(frozen=True)
class MatchupSpec:
    """A scenario, or a duel. The bands of a duel are bought anew under each set of rules, since prices may change."""

    first: MatchSpec
    duel: Sequence[str] = ()
    budget: float = 0

    def under(self, rules: Rulebook) -> Matchup:
        if not self.duel:
            first = with_entrants(rules, self.first)
            return Matchup(rules, first, entrant_names(first), notes=side_notes(rules, first))
        bands = buy_bands(rules, self.duel, self.budget)
        first = replace(self.first, scenario=DUEL, armies=armies_for(bands, self.first.seed))
        first, notes = with_equal_sides(rules, first)
        return Matchup(rules, first, list(self.duel), bands, notes)


def paired(base: Matchup, mod: Matchup) -> tuple[Matchup, Matchup]:
    """The two with the same names and seatings, also where the mod changes an entrant's handicap or army."""
    if base.bands:
        return base, mod
    if base.first.generals != mod.first.generals:
        seatings = f"{listed(base.entrants)} to {listed(mod.entrants)}"
        raise InputError(f"the mod changes who plays, from {seatings}; name the same for both with --generals")
    names = list(base.entrants)
    traits = zip(base.first.generals or (), entrant_traits(base.first), entrant_traits(mod.first), strict=True)
    for place, (general, before, after) in enumerate(traits):
        if before != after:
            cases = [f"{own} {when} the mod" for own, when in ((before, "without"), (after, "with")) if own]
            names[place] = f"{general} ({'; '.join(cases)})"
    return replace(base, entrants=names), replace(mod, entrants=names)
