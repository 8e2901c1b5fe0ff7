"""How each unit fares against each tower and castle, by their stats, and which units can strike a castle at all."""

import math
from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Record, Rows, World, dtype_of, helper
from ...engine.space.grid import center_of, clear_share, grid_of, length
from ...engine.space.pathfinding import cells_around
from ..maps.path_maps import PathMaps, map_of
from ..model.kinds import KindRule
from ..model.quantities import SIDES, TILE
from ..model.rules import GameRules, once_per_rulebook
from ..systems.versus import aim_of, aims, kind_victims
from ..systems.weapon_rules import weapons_of

Reaches = NewType("Reaches", Array)
"""[kind]: how far its longest weapon strikes from its middle, or 0."""
Strikers = NewType("Strikers", Array)
"""[team, unit]: whether it could get at the castle that the team means to attack, and hurt it."""


class Duel(Record):
    """One building against one unit."""

    lost: float  # the share of the unit's health that it takes in a second
    dealt: float  # the share of its own that it loses in a second
    approach: float  # seconds for which it shoots before the unit is in range


class Duels(NamedTuple):
    pairs: Rows[Duel]  # [kind * units + unit]
    reaches: Reaches
    strikers: Strikers


@helper
def duel_of(duels: Duels, building: int, unit: int) -> Duel:
    return duels.pairs[building * duels.strikers.shape[1] + unit]


@helper
def tower_worth(duels: Duels, kind: int, health: float, soldiers: Array) -> float:
    """How many soldiers, in the mix of these counts, are a tower's match.

    They are those that it shoots on their approach, and then as many as Lanchester's square law asks for.
    """
    lost = dealt = fallen = army = 0.0
    for unit in range(len(soldiers)):
        duel, count = duel_of(duels, kind, unit), soldiers[unit]
        lost, dealt = lost + count * duel.lost, dealt + count * duel.dealt
        fallen, army = fallen + count * duel.lost * duel.approach, army + count
    return fallen / army + math.sqrt(max(health, 0.0) * lost / dealt) if dealt > 0 else 0.0


@helper
def can_get_in_range(maps: PathMaps, duels: Duels, unit: int, team: int, home: int, castle: int) -> bool:
    """Whether a kind of unit can walk from one site to a cell from which it could strike another."""
    number, reach = map_of(maps, unit, team), max(duels.reaches[unit], TILE / 2)
    grid = grid_of(maps.grids, number)
    x, y, half_side = maps.sites[castle, 0], maps.sites[castle, 1], maps.sites[castle, 2]
    top, left, bottom, right = cells_around(grid, x, y, half_side + reach)
    for row in range(top, bottom + 1):
        for cell in range(row * grid.stride + left, row * grid.stride + right + 1):
            if maps.fields[number, home, cell] < math.inf:
                at_x, at_y = center_of(grid, cell)
                gap = length(max(abs(at_x - x) - half_side, 0.0), max(abs(at_y - y) - half_side, 0.0))
                if gap <= reach and clear_share(grid, grid.seeing_room, at_x, at_y, x - at_x, y - at_y) == 1.0:
                    return True
    return False


def provide_duels(world: World) -> None:
    rules = world.get(GameRules)
    world.provide(Duel, _duels(rules))
    world.provide(Reaches, _reaches(rules))
    if Strikers not in world.resources or world[Strikers].shape[1] != len(rules.units):
        world.provide(Strikers, np.ones((SIDES, len(rules.units)), bool), saved=True)


@once_per_rulebook
def _reaches(rules: GameRules) -> Array:
    return np.array([_reach(rules, name) for name in rules.kinds])


def _reach(rules: GameRules, name: str) -> float:
    size = rules.units[name].radius if name in rules.units else rules.buildings[name].half_side
    return max((weapon.range + size for weapon in weapons_of(rules.kinds[name]).values()), default=0.0)


@once_per_rulebook
def _duels(rules: GameRules) -> Array:
    """A tower that cannot be razed shoots for as long as it takes to raze the strongest building that can."""
    duels = np.zeros((len(rules.kinds), len(rules.units)), dtype_of(Duel))
    strongest = max((building.health or 0 for building in rules.buildings.values()), default=0) or 1
    for number, (name, building) in enumerate(rules.buildings.items(), len(rules.units)):
        for row, (unit_name, unit) in enumerate(rules.units.items() if building.weapon or building.is_site else ()):
            lost = _damage_rate(rules, building, row, unit) / (unit.health or math.inf)
            dealt = _damage_rate(rules, unit, number, building) / (building.health or strongest)
            outranged = max(_reach(rules, name) - _reach(rules, unit_name), 0)
            duels[number, row] = lost, dealt, outranged / (unit.speed or math.inf)
    return duels.reshape(-1)


def _damage_rate(rules: GameRules, striker: KindRule, number: int, victim: KindRule) -> float:
    """Hit points a second, against the kind of that number."""
    rate = 0.0
    for weapon in weapons_of(striker).values():
        against = kind_victims(rules)[number, aims(rules)[aim_of(weapon)]]
        damage = weapon.damage * against["bonus"] * against["can_hit"]
        damage = max(damage - victim.defense, damage * rules.rules.combat.least_damage)
        rate += damage * against["resist"] / weapon.reload
    return rate
