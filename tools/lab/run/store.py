"""Every result that the lab has played, kept in SQLite so that none is played twice."""

import hashlib
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from ....game import Result
from .pool import Task

FORMAT = 1
FOLDER_VARIABLE = "CRENEL_STORE"
FILE_NAME = "results.sqlite"

_TIMEOUT = 2  # seconds to wait for another command's write, which takes a millisecond
_PAUSE = 0.01  # seconds between tries
_RESULT = TypeAdapter(Result)


def usual_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("crenel") / "store")


@dataclass
class StoreUsage:
    """How much one command has used the store, over all the times that it has opened it."""

    results: int = 0
    """All that it has taken, whether stored or played."""
    stored: int = 0
    """Those of them that were in the store before it began."""
    last_old_row: int | None = None
    found_locked: bool = False
    """From then on it still tries the store, but no longer waits for it."""


class Stored(NamedTuple):
    result: Result
    is_old: bool
    """Whether it was there before this command began."""


class Store:
    """Each result is committed by itself, and any number of commands can share the file.

    A store that fails costs time, but never an answer: it warns, and the matches are played.
    """

    def __init__(self, folder: Path, usage: StoreUsage) -> None:
        self._path, self._usage = folder / FILE_NAME, usage
        self._database: sqlite3.Connection | None = None
        with self._warning_on_failure():
            folder.mkdir(parents=True, exist_ok=True)
            self._database = _connect(self._path, 0 if usage.found_locked else _TIMEOUT)
            if usage.last_old_row is None:
                (usage.last_old_row,) = self._database.execute("SELECT ifnull(max(rowid), 0) FROM results").fetchone()

    def find(self, task: Task) -> Stored | None:
        with self._warning_on_failure(), suppress(zlib.error, ValidationError):  # a damaged row is played again
            if self._database and task.rules.reusable:
                query = "SELECT result, rowid <= ? FROM results WHERE key = ?"
                for packed, is_old in self._database.execute(query, [self._usage.last_old_row, _key(task)]):
                    return Stored(_RESULT.validate_json(zlib.decompress(packed)), bool(is_old))
        return None

    def keep(self, task: Task, result: Result) -> None:
        with self._warning_on_failure():
            if self._database and task.rules.reusable:
                packed = zlib.compress(_RESULT.dump_json(result))
                self._database.execute("REPLACE INTO results VALUES (?, ?)", [_key(task), packed])

    def close(self) -> None:
        if self._database:
            self._database.close()

    @contextmanager
    def _warning_on_failure(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            advice = "Make room, delete that file"
            if _is_busy(error):
                self._usage.found_locked, advice = True, "End the program that is writing to it"
                if self._database:
                    self._database.execute("PRAGMA busy_timeout = 0")
            _warn(self._path, str(getattr(error, "strerror", error)), advice)


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY")


def _key(task: Task) -> bytes:
    return hashlib.sha256(f"{task.rules.fingerprint} {vars(task.spec)}".encode()).digest()


def _connect(path: Path, timeout: float) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=timeout, isolation_level=None)
    try:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found not in (0, FORMAT):
            raise sqlite3.DatabaseError(f"it has format {found}, and this release reads format {FORMAT}")
        if not found:
            _create(database, timeout)
        database.execute("PRAGMA synchronous = NORMAL")  # a power cut can cost the last results, but not the file
    except sqlite3.Error:
        database.close()
        raise
    return database


def _create(database: sqlite3.Connection, timeout: float) -> None:
    # When two commands change the journal at once, SQLite refuses one of them without waiting.
    deadline = time.monotonic() + timeout
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if not _is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(_PAUSE)
    database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result BLOB NOT NULL)")
    database.execute(f"PRAGMA user_version = {FORMAT}")


@cache  # once is enough
def _warn(path: Path, cause: str, advice: str) -> None:
    advice += f", or set {FOLDER_VARIABLE} to another folder."
    logging.getLogger("crenel").warning(f"{path}: {cause}. Playing on, but results are not being kept. {advice}")
