"""Playing many matches on local processes. Results come in the order asked for, whatever the number of processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from ...engine.errors import InputError
from ...game import MatchSpec, Result, Rulebook
from .store import usual_folder

_T = TypeVar("_T")

Job: TypeAlias = Callable[[Rulebook, MatchSpec], _T]
"""Plays one match, and returns what is wanted of it. Both it and its answer are pickled."""

Progress: TypeAlias = Callable[[Iterator[Any], int], Generator[Any, None, None]]
"""Passes results on while it shows how many, of a total, have come."""

_BACKLOG = 32  # matches handed out ahead for each worker, so that one long match leaves none of them idle

_worker_rules: Rulebook


def _silently(results: Iterator[_T], total: int) -> Generator[_T, None, None]:
    yield from results


@dataclass(frozen=True)
class Runner:
    """How matches get played, which never changes their results."""

    jobs: int | None = None
    """The number of processes, or None for one on each core."""
    progress: Progress = _silently
    fresh: bool = False
    """Whether to play even the matches whose results are in the store."""
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers then play in place of local processes."""
    store: Path = field(default_factory=usual_folder)
    """The folder that results are kept in."""

    def play(self, rules: Rulebook, specs: Iterable[MatchSpec], total: int) -> AbstractContextManager[Iterator[Result]]:
        """Give the results of `total` specs, reading only a little ahead. Leaving the block ends every worker."""
        return self.map(_to_the_end, rules, specs, total)

    @contextmanager
    def map(self, job: Job[_T], rules: Rulebook, specs: Iterable[MatchSpec], total: int) -> Iterator[Iterator[_T]]:
        """Like `play`, for whatever a job makes of each match."""
        specs = iter(specs)
        first = next(specs)
        with first.start(rules) as rehearsal:
            rehearsal.step()  # compiles once for all the workers, and refuses bad input before there are any
        specs = chain([first], specs)
        jobs = min(self.jobs or _cores(), total)
        here = (_play(job, rules, spec) for spec in specs)
        source = _on_workers(job, rules, specs, jobs) if jobs > 1 else nullcontext(here)
        with source as results, closing(self.progress(results, total)) as shown:
            yield shown


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _to_the_end(rules: Rulebook, spec: MatchSpec) -> Result:
    return spec.play(rules)


def _play(job: Job[_T], rules: Rulebook, spec: MatchSpec) -> _T:
    try:
        return job(rules, spec)
    except Exception as error:
        error.add_note(f"while playing {spec}")
        raise


@contextmanager
def _on_workers(job: Job[_T], rules: Rulebook, specs: Iterator[MatchSpec], jobs: int) -> Iterator[Iterator[_T]]:
    dismissal, dismiss = multiprocessing.Pipe(duplex=False)

    def in_order() -> Iterator[_T]:
        while waiting:
            waiting.extend(pool.submit(_work, job, spec) for spec in islice(specs, 1))
            yield waiting.popleft().result()

    with dismissal, dismiss, ProcessPoolExecutor(jobs, initializer=_enlist, initargs=(rules, dismissal)) as pool:
        try:
            # The first submission forks, which is safe only before a progress bar has started its thread.
            waiting = deque(pool.submit(_work, job, spec) for spec in islice(specs, jobs * _BACKLOG))
            yield in_order()
        except BrokenExecutor as error:
            raise InputError("a worker process was killed; if memory ran out, try fewer --jobs") from error
        finally:
            dismiss.send(None)  # or the pool would wait for the matches that it has handed out


def _enlist(rules: Rulebook, dismissal: Any) -> None:
    global _worker_rules
    _worker_rules = rules
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers for all
    threading.Thread(target=_leave_on, args=(dismissal,), daemon=True).start()


def _leave_on(dismissal: Any) -> None:
    """End this worker, even in the middle of a match, once it is dismissed or its parent is dead."""
    parent = multiprocessing.parent_process()
    assert parent
    wait([dismissal, parent.sentinel])
    os._exit(0)


def _work(job: Job[_T], spec: MatchSpec) -> _T:
    return _play(job, _worker_rules, spec)
