"""What a general senses. Every kind of brain reads these same named numbers, which under fog are its beliefs."""

import math
from typing import Annotated, TypeAlias

from ...engine.ai.senses import WholeNumber, ZeroOrMore, ZeroOrOne, ZeroToOne
from ...engine.ecs import Record, Rows, helper, kernel
from ...engine.rules.logic import SenseRange
from ...engine.space.grid import length
from ..systems.components import NOBODY, are_allied
from ..systems.picture import (
    as_it_is,
    is_foggy,
    is_hostile_soldier,
    known_army,
    known_income,
    sighting,
    sightings,
    unseen_soldiers,
)
from ..systems.projectiles import Flight
from ..systems.vision import sees_point
from .allies import allied_army, allied_attackers
from .assaults import consider_all_in, consider_rush, count_repulses, enemy_towers, is_attack_alive, least_force
from .dangers import DangerColumns
from .plans import NO_SITE, GeneralColumns, enemies_at, has_foothold, is_rivals, site_squad, site_squad_row
from .squad_transfers import attack_purpose, available
from .targets import pick_targets, resistance_at, survey_from_memory

Advantage: TypeAlias = Annotated[float, SenseRange(-1)]


class GeneralSenses(Record):
    time: Annotated[ZeroOrMore, "Seconds since the match began."]
    state_time: Annotated[ZeroOrMore, "Seconds since it last changed its mind."]
    gold: Annotated[float, "Its gold."]  # a plug-in may run it into debt
    income: Annotated[ZeroOrMore, "Its gold a second."]
    enemy_income: Annotated[
        ZeroOrMore, "The enemy's gold a second. The enemy is the rival that it has chosen to attack."
    ]
    army: Annotated[WholeNumber, "Its units. Here and in the other senses, workers do not count."]
    enemy_army: Annotated[WholeNumber, "The enemy's units."]
    army_advantage: Annotated[Advantage, "(army - enemy_army) / enemy_army, dividing by at least 1."]
    enemy_arrows: Annotated[WholeNumber, "Hostile projectiles in the air."]
    castle_health: Annotated[ZeroToOne, "Its castle's share of full health."]
    enemy_castle_health: Annotated[ZeroToOne, "The enemy castle's share of full health."]
    castle_attackers: Annotated[
        WholeNumber, "Hostile units in its castle's alarm radius or hurting it from beyond, but no neutrals at rest."
    ]
    castle_danger: Annotated[ZeroOrMore, "castle_attackers / army, dividing by at least 1."]
    attackers: Annotated[WholeNumber, "Its units that are on their way to the enemy castle, or there."]
    attack_ready: Annotated[
        ZeroOrOne, "1 while its attack has a chance, or it has the free units that a new one needs."
    ]
    mines: Annotated[WholeNumber, "Mines that pay it."]
    enemy_mines: Annotated[WholeNumber, "Mines that pay any rival."]
    free_mines: Annotated[WholeNumber, "Mines that pay nobody."]
    mine_chosen: Annotated[ZeroOrOne, "1 if there is a mine left to take that it can reach."]
    party: Annotated[WholeNumber, "Its units that are gathered for the chosen mine, or sent there."]
    party_marching: Annotated[ZeroOrOne, "1 while a party is out for that mine and has not arrived, died or fled."]
    party_at_mine: Annotated[WholeNumber, "Units of the party that have reached that mine."]
    defenders: Annotated[
        WholeNumber, "Hostile units within that mine's radius, with the towers and any force in the way."
    ]
    mine_attack_advantage: Annotated[Advantage, "(party - defenders) / defenders, dividing by at least 1."]
    mine_hold_advantage: Annotated[Advantage, "(party_at_mine - defenders) / defenders, dividing by at least 1."]
    mine_distance: Annotated[ZeroOrMore, "Pixels to that mine from where most of its idle units stand."]
    mine_threat: Annotated[ZeroOrMore, "The same as strength, and within a castle's alarm radius of that mine."]
    party_advantage: Annotated[Advantage, "(party - mine_threat) / mine_threat, dividing by at least 1."]
    idle: Annotated[WholeNumber, "Its units that stand at a secure site, beyond the garrison."]
    strength: Annotated[ZeroOrMore, "Its units, each counted as its share of full health."]
    enemy_strength: Annotated[ZeroOrMore, "The same for the enemy."]
    strength_advantage: Annotated[Advantage, "(strength - enemy_strength) / enemy_strength, dividing by at least 1."]
    income_advantage: Annotated[
        float, SenseRange(-1, 1), "(income - enemy_income) / their sum, dividing by at least 1."
    ]
    assault_advantage: Annotated[
        Advantage, "The lead of its and its allies' attackers and its free units over enemy_strength + enemy_towers."
    ]
    besiegers: Annotated[WholeNumber, "Its units within the alarm radius of the enemy castle."]
    enemy_guards: Annotated[WholeNumber, "Hostile units within that radius, but no neutrals at rest."]
    enemy_towers: Annotated[
        ZeroOrMore, "What the towers at the enemy castle and on the way are worth, in its soldiers."
    ]
    all_in: Annotated[ZeroOrOne, "1 when it should attack with all it has, since waiting can gain nothing more."]
    allied_army: Annotated[WholeNumber, "Its allies' units."]


@helper
def advantage(own: float, enemy: float) -> float:
    return (own - enemy) / max(enemy, 1.0)


@kernel
def sense(
    all_senses: Rows[GeneralSenses],
    columns: GeneralColumns,
    dangers: DangerColumns,
    flights: Rows[Flight],
    team: int,
    since: int,
) -> bool:
    """Fill in a general's senses, and say whether it is still in the match."""
    senses, plans, clock = all_senses[team], columns.plans[team], columns.armies.clock
    if not columns.armies.teams[team].alive:
        return False
    if is_foggy(columns.picture):
        survey_from_memory(columns, team)
    idle = pick_targets(columns, dangers, team)
    own, picture = columns.armies.teams[team], columns.picture
    senses.time, senses.state_time = clock.tick / clock.rate, (clock.tick - since) / clock.rate
    senses.gold, senses.income, senses.enemy_income = own.gold, own.income, known_income(picture, team, plans.rival)
    senses.army, senses.enemy_army = known_army(picture, team, team), known_army(picture, team, plans.rival)
    senses.army_advantage = advantage(senses.army, senses.enemy_army)
    senses.enemy_arrows = 0.0
    for i in range(len(flights)):
        if flights[i].present and not are_allied(columns.bodies, team, flights[i].team):
            senses.enemy_arrows += sees_point(picture.vision, team, flights[i].x, flights[i].y)

    senses.castle_health = _health_of(columns, plans.home)
    senses.enemy_castle_health = _health_of(columns, plans.enemy_castle)
    senses.castle_attackers = 0 if plans.home == NO_SITE else enemies_at(columns, plans.home, team)
    senses.castle_danger = senses.castle_attackers / max(senses.army, 1.0)
    senses.attackers = columns.armies.squads[plans.assault].members
    count_repulses(columns, team)
    consider_all_in(columns, team)
    consider_rush(columns, team)
    free = available(columns, team, attack_purpose(columns, team))
    senses.attack_ready = is_attack_alive(columns, team) or free >= least_force(columns, team)
    senses.all_in, senses.enemy_towers = plans.all_in, enemy_towers(columns, team)
    senses.allied_army = allied_army(columns, team)
    _sense_mines(senses, columns, team, idle)
    _sense_strength(senses, columns, team)
    assault = senses.attackers + free + allied_attackers(columns, plans.enemy_castle, team)
    senses.idle, senses.assault_advantage = idle, advantage(assault, senses.enemy_strength + senses.enemy_towers)
    senses.income_advantage = (own.income - senses.enemy_income) / max(own.income + senses.enemy_income, 1.0)
    senses.besiegers = senses.enemy_guards = 0.0
    if plans.enemy_castle != NO_SITE:
        senses.besiegers = columns.presence[plans.enemy_castle, team]
        senses.enemy_guards = enemies_at(columns, plans.enemy_castle, team)
    return True


@helper
def _health_of(columns: GeneralColumns, site: int) -> float:
    return 0.0 if site == NO_SITE else columns.sites[site].health


@helper
def _sense_strength(senses: GeneralSenses, columns: GeneralColumns, team: int) -> None:
    plans, picture = columns.plans[team], columns.picture
    own, enemy, threat = 0.0, unseen_soldiers(picture, team, plans.rival), 0.0
    for row in range(len(columns.bodies.identity)):
        if columns.bodies.identity[row].team == team and as_it_is(picture, row).is_soldier:
            own += as_it_is(picture, row).health
    for number in sightings(picture, team):
        seen = sighting(picture, team, number)
        if is_hostile_soldier(picture, team, seen):
            enemy += seen.health * (seen.team == plans.rival)
            if seen.is_placed and plans.mine != NO_SITE and plans.home != NO_SITE:
                mine, reach = columns.sites[plans.mine], columns.sites[plans.home].radius
                threat += seen.health * (length(seen.x - mine.x, seen.y - mine.y) <= reach)
    if plans.mine != NO_SITE and not has_foothold(columns, plans.mine, team):
        threat = max(threat, columns.sites[plans.mine].blockers) + columns.sites[plans.mine].towers
    senses.strength, senses.enemy_strength, senses.mine_threat = own, enemy, threat
    senses.strength_advantage = advantage(senses.strength, senses.enemy_strength)
    senses.party_advantage = advantage(senses.party, senses.mine_threat)


@helper
def _sense_mines(senses: GeneralSenses, columns: GeneralColumns, team: int, idle: int) -> None:
    senses.mines = senses.enemy_mines = senses.free_mines = 0.0
    for number in range(len(columns.sites)):
        site = columns.sites[number]
        if site.is_mine and site.standing:
            senses.mines += site.owner == team
            senses.free_mines += site.owner == NOBODY
            senses.enemy_mines += is_rivals(columns, number, team)
    plans = columns.plans[team]
    senses.mine_chosen = plans.mine != NO_SITE
    senses.party = senses.party_marching = senses.party_at_mine = senses.defenders = senses.mine_distance = 0.0
    if plans.mine != NO_SITE:
        party = site_squad(columns, plans.mine, team)
        sent = 0 if party.retreating else party.members
        for number in range(len(columns.sites)):
            row = site_squad_row(columns, number, team)
            idle -= columns.armies.squads[row].spare * columns.oppositions[row].sits_out
        senses.party = sent + (0 if plans.raiding else idle)
        senses.party_marching = plans.raiding and sent > 0 and party.arrived == 0
        senses.party_at_mine, senses.defenders = party.arrived, resistance_at(columns, plans.mine, team)
        way = columns.travel[plans.idle_site, plans.mine]
        senses.mine_distance = way if plans.home != NO_SITE and way < math.inf else 0.0
    senses.mine_attack_advantage = advantage(senses.party, senses.defenders)
    senses.mine_hold_advantage = advantage(senses.party_at_mine, senses.defenders)
