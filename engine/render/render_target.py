"""Where drawing goes: the window, or an image."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

from .box import Box, Point, Viewport

if TYPE_CHECKING:
    from arcade.gl import Context


class RenderTarget(NamedTuple):
    size: Point  # in points, as the pointer's position is
    density: float = 1.0  # pixels for each point

    def viewport(self, box: Box) -> Viewport:
        return Viewport(box, box.width / (self.size[0] * self.density))


class Offscreen:
    """A target that is read back as an image. One can serve every frame of a clip."""

    def __init__(self, ctx: "Context", size: tuple[int, int], density: float = 1.0) -> None:
        self.target = RenderTarget((size[0] / density, size[1] / density), density)
        self._ctx = ctx
        self._framebuffer = ctx.framebuffer(color_attachments=[ctx.texture(size)])

    def capture(self, draw: Callable[[RenderTarget], None]) -> Image.Image:
        with self._framebuffer.activate():
            self._framebuffer.clear()
            draw(self.target)
        image = Image.frombytes("RGB", self._framebuffer.size, self._framebuffer.read(components=3))
        self._ctx.gc()  # a window does this as it flips, and nothing flips here
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
