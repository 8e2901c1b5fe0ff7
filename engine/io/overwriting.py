"""The one rule for which files may be replaced.

Unless it is forced, a command replaces only its own untouched output, and never a file that it has read.
A program that uses the library counts as one command, whose inputs are not tracked.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from ..errors import InputError
from .receipts import find_receipt, keep_receipt


@dataclass
class RunningCommand:
    name: str
    force: bool | None = None  # None if it has no --force
    source: str = ""
    inputs: set[Path] = field(default_factory=set)
    outputs: set[Path] = field(default_factory=set)  # those on its command line
    written: set[Path] = field(default_factory=set)
    edited: set[Path] = field(default_factory=set)  # inputs that it is meant to change


_running: ContextVar[RunningCommand | None] = ContextVar("running command", default=None)


def running() -> RunningCommand:
    return _running.get() or RunningCommand("python")


@contextmanager
def as_command(
    name: str, force: bool | None = None, inputs: Iterable[Path] = (), outputs: Iterable[Path] = ()
) -> Iterator[None]:
    """Track what the block reads and writes as one command, whose command line names these files."""
    inputs, outputs = list(inputs), list(outputs)
    for one, other in combinations(outputs, 2):
        if _is_same(one, other):
            raise InputError(f"{other}: is named for two outputs, which need a file each")
    source = os.path.realpath(inputs[0]) if inputs else ""
    token = _running.set(RunningCommand(name, force, source, set(inputs), set(outputs)))
    try:
        yield
    finally:
        _running.reset(token)


def note_input(path: Path) -> None:
    """Call this on reading a user's file. If the file is also an output, the command stops now, before its work."""
    command = running()
    if not any(_is_same(path, own) for own in command.written):
        command.inputs.add(path)
        for output in command.outputs:
            _check_not_input(output, [path])


def note_output(path: Path) -> None:
    """Call this once a file is written. An edited file holds the user's work, so it never counts as output."""
    command = running()
    if path not in command.edited:
        command.written.add(path)
        keep_receipt(path, command.name, command.source)


def check_overwrite(path: Path, *, is_named: bool = True) -> None:
    """Refuse a file that the rule protects. One that the user did not name must also come from the same source."""
    command = running()
    if command.force or path in command.edited or not path.exists():
        return
    _check_not_input(path, command.inputs)
    if not path.stat().st_size:
        return
    if not (receipt := find_receipt(path)):
        raise _refusal(path, "already exists, and this command did not write that file, or it has changed since")
    if receipt.command != command.name:
        raise _refusal(path, f"already exists, and holds the output of another command, `{receipt.command}`")
    if not is_named and receipt.source != command.source:
        raise _refusal(path, f"already exists, and was made from {receipt.source}")


def _check_not_input(output: Path, inputs: Iterable[Path]) -> None:
    if not running().force and any(_is_same(output, path) for path in inputs):
        raise InputError(f"{output}: is an input of this command; write to another file")


def _refusal(path: Path, reason: str) -> InputError:
    remedy = "delete it" if running().force is None else "replace it with --force"
    return InputError(f"{path}: {reason}; choose another name, or {remedy}")


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    # One is yet to be made, and on Windows and macOS letter case will not tell the two apart.
    return (
        not any(map(os.path.exists, (one, other))) and os.path.realpath(one).lower() == os.path.realpath(other).lower()
    )
