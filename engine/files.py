"""Reading a text file of bounded size, and writing a file so that it is either whole or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from .errors import InputError

_MARKED_WITHIN = 400  # bytes


class UnreadableError(InputError):
    """A file that cannot be had as text."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(path, reason)  # pickle rebuilds an exception from these arguments
        self.reason = reason

    def __str__(self) -> str:
        return "{}: {}".format(*self.args)


def read_text(path: Path, largest: int) -> str:
    """Read a UTF-8 file of at most `largest` bytes. Every kind of line end becomes LF."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError(path, "is not a regular file")
        if size > largest:
            raise UnreadableError(path, f"is past the limit of {largest:,} bytes for one file")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UnreadableError(path, f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UnreadableError(path, "is not UTF-8 text; save it as UTF-8") from error


@contextmanager
def replacing(path: Path, mark: str = "") -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` once the block succeeds.

    With a `mark`, a file that is there must have it near its start, as one that was written the same way does.
    """
    scratch = path.parent / f".{path.stem}.{os.getpid()}{path.suffix}"
    try:
        check_replaceable(path, mark)
        with writing(path):
            yield scratch
            scratch.replace(path)
    finally:
        if scratch.exists():
            scratch.unlink()


def check_replaceable(path: Path, mark: str) -> None:
    """Refuse what `replacing` would, so that long work is not done for nothing."""
    with writing(path):
        TemporaryFile(dir=path.parent).close()
        if mark and (path.is_file() or path.is_dir()):
            with path.open("rb") as file:
                start = file.read(_MARKED_WITHIN)
            if start and mark.encode() not in start:
                raise InputError(f"{path}: this command did not write that file; choose another name, or delete it")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Put any failure of the system in the block down to this file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error
