"""Now and then each general goes through its options: it buys what it can, and saves for the first that it cannot."""

import math
from collections.abc import Callable

import esper
import numpy as np

from ....engine.ecs import World
from ...model.lineup import Lineup
from ...model.prices import value_of
from ...model.quantities import SIDES
from ...model.rules import GameRules
from ...systems.catalog import good_numbers, on_offer, producers
from ...systems.components import Identity, Team
from ...systems.market import Production, charge_team, inventory_of
from ...systems.placement import find_place, place_fault
from ...systems.purchases import purchase, purchase_fault
from ...systems.wall_lines import plan_walls
from ..appraisal import Appraisal
from ..buying import Savings
from ..plans import Site
from .build_order import BuildOrder
from .fortifying import Defenses, DefenseValues, Threats, front_of, home_of, note_threats, spot_of, sum_defenses
from .gathering import steer_gatherers
from .offers import Offers
from .options import Option, options
from .situation import Investments, Situation

INVESTING_KERNELS = (inventory_of, charge_team, note_threats, sum_defenses)

_MOST_PURCHASES = 8  # in one plan, of which one is a building, so that no tick is long


def investments_of(world: World, team: int) -> Investments:
    return esper.component_for_entity(world.tables[Team].entities[team], Investments)


class Investor:
    """It acts at its generals' decisions, so that it knows just what they know."""

    def __init__(self, world: World) -> None:
        self._world, self._teams = world, range(1, world.get(Lineup).teams + 1)
        self.build_orders: dict[int, BuildOrder] = {}
        """For each team. It is empty under rules in which only soldiers can be bought."""
        self._offers: dict[int, Offers] = {}  # each is made at need, as it draws on what later systems adopt
        world.provide(Threats, np.zeros((SIDES, 0)), saved=True)
        for team in self._teams:
            esper.add_component(world.tables[Team].entities[team], Investments())

    def adopt_rules(self, rules: GameRules) -> None:
        world, generals = self._world, self._world.get(Lineup).generals
        self._offers.clear()
        world.provide(DefenseValues, np.zeros(len(rules.kinds)))
        world.provide(Defenses, np.zeros(len(world[Site])))
        if new_sites := len(world[Site]) - world[Threats].shape[1]:
            world.provide(Threats, np.hstack([world[Threats], np.zeros((SIDES, new_sites))]))
        offered = {name for faction in set(world.get(Lineup).factions) for name in on_offer(rules, faction)}
        has_choices = any(name not in rules.units or rules.units[name].is_worker for name in offered)
        has_choices |= any(unit.requires or unit.housing or unit.production for unit in rules.units.values())
        if has_choices or any(rules.generals[name].build_order for name in generals):
            self.build_orders = {team: BuildOrder.of(rules, name) for team, name in enumerate(generals, 1)}
        elif self.build_orders:
            self.build_orders, world[Savings][:] = {}, 0
            for team in self._teams:
                investments_of(world, team).saving_for = None

    def decide(self, team: int, seconds: float, senses: Callable[[World, int], dict[str, float]]) -> None:
        """`seconds` are those since the general's last decision."""
        world = self._world
        if not (offers := self._offers.get(team)):
            offers = self._offers[team] = Offers(world, team)
            world[DefenseValues][:] = [offers.defense_values.get(kind, 0) for kind in world.get(GameRules).kinds]
        rule = offers.general.investing
        world.call(note_threats, team, min(seconds / rule.horizon, 1.0))
        if investments_of(world, team).next_plan <= world.tick:
            _Plan(world, team, offers, self.build_orders[team]).carry_out(senses(world, team), rule.interval)


class _Plan:
    """One general's, in one tick."""

    def __init__(self, world: World, team: int, offers: Offers, build_order: BuildOrder) -> None:
        self._world, self._team, self._offers, self._build_order = world, team, offers, build_order
        self._rules, self._memory = world.get(GameRules), investments_of(world, team)
        self._has_built = False

    def carry_out(self, senses: dict[str, float], interval: float) -> None:
        """It plans again when it has bought something or can pay for what it saves for, or else after `interval`."""
        world, team, memory, who = self._world, self._team, self._memory, self._world[Identity]
        memory.saving_for, world[Savings][team], wait = None, 0, math.inf
        if ((who["team"] == team) & (~who["is_unit"] | world[Production]["present"])).any():
            for _ in range(_MOST_PURCHASES):
                left = self._buy_one(Situation(world, team, self._offers, senses, memory))
                wait = min(wait, left or 0)
                if left is not None:
                    break
        memory.next_plan = world.tick + world.ticks_in(min(wait, interval))

    def _buy_one(self, situation: Situation) -> float | None:
        """Return None if it has bought something, and otherwise the seconds until it can."""
        memory, kept, wait, wanted = self._memory, dict[str, float](), math.inf, dict[str, None]()
        for option in options(situation, self._build_order):
            wanted |= dict.fromkeys(option.chain.steps if option.longest_wait else ())
            if (step := option.chain.next_step) is None or self._is_held_up(situation, step):
                continue
            price = situation.facts[step].price
            if not situation.wait_for({name: amount + kept.get(name, 0) for name, amount in price.items()}):
                if self._buy(option, step):
                    return None
            elif not kept and (seconds := situation.wait_for(price)) <= option.longest_wait:
                purpose = "" if step == option.good else f"it leads to {option.good}, and "
                kept, wait, memory.saving_for, memory.why = price, seconds, step, purpose + option.benefit.why
        self._world[Savings][self._team] = [kept.get(name, 0) for name in situation.stock]
        steer_gatherers(situation, wanted)
        return wait

    def _is_held_up(self, situation: Situation, name: str) -> bool:
        """It orders no more of a unit than can be made at once, and none that the army has no room for."""
        if name not in self._rules.units:
            return False
        makers = sum(situation.owned[kind] for kind in producers(self._rules)[name])
        return situation.coming[name] >= makers or not situation.army_room

    def _buy(self, option: Option, name: str) -> bool:
        tile = (0, 0)
        if name in self._rules.buildings:
            if self._has_built or not (found := self._place(name, option.site if name == option.good else None)):
                return False
            (name, *tile), self._has_built = found, True
        purchase(self._world, self._team, name, 1, (tile[0], tile[1]))
        if option.good in self._rules.units and option.good not in (name, *self._memory.promised):
            self._memory.promised.append(option.good)
        self._memory.tried += value_of(self._rules, name) * option.benefit.is_trial
        return True

    def _place(self, name: str, site: int | None) -> tuple[str, int, int] | None:
        world, team, kind = self._world, self._team, good_numbers(self._rules)[name]
        if site is not None and self._rules.buildings[name].is_plain and not world.get(Appraisal).values.get(name):
            return self._next_piece_of_wall(name, site)
        near = home_of(world, team) if site is None else spot_of(world, site)
        tile = near and find_place(world, kind, team, near, front_of(world, team))
        return tile and (name, *tile)

    def _next_piece_of_wall(self, wall: str, site: int) -> tuple[str, int, int] | None:
        """It plans one line for a site. The line's gate is left open ground if it cannot buy one at that moment."""
        world, team, rules, numbers = self._world, self._team, self._rules, good_numbers(self._rules)
        if site not in self._memory.walls:
            gate = next(
                (numbers[name] for name, kind in rules.buildings.items() if kind.gate and self._can_buy(name)), None
            )
            line = plan_walls(world, numbers[wall], gate, team, spot_of(world, site), front_of(world, team))
            self._memory.walls[site] = [(list(rules.kinds)[kind], column, row) for kind, column, row in line]
        while self._memory.walls[site]:
            name, column, row = self._memory.walls[site].pop(0)
            if (
                name in rules.buildings
                and self._can_buy(name)
                and not place_fault(world, numbers[name], team, column, row)
            ):
                return name, column, row
        return None

    def _can_buy(self, name: str) -> bool:
        return self._offers.general.buy.get(name) != 0 and not purchase_fault(self._world, self._team, name, 1)
