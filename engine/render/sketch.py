"""A window for a small game: one scene, laid out at one size and scaled to fit."""

from collections.abc import Mapping, Sequence

import arcade

from .box import Box, Point
from .canvas import Canvas
from .colors import channels
from .render_target import RenderTarget
from .scene import Scene, bind_keys


class Sketch(Scene):
    """A scene that has the open window to itself. A subclass fills in `paint`, and the action `quit` is given."""

    def __init__(self, size: Point, background: int, keys: Mapping[str, Sequence[str]]) -> None:
        super().__init__(Canvas(arcade.get_window().ctx), bind_keys(keys))
        self.actions["quit"] = self.window.close
        self._size, self._background = size, channels(background)

    def paint(self, page: Box) -> None:
        """Fill the canvas. `page` has the sketch's own size, and is shown as large as fits in the window."""
        raise NotImplementedError

    def draw(self, target: RenderTarget) -> None:
        width, height = self._size
        self.clear(self._background)
        self.canvas.begin(target, min(target.size[0] / width, target.size[1] / height))
        self.paint(Box.around(self.canvas.area.center, width, height))
        self.canvas.draw()

    def run(self) -> None:
        """Show the window until it is closed."""
        self.window.set_visible(True)
        self.window.run(self)
