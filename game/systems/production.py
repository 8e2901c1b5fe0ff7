"""A castle makes the unit that its general has asked for, as soon as the team can pay."""

from typing import NamedTuple

from pydantic import Field

from ...engine.ecs import Clock, Picked, Rows, as_named, helper, kernel, random_signed
from ...engine.rules import Rule
from ...engine.space.grid import Grid, cell_at, center_of
from ..model.frame import EventKind
from ..model.quantities import SIDES, Count, PositiveAmount, Seconds
from .components import Bodies, Chance, Identity, Team, half_side
from .system import System, Trait


class PriceRule(Rule):
    cost: PositiveAmount | None = Field(default=None, description="Gold that it costs. Without one it is not for sale.")


class LimitRule(Rule):
    army_limit: Count = Field(description="A team with this many units makes no more.")


class ProductionRule(Rule):
    seconds: Seconds = Field(description="Seconds that it takes to make one unit.")


class Production(Trait, key="production", rule=ProductionRule):
    busy: bool
    kind: int  # that it is making
    remaining: float  # seconds
    gate_x: float  # where the finished unit appears
    gate_y: float


class Market(NamedTuple):
    teams: Rows[Team]
    prices: Rows[PriceRule]
    limit: LimitRule


@helper
def price(market: Market, kind: int, team: int) -> float:
    """What a kind of unit costs, or 0 when it is not for sale."""
    return market.prices[kind * SIDES + team].cost or 0.0


@kernel
def produce(
    makers: Rows[Production],
    rules: Rows[ProductionRule],
    market: Market,
    bodies: Bodies,
    grid: Grid,
    clock: Clock,
    finished: Picked,
) -> int:
    count = 0
    for i in range(len(makers)):
        maker = makers[i]
        if not maker.present:
            continue
        team = market.teams[bodies.identity[i].team]
        cost = price(market, team.wanted, bodies.identity[i].team)
        if not maker.busy and team.ordering and team.gold >= cost and team.army < market.limit.army_limit:
            team.gold, team.spent, team.ordering = team.gold - cost, team.spent + cost, False
            team.army += 1  # so that a second castle cannot pass the limit
            maker.busy, maker.kind, maker.remaining = True, team.wanted, rules[maker.rule].seconds
        if maker.busy:
            maker.remaining = max(maker.remaining - clock.dt, 0.0)
            if maker.remaining < clock.dt / 2 and _find_gate(maker, bodies, i, grid, clock):
                maker.busy = False
                team.trained += 1
                finished[count] = i
                count += 1
    return count


@helper
def _find_gate(maker: Production, bodies: Bodies, i: int, grid: Grid, clock: Clock) -> bool:
    """Choose an open tile beside the maker, by lot. One that is walled in has none."""
    here, reach = bodies.position[i], int(half_side(bodies, i) / grid.tile + 0.5)
    middle, best = cell_at(grid, here.x, here.y), -2.0
    for down in range(-reach, reach + 1):
        for right in range(-reach, reach + 1):
            cell = middle + down * grid.stride + right
            column = middle % grid.stride + right
            if 0 <= cell < len(grid.blocked) and 0 <= column < grid.stride and not grid.blocked[cell]:
                lot = random_signed(clock.seed, clock.tick, cell, Chance.GATE.value)
                if lot > best:
                    best = lot
                    maker.gate_x, maker.gate_y = center_of(grid, cell)
    return best > -2.0


class Produce(System):
    traits = (Production,)
    kernels = (produce,)
    optional = True

    def adopt_rules(self) -> None:
        world = self.world
        world.provide_rule(world.rules.rules, LimitRule)
        world.provide_stats(PriceRule, list(world.kinds.values()))
        for team, level in enumerate(world.difficulty, 1):
            for unit in world.rules.units.keys() & world.rules.difficulties[level].banned:
                world[PriceRule]["cost"][world.kind_numbers[unit] * SIDES + team] = 0

    def attend(self, count: int) -> None:
        world = self.world
        for row in world.picked(count):
            maker, team = as_named(world[Production], row), as_named(world[Identity], row).team
            world.report(EventKind.TRAINED, world.spawn(maker.kind, team, [maker.gate_x], [maker.gate_y]))
