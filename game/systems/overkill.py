"""A shooter does not loose at an enemy that its team's shots will kill anyway. It picks another in range, or waits.

Each team counts only its own shots, so none gains from its place in the order of rows.
"""

import math
from typing import NamedTuple

from ...engine.ecs import Record, Rows, helper
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import bands, span
from .area_limit import affordable
from .blows import NO_VICTIM, CombatColumns, damage_against
from .components import are_allied, gap, radius_of
from .lines_of_fire import has_clear_line
from .sight import Dangerous
from .versus import reaches, versus
from .vision import Hidden

_SEARCH_COST = 0.25  # toward the limit on areas


class ExpectedDamage(Record):
    """One for each row of entities and each team."""

    summed_in: int  # a round. One from an earlier round stands for 0, so none need be cleared
    damage: float


class ExpectedRound(Record):
    number: int
    teams: int  # with the neutrals


class Expectations(NamedTuple):
    damage: Rows[ExpectedDamage]
    round: ExpectedRound
    hidden: Hidden
    dangerous: Dangerous


@helper
def expect(expected: Expectations, combat: CombatColumns, weapon: int, team: int, victim: int) -> None:
    """Count on a shot of a weapon to deal a victim its average damage."""
    entry, rule = expected.damage[victim * expected.round.teams + team], combat.bodies.identity[victim].rule
    earlier = entry.damage if entry.summed_in == expected.round.number else 0.0
    entry.summed_in, entry.damage = expected.round.number, earlier + damage_against(combat, weapon, rule, 1.0)


@helper
def is_doomed(expected: Expectations, combat: CombatColumns, team: int, victim: int) -> bool:
    entry = expected.damage[victim * expected.round.teams + team]
    return entry.summed_in == expected.round.number and entry.damage >= combat.health[victim].current


@helper
def other_victim(expected: Expectations, combat: CombatColumns, weapon: int, i: int, sight: float) -> int:
    """The best enemy unit that a weapon can strike now and that is not doomed, or `NO_VICTIM`."""
    bodies, index, here = combat.bodies, combat.unit_index, combat.bodies.position[i]
    team, found, best, nearest = bodies.identity[i].team, NO_VICTIM, 0, math.inf
    reach = affordable(
        combat.limit, index, here.x, here.y, min(combat.arsenal.rules[weapon].range, sight), _SEARCH_COST
    )
    around = reach + radius_of(bodies, i) + index.contents.widest
    for band in bands(index, here.y - around, here.y + around):
        first, end = span(index, 0, band, here.x - around, here.x + around)
        for slot in range(first, end):
            point = index.points[slot]
            if point.group == team or squared_length(point.x - here.x, point.y - here.y) > around * around:
                continue
            row = int(point.row)
            rule, distance = bodies.identity[row].rule, gap(bodies, i, row)
            rank = 2 * versus(combat.arsenal, weapon, rule).preference + expected.dangerous[rule]
            is_worse = rank < best or (rank == best and distance >= nearest)
            if is_worse or distance > reach or are_allied(bodies, team, point.group):
                continue
            if combat.health[row].present and not expected.hidden[rule] and not is_doomed(expected, combat, team, row):
                if reaches(combat.arsenal, weapon, rule, distance) and has_clear_line(combat.grid, bodies, i, row):
                    found, best, nearest = row, rank, distance
    return found
