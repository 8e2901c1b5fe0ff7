"""The tiles that each alliance sees: those within sight of a tile that it stands on, unless rock is between."""

import math
from typing import NamedTuple, NewType

from ...engine.ecs import Array, Clock, Record, Rows, World, blank, helper, kernel
from ...engine.space.grid import Grid, cell_at, center_of, clear_share, length
from ..model.rules import CadenceRule
from .components import NOBODY
from .sight import Sight, SightRule, is_time_to_look, sees_enemy
from .vision import Vision, VisionRule, word_and_bit

SiteSight = NewType("SiteSight", Array)
"""For each kind, the pixels that it sees as a castle or a mine, or 0."""

_OWN_TILE = 0.5  # tiles
_ROCK_FACE = 0.75  # tiles from its middle, within which a line has reached a rock
_KEPT_WORDS = 2**19  # enough for the views from some 20,000 tiles


class TileView(Record):
    """What can be seen from a cell. Rock never moves, so it is traced once and kept, as a span of `ViewWord`."""

    reach: float  # tiles, or 0 if it has not been traced
    first: int
    end: int


class ViewWord(Record):
    word: int  # of `InSight`
    bits: int


class ViewWordCount(Record):
    used: int


class Watchers(NamedTuple):
    vision: Vision
    sights: Rows[Sight]
    rules: Rows[SightRule]
    rule: VisionRule
    site_sight: SiteSight
    views: Rows[TileView]
    words: Rows[ViewWord]
    fill: ViewWordCount


def forget_views(world: World) -> None:
    cells = len(world[Grid].cost)
    world.provide(TileView, blank(TileView, cells))
    world.provide(ViewWord, blank(ViewWord, _KEPT_WORDS + cells))
    world.provide(ViewWordCount, blank(ViewWordCount, 1))


@kernel
def chart_sight(watchers: Watchers, clock: Clock, cadence: CadenceRule) -> None:
    """Mark what each alliance sees, at the times at which units look around."""
    vision, bodies = watchers.vision, watchers.vision.bodies
    vision.fog.is_due = is_time_to_look(clock, cadence) or not vision.fog.has_begun
    if not vision.fog.is_due:
        return
    for alliance in range(len(vision.in_sight)):
        for word in range(vision.in_sight.shape[1]):
            vision.in_sight[alliance, word] = 0
    for i in range(len(bodies.identity)):
        who, sight, here = bodies.identity[i], watchers.sights[i], bodies.position[i]
        if who.team == NOBODY:
            continue
        in_sight = vision.in_sight[bodies.alliances[who.team] - 1]
        pixels = (watchers.rules[sight.rule].sight or 0.0) if sight.present else watchers.rule.least_sight
        reach = max(max(pixels, watchers.site_sight[who.kind]) * vision.grid.scale, _OWN_TILE)
        cell = cell_at(vision.grid, here.x, here.y)
        if watchers.views[cell].reach != reach:
            _trace_view(watchers, cell, reach)
        for number in range(watchers.views[cell].first, watchers.views[cell].end):
            in_sight[watchers.words[number].word] |= watchers.words[number].bits
        if sees_enemy(watchers.sights, bodies, i):  # a unit measures in pixels, so it may see a little past its tiles
            there = bodies.position[sight.target_row]
            word, bit = word_and_bit(cell_at(vision.grid, there.x, there.y))
            in_sight[word] |= bit


@helper
def _trace_view(watchers: Watchers, cell: int, reach: float) -> None:
    grid, view = watchers.vision.grid, watchers.views[cell]
    if watchers.fill.used > _KEPT_WORDS:
        watchers.fill.used = 0
        for other in range(len(watchers.views)):
            watchers.views[other].reach = 0.0
    view.reach, view.first, view.end = reach, watchers.fill.used, watchers.fill.used
    (row, column), is_open = divmod(cell, grid.stride), grid.seeing_room[cell] > reach + 1
    for other_row in range(max(row - int(reach), 1), min(row + int(reach) + 1, len(grid.cost) // grid.stride - 1)):
        half, start = int(math.sqrt(reach * reach - (other_row - row) * (other_row - row))), other_row * grid.stride
        for other in range(start + max(column - half, 1), start + min(column + half + 1, grid.stride - 1)):
            if is_open or _is_clear(grid, cell, other):
                _add_cell(watchers.words, view, other)
    watchers.fill.used = view.end


@helper
def _add_cell(words: Rows[ViewWord], view: TileView, cell: int) -> None:
    word, bit = word_and_bit(cell)
    if view.end == view.first or words[view.end - 1].word != word:
        words[view.end].word, words[view.end].bits = word, 0
        view.end += 1
    words[view.end - 1].bits |= bit


@helper
def _is_clear(grid: Grid, cell: int, other: int) -> bool:
    (x, y), (to_x, to_y) = center_of(grid, cell), center_of(grid, other)
    short = (1 - clear_share(grid, grid.seeing_room, x, y, to_x - x, to_y - y)) * length(to_x - x, to_y - y)
    return short == 0 or (grid.seeing_room[other] == 0 and short < _ROCK_FACE * grid.tile)
