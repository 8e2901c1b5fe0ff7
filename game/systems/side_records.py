"""State that a mechanic keeps for each row of entities without a component, since each of those slows every death."""

from ...engine.ecs import Record, World, blank


def fit_records(world: World, record: type[Record], capacity: int) -> None:
    """Make room for so many rows, keeping what is there. A row's record outlives its entity."""
    old, new = world.resources.get(record, blank(record, 0)), blank(record, capacity)
    new[: len(old)] = old[:capacity]
    world.provide(record, new, saved=True)
