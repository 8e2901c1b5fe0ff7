"""Maps from the Tiled editor, as plain arrays: layers of tiles, what each tile is called, and where objects stand."""

import cmath
import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..ecs import Array
from ..errors import InputError
from .tiled_files import TiledFiles
from .tiled_format import TiledChunk, TiledLayer, TiledMapFile, TiledObject, TiledTile, TiledTileset, decode_gids

NO_TILE = 0
MOST_TILES = 2_048**2  # in all layers together
_UNFLIPPED = 0x0FFF_FFFF  # the top four bits of a tile's number say how it is flipped


class Tile(NamedTuple):
    tileset: str
    id: int  # within its tileset, as the editor shows it
    names: list[str]  # its class, and then the color of a terrain set that covers most of it
    properties: Mapping[str, Any]


class TileLayer(NamedTuple):
    name: str
    visible: bool
    properties: Mapping[str, Any]
    numbers: Array  # [row, column] of keys in `TiledContents.tiles`, or NO_TILE


class PlacedObject(NamedTuple):
    """A visible object. Its label is its class, or else that of its template or its tile, or else its name."""

    id: int
    label: str
    properties: Mapping[str, Any]
    column: int  # of its middle
    row: int


class TiledContents(NamedTuple):
    layers: list[TileLayer]  # from the bottom up, all of one size
    tiles: dict[int, Tile]  # those that the layers use
    objects: list[PlacedObject]
    names: dict[str, set[str]]  # for each tileset, its classes and colors, used or not


def read_tiled(path: Path, root: Path, longest_side: int) -> TiledContents:
    """Read a map and the files that it names, which must lie under `root`. An infinite map is cut to what is drawn."""
    return _contents(TiledFiles(path, root), longest_side)


@lru_cache(maxsize=16)
def _contents(files: TiledFiles, longest_side: int) -> TiledContents:
    path, source = files.path, files.map
    if source.orientation not in ("orthogonal", "isometric"):
        raise InputError(f"{path}: is {source.orientation}; only orthogonal and isometric maps have a square grid")
    layers, corner = _tile_layers(files, longest_side)
    index = _TileIndex(files)
    used = {int(number) for layer in layers for number in np.unique(layer.numbers)} - {NO_TILE}
    # A group that holds the ground moves it along with the objects on it.
    ground = next(leaf.group_offset for leaf in files.leaves if leaf.layer.has_tiles)
    objects = []
    for layer, visible, offset in files.leaves:
        for instance in layer.objects if visible else ():
            thing, picture = index.complete(instance)
            if thing.visible:
                at = _middle(source, thing, picture, offset + complex(layer.offsetx, layer.offsety) - ground) - corner
                column, row = (math.floor(round(part, 9)) for part in (at.real, at.imag))
                objects.append(PlacedObject(thing.id, thing.type or thing.name, thing.properties, column, row))
    return TiledContents(layers, {number: index.tile(number) for number in sorted(used)}, objects, dict(index.names))


def _tile_layers(files: TiledFiles, longest_side: int) -> tuple[list[TileLayer], complex]:
    """The layers at one size, and the editor's column and row of their top left corner."""
    path, source = files.path, files.map
    leaves = [(leaf, _chunks(source, leaf.layer)) for leaf in files.leaves if leaf.layer.has_tiles]
    if sum(chunk.width * chunk.height for _, chunks in leaves for chunk in chunks) > MOST_TILES:
        raise InputError(f"{path}: its layers hold more than the limit of {MOST_TILES:,} tiles in all")
    drawn = [(leaf, list(_painted_parts(path, leaf.layer, chunks))) for leaf, chunks in leaves]
    boxes = [(x, y, x + part.shape[1], y + len(part)) for _, parts in drawn for x, y, part in parts]
    if not boxes:
        raise InputError(f"{path}: has no tiles; paint some on a tile layer")
    left, top, right, bottom = (pick(box[side] for box in boxes) for side, pick in enumerate((min, min, max, max)))
    if not source.infinite:
        if min(left, top) < 0 or right > source.width or bottom > source.height:
            raise InputError(f"{path}: has tiles outside its size of {source.width:,} by {source.height:,}")
        left, top, right, bottom = 0, 0, source.width, source.height
    width, height = right - left, bottom - top
    if max(width, height) > longest_side or width * height * len(drawn) > MOST_TILES:
        limits = f"{longest_side:,} tiles a side, or {MOST_TILES:,} in all layers"
        raise InputError(f"{path}: spans {width:,} by {height:,} tiles, which is past the limit of {limits}")
    layers = []
    for leaf, parts in drawn:
        numbers = np.full((height, width), NO_TILE, np.uint32)
        for x, y, part in parts:
            numbers[y - top : y - top + len(part), x - left : x - left + part.shape[1]] = part
        layers.append(TileLayer(leaf.layer.name, leaf.visible, leaf.layer.properties, numbers))
    return layers, complex(left, top)


def _chunks(source: TiledMapFile, layer: TiledLayer) -> list[TiledChunk]:
    """A layer's chunks that have data. The layer of a finite map is one chunk."""
    whole = TiledChunk(width=layer.width or source.width, height=layer.height or source.height, data=layer.data)
    return [chunk for chunk in (whole, *layer.chunks) if chunk.data]


def _painted_parts(path: Path, layer: TiledLayer, chunks: list[TiledChunk]) -> Iterator[tuple[int, int, Array]]:
    """The painted rectangle of each chunk, after the column and row of its corner."""
    for chunk in chunks:
        try:
            numbers = decode_gids(layer, chunk) & _UNFLIPPED
        except InputError as error:
            raise InputError(f"{path}: layer {layer.name!r} {error}; save it again in Tiled") from None
        rows, columns = np.nonzero(numbers)
        if len(rows):
            top, left = int(rows.min()), int(columns.min())
            yield chunk.x + left, chunk.y + top, numbers[top : rows.max() + 1, left : columns.max() + 1]


class _TileIndex:
    """Finds tiles by their numbers, which a map and each of its templates give out separately."""

    def __init__(self, files: TiledFiles) -> None:
        self._files = files
        self._firsts = sorted(files.tilesets)
        tables = files.tilesets, *(tilesets for _, tilesets in files.templates.values())
        tilesets = {id(tileset): tileset for table in tables for tileset in table.values()}
        self._tiles = {(key, tile.id): tile for key, tileset in tilesets.items() for tile in tileset.tiles}
        self._colors: defaultdict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        self.names: defaultdict[str, set[str]] = defaultdict(set)
        for key, tileset in {id(tileset): tileset for tileset in files.tilesets.values()}.items():
            self.names[tileset.name] |= {tile.type for tile in tileset.tiles if tile.type}
            for wang_set in tileset.wangsets:
                colors = {number: color.name for number, color in enumerate(wang_set.colors, 1)}
                self.names[tileset.name] |= set(colors.values())
                for tile in wang_set.wangtiles:
                    self._colors[key, tile.tileid].update(colors[color] for color in tile.wangid if color in colors)

    def tile(self, number: int) -> Tile:
        tileset, tile = self._find(number, "")
        names = tile.type, *dict(self._colors[id(tileset), tile.id].most_common(1))
        return Tile(tileset.name, tile.id, list(filter(None, names)), tile.properties)

    def complete(self, thing: TiledObject) -> tuple[TiledObject, complex | None]:
        """An object with all that it inherits from its template and then its tile, and the middle of its picture."""
        numbered_by = "" if thing.gid else thing.template
        if thing.template:
            thing = _instance_of(self._files.templates[thing.template][0].object, thing)
        if not thing.gid & _UNFLIPPED:
            return thing, None
        tileset, tile = self._find(thing.gid & _UNFLIPPED, numbered_by)
        width = tile.width or tile.imagewidth or tileset.tilewidth
        height = tile.height or tile.imageheight or tileset.tileheight
        inherited = {"type": thing.type or tile.type, "properties": tile.properties | thing.properties}
        thing = thing.model_copy(update=inherited | {"width": thing.width or width, "height": thing.height or height})
        return thing, self._picture_middle(thing, tileset, thing.width / max(width, 1), thing.height / max(height, 1))

    def _picture_middle(self, thing: TiledObject, tileset: TiledTileset, scale_x: float, scale_y: float) -> complex:
        """In pixels from the object's position, before its rotation. The tileset's offset grows with the picture."""
        isometric = self._files.map.orientation == "isometric"
        if tileset.fillmode == "preserve-aspect-fit":
            scale_x = scale_y = min(scale_x, scale_y)
        offset = complex(tileset.tileoffset.x * scale_x, tileset.tileoffset.y * scale_y)
        anchor = tileset.objectalignment.replace("unspecified", "bottom" if isometric else "bottomleft")
        right, below = ("left" in anchor) - ("right" in anchor), ("top" in anchor) - ("bottom" in anchor)
        middle = complex(thing.width * right, thing.height * below) / 2 + offset
        return middle + 1j * (thing.height / 2 - 1) if isometric else middle  # there it stands on its lowest point

    def _find(self, number: int, template: str) -> tuple[TiledTileset, TiledTile]:
        tilesets = self._files.templates[template][1] if template else self._files.tilesets
        firsts = list(tilesets) if template else self._firsts
        if position := bisect_right(firsts, number):
            tileset, local = tilesets[firsts[position - 1]], number - firsts[position - 1]
            # A collection of images may have ids past its count.
            if (tile := self._tiles.get((id(tileset), local))) or local < (tileset.tilecount or math.inf):
                return tileset, tile or TiledTile(id=local)
        user = f"its template {template!r} " if template else ""
        raise InputError(f"{self._files.path}: {user}uses tile number {number}, which is in none of its tilesets")


def _instance_of(template: TiledObject, instance: TiledObject) -> TiledObject:
    """As in Tiled, an empty name, class, tile or size overrides nothing, but a rotation of 0 does."""
    keys = ["id", "x", "y", *(key for key in ("name", "type", "gid") if getattr(instance, key))]
    keys += instance.model_fields_set & {"rotation", "visible"}
    keys += ["width", "height"] if instance.width and instance.height else []
    keys += ["polygon", "polyline"] if instance.polygon or instance.polyline else []
    overrides = {key: getattr(instance, key) for key in keys}
    return template.model_copy(update=overrides | {"properties": template.properties | instance.properties})


def _middle(source: TiledMapFile, thing: TiledObject, picture: complex | None, offset: complex) -> complex:
    """The column and row of an object's middle, as a complex number, so that one product turns a point.

    An isometric map measures objects along its axes, but offsets, rotations and pictures on the screen.
    """
    isometric = source.orientation == "isometric"
    # One step along a row and one down a column, on the screen.
    across, down = complex(source.tilewidth), 1j * source.tileheight
    if isometric:
        across, down = (across + down) / 2, (down - across) / 2

    def on_screen(point: complex) -> complex:
        return (point.real * across + point.imag * down) / source.tileheight if isometric else point

    if picture is not None:
        middle = picture
    elif points := thing.polygon or thing.polyline:
        middle = on_screen(sum(complex(point.x, point.y) for point in points) / len(points))
    else:
        middle = on_screen(complex(thing.width, thing.height) / 2)
    at = on_screen(complex(thing.x, thing.y)) + offset + middle * cmath.rect(1, math.radians(thing.rotation))
    x, y = at.real / source.tilewidth, at.imag / source.tileheight
    return complex(y + x, y - x) if isometric else complex(x, y)
