"""From activations to orders. Every general, whatever its brain, goes through this one piece of code."""

import math

from ...engine.ecs import Rows, helper, kernel
from ...engine.space.grid import squared_length
from ..systems.orders import NO_SQUAD, Order, assign
from .plans import NO_SITE, GeneralColumns, has_foothold, is_secure, post, post_row
from .senses import GeneralSenses
from .squad_transfers import Call, Queue, available, call_up, send_back


@kernel
def give_orders(columns: GeneralColumns, readings: Rows[GeneralSenses], queue: Queue, team: int) -> None:
    """Move a team's units between its squads, as its general's activations ask."""
    plans, senses, squads = columns.plans[team], readings[team], columns.roster.squads
    if plans.home == NO_SITE:
        _assign_new_units(columns, team, plans.vanguard)
        return
    rally = post_row(columns, _rally_site(columns, team, senses), team)
    _assign_new_units(columns, team, rally)
    defenders, attackers = _quotas(columns, team, senses)

    _aim_defense(columns, team, senses)
    call_up(columns, queue, plans.defense, defenders - squads[plans.defense].members, Call.DEFENSE.value)
    send_back(
        columns, queue, plans.defense, squads[plans.defense].members - defenders, post_row(columns, plans.home, team)
    )

    # A state machine drops what it was doing in order to defend, but one raider must not recall its whole army. So
    # other orders stand while it defends, and for the one decision that it needs to take them up again.
    defending, plans.defending = plans.defending or defenders > 0, defenders > 0
    if not plans.graded and defending and attackers == 0 and not _wants_mine(columns, team):
        return
    assault = squads[plans.assault]
    least = columns.tactics[team].least_wave if assault.members > 0 else columns.tactics[team].least_attack
    if attackers > 0 and min(attackers - assault.members, available(columns, team, Call.ATTACK.value)) >= least:
        call_up(columns, queue, plans.assault, attackers - assault.members, Call.ATTACK.value)
    if plans.graded or attackers == 0:
        send_back(columns, queue, plans.assault, assault.members - attackers, rally)
    _raid(columns, queue, team)
    _give_up_lost_posts(columns, queue, team, rally)


@helper
def _quotas(columns: GeneralColumns, team: int, senses: GeneralSenses) -> tuple[int, int]:
    """How many units should defend the castle, and how many attack the enemy's."""
    will, tactics = columns.activations[team], columns.tactics[team]
    if columns.plans[team].graded:
        army = senses.army / max(will.defend_castle + will.attack_castle, 1.0)
        least = math.ceil(tactics.least_defense * senses.castle_attackers)
        return max(int(will.defend_castle * army + 0.5), least), int(will.attack_castle * army + 0.5)
    defenders = max(tactics.defense_ratio * senses.castle_attackers, 1.0)
    attackers = max(tactics.attack_ratio * senses.enemy_army, float(tactics.least_attack), 1.0)
    return math.ceil(will.defend_castle * defenders), math.ceil(will.attack_castle * attackers)


@helper
def _wants_mine(columns: GeneralColumns, team: int) -> bool:
    return columns.activations[team].take_mine > columns.activations[team].build_army


@helper
def _raid(columns: GeneralColumns, queue: Queue, team: int) -> None:
    """Taking a mine is all or nothing: the whole party goes, and the raid lasts until it has won, died or fled."""
    plans = columns.plans[team]
    if plans.mine == NO_SITE:
        return
    party = post(columns, plans.mine, team)
    if _wants_mine(columns, team) and not plans.raiding:
        call_up(columns, queue, post_row(columns, plans.mine, team), len(columns.roster.members), Call.RAID.value)
    over = party.members == 0 or party.retreating or is_secure(columns, plans.mine, team)
    plans.raiding = _wants_mine(columns, team) and not over and columns.sites[plans.mine].standing


@helper
def _give_up_lost_posts(columns: GeneralColumns, queue: Queue, team: int, rally: int) -> None:
    """Recall whoever is bound for a place that the general neither holds nor wants."""
    plans = columns.plans[team]
    for site in range(len(columns.sites)):
        row = post_row(columns, site, team)
        wanted = row == plans.assault or (site == plans.mine and plans.raiding) or has_foothold(columns, site, team)
        if not wanted:
            send_back(columns, queue, row, columns.roster.squads[row].members, rally)


@helper
def _rally_site(columns: GeneralColumns, team: int, senses: GeneralSenses) -> int:
    """Recruits gather at the secure site that lies best for whatever comes next."""
    plans = columns.plans[team]
    aim = plans.enemy_castle if plans.mine == NO_SITE or senses.attackers > 0 else plans.mine
    best, chosen = math.inf, plans.home
    if aim != NO_SITE and senses.castle_attackers == 0:
        for site in range(len(columns.sites)):
            effort = columns.travel[site, aim] + columns.tactics[team].home_weight * columns.travel[plans.home, site]
            if effort < best and is_secure(columns, site, team):
                best, chosen = effort, site
    return chosen


@helper
def _assign_new_units(columns: GeneralColumns, team: int, squad_row: int) -> None:
    """Give an order to new units, and to those whose opening charge is over."""
    roster = columns.roster
    for i in range(len(roster.members)):
        member = roster.members[i]
        if member.present and roster.identity[i].team == team:
            if member.squad == NO_SQUAD or 0 < roster.squads[member.squad].independent_until <= roster.clock.tick:
                assign(roster, i, squad_row)


@helper
def _aim_defense(columns: GeneralColumns, team: int, senses: GeneralSenses) -> None:
    """Defenders first come home, and then go for the attacker that is nearest to the castle."""
    plans, bodies = columns.plans[team], columns.bodies
    defense, guard = columns.roster.squads[plans.defense], post(columns, plans.home, team)
    defense.field, defense.x, defense.y = guard.field, guard.x, guard.y
    defense.radius, defense.clearance = guard.radius, guard.clearance
    defense.order, defense.target_id = Order.DEFEND_CASTLE.value, 0
    if senses.castle_attackers > 0 and defense.arrived > 0:
        nearest = math.inf
        for i in range(len(bodies.identity)):
            squared = squared_length(bodies.position[i].x - guard.x, bodies.position[i].y - guard.y)
            if bodies.identity[i].is_unit and bodies.identity[i].team != team and squared < nearest:
                nearest, defense.order = squared, Order.ATTACK_ENEMY.value
                defense.target_row, defense.target_id = i, bodies.identity[i].id
