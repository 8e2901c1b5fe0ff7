"""Whom a trigger reaches."""

import math
from typing import NamedTuple, NewType

from ...engine.ecs import Record, Rows, helper
from ...engine.space.neighbors import Neighbors, Point, bands, clear, insert, sort, span
from .components import NOBODY, Bodies, exists, gap_to_point, half_side, radius_of
from .health import Health
from .sight import Sight
from .trigger_tables import To, UnitTrigger
from .versus import Arsenal, against
from .weapons import Weapon

NO_ROW = -1

Bystanders = NewType("Bystanders", Neighbors)
"""All units and buildings. They are indexed only when a trigger with a radius fires."""


class BystanderState(Record):
    is_indexed: bool


class Recipients(NamedTuple):
    bodies: Bodies
    health: Rows[Health]
    arsenal: Arsenal
    weapons: Rows[Weapon]
    sights: Rows[Sight]
    bystanders: Bystanders
    state: BystanderState


@helper
def has_recipient(field: Recipients, trigger: UnitTrigger, row: int, other_row: int, other_id: int) -> bool:
    """Whether the trigger of the bearer in `row` reaches anyone. The party to a death counts, though it is dead."""
    if trigger.to < To.FRIENDS:
        found = single_recipient(field, trigger.to, row, other_row, other_id)
        return found != NO_ROW and fits(field, trigger, found)
    if not field.state.is_indexed:
        _index(field.bodies, field.bystanders)
        field.state.is_indexed = True
    here, reach = field.bodies.position[row], trigger.radius + field.bystanders.contents.widest
    for band in bands(field.bystanders, here.y - reach, here.y + reach):
        first, end = span(field.bystanders, 0, band, here.x - reach, here.x + reach)
        for slot in range(first, end):
            if distance_to(field, trigger, row, field.bystanders.points[slot]) <= trigger.radius:
                return True
    return False


@helper
def single_recipient(field: Recipients, to: int, row: int, other_row: int, other_id: int) -> int:
    """The row that `self`, `other` or `target` stands for, or `NO_ROW`."""
    bodies, weapon, sight = field.bodies, field.weapons[row], field.sights[row]
    if to == To.SELF:
        return row
    if to == To.OTHER:
        return other_row if exists(bodies, other_row, other_id) else NO_ROW
    if exists(bodies, weapon.target_row, weapon.target_id):
        return weapon.target_row
    return sight.target_row if exists(bodies, sight.target_row, sight.target_id) else NO_ROW


@helper
def distance_to(field: Recipients, trigger: UnitTrigger, row: int, other: Point) -> float:
    """Pixels from the bearer in `row` to a bystander's edge, or infinity if the trigger is not for that one."""
    team, here, found = field.bodies.identity[row].team, field.bodies.position[row], int(other.row)
    is_friend, is_enemy = other.group == team, other.group != team and other.group != NOBODY
    is_wanted = trigger.to == To.ALL or (is_friend if trigger.to == To.FRIENDS else is_enemy)
    if is_wanted and found != row and not is_dead(field, found) and fits(field, trigger, found):
        return gap_to_point(field.bodies, found, here.x, here.y, 0.0)
    return math.inf


@helper
def fits(field: Recipients, trigger: UnitTrigger, row: int) -> bool:
    """Whether an entity has a tag that the trigger's `only` asks for."""
    return against(field.arsenal, trigger.aim, field.bodies.identity[row].rule).can_hit


@helper
def is_dead(field: Recipients, row: int) -> bool:
    return field.health[row].present and field.health[row].current <= 0


@helper
def _index(bodies: Bodies, index: Neighbors) -> None:
    clear(index)
    for i in range(len(bodies.identity)):
        if bodies.identity[i].present:
            here, size = bodies.position[i], radius_of(bodies, i) + half_side(bodies, i)
            insert(index, 0, here.x, here.y, size, i, bodies.identity[i].team)
    sort(index)
