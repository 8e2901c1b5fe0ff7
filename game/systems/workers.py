"""Workers gather, build and repair. They keep out of their general's squads, but take orders from a program."""

import math
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Rows, System, World, blank, helper, kernel
from ...engine.space.grid import direction, length
from ..model.difficulty import DifficultyRule
from ..model.frame import WorkerJob
from ..model.prices import resource_names
from ..model.quantities import SIDES, TILE
from ..model.rules import GameRules
from .components import NOBODY, Team, Worker, exists, gap, radius_of
from .deposits import amount_left, is_drop_off
from .distance_fields import NO_FIELD
from .movement import Motion
from .navigation import Mode, TripPlan
from .orders import FOR_GOOD, NO_SQUAD, SquadColumns, assign
from .plugin import Plugin
from .resources import GatheringRates
from .squads import form_squads
from .stat_variants import Stunned
from .treasury import earn, spend
from .worker_errands import Gatherer, Workforce, can_pay_for_repair, go_on_gathering, health_missing, repair_price
from .worker_jobs import Crews, GathererCounts, GatherWishes, Staff, WorkerRows, give_jobs
from .worker_rules import GatherRule, WorkerRule, WorkersRule, WorkplaceRule, worker_faults
from .worker_safety import AvoidedUntil, BuildingCount, BuildingRows

plugin = Plugin()
plugin.settings("workers")(WorkersRule)
plugin.stats(units_only=True)(WorkerRule)
plugin.keys()(WorkplaceRule)
plugin.trait("is_worker")(Worker)
plugin.trait("gather", GatherRule)(Gatherer)
plugin.check(worker_faults)

WorkerSquads = NewType("WorkerSquads", Array)
"""For each team, the row of a squad with no order, which holds the workers that are on duty. 0 until there are any."""
CarriedNames = NewType("CarriedNames", list[str])
"""The resources behind the numbers in `Gatherer` and `GatherWishes`."""

_AT_SPOT = TILE / 4  # pixels from its spot at which a worker has arrived
_HELD_UP = 0.25  # of the speed that it wished for
_GRAIN = 2.0**-24  # whole numbers of these add up exactly, so a deposit of 40 pays a price of 40
_NO_INCOME = 1e-3  # a second; an average falls toward 0 but would never get there


class WorkEffects(NamedTuple):
    handicaps: Rows[DifficultyRule]
    gathering: GatheringRates
    stunned: Stunned


@kernel
def enlist(workers: Rows[Worker], armies: SquadColumns, own_squads: WorkerSquads) -> None:
    """Put each worker that has no order from a program or a scenario on duty, and release what is a worker no more."""
    for i in range(len(workers)):
        worker, member, team = workers[i], armies.members[i], armies.identity[i].team
        if team == NOBODY or not member.present:
            continue
        if worker.present and armies.squads[member.squad].independent_until != FOR_GOOD:
            assign(armies, i, own_squads[team])
            member.fought = True  # so that its walking does not count as wasted
        elif not worker.present and member.squad == own_squads[team]:
            assign(armies, i, NO_SQUAD)
        worker.is_on_duty = member.squad == own_squads[team]
        if not worker.is_on_duty:
            worker.job, worker.is_working = WorkerJob.NONE.value, False


@kernel
def work(force: Workforce, motion: Rows[Motion], effects: WorkEffects) -> None:
    """Have each worker walk to the place of its job, or do a tick's work there."""
    keep = max(1 - force.clock.dt / force.rule.smoothing, 0.0)
    for team in range(len(force.treasury.teams)):
        for resource in range(effects.gathering.shape[1]):
            rate = effects.gathering[team, resource]
            goes_on = force.treasury.teams[team].alive and rate > _NO_INCOME * (1 - keep)
            effects.gathering[team, resource] = rate * keep if goes_on else 0.0
    for i in range(len(force.workers)):
        worker, route, here = force.workers[i], force.routes[i], force.bodies.position[i]
        was_working, worker.is_working = worker.is_working, False
        if worker.job == WorkerJob.NONE or effects.stunned[worker.rule]:
            continue
        route.field, route.x, route.y, route.pace = NO_FIELD, worker.x, worker.y, math.inf
        if worker.job == WorkerJob.FLEE and worker.place_id == 0:
            route.mode = Mode.AWAY.value
        elif not _is_needed(force, i) or route.plan == TripPlan.LOST:
            worker.job = WorkerJob.NONE.value
        elif not _has_arrived(force, i, motion[i], was_working):
            route.mode = Mode.TRIP.value
        elif worker.job != WorkerJob.REST and worker.job != WorkerJob.FLEE:
            there = force.bodies.position[worker.place_row]
            route.heading_x, route.heading_y = direction(there.x - here.x, there.y - here.y)
            worker.is_working = True
            _do_job(force, effects, i, 1 - keep)


@helper
def _is_needed(force: Workforce, i: int) -> bool:
    """Whether the place of its job is still there, and still what the job is about."""
    worker, team, row = force.workers[i], force.bodies.identity[i].team, force.workers[i].place_row
    if not exists(force.bodies, row, worker.place_id):
        return False
    if worker.job == WorkerJob.GATHER:
        rate = force.rates[force.bodies.identity[i].kind, force.land.places[force.bodies.identity[row].kind].resource]
        return force.land.deposits[row].present and rate > 0
    if worker.job == WorkerJob.DELIVER:
        return is_drop_off(force.land, row, team, 1 << force.gatherers[i].resource)
    if worker.job == WorkerJob.BUILD:
        return force.land.unfinished[row].needs_builders
    return force.bodies.identity[row].team == team and (
        worker.job != WorkerJob.REPAIR or health_missing(force, row) > 0
    )


@helper
def _has_arrived(force: Workforce, i: int, walker: Motion, was_working: bool) -> bool:
    """One that is held up by the others there works from behind them."""
    worker, here = force.workers[i], force.bodies.position[i]
    reach = force.rule.home if worker.job == WorkerJob.REST or worker.job == WorkerJob.FLEE else force.rule.reach
    if was_working or length(walker.vx, walker.vy) < _HELD_UP * walker.wish_speed:
        reach += 2 * radius_of(force.bodies, i) + TILE / 2
    return length(worker.x - here.x, worker.y - here.y) <= _AT_SPOT or gap(force.bodies, i, worker.place_row) <= reach


@helper
def _do_job(force: Workforce, effects: WorkEffects, i: int, weight: float) -> None:
    """`weight` is that of this tick in the average of what is gathered."""
    worker, gatherer, who = force.workers[i], force.gatherers[i], force.bodies.identity[i]
    row, income = worker.place_row, effects.handicaps[who.team].income
    if worker.job == WorkerJob.BUILD:
        force.land.unfinished[row].effort += force.worker_rules[who.rule].build or 1.0
    elif worker.job == WorkerJob.REPAIR:
        _repair(force, i, row)
    elif worker.job == WorkerJob.DELIVER:
        earn(force.treasury, who.team, gatherer.resource, gatherer.carried * income)
        gatherer.carried, gatherer.may_switch = 0.0, True
    else:
        taken = _gather(force, i, row)
        effects.gathering[who.team, gatherer.resource] += taken * income * force.clock.rate * weight
    is_full = worker.job == WorkerJob.GATHER and gatherer.carried >= force.gather_rules[gatherer.rule].load
    if is_full or worker.job == WorkerJob.DELIVER:
        go_on_gathering(force, i)


@helper
def _gather(force: Workforce, i: int, row: int) -> float:
    """Add a tick's worth to its load, and return that."""
    gatherer, identity = force.gatherers[i], force.bodies.identity
    rule, resource = force.gather_rules[gatherer.rule], force.land.places[identity[row].kind].resource
    wanted = math.ceil(force.rates[identity[i].kind, resource] * rule.speed * force.clock.dt / _GRAIN) * _GRAIN
    room = rule.load - gatherer.carried
    taken = max(min(wanted, room, amount_left(force.land, row)), 0.0)
    force.land.deposits[row].taken += taken
    gatherer.resource, gatherer.carried = resource, rule.load if taken == room else gatherer.carried + taken
    return taken


@helper
def _repair(force: Workforce, i: int, row: int) -> None:
    who, life = force.bodies.identity[i], force.health[row]
    rate = force.worker_rules[who.rule].repair or 0.0
    mended = min(rate * force.clock.dt, max(health_missing(force, row) + life.incoming, 0.0))
    if rate == 0 or not can_pay_for_repair(force, row, mended):
        force.workers[i].job = WorkerJob.NONE.value
        return
    life.incoming -= mended
    for resource in range(force.prices.shape[1]):
        spend(force.treasury, who.team, resource, repair_price(force, row, resource, mended))


def _has_workers(world: World) -> bool:
    """Or has had any, under earlier rules."""
    return bool(world[WorkerSquads].any())


@plugin.processor()
class DirectWorkers(System):
    kernels = (enlist, give_jobs)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(WorkerSquads, np.zeros(SIDES, np.int64), saved=True)
        world.provide(CarriedNames, [], saved=True)
        world.provide(GatherWishes, np.ones((SIDES, 0)), saved=True)
        world.provide(AvoidedUntil, np.zeros((0, SIDES), np.int64), saved=True)
        world.provide(Staff, blank(Staff, SIDES))
        world.provide(BuildingCount, blank(BuildingCount, 1))

    def adopt_rules(self, rules: GameRules) -> None:
        world, names, teams = self.world, resource_names(rules), np.arange(1, len(self.world[Team]))
        if not _has_workers(world) and any(unit.is_worker for unit in rules.units.values()):
            world[WorkerSquads][teams] = form_squads(world, len(teams), team=teams, independent_until=FOR_GOOD)
        if names != world[CarriedNames]:
            self._renumber_resources(names)
        world.provide(GathererCounts, np.zeros((SIDES, len(names)), np.int64))

    def make_room(self, capacity: int) -> None:
        if self.is_needed():
            world, avoided = self.world, self.world[AvoidedUntil]
            world.provide(AvoidedUntil, np.pad(avoided, ((0, max(capacity - len(avoided), 0)), (0, 0))))
            world.provide(Crews, np.zeros((capacity, SIDES), np.int64))
            for key in (WorkerRows, BuildingRows):
                world.provide(key, np.zeros(capacity, np.int64))

    def is_needed(self) -> bool:
        return _has_workers(self.world)

    def _renumber_resources(self, names: list[str]) -> None:
        """A load of a resource that is gone is lost."""
        world, gatherers = self.world, self.world[Gatherer]
        was, wishes = gatherers["resource"].copy(), np.ones((SIDES, len(names)))
        for old, name in enumerate(world[CarriedNames]):
            gatherers["resource"][was == old] = names.index(name) if name in names else 0
            gatherers["carried"][was == old] *= name in names
            if name in names:
                wishes[:, names.index(name)] = world[GatherWishes][:, old]
        world.provide(GatherWishes, wishes)
        world.provide(CarriedNames, names)


@plugin.processor()
class Work(System):
    kernels = (work,)

    def is_needed(self) -> bool:
        return _has_workers(self.world)
