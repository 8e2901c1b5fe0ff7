"""An input is a spreadsheet of the game's numbers. The mod that comes of it must load, and hold each change."""

from io import BytesIO
from random import Random
from zipfile import ZipFile

from ...engine.errors import InputError
from ...engine.io.archives import ZIP_DAMAGE
from ...engine.rules.layers import lookup
from ...game import load_rules
from ..modding.spreadsheet import export_sheet, import_sheet
from .mutations import mutate_bytes, mutate_text
from .target import Target

_MODS = ["league"]


class Sheets(Target):
    watched = ("crenel.tools.modding.spreadsheet", "crenel.engine.io")

    def set_up(self) -> None:
        self.rules = load_rules(_MODS)

    def seeds(self) -> list[bytes]:
        paths = [self.folder / "seed.csv", self.folder / "seed.xlsx"]
        for path in paths:
            export_sheet(self.rules, path)
        return [
            *(path.read_bytes() for path in paths),
            b'name,extends,cost,cost.stone,Weapon Reload,notes\ncavalry,,"$1,250",5,1.5,fast\nscout,archer,90,,,\n',
            b"sep=;\nChanges\n\nName;table;health;scale.speed\ncastle;buildings;6.000;\nplated;statuses;;87,5%\n",
        ]

    def mutate(self, data: bytes, random: Random) -> bytes:
        """Checksums would stop nearly every change to a workbook, so most are made to a file inside it."""
        try:
            with ZipFile(BytesIO(data)) as archive:
                members = {name: archive.read(name) for name in archive.namelist()}
        except (*ZIP_DAMAGE, RuntimeError):  # RuntimeError: it seems to have a password
            return mutate_text(data, random)
        names = [name for name in members if name.startswith("xl/") and "theme" not in name]
        if not names or random.random() < 0.2:
            return mutate_bytes(data, random)
        changed = random.choice(names)
        with ZipFile(buffer := BytesIO(), "w") as archive:
            for name, content in members.items():
                archive.writestr(name, mutate_text(content, random) if name == changed else content)
        return buffer.getvalue()

    def read(self, data: bytes) -> None:
        (output := self.folder / "changes.toml").unlink(missing_ok=True)
        changes = import_sheet(self.rules, self.saved("input", data), output).changes
        try:
            rules = load_rules([*_MODS, output]) if changes else self.rules
        except InputError as error:
            raise AssertionError("the mod that was written does not load") from error
        for change in changes:
            assert isinstance(change.after, str) or lookup(rules.tree.values, change.key) == change.after
