"""A castle makes the unit that its general has asked for, as soon as the team can pay."""

from typing import Annotated, NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ecs import (
    Clock,
    Kinds,
    Picked,
    Rows,
    System,
    Trait,
    World,
    as_named,
    helper,
    kernel,
    random_signed,
)
from ...engine.rules import Rule
from ...engine.space.grid import Grid, cell_at, center_of
from ..maps.path_maps import PathMaps
from ..model.frame import EventKind
from ..model.lineup import Lineup
from ..model.quantities import SIDES, Count, PositiveAmount, Seconds
from ..model.rules import GameRules
from .components import Bodies, Chance, Identity, Team, half_side
from .events import report
from .plugin import Plugin
from .spawning import is_in_play, spawn
from .tallies import Prepaid

plugin = Plugin()


HasPrepaid = NewType("HasPrepaid", int)
"""Whether any unit has been bought from outside the match. Until then, `Prepaid` is not searched."""
_NO_KIND = -1


@plugin.stats(units_only=True)
class PriceRule(Rule):
    cost: PositiveAmount | None = Field(default=None, description="Gold that it costs. Without one it is not for sale.")


@plugin.settings()
class LimitRule(Rule):
    army_limit: Count = Field(description="A team with this many units makes no more.")


class ProductionRule(Rule):
    """Lets it make the units that its general buys."""

    seconds: Seconds = Field(description="Seconds that it takes to make one unit.")


@plugin.trait("production", ProductionRule)
class Production(Trait):
    busy: Annotated[bool, "Whether it is making a unit."]
    kind: Annotated[int, "The kind that it is making."]
    remaining: Annotated[float, "Seconds until that is ready."]
    gate_x: Annotated[float, "Where the last unit appeared."]
    gate_y: Annotated[float, "Where the last unit appeared."]


class Market(NamedTuple):
    teams: Rows[Team]
    prices: Rows[PriceRule]
    limit: LimitRule
    prepaid: Prepaid
    has_prepaid: HasPrepaid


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
    """Start a unit in each idle building that has an order, and list the buildings whose unit is ready."""
    count = 0
    for i in range(len(makers)):
        maker = makers[i]
        if not maker.present:
            continue
        team = market.teams[bodies.identity[i].team]
        if not maker.busy and team.army < market.limit.army_limit:
            kind = _take_order(market, bodies.identity[i].team)
            if kind != _NO_KIND:
                team.army += 1  # so that a second castle cannot pass the limit
                maker.busy, maker.kind, maker.remaining = True, kind, rules[maker.rule].seconds
        if maker.busy:
            maker.remaining = max(maker.remaining - clock.dt, 0.0)
            if maker.remaining < clock.dt / 2 and _find_gate(maker, bodies, i, grid, clock):
                maker.busy = False
                team.trained += 1
                finished[count] = i
                count += 1
    return count


@helper
def _take_order(market: Market, number: int) -> int:
    """A unit that was paid for in advance, or else the one that the general wants, if the team can pay for it now."""
    for kind in range(market.prepaid.shape[1] if market.has_prepaid else 0):
        if market.prepaid[number, kind] > 0:
            market.prepaid[number, kind] -= 1
            return kind
    team = market.teams[number]
    cost = price(market, team.wanted, number)
    if not team.ordering or team.gold < cost:
        return _NO_KIND
    team.gold, team.spent, team.ordering = team.gold - cost, team.spent + cost, False
    return team.wanted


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


@plugin.processor()
class Produce(System):
    kernels = (produce,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(HasPrepaid, 0, saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world = self.world
        for team, level in enumerate(world.get(Lineup).difficulty, 1):
            for unit in rules.units.keys() & rules.difficulties[level].banned:
                world[PriceRule]["cost"][world.get(Kinds).numbers[unit] * SIDES + team] = 0
        # Nor is one for sale that can cross no ground of this map.
        maps = world.get(PathMaps)
        world[PriceRule]["cost"].reshape(-1, SIDES)[np.flatnonzero(~maps.has_ground[maps.of_kind])] = 0

    def is_needed(self) -> bool:
        return is_in_play(self.world, Production)

    def run_python(self, count: int) -> None:
        world = self.world
        for row in world.picked(count):
            maker, team = as_named(world[Production], row), as_named(world[Identity], row).team
            report(world, EventKind.TRAINED, spawn(world, maker.kind, team, [maker.gate_x], [maker.gate_y]))
