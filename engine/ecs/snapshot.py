"""Saving a world's state, putting it back, and telling two states apart."""

import hashlib
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import esper
import numpy as np

from ..jit.records import Array
from .table import Packed, Table
from .world import World


@dataclass(frozen=True)
class _SavedTable:
    columns: dict[type[Packed], Array]
    serials: list[int]
    last_serial: int
    cold: dict[int, list[Any]]  # the plain components, by row


@dataclass(frozen=True)
class Snapshot:
    """A copy of everything that the next tick depends on, apart from the rules."""

    tick: int
    tables: list[_SavedTable]
    resources: dict[object, Any]
    others: list[list[Any]]  # the components of entities that are in no table


def _tables(world: World) -> list[Table]:
    return list(dict.fromkeys(world.tables.values()))


def take_snapshot(world: World) -> Snapshot:
    world.enter()
    world.settle()
    cold = {
        entity: plain
        for entity in esper.get_entities()
        if (plain := [part for part in esper.components_for_entity(entity) if not isinstance(part, Packed)])
    }
    tables = [
        _SavedTable(
            {component: column.copy() for component, column in table.columns.items()},
            list(table.serials),
            table.last_serial,
            {row: deepcopy(cold.pop(entity)) for row, entity in enumerate(table.entities) if entity in cold},
        )
        for table in _tables(world)
    ]
    resources = {key: deepcopy(world[key]) for key in world.saved}
    return Snapshot(world.tick, tables, resources, deepcopy(list(cold.values())))


def restore_snapshot(world: World, snapshot: Snapshot) -> None:
    """Return to a saved state. esper numbers the entities anew; the snapshot can be restored again."""
    world.enter()
    esper.clear_database()
    world.set_tick(snapshot.tick)
    for key, resource in snapshot.resources.items():
        world.provide(key, deepcopy(resource), saved=True)
    for table, saved in zip(_tables(world), snapshot.tables, strict=True):
        table.load(saved.columns, saved.serials, saved.last_serial)
        for row, components in deepcopy(saved.cold).items():
            for component in components:
                esper.add_component(table.entities[row], component)
        world.publish(table)
    for components in deepcopy(snapshot.others):
        esper.create_entity(*components)
    world.mark_unchanged()


def state_hash(world: World) -> str:
    """A digest of the tick and every packed component."""
    digest = hashlib.blake2b(str(world.tick).encode(), digest_size=8)
    for table in _tables(world):
        for column in table.columns.values():
            digest.update(column.view(np.uint8).data)
    return digest.hexdigest()
