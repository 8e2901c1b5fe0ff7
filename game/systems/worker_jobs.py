"""Sharing out each team's workers among its unfinished buildings, its damaged ones, and the deposits."""

import math
from typing import NamedTuple, NewType

from ...engine.ecs import Array, Record, Rows, helper, kernel, ticks_in
from ..model.frame import WorkerJob
from .components import NOBODY, exists, gap
from .deposits import haul_of
from .worker_errands import NO_ROW, Workforce, can_get_to, can_pay_for_repair, go_on_gathering, health_missing, send
from .worker_safety import Surroundings, nearest_home, watch_for_danger

GatherWishes = NewType("GatherWishes", Array)
"""[team, resource]: the weights by which its gatherers share themselves out. One of 0 is the last resort."""
WorkerRows = NewType("WorkerRows", Array)
Crews = NewType("Crews", Array)
"""[row, team]: the workers that have that building as their job."""
GathererCounts = NewType("GathererCounts", Array)
"""[team, resource]"""

_LEAST_WISH = 1e-9
_LOYALTY = 0.999  # a factor for the job that a worker has, so that it stays where another is just as good
_ONE_WAY = 0.25  # what a pixel of the walk to a new deposit counts, beside one of every haul from it


class Staff(Record):
    """One team's workers. Team 0 has the total."""

    workers: int
    on_buildings: int


class JobColumns(NamedTuple):
    wishes: GatherWishes
    workers: WorkerRows
    staff: Rows[Staff]
    crews: Crews
    gatherers: GathererCounts


@kernel
def give_jobs(force: Workforce, around: Surroundings, jobs: JobColumns) -> None:
    """At intervals, let workers look for danger. Then staff the buildings, and send the rest to gather or go home."""
    if force.clock.tick % ticks_in(force.clock, force.rule.interval) != 0:
        return
    _list_rows(force, around, jobs)
    for number in range(jobs.staff[NOBODY].workers):
        watch_for_danger(force, around, jobs.workers[number])
        _count(force, jobs, jobs.workers[number], 1)
    # Every building gets its first worker before any gets a second.
    for job in (WorkerJob.BUILD.value, WorkerJob.REPAIR.value):
        for crew in range(force.rule.crew):
            for number in range(around.size.listed):
                row = around.buildings[number]
                if _wants_worker(force, around, row, job) and jobs.crews[row, force.bodies.identity[row].team] == crew:
                    _send_nearest(force, jobs, row, job)
    for number in range(jobs.staff[NOBODY].workers):
        _find_own_job(force, around, jobs, jobs.workers[number])


@helper
def _list_rows(force: Workforce, around: Surroundings, jobs: JobColumns) -> None:
    around.size.listed = 0
    for team in range(len(jobs.staff)):
        jobs.staff[team].workers = jobs.staff[team].on_buildings = 0
        for resource in range(jobs.gatherers.shape[1]):
            jobs.gatherers[team, resource] = 0
    for i in range(len(force.bodies.identity)):
        who = force.bodies.identity[i]
        if force.workers[i].is_on_duty:
            jobs.workers[jobs.staff[NOBODY].workers] = i
            jobs.staff[NOBODY].workers += 1
            jobs.staff[who.team].workers += 1
        elif who.present and not who.is_unit:
            for team in range(jobs.crews.shape[1]):
                jobs.crews[i, team] = 0
            if who.team != NOBODY or around.weapons[i].present:
                around.buildings[around.size.listed] = i
                around.size.listed += 1


@helper
def _count(force: Workforce, jobs: JobColumns, i: int, change: int) -> None:
    """Add a worker to the counts for its job, or with -1 take it out."""
    worker, gatherer, team = force.workers[i], force.gatherers[i], force.bodies.identity[i].team
    if worker.job == WorkerJob.BUILD or worker.job == WorkerJob.REPAIR:
        jobs.crews[worker.place_row, team] += change * exists(force.bodies, worker.place_row, worker.place_id)
        jobs.staff[team].on_buildings += change
    elif _has_deposit(force, i):
        jobs.crews[gatherer.deposit_row, team] += change
        jobs.gatherers[team, force.land.places[force.bodies.identity[gatherer.deposit_row].kind].resource] += change


@helper
def _has_deposit(force: Workforce, i: int) -> bool:
    job, gatherer = force.workers[i].job, force.gatherers[i]
    is_gathering = job == WorkerJob.GATHER or job == WorkerJob.DELIVER
    return is_gathering and exists(force.bodies, gatherer.deposit_row, gatherer.deposit_id)


@helper
def _wants_worker(force: Workforce, around: Surroundings, row: int, job: int) -> bool:
    site, team = force.land.unfinished[row], force.bodies.identity[row].team
    if team == NOBODY or around.avoided[row, team] > force.clock.tick:
        return False
    return site.needs_builders if job == WorkerJob.BUILD else not site.present and health_missing(force, row) > 0


@helper
def _send_nearest(force: Workforce, jobs: JobColumns, row: int, job: int) -> None:
    building, nearest, least = force.bodies.identity[row], NO_ROW, math.inf
    staff = jobs.staff[building.team]
    may_stop_gathering = staff.on_buildings < max(int(force.rule.building_share * staff.workers), 1)
    for number in range(jobs.staff[NOBODY].workers):
        i = jobs.workers[number]
        who, now = force.bodies.identity[i], force.workers[i].job
        if who.team != building.team or now == job or now == WorkerJob.BUILD or now == WorkerJob.FLEE:
            continue
        if (may_stop_gathering or not _has_deposit(force, i)) and gap(force.bodies, i, row) < least:
            mended = min(force.worker_rules[who.rule].repair or 0.0, health_missing(force, row))  # in a second
            is_able = mended > 0 and can_pay_for_repair(force, row, mended)
            is_able = force.builders[building.kind, who.kind] if job == WorkerJob.BUILD else is_able
            if is_able and can_get_to(force, i, row):
                nearest, least = i, gap(force.bodies, i, row)
    if nearest != NO_ROW:
        _count(force, jobs, nearest, -1)
        send(force, nearest, job, row)
        _count(force, jobs, nearest, 1)


@helper
def _find_own_job(force: Workforce, around: Surroundings, jobs: JobColumns, i: int) -> None:
    worker, gatherer = force.workers[i], force.gatherers[i]
    is_free = worker.job == WorkerJob.NONE or worker.job == WorkerJob.REST
    worker.is_idle = is_free
    if gatherer.present and (is_free or (worker.job == WorkerJob.GATHER and gatherer.may_switch)):
        _count(force, jobs, i, -1)
        row = _best_deposit(force, around, jobs, i)
        if worker.job == WorkerJob.NONE or row != (NO_ROW if is_free else gatherer.deposit_row):
            gatherer.deposit_row = max(row, 0)
            gatherer.deposit_id = 0 if row == NO_ROW else force.bodies.identity[row].id
            go_on_gathering(force, i)
        gatherer.may_switch = False
        _count(force, jobs, i, 1)
    home = nearest_home(force, around, i) if worker.job == WorkerJob.NONE else NO_ROW
    if home != NO_ROW:
        send(force, i, WorkerJob.REST.value, home)
    worker.is_idle &= worker.job == WorkerJob.NONE or worker.job == WorkerJob.REST


@helper
def _best_deposit(force: Workforce, around: Surroundings, jobs: JobColumns, i: int) -> int:
    """Of the resource that has the fewest gatherers for its wish, the one with room and the shortest haul."""
    who, land, gatherer = force.bodies.identity[i], force.land, force.gatherers[i]
    best, least_supply, least_effort = NO_ROW, math.inf, math.inf
    for number in range(len(land.rows)):
        row, haul = land.rows[number], haul_of(land, who.kind, who.team, number)
        place = land.places[force.bodies.identity[row].kind]
        if not exists(force.bodies, row, haul.deposit_id) or force.rates[who.kind, place.resource] == 0:
            continue
        if around.avoided[row, who.team] > force.clock.tick:
            force.workers[i].is_idle = False  # it only waits
        elif jobs.crews[row, who.team] < place.room:
            wish = max(jobs.wishes[who.team, place.resource], _LEAST_WISH)
            supply = (jobs.gatherers[who.team, place.resource] + 0.5) / wish
            supply *= _LOYALTY if gatherer.may_switch and place.resource == gatherer.resource else 1.0
            effort = haul.distance + _ONE_WAY * gap(force.bodies, i, row)
            is_better = supply < least_supply or (supply == least_supply and effort < least_effort)
            if is_better and can_get_to(force, i, row):
                best, least_supply, least_effort = row, supply, effort
    return best
