"""A look through a Tiled map before pytiled-parser has it: that opens any path, and unpacks data of any size."""

import base64
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ..errors import InputError
from ..files import read_text

MOST_BYTES = 16_000_000  # of a map with its tilesets and templates, each as often as it is named
MOST_TILES = 2_048**2  # in all layers together
DEEPEST = 32
_TILE_BYTES = 4
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_TOO_DEEP = f"is nested past the limit of {DEEPEST} levels"


class OutsideError(InputError):
    """A map names a file that lies outside the folder that it may read."""

    def __init__(self, message: str, target: Path) -> None:
        super().__init__(message, target)  # pickle rebuilds an exception from these arguments
        self.target = target

    def __str__(self) -> str:
        return self.args[0]


class _Node(NamedTuple):
    """What matters of an XML element or a JSON object."""

    links: list[Any]
    compression: Any
    packed: list[Any]
    children: list[Any]


def vet(path: Path, root: Path) -> tuple[str, ...]:
    """Refuse a map that names a file outside `root`, or that is past a limit. Return the text of each file."""
    inspection = _Inspection(root)
    inspection.read(path, depth=0)
    return tuple(inspection.texts)


@dataclass
class _Inspection:
    root: Path
    texts: list[str] = field(default_factory=list)
    characters: int = 0
    tiles: int = 0

    def read(self, path: Path, depth: int) -> None:
        text = read_text(path, MOST_BYTES)
        self.texts.append(text)
        self.characters += len(text)
        if self.characters > MOST_BYTES:
            raise InputError(f"{path}: the map, tilesets and templates are past the limit of {MOST_BYTES:,} bytes")
        for node, level in _walk(path, _parse(path, text), depth):
            for link in filter(None, node.links):
                self._follow(path, link, level)
            for data in filter(None, node.packed if node.compression else ()):
                self._unpack(path, data, node.compression)

    def _follow(self, path: Path, link: str, depth: int) -> None:
        target = path.parent / link
        if not target.resolve().is_relative_to(self.root):
            raise OutsideError(f"{path}: names {link!r}, which is outside the folder {self.root}", target.resolve())
        if not target.is_file():
            raise InputError(f"{path}: names {link!r}, but there is no such file in {path.parent}")
        self.read(target, depth + 1)

    def _unpack(self, path: Path, data: str, compression: str) -> None:
        if compression not in ("zlib", "gzip"):
            raise InputError(f"{path}: cannot unpack {compression!r}; in Tiled, set Tile Layer Format to CSV or zlib")
        stream = zlib.decompressobj(_ZLIB_OR_GZIP)
        room = (MOST_TILES - self.tiles + 1) * _TILE_BYTES
        self.tiles += len(stream.decompress(base64.b64decode(data), room)) // _TILE_BYTES
        if self.tiles > MOST_TILES:
            raise InputError(f"{path}: its layers unpack to more than the limit of {MOST_TILES:,} tiles in all")
        if stream.unused_data:
            raise InputError(f"{path}: a layer has more data after the end of its {compression} stream")


def _parse(path: Path, text: str) -> Any:
    if not text.strip():
        raise InputError(f"{path}: is empty; save it again in Tiled")
    # A null could hide a declaration, as UTF-16, from this search but not from the XML parser.
    if "<!ENTITY" in text or "\0" in text:
        raise InputError(f"{path}: holds an XML entity or a null, and the limit on those is 0; Tiled writes neither")
    try:
        return ElementTree.fromstring(text) if text.lstrip().startswith("<") else json.loads(text)
    except ElementTree.ParseError as error:
        raise InputError(f"{path}:{error.position[0]}: not valid XML: {error}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{path}: {_TOO_DEEP}") from None


def _walk(path: Path, raw: Any, depth: int) -> Iterator[tuple[_Node, int]]:
    if depth > DEEPEST:
        raise InputError(f"{path}: {_TOO_DEEP}, counting the files that name one another")
    node = _xml_node(raw) if isinstance(raw, ElementTree.Element) else _json_node(raw)
    yield node, depth
    for child in node.children:
        yield from _walk(path, child, depth + 1)


def _xml_node(element: ElementTree.Element) -> _Node:
    links = [element.get("template"), element.get("source") if element.tag == "tileset" else None]
    packed = [(part.text or "").strip() for part in (element, *element)] if element.tag == "data" else []
    return _Node(links, element.get("compression"), packed, list(element))


def _json_node(value: Any) -> _Node:
    table = value if isinstance(value, dict) else {}
    inner = value if isinstance(value, list) else [part for key, part in table.items() if key != "properties"]
    packed = [part.get("data") for part in (table, *(table.get("chunks") or ()))]
    children = [part for part in inner if isinstance(part, dict | list)]
    return _Node([table.get("template"), table.get("source")], table.get("compression"), packed, children)
