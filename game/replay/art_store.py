"""The sheets and sounds of a match's mods, each kept once in its tape, under a name that is made from its content."""

import hashlib
import re
import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine.errors import InputError
from ...engine.io.files import writing
from ...engine.record.blocks import BlockEntry, BlockFile, DamagedError

ART = b"ART "
MOST_ART = 1_000_000_000  # bytes


class ArtStore:
    def __init__(self, blocks: BlockFile) -> None:
        self._blocks = blocks
        self._entries: dict[str, BlockEntry] = {}
        self._size = 0

    def close(self) -> None:
        if "_scratch" in vars(self):
            self._scratch.cleanup()

    def add(self, path: Path) -> str:
        """Store a file, and return its name."""
        content = path.read_bytes()
        name = hashlib.sha256(content).hexdigest()[:32] + (".png" if content.startswith(b"\x89PNG") else ".wav")
        if name not in self._entries:
            self._entries[name] = self._blocks.append(ART, len(content), f"{name}\n".encode() + content)
        return name

    def register(self, entry: BlockEntry) -> None:
        """Note a sheet or sound that is in the file already."""
        name, _, content = self._blocks.read(entry).partition(b"\n")
        self._size += len(content)
        if self._size > MOST_ART:
            raise InputError(f"{self._blocks.path}: its art is past the limit of {MOST_ART:,} bytes")
        if not re.fullmatch(rb"[0-9a-f]{32}\.(png|wav)", name):
            raise DamagedError(self._blocks.path, "a piece of its art has a bad name")
        self._entries[name.decode()] = entry

    def unpack(self) -> Path:
        """Write every sheet and sound to a folder that lasts until `close`, and return the folder."""
        folder = Path(self._scratch.name).resolve()
        for name, entry in self._entries.items():
            if not (path := folder / name).exists():
                with writing(path):
                    path.write_bytes(self._blocks.read(entry).partition(b"\n")[2])
        return folder

    def copy_from(self, other: "ArtStore") -> Path:
        """Copy another store's files into this one's folder, so that they outlast the other."""
        with writing(folder := self.unpack()):
            return Path(shutil.copytree(other.unpack(), folder, dirs_exist_ok=True))

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="crenel-")
