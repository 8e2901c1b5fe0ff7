"""What has died, when, where and by whom, counted for the match's result.

There is a row only for what has happened, so memory does not grow with the number of kinds or of squares.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array, Clock, Record, Rows, System, World, blank, helper, kernel
from ..maps.landscape import Landscape
from ..model.quantities import TILE
from .components import NOBODY, Identity, Position
from .health import NO_KIND, Fallen, Harm
from .plugin import Plugin
from .team_history import Sampling

plugin = Plugin()

_MOST_SQUARES = 40  # along a side, so that a result stays small on any map
_FIRST_ROOM = 512


class Casualty(Record):
    """So many deaths that are alike in all else."""

    count: int
    is_unit: int
    team: int
    kind: int
    tick: int
    column: int
    row: int
    killer_team: int
    killer_kind: int  # `NO_KIND` if no enemy caused it


class CasualtyCount(Record):
    used: int  # rows of `Casualty`


class DeathGrid(Record):
    columns: int
    rows: int
    square: float  # pixels along the side of each


class VictimColumns(NamedTuple):
    fallen: Fallen
    identity: Rows[Identity]
    position: Rows[Position]
    harms: Rows[Harm]
    clock: Clock


@kernel
def count_casualties(casualties: Rows[Casualty], size: CasualtyCount, grid: DeathGrid, victims: VictimColumns) -> int:
    """Add a row for each of this tick's dead. If there is no room, add none and return how many they are."""
    if size.used + victims.fallen.size.count > len(casualties):
        return victims.fallen.size.count
    for number in range(victims.fallen.size.count):
        _describe(casualties[size.used], grid, victims, victims.fallen.rows[number])
        size.used += 1
    return 0


@helper
def _describe(casualty: Casualty, grid: DeathGrid, victims: VictimColumns, row: int) -> None:
    who, here, harm = victims.identity[row], victims.position[row], victims.harms[row]
    casualty.count, casualty.tick = 1, victims.clock.tick
    casualty.is_unit, casualty.team, casualty.kind = who.is_unit, who.team, who.kind
    casualty.column = min(max(int(here.x / grid.square), 0), grid.columns - 1)
    casualty.row = min(max(int(here.y / grid.square), 0), grid.rows - 1)
    # An old wound is not the cause. The damage of a trigger on `death` or `kill` lands a tick after it is dealt.
    is_killed = harm.by_id != 0 and harm.tick >= victims.clock.tick - 1
    casualty.killer_team = harm.by_team if is_killed else NOBODY
    casualty.killer_kind = harm.by_kind if is_killed else NO_KIND


def death_grid(tiles: Array) -> tuple[int, int, float]:
    """The fields of a map's `DeathGrid`."""
    step = math.ceil(max(tiles.shape) / _MOST_SQUARES)
    rows, columns = tiles[::step, ::step].shape
    return columns, rows, float(step * TILE)


def casualties_of(world: World) -> Array:
    """A copy of the rows, with each `tick` moved back to that of the last sample of the teams' history."""
    rows = world[Casualty][: world[CasualtyCount]["used"].item(0)].copy()
    rows["tick"] -= rows["tick"] % world[Sampling]["period"]
    return rows


def count_by(rows: Array, fields: Sequence[str]) -> Array:
    """[line, field]: each combination of the fields that occurs, in order, and in a last column its deaths."""
    keys = np.array([rows[field] for field in fields])
    order = np.lexsort(keys[::-1])
    keys, is_first = keys[:, order], np.ones(len(rows), bool)
    is_first[1:] = (keys[:, 1:] != keys[:, :-1]).any(axis=0)
    (firsts,) = is_first.nonzero()
    return np.vstack([keys[:, firsts], np.add.reduceat(rows["count"][order], firsts)]).T


@plugin.processor()
class CountCasualties(System):
    kernels = (count_casualties,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(DeathGrid, blank(DeathGrid, 1))
        world[DeathGrid][0] = death_grid(world.get(Landscape).tiles)
        world.provide(Casualty, blank(Casualty, _FIRST_ROOM), saved=True)
        world.provide(CasualtyCount, blank(CasualtyCount, 1), saved=True)

    def run_python(self, count: int) -> None:
        """Make room, by merging rows that are alike and then by growing."""
        world, fields = self.world, [field for field in Casualty.__annotations__ if field != "count"]
        merged = count_by(casualties_of(world), fields)
        rows = blank(Casualty, max(2 * (len(merged) + count), _FIRST_ROOM))
        for field, values in zip([*fields, "count"], merged.T, strict=True):
            rows[field][: len(merged)] = values
        world.provide(Casualty, rows)
        world[CasualtyCount]["used"] = len(merged)
        world.call(count_casualties)
