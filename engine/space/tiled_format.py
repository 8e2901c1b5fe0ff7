"""Tiled's maps, tilesets and templates as checked models. XML is first put in the shape that Tiled gives its JSON."""

import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree

import numpy as np
import zstandard
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ..ecs import Array
from ..errors import InputError

DEEPEST = 32
MOST_PARTS = 500_000  # objects, points, properties and so on, in one file
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_GID = np.dtype("<u4")
# The JSON list in which each XML element belongs.
_LISTS = dict.fromkeys(("layer", "objectgroup", "imagelayer", "group"), "layers") | {"wangcolor": "colors"}
_LISTS |= {tag: f"{tag}s" for tag in ("tileset", "tile", "object", "chunk", "wangset", "wangtile")}


def _by_name(properties: Any) -> Any:
    if isinstance(properties, dict):  # as before Tiled 1.2
        properties = [{"name": name, "value": value} for name, value in properties.items()]
    if not isinstance(properties, list) or not all(isinstance(entry, dict) for entry in properties):
        return properties
    values = {str(entry.get("name")).casefold(): entry.get("value") for entry in properties}
    return {name: {} if isinstance(value, dict | list) else value for name, value in values.items()}


_Item = TypeVar("_Item")
_List = Annotated[list[_Item], Field(fail_fast=True)]
_Pixels = Annotated[float, Field(ge=-1e12, le=1e12)]
_Gid = Annotated[int, Field(ge=0, lt=2**32)]
_Tiles = Annotated[int, Field(ge=-(2**31), lt=2**31)]
_Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Element(BaseModel):
    """What is absent or null takes Tiled's default, and what the game has no use for is ignored."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    name: str = ""
    type: str = ""  # its class, which Tiled 1.9 alone saved as `class`
    properties: Annotated[dict[str, Any], BeforeValidator(_by_name)] = Field(default_factory=dict)
    """By their names in lower case. The members of a class or list are left out."""

    @model_validator(mode="before")
    @classmethod
    def _normalized(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        kind = table.get("type")  # a layer's is its kind, which its class must not hide
        table = table | {"type": table.get("class") or kind, "has_tiles": kind == "tilelayer"}
        return {key: value for key, value in table.items() if value is not None}


class TiledPoint(_Element):
    x: _Pixels = 0
    y: _Pixels = 0


class TiledObject(TiledPoint):
    id: int = 0
    template: str = ""
    gid: _Gid = 0
    width: _Pixels = 0
    height: _Pixels = 0
    rotation: _Pixels = 0  # degrees clockwise
    visible: bool = True
    polygon: _List[TiledPoint] = []
    polyline: _List[TiledPoint] = []


class TiledChunk(_Element):
    x: _Tiles = 0
    y: _Tiles = 0
    width: _Count = 0
    height: _Count = 0
    data: _List[_Gid] | str = ""


class TiledLayer(_Element):
    """A layer of any kind: it has tiles, objects or more layers."""

    visible: bool = True
    offsetx: _Pixels = 0
    offsety: _Pixels = 0
    width: _Count = 0
    height: _Count = 0
    encoding: str = ""
    compression: str = ""
    data: _List[_Gid] | str = ""
    chunks: _List[TiledChunk] = []
    objects: _List[TiledObject] = []
    layers: _List["TiledLayer"] = []
    has_tiles: bool = False


class TiledTile(_Element):
    id: int
    width: _Pixels = 0  # in a collection of images, of the part of its image that it shows
    height: _Pixels = 0
    imagewidth: _Pixels = 0
    imageheight: _Pixels = 0


class TiledWangTile(_Element):
    tileid: int
    wangid: _List[int] = []  # a color, from 1, for each edge and corner


class TiledWangSet(_Element):
    colors: _List[_Element] = []
    wangtiles: _List[TiledWangTile] = []


class TiledTileset(_Element):
    firstgid: int = 1
    source: str = ""
    tilewidth: _Pixels = 0
    tileheight: _Pixels = 0
    tilecount: _Count = 0  # or 0 if it is not known
    objectalignment: str = "unspecified"
    tileoffset: TiledPoint = Field(default_factory=TiledPoint)
    fillmode: str = "stretch"
    tiles: _List[TiledTile] = []
    wangsets: _List[TiledWangSet] = []


class TiledTemplate(_Element):
    object: TiledObject
    tileset: TiledTileset | None = None


class TiledMapFile(_Element):
    orientation: str = "orthogonal"
    infinite: bool = False
    width: _Count = 0
    height: _Count = 0
    tilewidth: Annotated[float, Field(ge=1, le=1e12)]
    tileheight: Annotated[float, Field(ge=1, le=1e12)]
    tilesets: _List[TiledTileset] = []
    layers: _List[TiledLayer] = []


_KINDS = {TiledMapFile: "map", TiledTileset: "tileset", TiledTemplate: "template"}
TiledFile = TypeVar("TiledFile", TiledMapFile, TiledTileset, TiledTemplate)


def parse_tiled(path: Path, text: str, model: type[TiledFile]) -> TiledFile:
    """Check the text of one file, which is XML or JSON whatever its name."""
    table, kind = _table(path, text), _KINDS[model]
    if not isinstance(table, dict) or table.get("type", kind) != kind:
        raise InputError(f"{path}: is not a Tiled {kind}")
    try:
        return model.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"] if "[" not in str(part))
        what = f"{key}: {first['msg'].lower()}"
        raise InputError(f"{path}: not a readable Tiled {kind} ({what}); save it again in Tiled 1.2 or later") from None


def decode_gids(layer: TiledLayer, chunk: TiledChunk) -> Array:
    """[row, column] of a chunk's tile numbers. No more is unpacked than the chunk can hold."""
    data, count = chunk.data, chunk.width * chunk.height
    try:
        if not isinstance(data, str):
            gids = np.array(data, _GID)
        elif layer.encoding == "base64":
            packed = base64.b64decode("".join(data.split()), validate=True)
            gids = np.frombuffer(_unpack(packed, layer.compression, (count + 1) * _GID.itemsize), _GID)
        else:
            gids = np.loadtxt([data.replace("\n", " ").rstrip(", \t") or ","], _GID, None, ",", ndmin=1)
    except (ValueError, zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"has damaged tile data ({str(error)[:200]})") from None
    if len(gids) != count:
        held = f"{len(gids):,} tiles, not" if len(gids) < count else "more tiles than"
        raise InputError(f"holds {held} {chunk.width:,} by {chunk.height:,}")
    return gids.reshape(chunk.height, chunk.width)


def _unpack(packed: bytes, compression: str, most: int) -> bytes:
    if not compression:
        return packed
    if compression == "zstd":
        return zstandard.ZstdDecompressor().stream_reader(packed).read(most)
    if compression not in ("zlib", "gzip"):
        raise ValueError(f"{compression!r} is not zlib, gzip or zstd")
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    unpacked = stream.decompress(packed, most)
    if len(unpacked) < most and (stream.unused_data or not stream.eof):
        raise ValueError(f"its {compression} stream does not end where the data does")
    return unpacked


def _table(path: Path, text: str) -> Any:
    if not text.strip():
        raise InputError(f"{path}: is empty; save it again in Tiled")
    # A null could hide a declaration, as UTF-16, from this search but not from the XML parser.
    if "<!ENTITY" in text or "\0" in text:
        raise InputError(f"{path}: holds an XML entity or a null, and the limit on those is 0; Tiled writes neither")
    try:
        if text.lstrip().startswith("<"):
            root = ElementTree.fromstring(text)
            table = _from_xml(root) | {"type": root.tag}
        else:
            table = json.loads(text)
        parts = _count_parts(table, DEEPEST)
    except ElementTree.ParseError as error:
        raise InputError(f"{path}:{error.position[0]}: not valid XML: {error}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from None
    except ValueError:
        raise InputError(f"{path}: holds a number that is too long to read") from None
    except RecursionError:
        raise InputError(f"{path}: is nested past the limit of {DEEPEST} levels") from None
    if parts > MOST_PARTS:
        raise InputError(f"{path}: is past the limit of {MOST_PARTS:,} objects, points, properties and other parts")
    return table


def _count_parts(value: Any, levels: int) -> int:
    """Count tables and lists, which may nest only so many `levels`. A list of tables is one level, as it is in XML."""
    if levels < 0:
        raise RecursionError
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(
        _count_parts(part, levels - (isinstance(part, dict) or isinstance(value, list)))
        for part in inner
        if isinstance(part, dict | list)
    )


def _from_xml(element: ElementTree.Element) -> dict[str, Any]:
    table: dict[str, Any] = dict(element.attrib)
    if element.tag in ("data", "chunk"):
        table["data"] = [tile.get("gid", 0) for tile in element.findall("tile")] or (element.text or "").strip()
        return table | {"chunks": [_from_xml(chunk) for chunk in element.findall("chunk")]}
    if element.tag == "layer":
        table["type"] = "tilelayer"
    if wangid := table.pop("wangid", ""):
        table["wangid"] = [] if wangid.startswith("0x") else wangid.split(",")  # before Tiled 1.5, colors differed
    for child in element:
        match child.tag:
            case "properties":
                table["properties"] = [{"name": entry.get("name"), "value": _value(entry)} for entry in child]
            case "data" | "wangsets":
                table |= _from_xml(child)
            case "polygon" | "polyline":
                points = (point.split(",") for point in child.get("points", "").split())
                table[child.tag] = [dict(zip("xy", point, strict=False)) for point in points]
            case "image":
                table |= {"imagewidth": child.get("width"), "imageheight": child.get("height")}
            case tag if tag == "tileoffset" or element.tag == "template":
                table[tag] = _from_xml(child)
            case tag if tag in _LISTS and isinstance(table.setdefault(_LISTS[tag], []), list):
                table[_LISTS[tag]].append(_from_xml(child))
    return table


def _value(entry: ElementTree.Element) -> Any:
    """Text of several lines is saved as the element's content."""
    text, kind = entry.get("value", entry.text or ""), entry.get("type")
    if kind in ("int", "float", "bool", "object"):
        with suppress(ValueError):
            return json.loads(text)
    return {} if kind in ("class", "list") else text
