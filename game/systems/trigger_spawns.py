"""How many units triggers may make, and where those stand."""

import math

import numpy as np

from ...engine.ecs import Array, Kinds, World, kernel
from ...engine.space.grid import Grid, extent
from ...engine.space.sliding import slide
from ..model.frame import EventKind
from ..model.quantities import MOST_UNITS, SIDES, TILE
from ..model.rules import GameRules
from .components import NOBODY, Identity, Team
from .events import report
from .health import Health
from .market import Production
from .spawning import on_own_ground, own_grid, spawn

MOST_SPAWNED = 2_000
"""For one team at a time."""
_MOST_PER_TILE = 8  # of the map, in one army. Pushing and sight slow down as crowds grow denser
_MOST_ON_A_POINT = 16  # so few push one another apart at little cost


def army_room(world: World) -> Array:
    """For each team, how many units may be spawned for it now."""
    who, teams, (width, height) = world[Identity], world[Team], extent(world[Grid])
    counts = world[Production]["busy"] | (who["is_unit"] & (world[Health]["current"] > 0))
    limit = min(world.get(GameRules).rules.army_limit, int(_MOST_PER_TILE * width * height / (TILE * TILE)))
    room = np.clip(limit - np.bincount(who["team"][counts], minlength=len(teams)), 0, MOST_SPAWNED)
    return room * (teams["alive"] | (np.arange(len(teams)) == NOBODY))


def kind_room(world: World) -> Array:
    """[team, kind]: how many more units of a kind a team may have, by the kind's own `limit`."""
    who, makers, units = world[Identity], world[Production], world.get(GameRules).units.values()
    room = np.full((SIDES, len(units)), MOST_UNITS, np.int64)
    for kind, unit in enumerate(units):
        if unit.limit is not None:
            is_one = (who["kind"] == kind) & (world[Health]["current"] > 0)
            is_coming = makers["busy"] & (makers["kind"] == kind)
            room[:, kind] = unit.limit - np.bincount(who["team"][is_one | is_coming], minlength=SIDES)
    return np.maximum(room, 0)


def room_for(world: World, unit: str, team: int) -> int:
    return min(army_room(world).item(team), kind_room(world).item(team, world.get(Kinds).numbers[unit]))


def spawn_groups(world: World, unit: str, team: int, xs: Array, ys: Array, counts: Array) -> list[int]:
    """Make so many units on the open ground at each of some points, and return their rows. There must be room."""
    kind, radius = world.get(Kinds).numbers[unit], float(world.get(GameRules).units[unit].radius)
    xs, ys = (each.repeat(counts) for each in on_own_ground(world, kind, xs, ys))
    for end, count in zip(counts.cumsum().tolist(), counts.tolist(), strict=True):
        if count > _MOST_ON_A_POINT:
            _spread.unchecked(own_grid(world, kind, team), xs[end - count : end], ys[end - count : end], radius)
    rows = spawn(world, kind, team, xs, ys)
    report(world, EventKind.TRAINED, rows)
    return rows


@kernel
def _spread(grid: Grid, xs: Array, ys: Array, radius: float) -> None:
    """Slide units from their one point to their places in a square around it, as far as the ground lets them."""
    columns = math.ceil(math.sqrt(len(xs)))
    rows = (len(xs) + columns - 1) // columns
    for i in range(len(xs)):
        dx, dy = (2 * (i % columns) + 1 - columns) * radius, (2 * (i // columns) + 1 - rows) * radius
        xs[i], ys[i] = slide(grid, xs[i], ys[i], dx, dy, radius)
