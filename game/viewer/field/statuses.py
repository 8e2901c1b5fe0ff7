"""Statuses on their bearers: a tint, a row of icons, rising particles, and a sprite at the feet."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render import BLACK, SHAPE, SPRITE, circles, faded, sprites
from ....engine.render.atlas import Atlas
from ....engine.render.colors import CLEAR, color
from ...match.stage import Stage
from ...model.frame import find
from ..assets.sprite_table import IdleClips, SpriteTable
from .figures import PlacedFigures

TINT_STRENGTH = 0.75
_NO_ICON = -1
_ICON_SIZE = 12  # pixels of the map along its longer side
_ICON_GAP = 7  # pixels between the top of the bearer and its icons, where the health bar goes
_PARTICLES = 3  # of each status at once
_PARTICLE_RADIUS = 1.8
_PARTICLE_SECONDS = 1.2
_STAGGER = 0.377  # lives of a particle between one id and the next
_FEET_WIDTH = 1.7  # of a sprite at the feet, in widths of the bearer
_NOTHING = np.zeros(0, SPRITE), np.zeros(0, SHAPE)


class StatusRenderer:
    def __init__(self, stage: Stage, atlas: Atlas, table: SpriteTable) -> None:
        looks = [status.look for status in stage.rules.statuses.values()]
        self._table, self._bounds = table, atlas.bounds
        self.tints = np.array([color(one.tint) if one.tint else CLEAR for one in looks], np.uint32)
        self._particles = np.array([color(one.particles) if one.particles else CLEAR for one in looks], np.uint32)
        self._icons = np.array([atlas.clips[one.icon]["idle"].first if one.icon else _NO_ICON for one in looks])
        self._feet = IdleClips(atlas, [one.sprite for one in looks])

    def at_feet(self, seen: PlacedFigures, held: Array, seconds: float) -> tuple[Array, Array]:
        """The sprites that loop at the bearers' feet, and their depths, which are just in front of them."""
        if not len(held := held.compress(self._feet.exists.take(held["status"]))):
            return _NOTHING[0], _NOTHING[0]["y"]
        bearer, is_seen = find(seen.figures, held["id"])
        bearer, held, table = bearer[is_seen], held[is_seen], self._table
        kind, x, y = seen.figures["kind"][bearer], seen.x[bearer], seen.y[bearer]
        cell = self._feet.looping_cells(held["status"], seconds + held["id"] % 64 * _STAGGER)
        scale = _FEET_WIDTH * (table.radius[kind] + table.front[kind]) / self._feet.radius[held["status"]]
        return sprites(x, y - table.altitude[kind], cell, scale_x=scale, scale_y=scale), y + table.front[kind] + 1

    def decorate(self, bodies: Array, seen: PlacedFigures, held: Array, seconds: float) -> tuple[Array, Array]:
        """Tint `bodies`, the sprites of `seen`, and return sprites for the icons and shapes for the particles."""
        if not len(held):
            return _NOTHING
        bearer, is_seen = find(seen.figures, held["id"])
        bearer, status = bearer[is_seen], held["status"][is_seen]
        tints, icons, particles = self.tints[status], self._icons[status], self._particles[status]
        has_tint, has_icon, has_particles = tints != CLEAR, icons != _NO_ICON, particles != CLEAR
        bodies["wash"][bearer[has_tint]] = faded(tints[has_tint], TINT_STRENGTH)
        return (
            self._icon_sprites(seen, bearer[has_icon], icons[has_icon]),
            self._particle_shapes(seen, bearer[has_particles], status[has_particles], seconds),
        )

    def _icon_sprites(self, seen: PlacedFigures, bearer: Array, cell: Array) -> Array:
        middle = (bearer.searchsorted(bearer) + bearer.searchsorted(bearer, "right") - 1) / 2  # of each bearer's icons
        x = seen.x[bearer] + (np.arange(len(bearer)) - middle) * _ICON_SIZE
        y = seen.y[bearer] + self._table.top[seen.figures["kind"][bearer]] - _ICON_GAP - _ICON_SIZE / 2
        left, top, width, height = self._bounds[cell].T
        scale = _ICON_SIZE / np.maximum(width, height).clip(min=1e-3)
        x, y = x - (left + width / 2) * scale, y - (top + height / 2) * scale
        return sprites(x, y, cell, scale_x=scale, scale_y=scale)

    def _particle_shapes(self, seen: PlacedFigures, bearer: Array, status: Array, seconds: float) -> Array:
        """Their places follow from the time alone, so they pause and rewind with the match."""
        phase = np.tile(np.arange(_PARTICLES) / _PARTICLES, len(bearer))
        bearer, status = bearer.repeat(_PARTICLES), status.repeat(_PARTICLES)
        figures, table = seen.figures[bearer], self._table
        lives = seconds / _PARTICLE_SECONDS + phase + (figures["id"] % 64 + status * 0.5) * _STAGGER
        age, kind = lives % 1, figures["kind"]
        x = seen.x[bearer] + np.sin(np.floor(lives) * 2.4 + phase * 7 + status) * table.width[kind] * 0.3
        y = seen.y[bearer] + table.top[kind] * age - table.altitude[kind] * (1 - age)
        opacity = 1 - age**3
        fill, stroke = faded(self._particles[status], opacity), faded(BLACK, opacity / 2)
        return circles(x, y, _PARTICLE_RADIUS, fill=fill, stroke=stroke, border=0.5)
