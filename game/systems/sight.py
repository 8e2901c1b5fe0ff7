"""Whoever has eyes keeps them on the nearest enemy unit in view, or failing that on the nearest enemy building."""

import math
from typing import NamedTuple, NewType

from pydantic import Field

from ...engine.ecs import Clock, Rows, helper, kernel, ticks_in
from ...engine.rules import Rule
from ...engine.space.grid import Grid, clear_share, squared_length
from ...engine.space.neighbors import Neighbors, bands, clear, insert, is_empty, sort, span
from ..model.quantities import TILE, PositiveDistance
from .components import NOBODY, Bodies, CadenceRule, Team, exists
from .health import Health
from .system import System, Trait

_NO_ROW = -1

Targets = NewType("Targets", Neighbors)
"""All that can be attacked: a layer for each team's units, and then one for each team's buildings."""


class SightRule(Rule):
    sight: PositiveDistance | None = Field(default=None, description="Pixels within which it sees an enemy's center.")


class Sight(Trait, key="sight", rule=SightRule):
    target: int  # row
    target_id: int  # or 0 when it sees no enemy


class SightColumns(NamedTuple):
    bodies: Bodies
    targets: Targets
    grid: Grid
    teams: Rows[Team]


@kernel
def look(
    sights: Rows[Sight],
    rules: Rows[SightRule],
    view: SightColumns,
    health: Rows[Health],
    clock: Clock,
    cadence: CadenceRule,
) -> None:
    # Everyone looks in the same tick: taking turns would let some see the enemy first.
    all_look = clock.tick % ticks_in(clock, cadence.sight) == 0
    filed, found = False, _NO_ROW
    for i in range(len(sights)):
        sight = sights[i]
        bereft = sight.target_id != 0 and not exists(view.bodies, sight.target, sight.target_id)
        if sight.present and (all_look or bereft):
            if not filed:
                _file_targets(view, health)
                filed = True
            # The enemy that it saw last, or else the one that its neighbor sees, is seldom far from the nearest.
            hint = sight.target if sight.target_id != 0 and not bereft else found
            found = _nearest_enemy(view, i, hint, rules[sight.rule].sight or 0.0)
            sight.target = max(found, 0)
            sight.target_id = 0 if found == _NO_ROW else view.bodies.identity[found].id


@helper
def _file_targets(view: SightColumns, health: Rows[Health]) -> None:
    clear(view.targets)
    for i in range(len(health)):
        who, where = view.bodies.identity[i], view.bodies.position[i]
        if health[i].present and who.team != NOBODY:
            layer = who.team - 1 + (0 if who.is_unit else len(view.teams) - 1)
            insert(view.targets, layer, where.x, where.y, 0.0, i, who.team)
    sort(view.targets)


@helper
def _nearest_enemy(view: SightColumns, i: int, hint: int, reach: float) -> int:
    """Starting from a `hint` makes the search short."""
    team, here, rivals = view.bodies.identity[i].team, view.bodies.position[i], len(view.teams) - 1
    found, limit = _NO_ROW, reach * reach
    if team == NOBODY:
        return found
    if hint != _NO_ROW:
        last, there = view.bodies.identity[hint], view.bodies.position[hint]
        squared = squared_length(there.x - here.x, there.y - here.y)
        hostile = last.is_unit and last.team != team and last.team != NOBODY
        if hostile and squared < limit and _is_visible(view, here.x, here.y, there.x, there.y):
            found, limit = hint, squared
    for layer in range(2 * rivals):
        if layer == rivals and found != _NO_ROW:
            break
        if layer != team - 1 and layer != team - 1 + rivals and not is_empty(view.targets, layer):
            row, squared = _nearest_in_layer(view, layer, here.x, here.y, limit)
            if row != _NO_ROW:
                found, limit = row, squared
    return found


@helper
def _nearest_in_layer(view: SightColumns, layer: int, x: float, y: float, limit: float) -> tuple[int, float]:
    """The row of the nearest visible point and its squared distance, if under `limit`."""
    index, found, reach = view.targets, _NO_ROW, math.sqrt(limit)
    for band in bands(index, y - reach, y + reach):
        first, end = span(index, layer, band, x - reach, x + reach)
        for slot in range(first, end):
            point = index.points[slot]
            squared = squared_length(point.x - x, point.y - y)
            if squared < limit and _is_visible(view, x, y, point.x, point.y):
                found, limit = int(point.row), squared
    return found, limit


@helper
def _is_visible(view: SightColumns, x: float, y: float, to_x: float, to_y: float) -> bool:
    return clear_share(view.grid, view.grid.seeing_room, x, y, to_x - x, to_y - y) == 1.0


class Look(System):
    traits = (Sight,)
    kernels = (look,)

    def make_room(self, capacity: int) -> None:
        self.world.provide(Targets, self.world.new_index(capacity, 2 * TILE, layers=2 * self.world.team_count))
