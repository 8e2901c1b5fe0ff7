"""Under fog, every general keeps one unit going round the castles and mines that it has not seen lately."""

import math

from ...engine.ecs import Rows, System, helper, kernel, seconds_since
from ...engine.space.grid import squared_length
from ..model.lineup import Lineup
from ..model.rules import GameRules
from ..systems.movement import MotionRule
from ..systems.orders import NO_SQUAD, Order, Squad
from ..systems.picture import NOT_KNOWN, memory_of
from ..systems.plugin import Plugin
from ..systems.squads import form_squads
from .plans import NO_SITE, GeneralColumns, Plans, site_squad
from .senses import GeneralSenses
from .squad_transfers import Purpose, is_free, take

plugin = Plugin()

_NO_UNIT = -1
_FOREVER = 2**62


@kernel
def lead_scouts(columns: GeneralColumns, all_senses: Rows[GeneralSenses], motion: Rows[MotionRule]) -> None:
    """Send each team's scout on to the next site, hand it back when none is left, and replace it in time."""
    armies = columns.armies
    for team in range(1, len(columns.plans)):
        plans, tactics = columns.plans[team], columns.tactics[team]
        if plans.home == NO_SITE or not armies.teams[team].alive:
            continue
        scout = armies.squads[plans.scouts].leader
        if armies.members[scout].present and armies.members[scout].squad == plans.scouts:
            plans.scouted = armies.clock.tick
            _send_on(columns, team, scout)
        elif all_senses[team].army >= tactics.scouting_army:
            if seconds_since(armies.clock, plans.scouted) >= tactics.scouting_pause:
                _pick_scout(columns, motion, team)


@helper
def _pick_scout(columns: GeneralColumns, motion: Rows[MotionRule], team: int) -> None:
    """The fastest of the units that are free to attack."""
    members, scout, fastest = columns.armies.members, _NO_UNIT, 0.0
    for i in range(len(members)):
        if is_free(columns, members[i], team, Purpose.ATTACK.value) and motion[members[i].rule].speed > fastest:
            scout, fastest = i, motion[members[i].rule].speed
    if scout != _NO_UNIT and _next_site(columns, team, scout) != NO_SITE:
        take(columns, scout, columns.plans[team].scouts)
        columns.armies.squads[columns.plans[team].scouts].leader = scout
        _send_on(columns, team, scout)


@helper
def _send_on(columns: GeneralColumns, team: int, scout: int) -> None:
    squad, site = columns.armies.squads[columns.plans[team].scouts], _next_site(columns, team, scout)
    squad.independent_until = 1 if site == NO_SITE else _FOREVER
    columns.armies.members[scout].fought = True  # or its walk would count as wasted
    if site != NO_SITE:
        there = site_squad(columns, site, team)
        squad.field, squad.x, squad.y, squad.clearance = there.field, there.x, there.y, there.clearance
        squad.radius = there.clearance


@helper
def _next_site(columns: GeneralColumns, team: int, scout: int) -> int:
    """The nearest that it can reach of those that have been out of sight for `scouting_age`."""
    picture, here, least, nearest = columns.picture, columns.bodies.position[scout], math.inf, NO_SITE
    for number in range(len(columns.sites)):
        site, known = columns.sites[number], memory_of(picture, team, columns.sites[number].id)
        if known == NOT_KNOWN or columns.travel[columns.plans[team].home, number] == math.inf:
            continue
        memory, squared = picture.memories[known], squared_length(site.x - here.x, site.y - here.y)
        is_stale = seconds_since(columns.armies.clock, memory.seen) >= columns.tactics[team].scouting_age
        if is_stale and not memory.is_in_view and squared < least:
            least, nearest = squared, number
    return nearest


@plugin.processor()
class Scout(System):
    kernels = (lead_scouts,)

    def adopt_rules(self, rules: GameRules) -> None:
        world = self.world
        self.interval = world.ticks_in(rules.rules.cadence.squads)
        for team in range(1, world.get(Lineup).teams + 1):
            plans = world[Plans][team]
            if rules.rules.fog and plans["scouts"] == NO_SQUAD:
                home = world[Squad]["home_field"][plans["advance"]]
                (plans["scouts"],) = form_squads(world, team=team, order=Order.MOVE, home_field=home)
            elif not rules.rules.fog and plans["scouts"] != NO_SQUAD:
                world[Squad]["independent_until"][plans["scouts"]] = 1

    def is_needed(self) -> bool:
        return self.world.get(GameRules).rules.fog
