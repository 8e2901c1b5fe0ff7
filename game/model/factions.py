"""A faction is the list of all that its teams may buy."""

from pydantic import Field

from ...engine.rules import Rule

NO_FACTION = "none"
"""In a list of teams' factions, for a team that has none."""


class FactionRule(Rule):
    description: str = Field(default="", description="A line for lists and menus.")
    units: list[str] = Field(default=[], description="The units that its teams may buy. They keep any they start with.")
    buildings: list[str] = Field(default=[], description="The buildings that they may build.")
    upgrades: list[str] = Field(default=[], description="The upgrades that they may research.")
