"""A producer makes one thing at a time: what is in its queue, or else what its general asks for."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Clock, Picked, Rows, System, World, blank, helper, kernel
from ..maps.path_maps import PathMaps
from ..model.frame import EventKind
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .catalog import USUAL_TIME, ProductLists, catalog_tables, good_numbers, has_housing, on_offer
from .components import NOBODY, Bodies, Identity, exists
from .events import report
from .exits import ExitColumns, exit_point
from .good_rules import ArmyLimitRule, HousingRule, KindGoodRule, PopulationRule, ProductionRule
from .market import (
    ForSale,
    Holding,
    Housing,
    Market,
    NeedsHousing,
    Occupancy,
    ProducerCount,
    Production,
    QueueEntry,
    has_room_for,
    take_inventory,
)
from .plugin import Plugin
from .spawning import is_in_play, spawn
from .upgrades import finish_upgrade

plugin = Plugin()
plugin.keys()(KindGoodRule)
plugin.keys(units_only=True)(PopulationRule)
plugin.trait("housing", HousingRule)(Housing)
plugin.trait("production", ProductionRule)(Production)
plugin.settings()(ArmyLimitRule)

AllBusy = NewType("AllBusy", Array)
"""For each team, whether none of its producers was idle at the end of the last tick."""


class Producers(NamedTuple):
    market: Market
    rules: Rows[ProductionRule]
    bodies: Bodies
    all_busy: AllBusy
    clock: Clock


@helper
def can_make(producers: Producers, row: int, team: int, good: int) -> bool:
    """Whether the entity in a row is a producer of the team that lists a good."""
    market, who = producers.market, producers.bodies.identity[row]
    is_own = market.makers[row].present and who.team == team
    return is_own and market.catalog.lists[market.catalog.goods[who.kind].products, good]


@helper
def start_making(producers: Producers, row: int, good: int) -> None:
    maker, seconds = producers.market.makers[row], producers.market.catalog.goods[good].seconds
    maker.busy, maker.kind = True, good
    maker.remaining += producers.rules[maker.rule].seconds if seconds == USUAL_TIME else seconds


@kernel
def start_queued(producers: Producers) -> None:
    """Have each idle producer start on the first thing in its queue that the team has room for."""
    market, counted = producers.market, NOBODY
    for number in range(len(market.queue)):
        entry = market.queue[number]
        is_there = exists(producers.bodies, entry.producer_row, entry.producer_id)
        if is_there and can_make(producers, entry.producer_row, entry.team, entry.good):
            first, end = entry.producer_row, entry.producer_row + 1
        else:
            first, end = 0, 0 if producers.all_busy[entry.team] else len(market.makers)
        for row in range(first, end if entry.waiting else first):
            if entry.waiting and not market.makers[row].busy and can_make(producers, row, entry.team, entry.good):
                if counted != entry.team:
                    take_inventory(market, entry.team)
                    counted = entry.team
                if has_room_for(market, entry.good):
                    start_making(producers, row, entry.good)
                    entry.waiting, counted = entry.waiting - 1, NOBODY


@kernel
def produce(producers: Producers, exits: ExitColumns, finished: Picked) -> int:
    """Work for a tick, and list the producers whose work is ready."""
    makers, clock, count = producers.market.makers, producers.clock, 0
    for team in range(len(producers.all_busy)):
        producers.all_busy[team] = True
    for i in range(len(makers)):
        maker = makers[i]
        if not maker.present:
            continue
        team, is_unit = producers.bodies.identity[i].team, producers.market.catalog.goods[maker.kind].is_unit
        work = clock.dt * producers.rules[maker.rule].speed
        maker.remaining = max(maker.remaining - work, -work / 2) if maker.busy else 0.0
        is_ready = maker.busy and maker.remaining < work / 2
        if is_ready and is_unit:  # a producer that is walled in keeps its unit until there is room
            is_ready, maker.exit_x, maker.exit_y = exit_point(exits, i, maker.kind)
        if is_ready:
            # What is `remaining` goes to the next piece of work, so that the rate is exact whatever the tick.
            maker.busy = False
            producers.market.treasury.teams[team].trained += is_unit
            finished[count] = i
            count += 1
        producers.all_busy[team] &= maker.busy
    return count


@plugin.processor()
class StartQueued(System):
    """It also provides the `Market`."""

    kernels = (start_queued,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(QueueEntry, blank(QueueEntry, 0), saved=True)
        world.provide(AllBusy, np.zeros(SIDES, bool), saved=True)
        world.provide(Occupancy, blank(Occupancy, 1))

    def adopt_rules(self, rules: GameRules) -> None:
        world, lineup, numbers = self.world, self.world.get(Lineup), good_numbers(rules)
        for key, table in catalog_tables(rules).items():
            world.provide(key, table)
        world.provide(Holding, blank(Holding, len(numbers)))
        world.provide(ProducerCount, blank(ProducerCount, len(world[ProductLists])))
        world.provide(NeedsHousing, int(has_housing(rules)))
        for_sale, maps = np.zeros((SIDES, len(numbers)), bool), world.get(PathMaps)
        for team, (faction, level) in enumerate(zip(lineup.factions, lineup.difficulty, strict=True), 1):
            for_sale[team, [numbers[name] for name in on_offer(rules, faction, rules.difficulties[level].banned)]] = (
                True
            )
        for_sale[:, : len(maps.of_kind)] &= maps.has_ground[maps.of_kind]  # not what can cross no ground of this map
        world.provide(ForSale, for_sale)

    def is_needed(self) -> bool:
        return is_in_play(self.world, Production)


@plugin.processor()
class Produce(System):
    kernels = (produce,)

    def is_needed(self) -> bool:
        return is_in_play(self.world, Production)

    def run_python(self, count: int) -> None:
        world, rules = self.world, self.world.get(GameRules)
        for row in world.picked(count):
            makers, team = world[Production], world[Identity]["team"].item(row)
            if (good := makers["kind"].item(row)) < len(rules.units):
                exit_x, exit_y = makers["exit_x"].item(row), makers["exit_y"].item(row)
                report(world, EventKind.TRAINED, spawn(world, good, team, [exit_x], [exit_y], deferred=True))
            else:
                finish_upgrade(world, team, list(goods(rules))[good])
