"""An input is a map in any form, which its first character tells. A match is played on it for a few ticks."""

import base64
import json
import zlib
from contextlib import ExitStack
from pathlib import Path
from random import Random

import numpy as np

from ...engine.space.movingai import read_movingai
from ...engine.space.tiled import read_tiled
from ...game import Match, load_rules
from ...game.maps import LONGEST_SIDE, map_layer
from .mutations import mutate_json
from .target import Target

_SUFFIXES = {b"<": ".tmx", b"{": ".tmj", b"t": ".map"}
_ROWS = ["............", "..........~.", "............", ".....#......", "............", "............"] * 2
_NUMBERS = [".~#".index(symbol) + 1 for symbol in "".join(_ROWS)]
_CSV = ",".join(map(str, _NUMBERS))
_PACKED = base64.b64encode(zlib.compress(np.array(_NUMBERS, "<u4").tobytes())).decode()
_SIZE = {"width": 12, "height": 12}
_TILESET = """<tileset firstgid="1" name="land" tilewidth="16" tileheight="16" tilecount="4" columns="4">
<tile id="0"><properties><property name="terrain" value="grass"/></properties></tile>
<tile id="1" type="water"/><tile id="3" type="mine"/><wangsets><wangset name="cliffs" type="corner" tile="-1">
<wangcolor name="rock" color="#000000" tile="-1" probability="1"/><wangtile tileid="2" wangid="0,1,0,1,0,1,0,1"/>
</wangset></wangsets></tileset>"""
_OBJECTS = """<group offsetx="2" offsety="2"><objectgroup>
<object id="1" type="castle" x="32" y="32" width="16" height="16" rotation="0">
<properties><property name="team" type="int" value="1"/></properties></object>
<object id="2" name="castle" x="150" y="150"><properties><property name="team" value="2"/></properties>
<polygon points="0,0 4,0 0,4"/></object><object id="3" gid="4" x="96" y="96" width="16" height="16"/>
</objectgroup></group>"""
_GENERATED = """[maps.a]
generate = { seed = 1, size = [27, 25], teams = 2, mines = 3, water = 0.09, forest = 0.2, rock = 0.08 }
"""


def text_map() -> str:
    """The smallest that has room for a match."""
    return f"""[maps.small]
objects = [
  {{ kind = "castle", team = 1, at = [2, 2] }},
  {{ kind = "castle", team = 2, at = [9, 9] }},
  {{ kind = "mine", at = [6, 5] }},
]
terrain = '''\n{chr(10).join(_ROWS)}\n'''
"""


class Maps(Target):
    watched = ("crenel.game.maps", *(f"crenel.engine.space.tiled{part}" for part in ("", "_files", "_format")))

    def __init__(self, folder: Path, closing: ExitStack) -> None:
        super().__init__(folder, closing)
        self._rules = load_rules()
        self.saved("land.tsx", _TILESET.encode())
        self.saved("keep.tx", b'<template><object type="castle" width="16" height="16"/></template>')
        self.saved("field.map", _movingai().encode())

    def seeds(self) -> list[bytes]:
        chunk = f'<data encoding="csv"><chunk x="0" y="0" width="12" height="12">{_CSV}</chunk></data>'
        texts = [
            text_map(),
            '[maps.a]\nfile = "field.map"\nlegend = { T = "forest" }\nplace = { teams = 2, mines = 1, apart = 400 }\n',
            _GENERATED,
            _movingai(),
            _tmx(f'<data encoding="base64" compression="zlib">{_PACKED}</data>', _TILESET, _OBJECTS),
            _tmx(
                chunk,
                '<tileset firstgid="1" source="land.tsx"/>',
                _OBJECTS.replace('type="castle"', 'template="keep.tx"'),
                infinite=1,
            ),
            _tmj(),
        ]
        return [text.encode() for text in texts]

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


def _movingai() -> str:
    return "type octile\nheight 12\nwidth 24\nmap\n" + "\n".join(row * 2 for row in _ROWS).translate(
        {35: "T", 126: "W"}
    )


def _tmx(data: str, tileset: str, objects: str, infinite: int = 0) -> str:
    return f"""<map version="1.9" tiledversion="1.9" orientation="orthogonal" renderorder="right-down" width="12"
height="12" tilewidth="16" tileheight="16" infinite="{infinite}" nextlayerid="3" nextobjectid="4">{tileset}
<layer id="1" name="ground" width="12" height="12" visible="1">{data}</layer>{objects}</map>"""


def _tmj() -> str:
    common = {"name": "", "visible": True, "opacity": 1, "rotation": 0, **_SIZE}
    castles = [
        {**common, "id": team, "type": "castle", "x": at, "y": at}
        | {"properties": [{"name": "team", "type": "int", "value": team}]}
        for team, at in ((1, 34), (2, 146))
    ]
    tiles = [{"id": number, "type": name} for number, name in enumerate(("grass", "water", "rock"))]
    square = {"tilewidth": 16, "tileheight": 16}
    tileset = {"firstgid": 1, "name": "land", "tilecount": 3, "columns": 3, "margin": 0, "spacing": 0, "tiles": tiles}
    layers = [
        {**common, "type": "tilelayer", "encoding": "base64", "compression": "zlib", "data": _PACKED},
        {**common, "type": "objectgroup", "draworder": "index", "objects": castles},
    ]
    head = {"version": "1.9", "nextobjectid": 3, "orientation": "orthogonal", "renderorder": "right-down"}
    return json.dumps({**head, **_SIZE, **square, "infinite": False, "tilesets": [tileset | square], "layers": layers})
