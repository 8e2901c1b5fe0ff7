"""Drawing with Arcade. Everything measures from the top left, with y growing downward.

The names that are exported here can be imported without OpenGL, and so can `atlas`, `terrain_fields` and `display`.
"""

from .box import Box, Point, Viewport
from .camera import Camera
from .colors import BLACK, CLEAR, WHITE, channels, color, faded, mixed
from .minimap import Minimap
from .quads import SHAPE, SPRITE, arrowheads, back_to_front, circles, dashes, joined, lines, polyline, shapes, sprites
from .render_target import Offscreen, RenderTarget

__all__ = [
    "BLACK",
    "CLEAR",
    "SHAPE",
    "SPRITE",
    "WHITE",
    "Box",
    "Camera",
    "Minimap",
    "Offscreen",
    "Point",
    "RenderTarget",
    "Viewport",
    "arrowheads",
    "back_to_front",
    "channels",
    "circles",
    "color",
    "dashes",
    "faded",
    "joined",
    "lines",
    "mixed",
    "polyline",
    "shapes",
    "sprites",
]
