"""Unfinished buildings: each rises from the ground, inside the sprite `scaffolding` if the rules have one."""

import numpy as np

from ....engine.ecs import Array
from ....engine.render import BLACK, SPRITE, faded, joined, shapes, sprites
from ....engine.render.atlas import Atlas
from ..assets.sprite_table import SpriteTable
from .figures import PlacedFigures

_FIRST_HEIGHT = 0.35  # as a share of the finished height
_FIRST_PALLOR = 0.45
_FOOT = 0.7  # how far toward the front of its footprint a building is drawn to stand
_NO_SPRITES = np.zeros(0, SPRITE)


class ConstructionRenderer:
    def __init__(self, atlas: Atlas, table: SpriteTable) -> None:
        self._table, self._bounds = table, atlas.bounds
        self._scaffolding = atlas.clips.get("scaffolding")

    def decorate(self, bodies: Array, seen: PlacedFigures) -> tuple[Array, Array]:
        """Lower the unfinished among `bodies`, the sprites of `seen`, and return their scaffolding and its depths."""
        rising = np.flatnonzero(seen.figures["work_left"])
        if not len(rising):
            return _NO_SPRITES, _NO_SPRITES["y"]
        left, half_side = seen.figures["work_left"][rising], self._table.front[seen.figures["kind"][rising]]
        missing = (1 - _FIRST_HEIGHT) * left
        bodies["scale_y"][rising] -= missing
        bodies["y"][rising] += missing * half_side * _FOOT
        bodies["flash"][rising] += _FIRST_PALLOR * left
        if not self._scaffolding:
            return _NO_SPRITES, _NO_SPRITES["y"]
        cell, x, y = self._scaffolding["idle"].first, seen.x[rising], seen.y[rising]
        scale = 2 * half_side / max(self._bounds[cell, 2], 1)
        return sprites(x, y, cell, scale_x=scale, scale_y=scale, tint=bodies["tint"][rising]), y + half_side + 1

    def progress_bars(self, seen: PlacedFigures, point: float, fill: int) -> Array:
        """A bar at the foot of each. `point` is a pixel of the screen, in those of the map."""
        figures, x, y = seen.only(seen.figures["work_left"] > 0)
        left, half_side = figures["work_left"], self._table.front[figures["kind"]]
        y, width, height, rim = y + half_side, 1.6 * half_side, max(3, 3 * point), 2 * max(0.8, 0.8 * point)
        frames = shapes(x, y, width + rim, height + rim, radius=rim, fill=faded(BLACK, 0.65))
        return joined([frames, shapes(x - width * left / 2, y, width * (1 - left), height, radius=0.5, fill=fill)])
