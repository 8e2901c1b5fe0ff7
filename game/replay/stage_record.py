"""What a replay stores at the start of each segment: of the match, and after each reload or change of general."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from ...engine.errors import InputError
from ..maps.landscape import survey_land
from ..maps.rules import LONGEST_SIDE, MOST_OBJECTS, rows_of, tiles_of
from ..match.match import Match
from ..match.spec import MatchSpec
from ..match.stage import Stage
from ..model.placed_building import PlacedBuilding
from ..model.quantities import MOST_TEAMS
from ..rules.lineup import alliances_fault
from .stored_rules import StoredRules

_Teams = Annotated[list[str], Field(min_length=2, max_length=MOST_TEAMS)]
_Row = Annotated[str, Field(min_length=1, max_length=LONGEST_SIDE)]


@dataclass(frozen=True)
class StageRecord:
    """A `Stage` as plain data. It also holds the tiles and buildings, which a later release may lay out otherwise."""

    rules: StoredRules
    scenario: str
    map: str
    seed: int
    generals: _Teams
    difficulty: _Teams
    units: int | None
    armies: list[dict[str, int]] | None
    rows: Annotated[list[_Row], Field(min_length=1, max_length=LONGEST_SIDE)]
    places: Annotated[list[PlacedBuilding], Field(max_length=10 * MOST_OBJECTS)]
    kinds: list[str]
    states: list[tuple[str, str]]
    transitions: list[tuple[str, str]]
    squad_states: list[tuple[str, str]]
    factions: Annotated[list[str | None], Field(max_length=MOST_TEAMS)] = field(default_factory=list)
    alliances: Annotated[list[list[int]], Field(max_length=MOST_TEAMS)] = field(default_factory=list)

    @classmethod
    def of(cls, match: Match, stage: Stage, store: Callable[[Path], str]) -> "StageRecord":
        units, armies = match.sizes
        return cls(
            rules=StoredRules.of(stage.rules, stage.map, store),
            factions=stage.factions,
            units=units,
            armies=armies,
            rows=rows_of(stage.tiles, [terrain.symbol for terrain in stage.rules.terrain.values()]),
            places=[*stage.landscape.sites, *stage.landscape.other_buildings],
            **{name: getattr(stage, name) for name in _COPIED},
        )

    @property
    def spec(self) -> MatchSpec:
        teams = self.generals, self.units, self.armies, self.difficulty, self.factions or None, self.alliances
        return MatchSpec(self.scenario, self.seed, self.map, *teams)

    def stage(self, source: str, art: Path) -> Stage:
        rules = self.rules.open(source, art)
        symbols = [terrain.symbol for terrain in rules.terrain.values()]
        width, height = len(self.rows[0]), len(self.rows)
        for what, is_sound in {
            "tiles": all(len(row) == width and set(row) <= set(symbols) for row in self.rows),
            "buildings": all(
                at.kind in rules.buildings and 0 <= at.column < width and 0 <= at.row < height for at in self.places
            ),
            "teams": len(self.difficulty) == len(self.generals)
            and all(0 <= at.team <= len(self.generals) for at in self.places)
            and rules.generals.keys() >= {*self.generals}
            and rules.difficulties.keys() >= {*self.difficulty},
            "factions": len(self.factions) in (0, len(self.generals)) and {*self.factions} <= {*rules.factions, None},
            "alliances": not alliances_fault(self.alliances, len(self.generals)),
            "scenario and map": self.scenario in rules.scenarios and self.map in rules.maps,
            "kinds": self.kinds == list(rules.kinds),
            "states": {*self.states} <= {*rules.unit_machines.states}
            and {*self.transitions} <= {*rules.unit_machines.transitions}
            and {*self.squad_states} <= {*rules.squad_machines.states},
        }.items():
            if not is_sound:
                raise InputError(f"its {what} do not fit its rules")
        tiles = tiles_of(self.rows, symbols)
        return Stage(
            rules=rules,
            factions=self.factions or [None] * len(self.generals),
            tiles=tiles,
            terrains=list(rules.terrain),
            landscape=survey_land(rules, tiles, self.places),
            **{name: getattr(self, name) for name in _COPIED},
        )


_COPIED = (
    "scenario",
    "map",
    "seed",
    "generals",
    "difficulty",
    "alliances",
    "kinds",
    "states",
    "transitions",
    "squad_states",
)
