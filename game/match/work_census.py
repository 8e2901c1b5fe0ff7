"""What each team has under way: in its producers and their queues, in research, and in scaffolding."""

from collections.abc import Iterator

from ...engine.ecs import World
from ..model.frame import MOST_JOBS, NOWHERE, UNLISTED, Job
from ..model.lineup import Lineup
from ..model.prices import goods
from ..model.rules import GameRules, once_per_rulebook
from ..systems.catalog import USUAL_TIME, Good
from ..systems.components import Construction, Identity
from ..systems.good_rules import ProductionRule
from ..systems.market import Production, QueueEntry
from ..systems.upgrades import upgrades_of


def jobs_by_team(world: World) -> list[list[Job]]:
    """For each team, from nobody up. What is being made comes first, and then what waits, in the order of its queue."""
    found: list[list[Job]] = [[] for _ in range(world.get(Lineup).teams + 1)]
    names = _good_names(world.get(GameRules))
    for source in (_in_research, _in_producers, _in_scaffolding, _in_queues):
        for team, job in source(world, names):
            found[team].append(job)
    return [jobs if len(jobs) <= MOST_JOBS else [*jobs[:MOST_JOBS], *_summed(jobs[MOST_JOBS:])] for jobs in found]


@once_per_rulebook
def _good_names(rules: GameRules) -> list[str]:
    return list(goods(rules))


def _in_research(world: World, names: list[str]) -> Iterator[tuple[int, Job]]:
    upgrades = world.get(GameRules).upgrades
    for team in range(1, world.get(Lineup).teams + 1) if upgrades else ():
        for name, last_tick in upgrades_of(world, team).under_way.items():
            yield team, Job(name, _progress(last_tick + 1 - world.tick, world.ticks_in(upgrades[name].seconds)))


def _in_producers(world: World, names: list[str]) -> Iterator[tuple[int, Job]]:
    makers, who = world[Production], world[Identity]
    for row in makers["busy"].nonzero()[0].tolist():
        maker, owner = makers[row], who[row]
        seconds = world[Good]["seconds"].item(good := maker["kind"])
        seconds = world[ProductionRule]["seconds"].item(maker["rule"]) if seconds == USUAL_TIME else seconds
        yield owner["team"], Job(names[good], _progress(float(maker["remaining"]), seconds), int(owner["id"]))


def _in_scaffolding(world: World, names: list[str]) -> Iterator[tuple[int, Job]]:
    sites = world[Construction]
    if len(rows := sites["present"].nonzero()[0]):
        owners = world[Identity][["team", "kind", "id"]][rows].tolist()
        for (team, kind, site), progress in zip(owners, sites["progress"][rows].tolist(), strict=True):
            yield team, Job(names[kind], _progress(1 - progress, 1), site)


def _in_queues(world: World, names: list[str]) -> Iterator[tuple[int, Job]]:
    who = world[Identity]
    for team, row, producer, good, waiting in world[QueueEntry].tolist():
        if waiting:
            is_there = who["present"][row] and who["id"][row] == producer and who["team"][row] == team
            yield team, Job(names[good], None, producer if is_there else NOWHERE, waiting)


def _progress(left: float, whole: float) -> float:
    """In hundredths, which a replay keeps in few bytes. A reload may have made the whole less than what is left."""
    return round(100 * min(max(1 - left / whole, 0), 1)) / 100 if whole else 1.0


def _summed(jobs: list[Job]) -> list[Job]:
    """For each good, one job for all that are being made, with the progress of the first, and one for all that wait."""
    groups: dict[tuple[str, bool], list[Job]] = {}
    for job in jobs:
        groups.setdefault((job.good, job.progress is None), []).append(job)
    return [
        Job(good, max(group, key=lambda job: job.progress or 0).progress, UNLISTED, sum(job.number for job in group))
        for (good, _), group in groups.items()
    ]
