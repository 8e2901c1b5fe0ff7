"""Every result that the lab has played, kept in SQLite so that none is played twice."""

import hashlib
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from ...game import Result
from .pool import Task

FORMAT = 1
FOLDER_VARIABLE = "CRENEL_STORE"
FILE_NAME = "results.sqlite"

_PATIENCE = 30  # seconds to wait for another command's write
_PAUSE = 0.01  # seconds between tries
_RESULT = TypeAdapter(Result)


def usual_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("crenel") / "store")


class Store:
    """Each result is committed by itself, and any number of commands can share the file.

    A store that fails costs time, but never an answer: it warns, and the matches are played.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._database: sqlite3.Connection | None = None
        with self._surviving():
            folder.mkdir(parents=True, exist_ok=True)
            self._database = _connect(self._path)

    def find(self, task: Task) -> Result | None:
        with self._surviving(), suppress(zlib.error, ValidationError):  # a damaged row is played again
            if self._database:
                for (packed,) in self._database.execute("SELECT result FROM results WHERE key = ?", [_key(task)]):
                    return _RESULT.validate_json(zlib.decompress(packed))
        return None

    def keep(self, task: Task, result: Result) -> None:
        with self._surviving():
            if self._database:
                packed = zlib.compress(_RESULT.dump_json(result))
                self._database.execute("REPLACE INTO results VALUES (?, ?)", [_key(task), packed])

    def close(self) -> None:
        if self._database:
            self._database.close()

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            _warn(self._path, str(getattr(error, "strerror", error)))


def _key(task: Task) -> bytes:
    return hashlib.sha256(f"{task.parcel.fingerprint} {task.spec!r}".encode()).digest()


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_PATIENCE, isolation_level=None)
    try:
        (found,) = database.execute("PRAGMA user_version").fetchone()
        if found not in (0, FORMAT):
            raise sqlite3.DatabaseError(f"it has format {found}, and this release reads format {FORMAT}")
        if not found:
            _create(database)
        database.execute("PRAGMA synchronous = NORMAL")  # a power cut can cost the last results, but not the file
    except sqlite3.Error:
        database.close()
        raise
    return database


def _create(database: sqlite3.Connection) -> None:
    # When two commands change the journal at once, SQLite refuses one of them without waiting.
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(_PAUSE)
    database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result BLOB NOT NULL)")
    database.execute(f"PRAGMA user_version = {FORMAT}")


@cache  # once is enough
def _warn(path: Path, cause: str) -> None:
    advice = f"Make room, delete that file, or set {FOLDER_VARIABLE} to another folder."
    logging.getLogger("crenel").warning(f"{path}: {cause}. Playing on, but results are not being kept. {advice}")
