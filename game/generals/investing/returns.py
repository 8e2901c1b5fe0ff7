"""What each purchase would bring by the general's horizon, in gold. A soldier brings just what it costs."""

import math
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from ....engine.words import brief, counted
from ...model.prices import goods, price_of, value_of, worth_of
from ...model.rules import GameRules, once_per_name
from ...systems.catalog import products_of, upgraded_kinds
from ..appraisal import status_rates, strength_for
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
    rules, good = situation.rules, goods(situation.rules)[name]
    seconds = max(situation.horizon - chain.seconds, 0)
    if name in situation.soldiers and chain.next_step != name:
        yield from _unlocking(situation, name, chain)
    if name in rules.upgrades:
        yield _strengthening(situation, name)
    if (rates := _rates(situation, name)) and _could_hold(situation, name):
        earning = _earning(situation, rates, seconds, chain)
        if name in situation.soldiers and earning.gold > 0:
            own = value_of(rules, name) * situation.appraisal.fitness(name)
            earning = earning._replace(gold=earning.gold + own * min(strength_for(situation.edges[name]), 1))
        yield earning
    if name in situation.appraisal.spawns:
        yield Benefit(situation.appraisal.spawns[name] * seconds, "it makes soldiers by itself")
    if name in rules.kinds and good.housing and situation.soldier_population:
        yield _housing(situation, name, chain)
    if products_of(rules, name) and (spare := situation.affordable - situation.capacity) > 0:
        made = situation.output_of(name) * seconds / situation.horizon
        yield Benefit(min(spare, made) * situation.soldier_value, "its producers cannot keep up with its means")
    if name in rules.upgrades:
        is_unknown = any(situation.count(kind) for kind in upgraded_kinds(rules)[name])
        is_unknown &= all(gain > -_NOISE for gain in situation.appraisal.gains.get(name, {}).values())
    else:
        is_unknown = good.triggers or good.aura or good.vital or getattr(good, "repair", None)
        is_unknown = is_unknown and situation.appraisal.worths.get(name, 1) >= rules.rules.appraisal.least_worth
    if name not in situation.soldiers and (is_unknown or situation.weights[name] > 1):
        yield from _trying(situation, name)


def _could_hold(situation: Situation, name: str) -> bool:
    """A mine pays only while it is guarded, so it builds one only if none is free and it has guards to spare."""
    mine, senses = getattr(goods(situation.rules)[name], "domination", None), situation.senses
    if not mine or mine.keep:
        return True
    guards = max(situation.general.tactics.garrison, 1) * (senses["mines"] + 1)
    return not (senses["free_mines"] or situation.coming[name]) and senses["army"] > 2 * guards


def _rates(situation: Situation, name: str) -> dict[str, float]:
    """What one more of a good would add to each resource that it bears on, in a second."""
    rules, rates = situation.rules, gathering_gains(situation, name)
    if name in rules.kinds:
        parts = [(situation.rates_of(name), 1.0)]
    else:
        parts = [(part, situation.count(kind)) for kind, part in _upgrade_rates(rules, name).items()]
    for part, count in parts:
        rates = rates | {resource: rates.get(resource, 0.0) + rate * count for resource, rate in part.items()}
    return rates


@once_per_name
def _upgrade_rates(rules: GameRules, name: str) -> dict[str, dict[str, float]]:
    """For each kind whose income or upkeep it changes."""
    status = rules.upgrades[name].apply
    return {kind: rates for kind in upgraded_kinds(rules)[name] if (rates := status_rates(rules, status, kind))}


def _earning(situation: Situation, rates: Mapping[str, float], seconds: float, chain: Chain) -> Benefit:
    gains = {name: min(rate * seconds, situation.shortfalls[name]) for name, rate in rates.items() if rate}
    payback = chain.value / (worth_of(situation.rules, rates) or math.nan)
    return Benefit(worth_of(situation.rules, gains), f"it pays for itself in {payback:,.0f} s")


def _housing(situation: Situation, name: str, chain: Chain) -> Benefit:
    """It builds ahead, for the soldiers that will come while it plans and builds."""
    each, housing = situation.soldier_population, situation.rules.kinds[name].housing
    soon = 1 + situation.recruits * (chain.seconds + situation.general.investing.interval) / situation.horizon
    housed = max(situation.free_housing, 0) / each
    more = min(housing / each, situation.recruits + 1 - housed, situation.army_room - housed) if housed < soon else 0
    used = f"{brief(situation.occupancy.population)} of {brief(situation.occupancy.housing)}"
    return Benefit(max(more, 0) * situation.soldier_value, f"it has filled {used} places")


def _strengthening(situation: Situation, name: str) -> Benefit:
    """A kind that was not tried is taken to gain as those that were."""
    gains, gold, count = situation.appraisal.gains.get(name, {}), 0.0, 0
    usual_gain = fmean(gains.values() or [0])
    for kind in upgraded_kinds(situation.rules)[name]:
        if kind in situation.rules.units and situation.rules.units[kind].is_worker:
            continue
        share = situation.weights[kind] / situation.total_weight if kind in situation.usual_soldiers else 0
        number = situation.count(kind) + min(situation.recruits * share, situation.room_for(kind))
        gold += number * situation.fighting_value(kind) * gains.get(kind, usual_gain)
        count += situation.owned[kind]
    return Benefit(gold, f"it strengthens {counted(count, 'fighter')} now, and those to come")


def _unlocking(situation: Situation, name: str, chain: Chain) -> Iterator[Benefit]:
    """The gain of buying a soldier in place of the best that it can buy now."""
    rules, value = situation.rules, value_of(situation.rules, name)
    price = price_of(rules, name).get(situation.main_resource, 0)
    if situation.general.tactics.patience < situation.wait_for({situation.main_resource: price}) < math.inf:
        return
    usable = [one for one in situation.unlocked if one != name and _is_usable(situation, one)]
    if not usable:
        yield Benefit(_VITAL, "it can make no other soldier")
        return
    best = max(strength_for(situation.edges[one]) * situation.weights[one] for one in usable)
    variety = 1 + situation.general.tactics.variety / (len(usable) + 1)
    appraisal = situation.appraisal
    edge = max(situation.edges[name], appraisal.support.get(name, -1), appraisal.siege.get(name, -1))
    gain = strength_for(edge) * variety / best - 1 / situation.weights[name]
    budget = max(situation.affordable * situation.soldier_value - chain.value + value, 0)
    budget = min(
        budget / (1 + rules.rules.appraisal.patients * (edge > situation.edges[name])), situation.room_for(name) * value
    )
    if gain > 0 and budget and chain.seconds < situation.horizon:  # the soldier itself is worth its price as well
        yield Benefit(
            gain * budget + value / situation.weights[name],
            f"{name} would do better than the soldiers that it can buy now",
        )
    if gain > 0:
        yield from (one._replace(gold=one.gold + value / situation.weights[name]) for one in _trying(situation, name))


def _is_usable(situation: Situation, name: str) -> bool:
    """A lack of the main resource does not count, since soldiers mend that by taking mines."""
    others = {one: amount for one, amount in price_of(situation.rules, name).items() if one != situation.main_resource}
    return situation.room_for(name) > 0 and situation.wait_for(others) < math.inf


def _trying(situation: Situation, name: str) -> Iterator[Benefit]:
    if not situation.spent[name]:
        budget = situation.general.investing.curiosity * situation.funds - situation.memory.tried
        yield Benefit(max(budget, _WHIM), "it has yet to try one", is_trial=True)
