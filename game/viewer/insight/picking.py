"""Which figure is under the pointer, and keeping the camera on one. Neither needs OpenGL."""

import math
from bisect import bisect_left

import numpy as np

from ....engine.render import Camera, Point
from ...model.frame import Frame
from ..assets.sprite_table import SpriteTable
from ..field.interpolation import Tween
from ..state.playback import Playback

_SOLID = 0.4  # share of a sprite's width, to either side of its spot, that takes a click
_BEHIND = 1e6  # added to a building's distance, so that a unit in front of it can be picked


def index_of(frame: Frame, figure: int) -> int | None:
    """Where the figure with an id is in a frame, if it is on the field."""
    ids = frame.figures["id"]
    index = bisect_left(ids, figure)
    return index if index < len(ids) and ids[index] == figure else None


def place_of(playback: Playback, figure: int) -> Point | None:
    """Where a figure is drawn at this moment, which lies between two frames."""
    if (index := index_of(playback.after, figure)) is None:
        return None
    now, earlier = playback.after.figures[index], index_of(playback.before, figure)
    then = now if earlier is None else playback.before.figures[earlier]
    x, y = (float(then[axis] + (now[axis] - then[axis]) * playback.blend) for axis in "xy")
    return x, y


def pick(playback: Playback, sprite_table: SpriteTable, at: Point, slack: float, as_dots: bool) -> int:
    """The id of the figure whose picture is at a point of the map, or else within `slack` of it, or else 0."""
    figures = playback.after.figures
    if not len(figures):
        return 0
    x, y = Tween(playback.before, playback.after).positions(playback.blend)
    is_dot = sprite_table.is_unit & as_dots
    top = np.where(is_dot, -sprite_table.radius, sprite_table.top).take(figures["kind"])
    bottom = np.where(is_dot, sprite_table.radius, sprite_table.front).take(figures["kind"])
    side = np.where(is_dot, sprite_table.radius, sprite_table.width * _SOLID).take(figures["kind"])
    across, down = abs(at[0] - x), abs(at[1] - y - (top + bottom) / 2)
    outside = np.hypot(np.maximum(across - side, 0), np.maximum(down - (bottom - top) / 2, 0))
    if (hits := np.flatnonzero(outside == 0)).size:
        rank = np.hypot(across[hits], down[hits]) + _BEHIND * ~sprite_table.is_unit[figures["kind"][hits]]
        return int(figures["id"][hits[rank.argmin()]])
    return int(figures["id"][outside.argmin()]) if outside.min() <= slack else 0


class FollowCamera:
    """Keeps the camera on a moving point, until something else moves the camera. Zooming does not end it."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        camera.look_at(camera.center)
        self._last_pose = camera.center, camera.zoom

    def follow(self, place: Point, seconds: float, ease: float) -> bool:
        """Move toward a place, and say whether following goes on."""
        camera, (center, zoom) = self._camera, self._last_pose
        is_moved = math.isclose(camera.zoom, zoom) and math.dist(camera.center, center) * zoom > 0.5
        if is_moved or camera.is_automatic or camera.is_gliding:
            return False
        (x, y), share = camera.center, 1 - math.exp(-seconds / ease)
        camera.look_at((x + (place[0] - x) * share, y + (place[1] - y) * share))
        self._last_pose = camera.center, camera.zoom
        return True
