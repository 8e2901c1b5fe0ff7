"""The strategies, factions or armies of a goal, of which each plays each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ....engine.errors import InputError, check_known
from ....game import MatchSpec, Rulebook
from ..experiments.armies import buy_bands
from ..metagame.mixed_armies import Budget, MixedArmy
from ..metagame.strategies import Strategy, simple_strategies, strongest_general
from .goals import EACH, Goal, Kind


class Rival(NamedTuple):
    label: str
    choice: Strategy | MixedArmy


def rivals_of(goal: Goal, rules: Rulebook, first: MatchSpec) -> list[Rival]:
    if goal.kind is Kind.ARMIES:
        labels = (" + ".join(f"{amount:,.10g} {unit}" for unit, amount in army.items()) for army in goal.armies or ())
        return list(map(Rival, labels, _armies(goal, rules)))
    general = strongest_general(rules, first.scenario, goal.general)
    if goal.kind is Kind.FACTIONS:
        return [Rival(str(faction), Strategy(general, faction)) for faction in first.factions or ()]
    if len(rivals := list(_strategies(goal, simple_strategies(rules, first, general), general))) < 2:
        raise InputError(f'it takes two strategies or more, or "{EACH}" for all of the simple ones')
    return rivals


def _strategies(goal: Goal, simple: dict[str, Strategy], general: str) -> Iterator[Rival]:
    for rule in goal.strategies or ():
        if rule.like is not None:
            check_known("strategy", rule.like, [*simple, EACH])
        changes = rule.model_dump(include={"faction", "attack_size", "attack_odds"}, exclude_none=True)
        for label in (
            [name for name, one in simple.items() if one.general == general] if rule.like == EACH else [rule.like]
        ):
            start = Strategy(general) if label is None else simple[label]
            strategy = replace(start, buy={**start.buy, **rule.buy}, **changes)
            yield Rival(rule.name or (label if label and strategy == start else str(strategy)), strategy)


def _armies(goal: Goal, rules: Rulebook) -> list[MixedArmy]:
    """At a budget, they are bought anew under each set of rules, since prices may change."""
    armies = [{unit: amount for unit, amount in army.items() if amount} for army in goal.armies or ()]
    if not all(armies):
        raise InputError("an army needs some units, as in { infantry = 6, archer = 4 }")
    if not goal.has_budget:
        if any(count % 1 for army in armies for count in army.values()):
            raise InputError("a count must be a whole number; for shares, add a budget, as in budget = 2000")
        return [MixedArmy(tuple((unit, int(n)) for unit, n in sorted(army.items())), is_exact=True) for army in armies]
    buy_bands(rules, [unit for army in armies for unit in army], goal.budget)  # refuses what cannot be bought
    return list(map(Budget(rules.for_scenario(goal.played_scenario), goal.budget).army, armies))
