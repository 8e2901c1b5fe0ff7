"""What a team would gain from one more worker or drop-off. Each gain is so much a second of each resource."""

from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, Kinds, World, as_named
from ..maps.path_maps import PathMaps
from ..model.difficulty import DifficultyRule
from ..model.quantities import SIDES, TILE
from .components import Identity, Position
from .deposits import Deposit, DepositRows, Haul
from .free_places import nearest_place
from .movement import MotionRule
from .worker_errands import Gatherer
from .worker_jobs import GatherWishes
from .worker_rules import GatherRates, GatherRule, Workplace

_MOST_DROP_OFF_PLACES = 6
_BESIDE = 3 * TILE  # pixels; no drop-off can shorten such a haul by much


class OpenDeposits(NamedTuple):
    """Those that a team can gather from, with one element for each."""

    rows: Array
    resource: Array
    room: Array
    distance: Array


def can_gather(world: World, kind: int, team: int, resource: int) -> bool:
    """Whether a deposit of a resource is within the reach of such a worker of the team."""
    return resource in _open_deposits(world, kind, team).resource


def worker_gain(world: World, kind: int, team: int, coming: int = 0) -> Array:
    """What one more of a kind would bring in, after the team's gatherers and some that are coming have their places."""
    deposits, workers = _open_deposits(world, kind, team), len(_gatherers(world, team)) + coming
    count = world[GatherRates].shape[1]
    if workers >= deposits.room.sum():
        return np.zeros(count)
    resources, yields = _places_taken(world, kind, team, deposits, workers + 1)
    return np.bincount(resources, yields, count) - np.bincount(resources[:workers], yields[:workers], count)


def best_drop_off(world: World, kind: int, team: int) -> tuple[Array, tuple[int, int] | None]:
    """What the team's gatherers would gain from one more drop-off at its best place, and that place if they would."""
    best, chosen, rows = np.zeros(world[GatherRates].shape[1]), None, _gatherers(world, team)
    if not len(rows) or not (takes := world[Workplace]["takes"].item(kind)):
        return best, chosen
    worker, half_side = (
        np.bincount(world[Identity]["kind"][rows]).argmax().item(),
        world.get(Kinds).rules[kind].half_side,
    )
    deposits = _open_deposits(world, worker, team)
    xs, ys = (world[Position][axis][deposits.rows] for axis in "xy")
    is_taken, now = takes >> deposits.resource & 1 == 1, _harvest(world, worker, team, deposits, len(rows))
    untried = is_taken & (deposits.distance > _BESIDE)
    for _ in range(_MOST_DROP_OFF_PLACES):  # from the nearest, which is the safest
        if not untried.any():
            break
        number = np.where(untried, deposits.distance, np.inf).argmin()
        group = untried & (np.maximum(abs(xs - xs[number]), abs(ys - ys[number])) <= 2 * _BESIDE)
        untried &= ~group
        place = nearest_place(world, kind, team, (xs[number], ys[number]), (xs[group].mean(), ys[group].mean()))
        if place is None:
            continue
        dx, dy = (
            np.maximum(abs(at - (tile + 0.5) * TILE) - half_side, 0) for at, tile in zip((xs, ys), place, strict=True)
        )
        shortened = np.minimum(deposits.distance, np.maximum(np.sqrt(dx * dx + dy * dy) - 1.5 * TILE, 0))
        after = deposits._replace(distance=np.where(is_taken & group, shortened, deposits.distance))
        gain = _harvest(world, worker, team, after, len(rows)) - now
        if gain.sum() > best.sum() * 1.1 + 1e-9:
            best, chosen = gain, place
    return np.maximum(best, 0), chosen


def _gatherers(world: World, team: int) -> Array:
    return np.flatnonzero(world[Gatherer]["present"] & (world[Identity]["team"] == team))


def _open_deposits(world: World, kind: int, team: int) -> OpenDeposits:
    rows, who = world[DepositRows], world[Identity]
    first = (world.get(PathMaps).of_kind.item(kind) * SIDES + team) * len(rows)
    hauls = world[Haul][first : first + len(rows)]
    if len(hauls) < len(rows):  # no gatherer crosses the ground as this kind does
        rows, hauls = rows[:0], hauls[:0]
    kinds = who["kind"][rows]
    resources, rooms = world[Workplace]["resource"][kinds], world[Workplace]["room"][kinds]
    is_open = (hauls["deposit_id"] == who["id"][rows]) & world[Deposit]["present"][rows]
    is_open &= world[GatherRates][kind][resources] > 0
    return OpenDeposits(rows[is_open], resources[is_open], rooms[is_open], hauls["distance"][is_open])


def _yields(world: World, kind: int, team: int, deposits: OpenDeposits) -> Array:
    """For each deposit, what one worker brings in from it each second."""
    rule, speed = as_named(world[GatherRule], kind * SIDES + team), world[MotionRule]["speed"][kind * SIDES + team]
    gathering = rule.load / (world[GatherRates][kind, deposits.resource] * rule.speed)
    return rule.load / (gathering + 2 * deposits.distance / speed) * world[DifficultyRule]["income"][team]


def _harvest(world: World, kind: int, team: int, deposits: OpenDeposits, workers: int) -> Array:
    """What so many workers bring in."""
    return np.bincount(*_places_taken(world, kind, team, deposits, workers), world[GatherRates].shape[1])


def _places_taken(world: World, kind: int, team: int, deposits: OpenDeposits, workers: int) -> tuple[Array, Array]:
    """The resource and the yield of each worker in turn, as they share themselves out by the team's wishes."""
    yields, wishes = _yields(world, kind, team, deposits), np.maximum(world[GatherWishes][team], 1e-9)
    order = np.lexsort((deposits.distance, deposits.resource))
    places = np.repeat(order, np.minimum(deposits.room[order], workers))
    resources = deposits.resource[places]
    before = np.arange(len(places)) - np.searchsorted(resources, resources)
    taken = np.argsort((before + 0.5) / wishes[resources], kind="stable")[:workers]
    return resources[taken], yields[places[taken]]
