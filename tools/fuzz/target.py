"""What the fuzzer needs to know about a reader."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import ClassVar

from ...engine.errors import InputError
from .mutations import mutate_text


class TargetName(StrEnum):
    """Each names a module of this package, and the `Target` class in it."""

    CONDITIONS = "conditions"
    MAPS = "maps"
    MODS = "mods"
    EXAMPLES = "examples"
    REPLAYS = "replays"
    SHEETS = "sheets"
    VIEWER = "viewer"
    ZIPS = "zips"


class Target(ABC):
    watched: ClassVar[tuple[str, ...]]
    """The modules and packages whose coverage guides the fuzzer."""

    def __init__(self, folder: Path, closing: ExitStack) -> None:
        self.folder, self.closing = folder, closing
        self.set_up()

    def set_up(self) -> None:  # noqa: B027
        """Prepare what all inputs share. Whatever has to be undone goes on `closing`."""

    @abstractmethod
    def seeds(self) -> list[bytes]:
        """Valid inputs to start from."""

    @abstractmethod
    def read(self, data: bytes) -> None:
        """Read an input, and put the result to use."""

    def mutate(self, data: bytes, random: Random) -> bytes:
        return mutate_text(data, random)

    def accepts(self, data: bytes) -> bool:
        """Whatever this raises is a fault of the reader, and that includes a stray warning."""
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                self.read(data)
        except InputError as error:
            if not str(error).strip():
                raise AssertionError("the refusal gives no reason") from error
            return False
        return True

    def saved(self, name: str, data: bytes) -> Path:
        (path := self.folder / name).write_bytes(data)
        return path


@contextmanager
def open_target(reader: TargetName, parent: str | None = None) -> Iterator[Target]:
    """The target, with a temporary folder of its own in `parent`."""
    with TemporaryDirectory(prefix="crenel-fuzz-", dir=parent) as folder, ExitStack() as closing:
        yield getattr(import_module(f".{reader}", __package__), reader.title())(Path(folder).resolve(), closing)
