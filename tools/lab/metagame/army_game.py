"""Fights between mixed armies at a budget, and the ways in which a search may change one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ....engine.errors import InputError, check_known
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.model.prices import value_of
from ..experiments.armies import DUEL
from ..experiments.entrants import with_equal_sides
from ..experiments.matchup import Matchup
from .mixed_armies import Budget, MixedArmy
from .scoreboard import Game
from .strategies import factions_in_play, soldiers_on_offer

LARGEST_ARMY = 1_000
"""In one army. A search plays thousands of fights."""

_LARGEST_CHANGE = 0.6  # of a unit's share of the budget


class ArmyGame(Game[MixedArmy]):
    """Each army is of one faction's soldiers: of any faction that `first` names, or else that the rules have."""

    def __init__(self, rules: Rulebook, first: MatchSpec, gold: float) -> None:
        known = rules.for_scenario(DUEL)
        self.rules, self.first, self.budget = rules, replace(first, scenario=DUEL, factions=None), Budget(known, gold)
        if not gold > 0:
            raise InputError(f"a budget must be more than 0 gold, not {gold:g}")
        factions = factions_in_play(rules, replace(self.first, factions=first.factions or [*known.factions]))
        offers = {faction: soldiers_on_offer(known, faction) for faction in factions}
        offered = list(dict.fromkeys(unit for units in offers.values() for unit in units))
        self.left_out = [unit for unit in offered if value_of(known, unit) > gold or known.units[unit].limit == 0]
        """The units of which the budget or the limit allows none."""
        offers = {faction: [unit for unit in units if unit not in self.left_out] for faction, units in offers.items()}
        self._offers = {faction: units for faction, units in offers.items() if units}
        if not self._offers:
            raise InputError(f"a budget of {gold:,.10g} gold buys no soldier")
        for unit in offered:
            if min(gold / value_of(known, unit), known.units[unit].limit or LARGEST_ARMY + 1) > LARGEST_ARMY:
                raise InputError(f"a budget of {gold:,.10g} gold buys more {unit} than the limit of {LARGEST_ARMY:,}")

    def simple(self) -> dict[str, MixedArmy]:
        """For each faction, equal gold in each of its units, and then each unit alone that has no `limit`."""
        evens = {
            f"even mix ({faction or NO_FACTION})" if len(self._offers) > 1 else "even mix": dict.fromkeys(units, 1.0)
            for faction, units in self._offers.items()
            if len(units) > 1
        }
        singles = {
            f"only {unit}": {unit: 1.0}
            for units in self._offers.values()
            for unit in units
            if self.budget.rules.units[unit].limit is None or len(units) == 1
        }
        return {label: self.budget.army(shares) for label, shares in (evens | singles).items()}

    def factions_of(self, army: MixedArmy) -> list[str | None]:
        """Those that could field it."""
        return [faction for faction, units in self._offers.items() if army.counts.keys() <= set(units)]

    def matchup(self, one: MixedArmy, other: MixedArmy, seed: int) -> Matchup:
        first, notes = self._field
        first = replace(first, seed=seed, armies=self.budget.fielded(one, other, seed))
        return Matchup(self.rules, first, ["one", "other"], notes=notes)

    def traits(self, strategy: MixedArmy) -> list[str]:
        return list(dict.fromkeys(unit for faction in self.factions_of(strategy) for unit in self._offers[faction]))

    def varied(self, strategy: MixedArmy, changes: Mapping[str, float]) -> MixedArmy:
        """If no one faction has all the units that come of it, those of the faction that has the most are kept."""
        budget = self.budget
        shares = {unit: budget.price({unit: count}) / budget.gold for unit, count in strategy.troops}
        shares |= {unit: max(shares.get(unit, 0) + _LARGEST_CHANGE * change, 0) for unit, change in changes.items()}
        choices = ({unit: shares.get(unit, 0) for unit in units} for units in self._offers.values())
        shares = max(choices, key=lambda own: sum(own.values()))
        return budget.army(shares) if any(shares.values()) else strategy

    @cached_property
    def _field(self) -> tuple[MatchSpec, list[str]]:
        armies = [next(iter(self.simple().values())).counts] * 2
        return with_equal_sides(self.rules, replace(self.first, armies=armies))


def given_army(rules: Rulebook, counts: Mapping[str, int]) -> MixedArmy:
    """An army that fights exactly as it is written."""
    for unit in counts:
        check_known("unit", unit, rules.for_scenario(DUEL).units)
    if not 0 < (size := sum(counts.values())) <= LARGEST_ARMY:
        raise InputError(f"an army to fight against must have from 1 to {LARGEST_ARMY:,} units, not {size:,}")
    return MixedArmy(tuple((unit, count) for unit, count in counts.items() if count), is_exact=True)
