"""The rows of a card that say what a worker does and carries, or what a deposit has left."""

import math
from typing import Any

from ...model.frame import Animation, Frame, WorkerJob
from ...model.prices import resource_names
from ...model.rules import GameRules

_WALKING = {
    WorkerJob.NONE: "Looks for work",
    WorkerJob.REST: "Goes home, with no work to do",
    WorkerJob.GATHER: "Goes to a deposit",
    WorkerJob.DELIVER: "Brings its load to a drop-off",
    WorkerJob.BUILD: "Goes to build",
    WorkerJob.REPAIR: "Goes to repair",
    WorkerJob.FLEE: "Flees",
}
_THERE = {
    WorkerJob.REST: "Waits at home, with no work to do",
    WorkerJob.GATHER: "Gathers",
    WorkerJob.BUILD: "Builds",
    WorkerJob.REPAIR: "Repairs",
}


def worker_rows(rules: GameRules, frame: Frame, figure: Any) -> list[tuple[str, str]]:
    """There are none for anything else, or for a worker that follows an order."""
    for work in frame.work[frame.work["id"] == figure["id"]]:
        kind, name = list(rules.kinds.values())[figure["kind"]], resource_names(rules)[work["resource"]]
        if kind.deposit:
            ((name, full),) = kind.deposit.model_extra.items()
            return [("Left", f"{math.ceil(work['amount']):,} of {full:,.10g} {name}")]
        if figure["state"] < 0:
            job, has_arrived = WorkerJob(work["job"]), figure["animation"] != Animation.WALK
            load = f"{work['amount']:,.0f} {name}" if work["amount"] >= 1 else "Nothing"
            return [("Job", (has_arrived and _THERE.get(job)) or _WALKING[job]), *[("Load", load)] * bool(kind.gather)]
    return []
