"""Under fog, each alliance records what it sees, and keeps the rest as it last saw it."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Clock, Rows, helper, kernel, seconds_since
from .components import NOBODY, Bodies, Construction, are_allied, exists
from .domination import Domination
from .picture import Memory, Picture, as_it_is, estimate_of, first_memory, memory_room, sightings
from .victory import Vital
from .vision import VisionRule, sees_body, sees_point

Recorded = NewType("Recorded", Array)
"""Scratch space: for each row, whether the alliance has a memory of what is in it."""


class MemoryColumns(NamedTuple):
    picture: Picture
    recorded: Recorded
    unfinished: Rows[Construction]
    mines: Rows[Domination]
    castles: Rows[Vital]
    rule: VisionRule
    clock: Clock


@helper
def speaks_for_alliance(bodies: Bodies, team: int) -> bool:
    """Whether it is the first team of its alliance."""
    first = 1
    while not are_allied(bodies, team, first):
        first += 1
    return first == team


@kernel
def remember(columns: MemoryColumns) -> bool:
    """Bring each alliance's memories up to date. If one has no room left, stop and return True, to be run again."""
    picture = columns.picture
    for team in range(1, len(picture.teams) if picture.vision.fog.is_due else 1):
        if speaks_for_alliance(picture.bodies, team):
            _revise(columns, team)
            if not _record_new(columns, team):
                return True
    return False


@helper
def _revise(columns: MemoryColumns, team: int) -> None:
    picture, end = columns.picture, first_memory(columns.picture, team)
    for row in range(len(columns.recorded)):
        columns.recorded[row] = False
    for number in sightings(picture, team):
        memory = picture.memories[number]
        if _is_kept(columns, team, memory):
            if exists(picture.bodies, memory.row, memory.id):
                columns.recorded[memory.row] = True
            if end != number:
                picture.memories[end] = memory
            end += 1
    picture.sizes[picture.bodies.alliances[team]] = end - first_memory(picture, team)


@helper
def _is_kept(columns: MemoryColumns, team: int, memory: Memory) -> bool:
    """Revise one memory, and say whether anything is left of it."""
    picture, is_there = columns.picture, exists(columns.picture.bodies, memory.row, memory.id)
    # A team learns who has taken a mine from it, and all learn of a defeat.
    is_told = are_allied(picture.bodies, team, memory.team) or not (
        memory.team == NOBODY or picture.teams[memory.team].alive
    )
    if is_there and (is_told or sees_body(picture.vision, team, memory.row)):
        _record(columns, team, memory, memory.row)
        return True
    if memory.id == 0 or is_told or (memory.is_in_view and not is_there):
        return False
    memory.is_in_view = False
    memory.is_placed = memory.is_placed and not sees_point(picture.vision, team, memory.x, memory.y)
    if not memory.is_unit or (memory.team == NOBODY and memory.is_camping):
        return memory.is_placed
    if seconds_since(columns.clock, memory.seen) < columns.rule.memory:
        return True
    estimate_of(picture, team, memory.team).unseen += memory.is_soldier
    return False


@helper
def _record_new(columns: MemoryColumns, team: int) -> bool:
    """Add what has come into view, and say whether there was room."""
    picture, alliance = columns.picture, columns.picture.bodies.alliances[team]
    for row in range(len(picture.bodies.identity)):
        if picture.bodies.identity[row].id == 0 or columns.recorded[row]:
            continue
        if sees_body(picture.vision, team, row) or _is_known_at_first(columns, row):
            if picture.sizes[alliance] == memory_room(picture):
                return False
            memory = picture.memories[first_memory(picture, team) + int(picture.sizes[alliance])]
            picture.sizes[alliance] += 1
            _record(columns, team, memory, row)
            estimate_of(picture, team, memory.team).arrivals += memory.is_soldier
    return True


@helper
def _is_known_at_first(columns: MemoryColumns, row: int) -> bool:
    """The map's castles and mines. If fog falls during a match, all that was on the field."""
    is_site = (columns.mines[row].present or columns.castles[row].present) and not columns.picture.members[row].present
    return not columns.picture.vision.fog.has_begun and (is_site or columns.clock.tick > 0)


@helper
def _record(columns: MemoryColumns, team: int, memory: Memory, row: int) -> None:
    picture, seen = columns.picture, as_it_is(columns.picture, row)
    memory.id, memory.row, memory.kind, memory.team = seen.id, row, seen.kind, seen.team
    memory.x, memory.y, memory.health, memory.seen = seen.x, seen.y, seen.health, columns.clock.tick
    memory.work_left = 1 - columns.unfinished[row].progress if columns.unfinished[row].present else 0.0
    memory.is_unit, memory.is_soldier = picture.bodies.identity[row].is_unit, seen.is_soldier
    memory.is_camping, memory.is_wall = seen.is_camping, seen.is_wall
    memory.is_placed, memory.is_in_view = True, sees_body(picture.vision, team, row)
