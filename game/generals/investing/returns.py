"""What each purchase would bring by the general's horizon, in gold. A soldier brings just what it costs."""

import math
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from ....engine.words import brief, counted
from ...model.prices import worth_of
from ...systems.catalog import upgraded_kinds
from ..appraisal import strength_for
from .gathering import gathering_gains
from .prerequisites import Chain
from .situation import Situation

_VITAL = 1e12  # the benefit of the first soldier that a team can make
_NOISE = 0.05  # of the gain that trials find for an upgrade
_WHIM = 1e-9  # that of trying something when there is gold to spare


class Benefit(NamedTuple):
    gold: float
    why: str  # a clause about the good, for a spectator
    is_trial: bool = False


def benefits(situation: Situation, name: str, chain: Chain) -> Iterator[Benefit]:
    """One for each use that the good has."""
    good, seconds = situation.facts[name], max(situation.horizon - chain.seconds, 0)
    if good.is_soldier and chain.next_step != name:
        yield from _unlocking(situation, name, chain)
    if good.is_upgrade:
        yield _strengthening(situation, name)
    rates = _rates(situation, name) if name in situation.offers.earners else {}
    if rates and (not good.needs_guards or _could_guard(situation, name)):
        earning = _earning(situation, rates, seconds, chain)
        if good.is_soldier and earning.gold > 0:
            own = good.value * situation.appraisal.fitness(name)
            earning = earning._replace(gold=earning.gold + own * min(strength_for(situation.edges[name]), 1))
        yield earning
    if name in situation.appraisal.spawns:
        yield Benefit(situation.appraisal.spawns[name] * seconds, "it makes soldiers by itself")
    if good.housing and situation.usual_soldier.population:
        yield _housing(situation, name, chain)
    if name in situation.outputs and (spare := situation.affordable - situation.capacity) > 0:
        made = situation.outputs[name] * seconds / situation.horizon
        yield Benefit(min(spare, made) * situation.usual_soldier.value, "its producers cannot keep up with its means")
    if not good.is_soldier and not situation.spent[name] and _is_worth_trying(situation, name):
        yield _trying(situation)


def _is_worth_trying(situation: Situation, name: str) -> bool:
    """Whether the general favors it, or it may do some good that trials do not show, and they show no harm."""
    rules, appraisal = situation.rules, situation.appraisal
    if situation.weights[name] > 1:
        return True
    if situation.facts[name].is_upgrade:
        is_of_use = not situation.held.isdisjoint(upgraded_kinds(rules)[name])
        return is_of_use and all(gain > -_NOISE for gain in appraisal.gains.get(name, {}).values())
    return situation.facts[name].has_ability and appraisal.worths.get(name, 1) >= rules.rules.appraisal.least_worth


def _could_guard(situation: Situation, mine: str) -> bool:
    """It builds one only if none is free and it has guards to spare."""
    senses = situation.senses
    guards = max(situation.general.tactics.garrison, 1) * (senses["mines"] + 1)
    return not (senses["free_mines"] or situation.coming[mine]) and senses["army"] > 2 * guards


def _rates(situation: Situation, name: str) -> dict[str, float]:
    """What one more of a good would add to each resource that it bears on, in a second."""
    rates = gathering_gains(situation, name)
    if name in situation.offers.rates:
        rates = _added(rates, situation.offers.rates[name], 1)
    for kind, change in situation.facts[name].rate_changes:
        rates = _added(rates, change, situation.counts[kind])
    return rates


def _added(rates: dict[str, float], more: dict[str, float], times: int) -> dict[str, float]:
    return rates | {resource: rates.get(resource, 0.0) + rate * times for resource, rate in more.items()}


def _earning(situation: Situation, rates: Mapping[str, float], seconds: float, chain: Chain) -> Benefit:
    gains = {name: min(rate * seconds, situation.shortfalls[name]) for name, rate in rates.items() if rate}
    payback = chain.value / (worth_of(situation.rules, rates) or math.nan)
    return Benefit(worth_of(situation.rules, gains), f"it pays for itself in {payback:,.0f} s")


def _housing(situation: Situation, name: str, chain: Chain) -> Benefit:
    """It builds ahead, for the soldiers that will come while it plans and builds."""
    each, housing = situation.usual_soldier.population, situation.facts[name].housing
    soon = 1 + situation.recruits * (chain.seconds + situation.general.investing.interval) / situation.horizon
    housed = max(situation.free_housing, 0) / each
    more = min(housing / each, situation.recruits + 1 - housed, situation.army_room - housed) if housed < soon else 0
    used = f"{brief(situation.occupancy.population)} of {brief(situation.occupancy.housing)}"
    return Benefit(max(more, 0) * situation.usual_soldier.value, f"it has filled {used} places")


def _strengthening(situation: Situation, name: str) -> Benefit:
    """A kind that was not tried is taken to gain as those that were."""
    gains, gold, count = situation.appraisal.gains.get(name, {}), 0.0, 0
    usual_gain = fmean(gains.values() or [0])
    for kind in situation.facts[name].fighters:
        number = situation.counts[kind]
        if share := situation.usual_soldier.shares.get(kind):
            number += min(situation.recruits * share, situation.room_for(kind))
        gold += number * situation.offers.fighting_values[kind] * gains.get(kind, usual_gain)
        count += situation.owned[kind]
    return Benefit(gold, f"it strengthens {counted(count, 'fighter')} now, and those to come")


def _unlocking(situation: Situation, name: str, chain: Chain) -> Iterator[Benefit]:
    """The gain of buying a soldier in place of the best that it can buy now."""
    good, weight, appraisal = situation.facts[name], situation.weights[name], situation.appraisal
    tactics, price = situation.general.tactics, good.price.get(situation.main_resource, 0)
    if tactics.patience < situation.wait_for({situation.main_resource: price}) < math.inf:
        return
    if not (others := [strength for one, strength in situation.usable_soldiers.items() if one != name]):
        yield Benefit(_VITAL, "it can make no other soldier")
        return
    variety = 1 + tactics.variety / (len(others) + 1)
    edge = max(situation.edges[name], appraisal.support.get(name, -1), appraisal.siege.get(name, -1))
    if (gain := strength_for(edge) * variety / max(others) - 1 / weight) <= 0:
        return
    budget = max(situation.affordable * situation.usual_soldier.value - chain.value + good.value, 0)
    patients = situation.rules.rules.appraisal.patients if edge > situation.edges[name] else 0
    budget = min(budget / (1 + patients), situation.room_for(name) * good.value)
    own = good.value / weight  # the soldier itself is worth its price as well
    if budget and chain.seconds < situation.horizon:
        yield Benefit(gain * budget + own, f"{name} would do better than the soldiers that it can buy now")
    if not situation.spent[name]:
        yield _trying(situation, own)


def _trying(situation: Situation, known_worth: float = 0) -> Benefit:
    budget = situation.general.investing.curiosity * situation.funds - situation.memory.tried
    return Benefit(max(budget, _WHIM) + known_worth, "it has yet to try one", is_trial=True)
