"""The tiles that buildings take up, and what those make of a path map's cells."""

import math
from typing import Any, NamedTuple

from ...engine.ecs import Array, Float32, Int8, Int32, Record, Rows, helper, kernel
from ...engine.space.grid import STEP_X, STEP_Y, Grid, grid_of
from ...engine.space.mending import CellBox, grown, mend_regions, refresh_around
from .path_maps import PathMaps, breaching_grid


class Footprint(Record):
    """A building, as paths see it."""

    column: int  # of its middle tile
    line: int  # that tile's row
    side: int  # tiles
    alliance: int  # its owner's, or 0 if it has none or that makes no difference
    is_gate: bool
    toll: float  # tiles of walking that it is worth to avoid razing it, or infinity if it cannot be razed
    row: int  # of the entity


def layout_of(footprints: Array) -> set[tuple[Any, ...]]:
    """All that grids depend on: each footprint but for its entity."""
    return {one[:-1] for one in footprints.tolist()}


class Occupant(Record):
    """What stands on a tile. The other fields are those of its `Footprint`."""

    is_there: bool
    is_gate: bool
    alliance: Int8
    row: Int32
    toll: Float32


class Painting(NamedTuple):
    """What the costs of one path map follow from."""

    tiles: Array
    terrain_costs: Array
    occupants: Array  # [row, column] of `Occupant`
    alliance: int
    width: int  # tiles


@kernel
def occupy(occupants: Array, changed: Rows[Footprint], standing: Rows[Footprint]) -> None:
    """Clear the tiles of the footprints that have changed, and then mark all that stand, since some may overlap."""
    for number in range(len(changed) + len(standing)):
        stands = number >= len(changed)
        one = standing[number - len(changed)] if stands else changed[number]
        reach = one.side // 2
        for line in range(max(one.line - reach, 0), min(one.line + reach + 1, occupants.shape[0])):
            for column in range(max(one.column - reach, 0), min(one.column + reach + 1, occupants.shape[1])):
                tile = occupants[line, column]
                tile.is_there, tile.is_gate, tile.alliance = stands, one.is_gate, one.alliance
                tile.row, tile.toll = one.row, one.toll


@kernel
def paint(maps: PathMaps, number: int, what: Painting, changed: Rows[Footprint]) -> tuple[bool, bool]:
    """Work out a path map anew under some footprints. Says whether its regions, and those of breaching, are stale."""
    grid, breaching = grid_of(maps.grids, number), breaching_grid(maps, number)
    are_stale = are_stale_for_breaching = False
    for i in range(len(changed)):
        line, column, reach = changed[i].line + 1, changed[i].column + 1, changed[i].side // 2
        before, after = reach + what.width // 2, reach + (what.width - 1) // 2
        box = grown(grid, CellBox(line - before, column - before, line + after, column + after), 0)
        has_changed = has_changed_for_breaching = False
        for row in range(box.top, box.bottom + 1):
            for right in range(box.left, box.right + 1):
                cell, (cost, toll) = row * grid.stride + right, _cost_under(what, row - 1, right - 1)
                has_changed |= grid.blocked[cell] != (toll > 0)
                has_changed_for_breaching |= breaching.blocked[cell] != (toll == math.inf)
                grid.blocked[cell], breaching.blocked[cell] = toll > 0, toll == math.inf
                grid.cost[cell] = 0.0 if toll == math.inf else cost + toll
                maps.even_costs[number, cell] = 1.0 if toll == math.inf else 1.0 + toll
                maps.has_ground[number] |= toll == 0
        if box.top <= box.bottom and box.left <= box.right:
            refresh_around(grid, box)
            _open_breaches(grid, breaching, grown(grid, box, 1))
        if has_changed:
            are_stale |= not mend_regions(grid, maps.regions[number], box)
        if has_changed_for_breaching:
            are_stale_for_breaching |= not mend_regions(breaching, maps.breach_regions[number], box)
    return are_stale, are_stale_for_breaching


@helper
def _cost_under(what: Painting, line: int, column: int) -> tuple[float, float]:
    """The mean cost of the terrain under a body at a cell, and the highest toll there."""
    total, toll, (lines, columns) = 0.0, 0.0, what.tiles.shape
    for down in range(line - (what.width - 1) // 2, line + what.width // 2 + 1):
        for right in range(column - (what.width - 1) // 2, column + what.width // 2 + 1):
            if not (0 <= down < lines and 0 <= right < columns) or what.terrain_costs[what.tiles[down, right]] == 0:
                return 0.0, math.inf
            total += float(what.terrain_costs[what.tiles[down, right]])
            toll = max(toll, toll_of(what.occupants[down, right], what.alliance))
    return total / (what.width * what.width), toll


@helper
def toll_of(occupant: Occupant, alliance: int) -> float:
    """0 where an alliance can walk, and infinity where it cannot even break through. Nobody razes a friend's wall."""
    if not occupant.is_there:
        return 0.0
    if occupant.alliance == alliance and alliance != 0:
        return 0.0 if occupant.is_gate else math.inf
    return float(occupant.toll)


@helper
def _open_breaches(grid: Grid, breaching: Grid, box: CellBox) -> None:
    """A way through a building goes straight in and out, so that razing what is on it is enough."""
    for row in range(box.top, box.bottom + 1):
        for cell in range(row * grid.stride + box.left, row * grid.stride + box.right + 1):
            exits = int(grid.exits[cell])
            for heading in range(0, 0 if breaching.blocked[cell] else 8, 2):
                exits |= int(not breaching.blocked[cell + STEP_Y[heading] * grid.stride + STEP_X[heading]]) << heading
            breaching.exits[cell] = exits
