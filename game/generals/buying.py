"""A general keeps its producers making soldiers: counters to its rivals' units, with what it is not saving."""

import math
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Rows, System, World, helper, kernel, random_signed
from ..model.lineup import Lineup
from ..model.prices import resource_names
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..systems.components import Chance
from ..systems.income import UpkeepRates
from ..systems.market import (
    Obstacle,
    Production,
    can_afford,
    charge,
    has_housing_for,
    has_room_for,
    obstacle_to,
    producers_of,
    take_inventory,
)
from ..systems.movement import MotionRule
from ..systems.picture import count_known_enemies
from ..systems.plugin import Plugin
from ..systems.production import Producers, can_make, start_making
from ..systems.spawning import is_in_play
from ..systems.treasury import net_income, stock_of
from .appraisal import Appraisal, AppraisalRule, Appraiser
from .army_needs import UNFIT, Matchups, OpponentShares, UnitAppraisal, army_needs, provide_appraisal
from .assaults import is_cut_off
from .buy_weights import BuyWeights, buy_weights
from .duels import Strikers
from .plans import NO_SITE, GeneralColumns, TacticsRule
from .senses import GeneralSenses
from .soldier_choice import Choice, Finalists, Readiness, Score, note_score, provide_choices

plugin = Plugin()
plugin.settings("appraisal")(AppraisalRule)

Edges = NewType("Edges", Array)
"""[team, kind]: its matchup against the enemy's army, as of the general's last decision."""
Weights = NewType("Weights", Array)
"""[team, unit]: its `BuyWeights`, or 0 for a worker."""
Savings = NewType("Savings", Array)
"""[team, resource]: what its general keeps back for something other than soldiers."""
UnitScratch = NewType("UnitScratch", Array)
"""A number for each kind of unit."""

_OVERRIDING = 1e4  # outweighs any of the tactics' factors


class Buyer(NamedTuple):
    producers: Producers
    tactics: Rows[TacticsRule]
    motion: Rows[MotionRule]
    upkeeps: UpkeepRates
    appraisals: Rows[UnitAppraisal]
    appraising: AppraisalRule
    strikers: Strikers
    edges: Edges
    weights: Weights
    savings: Savings
    scratch: UnitScratch
    choices: Rows[Choice]
    finalists: Finalists


@kernel
def choose_unit(
    buyer: Buyer,
    columns: GeneralColumns,
    matchups: Matchups,
    shares: OpponentShares,
    senses: Rows[GeneralSenses],
    team: int,
) -> bool:
    """Weigh each kind against the enemy's army, and pick the next soldier. With no enemy, all are equally likely.

    It returns whether too few of the team's army can strike the enemy castle.
    """
    counts, edges, enemies = buyer.scratch, buyer.edges[team], 0.0
    count_known_enemies(columns.picture, team, counts)
    for opponent in range(len(shares)):
        shares[opponent] = 0.0
    for kind in range(len(counts)):
        if buyer.appraisals[kind].stand_in >= 0:
            shares[buyer.appraisals[kind].stand_in] += counts[kind]
            enemies += counts[kind]
    for kind in range(len(counts)):
        edges[kind] = 0.0
        for opponent in range(len(shares)):
            edges[kind] += matchups[kind, opponent] * (shares[opponent] / enemies if enemies else 1 / len(shares))
    buyer.choices[team].knows_enemies = enemies > 0
    buyer.choices[team].may_attack = columns.plans[team].enemy_castle != NO_SITE and senses[team].army_advantage > 0
    buyer.choices[team].is_far_ahead = senses[team].army_advantage > buyer.appraising.sapper_lead
    buyer.choices[team].is_cut_off = is_cut_off(columns, team)
    take_inventory(buyer.producers.market, team)
    return _pick(buyer, team, False).strikers


@kernel
def recruit(buyer: Buyer) -> None:
    """Start each team's next soldier as soon as it can, and pick another, so that no producer waits for a decision."""
    producers, market = buyer.producers, buyer.producers.market
    for number in range(1, len(market.treasury.teams)):
        team = market.treasury.teams[number]
        if producers.all_busy[number] or team.army >= market.rule.army_limit:
            continue
        is_counted = False
        while team.ordering and can_afford(market, number, team.wanted, buyer.savings[number]):
            row = _idle_producer(producers, number, team.wanted)
            if row < 0:
                break
            if not is_counted:
                take_inventory(market, number)
            if obstacle_to(market, number, team.wanted, 1) != Obstacle.NONE or not has_room_for(market, team.wanted):
                break
            charge(market, number, team.wanted, 1)
            start_making(producers, row, team.wanted)
            take_inventory(market, number)
            _pick(buyer, number, True)
            is_counted = True


@helper
def _idle_producer(producers: Producers, team: int, good: int) -> int:
    for row in range(len(producers.market.makers)):
        if not producers.market.makers[row].busy and can_make(producers, row, team, good):
            return row
    return -1


class _Wishes(NamedTuple):
    """What one pick holds for every soldier."""

    army: int
    fastest: float
    support: bool
    siege: bool
    strikers: bool
    is_between_decisions: bool


@helper
def _pick(buyer: Buyer, number: int, is_between_decisions: bool) -> _Wishes:
    """Of the soldiers that an idle producer can start, or else of all that the team can make, take the best.

    While it saves for that one, it takes the best that it can pay for with what the saving leaves over.
    """
    team, readiness, choice = buyer.producers.market.treasury.teams[number], buyer.scratch, buyer.choices[number]
    for kind in range(len(readiness)):
        readiness[kind] = readiness_of(buyer, number, kind)
    wishes = _wishes(buyer, number, is_between_decisions)
    for is_first in (True, False):
        least = Readiness.TOO_DEAR.value
        for kind in range(len(readiness)):
            least = Readiness.CAN_START.value if readiness[kind] == Readiness.CAN_START.value else least
        choice.found, choice.weighed, team.ordering = 0, 0, False
        for kind in range(len(readiness)):
            if readiness[kind] < least:
                choice.found |= 1 << int(readiness[kind])
            elif note_score(choice, buyer.finalists[number], _score(buyer, number, kind, wishes)):
                team.wanted, team.ordering = kind, True
        if not (is_first and team.ordering and _keep_only_spare(buyer, number, team.wanted)):
            break
    return wishes


@helper
def _keep_only_spare(buyer: Buyer, team: int, wanted: int) -> bool:
    """If `wanted` must be saved for and others can be paid for beside it, set all else aside, and say so."""
    market, readiness, found = buyer.producers.market, buyer.scratch, False
    if can_afford(market, team, wanted, buyer.savings[team]):
        return False
    for kind in range(len(readiness)):
        is_spare = readiness[kind] == Readiness.CAN_START.value and buyer.appraisals[kind].fitness > 0
        for resource in range(market.catalog.prices.shape[1]):
            price, kept = market.catalog.prices[kind, resource], market.catalog.prices[wanted, resource]
            is_spare &= (
                price == 0 or stock_of(market.treasury, team, resource) - buyer.savings[team, resource] - kept >= price
            )
        if readiness[kind] == Readiness.CAN_START.value and not is_spare:
            readiness[kind] = Readiness.TOO_DEAR.value
        found |= is_spare
    return found


@helper
def _wishes(buyer: Buyer, team: int, is_between_decisions: bool) -> _Wishes:
    holdings, tactics, choice, fastest = (
        buyer.producers.market.inventory.holdings,
        buyer.tactics[team],
        buyer.choices[team],
        1e-9,
    )
    for kind in range(len(buyer.scratch)):
        if buyer.scratch[kind] >= Readiness.TOO_DEAR.value:
            fastest = max(fastest, buyer.motion[kind * SIDES + team].speed * buyer.appraisals[kind].fitness)
    needs = army_needs(buyer.appraisals, buyer.edges[team], holdings, buyer.appraising, is_between_decisions)
    choice.is_racing = needs.army < tactics.scouts
    support = needs.has_room_for_specialist and not choice.is_racing
    siege = support and needs.lacks_siege and choice.may_attack and needs.army >= tactics.least_attack
    return _Wishes(needs.army, fastest, support, siege, _lacks_strikers(buyer, team, needs.army), is_between_decisions)


@helper
def _score(buyer: Buyer, number: int, kind: int, wishes: _Wishes) -> Score:
    market, tactics, known = buyer.producers.market, buyer.tactics[number], buyer.appraisals[kind]
    team, held, weight = market.treasury.teams[number], market.inventory.holdings[kind], buyer.weights[number, kind]
    draw = -market.inventory.occupancy.units - team.losses if wishes.is_between_decisions else team.trained
    lot = kind * len(market.treasury.teams) + number
    luck = tactics.caprice * random_signed(buyer.producers.clock.seed, draw, lot, Chance.PURCHASE.value)
    share = (held.owned + held.coming * wishes.is_between_decisions) / max(wishes.army, 1)
    variety, favor = -tactics.variety * share / weight, (weight - 1) / (2 * math.sqrt(weight))
    edge, speed = buyer.edges[number, kind], buyer.motion[kind * SIDES + number].speed
    support = max(known.support - edge, 0.0) * wishes.support
    is_due = wishes.siege and (known.fitness >= UNFIT or buyer.choices[number].is_far_ahead)
    siege = max(known.siege - edge - support, 0.0) * is_due
    # Speed counts only in a unit that can do something when it gets there.
    is_specialist = edge + support + siege > max(edge, 0.0)
    useful = min(speed / wishes.fastest, 1.0) if is_specialist else speed * known.fitness / wishes.fastest
    haste = useful * (_OVERRIDING if buyer.choices[number].is_racing else tactics.haste)
    # Any unit that is within reach beats any that is not, and of those the cheapest comes soonest.
    is_too_dear = buyer.scratch[kind] == Readiness.TOO_DEAR.value
    cheapness = -(market.catalog.goods[kind].value + 1.0) * _OVERRIDING * _OVERRIDING if is_too_dear else 0.0
    reach = 2 * _OVERRIDING * (wishes.strikers and buyer.strikers[number, kind])
    total = luck + (haste + variety) + (edge + favor) + support + siege + reach + cheapness
    return Score(float(kind), total, luck, haste, variety, edge, favor, support, siege, reach, cheapness, share, speed)


@helper
def _lacks_strikers(buyer: Buyer, team: int, army: int) -> bool:
    """Whether none of its army could hurt the enemy castle or, if that is cut off, no more than half."""
    holdings, count = buyer.producers.market.inventory.holdings, 0
    for kind in range(buyer.strikers.shape[1]):
        count += (holdings[kind].owned + holdings[kind].coming) * buyer.strikers[team, kind]
    return 2 * count <= army if buyer.choices[team].is_cut_off else count == 0 and army >= buyer.tactics[team].scouts


@helper
def readiness_of(buyer: Buyer, team: int, kind: int) -> int:
    market, upkeep = buyer.producers.market, buyer.upkeeps[kind * SIDES + team]
    obstacle = obstacle_to(market, team, kind, 1)
    if buyer.weights[team, kind] == 0 or obstacle == Obstacle.NOT_FOR_SALE:
        return Readiness.UNWANTED.value
    if obstacle != Obstacle.NONE:
        return Readiness.AT_LIMIT.value if obstacle == Obstacle.LIMIT else Readiness.NO_REQUIREMENT.value
    for resource in range(len(upkeep)):  # nor what it could not keep for as long as its `patience`
        loss = (upkeep[resource] - net_income(market.treasury, team, resource)) * buyer.tactics[team].patience
        left = stock_of(market.treasury, team, resource) - market.catalog.prices[kind, resource]
        if upkeep[resource] > 0 and loss > max(left, 0.0):
            return Readiness.NO_UPKEEP.value
    standing, idle = producers_of(market, kind)
    if not standing or not has_housing_for(market, kind):
        return Readiness.NO_HOUSING.value if standing else Readiness.NO_PRODUCER.value
    if not _is_within_reach(buyer, team, kind):
        return Readiness.TOO_DEAR.value
    return Readiness.CAN_START.value if idle else Readiness.PRODUCERS_BUSY.value


@helper
def _is_within_reach(buyer: Buyer, team: int, kind: int) -> bool:
    market = buyer.producers.market
    for resource in range(market.catalog.prices.shape[1]):
        saved = max(net_income(market.treasury, team, resource), 0.0) * buyer.tactics[team].patience
        price = market.catalog.prices[kind, resource]
        if price > 0 and price > stock_of(market.treasury, team, resource) + saved:
            return False
    return True


@plugin.processor()
class Recruit(System):
    kernels = (recruit,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        for key in (Edges, Savings):
            world.provide(key, np.zeros((SIDES, 0)), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, weights = self.world, np.zeros((SIDES, len(rules.units)))
        provide_appraisal(world, world[Appraiser](rules) if self.is_needed() else Appraisal())
        world.provide(BuyWeights, by_team := buy_weights(rules, world.get(Lineup), world.get(Appraisal)))
        for team, own in by_team.items():
            weights[team] = [own[name] * (not unit.is_worker) for name, unit in rules.units.items()]
        world.provide(Weights, weights)
        world.provide(UnitScratch, np.zeros(len(rules.units)))
        provide_choices(world, rules)
        for key, columns in ((Edges, len(rules.units)), (Savings, len(resource_names(rules)))):
            if world[key].shape[1] != columns:
                world.provide(key, np.zeros((SIDES, columns)))

    def is_needed(self) -> bool:
        return is_in_play(self.world, Production)
