"""Where a new unit appears beside the building that made it."""

from typing import NamedTuple

from ...engine.ecs import Array, Clock, helper, random_signed
from ...engine.space.grid import Grid, cell_at, center_of, grid_of
from ...engine.space.nearest import nearest_open_point
from ..maps.path_maps import PathMaps, map_of, touches
from .components import Bodies, Chance, half_side


class ExitColumns(NamedTuple):
    bodies: Bodies
    maps: PathMaps
    clock: Clock


@helper
def exit_point(columns: ExitColumns, producer: int, kind: int) -> tuple[bool, float, float]:
    """The middle of an open tile beside a producer, and whether there is one. It is chosen by lot.

    If the tiles lead to different regions for a unit of this kind, only those that lead to the best are in the draw.
    """
    maps, clock, here = columns.maps, columns.clock, columns.bodies.position[producer]
    number, grid = map_of(maps, kind, columns.bodies.identity[producer].team), maps.grids.first
    own, regions, nearest = grid_of(maps.grids, number), maps.regions[number], maps.nearest_open[maps.of_kind[kind]]
    reach, middle = int(half_side(columns.bodies, producer) / grid.tile + 0.5), cell_at(grid, here.x, here.y)
    best, best_region, chosen = -2.0, 0, middle
    for down in range(-reach, reach + 1):
        for right in range(-reach, reach + 1):
            cell, column = middle + down * grid.stride + right, middle % grid.stride + right
            if not (0 <= cell < len(grid.blocked) and 0 <= column < grid.stride):
                continue
            x, y = center_of(grid, cell)
            # A friend's gate will do, as will water for a ship. A flier does not appear on the roof.
            if grid.blocked[cell] and (max(abs(down), abs(right)) < reach or own.blocked[cell_at(own, x, y)]):
                continue
            x, y = nearest_open_point(own, nearest, x, y) if maps.has_ground[number] else (x, y)
            region, lot = (
                int(regions[cell_at(own, x, y)]),
                random_signed(clock.seed, clock.tick, cell, Chance.GATE.value),
            )
            lead = 0
            if chosen != middle and region != best_region:
                lead = _worth(maps, own, regions, region, here.x, here.y)
                lead -= _worth(maps, own, regions, best_region, here.x, here.y)
            if lead > 0 or (lead == 0 and lot > best):
                best, best_region, chosen = lot, region, cell
    x, y = center_of(grid, chosen)
    return chosen != middle, x, y


@helper
def _worth(maps: PathMaps, grid: Grid, regions: Array, region: int, x: float, y: float) -> int:
    """A region is better if it reaches more castles and mines, apart from any at (x, y), and otherwise if larger."""
    worth = 0
    for site in range(len(maps.sites)):
        site_x, site_y, half = maps.sites[site, 0], maps.sites[site, 1], maps.sites[site, 2]
        if (site_x != x or site_y != y) and touches(grid, regions, region, site_x, site_y, half):
            worth += len(regions)
    for cell in range(len(regions)):
        worth += int(regions[cell] == region)
    return worth
