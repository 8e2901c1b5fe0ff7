"""The part of the rulebook from which maps are read and laid out."""

from pydantic import Field

from ..model.rules import GameRules
from .rules import MapRule, TerrainRule

MOST_TERRAINS = 64


class RulesWithMaps(GameRules):
    terrain: dict[str, TerrainRule] = Field(max_length=MOST_TERRAINS, description="What tiles can be.")
    maps: dict[str, MapRule] = Field(description="Where matches are fought.")

    def castle_teams(self, map_name: str) -> set[int]:
        """The teams that have a castle on a map."""
        things = self.maps[map_name].objects
        return {
            thing.team for thing in things if thing.team and getattr(self.buildings.get(thing.kind), "vital", False)
        }
