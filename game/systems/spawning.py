"""Making units and buildings, and finding the esper entity behind a row or an id."""

import esper
import numpy as np

from ...engine.ecs import Array, Kinds, Prototype, Trait, World, packed
from ...engine.errors import InputError
from ...engine.space.grid import Grid, grid_of
from ...engine.space.nearest import on_open_ground
from ..maps.landscape import Landscape
from ..maps.path_maps import PathMaps, map_of
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .components import NOBODY, Identity, Position
from .footprints import OnNewBuildings
from .tallies import Fielded


def spawn(
    world: World, kind: int, team: int, xs: Array | list[float], ys: Array | list[float], *, deferred: bool = False
) -> list[int]:
    """Make entities of one kind on open ground, and return their rows.

    Units go to the nearest that they can cross. A building blocks its tiles at once, and units there are moved out.
    A system that does not use esper can have them `deferred`, as in `World.create`.
    """
    is_unit = kind < len(world.get(GameRules).units)
    if is_unit and len(world.get(PathMaps).has_ground) > 1:
        xs, ys = on_own_ground(world, kind, xs, ys, team)
    rows = world.create(prototype(world, kind, team), len(xs), deferred=deferred)
    serials, where = world.tables[Identity].serials, world[Position]
    ids, at_x, at_y = world[Identity]["id"], where["x"], where["y"]
    for row, x, y in zip(rows, xs, ys, strict=True):
        ids[row], at_x[row], at_y[row] = serials[row], x, y
    world[Fielded][team, kind] += len(rows)
    attach_tables(world, kind, rows)
    if not is_unit:
        world[OnNewBuildings]()
    return rows


def change_kind(world: World, row: int, rule: int) -> None:
    """Give a unit the traits of another kind, whose row of the stat tables is `rule`. It keeps those that both have."""
    kinds, kind = world.get(Kinds), rule // SIDES
    parts = dict(kinds.parts(world, rule))
    for trait in kinds.traits:
        if world[trait]["present"][row] != (trait in parts):
            world.set_component(trait, [row], parts.get(trait))
    world[Identity]["kind"][row] = kind
    world[Fielded][world[Identity]["team"][row], kind] += 1
    attach_tables(world, kind, [row])


def own_grid(world: World, kind: int, team: int = NOBODY) -> Grid:
    """The grid on which a kind of unit is placed. One that can cross no ground of this map is stranded on any."""
    maps = world.get(PathMaps)
    for number in (map_of(maps, kind, team), 0):
        if maps.has_ground[number]:
            return grid_of(maps.grids, number)
    raise InputError("this map has no open ground for units to stand on")


def on_own_ground(
    world: World, kind: int, xs: Array | list[float], ys: Array | list[float], team: int = NOBODY
) -> tuple[Array, Array]:
    """The points, each moved to the nearest ground that this kind of unit can cross if it is not on such."""
    return on_open_ground(own_grid(world, kind, team), xs, ys)


def prototype(world: World, kind: int, team: int) -> Prototype:
    rule, is_unit = kind * SIDES + team, kind < len(world.get(GameRules).units)
    identity = packed(Identity, kind=kind, team=team, rule=rule, is_unit=is_unit)
    return [identity, packed(Position), *world.get(Kinds).parts(world, rule)]


def is_in_play(world: World, *traits: type[Trait]) -> bool:
    """Whether any kind of unit, or any building that is on the map or can be built, has one of these traits."""
    rules, land = world.get(GameRules), world.get(Landscape)
    placed = {place.kind for place in (*land.sites, *land.other_buildings)}
    kinds = [
        *rules.units.values(),
        *(kind for name, kind in rules.buildings.items() if name in placed or kind.can_be_built),
    ]
    return any(getattr(kind, trait.key, None) for kind in kinds for trait in traits)


def attach_tables(world: World, kind: int, rows: list[int]) -> None:
    """Give entities those tables of their kind that plug-ins use as components, and take away any that it lacks."""
    for key, component in world.get(GameRules).registry.components.items():
        table = getattr(world.get(Kinds).rules[kind], key)
        for entity in map(world.tables[Identity].entities.__getitem__, rows):
            esper.try_remove_component(entity, component) if table is None else esper.add_component(entity, table)
        world.mark_unchanged()


def entity_at(world: World, row: int, body_id: int) -> int | None:
    """The entity in a row, if that is still the one with this id."""
    table = world.tables[Identity]
    return table.entities[row] if body_id and table.serials[row] == body_id else None


def rows_of(world: World, ids: list[int]) -> list[int]:
    """The rows of those of the units and buildings that still exist."""
    return np.flatnonzero(np.isin(world[Identity]["id"], ids) & world[Identity]["present"]).tolist()
