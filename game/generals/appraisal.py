"""Generals judge units by their stats, so they can use those of a mod."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from statistics import fmean, median
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import Field

from ...engine.ecs import Array
from ...engine.rules import Rule
from ..model.kinds import KindRule
from ..model.prices import GOLD, by_resource, value_of
from ..model.quantities import MOST_FACTOR, Factor, Share
from ..model.rules import GameRules, once_per_rulebook
from ..systems.stat_variants import stat_changes
from ..systems.status_rules import flattened
from ..systems.versus import aim_of, aims, kind_victims
from ..systems.weapon_rules import weapon_entries, weapons_of

_TINY = 1e-12
_BEST_EDGE = 0.995  # a unit that loses nobody counts as ten times as strong

_Gain: TypeAlias = Annotated[float, Field(ge=-10, le=10)]


class AppraisalRule(Rule):
    """What generals assume when they judge a unit by its stats."""

    crowding: Share = Field(description="How tightly a general expects enemies to stand, when it judges splash.")
    patients: Factor = Field(description="How many wounded friends it expects each aura to serve.")
    gains: dict[str, _Gain | dict[str, _Gain]] = Field(
        description="When it judges an upgrade: the share by which a fighter is stronger for each share by which "
        "one of its numbers is higher. `defense` and `resist` count as the `health` that they save."
    )


@once_per_rulebook
def matchups(rules: GameRules) -> Array:
    """Estimate equal-cost fights by Lanchester's square law, after the longer range has shot during the approach."""
    units, least_damage, rule = list(rules.units.values()), rules.rules.combat.least_damage, rules.rules.appraisal

    def column(values: Sequence[float]) -> Array:
        return np.array(values, float).reshape(-1, 1)

    values = [value_of(rules, name) for name in rules.units]
    highest = max(values) or 1
    per_gold = column([1 / (value or highest) for value in values])
    health, speed = column([unit.health for unit in units]), column([unit.speed for unit in units])
    rate, reach = _firepower(rules)
    # What an aura gives to friends is worth as much as what a weapon takes from enemies.
    rate = rate + rule.patients * column([unit.aura.heal if unit.aura else 0 for unit in units])
    regeneration = column([unit.regeneration.rate if unit.regeneration else 0 for unit in units])
    rate = np.maximum(rate - regeneration.T, rate * least_damage)
    approach = np.maximum(reach - reach.T, 0) / speed.T
    # [a, b]: how many of a are left when they are in range of b.
    left = np.maximum(per_gold - (per_gold * rate * approach).T / health, 0)
    strength = left * left * rate * health
    surplus = (strength - strength.T) / np.maximum(np.maximum(strength, strength.T), _TINY)
    return np.sign(surplus) * np.sqrt(np.abs(surplus))


def _firepower(rules: GameRules) -> tuple[Array, Array]:
    """[unit, victim]: the damage a second of all its weapons, and the longest range of those that can hit."""
    numbers, combat = {name: number for number, name in enumerate(rules.units)}, rules.rules.combat
    defense, width = np.array([(unit.defense, 2 * unit.radius) for unit in rules.units.values()], float).T
    rate, reach = np.zeros((2, len(numbers), len(numbers)))
    for kind, _, weapon in weapon_entries(rules):
        if weapon and kind in numbers:
            against = kind_victims(rules)[: len(numbers), aims(rules)[aim_of(weapon)]]
            damage = against["bonus"] * weapon.damage * against["can_hit"]
            damage = np.maximum(damage - defense, damage * combat.least_damage) * against["resist"]
            # Splash fades to nothing at its edge, and in a tight crowd each unit has a square as wide as itself.
            victims = 1 + rules.rules.appraisal.crowding * math.pi / 3 * (weapon.splash / width) ** 2
            rate[numbers[kind]] += damage / weapon.reload * victims
            reach[numbers[kind]] = np.maximum(reach[numbers[kind]], weapon.range * against["can_hit"])
    return rate, reach


def strength_for(edge: float) -> float:
    """What a unit is worth for its gold, beside enemies against whom it has this edge."""
    left = math.sqrt(1 - min(edge * edge, _BEST_EDGE * _BEST_EDGE))
    return 1 / left if edge > 0 else left


def fighting_value(rules: GameRules, name: str) -> float:
    """A unit's price. For a building, that of the soldiers who would be its match."""
    return _fighting_values(rules)[name]


@once_per_rulebook
def _fighting_values(rules: GameRules) -> dict[str, float]:
    def power(kind: KindRule) -> float:
        return math.sqrt((kind.health or 0) * math.fsum(one.damage / one.reload for one in weapons_of(kind).values()))

    prices = [
        value / power(unit) for name, unit in rules.units.items() if (value := value_of(rules, name)) and power(unit)
    ]
    usual = median(prices or [0])
    return {
        name: (name in rules.units and value_of(rules, name)) or power(kind) * usual
        for name, kind in rules.kinds.items()
    }


def status_gain(rules: GameRules, status: str, name: str) -> float:
    """The share by which a status makes a kind stronger, as far as its numbers tell."""
    gains, kind, gain = dict(flattened(rules.rules.appraisal.gains)), rules.kinds[name], 0.0
    for key, change in stat_changes([(rules.statuses[status], 1)]).items():
        if key == ("defense",):
            blow, least = _usual_blow(rules), rules.rules.combat.least_damage
            before, after = (
                max(blow - one, blow * least, _TINY) for one in (kind.defense, change.of(kind.defense, 0, math.inf))
            )
            key, ratio = ("health",), before / after
        elif key[0] == "resist":
            before = kind.resist.get(str(key[1]), 1.0)
            saved = _share_of_type(rules, str(key[1])) * (before - change.of(before, 0, math.inf))
            key, ratio = ("health",), 1 / max(1 - saved, _TINY)
        else:
            before = reduce(_part, key, kind)
            ratio = change.of(before, _TINY, math.inf) / before if before else 1.0
        weight = gains.get(("weapon", key[-1]) if key[0] == "weapons" else key, 0.0)
        gain += 2 * abs(weight) * (math.sqrt(min(ratio if weight > 0 else 1 / max(ratio, _TINY), MOST_FACTOR)) - 1)
    return gain if kind.weapon else 0.0


def _part(table: Any, name: str | int) -> Any:
    return table.get(name) if isinstance(table, dict) else getattr(table, str(name), None)


@once_per_rulebook
def _usual_blow(rules: GameRules) -> float:
    return fmean([unit.weapon.damage for unit in rules.units.values() if unit.weapon] or [0])


def _share_of_type(rules: GameRules, damage_type: str) -> float:
    return fmean([unit.weapon.type == damage_type for unit in rules.units.values() if unit.weapon] or [0])


def status_rates(rules: GameRules, status: str, name: str) -> dict[str, float]:
    """What a status adds to a kind's income each second, less what it adds to its upkeep."""
    rates = defaultdict[str, float](float)
    for key, change in stat_changes([(rules.statuses[status], 1)]).items():
        if sign := {"income": 1, "upkeep": -1}.get(str(key[0])):
            resource = str(key[1]) if key[1:] else GOLD
            before = by_resource(getattr(rules.kinds[name], str(key[0]))).get(resource, 0.0)
            rates[resource] += (
                sign * (change.of(before, 0, math.inf) - before) if getattr(rules.kinds[name], str(key[0])) else 0
            )
    return rates
