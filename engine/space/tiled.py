"""Maps from the Tiled editor, as plain arrays: layers of tiles, what each tile is called, and where objects stand."""

import io
import math
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytiled_parser as tiled
from pytiled_parser.tiled_object import Tile as TileObject

from ..ecs import Array
from ..errors import InputError
from .vetting import MOST_TILES, vet

NO_TILE = 0
_UNFLIPPED = 0x0FFF_FFFF  # the top four bits of a tile's number say how it is flipped
# pytiled-parser checks nothing, so a damaged file raises whatever it runs into.
_DAMAGE = (
    *(ArithmeticError, AssertionError, AttributeError, EOFError, LookupError, OSError, RuntimeError, TypeError),
    *(ValueError, tiled.UnknownFormat, zlib.error),
)


class Tile(NamedTuple):
    tileset: str
    id: int  # within its tileset, as the editor shows it
    names: list[str]  # its class, and then the color of a terrain set that covers most of it
    properties: Mapping[str, Any]


class Layer(NamedTuple):
    name: str
    visible: bool
    properties: Mapping[str, Any]
    numbers: Array  # [row, column] of keys in the drawing's `tiles`, or NO_TILE


class Marker(NamedTuple):
    """An object. Its label is its class, or else that of its tile, or else its name."""

    id: int
    label: str
    properties: Mapping[str, Any]
    column: int  # of its middle
    row: int


class Drawing(NamedTuple):
    layers: list[Layer]  # from the bottom up, all of one size
    tiles: dict[int, Tile]  # those that the layers use
    markers: list[Marker]
    names: dict[str, set[str]]  # for each tileset, its classes and colors, used or not


def read_tiled(path: Path, root: Path, longest_side: int) -> Drawing:
    """Read a map and the files that it names, which must lie under `root`. An infinite map is cut to what is drawn."""
    try:
        return _drawing(path, vet(path, root), longest_side)
    except _DAMAGE as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: not a readable Tiled map ({reason}); save it again in Tiled 1.2 or later") from None


@lru_cache(maxsize=16)
def _drawing(path: Path, texts: tuple[str, ...], longest_side: int) -> Drawing:
    """It is parsed again only when one of its `texts` has changed."""
    with redirect_stdout(io.StringIO()):  # pytiled-parser prints a stray word for some templates
        source = tiled.parse_map(path, "utf-8-sig")
    if source.orientation not in ("orthogonal", "isometric"):
        raise InputError(f"{path}: is {source.orientation}; only orthogonal and isometric maps have a square grid")
    leaves = list(_leaves(source.layers, visible=True, offset=0j))
    drawn = [(layer, shown, list(_patches(path, layer))) for layer, shown, _ in leaves if hasattr(layer, "chunks")]
    patches = [patch for *_, parts in drawn for patch in parts]
    if not patches:
        raise InputError(f"{path}: has no tiles; paint some on a tile layer")
    left, top = (min(patch[axis] for patch in patches) if source.infinite else 0 for axis in (0, 1))
    width = max(x + part.shape[1] for x, _, part in patches) - left if source.infinite else int(source.map_size.width)
    height = max(y + len(part) for _, y, part in patches) - top if source.infinite else int(source.map_size.height)
    if max(width, height) > longest_side or width * height * len(drawn) > MOST_TILES:
        limits = f"{longest_side:,} tiles a side, or {MOST_TILES:,} in all layers"
        raise InputError(f"{path}: spans {width:,} by {height:,} tiles, which is past the limit of {limits}")
    layers = []
    for layer, shown, parts in drawn:
        numbers = np.full((height, width), NO_TILE, np.uint32)
        for x, y, part in parts:
            numbers[y - top : y - top + len(part), x - left : x - left + part.shape[1]] = part
        layers.append(Layer(str(layer.name), shown, layer.properties or {}, numbers))
    used = {int(number) for layer in layers for number in np.unique(layer.numbers)} - {NO_TILE}
    markers = [
        _marker(source, thing, offset, complex(left, top))
        for layer, shown, offset in leaves
        for thing in getattr(layer, "tiled_objects", ())
        if shown and thing.visible
    ]
    names = {str(tileset.name): _names(tileset) for tileset in source.tilesets.values()}
    return Drawing(layers, {number: _tile(source, number) for number in sorted(used)}, markers, names)


def _names(tileset: tiled.Tileset) -> set[str]:
    colors = {str(color.name) for wang_set in tileset.wang_sets or () for color in wang_set.wang_colors}
    return colors | {str(tile.class_) for tile in (tileset.tiles or {}).values() if tile.class_}


def _leaves(layers: list[Any], visible: bool, offset: complex) -> Iterator[tuple[Any, bool, complex]]:
    """Each layer that is not a group, with whether it shows and how far it is shifted."""
    for layer in layers:
        state = visible and layer.visible, offset + complex(*layer.offset)
        if isinstance(layer, tiled.LayerGroup):
            yield from _leaves(layer.layers or [], *state)
        else:
            yield layer, *state


def _patches(path: Path, layer: Any) -> Iterator[tuple[int, int, Array]]:
    """The painted rectangles of a tile layer, each after the column and row of its corner."""
    whole = [((0, 0), layer.size, layer.data)] if layer.data else []
    for (x, y), size, data in [*whole, *((part.coordinates, part.size, part.data) for part in layer.chunks or ())]:
        if (count := sum(map(len, data))) != size.width * size.height:
            raise InputError(f"{path}: layer {layer.name!r} holds {count} tiles, not {size.width} by {size.height}")
        numbers = np.array(data, np.uint32) & _UNFLIPPED
        rows, columns = np.nonzero(numbers)
        if len(rows):
            top, left = int(rows.min()), int(columns.min())
            yield x + left, y + top, numbers[top : rows.max() + 1, left : columns.max() + 1]


def _tileset(source: tiled.TiledMap, number: int) -> tiled.Tileset:
    """The tileset that holds a tile. A collection of images may have ids past its count."""
    tileset = source.tilesets.get(max((first for first in source.tilesets if first <= number), default=0))
    if tileset is None or not (
        number - tileset.firstgid < tileset.tile_count or number - tileset.firstgid in (tileset.tiles or ())
    ):
        raise InputError(f"{source.map_file}: uses tile number {number}, which is in none of its tilesets")
    return tileset


def _tile(source: tiled.TiledMap, number: int) -> Tile:
    tileset = _tileset(source, number)
    local = number - tileset.firstgid
    tile = (tileset.tiles or {}).get(local) or tiled.Tile(id=local)
    colors = Counter(
        wang_set.wang_colors[color - 1].name
        for wang_set in tileset.wang_sets or ()
        if local in wang_set.wang_tiles
        for color in wang_set.wang_tiles[local].wang_id
        if color
    )
    names = [str(name) for name in (tile.class_, *dict(colors.most_common(1))) if name]
    return Tile(str(tileset.name), local, names, tile.properties or {})


def _marker(source: tiled.TiledMap, thing: Any, offset: complex, corner: complex) -> Marker:
    """Points are complex numbers here, so that one product turns them."""
    isometric = source.orientation == "isometric"
    label, properties = thing.class_, thing.properties or {}
    middle = complex(*thing.size) / 2
    if points := getattr(thing, "points", None):
        middle = sum(complex(*point) for point in points) / len(points)
    if isinstance(thing, TileObject):
        alignment = None
        if thing.new_tileset is None:  # or else its number is a template's, which the parser leaves unresolved
            tile = _tile(source, thing.gid & _UNFLIPPED)
            label, properties = label or next(iter(tile.names), ""), {**tile.properties, **properties}
            alignment = _tileset(source, thing.gid & _UNFLIPPED).alignment
        anchor = "bottomleft" if alignment in (None, "unspecified") else alignment
        across, down = ("left" in anchor) - ("right" in anchor), ("top" in anchor) - ("bottom" in anchor)
        # An isometric tile stands on its lowest corner, and its size is the picture's and not the ground's.
        middle = -1 - 1j if isometric else complex(middle.real * across, middle.imag * down)
    turn = math.radians(thing.rotation)
    at = complex(*thing.coordinates) + middle * complex(round(math.cos(turn), 9), round(math.sin(turn), 9))
    at += 0 if isometric else offset
    column = at.real / source.tile_size[isometric] - corner.real
    row = at.imag / source.tile_size.height - corner.imag
    return Marker(thing.id, str(label or thing.name), properties, math.floor(column), math.floor(row))
