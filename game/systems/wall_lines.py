"""Planning a short line of walls, with a gate in it, across the approach to a site."""

import numpy as np

from ...engine.ecs import Kinds, World
from ...engine.space.grid import direction
from ..model.placed_building import PlacedBuilding
from ..model.quantities import TILE
from ..model.rules import GameRules
from .building_ground import Area, area_round, has_room
from .free_places import Spot, by_nearness, tile_at

_SHIFT = 3  # tiles by which the line's middle may be moved, to find a narrow place
_MOST_TRIES = 12


def plan_walls(
    world: World, wall: int, gate: int | None, team: int, near: Spot, toward: Spot
) -> list[tuple[int, int, int]]:
    """The kind, column and row of each piece, from the middle outward. With no `gate`, the middle is left open.

    A line whose ends meet rock, water or the map's edge is preferred. The list is empty if there is no room for one.
    """
    kinds, rule = world.get(Kinds), world.get(GameRules).rules.construction
    dx, dy = direction(toward[0] - near[0], toward[1] - near[1])
    aim = near[0] + dx * rule.wall_distance, near[1] + dy * rule.wall_distance
    planner = _WallPlanner(world, wall, gate, team, near)
    rows, columns = np.nonzero(planner.fits_gate)
    rows, columns = rows + planner.area.top, columns + planner.area.left
    is_near = np.round(np.maximum(abs(columns + 0.5 - aim[0] / TILE), abs(rows + 0.5 - aim[1] / TILE)), 6) <= _SHIFT
    columns, rows = columns[is_near], rows[is_near]
    lines = [planner.line(columns.item(n), rows.item(n)) for n in by_nearness(world, columns, rows, aim).tolist()]
    lines = [(line, closed_ends) for line, closed_ends in lines if len(line) > 2]
    for line, _ in sorted(lines, key=lambda found: -found[1])[:_MOST_TRIES]:
        pieces = line[gate is None :]
        area = area_round(world, pieces)
        if not area.shut_in_by(pieces) and not area.is_cut_by(pieces):
            return [(kinds.numbers[piece.kind], piece.column, piece.row) for piece in pieces]
    return []


class _WallPlanner:
    def __init__(self, world: World, wall: int, gate: int | None, team: int, near: Spot) -> None:
        kinds, self._rule = world.get(Kinds), world.get(GameRules).rules.construction
        middle = wall if gate is None else gate
        self._wall, self._gate = (PlacedBuilding(kinds.names[kind], team, 0, 0) for kind in (wall, middle))
        self._side, self._gate_side = (kinds.rules[kind].footprint for kind in (wall, middle))
        half_line = (self._rule.wall_pieces + 2) * self._side + self._gate_side
        self._site = PlacedBuilding("", team, *tile_at(world, near))
        area = self.area = Area(world, *self._site[1:], int(self._rule.wall_distance / TILE) + _SHIFT + half_line)
        joined, self._has_ground = area.joined_to(self._site), has_room(area.free | area.built, self._side)
        self._fits = has_room(area.free, self._side) & joined & area.allowed_for(self._wall.kind)
        self.fits_gate = has_room(area.free, self._gate_side + 2) & joined & area.allowed_for(self._gate.kind)

    def line(self, column: int, row: int) -> tuple[list[PlacedBuilding], int]:
        """The gate and then the walls, and how many of the two ends meet ground that blocks.

        It lies across the way from the site. Exactly on a diagonal neither axis does, and there are no walls.
        """
        lean = abs(column - self._site.column) - abs(row - self._site.row)
        pieces, growing, closed = [self._gate._replace(column=column, row=row)], [1, -1] if lean else [], 0
        step = (0, 1) if lean > 0 else (1, 0)
        for number in range(self._rule.wall_pieces + 1):
            for sign in list(growing):
                out = sign * ((self._gate_side + self._side) // 2 + number * self._side)
                piece = self._wall._replace(column=column + step[0] * out, row=row + step[1] * out)
                at = self.area.own(piece)
                is_inside = 0 <= at.row < self._fits.shape[0] and 0 <= at.column < self._fits.shape[1]
                if is_inside and self._fits[at.row, at.column] and number < self._rule.wall_pieces:
                    pieces.append(piece)
                else:
                    growing.remove(sign)
                    closed += not (is_inside and self._has_ground[at.row, at.column])
        return pieces, closed
