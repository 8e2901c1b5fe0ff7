"""Drawing the ground: a pass for each terrain, which stays sharp at any zoom and costs the same on any map."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from arcade.gl import Context, Texture2D
from scipy import ndimage

from ..ecs import Array
from .box import Box, Viewport
from .colors import channels
from .instances import Instances
from .terrain_fields import GroundPass, TerrainStyle, ground_passes

_RUN = np.dtype([(name, np.float32) for name in Box._fields])
_SIDE = np.dtype([("side", np.float32)])
_NOISE_SIDE = 512
_NOISE_GRAINS = (22, 9, 3.5, 1.3)  # pixels of blur in each channel


class GroundRenderer:
    def __init__(self, ctx: Context, tiles: Array, area: Box, styles: Sequence[TerrainStyle]) -> None:
        self._area, self._tile = area, area.width / tiles.shape[1]
        self._noise = _noise(ctx)
        self._passes = [self._prepare(ctx, ground_pass) for ground_pass in ground_passes(tiles, styles)]

    def draw(self, view: Viewport, seconds: float) -> None:
        self._noise.use(1)
        for runs, field, colors in self._passes:
            if field:
                field.use(0)
            runs.draw(view, field=0, noise=1, area=self._area, tile=self._tile, seconds=seconds, **colors)

    def _prepare(self, ctx: Context, ground_pass: GroundPass) -> tuple[Instances, Texture2D | None, dict[str, Any]]:
        style = ground_pass.style
        runs = Instances(ctx, "ground", _RUN, style.surface.upper() + " BASE" * (ground_pass.field is None))
        runs.load((ground_pass.runs * self._tile + [self._area.left, self._area.top, 0, 0]).astype(np.float32))
        colors = {name: _shares(getattr(style, name)) for name in ("color", "patches", "rim")}
        if ground_pass.field is None:
            return runs, None, colors
        field = ctx.texture(ground_pass.field.shape[1::-1], components=3, data=ground_pass.field.tobytes())
        field.wrap_x = field.wrap_y = ctx.CLAMP_TO_EDGE
        return runs, field, colors


class Haze:
    """All around an area. It thickens until, `depth` away, it hides everything."""

    def __init__(self, ctx: Context, area: Box, depth: float, color: int) -> None:
        self._area, self._noise = area, _noise(ctx)
        self._uniforms = {"noise": 1, "area": area, "depth": depth, "color": _shares(color)}
        self._sides = Instances(ctx, "haze", _SIDE)
        self._sides.load(np.arange(4, dtype=np.float32))

    def draw(self, view: Viewport, seconds: float) -> None:
        if not (self._area.holds(view.box[:2]) and self._area.holds((view.box.right, view.box.bottom))):
            self._noise.use(1)
            self._sides.draw(view, seconds=seconds, **self._uniforms)


def _shares(color: int) -> list[float]:
    return [part / 255 for part in channels(color)]


@cache
def _noise(ctx: Context) -> Texture2D:
    """Smooth noise that tiles, around one half. Reading it is far cheaper than computing it for each pixel."""
    white = np.random.default_rng(0).standard_normal((len(_NOISE_GRAINS), _NOISE_SIDE, _NOISE_SIDE))
    spectra = map(ndimage.fourier_gaussian, np.fft.fft2(white), _NOISE_GRAINS)
    smooth = np.dstack([np.fft.ifft2(spectrum).real for spectrum in spectra])
    levels = np.clip(127.5 + 40 * (smooth - smooth.mean((0, 1))) / smooth.std((0, 1)), 0, 255).astype(np.uint8)
    texture = ctx.texture((_NOISE_SIDE, _NOISE_SIDE), data=levels.tobytes())
    texture.build_mipmaps()
    texture.filter = ctx.LINEAR_MIPMAP_NEAREST, ctx.LINEAR
    return texture
