"""Drawing a map's ground and scenery."""

from functools import cached_property

from ....engine.ecs import Array
from ....engine.render import BLACK, CLEAR, Box, Offscreen, RenderTarget, Viewport, color, mixed
from ....engine.render.batch import SpriteBatch
from ....engine.render.ground import GroundRenderer, Haze
from ....engine.render.terrain_fields import TerrainStyle, extended
from ...model.quantities import TILE
from ...model.viewer_rules.appearance import MapLook, TerrainLook
from ..assets.resources import Resources
from .scenery import Scenery

_MARGIN = 8  # tiles for which the terrain runs on past the edge of the map, into the haze
_THUMBNAIL = 512  # pixels on the longer side
_SCENERY_LIMIT = 14  # pixels of the map in one of the screen; from farther away, scenery is too small to draw
_DRAW_ALL_SHARE = 0.3  # share of the map in view, past which picking the scenery to draw costs more than it saves
_OVERHANG = 4 * TILE  # scenery that stands this far outside the view may still reach into it


class TerrainRenderer:
    def __init__(self, resources: Resources, tiles: Array, look: MapLook) -> None:
        """`look` has an entry for each terrain, in the order that `tiles` counts them."""
        self.area = Box(0, 0, tiles.shape[1] * TILE, tiles.shape[0] * TILE)
        looks, wider, whole = list(look.terrain.values()), extended(tiles, _MARGIN), self.area.grown(_MARGIN * TILE)
        self.ground = GroundRenderer(resources.ctx, wider, whole, [_style(one, list(look.terrain)) for one in looks])
        self.scenery = Scenery(wider, looks, resources.sprites.atlas, _MARGIN)
        haze = color(look.haze or resources.rules.viewer.colors.haze)
        self.haze = Haze(resources.ctx, self.area, _MARGIN * TILE, haze)
        self._resources = resources
        self._all_scenery = resources.sprites.loaded(self.scenery.within(whole))

    def draw(self, view: Viewport, seconds: float) -> None:
        self.ground.draw(view, seconds)
        self.draw_scenery(view)

    def draw_scenery(self, view: Viewport) -> None:
        if view.pixel < _SCENERY_LIMIT:
            area = view.box.grown(_OVERHANG)
            if area.width * area.height > _DRAW_ALL_SHARE * self.area.width * self.area.height:
                self._resources.sprites.draw_loaded(self._all_scenery, view)
            else:
                self._resources.sprites.draw(self.scenery.within(area), view)

    @cached_property
    def thumbnail(self) -> SpriteBatch:
        """The whole map as a small picture."""
        scale = _THUMBNAIL / max(self.area.width, self.area.height)
        size = max(round(self.area.width * scale), 1), max(round(self.area.height * scale), 1)

        def draw(target: RenderTarget) -> None:
            self.draw(target.viewport(self.area), 0)

        ctx = self._resources.ctx
        return SpriteBatch.of_image(ctx, Offscreen(ctx, size).capture(draw).convert("RGBA"))


def _style(look: TerrainLook, terrains: list[str]) -> TerrainStyle:
    main = color(look.color)
    patches = color(look.patches) if look.patches else mixed(main, BLACK, 0.12)
    rail = mixed(main, BLACK, 0.45) if look.surface == "planks" else CLEAR
    over = terrains.index(look.over) if look.over in terrains else None
    return TerrainStyle(main, patches, color(look.rim) if look.rim else rail, look.surface, look.layer, over)
