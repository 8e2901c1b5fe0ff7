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
from .army_needs import Matchups, OpponentShares, UnitAppraisal, army_needs, provide_appraisal
from .assaults import is_cut_off
from .duels import Strikers
from .plans import NO_SITE, GeneralColumns, TacticsRule
from .senses import GeneralSenses
from .soldier_choice import Choice, Finalists, Readiness, Score, note_score, provide_choices

plugin = Plugin()
plugin.settings("appraisal")(AppraisalRule)

Edges = NewType("Edges", Array)
"""[team, kind]: its matchup against the enemy's army, as of the general's last decision."""
Weights = NewType("Weights", Array)
"""[team, unit]: its general's `buy`, or 0 for a worker."""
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
) -> None:
    """Weigh each kind against the enemy's army, and pick the next soldier. With no enemy, all are equally likely."""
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
    buyer.choices[team].is_cut_off = is_cut_off(columns, team)
    take_inventory(buyer.producers.market, team)
    _pick(buyer, team, False)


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


@helper
def _pick(buyer: Buyer, number: int, is_between_decisions: bool) -> None:
    """Of the soldiers that an idle producer can start, or else of all that the team can make, take the best."""
    market, tactics, readiness, choice = (
        buyer.producers.market,
        buyer.tactics[number],
        buyer.scratch,
        buyer.choices[number],
    )
    team, holdings, readiest, fastest = market.treasury.teams[number], market.inventory.holdings, 0.0, 1e-9
    for kind in range(len(readiness)):
        readiness[kind] = _readiness(buyer, number, kind)
        if readiness[kind] >= Readiness.TOO_DEAR.value:
            speed = buyer.motion[kind * SIDES + number].speed * buyer.appraisals[kind].fitness
            readiest, fastest = max(readiest, readiness[kind]), max(fastest, speed)
    needs = army_needs(buyer.appraisals, buyer.edges[number], holdings, buyer.appraising, is_between_decisions)
    choice.is_racing = needs.army < tactics.scouts
    wants_support = needs.has_room_for_specialist and not choice.is_racing
    wants_siege = wants_support and needs.lacks_siege and choice.may_attack and needs.army >= tactics.least_attack
    lacks_strikers = _lacks_strikers(buyer, number, needs.army)
    draw = -market.inventory.occupancy.units - team.losses if is_between_decisions else team.trained
    choice.found, choice.weighed, team.ordering = 0, 0, False
    for kind in range(len(readiness)):
        if readiness[kind] < (readiest if readiest == Readiness.CAN_START.value else Readiness.TOO_DEAR.value):
            choice.found |= 1 << int(readiness[kind])
            continue
        weight, lot, known = (
            buyer.weights[number, kind],
            kind * len(market.treasury.teams) + number,
            buyer.appraisals[kind],
        )
        share = (holdings[kind].owned + holdings[kind].coming * is_between_decisions) / max(needs.army, 1)
        luck = tactics.caprice * random_signed(buyer.producers.clock.seed, draw, lot, Chance.PURCHASE.value)
        edge, favor, variety = (
            buyer.edges[number, kind],
            (weight - 1) / (2 * math.sqrt(weight)),
            -tactics.variety * share / weight,
        )
        support = max(known.support - edge, 0.0) * wants_support
        siege = max(known.siege - edge - support, 0.0) * wants_siege
        # Speed counts only in a unit that can do something when it gets there.
        speed = buyer.motion[kind * SIDES + number].speed
        useful = (
            min(speed / fastest, 1.0) if edge + support + siege > max(edge, 0.0) else speed * known.fitness / fastest
        )
        haste = useful * (_OVERRIDING if choice.is_racing else tactics.haste)
        # Any unit that is within reach beats any that is not, and of those the cheapest comes soonest.
        is_too_dear = readiness[kind] == Readiness.TOO_DEAR.value
        cheapness = -(market.catalog.goods[kind].value + 1.0) * _OVERRIDING * _OVERRIDING if is_too_dear else 0.0
        reach = 2 * _OVERRIDING * (lacks_strikers and buyer.strikers[number, kind])
        total = luck + (haste + variety) + (edge + favor) + support + siege + reach + cheapness
        score = Score(
            float(kind), total, luck, haste, variety, edge, favor, support, siege, reach, cheapness, share, speed
        )
        if note_score(choice, buyer.finalists[number], score):
            team.wanted, team.ordering = kind, True


@helper
def _lacks_strikers(buyer: Buyer, team: int, army: int) -> bool:
    """Whether none of its army could hurt the enemy castle or, if that is cut off, no more than half."""
    holdings, count = buyer.producers.market.inventory.holdings, 0
    for kind in range(buyer.strikers.shape[1]):
        count += (holdings[kind].owned + holdings[kind].coming) * buyer.strikers[team, kind]
    return 2 * count <= army if buyer.choices[team].is_cut_off else count == 0 and army >= buyer.tactics[team].scouts


@helper
def _readiness(buyer: Buyer, team: int, kind: int) -> int:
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
    """Not if saving would outlast its `patience`, or the main part of the price piles up while another is lacking."""
    market, is_short, most, spare = buyer.producers.market, False, 0.0, 0.0
    for resource in range(market.catalog.prices.shape[1]):
        price, stock = market.catalog.prices[kind, resource], stock_of(market.treasury, team, resource)
        if (
            price > 0
            and price > stock + max(net_income(market.treasury, team, resource), 0.0) * buyer.tactics[team].patience
        ):
            return False
        is_short |= price > 0 and stock - buyer.savings[team, resource] < price
        if price > most:
            most, spare = price, stock - buyer.savings[team, resource] - price
    return not is_short or spare < most


def weights_of(rules: GameRules, general: str) -> dict[str, float]:
    """A general's factor on each unit as a soldier."""
    return {
        name: rules.generals[general].buy.get(name, 1.0) * (not unit.is_worker) for name, unit in rules.units.items()
    }


@plugin.processor()
class Recruit(System):
    kernels = (recruit,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        for key in (Edges, Savings):
            world.provide(key, np.zeros((SIDES, 0)), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, weights = self.world, np.zeros((SIDES, len(rules.units)))
        for team, general in enumerate(world.get(Lineup).generals, 1):
            weights[team] = list(weights_of(rules, general).values())
        world.provide(Weights, weights)
        provide_appraisal(world, world[Appraiser](rules) if self.is_needed() else Appraisal())
        world.provide(UnitScratch, np.zeros(len(rules.units)))
        provide_choices(world, rules)
        for key, columns in ((Edges, len(rules.units)), (Savings, len(resource_names(rules)))):
            if world[key].shape[1] != columns:
                world.provide(key, np.zeros((SIDES, columns)))

    def is_needed(self) -> bool:
        return is_in_play(self.world, Production)
