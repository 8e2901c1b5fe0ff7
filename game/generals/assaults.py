"""What an attack on a castle needs, when it is hopeless, and when waiting can gain nothing more."""

import math

from ...engine.ecs import helper, seconds_since
from ..systems.picture import known_army
from ..systems.setbacks import is_held_back
from .plans import NO_SITE, GeneralColumns, enemies_at


@helper
def enemy_towers(columns: GeneralColumns, team: int) -> float:
    castle = columns.plans[team].enemy_castle
    return 0.0 if castle == NO_SITE else columns.sites[castle].towers


@helper
def enemy_blockers(columns: GeneralColumns, team: int) -> int:
    castle = columns.plans[team].enemy_castle
    return 0 if castle == NO_SITE else columns.sites[castle].blockers


@helper
def is_cut_off(columns: GeneralColumns, team: int) -> bool:
    """Whether no way leads from its castle to the enemy's, for a unit of no movement class."""
    plans = columns.plans[team]
    has_both = plans.home != NO_SITE and plans.enemy_castle != NO_SITE
    return has_both and columns.travel[plans.home, plans.enemy_castle] == math.inf


@helper
def least_force(columns: GeneralColumns, team: int) -> int:
    """The fewest units with which it sets out for the enemy castle."""
    plans, tactics = columns.plans[team], columns.tactics[team]
    if plans.all_in:
        return 1
    guards = 0 if plans.enemy_castle == NO_SITE else enemies_at(columns, plans.enemy_castle, team)
    resistance = tactics.tower_ratio * enemy_towers(columns, team) + max(guards, enemy_blockers(columns, team))
    return max(math.ceil(resistance), tactics.least_attack, 1)


@helper
def least_wave(columns: GeneralColumns, team: int) -> int:
    """The fewest that it sends after an attack. They may come too late for it, so they must match the towers alone."""
    least = 1 if columns.plans[team].all_in else columns.tactics[team].least_wave
    return max(math.ceil(enemy_towers(columns, team)), least)


@helper
def is_attack_alive(columns: GeneralColumns, team: int) -> bool:
    """Whether it has attackers out that are not too few for the towers, or for a force that has beaten them."""
    plans, tactics = columns.plans[team], columns.tactics[team]
    assault = columns.armies.squads[plans.assault]
    if assault.members == 0 or plans.all_in or plans.enemy_castle == NO_SITE:
        return assault.members > 0
    hopeless = tactics.give_up * enemy_towers(columns, team) * columns.sites[plans.enemy_castle].health
    return assault.members >= hopeless and not is_held_back(assault, columns.oppositions[plans.assault])


@helper
def count_repulses(columns: GeneralColumns, team: int) -> None:
    """An attack is repulsed if it reaches a castle with towers, and then becomes hopeless while that stands."""
    plans = columns.plans[team]
    if is_attack_alive(columns, team):
        if columns.armies.squads[plans.assault].arrived > 0 and enemy_towers(columns, team) > 0:
            plans.stormed_castle = columns.sites[plans.enemy_castle].id
    elif plans.stormed_castle != 0:
        plans.repulses += plans.enemy_castle != NO_SITE and columns.sites[plans.enemy_castle].id == plans.stormed_castle
        plans.stormed_castle = 0


@helper
def consider_all_in(columns: GeneralColumns, team: int) -> None:
    """Set `all_in`. Once the attack is under way, it holds until too few attackers are left."""
    plans, tactics, clock = columns.plans[team], columns.tactics[team], columns.armies.clock
    own, attackers = columns.armies.teams[team], columns.armies.squads[plans.assault].members
    if own.trained != plans.trained:
        plans.trained, plans.recruited = own.trained, clock.tick
    if own.gold <= max(plans.hoard, own.income * tactics.all_in_after) or own.income <= 0:
        plans.hoard, plans.hoarding_since = own.gold, clock.tick
    army, enemy = known_army(columns.picture, team, team), known_army(columns.picture, team, plans.rival)
    defense = max(enemy, enemy_blockers(columns, team))
    towers, is_strong = tactics.tower_ratio * enemy_towers(columns, team), army >= tactics.least_attack
    if attackers > 0 or not is_strong or army <= tactics.won_odds * (defense + towers):
        plans.winning_since = clock.tick
    has_stalled = seconds_since(clock, plans.recruited) >= tactics.all_in_after
    is_rich = seconds_since(clock, plans.hoarding_since) >= tactics.all_in_after
    # With gold to spare the fallen are replaced, so even odds will do. At its limit, so will a dent in the towers.
    can_spend = is_rich and army >= tactics.rich_odds * (defense + towers * (not has_stalled))
    plans.all_in = army > 0 and (
        (plans.all_in and attackers > tactics.give_up * defense)
        or (has_stalled and army > tactics.stalled_odds * (defense + towers))
        or (can_spend and (is_strong or has_stalled))
        or seconds_since(clock, plans.winning_since) >= tactics.all_in_after
    )


@helper
def consider_rush(columns: GeneralColumns, team: int) -> None:
    """Set `rushing`. Where the fallen are replaced at once, fights decide nothing, and only harm to a castle lasts.

    Two rushes that meet on a bridge can jam it. Then nobody falls, and so nobody is recruited.
    """
    plans, tactics, clock = columns.plans[team], columns.tactics[team], columns.armies.clock
    own, health = columns.armies.teams[team], 0.0
    if plans.enemy_castle != NO_SITE:
        health = columns.sites[plans.enemy_castle].health
    has_spare_gold = own.gold > own.income * tactics.all_in_after > 0
    is_harmed = health < plans.castle_left
    quiet = seconds_since(clock, max(plans.recruited, plans.rush_advanced))
    is_over = quiet >= tactics.rush_after if plans.rushing else is_harmed
    if is_over or not has_spare_gold or health == 0 or own.army > tactics.largest_rush:
        plans.deadlocked_since = clock.tick
    if is_harmed or not plans.rushing:
        plans.rush_advanced = clock.tick
    plans.castle_left = health
    plans.rushing = plans.all_in and seconds_since(clock, plans.deadlocked_since) >= tactics.rush_after
    columns.armies.squads[plans.assault].rushing = plans.rushing
