"""Stopping a match once a plug-in has written a value on which the built-in kernels would read past their arrays."""

import math

from ...engine.ecs import Rows, System, kernel
from ...engine.errors import InputError
from ...engine.space.grid import Grid, extent
from .components import Bodies, Identity, Team
from .movement import Motion


@kernel
def find_bad_row(bodies: Bodies, motion: Rows[Motion], teams: Rows[Team], grid: Grid) -> int:
    """Return one more than the row of the first unit or building with an impossible value, or 0."""
    width, height = extent(grid)
    for i in range(len(motion)):
        here, walker = bodies.position[i], motion[i]
        is_sound = 0 <= here.x <= width and 0 <= here.y <= height and 0 <= bodies.identity[i].team < len(teams)
        if not (
            is_sound
            and math.isfinite(walker.push_x + walker.push_y + walker.wish_speed * (walker.wish_x + walker.wish_y))
        ):
            return i + 1
    return 0


class StateGuard(System):
    kernels = (find_bad_row,)
    culprit = ""

    def run_python(self, count: int) -> None:
        found = f"the unit or building with id {self.world[Identity]['id'][count - 1]}"
        fault = "is off the map, is in no team of this match, or has a place or a push that is not finite"
        raise InputError(f"{self.culprit}: after this step of tick {self.world.tick}, {found} {fault}")


def guard_for(culprit: str) -> type[StateGuard]:
    """esper holds one processor of a class, so each step that is guarded needs its own."""
    return type("StateGuard", (StateGuard,), {"culprit": culprit})
