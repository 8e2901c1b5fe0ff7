"""The part of a frame that is about workers and deposits."""

import numpy as np

from ...engine.ecs import Array, World, blank
from ..model.frame import NO_WORK, Animation, WorkView, find
from ..model.rules import GameRules, once_per_rulebook
from ..systems.components import Identity, Worker
from ..systems.deposits import Deposit
from ..systems.worker_errands import Gatherer
from ..systems.worker_rules import Workplace

_STEP = 1 / 8  # a power of two leaves the low bytes of a float zero


def work_views(world: World, figures: Array) -> Array:
    """A view of each worker and deposit. The figures of those that are at work get that animation."""
    if not _has_work(world.get(GameRules)):
        return NO_WORK
    rows = np.flatnonzero(world[Worker]["present"] | world[Deposit]["present"])
    rows = rows[world[Identity]["id"][rows].argsort()]
    who, workers, gatherers, deposits = (world[column][rows] for column in (Identity, Worker, Gatherer, Deposit))
    views, places = blank(WorkView, len(rows)), world[Workplace][who["kind"]]
    views["id"], views["job"] = who["id"], workers["job"]
    views["resource"] = np.where(who["is_unit"], gatherers["resource"], places["resource"])
    amounts = np.where(who["is_unit"], gatherers["carried"], np.maximum(places["amount"] - deposits["taken"], 0))
    views["amount"] = np.rint(amounts / _STEP) * _STEP
    index, is_shown = find(figures, views["id"][workers["is_working"]])
    figures["animation"][index[is_shown]] = Animation.WORK
    return views


@once_per_rulebook
def _has_work(rules: GameRules) -> bool:
    return any(kind.is_worker or kind.deposit for kind in rules.kinds.values())
