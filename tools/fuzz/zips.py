"""An input is a mod's zip. Whatever it holds, only plain files may come of it, and only in the folder given."""

from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from ...engine.io.archives import unpack
from ...engine.rules import read_layer
from .mutations import mutate_bytes
from .target import Target

_NAME_PARTS = ("..", ".", "", "mod", "MOD", "mod.toml", "a.toml", "C:", "__MACOSX", "é", "x" * 300)
_RULES = b"[units.archer]\ncost = 90\n"


class Zips(Target):
    watched = ("crenel.engine.io.archives", "zipfile")

    def seeds(self) -> list[bytes]:
        names = ["mod/mod.toml", "mod/notes.txt", "__MACOSX/mod/._mod.toml"]
        return [_zip_of(names, method) for method in (ZIP_STORED, ZIP_DEFLATED)]

    def mutate(self, data: bytes, random: Random) -> bytes:
        if random.random() < 0.7:
            return mutate_bytes(data, random)
        # A name is stored twice, so a change to the bytes would hardly ever give a new one.
        names = {random.choice("/\\").join(random.choices(_NAME_PARTS, k=random.randint(1, 3))) for _ in range(2)}
        return _zip_of(sorted({"mod.toml", *names}), ZIP_DEFLATED)

    def read(self, data: bytes) -> None:
        with TemporaryDirectory(dir=self.folder) as outer:
            (folder := Path(outer, "inner")).mkdir()
            try:
                unpack(Path("input.zip"), data, folder)
            finally:
                assert list(folder.parent.iterdir()) == [folder]
                assert not any(path.is_symlink() for path in folder.rglob("*"))
            read_layer(folder)


def _zip_of(names: list[str], method: int) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name in filter(None, names):
            archive.writestr(ZipInfo(name), _RULES, method)
    return buffer.getvalue()
