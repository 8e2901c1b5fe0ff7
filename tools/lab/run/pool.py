"""One match to play, and the pools of worker processes that play such tasks."""

import faulthandler
import gc
import math
import multiprocessing
import os
import re
import signal
import sys
import threading
import traceback
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

from ....engine.errors import InputError
from ....engine.words import counted
from ....game import MatchSpec, Rulebook
from ....game.rules.packed_rules import PackedRules

MOST_DEATHS = 3
"""Of workers during one match, after which the match is taken to be the cause."""

MOST_WORKERS_ON_WINDOWS = 60  # it waits on at most 63 handles at once, and loky needs some for itself

_LONGEST_WAIT = 0.5  # seconds; on Windows, Ctrl-C does not interrupt a wait
_STDERR = 2  # the descriptor, which is there even where `sys.stderr` has been replaced


class Crash(NamedTuple):
    """In place of the answer of a match that could not be finished. It is text, as not every exception pickles."""

    cause: str


class WorkerDeath(NamedTuple):
    """In place of the answer of a task that was lost when a worker died, which may have been another task's fault."""

    cause: str


@dataclass(frozen=True, eq=False)
class Task:
    """All that a worker needs, on this machine or any other."""

    job: Callable[[Rulebook, MatchSpec], Any]
    rules: PackedRules
    spec: MatchSpec

    def attempt(self) -> Any:
        """The job's answer, or a `Crash`."""
        try:
            return self.job(self.rules.open(), self.spec)
        except InputError as error:
            return Crash(str(error))
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Crash(f"{place.filename}:{place.lineno}: {type(error).__name__}: {error}")


class _Work(Protocol):
    def attempt(self) -> Any: ...


_W = TypeVar("_W", bound=_Work)


class Pool(ABC, Generic[_W]):
    """Runs tasks, and answers them in any order.

    A worker's death can cost several tasks. Each is then tried alone, so that only the one at fault gets a `Crash`.
    """

    def __init__(self, room: int, most_deaths: int) -> None:
        self._room, self._most_deaths = room, most_deaths
        self._running: dict[Any, _W] = {}  # by their futures
        self._lost = Counter[_W]()  # how often, for each task that has no answer yet
        self.last_death: WorkerDeath | None = None

    @property
    def is_full(self) -> bool:
        return bool(self._lost) or len(self._running) >= self._room

    def start(self, task: _W) -> None:
        """Take a task. The pool must not be full."""
        self._running[self._submit(task)] = task

    def collect(self) -> dict[_W, Any]:
        """Wait a while, and give the answers of any tasks that have ended."""
        if self._lost and not self._running:
            self.start(next(iter(self._lost)))
        alone, answers = len(self._running) == 1, {}
        for future, answer in self._wait().items():
            task = self._running.pop(future)
            if isinstance(answer, WorkerDeath):
                self.last_death = answer
                self._lost[task] += 1
                if not alone or self._lost[task] < self._most_deaths:
                    continue
                answer = Crash(answer.cause)
            del self._lost[task]
            answers[task] = answer
        return answers

    @abstractmethod
    def close(self) -> None:
        """Abandon all that is running."""

    @abstractmethod
    def _submit(self, task: _W) -> Any:
        """Hand a task to the workers, and return its future."""

    @abstractmethod
    def _wait(self) -> dict[Any, Any]:
        """The answer, or a `WorkerDeath`, for each future that ends soon."""


class LocalPool(Pool[_W]):
    """Processes on this machine, which start with the first task. When one dies, loky ends them all."""

    def __init__(self, size: int, *, most_deaths: int = MOST_DEATHS, afresh: bool = False) -> None:
        """Workers that start `afresh` inherit no compiled code from this process."""
        self._size = min(size, MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else size
        super().__init__(2 * self._size, most_deaths)  # so that a worker's next task is there when it needs it
        # The platform's way of starting is a fork on Linux, which spares each worker a second of imports. As daemons,
        # workers end with the command even if Ctrl-C comes while they are being started.
        self._context: Any = copy(multiprocessing.get_context("spawn" if afresh else None))
        self._context.Process = partial(self._context.Process, daemon=True)
        self._executor: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
            self._executor = None

    def _submit(self, task: _W) -> Future[Any]:
        try:
            if not self._executor:
                self._executor = ProcessPoolExecutor(self._size, context=self._context, initializer=_prepare_worker)
            return self._executor.submit(task.attempt)
        except BrokenProcessPool as error:
            lost = Future[Any]()
            lost.set_exception(error)
            return lost
        except OSError as error:
            raise InputError(f"a worker process cannot be started: {error.strerror}; try fewer --jobs") from error

    def _wait(self) -> dict[Any, Any]:
        ended = wait(self._running, _LONGEST_WAIT, FIRST_COMPLETED).done
        broken = next((one.exception() for one in ended if isinstance(one.exception(), BrokenProcessPool)), None)
        if not broken:
            return {future: future.result() for future in ended}
        self.close()
        code = re.search(r"\((-?\d+)\)[,}]", str(broken))  # loky has it only in its message, and not on Windows
        dead = f"{counted(self._most_deaths, 'worker')} died in it"
        dead += f", the last with exit code {code[1]}" if code else ""
        death = WorkerDeath(f"{dead}; if memory ran out, try fewer --jobs")
        return {future: death if future.exception() else future.result() for future in self._running}


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers for all
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    faulthandler.enable(_STDERR)  # or loky would, on `sys.stderr`
    gc.freeze()  # loky collects garbage after the first task, which would copy all the memory that a fork shares
    # It would also replace a worker that grows by 300 MB, which a large map may need and the soak has to see.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf


def _exit_with_parent() -> None:
    """End this worker, even in the middle of a match, once its parent is dead."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
