"""Where a general has been attacked, and what a tower or a wall there would be worth."""

from collections.abc import Iterator
from typing import NewType

import numpy as np

from ....engine.ecs import Array, Rows, World, kernel
from ....engine.space.grid import Grid, extent, squared_length
from ....engine.words import counted
from ...systems.components import Bodies, Identity, Position
from ...systems.free_places import Spot
from ..plans import NO_SITE, GeneralColumns, Plans, Site, enemies_at
from .returns import Benefit
from .situation import Situation

Threats = NewType("Threats", Array)
"""[team, site]: the most enemies that its general has seen at a site of its own, fading over its horizon."""
DefenseValues = NewType("DefenseValues", Array)
"""For each kind, as in `Offers`. They are alike for all teams."""
Defenses = NewType("Defenses", Array)
"""For each site of the team that is planning, the sum of the `DefenseValues` of its buildings there."""


@kernel
def note_threats(columns: GeneralColumns, threats: Threats, team: int, fading: float) -> None:
    """A mine is remembered also after it is lost, so that it is fortified once it is retaken."""
    for site in range(len(columns.sites)):
        is_held = columns.sites[site].owner == team or columns.presence[site, team] > 0
        threats[team, site] = max(threats[team, site] * (1 - fading), enemies_at(columns, site, team) * is_held)


@kernel
def sum_defenses(sites: Rows[Site], bodies: Bodies, values: DefenseValues, defenses: Defenses, team: int) -> None:
    for number in range(len(sites)):
        site, defenses[number] = sites[number], 0.0
        for i in range(len(bodies.identity) if site.owner == team else 0):
            who, here = bodies.identity[i], bodies.position[i]
            if who.team == team and squared_length(here.x - site.x, here.y - site.y) <= site.radius * site.radius:
                defenses[number] += values[who.kind]


def weak_posts(situation: Situation) -> Iterator[tuple[int, str, Benefit]]:
    """Each of its sites that has fewer defenses than it wants there, with each building that would help."""
    world, team, offers, sites = situation.world, situation.team, situation.offers, situation.world[Site]
    if not offers.defenses:
        return
    world.call(sum_defenses, team)
    columns = world[Threats][team], world[Defenses], sites["owner"], sites["is_mine"]
    for number, (threat, defense, owner, is_mine) in enumerate(zip(*(one.tolist() for one in columns), strict=True)):
        lack = threat * situation.usual_soldier.value * situation.general.investing.fortify - defense
        if owner == team and threat >= 1 and lack > 0:
            why = f"at least {counted(int(threat), 'enemy', 'enemies')} came to its {'mine' if is_mine else 'castle'}"
            for name in offers.defenses:
                if offers.fighting_values[name] or not is_mine:
                    yield number, name, Benefit(min(offers.defense_values[name], lack), why)


def spot_of(world: World, site: int) -> Spot:
    return world[Site]["x"].item(site), world[Site]["y"].item(site)


def home_of(world: World, team: int) -> Spot | None:
    """Its castle that is in most danger, or else any building of its own."""
    if (site := world[Plans]["home"].item(team)) != NO_SITE:
        return spot_of(world, site)
    who = world[Identity]
    rows = np.flatnonzero(~who["is_unit"] & (who["team"] == team))
    return (world[Position]["x"].item(rows[0]), world[Position]["y"].item(rows[0])) if len(rows) else None


def front_of(world: World, team: int) -> Spot:
    """Where it expects enemies from: the castle of its rival, or else the middle of the map."""
    (width, height), site = extent(world[Grid]), world[Plans]["enemy_castle"].item(team)
    return (width / 2, height / 2) if site == NO_SITE else spot_of(world, site)
