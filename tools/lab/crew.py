"""One match to play, and what plays it: a process for each core."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ...engine.errors import InputError
from ...engine.words import counted
from ...game import MatchSpec, Rulebook
from ...game.parcel import Parcel

MOST_DEATHS = 3
"""Of workers in one match, after which the match is taken to be the cause."""


class Crash(NamedTuple):
    """In place of the answer of a match that could not be finished. It is text, as not every exception pickles."""

    cause: str


@dataclass(frozen=True, eq=False)
class Task:
    """All that a worker needs, on this machine or any other."""

    job: Callable[[Rulebook, MatchSpec], Any]
    parcel: Parcel
    spec: MatchSpec

    def attempt(self) -> Any:
        """The job's answer, or a `Crash`."""
        try:
            return self.job(self.parcel.open(), self.spec)
        except InputError as error:
            return Crash(str(error))
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            return Crash(f"{place.filename}:{place.lineno}: {type(error).__name__}: {error}")


class Crew(Protocol):
    """Plays tasks, and answers them in any order."""

    @property
    def is_full(self) -> bool: ...

    def start(self, task: Task) -> None:
        """Take a task. It must not be full."""

    def collect(self) -> dict[Task, Any]:
        """Wait for news of the tasks that it has, and give the answers of any that have ended."""
        ...

    def close(self) -> None:
        """Abandon all that is being played."""


class _Errand(Protocol):
    def attempt(self) -> Any: ...


_E = TypeVar("_E", bound=_Errand)


class Processes(Generic[_E]):
    """Workers are started as needed. Each has one match at a time, so it is known what a dead one was playing.

    The standard library's pools either hang or give up on every task when a worker is killed.
    """

    def __init__(self, size: int, *, most_deaths: int = MOST_DEATHS, afresh: bool = False) -> None:
        """Workers that start `afresh` inherit no compiled code from this process."""
        self._size, self._most_deaths = size, most_deaths
        self._context: Any = multiprocessing.get_context("spawn" if afresh else None)
        self._workers: dict[Any, multiprocessing.Process] = {}  # by the pipe that leads to each
        self._playing: dict[Any, _E] = {}
        self._deaths = Counter[_E]()

    @property
    def is_full(self) -> bool:
        return len(self._playing) == self._size

    def start(self, task: _E) -> None:
        pipe = next((pipe for pipe in self._workers if pipe not in self._playing), None) or self._hire()
        self._playing[pipe] = task
        with suppress(OSError):  # `collect` finds that it is dead
            pipe.send(task)

    def collect(self) -> dict[_E, Any]:
        answers: dict[_E, Any] = {}
        ready: list[Any] = wait(self._playing)
        for pipe in ready:
            task = self._playing.pop(pipe)
            try:
                answers[task] = pipe.recv()
            except (EOFError, OSError):
                code = self._dismiss(pipe)
                self._deaths[task] += 1
                if self._deaths[task] < self._most_deaths:
                    self.start(task)
                else:
                    advice = "if memory ran out, try fewer --jobs"
                    dead = counted(self._most_deaths, "worker")
                    answers[task] = Crash(f"{dead} died in it, the last with exit code {code}; {advice}")
        return answers

    def close(self) -> None:
        for pipe in list(self._workers):
            self._dismiss(pipe)

    def _hire(self) -> Any:
        try:
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                worker = self._context.Process(target=_serve, args=(theirs,), daemon=True)
                worker.start()
        except OSError as error:
            raise InputError(f"a worker process cannot be started: {error.strerror}; try fewer --jobs") from error
        self._workers[ours] = worker
        return ours

    def _dismiss(self, pipe: Any) -> int | None:
        worker = self._workers.pop(pipe)
        worker.kill()
        worker.join()
        pipe.close()
        return worker.exitcode


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers for all
    threading.Thread(target=_follow_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(pipe.recv().attempt())


def _follow_parent() -> None:
    """End this worker, even in the middle of a match, once its parent is dead."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
