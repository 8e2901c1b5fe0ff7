"""Playing on the workers of a Dask cluster, which share no disk with this machine."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from distributed import Client, Future, KilledWorker

from ....engine.errors import InputError
from .pool import Pool, Task, WorkerDeath

TIMEOUT = 10  # seconds to wait for the scheduler

_WORKER_COUNT_INTERVAL = 2  # seconds; workers come and go
_BACKLOG = 8  # tasks for each thread, to cover their way there and back


class Cluster(Pool[Task]):
    """The scheduler itself hands a dead worker's tasks to the others. Those that it gives up on get one more try."""

    def __init__(self, address: str) -> None:
        super().__init__(_BACKLOG, most_deaths=2)
        self._address = address
        self._ended = SimpleQueue[Future]()
        for name in ("distributed", "distributed.client"):  # they log as tracebacks what is raised here as well
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from error
        self._counted = -float("inf")

    def _submit(self, task: Task) -> Future:
        # Each task carries its own rules. Data that is scattered once would be lost with the workers that hold it.
        with self._reporting_failure():
            future = self._client.submit(task.attempt, key=f"match-{uuid4().hex}")
        future.add_done_callback(self._ended.put)
        return future

    def _wait(self) -> dict[Future, Any]:
        with self._reporting_failure():
            if time.monotonic() > self._counted + _WORKER_COUNT_INTERVAL:
                self._count_workers()
            try:
                first = self._ended.get(timeout=_WORKER_COUNT_INTERVAL)
            except Empty:
                return {}
            return self._answers([first, *(self._ended.get() for _ in range(self._ended.qsize()))])

    def close(self) -> None:
        self._client.close()

    def _count_workers(self) -> None:
        workers: Any = self._client.nthreads()
        self._room, self._counted = _BACKLOG * max(sum(workers.values()), 1), time.monotonic()
        if not workers:
            _warn(f"Waiting for a worker to join the cluster at {self._address}.")
        elif max(workers.values()) > 1:
            _warn("A worker plays one match at a time. To use every core, start them with --nworkers -1 --nthreads 1.")

    def _answers(self, ended: list[Future]) -> dict[Future, Any]:
        lost = {one for one in ended if one.status == "error" and isinstance(one.exception(), KilledWorker)}
        rest = [future for future in ended if future not in lost]
        answers: Any = self._client.gather(rest)
        deaths = dict.fromkeys(lost, WorkerDeath("each worker that played it died"))
        return dict(zip(rest, answers, strict=True)) | deaths

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except (Exception, CancelledError) as error:  # Dask has no class of error of its own
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            advice = "Check that it is running, with this version of Crenel everywhere."
            raise InputError(f"the cluster at {self._address} failed: {cause}\n{advice}") from error


@cache  # once is enough
def _warn(message: str) -> None:
    logging.getLogger("crenel").warning(message)
