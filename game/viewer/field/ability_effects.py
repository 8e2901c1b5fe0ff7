"""The sprites that play once where a trigger has fired, an upgrade is done or a projectile has landed."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render import SPRITE, Box, faded, sprites
from ....engine.render.atlas import Atlas
from ...match.stage import Stage
from ...model.frame import Frame
from ...model.viewer_rules.appearance import LONGEST_EFFECT
from ...story.event_positions import EventPositions
from ..assets.sprite_table import IdleClips
from ..state.team_sight import TeamSight

_MOST_SHOWN = 2000  # of the last `LONGEST_EFFECT` seconds; past this, the earliest make room
_FADING = 0.15  # the last share of its time, in which it fades
_PICTURE_SECONDS = 1.0  # for a sprite with only one frame
_NOTHING = np.zeros(0, SPRITE), np.zeros(0, SPRITE)


class AbilityEffects:
    def __init__(self, stage: Stage, atlas: Atlas, positions: EventPositions, team_colors: Array) -> None:
        self._atlas, self._positions, self._colors = atlas, positions, team_colors
        self._rate = stage.rules.rules.tick_rate
        self._tabulate()

    def set_frames(self, before: Frame, after: Frame, sight: TeamSight | None) -> None:
        """Gather what may show between two frames."""
        effects = self._positions.effects.between(before.tick - LONGEST_EFFECT * self._rate, after.tick, _MOST_SHOWN)
        if len(effects):
            if len(self._lasts) < len(self._positions.looks):
                self._tabulate()
            is_playing = effects["since"] + self._lasts.take(effects["look"]) > before.seconds
            effects = effects.compress(is_playing & (sight.shows_effects(effects) if sight else True))
        self._effects = effects

    def sprites(self, seconds: float, area: Box, least_radius: float = 0) -> tuple[Array, Array]:
        """Those that lie on the ground, and those that are drawn over the units."""
        if not len(effects := self._effects):
            return _NOTHING
        look, x, y = effects["look"], effects["x"], effects["y"]
        share = (seconds - effects["since"]) / self._lasts.take(look)
        own_radius = self._clips.radius.take(look)
        radius = np.maximum(np.where(effects["radius"] > 0, effects["radius"], own_radius), least_radius)
        tint = faded(self._colors.take(effects["team"]), np.clip((1 - share) / _FADING, 0, 1))
        cell, scale = self._clips.cells_at(look, share), radius / own_radius
        quads = sprites(x, y, cell, scale_x=scale, scale_y=scale, tint=tint)
        is_near = (abs(x - area.center[0]) < area.width / 2 + radius) & (
            abs(y - area.center[1]) < area.height / 2 + radius
        )
        shows, is_over = is_near & (share >= 0) & (share < 1), self._is_over.take(look)
        return quads.compress(shows & ~is_over), quads.compress(shows & is_over)

    def _tabulate(self) -> None:
        """A look has no time at all if it has only a sound, or if a reload has taken its sprite away."""
        looks = list(self._positions.looks)
        self._clips = clips = IdleClips(self._atlas, [look.sprite for look in looks])
        own_seconds = np.where(clips.frames > 1, clips.seconds.clip(max=LONGEST_EFFECT), _PICTURE_SECONDS)
        seconds = [look.seconds or own for look, own in zip(looks, own_seconds, strict=True)]
        self._lasts = np.where(clips.exists, seconds, -np.inf)
        self._is_over = np.array([look.over for look in looks], bool)
