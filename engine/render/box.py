"""Rectangles, for layout and for views."""

from typing import NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, center: Point, width: float, height: float) -> "Box":
        return cls(center[0] - width / 2, center[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def center(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def holds(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)

    def indented(self, left: float, top: float = 0) -> "Box":
        """What is left when so much is cut off the left and the top."""
        return Box(self.left + left, self.top + top, self.width - left, self.height - top)

    def columns(self, count: int, gap: float) -> list["Box"]:
        pitch = (self.width + gap) / max(count, 1)
        return [self._replace(left=self.left + place * pitch, width=pitch - gap) for place in range(count)]

    def nearest(self, point: Point) -> Point:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def within(self, bounds: "Box") -> "Box":
        """The part of this box that lies inside `bounds`."""
        (left, top), (right, bottom) = bounds.nearest((self.left, self.top)), bounds.nearest((self.right, self.bottom))
        return Box(left, top, right - left, bottom - top)

    def project(self, point: Point, onto: "Box") -> Point:
        """The point that is to `onto` as `point` is to this box."""
        return (
            onto.left + (point[0] - self.left) * onto.width / self.width,
            onto.top + (point[1] - self.top) * onto.height / self.height,
        )


class Viewport(NamedTuple):
    """What fills the target of a draw."""

    box: Box
    pixel: float  # length of one pixel of the target, in the units of `box`
