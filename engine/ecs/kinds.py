"""Kinds of entity that rules define: which traits each has, and the stat tables in which kernels find its numbers."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from ..jit.records import Array, tabulate
from .table import Packed, Prototype, packed
from .world import World


class Trait(Packed):
    """A component that an entity has when the rules of its kind set `key`."""

    key: ClassVar[str]
    rule_class: ClassVar[type | None]
    """The class of its stats, if it has any."""

    rule: Annotated[int, "The entity's row in the stat tables, which differ by kind and team."]

    @classmethod
    def at_birth(cls, stats: Any) -> dict[str, object]:
        """The fields that do not start at zero, given its row of the stat table."""
        return {}


class Kinds:
    """A kind's number is its position in `rules`. A stat table has a row for each kind and side."""

    def __init__(self, rules: Mapping[str, Any], sides: int, traits: Sequence[type[Trait]]) -> None:
        self.names, self.rules = list(rules), list(rules.values())
        self.numbers = {name: number for number, name in enumerate(rules)}
        self.sides, self.traits = sides, traits
        self.tables: list[Array] = []
        """Every stat table, so that a mechanic can add rows to them all."""
        self._parts: dict[int, Prototype] = {}

    def __len__(self) -> int:
        return len(self.names)

    def spread(self, values: Array) -> Array:
        """A stat table, from one value for each kind."""
        return self.register(values.repeat(self.sides, axis=0))

    def register(self, table: Array) -> Array:
        self.tables.append(table)
        return table

    def stats(self, declared: type, sources: Sequence[object]) -> Array:
        """A stat table of records, from one object for each kind."""
        return self.spread(tabulate(declared, sources))

    def traits_of(self, kind: int) -> list[type[Trait]]:
        return [trait for trait in self.traits if getattr(self.rules[kind], trait.key, None)]

    def parts(self, world: World, row: int) -> Prototype:
        """The traits of a new entity that has this row of the stat tables."""
        if row not in self._parts:
            self._parts[row] = [
                packed(trait, rule=row, **trait.at_birth(trait.rule_class and world[trait.rule_class][row]))
                for trait in self.traits_of(row // self.sides)
            ]
        return self._parts[row]
