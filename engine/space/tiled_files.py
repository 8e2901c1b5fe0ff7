"""A Tiled map together with the tilesets and templates that it names."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..io.files import read_text
from .opened_files import note_map_file
from .tiled_format import TiledFile, TiledLayer, TiledMapFile, TiledTemplate, TiledTileset, parse_tiled

MOST_BYTES = 16_000_000  # of all those files together
_BUILT_IN = (":/", "qrc:/")  # inside Tiled itself, such as the markers of automapping, which mean nothing here

_parse = lru_cache(maxsize=32)(parse_tiled)  # each scenario's rules read a map again


class OutsideError(InputError):
    """A map names a file that lies outside the folder that it may read."""

    def __init__(self, message: str, target: Path) -> None:
        super().__init__(message)
        self.target = target


class LeafLayer(NamedTuple):
    """A layer that holds no others, with what it inherits from its groups."""

    layer: TiledLayer
    visible: bool
    group_offset: complex


class TiledFiles:
    """Reads each file once, and none outside `root`. Two are equal if they have read the same texts."""

    def __init__(self, path: Path, root: Path) -> None:
        self.path, self._root = path, root
        self._texts: dict[Path, str] = {}
        self._models: dict[tuple[Path, type], Any] = {}
        self._size = 0
        self.map = self._read(path, TiledMapFile)
        self.leaves = list(_leaves(self.map.layers, visible=True, offset=0j))
        self.tilesets = {entry.firstgid: self._tileset(path, entry) for entry in self.map.tilesets}
        links = dict.fromkeys(thing.template for leaf in self.leaves for thing in leaf.layer.objects if thing.template)
        self.templates = {link: self._template(link) for link in links}
        """Each with its own tileset, under the first tile number that the template gives it."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TiledFiles) and self._texts == other._texts

    def __hash__(self) -> int:
        return hash(self.path)

    def _template(self, link: str) -> tuple[TiledTemplate, dict[int, TiledTileset]]:
        path = self._follow(self.path, link)
        template = self._read(path, TiledTemplate)
        return template, {entry.firstgid: self._tileset(path, entry)} if (entry := template.tileset) else {}

    def _tileset(self, owner: Path, entry: TiledTileset) -> TiledTileset:
        if entry.source.startswith(_BUILT_IN):
            return TiledTileset(name=Path(entry.source).stem)
        return self._read(self._follow(owner, entry.source), TiledTileset) if entry.source else entry

    def _follow(self, owner: Path, link: str) -> Path:
        try:
            path = (owner.parent / link).resolve()
            if not path.is_relative_to(self._root):
                raise OutsideError(f"{owner}: names {link!r}, which is outside the folder {self._root}", path)
            if not path.is_file():
                note_map_file(path)
                raise InputError(f"{owner}: names {link!r}, but there is no such file in {owner.parent}")
        except (OSError, ValueError, RuntimeError) as error:  # too long a name, a null character, a loop of links
            raise InputError(f"{owner}: names {link!r}, which cannot be opened: {error}") from None
        return path

    def _read(self, path: Path, model: type[TiledFile]) -> TiledFile:
        if (path, model) not in self._models:
            note_map_file(path)
            text = self._texts[path] = read_text(path, MOST_BYTES)
            self._size += len(text)
            if self._size > MOST_BYTES:
                raise InputError(f"{path}: the map, tilesets and templates are past the limit of {MOST_BYTES:,} bytes")
            self._models[path, model] = _parse(path, text, model)
        return self._models[path, model]


def _leaves(layers: list[TiledLayer], visible: bool, offset: complex) -> Iterator[LeafLayer]:
    for layer in layers:
        if layer.layers:
            yield from _leaves(layer.layers, visible and layer.visible, offset + complex(layer.offsetx, layer.offsety))
        else:
            yield LeafLayer(layer, visible and layer.visible, offset)
