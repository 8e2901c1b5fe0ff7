"""A general buys counters to its rivals' units. It judges units by their stats, so it can use those of a mod."""

import math
from collections.abc import Sequence
from typing import NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Rows, helper, kernel, random_signed
from ...engine.rules import Rule
from ..model.quantities import SIDES, Factor, Share
from ..model.rules import GameRules, once_per_rulebook
from ..systems.components import Chance
from ..systems.movement import MotionRule
from ..systems.production import Market, price
from ..systems.versus import aim_of, aims, kind_victims
from ..systems.weapon_rules import weapon_entries
from .plans import GeneralColumns

Matchups = NewType("Matchups", Array)
"""[kind, other kind]: the share of the first that survives a fight for equal gold. If it loses, minus the second's."""
Mix = NewType("Mix", Array)
"""Scratch space: for each kind, its share of the own army, that of the enemy's, and its edge over the enemy's."""

_OWN, _ENEMY, _EDGE = range(3)
_TINY = 1e-12
_OVERRIDING = 1e4  # outweighs any of the tactics' factors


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

    highest_cost = max((unit.cost or 0 for unit in units), default=0) or 1
    per_gold = column([1 / (unit.cost or highest_cost) for unit in units])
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


@kernel
def choose_unit(
    columns: GeneralColumns, market: Market, edges: Matchups, mix: Mix, motion: Rows[MotionRule], team: int
) -> None:
    """Tell the team's castles what to make next."""
    own_team, tactics = market.teams[team], columns.tactics[team]
    _count_mix(columns, mix, team)
    for other in range(len(edges)):
        share = mix[_ENEMY, other]
        if share > 0:
            for kind in range(len(edges)):
                mix[_EDGE, kind] -= share * edges[other, kind]  # what one gains, the other loses
    best, own_team.ordering, fastest = -math.inf, False, 0.0
    for kind in range(len(edges)):
        if price(market, kind, team) > 0:
            fastest = max(fastest, motion[kind * SIDES + team].speed)
    haste = _OVERRIDING if own_team.army < tactics.scouts else tactics.haste
    for kind in range(len(edges)):
        cost = price(market, kind, team)
        if cost == 0:
            continue
        score = tactics.caprice * random_signed(
            columns.armies.clock.seed, own_team.trained, kind * len(market.teams) + team, Chance.PURCHASE.value
        )
        score += haste * motion[kind * SIDES + team].speed / fastest - tactics.variety * mix[_OWN, kind]
        score += mix[_EDGE, kind]
        # Any unit that is within reach beats any that is not, and of those the cheapest comes soonest.
        if cost > own_team.gold + own_team.income * tactics.patience:
            score = score - (cost + 1.0) * _OVERRIDING * _OVERRIDING
        if score > best:
            best, own_team.wanted, own_team.ordering = score, kind, True


@helper
def _count_mix(columns: GeneralColumns, mix: Mix, team: int) -> None:
    """The share of each kind in its own army and in its rivals'. With no enemy in the field, all are equally likely."""
    kinds, identity = mix.shape[1], columns.bodies.identity
    own, enemies = 0.0, 0.0
    for kind in range(kinds):
        mix[_OWN, kind] = mix[_ENEMY, kind] = mix[_EDGE, kind] = 0.0
    for i in range(len(identity)):
        if identity[i].is_unit:
            is_own = identity[i].team == team
            mix[_OWN if is_own else _ENEMY, identity[i].kind] += 1
            own, enemies = own + is_own, enemies + (not is_own)
    for kind in range(kinds):
        mix[_OWN, kind] /= max(own, 1.0)
        mix[_ENEMY, kind] = mix[_ENEMY, kind] / enemies if enemies else 1 / kinds
