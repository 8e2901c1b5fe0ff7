"""Reading a text file of bounded size, and writing a file so that it is either whole or untouched."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import InputError
from .overwriting import check_overwrite, note_input, note_output, running

_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_LONGEST_WAIT = 60  # seconds, for other edits of a file


class UnreadableError(InputError):
    """A file that cannot be read, with the reason apart from its path."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path}: {reason}")
        self.reason = reason


def read_bytes(path: Path, largest: int) -> bytes:
    """Read a file of at most `largest` bytes."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise UnreadableError(path, "is not a regular file")
        note_input(path)
        if size > largest:
            raise UnreadableError(path, f"is past the limit of {largest:,} bytes for one file")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(path, f"cannot be read: {error.strerror}") from error


def read_text(path: Path, largest: int) -> str:
    """Read a UTF-8 file of at most `largest` bytes. Every kind of line end becomes LF."""
    try:
        return read_bytes(path, largest).decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise UnreadableError(path, "is not UTF-8 text; save it as UTF-8") from error


def write_text(path: Path, text: str) -> None:
    """Replace a file atomically with UTF-8 text."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode(errors="replace"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` once the block succeeds."""
    if path not in running().outputs:  # those were checked before the work, which a refusal here would lose
        check_replaceable(path)
    scratch = _target(path).with_name(f".crenel-{secrets.token_hex(8)}{path.suffix}")
    with writing(path):
        scratch.touch(exist_ok=False)
        try:
            with suppress(OSError):  # there may be no such file; if it is private, so is the scratch file
                scratch.chmod(path.stat().st_mode | stat.S_IWUSR)
            yield scratch
        except BaseException:
            scratch.unlink(missing_ok=True)
            raise
    _move_into_place(scratch, path)


@contextmanager
def growing(path: Path) -> Iterator[Path]:
    """Yield a new, empty file that is kept even if the block fails. That is `path`, or NAME.part if `path` exists."""
    check_replaceable(path)
    with writing(path):
        target = _target(path)
        part = _unused_name(target, "part") if target.exists() else target
        part.touch(exist_ok=False)
    try:
        yield part
    finally:
        if part == target:
            with suppress(OSError):  # it was moved meanwhile
                note_output(path)
    if part != target:
        _move_into_place(part, path)


@contextmanager
def editing(path: Path) -> Iterator[None]:
    """Let the block read a file and replace it. Edits by other processes wait their turn."""
    from filelock import FileLock, Timeout  # slow to import

    check_writable(path)
    target, command = _target(path), running()
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=_LONGEST_WAIT)
    with writing(path):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"{path}: another command has been editing it for {_LONGEST_WAIT} s; try again") from None
    command.edited.add(path)
    try:
        yield
    finally:
        command.edited.discard(path)
        with suppress(OSError):  # before the release, so that filelock sends those who wait to a new lock file
            Path(lock.lock_file).unlink()
        lock.release()


def check_replaceable(path: Path, *, is_named: bool = True) -> None:
    """Refuse what `replacing` would, so that long work is not done for nothing."""
    check_writable(path)
    with writing(path):
        check_overwrite(path, is_named=is_named)


def check_writable(path: Path) -> None:
    """Refuse what not even --force writes to: a read-only or locked file, a folder, or a device."""
    with writing(path):
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
            if not stat.S_ISREG(mode):
                raise OSError("it is a directory" if stat.S_ISDIR(mode) else "it is not a regular file")
            if not mode & _ANYONE_WRITES:  # the system would let root through
                raise OSError("it is read-only")
            try:
                path.open("r+b").close()
            except PermissionError as error:
                raise OSError(f"{error.strerror}; if another program has it open, close it there") from error
        probe_folder(_target(path).parent)


def probe_folder(folder: Path) -> None:
    """Raise `OSError` if no file can be made there. On Windows, `tempfile` would keep trying other names for hours."""
    probe = folder / f".crenel-{secrets.token_hex(8)}"
    probe.touch(exist_ok=False)
    probe.unlink()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into an `InputError` that names this file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def _move_into_place(finished: Path, path: Path) -> None:
    """If `path` was edited or locked during the work, both it and the work are kept."""
    target = _target(path)
    try:
        check_replaceable(path)
        with writing(path):
            with suppress(OSError):  # there may be no such file, or no permissions on its disk
                shutil.copymode(target, finished)
            finished.replace(target)
    except InputError as error:
        kept = finished
        with suppress(OSError):
            kept = finished.rename(_unused_name(target, "new"))
        raise InputError(f"{error}. The new file is kept as {kept}") from error
    with writing(path):
        note_output(path)


def _target(path: Path) -> Path:
    """Where any links lead. `Path.resolve` would raise on a loop of them."""
    return Path(os.path.realpath(path))


def _unused_name(path: Path, label: str) -> Path:
    names = (path.with_stem(f"{path.stem}.{label}{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
