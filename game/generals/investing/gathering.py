"""What workers, drop-offs and upgrades would add to what a team gathers, and which resources its workers go for."""

from collections.abc import Iterable

from ...model.prices import by_resource
from ...systems.catalog import good_numbers, upgraded_kinds
from ...systems.footprints import GroundVersion
from ...systems.gathering_gains import best_drop_off, can_gather, worker_gain
from ...systems.resources import GatheringRates
from ...systems.worker_jobs import GatherWishes
from .situation import DropOff, Situation


def gathering_gains(situation: Situation, name: str) -> dict[str, float]:
    """What one more of a good would add each second."""
    good = situation.facts[name]
    if good.gathers:
        coming = sum(map(situation.coming.__getitem__, situation.gatherers))
        gains = worker_gain(situation.world, good_numbers(situation.rules)[name], situation.team, coming)
        return dict(zip(situation.stock, gains.tolist(), strict=True))
    if not ((good.is_drop_off or good.faster_gathering) and (count := sum(situation.gatherers.values()))):
        return {}
    return _drop_off(situation, name, count).gains if good.is_drop_off else _faster_gathering(situation, name, count)


def _faster_gathering(situation: Situation, upgrade: str, gatherers: int) -> dict[str, float]:
    """About half of a gatherer's time goes to walking."""
    share = sum(situation.gatherers.get(kind, 0) for kind in upgraded_kinds(situation.rules)[upgrade]) / gatherers
    gains = situation.world[GatheringRates][situation.team] * share * situation.facts[upgrade].faster_gathering / 2
    return dict(zip(situation.stock, gains.tolist(), strict=True)) if share else {}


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
    needs = {resource: price * soldiers for resource, price in situation.soldier_price.items()}
    for name in dict.fromkeys([*wanted, *filter(situation.room_for, situation.unlocked)]):
        for resource, amount in situation.facts[name].price.items():
            needs[resource] += amount
    rates = zip(needs, world[GatheringRates][team].tolist(), strict=True)
    lacks = [max(needs[name] - (situation.means[name] - rate * situation.horizon), 0) for name, rate in rates]
    world[GatherWishes][team] = [lack / total for lack in lacks] if (total := sum(lacks)) else 1
