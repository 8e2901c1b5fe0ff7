"""Whatever is hurt remembers its attacker for a while, and so do its squad mates nearby, whether they see it or not."""

from typing import NamedTuple

from pydantic import Field

from ...engine.ecs import Clock, Record, Rows, System, World, blank, helper, kernel, ticks_in
from ...engine.rules import Rule
from ...engine.space.grid import squared_length
from ...engine.space.neighbors import bands, span
from ..model.quantities import Distance, Interval
from ..model.rules import CadenceRule, GameRules
from .approach import ChaseRule
from .charges import ChargeColumns, can_outrun_fire, is_hopeless, joined_by, no_charge
from .components import Bodies, are_hostile, exists, gap, gap_to_point, half_side, radius_of
from .health import Harm
from .navigation import Mode, Route
from .orders import NO_SQUAD, Member, Squad
from .plugin import Plugin
from .side_records import fit_records
from .sight import Sight, SightRule
from .versus import NO_WEAPON, Arsenal

plugin = Plugin()


@plugin.settings("provocation")
class ProvocationRule(Rule):
    """How units answer an enemy that hurts them."""

    memory: Interval = Field(description="Seconds for which a unit stays `provoked`.")
    call: Distance = Field(description="Pixels within which the squad mates of a unit that is hurt are provoked too.")
    margin: Distance = Field(
        description="Pixels beyond an attacker's reach at which a unit takes cover. One that moves this far has left."
    )


class Provocation(Record):
    """One for each row of entities. It holds only while `Sight.is_threatened`."""

    by_row: int  # the row of the enemy that last hurt it or a squad mate
    by_id: int
    until: int  # the tick at which it is no longer provoked
    x: float  # where that enemy struck from
    y: float
    reach: float  # pixels from there to its own edge at which it is safe


class SquadAlarm(Record):
    """One for each squad."""

    is_raised: bool
    victim: int  # the row of a member that has been hurt since the last look
    outmatched_by: int  # the id of its attacker, if a charge on that would be hopeless, or else 0


class Provoked(NamedTuple):
    provocations: Rows[Provocation]
    sights: Rows[Sight]
    sight_rules: Rows[SightRule]
    harms: Rows[Harm]
    members: Rows[Member]
    routes: Rows[Route]
    bodies: Bodies
    arsenal: Arsenal
    rule: ProvocationRule
    clock: Clock


@plugin.unit_action
def take_cover(units: Provoked, chase: ChaseRule, unit: int) -> None:
    """Walk out of the reach of the enemy that provoked it, and wait there."""
    sight, provocation, route = units.sights[unit], units.provocations[unit], units.routes[unit]
    if sight.is_threatened and gap_to_point(units.bodies, unit, provocation.x, provocation.y, 0.0) < provocation.reach:
        route.mode, route.x, route.y = Mode.AWAY.value, provocation.x, provocation.y
    if sight.baffled_until > units.clock.tick:  # or it would come out again for an enemy that it has no way to
        sight.baffled_until = units.clock.tick + ticks_in(units.clock, chase.retry)


@kernel
def provoke(
    units: Provoked, charges: ChargeColumns, squads: Rows[Squad], alarms: Rows[SquadAlarm], cadence: CadenceRule
) -> bool:
    """Just before units look, tell them of the harm done since they last did. True asks for more alarms."""
    if len(alarms) < len(squads):
        return True
    last_look, is_any_raised = units.clock.tick - ticks_in(units.clock, cadence.sight), False
    for i in range(len(units.sights)):
        harm, squad = units.harms[i], units.members[i].squad
        if harm.tick >= last_look and units.sights[i].present and _is_enemy(units, i, harm.by_row, harm.by_id):
            _remember(units, i, harm)
            if squad != NO_SQUAD:
                alarms[squad].is_raised, alarms[squad].victim, is_any_raised = True, i, True
        elif units.sights[i].is_threatened:
            _calm_down(units, i)
    for squad in range(len(alarms) if is_any_raised else 0):
        if alarms[squad].is_raised:
            victim = alarms[squad].victim
            alarms[squad].outmatched_by = units.provocations[victim].by_id * _is_outmatched(units, charges, victim)
    for i in range(len(units.sights) if is_any_raised else 0):
        alarm, sight = alarms[units.members[i].squad], units.sights[i]
        if alarm.is_raised and sight.present and (not sight.is_provoked or sight.outmatched_by != alarm.outmatched_by):
            here, there = units.bodies.position[i], units.bodies.position[alarm.victim]
            if squared_length(there.x - here.x, there.y - here.y) <= units.rule.call * units.rule.call:
                units.provocations[i] = units.provocations[alarm.victim]
                sight.is_provoked, sight.is_threatened, sight.outmatched_by = True, True, alarm.outmatched_by
    for squad in range(len(alarms) if is_any_raised else 0):
        alarms[squad].is_raised = False
    return False


@helper
def _is_outmatched(units: Provoked, charges: ChargeColumns, victim: int) -> bool:
    """Whether a unit and the squad mates within its call would all die before its attacker, and could leave instead."""
    enemy, here, call = units.provocations[victim].by_row, units.bodies.position[victim], units.rule.call
    if not can_outrun_fire(charges, victim, enemy):
        return False
    index, charge = charges.combat.unit_index, no_charge()
    for band in bands(index, here.y - call, here.y + call):
        first, end = span(index, 0, band, here.x - call, here.x + call)
        for slot in range(first, end):
            point = index.points[slot]
            is_mate = units.members[point.row].squad == units.members[victim].squad
            if is_mate and squared_length(point.x - here.x, point.y - here.y) <= call * call:
                charge = joined_by(charges, charge, int(point.row), enemy)
                if not is_hopeless(charges, charge, enemy):
                    return False
    return True


@helper
def _is_enemy(units: Provoked, i: int, row: int, body_id: int) -> bool:
    return exists(units.bodies, row, body_id) and are_hostile(units.bodies, units.bodies.identity[i].team, row)


@helper
def _remember(units: Provoked, i: int, harm: Harm) -> None:
    provocation, sight, bodies, enemy = units.provocations[i], units.sights[i], units.bodies, harm.by_row
    provocation.by_row, provocation.by_id, provocation.x, provocation.y = enemy, harm.by_id, harm.x, harm.y
    provocation.until = units.clock.tick + ticks_in(units.clock, units.rule.memory)
    sight.is_provoked, sight.is_threatened, sight.outmatched_by = True, True, 0
    # A trigger may reach farther than any of its bearer's weapons.
    reach, weapon = min(gap(bodies, i, enemy), units.sight_rules[sight.rule].sight or 0.0), bodies.identity[enemy].rule
    while weapon != NO_WEAPON:
        reach = max(reach, units.arsenal.rules[weapon].range + units.arsenal.rules[weapon].splash)
        weapon = units.arsenal.info[weapon].next_weapon
    provocation.reach = reach + radius_of(bodies, enemy) + half_side(bodies, enemy) + units.rule.margin


@helper
def _calm_down(units: Provoked, i: int) -> None:
    """One that walks on in place of answering forgets at once, or it would go back for its attacker after a retreat."""
    provocation, sight, route, margin = units.provocations[i], units.sights[i], units.routes[i], units.rule.margin
    walks_on = (route.mode == Mode.FOLLOW or route.mode == Mode.TRIP) and not units.members[i].fighting
    if walks_on or not _is_enemy(units, i, provocation.by_row, provocation.by_id):
        sight.is_provoked = sight.is_threatened = False
    elif units.clock.tick >= provocation.until:
        there, sight.is_provoked = units.bodies.position[provocation.by_row], False
        sight.is_threatened = squared_length(there.x - provocation.x, there.y - provocation.y) <= margin * margin


@plugin.processor()
class Provoke(System):
    kernels = (provoke,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(SquadAlarm, blank(SquadAlarm, 0))

    def adopt_rules(self, rules: GameRules) -> None:
        self.interval = self.world.ticks_in(rules.rules.cadence.sight)

    def make_room(self, capacity: int) -> None:
        fit_records(self.world, Provocation, capacity)

    def run_python(self, count: int) -> None:
        self.world.provide(SquadAlarm, blank(SquadAlarm, len(self.world[Squad])))
        self.world.call(provoke)
