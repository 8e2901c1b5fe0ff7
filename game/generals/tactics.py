"""From activations to orders. Every general, whatever its brain, goes through this one piece of code."""

import math

from ...engine.ecs import Rows, helper, kernel
from ..systems.orders import NO_SQUAD, assign
from ..systems.setbacks import is_held_back
from .allies import help_ally
from .assaults import enemy_blockers, is_attack_alive, is_cut_off, least_force, least_wave
from .defense import aim_defense
from .plans import NO_SITE, GeneralColumns, has_foothold, is_allys, is_secure, site_squad, site_squad_row
from .senses import GeneralSenses
from .squad_transfers import Purpose, Queue, attack_purpose, available, move_in, move_out


@kernel
def give_orders(columns: GeneralColumns, all_senses: Rows[GeneralSenses], queue: Queue, team: int) -> None:
    """Move a team's units between its squads, as its general's activations ask."""
    plans, senses, squads = columns.plans[team], all_senses[team], columns.armies.squads
    if plans.home == NO_SITE:
        _assign_new_units(columns, team, plans.advance)
        return
    rally = site_squad_row(columns, _rally_site(columns, team, senses), team)
    _assign_new_units(columns, team, rally)
    defenders, attackers = _quotas(columns, team, senses)

    aim_defense(columns, team, senses, defenders)
    move_in(columns, queue, plans.defense, defenders - squads[plans.defense].members, Purpose.DEFENSE.value)
    guard = site_squad_row(columns, plans.home, team)
    move_out(columns, queue, plans.defense, squads[plans.defense].members - defenders, guard)
    help_ally(columns, queue, team)

    # A state machine drops what it was doing in order to defend, but one raider must not recall its whole army. So
    # other orders stand while it defends, and for the one decision that it needs to take them up again.
    defending, plans.defending = plans.defending or defenders > 0, defenders > 0
    if not plans.graded and defending and attackers == 0 and not _wants_mine(columns, team):
        return
    _attack(columns, queue, team, attackers, rally)
    _raid(columns, queue, team)
    _recall_from_lost_sites(columns, queue, team, rally)


@helper
def _quotas(columns: GeneralColumns, team: int, senses: GeneralSenses) -> tuple[int, int]:
    """How many units should defend the castle, and how many attack the enemy's."""
    wanted, tactics = columns.activations[team], columns.tactics[team]
    if columns.plans[team].graded:
        army = senses.army / max(wanted.defend_castle + wanted.attack_castle, 1.0)
        least = math.ceil(tactics.least_defense * senses.castle_attackers)
        defenders, attackers = (
            max(int(wanted.defend_castle * army + 0.5), least),
            int(wanted.attack_castle * army + 0.5),
        )
    else:
        enemy = max(senses.enemy_army, enemy_blockers(columns, team)) + senses.enemy_towers
        force = max(tactics.attack_ratio * enemy, least_force(columns, team))
        if senses.all_in or is_cut_off(columns, team):  # from a bank, only some of them can strike
            force = max(force, senses.army)
        defenders = math.ceil(wanted.defend_castle * max(tactics.defense_ratio * senses.castle_attackers, 1.0))
        attackers = math.ceil(wanted.attack_castle * force)
    if defenders > 0 and columns.sites[columns.plans[team].home].is_shelled:  # or too few would go out
        defenders = max(defenders, math.ceil(tactics.sally_odds * senses.castle_attackers))
    return defenders, attackers if senses.attack_ready else 0


@helper
def _attack(columns: GeneralColumns, queue: Queue, team: int, attackers: int, rally: int) -> None:
    """Bring the attack to its quota, by a force or a wave that is large enough, or else call units back from it."""
    plans, purpose = columns.plans[team], attack_purpose(columns, team)
    members = columns.armies.squads[plans.assault].members
    least = least_wave(columns, team) if is_attack_alive(columns, team) else least_force(columns, team) - members
    if attackers > 0 and min(attackers - members, available(columns, team, purpose)) >= least:
        move_in(columns, queue, plans.assault, attackers - members, purpose)
    if plans.graded or attackers == 0:
        move_out(columns, queue, plans.assault, members - attackers, rally)


@helper
def _wants_mine(columns: GeneralColumns, team: int) -> bool:
    return columns.activations[team].take_mine > columns.activations[team].build_army


@helper
def _raid(columns: GeneralColumns, queue: Queue, team: int) -> None:
    """Taking a mine is all or nothing: the whole party goes, and the raid lasts until it has won, died or given up."""
    plans = columns.plans[team]
    if plans.mine == NO_SITE:
        return
    party, row = site_squad(columns, plans.mine, team), site_squad_row(columns, plans.mine, team)
    if _wants_mine(columns, team) and not plans.raiding:
        move_in(columns, queue, row, len(columns.armies.members), Purpose.RAID.value)
    over = party.members == 0 or party.retreating or is_secure(columns, plans.mine, team)
    over = over or is_allys(columns, plans.mine, team) or is_held_back(party, columns.oppositions[row])
    plans.raiding = _wants_mine(columns, team) and not over and columns.sites[plans.mine].standing


@helper
def _recall_from_lost_sites(columns: GeneralColumns, queue: Queue, team: int, rally: int) -> None:
    """Recall the units that were sent to a site that the general neither holds nor wants."""
    plans = columns.plans[team]
    for site in range(len(columns.sites)):
        row = site_squad_row(columns, site, team)
        wanted = row == plans.assault or (site == plans.mine and plans.raiding) or has_foothold(columns, site, team)
        if not wanted and site != plans.helped_castle:
            move_out(columns, queue, row, columns.armies.squads[row].members, rally)


@helper
def _rally_site(columns: GeneralColumns, team: int, senses: GeneralSenses) -> int:
    """Where new units gather: the secure site nearest to the next target and to home, with no tower on the way."""
    plans = columns.plans[team]
    target = plans.enemy_castle if plans.mine == NO_SITE or senses.attackers > 0 else plans.mine
    best, chosen = math.inf, plans.home
    if target != NO_SITE and senses.castle_attackers == 0:
        for site in range(len(columns.sites)):
            effort = columns.travel[site, target] + columns.tactics[team].home_weight * columns.travel[plans.home, site]
            if effort < best and is_secure(columns, site, team) and columns.sites[site].towers == 0:
                best, chosen = effort, site
    return chosen


@helper
def _assign_new_units(columns: GeneralColumns, team: int, squad_row: int) -> None:
    """Give an order to new units, and to those whose opening charge is over."""
    armies = columns.armies
    for i in range(len(armies.members)):
        member = armies.members[i]
        if member.present and armies.identity[i].team == team:
            if member.squad == NO_SQUAD or 0 < armies.squads[member.squad].independent_until <= armies.clock.tick:
                assign(armies, i, squad_row)
