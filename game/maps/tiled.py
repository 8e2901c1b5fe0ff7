"""What a Tiled map means here: the terrain of its tiles, and the buildings and units among its objects."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path

import numpy as np

from ...engine.errors import InputError, unknown
from ...engine.rules import Faults, dotted
from ...engine.space.tiled import NO_TILE, PlacedObject, Tile, TileLayer, read_tiled
from ...engine.space.tiled_files import OutsideError
from ..model.quantities import MOST_TEAMS
from .rules import LONGEST_SIDE, ObjectRule, RulesWithMaps, rows_of

_ANY, _EMPTY, _LAYER = "*", "empty", "layer:"
_PROPERTY = "terrain"
_SPAN = re.compile(r" *([0-9]{1,9})(?: *- *([0-9]{1,9}))? *")
_UNKNOWN = -1
_MOST_LINES = 24  # of advice for one tileset
_MISSPELLED = 0.8  # how like a building's name an object's class must be
_CLASS_DEFAULT = (
    "Tiled leaves a class's default out of the map, so set the property team on the object itself, its template or its"
    " tile"
)


class TiledMap:
    def __init__(self, rules: RulesWithMaps, name: str, legend: Mapping[str, str], path: Path, root: Path) -> None:
        self._rules, self._name, self._legend, self._path = rules, name, legend, path
        self._terrains = list(rules.terrain)
        self.warnings: list[str] = []  # `objects` adds to these
        self._spans = {key: spans for key in legend if (spans := _parse_ids(key))}
        try:
            self._contents = read_tiled(path, root, LONGEST_SIDE)
        except OutsideError as error:
            both = Path(os.path.commonpath([root, error.target]))
            advice = f"move it in, or keep the map's TOML in a folder that holds both, as {both / path.stem}.toml:"
            raise InputError(f"{error}; {advice}\n\n{self._header(both)}") from None

    def legend_faults(self) -> Faults:
        tilesets = self._contents.names
        names = {_ANY, _EMPTY}.union(*tilesets.values())
        names |= {_LAYER + layer.name for layer in self._contents.layers}
        for key in self._legend:
            if key in names:
                continue
            if key not in self._spans:
                ids = f'. For tile ids, write "{next(iter(tilesets))}:0-7,12"'
                yield ("legend", key), unknown("class, terrain color or layer", key, names) + ids
            elif (tileset := self._spans[key][0]) not in tilesets:
                yield ("legend", key), unknown("tileset", tileset, tilesets)

    def rows(self) -> list[str]:
        """The topmost tile that has a terrain decides. One that has none is decoration."""
        numbers = np.array([NO_TILE, *self._contents.tiles])
        own = [self._terrain_of(tile) for tile in self._contents.tiles.values()]
        ground = np.full(self._contents.layers[0].numbers.shape, _UNKNOWN)
        lowest = np.full(ground.shape, NO_TILE)
        for layer in self._contents.layers:
            usual = self._legend.get(_LAYER + layer.name) or self._terrain_property(layer, f"layer {layer.name!r}")
            if layer.visible or usual:
                meanings = np.array([_UNKNOWN, *(self._number(name or usual) for name in own)])
                painted = meanings[np.searchsorted(numbers, layer.numbers)]
                ground = np.where(painted == _UNKNOWN, ground, painted)
                lowest = np.where(lowest == NO_TILE, layer.numbers, lowest)
        ground[(ground == _UNKNOWN) & (lowest == NO_TILE)] = self._number(self._legend.get(_EMPTY))
        ground[ground == _UNKNOWN] = self._number(self._legend.get(_ANY))
        if len(gaps := np.argwhere(ground == _UNKNOWN)):
            row, column = gaps[0]
            what = f"no terrain is given for {len(gaps):,} of its tiles, the first at [{column}, {row}]"
            raise InputError(f"{self._path}: {what}. {self._advice(np.unique(lowest[ground == _UNKNOWN]).tolist())}")
        return rows_of(ground, [rule.symbol for rule in self._rules.terrain.values()])

    def objects(self) -> list[tuple[str, ObjectRule]]:
        """Its buildings and units, each after the words that find it in the file. Other objects are left out."""
        kinds = {name.casefold(): name for name in self._rules.kinds}
        buildings = {label: name for label, name in kinds.items() if name in self._rules.buildings}
        found = []
        for thing in self._contents.objects:
            label, at = thing.label.strip().casefold(), [thing.column, thing.row]
            place = f"{self._path}: object {thing.id} at {at}"
            if label in buildings:
                found.append((place, self._building(kinds[label], thing, place)))
            elif label in kinds:
                found.append((place, self._unit(kinds[label], thing, place)))
            elif get_close_matches(label, buildings, 1, _MISSPELLED):
                raise InputError(f"{place}: {unknown('building', thing.label, self._rules.buildings)}")
        for tile in self._contents.tiles.values():
            if tile.names and tile.names[0].casefold() in buildings and not self._terrain_of(tile):
                what = f"tile {tile.id} of {tile.tileset!r} is painted on a tile layer, where it is no {tile.names[0]}"
                self.warnings.append(f"{self._path}: {what}; insert it on an object layer")
        return found

    def _building(self, name: str, thing: PlacedObject, place: str) -> ObjectRule:
        kind, team = self._rules.buildings[name], _team(thing, place)
        if team is None and not kind.domination:
            if kind.vital:
                raise InputError(f"{place}: a {name} needs a team. {_CLASS_DEFAULT}")
            if (kind.weapon or kind.income) and "team" not in thing.properties:
                self.warnings.append(f"{place}: this {name} has no team. {_CLASS_DEFAULT}; 0 makes it neutral")
        return ObjectRule(kind=name, team=team, at=[thing.column, thing.row])

    def _unit(self, name: str, thing: PlacedObject, place: str) -> ObjectRule:
        if "team" not in thing.properties:
            self.warnings.append(f"{place}: this {name} has no team. {_CLASS_DEFAULT}; 0 makes it neutral")
        return ObjectRule(kind=name, team=_team(thing, place), at=[thing.column, thing.row])

    def _terrain_of(self, tile: Tile) -> str | None:
        for key, (tileset, spans) in reversed(self._spans.items()):
            if tileset == tile.tileset and any(tile.id in span for span in spans):
                return self._legend[key]
        meanings = (self._legend.get(name) or self._terrain_named(name) for name in tile.names)
        return self._terrain_property(tile, f"tile {tile.id} of {tile.tileset!r}") or next(filter(None, meanings), None)

    def _terrain_property(self, thing: Tile | TileLayer, place: str) -> str | None:
        """The terrain that a custom property gives."""
        value = str(thing.properties.get(_PROPERTY) or "")
        if value and not self._terrain_named(value):
            raise InputError(f"{self._path}: {place}: {unknown('terrain', value, self._terrains)}")
        return self._terrain_named(value)

    def _terrain_named(self, name: str) -> str | None:
        return next((terrain for terrain in self._terrains if terrain.casefold() == name.strip().casefold()), None)

    def _number(self, terrain: str | None) -> int:
        return _UNKNOWN if terrain is None else self._terrains.index(terrain)

    def _advice(self, numbers: list[int]) -> str:
        """TOML that gives a terrain to each of these tiles."""
        tiles = [self._contents.tiles[number] for number in numbers if number != NO_TILE]
        keys = list(dict.fromkeys(tile.names[0] for tile in tiles if tile.names))
        for tileset, nameless in groupby((tile for tile in tiles if not tile.names), lambda tile: tile.tileset):
            runs = list(_runs(tile.id for tile in nameless))
            keys += [f"{tileset}:{ids}" for ids in (runs if len(runs) <= _MOST_LINES else [",".join(runs)])]
        walkable = next((name for name, rule in self._rules.terrain.items() if rule.cost), self._terrains[0])
        blocking = next((name for name, rule in self._rules.terrain.items() if not rule.cost), walkable)
        lines = [_line(key, walkable) for key in keys] + [_line(_EMPTY, blocking)] * (NO_TILE in numbers)
        lines += [f"# {_line(_LAYER + layer.name, blocking)}" for layer in self._contents.layers[1:]]
        table = f"[{dotted(('maps', self._title, 'legend'))}]"
        if self._title != self._name:
            where = f"save this beside the map as {self._title}.toml, and name that file in its place"
            table = f"{self._header(self._path.parent)}\n{table}"
        elif self._legend:
            where, table = "add these lines to the map's legend", f"# in {table}"
        else:
            where = "add these lines to the mod"
        choices = f"Change each terrain to the right one of: {', '.join(self._terrains)}"
        text = f"In Tiled, give the tiles a property called {_PROPERTY}; or {where}. {choices}"
        return "\n".join([text, "", table, *lines, ""])

    @property
    def _title(self) -> str:
        """Its name in TOML. A map that was asked for by its path has none yet."""
        return self._path.stem if self._name == self._path.name else self._name

    def _header(self, folder: Path) -> str:
        return f"[{dotted(('maps', self._title))}]\n{_line('file', self._path.relative_to(folder).as_posix())}\n"


def _team(thing: PlacedObject, place: str) -> int | None:
    value = thing.properties.get("team")
    teams = {str(team): team or None for team in range(MOST_TEAMS + 1)}  # 0 is what Tiled gives a new property
    text = "0" if value in (None, "") else str(value).strip().removesuffix(".0")
    if text not in teams:
        raise InputError(f"{place}: its property team must be a whole number from 1 to {MOST_TEAMS}, not {value!r}")
    return teams[text]


def _line(key: str, value: str) -> str:
    return f"{dotted((key,))} = {json.dumps(value, ensure_ascii=False)}"


def _parse_ids(key: str) -> tuple[str, list[range]] | None:
    """
    >>> _parse_ids("shore:0-7, 12")
    ('shore', [range(0, 8), range(12, 13)])
    """
    tileset, colon, ids = key.rpartition(":")
    spans = [span and sorted([int(span[1]), int(span[2] or span[1])]) for span in map(_SPAN.fullmatch, ids.split(","))]
    return (tileset, [range(span[0], span[1] + 1) for span in spans if span]) if colon and all(spans) else None


def _runs(ids: Iterable[int]) -> Iterator[str]:
    """
    >>> list(_runs([0, 1, 2, 5]))
    ['0-2', '5']
    """
    for _, run in groupby(enumerate(ids), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        yield f"{first}-{rest[-1]}" if rest else str(first)
