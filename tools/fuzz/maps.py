"""An input is a map in any form, which its first character tells. A match is played on it for a few ticks."""

import shutil
from pathlib import Path
from random import Random

import numpy as np

from ...engine.space.movingai import read_movingai
from ...engine.space.tiled import read_tiled
from ...game import Match, load_rules
from ...game.maps.by_path import map_layer
from ...game.maps.rules import LONGEST_SIDE
from .mutations import mutate_json
from .target import Target

SEEDS = Path(__file__).with_name("seeds")
"""Maps in each form, with the tileset and the template that they name."""
SMALL_MAP = SEEDS / "written.toml"  # the smallest that has room for a match

_SUFFIXES = {b"<": ".tmx", b"{": ".tmj", b"t": ".map"}
_MAP_SUFFIXES = {*_SUFFIXES.values(), ".toml"}


class Maps(Target):
    watched = ("crenel.game.maps", *(f"crenel.engine.space.tiled{part}" for part in ("", "_files", "_format")))

    def set_up(self) -> None:
        self._rules = load_rules()
        shutil.copytree(SEEDS, self.folder, dirs_exist_ok=True)

    def seeds(self) -> list[bytes]:
        return [path.read_bytes() for path in sorted(SEEDS.iterdir()) if path.suffix in _MAP_SUFFIXES]

    def mutate(self, data: bytes, random: Random) -> bytes:
        return mutate_json(data, random) if data.startswith(b"{") else super().mutate(data, random)

    def read(self, data: bytes) -> None:
        path = self.saved("input" + _SUFFIXES.get(data[:1], ".toml"), data)
        # Most inputs are refused here, which takes far less time than checking the whole rulebook.
        if path.suffix == ".map":
            read_movingai(path, LONGEST_SIDE)
        elif path.suffix != ".toml":
            read_tiled(path, self.folder, LONGEST_SIDE)
        found = map_layer(path)
        assert found
        with Match(self._rules.topped([found[0]]), "skirmish", map=found[1], units=6) as match:
            match.step(10)
            figures = match.frame().figures
        assert np.isfinite(figures["x"] + figures["y"]).all()
