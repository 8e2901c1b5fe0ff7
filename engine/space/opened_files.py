"""Which map files a load of the rules has opened, even if the load then failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

FileStamp = tuple[int, int, int] | None
"""It differs after each save. A missing file has None."""

_stamps: ContextVar[dict[Path, FileStamp]] = ContextVar("stamps")


@contextmanager
def noting_map_files() -> Iterator[dict[Path, FileStamp]]:
    """Collect each map, tileset and template that this thread opens, with its stamp from just before."""
    stamps: dict[Path, FileStamp] = {}
    token = _stamps.set(stamps)
    try:
        yield stamps
    finally:
        _stamps.reset(token)


def note_map_file(path: Path) -> None:
    _stamps.get({}).setdefault(path, stamp_of(path))


def stamp_of(path: Path) -> FileStamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
