"""A strategy is a general with a faction, purchase weights and timing."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ....engine.errors import check_known
from ....engine.words import counted, listed
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.systems.catalog import on_offer
from ..experiments.entrants import are_two_equal, two_sides, with_equal_sides
from ..experiments.matchup import Matchup

_CHAMPION = "champion"
_RUSH, _TURTLE = 0.3, 3.0  # times the army with which the general usually attacks


@dataclass(frozen=True)
class Strategy:
    """What is None or left out stays as the general and the scenario have it."""

    general: str
    faction: str | None = None
    buy: Mapping[str, float] = field(default_factory=dict, hash=False)
    """Factors on the general's judgment of units, buildings and upgrades. 0 is never."""
    attack_size: int | None = None
    """The fewest units with which it sets out for the enemy castle."""
    attack_odds: float | None = None
    """Once it has that many, and over this many for each defender, it soon attacks with all that it has."""

    @property
    def table(self) -> dict[str, Any]:
        """Its general, as a table for `generals`. Timing is set by `tactics`, which every brain shares."""
        timing = {"least_attack": self.attack_size, "won_odds": self.attack_odds}
        tactics = {key: value for key, value in timing.items() if value is not None}
        changes = {"buy": dict(sorted(self.buy.items())), "tactics": tactics}
        return {"extends": self.general} | {key: values for key, values in changes.items() if values}

    @property
    def is_plain(self) -> bool:
        """Whether its general is one that the rules already have."""
        return self.table.keys() == {"extends"}

    @property
    def name(self) -> str:
        """Its general's. It follows from the table alone, so stored matches are found again."""
        return self.general if self.is_plain else _name_of(self.table)

    def __str__(self) -> str:
        """
        >>> str(Strategy("fsm", "north", {"archer": 4, "tower": 0}, attack_size=5, attack_odds=0))
        'fsm of north: archer x4; no tower; attacks with 5 units at any odds'
        """
        who = f"{self.general} of {self.faction}" if self.faction else self.general
        return ": ".join(filter(None, [who, self.changes]))

    @property
    def changes(self) -> str:
        """What sets it apart from its general, in words."""
        weights = sorted(self.buy.items(), key=lambda entry: (-entry[1], entry[0]))
        size = "" if self.attack_size is None else f" with {counted(self.attack_size, 'unit')}"
        odds = {None: "", 0: " at any odds"}.get(self.attack_odds, f" at {self.attack_odds or 0:g} to 1")
        banned = listed([name for name, weight in weights if not weight], last=" or ")
        parts = [
            ", ".join(f"{name} x{weight:g}" for name, weight in weights if weight),
            banned and f"no {banned}",
            (size or odds) and f"attacks{size}{odds}",
        ]
        return "; ".join(filter(None, parts))


def general_in_words(name: str, table: Mapping[str, Any]) -> str:
    """What the name of a strategy's general stands for, given its `table`. Any other name stays.

    >>> rush = Strategy("fsm", attack_size=3)
    >>> general_in_words(rush.name, rush.table), general_in_words("mine", rush.table)
    ('fsm [attacks with 3 units]', 'mine')
    """
    if "extends" not in table or name != _name_of(table):
        return name
    tactics = table.get("tactics", {})
    one = Strategy(table["extends"], None, table.get("buy", {}), tactics.get("least_attack"), tactics.get("won_odds"))
    orders = [f"buys {row['count']} {row['buy']} once {row['when']}" for row in table.get("build_order", {}).values()]
    return f"{one.general} [{'; '.join(filter(None, [one.changes, *orders]))}]"


def _name_of(table: Mapping[str, Any]) -> str:
    return f"{table['extends']}-{hashlib.sha256(repr(table).encode()).hexdigest()[:6]}"


def strongest_general(rules: Rulebook, scenario: str, named: str | None = None) -> str:
    """The one that is named, or else the champion, or else the scenario's first."""
    rules = rules.for_scenario(scenario)
    if named is not None:
        check_known("general", named, rules.generals)
    return named or (_CHAMPION if _CHAMPION in rules.generals else rules.scenarios[scenario].generals[0])


def factions_in_play(rules: Rulebook, first: MatchSpec) -> list[str | None]:
    """Those that `first` names, or else the scenario's, each once. Teams without one count as None."""
    known = rules.for_scenario(first.scenario)
    named = first.factions or known.scenarios[first.scenario].factions or [None]
    anyone = replace(first, alliances=None)
    return list(dict.fromkeys(replace(anyone, factions=[name]).lineup(rules).factions[0] for name in named))


def soldiers_on_offer(rules: Rulebook, faction: str | None) -> list[str]:
    """The units other than workers that a faction may buy, under one scenario's rules."""
    return [name for name in on_offer(rules, faction) if name in rules.units and not rules.units[name].is_worker]


def simple_strategies(rules: Rulebook, first: MatchSpec, general: str) -> dict[str, Strategy]:
    """By a short label, for each faction: `general`, its one-unit armies, a rush, a turtle, and the other generals."""
    known, factions = rules.for_scenario(first.scenario), factions_in_play(rules, first)
    usual_size, found = max(known.generals[general].tactics.least_attack, 1), {}
    for faction in factions:
        plain, soldiers = Strategy(general, faction), soldiers_on_offer(known, faction)
        own = {general: plain}
        for unit in soldiers if len(soldiers) > 1 else ():
            if known.units[unit].limit is None:
                wanted = {} if known.generals[general].buy.get(unit, 1) else {unit: 1.0}
                own[f"only {unit}"] = replace(plain, buy={name: 0.0 for name in soldiers if name != unit} | wanted)
        own["early rush"] = replace(plain, attack_size=max(round(_RUSH * usual_size), 1), attack_odds=0.0)
        own["late attack"] = replace(plain, attack_size=round(_TURTLE * usual_size))
        own |= {name: Strategy(name, faction) for name in known.generals}
        found |= {f"{label} ({faction})" if len(factions) > 1 else label: one for label, one in own.items()}
    return found


def strategy_matchup(rules: Rulebook, first: MatchSpec, one: Strategy, other: Strategy) -> Matchup:
    """The rules with just these two added, and their matches, in which `one` is entrant 0.

    `first` gives the scenario, map and first seed. If it has two equal alliances, each strategy leads one of them.
    Otherwise two teams play. A strategy with no faction takes those of the first side.
    """
    alliances = _alliances(rules, first)
    sides = two_sides(alliances)
    of_side = [iter(factions_of(rules, first, each)) for each in (one, other)]
    leaders, factions = [(one, other)[side] for side in sides], [next(of_side[side]) for side in sides]
    first = replace(first, generals=[leader.name for leader in leaders], factions=[None], alliances=alliances)
    rules = with_generals(rules, (one, other))
    first, notes = with_equal_sides(rules, first)  # of handicaps, since the factions are the strategies' own
    has_factions = any(factions) or rules.for_scenario(first.scenario).scenarios[first.scenario].factions
    first = replace(first, factions=factions if has_factions else None)
    return Matchup(rules, first, [str(leader) for leader in leaders], notes=notes)


def with_generals(rules: Rulebook, strategies: Iterable[Strategy]) -> Rulebook:
    """The rules, with a general for each under its `name`."""
    tables = {each.name: each.table for each in strategies if not each.is_plain}
    return rules.amended("strategies", {"generals": dict(sorted(tables.items()))}) if tables else rules


def factions_of(rules: Rulebook, first: MatchSpec, strategy: Strategy) -> list[str | None]:
    """Of each team that it leads: its own faction, or else those that `first` gives the first side."""
    teams = [team for team, side in enumerate(two_sides(_alliances(rules, first))) if not side]
    usual = first.factions or rules.for_scenario(first.scenario).scenarios[first.scenario].factions or [None]
    names = [strategy.faction or usual[team % len(usual)] for team in teams]
    return [None if name == NO_FACTION else name for name in names]


def _alliances(rules: Rulebook, first: MatchSpec) -> list[list[int]] | None:
    """Those asked for, or else the scenario's if they are two of one size. None if it has none anyway."""
    if first.alliances is not None:
        return first.alliances
    usual = replace(first, generals=None, factions=None).lineup(rules).alliances
    return (usual if are_two_equal(usual) else []) if usual else None
