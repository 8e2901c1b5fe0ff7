"""Who plays whom for a goal, under one set of rules. A goal such as `ban = "*"` has several pairings."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

from ....engine.errors import InputError, check_known
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.model.prices import family_of
from ....game.systems.catalog import on_offer
from ..experiments.armies import buy_bands
from ..experiments.bans import ban_matchup
from ..experiments.entrants import with_equal_sides
from ..experiments.matchup import Matchup, MatchupSpec
from ..metagame.mixed_armies import Budget, MixedArmy
from ..metagame.strategies import Strategy, factions_in_play, simple_strategies, strategy_matchup, strongest_general
from .goals import EACH, Goal, Kind, StrategyRule

BAN_PATTERNS = EACH, f"units.{EACH}", f"buildings.{EACH}", f"upgrades.{EACH}"
MOST_PAIRINGS = 200
"""Of one goal."""


@dataclass(frozen=True)
class Pairing:
    goal: Goal
    title: str
    at: Callable[[int], Matchup]
    """The round with a seed. From one to the next, armies may be rounded differently."""
    seed: int
    """The first."""

    @classmethod
    def of(cls, goal: Goal, title: str, matchup: Matchup) -> Self:
        def at(seed: int) -> Matchup:
            return replace(matchup, first=replace(matchup.first, seed=seed))

        return cls(goal, title, at, matchup.first.seed)

    @cached_property
    def matchup(self) -> Matchup:
        """The first round."""
        return self.at(self.seed)

    def mirrors(self) -> list["Pairing"]:
        """Each member on every team, so that only the sides differ."""
        places = range(len(self.matchup.mirrors()))
        return [replace(self, at=lambda seed, place=place: self.at(seed).mirrors()[place]) for place in places]


def pairings_of(goal: Goal, rules: Rulebook, seed: int) -> list[Pairing]:
    first = first_match(goal, rules, seed)
    match goal.kind:
        case Kind.ARMIES:
            return [_fight(goal, rules, first)]
        case Kind.BAN:
            return list(_bans(goal, rules, first))
        case Kind.STRATEGIES:
            (one, own), (other, rival) = named_strategies(goal, rules, first)
            matchup = strategy_matchup(rules, first, own, rival)
            if not matchup.is_mirror:
                matchup = _renamed(matchup, {str(own): one, str(rival): other} if one != other else {})
            return [Pairing.of(goal, goal.name or f"{goal.title}, {one} against {other}", matchup)]
        case Kind.FACTIONS:
            return list(_faction_pairs(goal, rules, first))
        case _:
            return [Pairing.of(goal, goal.title, MatchupSpec(first, goal.duel or (), goal.budget).under(rules))]


def first_match(goal: Goal, rules: Rulebook, seed: int) -> MatchSpec:
    """With every faction that the rules have, if the goal asks for each."""
    if goal.factions != [EACH]:
        return goal.first_match(seed, goal.factions)
    if len(factions := [*rules.for_scenario(goal.played_scenario).factions]) < 2:
        raise InputError(f'"{EACH}" takes two factions or more, and these rules have {len(factions)}')
    return goal.first_match(seed, factions)


def named_strategies(goal: Goal, rules: Rulebook, first: MatchSpec) -> list[tuple[str, Strategy]]:
    """The goal's own, each with its label."""
    general = strongest_general(rules, first.scenario, goal.general)
    simple = simple_strategies(rules, first, general)

    def named(rule: StrategyRule) -> tuple[str, Strategy]:
        if rule.like is not None:
            check_known("strategy", rule.like, simple)
        start = Strategy(general) if rule.like is None else simple[rule.like]
        changes = rule.model_dump(include={"faction", "attack_size", "attack_odds"}, exclude_none=True)
        strategy = replace(start, buy={**start.buy, **rule.buy}, **changes)
        return rule.name or (rule.like if rule.like and strategy == start else str(strategy)), strategy

    return list(map(named, goal.strategies or ()))


def named_armies(goal: Goal, rules: Rulebook) -> list[MixedArmy]:
    """The goal's own. At a budget, they are bought anew under each set of rules, since prices may change."""
    armies = [{unit: amount for unit, amount in army.items() if amount} for army in goal.armies or ()]
    if not all(armies):
        raise InputError("an army needs some units, as in { infantry = 6, archer = 4 }")
    if not goal.has_budget:
        if any(count % 1 for army in armies for count in army.values()):
            raise InputError("a count must be a whole number; for shares, add a budget, as in budget = 2000")
        return [MixedArmy(tuple((unit, int(n)) for unit, n in sorted(army.items())), is_exact=True) for army in armies]
    buy_bands(rules, [unit for army in armies for unit in army], goal.budget)  # refuses what cannot be bought
    return list(map(Budget(rules.for_scenario(goal.played_scenario), goal.budget).army, armies))


def _fight(goal: Goal, rules: Rulebook, first: MatchSpec) -> Pairing:
    (one, other), budget = named_armies(goal, rules), Budget(rules.for_scenario(first.scenario), goal.budget)
    first, notes = with_equal_sides(rules, replace(first, armies=[one.counts, other.counts]))
    names = [" + ".join(f"{count:,} {unit}" for unit, count in army.troops) for army in (one, other)]

    def at(seed: int) -> Matchup:
        return Matchup(rules, replace(first, seed=seed, armies=budget.fielded(one, other, seed)), names, notes=notes)

    written = (" + ".join(f"{amount:,.10g} {unit}" for unit, amount in army.items()) for army in goal.armies or ())
    return Pairing(goal, goal.name or f"{goal.title}, {' against '.join(written)}", at, first.seed)


def _bans(goal: Goal, rules: Rulebook, first: MatchSpec) -> Iterator[Pairing]:
    """For each faction in play, each good that it can buy and the goal names."""
    known, factions, asked = rules.for_scenario(first.scenario), factions_in_play(rules, first), goal.ban or []
    general = strongest_general(rules, first.scenario, goal.general)
    bans = [
        (good, faction)
        for faction in factions
        for good in on_offer(known, faction)
        if {good, EACH, f"{family_of(known, good)}.{EACH}"} & set(asked) and good not in goal.left_out
    ]
    for name in set(asked) - {*BAN_PATTERNS, *goal.left_out, *(good for good, _ in bans)}:
        raise InputError(f"nobody in {first.scenario} can buy {name}, so a ban on it would change nothing")
    if not bans:
        raise InputError(f"nothing that is on offer in {first.scenario} is left to ban")
    _check_number(len(bans))
    for good, faction in bans:
        own = [faction or NO_FACTION] if any(factions) or first.factions else None
        matchup = ban_matchup(rules, replace(first, generals=[general] * 2, factions=own and [*own]), good)
        who = faction if faction and len(factions) > 1 else general
        title = f"{goal.title}, ban of {good}" + f" for {who}" * (len(factions) > 1)
        yield Pairing.of(goal, title, replace(matchup, members=[f"{who} without {good}", who]))


def _faction_pairs(goal: Goal, rules: Rulebook, first: MatchSpec) -> Iterator[Pairing]:
    general, pairs = strongest_general(rules, first.scenario, goal.general), [*combinations(first.factions or (), 2)]
    _check_number(len(pairs))
    for pair in pairs:
        strategies = [Strategy(general, faction) for faction in pair]
        matchup = strategy_matchup(rules, first, *strategies)
        names = {str(strategy): str(strategy.faction) for strategy in strategies}
        yield Pairing.of(goal, f"{goal.title}, {pair[0]} against {pair[1]}", _renamed(matchup, names))


def _renamed(matchup: Matchup, names: Mapping[str, str]) -> Matchup:
    return replace(matchup, members=[names.get(member, member) for member in matchup.members])


def _check_number(pairings: int) -> None:
    if pairings > MOST_PAIRINGS:
        raise InputError(f"this makes {pairings:,} pairings, past the limit of {MOST_PAIRINGS}; name fewer")
