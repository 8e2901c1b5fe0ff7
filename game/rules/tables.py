"""Every table of the rules, and what follows from them alone."""

from dataclasses import replace
from typing import ClassVar, Self

from pydantic import Field, PrivateAttr, model_validator

from ...engine.ai.machine import Machines
from ..generals.brain import GeneralRule
from ..maps.landscape import Landscape, survey_land, tiles_and_places
from ..maps.rules import RulesWithMaps
from ..model.lineup import Lineup
from ..model.viewer_rules.appearance import SpriteRule, ViewerRule
from ..systems.behavior import unit_machines
from ..systems.registry import Registry
from ..systems.squads import squad_machines
from .plugin_loading import Plugins

DRAWING_TABLES = ("sprites", "viewer", "looks")
"""Those that change how a match looks, and nothing else."""


class RuleTables(RulesWithMaps):
    """`schema.py` adds the keys that mechanics and plug-ins declare."""

    generals: dict[str, GeneralRule] = Field(description="Who can lead a team.")
    sprites: dict[str, SpriteRule] = Field(description="Sheets of animation frames.")
    viewer: ViewerRule = Field(description="The window's keys, colors and layout.")

    plugins: ClassVar[Plugins]
    registry: ClassVar[Registry]

    _landscape: tuple[object, Landscape] | None = PrivateAttr(None)

    @model_validator(mode="after")
    def _add_resource_senses(self) -> Self:
        for general in self.generals.values() if self.resources else ():
            general.add_resource_senses(self.resources)
        return self

    @property
    def unit_machines(self) -> Machines:
        return unit_machines(self)

    @property
    def squad_machines(self) -> Machines:
        return squad_machines(self)

    def landscape(self, lineup: Lineup) -> Landscape:
        """The last one is kept, since a batch plays many matches on it."""
        key, kept = (lineup.scenario, lineup.map, lineup.teams, lineup.stretch), self._landscape
        if kept is None or kept[0] != key:
            kept = self._landscape = key, survey_land(self, *tiles_and_places(self, *key))
        if not any(self.factions[name].replaces for name in lineup.factions if name):
            return kept[1]
        sites, others = (
            [place._replace(kind=self.given_to(lineup.faction_of(place.team), place.kind)) for place in places]
            for places in (kept[1].sites, kept[1].other_buildings)
        )
        return replace(kept[1], sites=sites, other_buildings=others)
