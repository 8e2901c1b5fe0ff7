"""What workers, drop-offs and upgrades would add to what a team gathers, and which resources its workers go for."""

from collections.abc import Iterable

import numpy as np

from ...model.prices import by_resource, price_of
from ...model.rules import GameRules, once_per_name
from ...systems.catalog import good_numbers, upgraded_kinds
from ...systems.footprints import GroundVersion
from ...systems.gathering_gains import best_drop_off, can_gather, worker_gain
from ...systems.resources import GatheringRates
from ...systems.stat_variants import stat_changes
from ...systems.worker_jobs import GatherWishes
from ...systems.worker_rules import drop_off_for
from .situation import DropOff, Situation


def gathering_gains(situation: Situation, name: str) -> dict[str, float]:
    """What one more of a good would add each second."""
    world, rules, team, gatherers = situation.world, situation.rules, situation.team, situation.gatherers
    if name in gatherers:
        gains = worker_gain(world, good_numbers(rules)[name], team, sum(situation.coming[kind] for kind in gatherers))
        return dict(zip(situation.stock, gains.tolist(), strict=True))
    if not (count := sum(gatherers.values())):
        return {}
    if name in rules.upgrades:
        share = sum(gatherers.get(kind, 0) for kind in upgraded_kinds(rules)[name]) / count
        if not (share and (faster := _faster_gathering(rules, name))):
            return {}
        # About half of a gatherer's time goes to walking.
        return dict(zip(situation.stock, (world[GatheringRates][team] * share * faster / 2).tolist(), strict=True))
    return _drop_off(situation, name, count).gains if _is_drop_off(rules, name) else {}


@once_per_name
def _faster_gathering(rules: GameRules, upgrade: str) -> float:
    changes = stat_changes([(rules.statuses[rules.upgrades[upgrade].apply], 1)])
    return changes["gather", "speed"].of(1, 0, np.inf) - 1 if ("gather", "speed") in changes else 0


@once_per_name
def _is_drop_off(rules: GameRules, kind: str) -> bool:
    return bool(drop_off_for(rules, rules.kinds[kind]))


def _drop_off(situation: Situation, name: str, gatherers: int) -> DropOff:
    known, now = situation.memory.drop_offs, (situation.world[GroundVersion], gatherers)
    if name not in known or known[name].found_for != now or known[name].gains.keys() != situation.stock.keys():
        gains, _ = best_drop_off(situation.world, good_numbers(situation.rules)[name], situation.team)
        known[name] = DropOff(now, dict(zip(situation.stock, gains.tolist(), strict=True)))
    return known[name]._replace(gains={}) if situation.coming[name] else known[name]


def can_bring(situation: Situation, kind: str, resource: str) -> bool:
    """Whether a source of a resource has it as an income, or has a deposit of it within reach."""
    rules, number = situation.rules, list(situation.stock).index(resource)
    is_income = resource in by_resource(rules.kinds[kind].income)
    return is_income or can_gather(situation.world, good_numbers(rules)[kind], situation.team, number)


def steer_gatherers(situation: Situation, wanted: Iterable[str]) -> None:
    """Share them out by what is lacking for the soldiers to come, and for the goods that the general wants."""
    if not situation.gatherers:
        return
    world, team, soldiers = situation.world, situation.team, situation.recruits + 1
    needs = np.array([price * soldiers for price in situation.soldier_price.values()])
    for name in dict.fromkeys([*wanted, *filter(situation.room_for, situation.unlocked)]):
        needs += [price_of(situation.rules, name).get(resource, 0) for resource in situation.stock]
    otherwise = np.array(list(situation.means.values())) - world[GatheringRates][team] * situation.horizon
    lacks = np.maximum(needs - otherwise, 0)
    world[GatherWishes][team] = lacks / lacks.sum() if lacks.any() else 1
