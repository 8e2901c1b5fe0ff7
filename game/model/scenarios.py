"""A scenario: a map, who leads each team, what each starts with, and the rules that it changes."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from ...engine.rules import Rule
from .kinds import ExtensibleRule
from .quantities import MOST_TEAMS, Amount, Count, Distance, MapTile, PositiveDistance, Seconds, TeamNumber


class ArmyRule(Rule):
    teams: list[TeamNumber] | None = Field(default=None, description="Who gets such an army. Every team, if left out.")
    units: Count = Field(description="How many units it has.")
    roster: dict[str, Amount] = Field(description="The weight of each kind of unit in it. A removed unit drops out.")
    standoff: Annotated[float, Field(ge=-10_000, le=10_000)] | None = Field(
        default=None,
        description="Pixels by which its front stands short of the map's middle. If left out, it starts at its castle.",
    )
    charge: Seconds = Field(default=0, description="Seconds for which it advances before its general takes over.")

    def kinds_among(self, units: Collection[str]) -> list[str]:
        """The kinds of unit in it. If its roster is left with none, it is made of them all."""
        return [name for name, weight in self.roster.items() if weight and name in units] or list(units)


class WorksRule(Rule):
    teams: list[TeamNumber] | None = Field(default=None, description="Who gets them. Every team, if left out.")
    kind: str = Field(description="A building.")
    count: Annotated[int, Field(ge=0, le=64)] = Field(description="How many stand round the castle.")
    distance: PositiveDistance = Field(
        description="Pixels from the castle. One with no room there stands nearer, or else on the nearest open ground."
    )


class CampRule(Rule):
    units: dict[str, Count] = Field(min_length=1, description="How many of each kind of unit stand in each such camp.")
    at: list[MapTile] = Field(default=[], max_length=1_000, description="The [column, row] of each.")
    near: str | None = Field(default=None, description="A building. There is a camp at each one that has no team.")


class DeploymentRule(Rule):
    spacing: Annotated[float, Field(ge=1, le=10)] = Field(description="Room for each unit, in its own widths.")
    scatter: Distance = Field(description="Pixels by which each unit stands off its exact place, by the seed.")
    breadth: Annotated[float, Field(ge=0.1, le=100)] = Field(description="How many times wider than deep an army is.")
    regiment: Annotated[int, Field(ge=1, le=1000)] = Field(description="Files between the lanes that part regiments.")
    flip: bool = Field(
        default=False,
        description="Whether the seed may swap each army's left and right, so that uneven ranks favor no team.",
    )
    leeway: Annotated[float, Field(ge=0, le=2000)] = Field(
        default=0.0,
        description="Pixels by which an army with a `standoff` may stand back or ahead, so that fewer of its units "
        "would be on impassable ground or off the map.",
    )


class ScenarioRule(ExtensibleRule):
    description: str = Field(default="", description="A line for lists and menus.")
    map: str = Field(description="Its map.")
    other_maps: list[str] = Field(
        default=[], max_length=64, description="More maps that it is meant for. `crenel audit` checks each."
    )
    generals: list[str] = Field(min_length=2, max_length=MOST_TEAMS, description="Who leads each team, from team 1.")
    difficulty: list[str] = Field(
        min_length=1, max_length=MOST_TEAMS, description="Each team's handicap. A short list repeats."
    )
    factions: list[str] = Field(
        default=[], max_length=MOST_TEAMS, description='Each team\'s faction, or `"none"`. A short list repeats.'
    )
    alliances: list[list[TeamNumber]] = Field(
        default=[],
        max_length=MOST_TEAMS,
        description="Groups of teams that share sight and victory, and never harm each other.",
    )
    resign: str | None = Field(
        default=None, description="A condition over a general's senses, on which it resigns, unless it has its own."
    )
    objects: bool = Field(default=True, description="Whether the map's castles and mines are used.")
    battle_plans: bool = Field(default=False, description="Whether a general with no castle follows its `plan`.")
    room_for: Annotated[int, Field(ge=100)] | None = Field(
        default=None,
        description="With more starting units than this, its map is stretched to give each as much room. A larger map"
        " has room for more.",
    )
    armies: dict[str, ArmyRule] = Field(default={}, description="The starting armies, by name.")
    armies_move: bool = Field(
        default=False,
        description="Whether the balance lab moves each team's starting units from side to side with its general, as it"
        " does an `--army`. They then all stand where the first of `armies` would.",
    )
    works: dict[str, WorksRule] = Field(default={}, description="Buildings that are added round castles, by name.")
    camps: dict[str, CampRule] = Field(
        default={}, description="Neutral units, by name. They guard their place against every team."
    )
    deployment: DeploymentRule = Field(description="How the starting armies are drawn up.")
    overrides: dict[str, Any] = Field(
        default={}, description="Rules that differ in this scenario, written as in a mod. Later mods apply on top."
    )
