"""A faction is the list of all that its teams may buy, and of its own forms of what they are given."""

from pydantic import Field

from ...engine.rules import Rule

NO_FACTION = "none"
"""In a list of teams' factions, for a team that has none."""


class FactionRule(Rule):
    description: str = Field(default="", description="A line for lists and menus.")
    units: list[str] = Field(default=[], description="The units that its teams may buy. They keep any they start with.")
    buildings: list[str] = Field(default=[], description="The buildings that they may build.")
    upgrades: list[str] = Field(default=[], description="The upgrades that they may research.")
    exclusive: bool = Field(default=False, description="Whether what it lists is kept from teams that have no faction.")
    replaces: dict[str, str] = Field(
        default={},
        description="For a unit or building that a map or scenario gives its teams, the one that they get instead.",
    )

    @property
    def goods(self) -> set[str]:
        return {*self.units, *self.buildings, *self.upgrades}
