"""Where things are on a small map of the world."""

from typing import Any, NamedTuple

from .box import Box, Point


class Minimap(NamedTuple):
    world: Box
    box: Box  # on the screen

    @classmethod
    def fitted(cls, world: Box, room: Box) -> "Minimap":
        """The largest that fits in the bottom left of `room` and has the world's proportions."""
        scale = min(room.width / world.width, room.height / world.height)
        return cls(world, Box(room.left, room.bottom - world.height * scale, world.width * scale, world.height * scale))

    def to_map(self, point: tuple[Any, Any]) -> Point:
        """Place a point, or a pair of arrays."""
        return self.world.project(point, self.box)

    def to_world(self, point: Point) -> Point:
        """A drag that leaves the map stays on its edge."""
        return self.box.project(self.box.nearest(point), self.world)

    def outline(self, area: Box) -> Box:
        """Where an area of the world, such as the camera's, lies on the map."""
        scale = self.box.width / self.world.width
        return Box(*self.to_map((area.left, area.top)), area.width * scale, area.height * scale).within(self.box)
