"""Measures a team's army, each squad of its plan, and the enemy as the team's picture has it."""

import math
from typing import NamedTuple

from ....engine.ecs import Record, Rows, helper, seconds_since
from ....engine.space.grid import direction, extent, squared_length
from ...systems.components import NOBODY, are_allied, radius_of
from ...systems.health import Harm
from ...systems.picture import Picture, Sighting, is_hostile_soldier, known_army, sighting, sightings
from ...systems.squads import FormationRule
from ...systems.weapons import Weapon
from .plan_rules import MOST_PLAN_SQUADS
from .plan_state import (
    CLASSES,
    FAR,
    NO_PART,
    Block,
    PlanColumns,
    UnitClass,
    UnitKind,
    army_block,
    class_of,
    enemy_block,
    first_part,
    part_of,
    to_frame,
)


class Crowd(Record):
    """Scratch space: for each team, its known soldiers, with their places summed."""

    units: int
    x: float
    y: float


class Surveyor(NamedTuple):
    picture: Picture
    crowds: Rows[Crowd]
    kinds: Rows[UnitKind]
    weapons: Rows[Weapon]
    harm: Rows[Harm]
    formation: FormationRule


@helper
def face_enemy(columns: PlanColumns, surveyor: Surveyor, team: int) -> None:
    """Settle which way is ahead: toward the nearest enemy army or, with none known, the middle of the map."""
    rival, (width, height) = _nearest_rival(columns, surveyor, team), extent(columns.grid)
    x, y = _middle(surveyor.crowds[team])
    to_x, to_y = (width / 2, height / 2) if rival == NOBODY else _middle(surveyor.crowds[rival])
    field = columns.fields[team]
    field.ahead_x, field.ahead_y = (1.0, 0.0) if to_x == x and to_y == y else direction(to_x - x, to_y - y)


@helper
def _nearest_rival(columns: PlanColumns, surveyor: Surveyor, team: int) -> int:
    picture, crowds = surveyor.picture, surveyor.crowds
    for other in range(len(crowds)):
        crowds[other].units, crowds[other].x, crowds[other].y = 0, 0.0, 0.0
    for i in range(len(columns.members)):
        if columns.members[i].present and picture.bodies.identity[i].team == team:
            _count(crowds[team], columns.position[i].x, columns.position[i].y)
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if _is_foe(picture, team, seen):
            _count(crowds[seen.team], seen.x, seen.y)
    (x, y), rival, nearest = _middle(crowds[team]), NOBODY, math.inf
    for other in range(1, len(crowds)):
        there_x, there_y = _middle(crowds[other])
        if other != team and crowds[other].units > 0 and squared_length(there_x - x, there_y - y) < nearest:
            rival, nearest = other, squared_length(there_x - x, there_y - y)
    return rival


@helper
def survey_battle(columns: PlanColumns, surveyor: Surveyor, team: int) -> None:
    rival, picture, most = _nearest_rival(columns, surveyor, team), surveyor.picture, 1
    _measure_own(columns, surveyor, team)
    _measure_enemy(columns, surveyor, team, rival)
    for other in range(1, len(columns.teams)):
        if other == rival or (rival == NOBODY and not are_allied(picture.bodies, team, other)):
            most = max(most, known_army(picture, team, other))
    columns.fields[team].odds = known_army(picture, team, team) / most


@helper
def _measure_own(columns: PlanColumns, surveyor: Surveyor, team: int) -> None:
    field, army, bodies = columns.fields[team], columns.blocks[army_block(team)], surveyor.picture.bodies
    _clear(army)
    for row in range(first_part(team), first_part(team + 1)):
        part = columns.parts[row]
        part.area, part.fighting, part.hurt, part.gap, part.enemies = 0.0, 0, 0, FAR, 0
        _clear(columns.blocks[row])
    for i in range(len(columns.posts)):
        row = part_of(columns, i)
        if row != NO_PART and row // MOST_PLAN_SQUADS == team:
            part, harm = columns.parts[row], surveyor.harm[i]
            ahead, right = to_frame(field, columns.position[i].x, columns.position[i].y)
            _add(columns.blocks[row], ahead, right)
            _add(army, ahead, right)
            pitch = 2 * radius_of(bodies, i) * columns.rule.spacing
            part.area += pitch * pitch
            part.fighting += surveyor.weapons[i].attacking
            part.hurt += harm.by_id != 0 and seconds_since(columns.clock, harm.tick) <= columns.rule.recent
    _finish(army)
    for row in range(first_part(team), first_part(team + 1)):
        _finish(columns.blocks[row])


@helper
def _measure_enemy(columns: PlanColumns, surveyor: Surveyor, team: int, rival: int) -> None:
    field, picture = columns.fields[team], surveyor.picture
    enemy = columns.blocks[enemy_block(columns, team, UnitClass.ALL.value)]
    first, end, near = first_part(team), first_part(team + 1), surveyor.formation.awareness
    while end > first and columns.blocks[end - 1].units == 0:
        end -= 1
    for among in range(CLASSES):
        _clear(columns.blocks[enemy_block(columns, team, among)])
    for row in range(first, end):
        columns.parts[row].gap = FAR * FAR  # squared, until the end
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if _is_foe(picture, team, seen):
            ahead, right = to_frame(field, seen.x, seen.y)
            if seen.team == rival:
                _add(enemy, ahead, right)
                among = class_of(surveyor.kinds[seen.kind], field)
                _add(columns.blocks[enemy_block(columns, team, among)], ahead, right)
            for row in range(first, end):
                block, part = columns.blocks[row], columns.parts[row]
                squared = squared_length(
                    max(abs(ahead - block.ahead) - block.half_depth, 0.0),
                    max(abs(right - block.right) - block.half_breadth, 0.0),
                )
                part.gap = min(part.gap, squared)
                part.enemies += squared <= near * near
    for among in range(CLASSES):
        _finish(columns.blocks[enemy_block(columns, team, among)])
    for row in range(first, end):
        columns.parts[row].gap = math.sqrt(columns.parts[row].gap)
    if rival == NOBODY:  # it takes an unseen enemy to be like itself, across the middle of the map
        army, (width, height) = columns.blocks[army_block(team)], extent(columns.grid)
        ahead, right = to_frame(field, width, height)
        enemy.ahead, enemy.right = ahead - army.ahead, right - army.right
        enemy.half_depth, enemy.half_breadth = army.half_depth, army.half_breadth


@helper
def _is_foe(picture: Picture, team: int, seen: Sighting) -> bool:
    return seen.is_placed and seen.team != NOBODY and is_hostile_soldier(picture, team, seen)


@helper
def _count(crowd: Crowd, x: float, y: float) -> None:
    crowd.units, crowd.x, crowd.y = crowd.units + 1, crowd.x + x, crowd.y + y


@helper
def _middle(crowd: Crowd) -> tuple[float, float]:
    return crowd.x / max(crowd.units, 1), crowd.y / max(crowd.units, 1)


@helper
def _clear(block: Block) -> None:
    block.units = 0
    block.ahead = block.right = block.half_depth = block.half_breadth = 0.0


@helper
def _add(block: Block, ahead: float, right: float) -> None:
    """Until `_finish`, a block holds sums of places and of their squares."""
    block.units += 1
    block.ahead, block.half_depth = block.ahead + ahead, block.half_depth + ahead * ahead
    block.right, block.half_breadth = block.right + right, block.half_breadth + right * right


@helper
def _finish(block: Block) -> None:
    """Units that fill a span evenly have a variance of a third of the square of half of it."""
    units = max(block.units, 1)
    block.ahead, block.right = block.ahead / units, block.right / units
    block.half_depth = math.sqrt(3 * max(block.half_depth / units - block.ahead * block.ahead, 0.0))
    block.half_breadth = math.sqrt(3 * max(block.half_breadth / units - block.right * block.right, 0.0))
