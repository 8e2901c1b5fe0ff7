"""The path maps of the moment that a frame shows, worked out from the buildings in it."""

import math

import numpy as np

from ....engine.ecs import Array
from ...maps.changing_ground import MOST_NEW_SITES, ChangingGround, MendingTools
from ...maps.footprints import layout_of
from ...maps.path_maps import search_for
from ...match.stage import Stage
from ...model.frame import Frame
from ...model.lineup import alliance_numbers
from ...systems.distance_fields import NO_FIELD, site_field
from ...systems.obstacles import first_footprints, footprints_of, walls_among


class FrameGround:
    def __init__(self, stage: Stage) -> None:
        rules, self._stage = stage.rules, stage
        self.maps = stage.landscape.path_maps
        self.alliances = np.array(alliance_numbers(stage.alliances, len(stage.generals)))
        self.walls = np.zeros(0, np.int64)
        """Their ids."""
        self._is_building = np.array([name in rules.buildings for name in stage.kinds])
        self._first = first_footprints(rules, self.alliances, stage.landscape)
        self._shown = None if stage.landscape.has_barriers else layout_of(self._first)
        self._ground: ChangingGround | None = None
        self._frame: Frame | None = None
        self._later_sites: dict[tuple[float, float], int] = {}  # the field for each place

    def follow(self, frame: Frame) -> bool:
        """Say whether the maps have changed."""
        if frame is self._frame:
            return False
        self._frame, stage = frame, self._stage
        buildings = frame.figures.compress(self._is_building[frame.figures["kind"]])
        footprints = footprints_of(stage.rules, self.alliances, buildings)
        if (layout := layout_of(footprints)) == self._shown:
            return False
        ground = self._ground or ChangingGround(stage.rules, stage.landscape, self.alliances.tolist(), self._first)
        self._shown, self._ground = layout, ground
        ground.follow(footprints)
        for kind, x, y in buildings[["kind", "x", "y"]].tolist():
            rule, sites = stage.rules.buildings[stage.kinds[kind]], ground.maps.sites
            if (
                rule.is_site
                and (x, y) not in self._later_sites
                and len(sites) < len(stage.landscape.sites) + MOST_NEW_SITES
            ):
                if [x, y] not in sites[:, :2].tolist():
                    ground.add_site(x, y, rule.half_side)
                self._later_sites[x, y] = site_field(ground.maps.sites[:, :2].tolist().index([x, y]))
        self.maps = ground.maps
        ground.catch_up(MendingTools(self.maps, search_for(self.maps)), math.inf)
        self.walls = buildings["id"][walls_among(stage.rules, self.maps.grids.first, footprints, buildings["kind"])]
        return True

    def field_for(self, figure: Array) -> int:
        """The field of these maps that a figure follows. A site that was built in the match is known by its place."""
        if figure["field"] <= site_field(len(self._stage.landscape.sites) - 1):
            return int(figure["field"])
        return self._later_sites.get((float(figure["goal_x"]), float(figure["goal_y"])), NO_FIELD)
