"""Drawing arrays of sprites and of shapes, each in one call."""

import numpy as np
from arcade.gl import Context, Texture2D
from PIL import Image

from ..ecs import Array
from .atlas import Atlas, Sheet, Strip, pack
from .box import Point, Viewport
from .instances import Instances
from .quads import SHAPE, SPRITE

_CELLS_PER_ROW = 1024  # of the texture that lists the cells; sprite.glsl has the same number
_MIPMAPS = 4  # in smaller ones, neighboring frames would bleed into each other


class ShapeBatch:
    def __init__(self, ctx: Context) -> None:
        self._instances = Instances(ctx, "shape", SHAPE)

    def draw(self, shapes: Array, view: Viewport, halo: float = 0) -> None:
        """A `halo` is a dark outline of that width, which shapes that touch share."""
        self._instances.load(shapes)
        if halo:
            self._instances.draw(view, halo=halo)
        self._instances.draw(view, halo=0)


class SpriteBatch:
    """An atlas on the GPU."""

    def __init__(self, ctx: Context, atlas: Atlas) -> None:
        self.atlas = atlas
        self._ctx = ctx
        self._instances = Instances(ctx, "sprite", SPRITE)
        rows = len(atlas.bounds) // _CELLS_PER_ROW + 1
        cells = np.resize(np.hstack([atlas.bounds, atlas.places]), (rows, _CELLS_PER_ROW, 8)).astype(np.float32)
        table = ctx.texture((2 * _CELLS_PER_ROW, rows), dtype="f4", data=cells.tobytes())
        self._textures = [_mipmapped(ctx, atlas.pixels), _mipmapped(ctx, atlas.mask), table]

    @classmethod
    def of_image(cls, ctx: Context, image: Image.Image, anchor: Point = (0, 0), scale: float = 1) -> "SpriteBatch":
        """A batch whose only cell is an RGBA image."""
        return cls(ctx, pack({"image": Sheet(image, image.size, anchor, scale, {"idle": Strip(0, 1, 1)})}))

    def draw(self, sprites: Array, view: Viewport) -> None:
        if len(sprites):
            self._instances.load(sprites)
            self.draw_loaded(self._instances, view)

    def loaded(self, sprites: Array) -> Instances:
        """Put sprites that never change on the GPU, for `draw_loaded`."""
        instances = Instances(self._ctx, "sprite", SPRITE)
        instances.load(sprites)
        return instances

    def draw_loaded(self, instances: Instances, view: Viewport) -> None:
        for unit, texture in enumerate(self._textures):
            texture.use(unit)
        instances.draw(view, pixels=0, mask=1, cells=2)


def _mipmapped(ctx: Context, image: Image.Image) -> Texture2D:
    texture = ctx.texture(image.size, components=len(image.getbands()), data=image.tobytes())
    texture.build_mipmaps(max_level=_MIPMAPS)
    texture.filter = ctx.LINEAR_MIPMAP_NEAREST, ctx.LINEAR
    return texture
