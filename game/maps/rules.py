"""Terrain and maps, as they are written in TOML."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, NamedTuple, Protocol

import numpy as np
from pydantic import Field, PrivateAttr

from ...engine.ecs import Array
from ...engine.rules import Rule
from ..model.quantities import MOST_TEAMS, TeamNumber
from ..model.rules import GameRules
from ..model.viewer_rules.appearance import MapLook, TerrainLook

LONGEST_SIDE = 2_048  # tiles
MOST_TERRAINS = 64
MOST_MOVEMENTS = 16
MOST_OBJECTS = 2_000
MOST_FIELD_CELLS = 300_000_000  # tiles times castles and mines: each of those keeps its distance from every tile

LEAST_COST = 0.1

_PLAIN = TerrainLook(color="#8c8c84")  # for a terrain with no look

_Cost = Annotated[float, Field(ge=0, le=100)]
_Cover = Annotated[float, Field(ge=0, le=0.3)]


class TerrainRule(Rule):
    symbol: str = Field(pattern=r"^\S$", description="The one character that stands for it in a map.")
    cost: Annotated[float, Field(ge=LEAST_COST, le=100)] | None = Field(
        default=None, description="How many times longer it takes to cross than grass. Without a cost it blocks."
    )
    opaque: bool = Field(default=False, description="Whether it blocks sight and projectiles.")
    look: TerrainLook | None = Field(default=None, description="How the viewer draws it.")


class MovementRule(Rule):
    costs: dict[str, _Cost] = Field(
        default={}, description="For any terrain, a cost in place of its own: from 0.1, or 0 for one that blocks."
    )
    others: _Cost | None = Field(
        default=None, description="The same for all terrain that `costs` does not name. Without it, each has its own."
    )
    flies: bool = Field(
        default=False, description="Whether its units pass over buildings, and over units that do not fly."
    )
    altitude: Annotated[float, Field(ge=0, le=256)] = Field(
        default=0, description="Pixels above their shadows at which its units are drawn. It changes nothing else."
    )


class ObjectRule(Rule):
    kind: str = Field(description="A building or a unit.")
    team: TeamNumber | None = Field(
        default=None, description="Whose it is. A match with fewer teams leaves it out. A unit with none is neutral."
    )
    at: list[int] = Field(
        min_length=2, max_length=2, description="[column, row] of its middle, from 0 at the top left."
    )


class SitesRule(Rule):
    teams: Annotated[int, Field(ge=2, le=MOST_TEAMS)] = Field(default=2, description="How many castles there are.")
    mines: Annotated[int, Field(ge=0, le=65)] = Field(default=9, description="How many mines there are in all.")
    castle: str = Field(default="castle", description="The building that each team gets.")
    mine: str = Field(default="mine", description="The building that they fight over.")

    @property
    def kinds(self) -> dict[str, str]:
        """The buildings that it needs, under their keys."""
        return {"castle": self.castle, "mine": self.mine} if self.mines else {"castle": self.castle}


class PlaceRule(SitesRule):
    apart: Annotated[float, Field(ge=200, le=1e6)] = Field(
        default=4_000, description="Pixels of walking between rival castles, as nearly as the ground allows."
    )


class GenerateRule(SitesRule):
    seed: Annotated[int, Field(ge=0)] = Field(default=1, description="The same seed always gives the same map.")
    size: list[Annotated[int, Field(ge=25, le=255)]] = Field(
        default=[81, 55], min_length=2, max_length=2, description="[columns, rows]."
    )
    water: _Cover = Field(default=0.09, description="The share of rivers and lakes, before roads are cut.")
    forest: _Cover = Field(default=0.2, description="The share of forest, before roads are cut.")
    rock: _Cover = Field(default=0.08, description="The share of rock, before roads are cut.")
    room: Annotated[int, Field(ge=0)] = Field(
        default=0, description="Tiles from the middle of each castle that are kept open for building, at least."
    )


class ResolvedMap(NamedTuple):
    """A map of any form, as rows of terrain symbols and what stands on them."""

    rows: list[str]
    objects: list[ObjectRule]  # buildings
    units: Sequence[ObjectRule] = ()


class LazyMap(Protocol):
    """A valid map that is generated only when it is first used."""

    @cached_property
    def resolved(self) -> ResolvedMap: ...


class MapRule(Rule):
    description: str = Field(default="", description="A line for lists and menus.")
    look: str | None = Field(default=None, description="One of `looks`, to draw it in. It changes nothing else.")
    terrain: str | None = Field(default=None, description="A line of terrain symbols for each row of tiles.")
    file: str | None = Field(
        default=None, description="In place of `terrain`: a Tiled (.tmx, .tmj, .json) or MovingAI (.map) file."
    )
    generate: GenerateRule | None = Field(
        default=None, description="In place of `terrain`: a symmetric map for 2, 4 or 8 teams, made from a seed."
    )
    legend: dict[str, str] = Field(
        default={}, max_length=5_000, description="The terrain for each tile or symbol of `file`, or of `generate`."
    )
    place: PlaceRule | None = Field(default=None, description="The castles and mines to add where `file` has none.")
    listed: list[ObjectRule] = Field(
        default=[], alias="objects", max_length=MOST_OBJECTS, description="The buildings and units on it."
    )

    _resolved: ResolvedMap | LazyMap = PrivateAttr(ResolvedMap([], []))
    _warnings: list[str] = PrivateAttr([])

    @property
    def warnings(self) -> list[str]:
        """Probable mistakes in its file or among its buildings."""
        return self._warnings

    @property
    def rows(self) -> list[str]:
        """A terrain symbol for each tile, whatever the map's form. A map with mistakes may have no rows."""
        return self._made.rows

    @property
    def is_resolved(self) -> bool:
        """Whether it has rows, or can make them. A map with mistakes may not."""
        return not isinstance(self._resolved, ResolvedMap) or bool(self._resolved.rows)

    @property
    def objects(self) -> list[ObjectRule]:
        """All its buildings: listed, read from its file, placed or generated."""
        return self._made.objects

    @property
    def units(self) -> Sequence[ObjectRule]:
        """Those that start on it: listed, or read from its file."""
        return () if self.generate else self._made.units

    @property
    def size(self) -> list[int]:
        """[columns, rows]."""
        return self.generate.size if self.generate else [len(self.rows[0]), len(self.rows)]

    def tiles(self, terrain: Mapping[str, TerrainRule]) -> Array:
        """[row, column] of positions in `terrain`."""
        return tiles_of(self.rows, (rule.symbol for rule in terrain.values()))

    def how_to_seat(self, team: int, teams: int) -> str:
        """Advice on how to give `team` a castle in a match of `teams` teams."""
        if self.generate:
            return f"set its generate.teams to {4 if teams <= 4 else 8}"
        if self.file and not self.listed:
            table = f"maps.NAME = {{ file = {json.dumps(self.file)}, place.teams = {teams} }}"
            return f"add it to the file, or if that has no castles, ask for more in TOML: {table}"
        return f"add one with team = {team} to its objects"

    @property
    def _made(self) -> ResolvedMap:
        return self._resolved if isinstance(self._resolved, ResolvedMap) else self._resolved.resolved


class RulesWithMaps(GameRules):
    """The part of the rulebook from which maps are read and laid out."""

    terrain: dict[str, TerrainRule] = Field(max_length=MOST_TERRAINS, description="What tiles can be.")
    movements: dict[str, MovementRule] = Field(
        default={}, max_length=MOST_MOVEMENTS, description="Ways to cross terrain, such as flying or sailing."
    )
    maps: dict[str, MapRule] = Field(description="Where matches are fought.")
    looks: dict[str, MapLook] = Field(default={}, description="Other ways to draw the terrains, such as under snow.")

    def look_of(self, map_name: str) -> MapLook:
        """How a map is drawn, with an entry for every terrain."""
        name = self.maps[map_name].look
        look = MapLook() if name is None else self.looks[name]
        terrain = {name: rule.look or _PLAIN for name, rule in self.terrain.items()}
        for name, changes in look.terrain.items():
            terrain[name] = terrain[name].model_copy(update=changes.model_dump(exclude_unset=True))
        return look.model_copy(update={"terrain": terrain})

    def terrain_costs(self, movement: str | None = None) -> list[float]:
        """What each terrain costs to units of a movement class, or to those of none. 0 blocks."""
        rule = MovementRule() if movement is None else self.movements[movement]
        return [
            rule.costs.get(name, (terrain.cost or 0.0) if rule.others is None else rule.others)
            for name, terrain in self.terrain.items()
        ]

    def flies(self, movement: str | None) -> bool:
        return movement is not None and self.movements[movement].flies

    def castle_teams(self, map_name: str) -> set[int]:
        """The teams that have a castle on a map."""
        things = self.maps[map_name].objects
        return {
            thing.team for thing in things if thing.team and getattr(self.buildings.get(thing.kind), "vital", False)
        }


def tiles_of(rows: Sequence[str], symbols: Iterable[str]) -> Array:
    """[row, column] of positions in `symbols`."""
    numbers = {ord(symbol): number for number, symbol in enumerate(symbols)}
    text = "".join(rows).translate(numbers)
    return np.frombuffer(text.encode("latin-1"), np.uint8).reshape(len(rows), -1)


def rows_of(tiles: Array, symbols: list[str]) -> list[str]:
    """The text for [row, column] of positions in `symbols`."""
    return [bytes(row).decode("latin-1").translate(symbols) for row in tiles.astype(np.uint8)]
