"""Where a general has been attacked, and what a tower or a wall there would be worth."""

from collections.abc import Iterator
from typing import NewType

import numpy as np

from ....engine.ecs import Array, World, as_named, kernel
from ....engine.space.grid import Grid, extent, squared_length
from ....engine.words import counted
from ...model.prices import goods, value_of
from ...model.rules import GameRules, once_per_rulebook
from ...systems.components import Identity, Position
from ...systems.free_places import Spot
from ..plans import NO_SITE, GeneralColumns, Plans, Site, enemies_at
from .returns import Benefit
from .situation import Situation

Threats = NewType("Threats", Array)
"""[team, site]: the most enemies that its general has seen at a site of its own, fading over its horizon."""


@kernel
def note_threats(columns: GeneralColumns, threats: Threats, team: int, fading: float) -> None:
    """A mine is remembered also after it is lost, so that it is fortified once it is retaken."""
    for site in range(len(columns.sites)):
        is_held = columns.sites[site].owner == team or columns.presence[site, team] > 0
        threats[team, site] = max(threats[team, site] * (1 - fading), enemies_at(columns, site, team) * is_held)


def weak_posts(situation: Situation) -> Iterator[tuple[int, str, Benefit]]:
    """Each of its sites that has fewer defenses than it wants there, with each building that would help."""
    world, rules, team = situation.world, situation.rules, situation.team
    threats, who, where, names = world[Threats][team], world[Identity], world[Position], list(rules.kinds)
    if not (threatened := np.flatnonzero((threats >= 1) & (world[Site]["owner"] == team)).tolist()):
        return
    offered = {name: rules.buildings[name] for name in situation.weights if name in rules.buildings}
    defenses = [name for name in offered if situation.fighting_value(name) or name in _walls(rules)]
    for number in threatened if defenses else ():
        site = as_named(world[Site], number)
        is_near = squared_length(where["x"] - site.x, where["y"] - site.y) <= site.radius * site.radius
        standing = [names[kind] for kind in who["kind"][is_near & ~who["is_unit"] & (who["team"] == team)].tolist()]
        lack = threats[number] * situation.soldier_value * situation.general.investing.fortify
        lack -= sum(_defense_value(situation, name) for name in standing)
        enemies, place = counted(int(threats[number]), "enemy", "enemies"), "mine" if site.is_mine else "castle"
        why = f"at least {enemies} came to its {place}"
        for name in defenses:
            if lack > 0 and (situation.fighting_value(name) or not site.is_mine):
                yield number, name, Benefit(min(_defense_value(situation, name), lack), why)


def _defense_value(situation: Situation, name: str) -> float:
    """A piece of wall is taken to be worth its price."""
    return situation.fighting_value(name) or value_of(situation.rules, name) * (name in _walls(situation.rules))


@once_per_rulebook
def _walls(rules: GameRules) -> set[str]:
    """A building that does nothing is taken for a wall, unless it is there to be required."""
    required = {name for good in goods(rules).values() for name in good.requires}
    return {name for name, kind in rules.buildings.items() if kind.is_plain and not kind.gate} - required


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
