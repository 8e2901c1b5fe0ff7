"""Sending a worker to a place: to a deposit, to a drop-off with its load, or to any other building."""

import math
from typing import Annotated, NamedTuple

from ...engine.ecs import Clock, Rows, Trait, helper, random_signed
from ...engine.space.grid import cell_at, center_of, grid_of, length
from ...engine.space.pathfinding import cells_around
from ..maps.path_maps import can_walk, map_of
from ..model.frame import WorkerJob
from ..model.quantities import TILE
from .catalog import Prices
from .components import Bodies, Chance, Worker, exists, gap, half_side
from .deposits import DepositColumns, haul_of, is_drop_off
from .health import Health, HealthRule
from .navigation import Route, TripPlan
from .treasury import Treasury, stock_of
from .worker_rules import BuilderTable, GatherRates, GatherRule, WorkerRule, WorkersRule

NO_ROW = -1

_SPREAD = TILE  # pixels of like or dislike that a worker has for each side of a building, so that a crew spreads out


class Gatherer(Trait):
    deposit_row: Annotated[int, "The row of its deposit. It is no entity, and holds only while `deposit_id` is not 0."]
    deposit_id: Annotated[int, "That deposit's id, or 0."]
    resource: Annotated[int, "What it carries: 0 for gold, and then the rules' resources in order."]
    carried: Annotated[float, "How much of it."]
    may_switch: Annotated[bool, "Whether it has just delivered, and so may be sent to another deposit."]


class Workforce(NamedTuple):
    bodies: Bodies
    workers: Rows[Worker]
    gatherers: Rows[Gatherer]
    routes: Rows[Route]
    health: Rows[Health]
    health_rules: Rows[HealthRule]
    worker_rules: Rows[WorkerRule]
    gather_rules: Rows[GatherRule]
    rates: GatherRates
    builders: BuilderTable
    land: DepositColumns
    treasury: Treasury
    prices: Prices
    rule: WorkersRule
    clock: Clock


@helper
def can_get_to(force: Workforce, i: int, row: int) -> bool:
    who, here, there = force.bodies.identity[i], force.bodies.position[i], force.bodies.position[row]
    return can_walk(force.land.maps, who.kind, who.team, here.x, here.y, there.x, there.y, half_side(force.bodies, row))


@helper
def send(force: Workforce, i: int, job: int, row: int) -> None:
    """Give a worker a job at a building, and a spot beside that to walk to. If it can reach none, it has no job."""
    bodies, worker, maps = force.bodies, force.workers[i], force.land.maps
    who, here, there = bodies.identity[i], bodies.position[i], bodies.position[row]
    number = map_of(maps, who.kind, who.team)
    grid, regions, least = grid_of(maps.grids, number), maps.regions[number], math.inf
    top, left, bottom, right = cells_around(grid, there.x, there.y, half_side(bodies, row))
    region = regions[cell_at(grid, here.x, here.y)]
    for line in range(top, bottom + 1 if region != 0 else top):
        for cell in range(line * grid.stride + left, line * grid.stride + right + 1):
            if regions[cell] == region:
                x, y = center_of(grid, cell)
                liking = random_signed(force.clock.seed, cell, who.id, Chance.WORK_SPOT.value)
                effort = length(x - here.x, y - here.y) + _SPREAD * liking
                if effort < least:
                    least, worker.x, worker.y = effort, x, y
    worker.job, worker.is_working = job if least < math.inf else WorkerJob.NONE.value, False
    worker.place_row, worker.place_id = row, bodies.identity[row].id
    force.routes[i].plan = TripPlan.NONE.value


@helper
def go_on_gathering(force: Workforce, i: int) -> None:
    """Send a gatherer to its deposit, or first to a drop-off if it has a load that it cannot add to there."""
    gatherer, who, row = force.gatherers[i], force.bodies.identity[i], force.gatherers[i].deposit_row
    has_deposit = exists(force.bodies, row, gatherer.deposit_id) and force.land.deposits[row].present
    is_same = has_deposit and force.land.places[force.bodies.identity[row].kind].resource == gatherer.resource
    job, place = WorkerJob.GATHER.value, row if has_deposit else NO_ROW
    if gatherer.carried > 0 and (not is_same or gatherer.carried >= force.gather_rules[gatherer.rule].load):
        haul_row = NO_ROW
        if is_same:
            haul = haul_of(force.land, who.kind, who.team, force.land.deposits[row].number)
            if exists(force.bodies, haul.drop_row, haul.drop_id):
                haul_row = haul.drop_row if is_drop_off(force.land, haul.drop_row, who.team, -1) else NO_ROW
        drop_off = haul_row if haul_row != NO_ROW else _nearest_drop_off(force, i)
        if drop_off != NO_ROW or is_same:
            job, place = WorkerJob.DELIVER.value, drop_off
        elif has_deposit:
            gatherer.carried = 0.0  # it has nowhere to bring that
    force.workers[i].job = WorkerJob.NONE.value
    if place != NO_ROW:
        send(force, i, job, place)


@helper
def _nearest_drop_off(force: Workforce, i: int) -> int:
    nearest, least = NO_ROW, math.inf
    for row in range(len(force.bodies.identity)):
        if is_drop_off(force.land, row, force.bodies.identity[i].team, 1 << force.gatherers[i].resource):
            if gap(force.bodies, i, row) < least and can_get_to(force, i, row):
                nearest, least = row, gap(force.bodies, i, row)
    return nearest


@helper
def health_missing(force: Workforce, row: int) -> float:
    life = force.health[row]
    return (force.health_rules[life.rule].health or 0.0) - life.current if life.present else 0.0


@helper
def repair_price(force: Workforce, row: int, resource: int, health: float) -> float:
    """What it costs of one resource to give a building so much health."""
    share = health / (force.health_rules[force.health[row].rule].health or 1.0)
    return force.prices[force.bodies.identity[row].kind, resource] * force.rule.repair_cost * share


@helper
def can_pay_for_repair(force: Workforce, row: int, health: float) -> bool:
    for resource in range(force.prices.shape[1]):
        price = repair_price(force, row, resource, health)
        if price > 0 and stock_of(force.treasury, force.bodies.identity[row].team, resource) < price:
            return False
    return True
