"""What events leave on the field: dead units, ruins, and a ripple where a mine changes hands."""

import math

import numpy as np

from ....engine.ecs import Array
from ....engine.render import SHAPE, SPRITE, Box, circles, faded, sprites
from ...match.stage import Stage
from ...model.frame import Frame
from ...story.event_positions import EventPositions, PositionLog
from ..assets.sprite_table import Pose, SpriteTable
from ..state.team_sight import TeamSight
from .interpolation import inside

_MOST_SHOWN = 6000  # of each sort; past this, the first to fall make room
_FADING = 0.4  # the last share of their time, in which the fallen fade
_VANISH_SECONDS = 0.5  # for a figure whose sheet has no `death`
_RIPPLE_SECONDS = 1.5
_NO_SHAPES, _NO_SPRITES = np.zeros(0, SHAPE), np.zeros(0, SPRITE)


class EventEffects:
    def __init__(self, stage: Stage, event_positions: EventPositions, table: SpriteTable, team_colors: Array) -> None:
        self._event_positions, self._table, self._colors = event_positions, table, team_colors
        self._numbers = {name: number for number, name in enumerate(stage.kinds)}
        self._rate = stage.rules.rules.tick_rate
        self._lying = stage.rules.viewer.effects.fallen_seconds
        self._lasts = np.where(table.has_death, np.where(table.is_unit, self._lying, np.inf), _VANISH_SECONDS)

    def set_frames(self, before: Frame, after: Frame, sight: TeamSight | None) -> None:
        """Gather what may show between two frames."""

        def gather(trail: PositionLog, seconds: float) -> Array:
            traces = trail.between(before.tick - seconds * self._rate, after.tick, _MOST_SHOWN)
            if not len(traces):
                return traces
            traces["kind"] = np.take(
                [self._numbers.get(name, -1) for name in self._event_positions.kinds], traces["kind"]
            )
            return traces.compress((traces["kind"] >= 0) & (sight.shows(traces) if sight else True))

        self._fallen = gather(self._event_positions.fallen, max(self._lying, _VANISH_SECONDS))
        self._ruins = gather(self._event_positions.ruins, math.inf)
        self._captures = gather(self._event_positions.captures, _RIPPLE_SECONDS)

    def fallen(self, seconds: float, area: Box) -> Array:
        return self._sprites(self._fallen, seconds, area)

    def ruins(self, seconds: float, area: Box) -> Array:
        return self._sprites(self._ruins, seconds, area)

    def ripples(self, seconds: float) -> Array:
        if not len(self._captures):
            return _NO_SHAPES
        share = (seconds - self._captures["since"]) / _RIPPLE_SECONDS
        live = (share >= 0) & (share < 1) & (self._captures["team"] > 0)
        mines, rest = self._captures[live], 1 - share[live]
        radius = self._table.capture_radius[mines["kind"]] * (1 - rest**2)
        stroke = faded(self._colors[mines["team"]], rest**2)
        return circles(mines["x"], mines["y"], radius, stroke=stroke, border=2 + 5 * rest)

    def _sprites(self, traces: Array, seconds: float, area: Box) -> Array:
        if not len(traces):
            return _NO_SPRITES
        traces = traces.take(inside(area, traces["x"], traces["y"]))
        age = seconds - traces["since"]
        opacity = np.clip((1 - age / self._lasts.take(traces["kind"])) / _FADING, 0, 1)
        cell, mirror = self._table.cells_for(traces["kind"], Pose.DEATH, age, False, traces["facing"])
        dulled = -0.25 * np.clip(age, 0, 1) * self._table.is_unit.take(traces["kind"])  # so the living stand out
        tint = faded(self._colors.take(traces["team"]), opacity)
        return sprites(traces["x"], traces["y"], cell, scale_x=mirror, flash=dulled, tint=tint).compress(opacity > 0)
