"""Landing what fired triggers do to units and buildings: damage, healing, pushes, statuses and changes of kind."""

import math
from typing import NamedTuple

from ...engine.ecs import Picked, Rows, helper, kernel, random_signed, ticks_in
from ...engine.space.grid import direction, grid_of, length
from ...engine.space.neighbors import bands, span
from ...engine.space.sliding import slide
from ..maps.path_maps import PathMaps
from .bearers import FOREVER, NO_STATUS, Bearers, HeldStatus, slot_for, slots_of
from .blows import CombatColumns, after_defense
from .components import Chance, gap, radius_of
from .health import Health
from .trigger_firing import Firing, Firings
from .trigger_recipients import NO_ROW, Recipients, distance_to, fits, is_dead, single_recipient
from .trigger_tables import DAMAGE, HEAL, PUSH, To, TriggerTables
from .versus import against

_LONGEST_PUSH = 10_000.0  # pixels in one tick


class EffectColumns(NamedTuple):
    tables: TriggerTables
    bearers: Bearers
    firings: Firings
    combat: CombatColumns
    field: Recipients


@kernel
def land_effects(columns: EffectColumns) -> None:
    """Do to its recipients what each firing does."""
    for number in range(columns.firings.size.used):
        firing = columns.firings.rows[number]
        trigger = columns.tables.triggers[firing.trigger]
        if trigger.to >= To.FRIENDS:
            _affect_nearby(columns, number)
            continue
        row = single_recipient(columns.field, trigger.to, firing.row, firing.other_row, firing.other_id)
        if row != NO_ROW and fits(columns.field, trigger, row) and not is_dead(columns.field, row):
            _affect(columns, number, row)


@helper
def _affect_nearby(columns: EffectColumns, number: int) -> None:
    """With `most`, each pass finds the nearest beyond the last one found. Without it, one pass affects all."""
    firing, field, index = columns.firings.rows[number], columns.field, columns.field.bystanders
    trigger, here = columns.tables.triggers[firing.trigger], field.bodies.position[firing.row]
    reach, last = trigger.radius + index.contents.widest, (-math.inf, NO_ROW)
    for _ in range(max(trigger.most, 1)):
        nearest = math.inf, NO_ROW
        for band in bands(index, here.y - reach, here.y + reach):
            first, end = span(index, 0, band, here.x - reach, here.x + reach)
            for slot in range(first, end):
                place = distance_to(field, trigger, firing.row, index.points[slot]), int(index.points[slot].row)
                if place[0] <= trigger.radius and not trigger.most:
                    _affect(columns, number, place[1])
                elif place[0] <= trigger.radius and last < place < nearest:
                    nearest = place
        if nearest[1] == NO_ROW:
            return
        _affect(columns, number, nearest[1])
        last = nearest


@helper
def _affect(columns: EffectColumns, number: int, row: int) -> None:
    firing, amounts, bodies = columns.firings.rows[number], columns.firings.amounts, columns.combat.bodies
    trigger, bearers, bearer = columns.tables.triggers[firing.trigger], columns.bearers, columns.bearers.rows[row]
    if amounts[number, DAMAGE] > 0 and columns.combat.health[row].present:
        _damage(columns, number, row)
    bearer.harm -= max(amounts[number, HEAL], 0.0)
    if trigger.cure != NO_STATUS:
        for slot in slots_of(bearers, row):
            if bearers.held[slot].stacks > 0 and bearers.held[slot].status == trigger.cure:
                _end(columns.tables, bearers, row, bearers.held[slot])
    if trigger.apply != NO_STATUS:
        _apply(columns, firing, row, trigger.apply)
    if bodies.identity[row].is_unit:
        bearer.becomes = trigger.become or bearer.becomes
        other = single_recipient(columns.field, To.OTHER.value, row, firing.other_row, firing.other_id)
        pusher = firing.row if row != firing.row else other
        if amounts[number, PUSH] != 0 and pusher != NO_ROW:
            here, there = bodies.position[row], bodies.position[pusher]
            dx, dy = direction(here.x - there.x, here.y - there.y)
            pixels = max(amounts[number, PUSH], -max(gap(bodies, row, pusher), 0.0))  # a pull ends at the puller
            bearer.push_x, bearer.push_y = bearer.push_x + dx * pixels, bearer.push_y + dy * pixels


@helper
def _damage(columns: EffectColumns, number: int, row: int) -> None:
    firing, damage, combat = columns.firings.rows[number], columns.firings.amounts[number, DAMAGE], columns.combat
    trigger, who, clock = columns.tables.triggers[firing.trigger], combat.bodies.identity[row], combat.clock
    if trigger.is_typed:
        luck = random_signed(clock.seed + number, clock.tick, who.id, Chance.TRIGGER_DAMAGE.value)
        damage = after_defense(combat, damage * (1.0 + combat.rule.damage_spread * luck), who.rule)
        damage *= against(combat.arsenal, trigger.aim, who.rule).resist
    bearer = columns.bearers.rows[row]
    bearer.harm, bearer.blow = bearer.harm + damage, damage
    combat.health[row].attacker = firing.source_team
    if firing.source_team != who.team:
        bearer.attacker_row, bearer.attacker_id = firing.source_row, firing.source_id
        combat.dealt[firing.source_team, firing.source_kind] += damage


@helper
def _apply(columns: EffectColumns, firing: Firing, row: int, status: int) -> None:
    bearers, clock, rule = columns.bearers, columns.combat.clock, columns.tables.statuses[status]
    slot = slot_for(bearers, row, status, clock)
    if slot != NO_STATUS:
        held = bearers.held[slot]
        stacks = min(held.stacks + 1, rule.stacks)
        bearers.rows[row].has_changed |= rule.changes_stats and stacks != held.stacks
        held.stacks, held.ends = stacks, clock.tick + 1 + ticks_in(clock, rule.seconds) if rule.seconds else FOREVER
        held.source_row, held.source_id = firing.source_row, firing.source_id
        held.source_kind, held.source_team = firing.source_kind, firing.source_team


@helper
def _end(tables: TriggerTables, bearers: Bearers, row: int, held: HeldStatus) -> None:
    held.stacks = 0
    bearers.rows[row].held -= 1
    bearers.rows[row].has_changed |= tables.statuses[held.status].changes_stats


@kernel
def settle_before_blows(columns: EffectColumns, health: Rows[Health], maps: PathMaps, changed: Picked) -> int:
    """Add what triggers have done to this tick's blows, move the pushed, and end the statuses whose time is up."""
    bearers, bodies = columns.bearers, columns.combat.bodies
    for i in range(len(bodies.identity)):
        one, who, here = bearers.rows[i], bodies.identity[i], bodies.position[i]
        if not who.present:
            continue
        if one.harm != 0:
            health[i].incoming, one.harm = health[i].incoming + one.harm * health[i].present, 0.0
        if one.push_x != 0 or one.push_y != 0:
            if maps.has_ground[maps.of_kind[who.kind]]:
                share = min(1.0, _LONGEST_PUSH / length(one.push_x, one.push_y))
                grid, dx, dy = grid_of(maps.grids, maps.of_kind[who.kind]), one.push_x * share, one.push_y * share
                here.x, here.y = slide(grid, here.x, here.y, dx, dy, radius_of(bodies, i))
            one.push_x = one.push_y = 0.0
        for slot in slots_of(bearers, i):
            if bearers.held[slot].stacks > 0 and bearers.held[slot].ends <= columns.combat.clock.tick + 1:
                _end(columns.tables, bearers, i, bearers.held[slot])
    return _list_changed(columns, changed)


@kernel
def settle_after_blows(columns: EffectColumns, changed: Picked) -> int:
    """Damage, healing and pushes wait for the next tick, so that a chain of deaths takes a tick for each link."""
    return _list_changed(columns, changed) if columns.firings.size.used else 0


@helper
def _list_changed(columns: EffectColumns, changed: Picked) -> int:
    """List the rows that need other stats. The result is one more than their number, or 0 if Python has no work."""
    count = 0
    for i in range(len(columns.combat.bodies.identity)):
        one = columns.bearers.rows[i]
        if (one.has_changed or one.becomes) and columns.combat.bodies.identity[i].present:
            changed[count], count = i, count + 1
    return count + 1 if count or columns.firings.size.for_python else 0
