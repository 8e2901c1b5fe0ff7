"""Who plays whom and where: as it was asked for, and as it comes out under one set of rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ....engine.errors import InputError
from ....engine.words import listed
from ....game import MatchSpec, Rulebook
from .armies import DUEL, Band, armies_for, buy_bands
from .entrants import side_notes, with_entrants, with_equal_sides
from .seating import Seating, member_names, member_traits, seated
from .series import Series


@dataclass(frozen=True)
class Matchup:
    """A `MatchupSpec` under one set of rules."""

    rules: Rulebook
    first: MatchSpec
    members: list[str]
    """Generals, as `member_names` gives them, or the units of a duel."""
    bands: Sequence[Band] = ()
    """Empty, unless it is a duel."""
    notes: Sequence[str] = ()
    """On what the scenario gives one side and not another."""

    @cached_property
    def seating(self) -> Seating:
        return Seating.of(self.first, self.members)

    @property
    def entrants(self) -> list[str]:
        return self.seating.entrants

    @property
    def round_size(self) -> int:
        return self.seating.round_size

    @property
    def is_mirror(self) -> bool:
        return self.seating.is_mirror

    def series(self, matches: int, played: int = 0) -> Series:
        """The matches that follow those played, which must be whole rounds."""
        first = replace(self.first, seed=self.first.seed + played // self.round_size)
        return Series(first, matches, self.bands, self.members)

    def replay(self, number: int) -> str:
        """The command that shows one of its matches, counted from 0."""
        return self.series(number + 1).replay(self.rules, number)

    def mirrors(self) -> list["Matchup"]:
        """Each member on every team, so that only the sides differ."""
        teams, places = len(self.members), {name: place for place, name in enumerate(self.members)}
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
            return Matchup(rules, first, member_names(first), notes=side_notes(rules, first))
        bands = buy_bands(rules, self.duel, self.budget)
        first = replace(self.first, scenario=DUEL, armies=armies_for(bands, self.first.seed))
        first, notes = with_equal_sides(rules, first)
        return Matchup(rules, first, list(self.duel), bands, notes)


def paired(base: Matchup, mod: Matchup) -> tuple[Matchup, Matchup]:
    """The two with the same names and seatings, also where the mod changes a member's faction, handicap or army."""
    if base.bands:
        return base, mod
    if base.first.generals != mod.first.generals:
        seatings = f"{listed(base.members)} to {listed(mod.members)}"
        raise InputError(f"the mod changes who plays, from {seatings}; name the same for both with --generals")
    if base.seating.sides != mod.seating.sides:
        raise InputError("the mod changes who is allied with whom; name the same for both with --alliances")
    names = list(base.members)
    traits = zip(base.first.generals or (), member_traits(base.first), member_traits(mod.first), strict=True)
    for place, (general, before, after) in enumerate(traits):
        if before != after:
            cases = [f"{own} {when} the mod" for own, when in ((before, "without"), (after, "with")) if own]
            names[place] = f"{general} ({'; '.join(cases)})"
    return replace(base, members=names), replace(mod, members=names)
