"""Which part of the world is on the screen."""

import math

from .box import Box, Point

_OVERSCROLL = 0.12  # share of the view that may lie past the world's edge, so that panels hide nothing for good
_WHOLE = Box(0, 0, 1, 1)
_GLIDE_RATE = 14.0  # the distance left to glide shrinks by a factor of e this many times a second


class Camera:
    """A center and a zoom, in screen points for each unit of the world. Some of the world always shows.

    `is_automatic` is set by `direct` and cleared by any other move, so a move by hand turns an automatic camera off.
    """

    def __init__(self, world: Box, size: Point, closest: float) -> None:
        self.world = world
        self.screen = Box(0, 0, *size)
        self.uncovered = _WHOLE  # the part of the screen that no panel hides, in shares of it
        self.center = world.center
        self.zoom = 1.0
        self.is_automatic = False
        self._closest = closest
        self._goal: tuple[Point, float] | None = None
        self.look_at(world.center, self.farthest)

    @property
    def farthest(self) -> float:
        """The least zoom, which shows the whole world with a margin."""
        return min(
            self._zoom_to_fit(self.world, _WHOLE) * (1 - _OVERSCROLL), self._zoom_to_fit(self.world, self.uncovered)
        )

    @property
    def visible(self) -> Box:
        return Box.around(self.center, self.screen.width / self.zoom, self.screen.height / self.zoom)

    @property
    def is_gliding(self) -> bool:
        return self._goal is not None

    def framing(self, area: Box) -> tuple[Point, float]:
        """The center and zoom that show all of `area`, and as little as may be of what lies beyond the world."""
        area = area.within(self.world).grown(1)
        zoom = self._zoom_to_fit(area, self.uncovered)
        return self.revealing(area, self.confined(area.center, zoom), zoom), zoom

    def revealing(self, area: Box, center: Point, zoom: float) -> Point:
        """The center nearest to this one from which no panel hides `area`, or as little as may be of it."""
        seen = self._part(self.uncovered, (0, 0), zoom)
        middle = area.center[0] - seen.center[0], area.center[1] - seen.center[1]
        return Box.around(middle, max(seen.width - area.width, 0), max(seen.height - area.height, 0)).nearest(center)

    def confined(self, center: Point, zoom: float) -> Point:
        """The center nearest to this one from which the least shows of what lies beyond the world."""
        width, height = self.world.width - self.screen.width / zoom, self.world.height - self.screen.height / zoom
        return Box.around(self.world.center, max(width, 0), max(height, 0)).nearest(center)

    def to_world(self, point: Point) -> Point:
        return self.screen.project(point, self.visible)

    def to_screen(self, point: Point) -> Point:
        return self.visible.project(point, self.screen)

    def resize(self, size: Point) -> None:
        """Keep showing as much of the world, so that a larger screen shows it larger."""
        growth = math.sqrt(size[0] * size[1] / (self.screen.width * self.screen.height))
        self.screen = Box(0, 0, *size)
        self.center, self.zoom = self._allowed(self.center, self.zoom * growth)

    def look_at(self, center: Point, zoom: float | None = None) -> None:
        """Go there at once."""
        self.center, self.zoom = self._allowed(center, zoom or self.zoom)
        self._goal, self.is_automatic = None, False

    def direct(self, center: Point, zoom: float) -> None:
        """Go there at once, as an automatic camera."""
        self.look_at(center, zoom)
        self.is_automatic = True

    def pan(self, dx: float, dy: float) -> None:
        """Move by a distance on the screen."""
        self.look_at((self.center[0] + dx / self.zoom, self.center[1] + dy / self.zoom))

    def glide_to(self, center: Point, zoom: float) -> None:
        """Go there over the next calls to `update`."""
        self._goal, self.is_automatic = self._allowed(center, zoom), False

    def magnify(self, factor: float, about: Point) -> None:
        """Glide closer or farther, with the same spot of the world staying at the screen point `about`."""
        _, zoom = self._allowed(self.center, (self._goal[1] if self._goal else self.zoom) * factor)
        (x, y), shrink = self.to_world(about), self.zoom / zoom
        self.glide_to((x + (self.center[0] - x) * shrink, y + (self.center[1] - y) * shrink), zoom)

    def update(self, seconds: float) -> None:
        if self._goal is None:
            return
        (x, y), zoom = self._goal
        rest = math.exp(-_GLIDE_RATE * seconds)
        center = x + (self.center[0] - x) * rest, y + (self.center[1] - y) * rest
        # Easing the view's width, and not the zoom, in step with the center is what holds the spot of `magnify` still.
        self.center, self.zoom = self._allowed(center, 1 / (1 / zoom + (1 / self.zoom - 1 / zoom) * rest))
        if math.isclose(self.zoom, zoom, rel_tol=1e-4) and math.dist(self.center, (x, y)) * zoom < 0.1:
            self.look_at((x, y), zoom)

    def _allowed(self, center: Point, zoom: float) -> tuple[Point, float]:
        zoom = min(max(zoom, self.farthest), self._closest)
        # This part of the screen has to show the world. The rest may look past its edge.
        inner = self._part(self.uncovered.within(_WHOLE.grown(-_OVERSCROLL)), (0, 0), zoom)
        middle = self.world.center[0] - inner.center[0], self.world.center[1] - inner.center[1]
        room = max(self.world.width - inner.width, 0), max(self.world.height - inner.height, 0)
        return Box.around(middle, *room).nearest(center), zoom

    def _part(self, shares: Box, center: Point, zoom: float) -> Box:
        """What a part of the screen shows of the world."""
        view = Box.around(center, self.screen.width / zoom, self.screen.height / zoom)
        left, top = _WHOLE.project((shares.left, shares.top), view)
        return Box(left, top, shares.width * view.width, shares.height * view.height)

    def _zoom_to_fit(self, area: Box, shares: Box) -> float:
        width, height = self.screen.width * shares.width, self.screen.height * shares.height
        return min(width / area.width, height / area.height, self._closest)
