"""Where an advance leads: to the enemies that a team knows of or, under fog with none, to unseen ground."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Clock, helper, kernel
from ...engine.space.grid import Grid, center_of, extent
from ...engine.space.search import Search, start_from
from .components import NOBODY, are_allied
from .distance_fields import Fields, start_at_enemy
from .memories import speaks_for_alliance
from .picture import Picture, Sighting, is_foggy, sighting, sightings
from .vision import sees_cell

SearchCells = NewType("SearchCells", Array)
"""Cells spread evenly over the map, which an army searches."""
LastSearched = NewType("LastSearched", Array)
"""[alliance, search cell]: the tick at which it was last in sight, or `_FAR_HALF` or `_OWN_HALF` if it never was."""

_SPACING = 4  # tiles
_FAR_HALF, _OWN_HALF = -2, -1
_RELUCTANCE = 64  # tiles that an army will walk to search the far half before its own, and that before what it has seen


class AdvanceGoals(NamedTuple):
    picture: Picture
    cells: SearchCells
    last_searched: LastSearched
    clock: Clock


def search_cells(grid: Grid) -> Array:
    cells = np.arange(len(grid.cost)).reshape(-1, grid.stride)[1:-1, 1:-1]
    top, left = ((side - 1) % _SPACING // 2 for side in cells.shape)
    return cells[top::_SPACING, left::_SPACING].flatten()


@kernel
def note_searched_ground(goals: AdvanceGoals) -> None:
    """Note which of the search cells each alliance sees."""
    picture, vision = goals.picture, goals.picture.vision
    for team in range(1, len(picture.teams) if vision.fog.is_due else 1):
        if speaks_for_alliance(picture.bodies, team):
            alliance = picture.bodies.alliances[team]
            if not vision.fog.has_begun:
                _divide_map(goals, team)
            for number in range(len(goals.cells)):
                if sees_cell(vision, team, goals.cells[number]):
                    goals.last_searched[alliance, number] = goals.clock.tick


@helper
def _divide_map(goals: AdvanceGoals, team: int) -> None:
    """The enemy is likeliest to be across the middle from where an alliance stands."""
    bodies, grid = goals.picture.bodies, goals.picture.vision.grid
    (width, height), own_x, own_y = extent(grid), 0.0, 0.0
    for i in range(len(bodies.identity)):
        if are_allied(bodies, team, bodies.identity[i].team):
            own_x, own_y = own_x + bodies.position[i].x - width / 2, own_y + bodies.position[i].y - height / 2
    for number in range(len(goals.cells)):
        x, y = center_of(grid, goals.cells[number])
        is_far = (x - width / 2) * own_x + (y - height / 2) * own_y < 0
        goals.last_searched[bodies.alliances[team], number] = _FAR_HALF if is_far else _OWN_HALF


@helper
def start_at_goals(goals: AdvanceGoals, fields: Fields, search: Search, team: int) -> None:
    """Start the search for a team's front."""
    picture, knows_any = goals.picture, False
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if _is_goal(picture, team, seen):
            start_at_enemy(fields, search, seen.x, seen.y, picture.bodies.shapes[seen.rule].half_side)
            knows_any = True
    for number in range(len(goals.cells) if is_foggy(picture) and not knows_any else 0):
        tick = goals.last_searched[picture.bodies.alliances[team], number]
        rank = tick - _FAR_HALF if tick < 0 else 2 + 2 * tick / (goals.clock.tick + 1)
        if not fields.breaching.blocked[goals.cells[number]]:
            start_from(search, goals.cells[number], rank * _RELUCTANCE * fields.grid.tile)


@helper
def sample_goals(picture: Picture, team: int, sample: Array) -> int:
    """Fill rows of (x, y) with the places of known enemies, evenly chosen. It returns how many rows it has filled."""
    known = 0
    for number in sightings(picture, team):
        known += _is_goal(picture, team, sighting(picture, team, number))
    stride, passed = known // len(sample) + 1, 0
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if _is_goal(picture, team, seen):
            sample[passed // stride, 0], sample[passed // stride, 1] = seen.x, seen.y
            passed += 1
    return (known + stride - 1) // stride


@helper
def _is_goal(picture: Picture, team: int, seen: Sighting) -> bool:
    """Neutrals and walls are no reason to advance."""
    is_enemy = seen.is_placed and seen.team != NOBODY and not are_allied(picture.bodies, team, seen.team)
    return is_enemy and not seen.is_wall and (picture.health_rules[seen.rule].health or 0.0) > 0
