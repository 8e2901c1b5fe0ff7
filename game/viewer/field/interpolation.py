"""Where things are between two frames."""

from ....engine.ecs import Array
from ....engine.render import Box
from ...model.frame import Animation, Frame, find


def inside(area: Box, x: Array, y: Array) -> Array:
    """The indexes of the points that lie in `area`."""
    return ((x >= area.left) & (x <= area.right) & (y >= area.top) & (y <= area.bottom)).nonzero()[0]


class Tween:
    """The figures of the later of two frames, with how each has changed since the earlier."""

    def __init__(self, before: Frame, after: Frame) -> None:
        self.figures, self.statuses = after.figures, after.statuses
        if after.outcome:  # no frame follows, and the winners would march on the spot for good
            self.figures = after.figures.copy()
            self.figures["animation"] = Animation.IDLE
        self.seconds = after.seconds - before.seconds
        self._x, self._y = after.figures["x"].copy(), after.figures["y"].copy()
        index, known = find(before.figures, after.figures["id"])
        earlier = before.figures if len(before.figures) else after.figures
        x, y, health = (earlier[name][index] for name in ("x", "y", "health"))
        self._dx, self._dy = (self._x - x) * known, (self._y - y) * known
        self.hurt = known & (after.figures["health"] < health)

    def positions(self, blend: float) -> tuple[Array, Array]:
        return self._x - self._dx * (1 - blend), self._y - self._dy * (1 - blend)
