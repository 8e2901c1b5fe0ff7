"""Where a state's place is on the map, and each unit's post in the ranks there."""

import math

from ....engine.ecs import helper
from ....engine.space.grid import Grid, cell_at, clear_share, extent
from .plan_rules import MOST_PLAN_SQUADS
from .plan_state import (
    NO_PART,
    Anchor,
    PlanColumns,
    StatePlace,
    UnitClass,
    army_block,
    enemy_block,
    part_of,
    to_frame,
    to_map,
)

_FILES = 4  # on each side of a line's middle, at which its ground is sampled
_STEPS = 6  # along the way round a flank, at which its width is measured
_BLOCKED_COST = 4.0  # what ground that cannot be crossed counts as
_STRAGGLE = 1.1  # half-widths from the middle, past which a post is drawn in


@helper
def locate(columns: PlanColumns, row: int, place: StatePlace, from_x: float, from_y: float) -> tuple[float, float]:
    """The point of the map at which a squad's middle belongs, for a state that began at (from_x, from_y)."""
    team, part, own = row // MOST_PLAN_SQUADS, columns.parts[row], columns.blocks[row]
    field, anchor = columns.fields[team], army_block(team)
    if place.anchor == Anchor.SELF:
        anchor = row
    elif place.anchor == Anchor.ENEMY:
        anchor = enemy_block(columns, team, place.among)
        if columns.blocks[anchor].units == 0:
            anchor = enemy_block(columns, team, UnitClass.ALL.value)
    elif place.anchor == Anchor.PARTNER and has_partner(columns, row):
        anchor = part.partner
    other = columns.blocks[anchor]
    ahead, right = to_frame(field, from_x, from_y) if anchor == row else (other.ahead, other.right)
    ahead += place.depth * (other.half_depth + own.half_depth) + place.ahead + part.shift * (place.good_ground > 0)
    right += part.outward * (place.side * (other.half_breadth + own.half_breadth) + place.out)
    (x, y), (width, height) = to_map(field, ahead, right), extent(columns.grid)
    # The whole squad must fit on the map.
    half_x = abs(field.ahead_x) * own.half_depth + abs(field.ahead_y) * own.half_breadth
    half_y = abs(field.ahead_y) * own.half_depth + abs(field.ahead_x) * own.half_breadth
    return _within(x, half_x, width), _within(y, half_y, height)


@helper
def room_beside_enemy(columns: PlanColumns, row: int) -> float:
    """Pixels of passable ground outside the enemy army's flank, where the way from a squad to its rear is narrowest."""
    team, grid, outward = row // MOST_PLAN_SQUADS, columns.grid, columns.parts[row].outward
    field, enemy = columns.fields[team], columns.blocks[enemy_block(columns, team, UnitClass.ALL.value)]
    (width, height), start = extent(grid), columns.blocks[row].ahead
    room, step = float(width + height), (enemy.ahead + enemy.half_depth - start) / _STEPS
    for number in range(_STEPS + 1):
        x, y = to_map(field, start + number * step, enemy.right + outward * enemy.half_breadth)
        if not (0 <= x < width and 0 <= y < height) or grid.blocked[cell_at(grid, x, y)] or room == 0:
            return 0.0
        dx, dy = to_map(field, 0.0, outward * room)
        room *= clear_share(grid, grid.walking_room, x, y, dx, dy)
    return room


@helper
def has_partner(columns: PlanColumns, row: int) -> bool:
    return columns.parts[row].partner != NO_PART and columns.blocks[columns.parts[row].partner].units > 0


@helper
def _within(middle: float, half: float, room: float) -> float:
    half = min(half, room / 2)
    return min(max(middle, half), room - half)


@helper
def good_ground(columns: PlanColumns, row: int, x: float, y: float, reach: float) -> float:
    """Pixels ahead of a point at which a squad has the slowest ground before it and the firmest under it.

    Impassable ground behind it counts against a place, as it leaves no room for archers. Of equals it is the nearest.
    """
    field, own, tile = columns.fields[row // MOST_PLAN_SQUADS], columns.blocks[row], columns.grid.tile
    (ahead, right), best, chosen = to_frame(field, x, y), -math.inf, 0.0
    steps = max(int(columns.rule.field_of_fire / tile), 1)
    for trial in range(2 * int(reach / tile) + 1):
        shift, worth = (trial + 1) // 2 * tile * (1 if trial % 2 else -1), 0.0
        for file in range(-_FILES, _FILES + 1):
            across = right + own.half_breadth * file / _FILES
            under_x, under_y = to_map(field, ahead + shift, across)
            for step in range(1, steps + 1):
                before_x, before_y = to_map(field, ahead + shift + own.half_depth + step * tile, across)
                behind_x, behind_y = to_map(field, ahead + shift - step * tile, across)
                worth += _cost_at(columns.grid, before_x, before_y) - _cost_at(columns.grid, under_x, under_y)
                worth -= _BLOCKED_COST * columns.grid.blocked[cell_on_map(columns.grid, behind_x, behind_y)]
        if worth > best + 1e-6:
            best, chosen = worth, shift
    return chosen


@helper
def _cost_at(grid: Grid, x: float, y: float) -> float:
    cell = cell_on_map(grid, x, y)
    return _BLOCKED_COST if grid.blocked[cell] else float(grid.cost[cell])


@helper
def cell_on_map(grid: Grid, x: float, y: float) -> int:
    width, height = extent(grid)
    return cell_at(grid, min(max(x, 0.0), width - 1), min(max(y, 0.0), height - 1))


@helper
def form_ranks(columns: PlanColumns, row: int, breadth: float) -> None:
    """Give each unit a post by stretching the squad's present shape, so that no two cross on their way."""
    field, own, area = columns.fields[row // MOST_PLAN_SQUADS], columns.blocks[row], columns.parts[row].area
    (width, height), half_depth, half_breadth = extent(columns.grid), own.half_depth, own.half_breadth
    if breadth > 0:
        room = min(height / max(abs(field.ahead_x), 1e-9), width / max(abs(field.ahead_y), 1e-9))
        half_breadth = min(math.sqrt(area * breadth), room / _STRAGGLE) / 2
        half_depth = area / (4 * half_breadth)
    for i in range(len(columns.posts)):
        if part_of(columns, i) == row:
            ahead, right = to_frame(field, columns.position[i].x, columns.position[i].y)
            columns.posts[i].ahead = _stretched(ahead - own.ahead, own.half_depth, half_depth)
            columns.posts[i].right = _stretched(right - own.right, own.half_breadth, half_breadth)


@helper
def _stretched(offset: float, half: float, new_half: float) -> float:
    return min(max(offset / max(half, 1.0), -_STRAGGLE), _STRAGGLE) * new_half
