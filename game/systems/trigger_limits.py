"""Holding back the firings for which there is not enough: of time to search, of room for units, or of a resource."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, helper, kernel
from .area_limit import NARROW, crowding, foresee, is_left_out, spanned
from .treasury import Treasury, stock_of
from .trigger_effects import EffectColumns, find_recipients, hold_back, share_of
from .trigger_occasions import Firings
from .trigger_recipients import search_cost
from .trigger_rows import HeldBack
from .trigger_tables import COUNT, FIRST_PAY, RADIUS, CheckedPays, PaidResources, To, TriggerTables

COUNT_ROOM = -2
"""What a kernel returns to have `ArmyRoom` and `KindRoom` filled."""

ArmyRoom = NewType("ArmyRoom", Array)
KindRoom = NewType("KindRoom", Array)
"""These two are `army_room` and `kind_room`, less what firings have been granted."""
TakenStocks = NewType("TakenStocks", Array)
"""[team, resource]: what the firings that have been granted will take."""


class GrantColumns(NamedTuple):
    army_room: ArmyRoom
    kind_room: KindRoom
    taken: TakenStocks
    treasury: Treasury
    resources: PaidResources
    checked: CheckedPays


@kernel
def ration_areas(columns: EffectColumns) -> None:
    """Add up all the radii before any is searched, so that the limits on areas fall on every firing alike."""
    firings, index, limit, wide, narrow = columns.firings, columns.field.units, columns.field.limit, 0.0, 0.0
    for number in range(firings.size.used):
        firing, radius = firings.rows[number], max(firings.amounts[number, RADIUS], 0.0)
        trigger = columns.tables.triggers[firing.trigger]
        if trigger.to >= To.FRIENDS:
            narrow += search_cost(trigger) * crowding(index, firing.x, firing.y, radius)
            if radius > NARROW:
                wide += search_cost(trigger) * spanned(index, firing.x, firing.y, radius, 0)
    if wide > 0:
        foresee(limit, index, wide)
    for number in range(firings.size.used if narrow > 0 else 0):
        firing = firings.rows[number]
        trigger = columns.tables.triggers[firing.trigger]
        if trigger.to >= To.FRIENDS and is_left_out(limit, index, narrow, number):
            firing.is_left_out = True
            if trigger.needs_recipient:
                hold_back(columns, number, HeldBack.CROWDED.value)


@kernel
def ask_for_room(firings: Firings, tables: TriggerTables) -> int:
    """Have the armies counted, if some firing needs room in one."""
    for number in range(firings.size.used):
        if tables.triggers[firings.rows[number].trigger].needs_room:
            return COUNT_ROOM
    return 0


@kernel
def grant_firings(columns: EffectColumns, grants: GrantColumns) -> None:
    """Share out each team's room and resources, first come first served. Teams do not compete for either."""
    columns.field.bystanders.state.is_fresh = False
    for team in range(len(grants.taken)):
        for resource in range(grants.taken.shape[1]):
            grants.taken[team, resource] = 0.0
    for number in range(columns.firings.size.used):
        firing = columns.firings.rows[number]
        trigger = columns.tables.triggers[firing.trigger]
        if not (trigger.needs_room or trigger.pays):
            continue
        found = find_recipients(columns, number) if trigger.needs_recipient or trigger.become else 0
        if firing.is_void:
            continue
        is_spent = gains = False
        for place in range(trigger.pays):
            resource, price = grants.resources[trigger.first_pay + place], _price(columns, number, place)
            taken, gains = grants.taken[firing.team, resource], gains or price < 0
            if grants.checked[trigger.first_pay + place] and price > 0 and taken > 0:
                is_spent |= stock_of(grants.treasury, firing.team, resource) - taken < price
        if is_spent:
            hold_back(columns, number, HeldBack.SPENT.value)
        elif trigger.needs_room and not _take_room(columns, grants, number, found) and trigger.only_makes and not gains:
            hold_back(columns, number, HeldBack.NO_ROOM.value)
        for place in range(0 if firing.is_void else trigger.pays):
            resource = grants.resources[trigger.first_pay + place]
            grants.taken[firing.team, resource] += max(_price(columns, number, place), 0.0)


@helper
def _price(columns: EffectColumns, number: int, place: int) -> float:
    return -columns.firings.amounts[number, FIRST_PAY + place] * share_of(columns, columns.firings.rows[number])


@helper
def _take_room(columns: EffectColumns, grants: GrantColumns, number: int, found: int) -> bool:
    """Cut a firing's `count` down to the room that is left. It is False if it wanted some room, and got none."""
    firing, amounts = columns.firings.rows[number], columns.firings.amounts
    trigger, wanted, granted = columns.tables.triggers[firing.trigger], 0, 0
    if trigger.spawn:
        wanted = max(int(amounts[number, COUNT]), 0)
        granted = min(wanted, grants.army_room[firing.team], grants.kind_room[firing.team, trigger.spawn - 1])
        grants.army_room[firing.team] -= granted
        grants.kind_room[firing.team, trigger.spawn - 1] -= granted
        amounts[number, COUNT] = granted
    for place in range(found if trigger.become else 0):
        who = columns.field.bodies.identity[columns.field.found[place]]
        wanted += who.is_unit
        if who.is_unit and grants.kind_room[who.team, trigger.become - 1] > 0:
            grants.kind_room[who.team, trigger.become - 1] -= 1
            granted += 1
    return granted > 0 or wanted == 0
