"""Loading a map file that is given by its path, as one more layer of rules."""

import os
from pathlib import Path

from ...engine.errors import InputError
from ...engine.rules import Layer, read_layer, values_layer

AskedMap = str | os.PathLike[str]
"""The name of a map, or the path of a file that holds one."""

TILED_SUFFIXES = (".tmx", ".tmj", ".json")
MOVINGAI_SUFFIX = ".map"
KINDS_OF_FILE = f"Tiled ({', '.join(TILED_SUFFIXES)}) or MovingAI ({MOVINGAI_SUFFIX})"


def map_layer(asked: AskedMap) -> tuple[Layer, str] | None:
    """The layer that holds the map in a file, and that map's name. None if `asked` is a name and not a path."""
    path = Path(asked)
    if path.suffix.lower() == ".toml":
        layer = read_layer(path)
        maps = layer.values.get("maps")
        names = list(maps) if isinstance(maps, dict) else []
        if not names:
            raise InputError(f"{path}: holds no map; start one with a line such as [maps.mine]")
        if len(names) > 1:
            raise InputError(f"{path}: holds {len(names)} maps; choose one, as in --mod {path} --map {names[0]}")
        return layer, names[0]
    if path.suffix.lower() in (*TILED_SUFFIXES, MOVINGAI_SUFFIX):
        real = Path(os.path.realpath(path))
        return values_layer(str(path), {"maps": {real.name: {"file": real.name}}}, real.parent), real.name
    if path.name != os.fspath(asked):
        raise InputError(f"{path}: a map must be a TOML (.toml), {KINDS_OF_FILE} file")
    return None
