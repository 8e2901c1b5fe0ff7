"""Generals judge units by their stats, so they can use those of a mod."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from ...engine.ecs import Array
from ...engine.rules import Rule
from ..model.prices import value_of
from ..model.quantities import Factor, Share
from ..model.rules import GameRules, once_per_rulebook
from ..systems.versus import aim_of, aims, kind_victims
from ..systems.weapon_rules import weapon_entries

_TINY = 1e-12


class AppraisalRule(Rule):
    """What generals assume when they judge a unit by its stats."""

    crowding: Share = Field(description="How tightly a general expects enemies to stand, when it judges splash.")
    patients: Factor = Field(description="How many wounded friends it expects each aura to serve.")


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
