"""Buildings as paths see them: their footprints, the cost of breaking through them, and which are walls."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from ...engine.ecs import Array, Record, Rows, World, blank, kernel
from ...engine.rules import Rule
from ...engine.space.grid import Grid
from ..maps.footprints import Footprint
from ..maps.landscape import Landscape
from ..maps.path_maps import DEAREST_BREACH
from ..model.kinds import BuildingRule
from ..model.quantities import TILE, Distance, Factor
from ..model.rules import GameRules, once_per_rulebook
from .components import Identity, Position


class BreachingRule(Rule):
    """When units break through a building that is not a friend's, in place of walking round it."""

    detour: Distance = Field(description="Pixels that a unit will walk to avoid breaking through one tile of it.")
    per_health: Factor = Field(description="Pixels more for each of the building's hit points.")


class KnownBuilding(Record):
    """A building as it was when the ground last followed."""

    row: int
    id: int
    kind: int
    team: int
    minds_team: bool  # whether paths depend on whose it is
    x: float
    y: float


def standing_buildings(world: World) -> Array:
    """A `KnownBuilding` for each."""
    who, where = world[Identity], world[Position]
    rows = np.flatnonzero(who["present"] & ~who["is_unit"])
    known = blank(KnownBuilding, len(rows))
    known["row"], known["x"], known["y"] = rows, where["x"][rows], where["y"][rows]
    for field in ("id", "kind", "team"):
        known[field] = who[field][rows]
    known["minds_team"] = _minds_team(_building_kinds(world.get(GameRules)))[known["kind"]]
    return known


class _BuildingKinds(NamedTuple):
    """By kind."""

    sides: Array
    are_gates: Array
    tolls: Array
    are_plain: Array


@once_per_rulebook
def _building_kinds(rules: GameRules) -> _BuildingKinds:
    def facts(kind: object) -> tuple[int, bool, float, bool]:
        if not isinstance(kind, BuildingRule):
            return 0, False, math.inf, False
        pixels = rules.rules.breaching.detour + rules.rules.breaching.per_health * (kind.health or 0)
        toll = min(max(pixels / TILE, 1), DEAREST_BREACH) if kind.health else math.inf
        return kind.footprint, kind.gate, toll, kind.is_plain

    return _BuildingKinds(*map(np.array, zip(*map(facts, rules.kinds.values()), strict=True)))


def footprints_of(rules: GameRules, alliances: Array, buildings: Array) -> Array:
    """From records that have a `kind`, a `team`, an `x` and a `y`."""
    kinds, kind, found = _building_kinds(rules), buildings["kind"], blank(Footprint, len(buildings))
    found["column"], found["line"] = buildings["x"] // TILE, buildings["y"] // TILE
    found["side"], found["is_gate"], found["toll"] = kinds.sides[kind], kinds.are_gates[kind], kinds.tolls[kind]
    found["alliance"] = alliances[buildings["team"]] * _minds_team(kinds)[kind]
    return found


def _minds_team(kinds: _BuildingKinds) -> Array:
    return kinds.are_gates | np.isfinite(kinds.tolls)


def first_footprints(rules: GameRules, alliances: Array, landscape: Landscape) -> Array:
    """Those of the buildings with which a match begins. They have no entities."""
    numbers = {name: number for number, name in enumerate(rules.kinds)}
    places = [*landscape.sites, *landscape.other_buildings]
    rows = [(0, 0, numbers[at.kind], at.team, False, at.x, at.y) for at in places]
    return footprints_of(rules, alliances, np.array(rows, blank(KnownBuilding, 0).dtype))


def walls_among(rules: GameRules, grid: Grid, footprints: Array, kinds: Array) -> Array:
    """For each footprint, whether it is a wall's."""
    found = _building_kinds(rules).are_plain[kinds]
    keep_joined.unchecked(grid, footprints, found)
    return found


@kernel
def keep_joined(grid: Grid, footprints: Rows[Footprint], marked: Array) -> None:
    """Unmark the footprints that touch no blocked cell."""
    for i in range(len(footprints)):
        reach, blocked = footprints[i].side // 2 + 1, 0
        for row in range(footprints[i].line + 1 - reach, footprints[i].line + 2 + reach if marked[i] else 0):
            for column in range(footprints[i].column + 1 - reach, footprints[i].column + 2 + reach):
                cell = row * grid.stride + column
                blocked += int(not 0 <= cell < len(grid.blocked) or grid.blocked[cell])
        marked[i] = blocked > footprints[i].side * footprints[i].side
