"""Landing what fired triggers do to units and buildings: damage, healing, pushes, statuses and changes of kind."""

from typing import NamedTuple, NewType

from ...engine.ecs import Array, Picked, Rows, helper, kernel, random_signed
from ...engine.space.grid import direction, grid_of, length
from ...engine.space.sliding import slide
from ..maps.path_maps import PathMaps, map_of
from .bearers import NO_STATUS, Bearers, slots_of
from .blows import CombatColumns, after_defense, note_harm
from .components import Chance, are_allied, gap, gap_to_point, radius_of
from .dead_bearers import DeadBearers
from .health import Health
from .statuses import NO_SLOT, add_stack, end_status
from .team_effects import TeamColumns, decide, pay_team
from .trigger_firing import TimesFired, TimesHeldBack
from .trigger_occasions import Firing, Firings
from .trigger_recipients import NO_ROW, Recipients, find_nearby, fits, is_dead, single_recipient
from .trigger_rows import HeldBack, take_back
from .trigger_tables import ADDS_UP, DAMAGE, FIRST_PAY, HEAL, PUSH, RADIUS, On, PaidResources, To, TriggerTables
from .variant_lookup import VariantColumns, take_known_stats
from .versus import against

_LONGEST_PUSH = 10_000.0  # pixels in one tick

Strongest = NewType("Strongest", Array)
"""For each row, one more than the strongest firing that reaches it among some that do not add up, or 0."""


class EffectColumns(NamedTuple):
    tables: TriggerTables
    bearers: Bearers
    dead: DeadBearers
    firings: Firings
    combat: CombatColumns
    field: Recipients
    strongest: Strongest
    times_fired: TimesFired
    times_held_back: TimesHeldBack


@kernel
def land_effects(columns: EffectColumns) -> None:
    """Do to its recipients what each firing does."""
    columns.field.bystanders.state.is_fresh = False
    for number in range(columns.firings.size.used):
        firing = columns.firings.rows[number]
        if columns.tables.triggers[firing.trigger].group == ADDS_UP:
            for place in range(find_recipients(columns, number)):
                _affect(columns, number, columns.field.found[place])


@kernel
def land_strongest(columns: EffectColumns) -> None:
    """Of the firings of one name that do not add up, do to each recipient what the strongest does."""
    firings, triggers, strongest = columns.firings, columns.tables.triggers, columns.strongest
    for first in range(firings.size.used):
        group = triggers[firings.rows[first].trigger].group
        if group == ADDS_UP or firings.rows[first].has_landed:
            continue
        for number in range(first, firings.size.used):
            if triggers[firings.rows[number].trigger].group == group:
                firings.rows[number].has_landed, strength = True, _strength(columns, number)
                for place in range(find_recipients(columns, number)):
                    row = columns.field.found[place]
                    if strongest[row] == 0 or strength > _strength(columns, int(strongest[row]) - 1):
                        strongest[row] = number + 1
        for row in range(len(strongest)):
            if strongest[row]:
                _affect(columns, strongest[row] - 1, row)
                strongest[row] = 0


@kernel
def land_on_teams(columns: EffectColumns, teams: TeamColumns, resources: PaidResources) -> None:
    """Pay the team of each firing's bearer, and have it win or lose."""
    for number in range(columns.firings.size.used):
        firing = columns.firings.rows[number]
        trigger = columns.tables.triggers[firing.trigger]
        if not firing.is_void:
            for place in range(trigger.pays):
                amount = columns.firings.amounts[number, FIRST_PAY + place] * share_of(columns, firing)
                pay_team(teams, firing.team, resources[trigger.first_pay + place], amount)
            decide(teams, firing.team, trigger.wins, trigger.loses)


@helper
def share_of(columns: EffectColumns, firing: Firing) -> float:
    """The amounts of a row that is tried in every tick are for a second."""
    return columns.combat.clock.dt if columns.tables.triggers[firing.trigger].on == On.TICK else 1.0


@helper
def _strength(columns: EffectColumns, number: int) -> float:
    amounts = columns.firings.amounts
    total = max(amounts[number, DAMAGE], 0.0) + max(amounts[number, HEAL], 0.0) + abs(amounts[number, PUSH])
    return total * share_of(columns, columns.firings.rows[number])


@helper
def find_recipients(columns: EffectColumns, number: int) -> int:
    """List the living ones in `found`, and return how many they are. A firing that needs one may be taken back."""
    firing, field = columns.firings.rows[number], columns.field
    trigger = columns.tables.triggers[firing.trigger]
    if firing.is_void or firing.is_left_out:
        return 0
    if trigger.to < To.FRIENDS:
        row = field.found[0] = single_recipient(field, trigger.to, firing)
        return int(row != NO_ROW and fits(field, trigger, row) and not is_dead(field, row))
    count = find_nearby(field, trigger, firing, max(columns.firings.amounts[number, RADIUS], 0.0))
    if count == 0 and trigger.needs_recipient:
        hold_back(columns, number, HeldBack.NO_RECIPIENT.value)
    return count


@helper
def hold_back(columns: EffectColumns, number: int, reason: int) -> None:
    """Take a firing back. Its row keeps its `times` and `cooldown`."""
    firing = columns.firings.rows[number]
    take_back((columns.dead.bearers.states if firing.is_gone else columns.bearers.states)[firing.state])
    firing.is_void = True
    columns.firings.size.for_python -= columns.tables.triggers[firing.trigger].needs_python
    columns.times_fired[firing.trigger] -= 1
    columns.times_held_back[firing.trigger, reason] += 1


@helper
def _affect(columns: EffectColumns, number: int, row: int) -> None:
    firing, amounts = columns.firings.rows[number], columns.firings.amounts
    trigger, bearers, bearer = columns.tables.triggers[firing.trigger], columns.bearers, columns.bearers.rows[row]
    if amounts[number, DAMAGE] > 0 and columns.combat.health[row].present:
        _damage(columns, number, row)
    bearer.harm -= max(amounts[number, HEAL], 0.0) * share_of(columns, firing)
    if trigger.cure != NO_STATUS:
        for slot in slots_of(bearers, row):
            if bearers.held[slot].stacks > 0 and bearers.held[slot].status == trigger.cure:
                end_status(bearers, row, slot)
    slot = NO_SLOT if trigger.apply == NO_STATUS else add_stack(bearers, row, trigger.apply, columns.combat.clock)
    if slot != NO_SLOT:
        held = bearers.held[slot]
        held.source_row, held.source_id = firing.source_row, firing.source_id
        held.source_kind, held.source_team = firing.source_kind, firing.source_team
    if columns.combat.bodies.identity[row].is_unit:
        bearer.becomes = trigger.become or bearer.becomes
        if amounts[number, PUSH] != 0:
            _push(columns, firing, row, amounts[number, PUSH] * share_of(columns, firing))


@helper
def _damage(columns: EffectColumns, number: int, row: int) -> None:
    firing, damage, combat = columns.firings.rows[number], columns.firings.amounts[number, DAMAGE], columns.combat
    trigger, who, clock = columns.tables.triggers[firing.trigger], combat.bodies.identity[row], combat.clock
    if trigger.is_typed:
        luck = random_signed(clock.seed + number, clock.tick, who.id, Chance.TRIGGER_DAMAGE.value)
        damage = after_defense(combat, damage * (1.0 + combat.rule.damage_spread * luck), who.rule)
        damage *= against(combat.arsenal, trigger.aim, who.rule).resist
    bearer, damage = columns.bearers.rows[row], damage * share_of(columns, firing)
    bearer.harm, bearer.blow = bearer.harm + damage, damage
    combat.health[row].attacker = firing.source_team
    if not are_allied(combat.bodies, firing.source_team, who.team):
        bearer.attacker_row, bearer.attacker_id = firing.source_row, firing.source_id
        combat.dealt[firing.source_team, firing.source_kind] += damage
        note_harm(combat, row, firing.source_row, firing.source_id, firing.source_team, firing.source_kind)


@helper
def _push(columns: EffectColumns, firing: Firing, row: int, pixels: float) -> None:
    """Away from the bearer, or for the bearer itself from the other party. A pull ends at the puller."""
    bodies, here, bearer = columns.combat.bodies, columns.combat.bodies.position[row], columns.bearers.rows[row]
    x, y, room = firing.x, firing.y, gap_to_point(bodies, row, firing.x, firing.y, 0.0)
    if not firing.is_gone:
        pusher = firing.row if row != firing.row else single_recipient(columns.field, To.OTHER.value, firing)
        if pusher == NO_ROW:
            return
        x, y, room = bodies.position[pusher].x, bodies.position[pusher].y, gap(bodies, row, pusher)
    dx, dy = direction(here.x - x, here.y - y)
    pixels = max(pixels, -max(room, 0.0))
    bearer.push_x, bearer.push_y = bearer.push_x + dx * pixels, bearer.push_y + dy * pixels


@kernel
def settle_before_blows(
    columns: EffectColumns, health: Rows[Health], maps: PathMaps, variants: VariantColumns, unknown: Picked
) -> int:
    """Add what triggers have done to this tick's blows, move the pushed, and end the statuses whose time is up.

    It lists the rows whose stats only Python can give, and returns one more than their number if Python has any work.
    """
    bearers, bodies, count, variants.changed.size.used = columns.bearers, columns.combat.bodies, 0, 0
    for i in range(len(bodies.identity)):
        one, who, here = bearers.rows[i], bodies.identity[i], bodies.position[i]
        if not who.present:
            continue
        if one.harm != 0:
            health[i].incoming, one.harm = health[i].incoming + one.harm * health[i].present, 0.0
        if one.becomes and health[i].present and health[i].incoming >= health[i].current:
            one.becomes = 0  # it dies as what it was
        if one.push_x != 0 or one.push_y != 0:
            if maps.has_ground[map_of(maps, who.kind, who.team)]:
                share = min(1.0, _LONGEST_PUSH / length(one.push_x, one.push_y))
                grid, dx, dy = (
                    grid_of(maps.grids, map_of(maps, who.kind, who.team)),
                    one.push_x * share,
                    one.push_y * share,
                )
                here.x, here.y = slide(grid, here.x, here.y, dx, dy, radius_of(bodies, i))
            one.push_x = one.push_y = 0.0
        for slot in slots_of(bearers, i):
            if bearers.held[slot].stacks > 0 and bearers.held[slot].ends <= columns.combat.clock.tick + 1:
                end_status(bearers, i, slot)
        if one.becomes or (one.has_changed and not take_known_stats(variants, i)):
            unknown[count], count = i, count + 1
    return count + 1 if count or columns.firings.size.for_python else 0


@kernel
def settle_after_blows(firings: Firings, variants: VariantColumns, unknown: Picked) -> int:
    """Damage, healing and pushes wait for the next tick, so that a chain of deaths takes a tick for each link."""
    count = variants.changed.size.used = 0
    for i in range(len(variants.identity) if firings.size.used else 0):
        one = variants.bearers.rows[i]
        if variants.identity[i].present and (one.becomes or (one.has_changed and not take_known_stats(variants, i))):
            unknown[count], count = i, count + 1
    return count + 1 if count or firings.size.for_python else 0
