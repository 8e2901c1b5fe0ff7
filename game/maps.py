"""Terrain and maps, as they are written in TOML."""

from collections.abc import Mapping
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import Field

from ..engine.ecs import Array
from ..engine.errors import unknown
from ..engine.rules import Faults, Rule
from .appearance import TerrainLook
from .kinds import BuildingRule
from .quantities import TeamNumber

LONGEST_SIDE = 2_048  # tiles
MOST_OBJECTS = 2_000
MOST_FIELD_CELLS = 300_000_000  # tiles times castles and mines: each of those keeps its distance from every tile


class TerrainRule(Rule):
    symbol: str = Field(pattern=r"^\S$", description="The one character that stands for it in a map.")
    cost: Annotated[float, Field(ge=0.1, le=100)] | None = Field(
        default=None, description="How many times longer it takes to cross than grass. Without a cost it blocks."
    )
    opaque: bool = Field(default=False, description="Whether it blocks sight and projectiles.")
    look: TerrainLook | None = Field(default=None, description="How the viewer draws it.")


class ObjectRule(Rule):
    kind: str = Field(description="A building.")
    team: TeamNumber | None = Field(default=None, description="Whose it is. A match with fewer teams leaves it out.")
    at: list[int] = Field(
        min_length=2, max_length=2, description="[column, row] of its middle, from 0 at the top left."
    )


class MapRule(Rule):
    description: str = Field(default="", description="A line for lists and menus.")
    terrain: str = Field(description="A line of terrain symbols for each row of tiles.")
    objects: list[ObjectRule] = Field(default=[], max_length=MOST_OBJECTS, description="The buildings on it.")

    @cached_property
    def rows(self) -> list[str]:
        return self.terrain.split()

    def tiles(self, terrain: Mapping[str, TerrainRule]) -> Array:
        """[row, column] of positions in `terrain`."""
        numbers = {ord(rule.symbol): number for number, rule in enumerate(terrain.values())}
        text = "".join(self.rows).translate(numbers)
        return np.frombuffer(text.encode("latin-1"), np.uint8).reshape(len(self.rows), -1)

    def faults(self, terrain: Mapping[str, TerrainRule], buildings: Mapping[str, BuildingRule]) -> Faults:
        symbols = {rule.symbol: name for name, rule in terrain.items()}
        if complaint := self._terrain_complaint(symbols):
            yield ("terrain",), complaint
            return
        width, height = len(self.rows[0]), len(self.rows)
        taken: dict[tuple[int, int], int] = {}
        for number, thing in enumerate(self.objects):
            (column, row), kind = thing.at, buildings.get(thing.kind)
            if kind is None:
                yield ("objects", number, "kind"), unknown("building", thing.kind, buildings)
            elif kind.vital and not kind.domination and thing.team is None:
                yield ("objects", number), f"a {thing.kind} needs a team; add team = 1"
            if not (0 <= column < width and 0 <= row < height):
                yield (
                    ("objects", number, "at"),
                    f"is off the map, which runs from [0, 0] to [{width - 1}, {height - 1}]",
                )
            elif terrain[ground := symbols[self.rows[row][column]]].cost is None:
                yield ("objects", number, "at"), f"is on {ground}, which blocks; move it to open ground"
            elif taken.setdefault((column, row), number) != number:
                yield ("objects", number, "at"), f"already holds a {self.objects[taken[column, row]].kind}"
        sites = sum(buildings[thing.kind].is_site for thing in self.objects if thing.kind in buildings)
        if sites * width * height > MOST_FIELD_CELLS:
            yield ("objects",), f"tiles times castles and mines is past the limit of {MOST_FIELD_CELLS:,}"

    def _terrain_complaint(self, symbols: Mapping[str, str]) -> str | None:
        if not self.rows:
            return "is empty; write a line of symbols for each row"
        if any(len(line.split()) > 1 for line in self.terrain.splitlines()):
            return "has a space within a row; write one symbol for each tile, with nothing between them"
        if max(len(self.rows), *map(len, self.rows)) > LONGEST_SIDE:
            return f"is past the limit of {LONGEST_SIDE:,} tiles a side"
        for number, row in enumerate(self.rows):
            if len(row) != len(self.rows[0]):
                return f"row {number} has {len(row)} tiles, but row 0 has {len(self.rows[0])}; make them all equal"
            if strangers := set(row) - symbols.keys():
                column = min(map(row.index, strangers))
                legend = ", ".join(f"{symbol} {name}" for symbol, name in symbols.items())
                return f"unknown symbol {row[column]!r} at [{column}, {number}]; use one of: {legend}"
        return None
