"""Trees, rocks and the like, scattered over their terrains in the same way every time."""

from collections.abc import Iterator, Sequence

import numpy as np

from ....engine.ecs import Array
from ....engine.render import SPRITE, Box, back_to_front, joined, sprites
from ....engine.render.atlas import Atlas, Clip
from ...model.quantities import TILE
from ...model.viewer_rules.appearance import TerrainLook
from .interpolation import inside

_SCATTER = 0.38  # tiles from the middle of its tile that a sprite may stand
_VARIETY = 0.85, 1.12  # least and greatest size


class Scenery:
    def __init__(self, tiles: Array, looks: Sequence[TerrainLook], atlas: Atlas, margin: int) -> None:
        """A `margin` of the tiles, on each side, lies past the edge of the map."""
        self._margin = margin
        self._sprites = back_to_front(joined([np.zeros(0, SPRITE), *_scatter(tiles, looks, atlas, margin)]))
        self._x, self._y = self._sprites["x"].copy(), self._sprites["y"].copy()
        tall = self._sprites[atlas.bounds[self._sprites["cell"].astype(int), 1] < -TILE * 0.75]
        self._is_behind_scenery: Array = np.zeros(tiles.shape, bool)
        for rows_up in (0, 1):
            self._is_behind_scenery[self._tiles_at(tall["x"], tall["y"] - rows_up * TILE)] = True

    def within(self, area: Box) -> Array:
        """The sprites that stand in `area`, from back to front."""
        first, last = self._y.searchsorted(np.array([area.top, area.bottom], np.float32))
        return self._sprites[first:last].take(inside(area, self._x[first:last], self._y[first:last]))

    def may_hide(self, x: Array, y: Array) -> Array:
        """Whether something tall stands in front of each point."""
        return self._is_behind_scenery[self._tiles_at(x, y)]

    def _tiles_at(self, x: Array, y: Array) -> tuple[Array, Array]:
        rows, columns = self._is_behind_scenery.shape
        row, column = y / TILE + self._margin, x / TILE + self._margin
        return row.clip(0, rows - 1).astype(np.intp), column.clip(0, columns - 1).astype(np.intp)


def _scatter(tiles: Array, looks: Sequence[TerrainLook], atlas: Atlas, margin: int) -> Iterator[Array]:
    random = np.random.default_rng(0)
    for index, look in enumerate(looks):
        places = np.argwhere(tiles == index) - margin
        for name, density in look.scenery.items():
            counts = (density + random.random(len(places))).astype(int)
            yield _variants_at(places.repeat(counts, axis=0), atlas.clips[name]["idle"], random)


def _variants_at(places: Array, variants: Clip, random: np.random.Generator) -> Array:
    y, x = ((places + 0.5 + random.uniform(-_SCATTER, _SCATTER, places.shape)) * TILE).T
    size, shade = random.uniform(*_VARIETY, len(x)), random.uniform(-0.12, 0, len(x))
    cell = variants.first + random.integers(variants.frames, size=len(x))
    return sprites(x, y, cell, scale_x=size, scale_y=size, flash=shade)
