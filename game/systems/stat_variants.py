"""Rows of the stat tables for entities under statuses, so that no other system needs to know about statuses.

A variant is a copy of a kind's row in every stat table, with the changes of some stacks of statuses. It is made when
that mix first occurs and never changes, so a projectile keeps the stats with which it was loosed.
"""

from collections import defaultdict
from typing import Any, NamedTuple, NewType, TypeAlias

import numpy as np

from ...engine.ecs import Array, Kinds, World
from ...engine.rules import Key
from ..model.quantities import MOST_FACTOR, SIDES
from ..model.rules import GameRules
from .components import Identity
from .health import Health, HealthRule
from .projectiles import Flight
from .sight import Hidden
from .status_rules import Stat, StatusRule, bounds_of, changeable_stats, flattened
from .versus import NO_WEAPON, Versus, VictimStarts, WeaponInfo, victim_records
from .weapon_rules import WeaponRule, weapons_of

Stacks: TypeAlias = tuple[tuple[int, int], ...]
"""Statuses that change stats, by rising number, each with its stacks."""

VariantList = NewType("VariantList", list)
"""The kind's row and the `Stacks` of each variant, in the order made. From this, a snapshot makes them again."""
Stunned = NewType("Stunned", Array)
"""For each row of the stat tables, whether it can neither walk nor attack."""

_SPARE_ROWS, _ROWS_PER_ENTITY = 4_096, 16  # past these, the variants that nobody has any more are dropped
_MOST_SCALE = 1e200  # many stacks must not overflow


class _StatChange(NamedTuple):
    boost: float = 0.0
    scale: float = 1.0

    def of(self, value: float, low: float, high: float) -> float:
        return min(max((value + self.boost) * self.scale, low), high)


class StatVariants:
    def __init__(self, world: World) -> None:
        """Make it when every system has provided its stat tables."""
        self._world, self._rules = world, world.get(GameRules)
        self._statuses: list[StatusRule] = list(self._rules.statuses.values())
        tables = world.get(Kinds).tables
        self._plain = {key: found for key, found in world.resources.items() if any(found is table for table in tables)}
        self._plain[Versus] = world[Versus]
        listed = world[VariantList]
        self._forget()
        for base, stacks in listed:
            self._row_for(base, stacks)

    def base_of(self, rule: int) -> int:
        """The row of which that one is a variant, or else itself."""
        return self._origins[rule]

    def assign(self, rows: list[int], bases: list[int], stacks: list[Stacks]) -> None:
        """Give entities the stats of these rows of kinds, under these stacks. Each keeps its share of health."""
        world, at = self._world, np.array(rows, np.int64)
        rules = np.array(list(map(self._row_for, bases, stacks)), np.int64)
        full = world[HealthRule]["health"]
        before, after = full[world[Health]["rule"][at]], full[rules]
        if (moved := (before != after) & (before > 0)).any():
            world[Health]["current"][at[moved]] *= after[moved] / before[moved]
        for component in (Identity, *world.get(Kinds).traits):
            column = world[component]
            column["rule"][at] = rules * column["present"][at]

    def is_crowded(self) -> bool:
        return len(self._origins) - len(self._plain[WeaponRule]) > _SPARE_ROWS + _ROWS_PER_ENTITY * len(
            self._world[Identity]
        )

    def clear(self) -> None:
        """Put all entities and projectiles back on the rows of their kinds, and drop every variant."""
        identity, flights, origins = self._world[Identity], self._world[Flight], np.array(self._origins)
        rows = np.flatnonzero(identity["present"]).tolist()
        self.assign(rows, origins[identity["rule"][rows]].tolist(), [()] * len(rows))
        flights["rule"] = origins[flights["rule"] * flights["present"]]
        self._forget()

    def _forget(self) -> None:
        self._rows: dict[tuple[int, Stacks], int] = {}
        self._origins = list(range(len(self._plain[WeaponRule])))  # the longest table
        self._victims_end = len(self._plain[Versus])
        self._world.provide(VariantList, [])
        for key, table in self._plain.items():
            self._world.provide(key, table)

    def _row_for(self, base: int, stacks: Stacks) -> int:
        if stacks and (base, stacks) not in self._rows:
            self._rows[base, stacks] = self._add(base, stacks)
            self._world[VariantList].append((base, stacks))
        return self._rows[base, stacks] if stacks else base

    def _add(self, base: int, stacks: Stacks) -> int:
        """A variant takes a row, and one more for each of its kind's other weapons."""
        world, row, sources = self._world, len(self._origins), [base]
        while (following := self._plain[WeaponInfo]["next_weapon"].item(sources[-1])) != NO_WEAPON:
            sources.append(following)
        self._origins += sources
        for key in self._plain.keys() - {Versus}:
            table, plain = self._with_room(key, len(self._origins)), self._plain[key]
            for offset, source in enumerate(sources):
                table[row + offset] = plain[source if source < len(plain) else base]
        world[WeaponInfo]["next_weapon"][row : row + len(sources) - 1] = range(row + 1, row + len(sources))

        held = [(self._statuses[status], count) for status, count in stacks]
        world[Stunned][row], world[Hidden][row] = (
            any(getattr(one, flag) for one, _ in held) for flag in ("stun", "hide")
        )
        name = world.get(Kinds).names[base // SIDES]
        resist = self._change_numbers(row, name, _changes(held))
        gained = [tag for status, _ in held for tag in status.tags]
        if gained or resist != self._rules.kinds[name].resist:
            records, start = victim_records(self._rules, name, gained, resist), self._victims_end
            self._victims_end += len(records)
            self._with_room(Versus, self._victims_end)[start : self._victims_end] = records
            world[VictimStarts][row] = start
        return row

    def _change_numbers(self, row: int, name: str, changes: dict[Key, _StatChange]) -> dict[str, float]:
        """Change those that the kind has, and return its resistances as changed."""
        kind, stats = self._rules.kinds[name], changeable_stats(self._rules)
        resist, weapons = dict(kind.resist), list(weapons_of(kind))
        for key, change in changes.items():
            if key[0] == "resist":
                resist[str(key[1])] = change.of(resist.get(str(key[1]), 1.0), 0, MOST_FACTOR)
            elif key[:-1] in weapons:
                self._change(Stat(WeaponRule, str(key[-1])), row + weapons.index(key[:-1]), change)
            elif key in stats and getattr(kind, str(key[0]), None) is not None:
                self._change(stats[key], row, change)
        return resist

    def _change(self, stat: Stat, row: int, change: _StatChange) -> None:
        column = self._world[stat.table][stat.field]
        column[row] = change.of(column.item(row), *bounds_of(stat))

    def _with_room(self, key: object, count: int) -> Any:
        """A plain table is never written to, since matches share some of them."""
        table = self._world[key]
        if len(table) < count:
            spare = np.zeros((2 * count - len(table), *table.shape[1:]), table.dtype)
            self._world.provide(key, np.concatenate([table, spare], dtype=table.dtype))
        return self._world[key]


def _changes(held: list[tuple[StatusRule, int]]) -> dict[Key, _StatChange]:
    changes = defaultdict[Key, _StatChange](_StatChange)
    for status, count in held:
        for key, boost in flattened(status.boost):
            changes[key] = changes[key]._replace(boost=changes[key].boost + boost * count)
        for key, scale in flattened(status.scale):
            product = changes[key].scale
            for _ in range(count):  # `**` may round otherwise on another system
                product = min(product * scale, _MOST_SCALE)
            changes[key] = changes[key]._replace(scale=product)
    return changes
