"""Playing many matches. Results come in the order asked for, wherever they were played and whether or not just now."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from ....engine.errors import InputError
from ....game import MatchSpec, Result, Rulebook
from ....game.model.rules import once_per_rulebook
from ....game.rules.packed_rules import PACKED_RULES_KEPT, PackedRules
from .pool import Crash, LocalPool, Pool, Task
from .store import Store, Stored, StoreUsage, usual_folder

_T = TypeVar("_T")

Job: TypeAlias = Callable[[Rulebook, MatchSpec], _T]
"""Plays one match, by rules that were packed, and returns what is wanted of it. Both it and its answer are pickled."""

RuledMatch: TypeAlias = tuple[Rulebook, MatchSpec]

Progress: TypeAlias = Callable[[Iterator[Any], int], Generator[Any, None, None]]
"""Passes results on while it shows how many, of a total, have come."""

_MOST_AHEAD = 4_096  # matches that may wait in memory behind a long one


class CrashError(InputError):
    """A match could not be finished. An answer without it would be biased, so there is none."""

    def __init__(self, spec: MatchSpec, cause: str) -> None:
        asked = ", ".join(f"{name} {value}" for name, value in vars(spec).items() if value and name != "seed")
        super().__init__(f"the match with seed {spec.seed} ({asked}) failed: {cause}")


def silently(results: Iterator[_T], total: int) -> Generator[_T, None, None]:
    yield from results


@dataclass(frozen=True)
class Runner:
    """How matches get played, which never changes their results."""

    jobs: int | None = None
    """The number of processes, or None for one on each core."""
    progress: Progress = silently
    fresh: bool = False
    """Whether to play even the matches whose results are in the store, and replace those."""
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers then play in place of local processes."""
    store: Path = field(default_factory=usual_folder)
    """The folder that results are kept in."""
    usage: StoreUsage = field(default_factory=StoreUsage)
    """Shared by all the runners of one command, as it is by a copy that `replace` makes."""

    def play(self, rules: Rulebook, specs: Iterable[MatchSpec], total: int) -> AbstractContextManager[Iterator[Result]]:
        """Give the results of `total` specs, reading only a little ahead. Leaving the block ends every worker."""
        return self.play_each(((rules, spec) for spec in specs), total)

    def play_each(self, matches: Iterable[RuledMatch], total: int) -> AbstractContextManager[Iterator[Result]]:
        """Like `play`, for matches that each have their own rules. Keep those with the same rules together."""
        return self._run(_tasks(_play_match, matches), total, stored=True)

    def map(
        self, job: Job[_T], rules: Rulebook, specs: Iterable[MatchSpec], total: int
    ) -> AbstractContextManager[Iterator[_T]]:
        """Like `play`, for whatever a job makes of each match. Nothing is stored."""
        return self._run(_tasks(job, ((rules, spec) for spec in specs)), total, stored=False)

    @contextmanager
    def _run(self, tasks: Iterator[Task], total: int, *, stored: bool) -> Iterator[Iterator[Any]]:
        with ExitStack() as stack:
            store = stack.enter_context(closing(Store(self.store, self.usage))) if stored else None
            queue = _Queue(stack.enter_context(closing(self._pool(total))), store, self.fresh, self.usage)
            yield stack.enter_context(closing(self.progress(queue.answers(tasks), total)))

    def _pool(self, total: int) -> Pool[Task]:
        if self.cluster:
            if not find_spec("distributed"):
                raise InputError("--cluster needs Dask; run: pip install distributed")
            from .cluster import Cluster

            return Cluster(self.cluster)
        # Even one job gets a worker, or a match could kill the command.
        return LocalPool(min(self.jobs or cores(), max(total, 1)))


class _Queue:
    """Gives answers in the order of the tasks, although they end in any order. Each is stored as soon as it ends."""

    def __init__(self, pool: Pool[Task], store: Store | None, fresh: bool, usage: StoreUsage) -> None:
        self._pool, self._store, self._fresh, self._usage = pool, store, fresh, usage
        self._waiting = deque[Task]()
        self._answers: dict[Task, Any] = {}
        self._warmed_up = False

    def answers(self, tasks: Iterator[Task]) -> Iterator[Any]:
        for task in tasks:
            self._add(task)
            while self._pool.is_full:
                self._collect()
            while self._waiting and (self._waiting[0] in self._answers or len(self._waiting) > _MOST_AHEAD):
                yield self._next()
        while self._waiting:
            yield self._next()

    def _add(self, task: Task) -> None:
        self._waiting.append(task)
        if self._store and not self._fresh and (stored := self._store.find(task)):
            self._answers[task] = stored
            return
        if not self._warmed_up:
            _warm_up(task)
            self._warmed_up = True
        self._pool.start(task)

    def _collect(self) -> None:
        for task, answer in self._pool.collect().items():
            self._answers[task] = answer
            if self._store and not isinstance(answer, Crash):
                self._store.keep(task, answer)

    def _next(self) -> Any:
        task = self._waiting.popleft()
        while task not in self._answers:
            self._collect()
        if isinstance(answer := self._answers.pop(task), Crash):
            raise CrashError(task.spec, answer.cause)
        self._usage.results += 1
        if isinstance(answer, Stored):
            self._usage.stored += answer.is_old
            return answer.result
        return answer


def _tasks(job: Job[Any], matches: Iterable[RuledMatch]) -> Iterator[Task]:
    for rules, spec in matches:
        packed = _packer(rules)(spec.scenario, spec.map)
        yield Task(job, packed, deepcopy(replace(spec, map=packed.map)))  # the caller may reuse its lists


@once_per_rulebook
def _packer(rules: Rulebook) -> Callable[[str, str | None], PackedRules]:
    return lru_cache(PACKED_RULES_KEPT)(partial(PackedRules.of, rules))


def _warm_up(task: Task) -> None:
    """Compile once for all the workers, and refuse bad input before there are any."""
    try:
        with task.spec.start(task.rules.open()) as match:
            match.step()
    except Exception as error:
        if isinstance(error, InputError) and not error.__cause__:
            raise  # all else is a crash, which the match itself will meet too, and report with its seed


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play_match(rules: Rulebook, spec: MatchSpec) -> Result:
    return spec.play(rules)
