"""Rows of the stat tables for entities under statuses, so that no other system needs to know about statuses.

A variant is a copy of a kind's row in every stat table, with the changes of some stacks of statuses. It is made when
that mix first occurs and never changes, so a projectile keeps the stats with which it was loosed.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple, NewType, TypeAlias

import numpy as np

from ...engine.ecs import Array, Kinds, World, blank
from ...engine.rules import Key
from ..model.prices import resource_names
from ..model.quantities import MOST_FACTOR, SIDES
from ..model.rules import GameRules
from .components import Identity
from .health import Health, HealthRule
from .income import OtherIncomes, UpkeepRates
from .projectiles import Flight
from .status_rules import Stat, StatusRule, bounds_of, changeable_stats, flattened
from .trigger_rows import MOST_AMOUNT
from .variant_lookup import MixStep, add_mix
from .versus import NO_WEAPON, BonusTerm, Versus, VictimStarts, WeaponInfo, aims, bonus_probes, victim_records
from .vision import Hidden
from .weapon_rules import WeaponRule, weapon_entries, weapons_of

Stacks: TypeAlias = tuple[tuple[int, int], ...]
"""Statuses that change stats, by rising number, each with its stacks."""

VariantList = NewType("VariantList", list)
"""The kind's row and the `Stacks` of each variant, in the order made. From this, a snapshot makes them again."""
Stunned = NewType("Stunned", Array)
"""For each row of the stat tables, whether it can neither walk nor attack."""

_SPARE_ROWS, _ROWS_PER_ENTITY = 4_096, 16  # past these, the variants that nobody has any more are dropped
_LISTS = (Versus, BonusTerm)  # tables that variants add to, and that have no row for each
_MOST_SCALE = 1e200  # many stacks must not overflow


class StatChange(NamedTuple):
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
        self._plain |= {key: world[key] for key in _LISTS}
        listed = world[VariantList]
        self._forget()
        for base, stacks in listed:
            self._row_for(base, stacks)

    def base_of(self, rule: int) -> int:
        """The row of which that one is a variant, or else itself."""
        return self._origins[rule]

    def rows_of(self, base: int, stacks: Stacks) -> range:
        """Those of a variant, which is made if need be: its own, and one for each of its other weapons."""
        row = self._row_for(base, stacks)
        return range(row, row + len(self._sources(base)))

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
        self._ends: dict[object, int] = {key: len(self._plain[key]) for key in _LISTS}
        self._steps = 0  # in all the mixes
        self._world.provide(MixStep, blank(MixStep, 1))
        self._world.provide(VariantList, [])
        for key, table in self._plain.items():
            self._world.provide(key, table)

    def _row_for(self, base: int, stacks: Stacks) -> int:
        if stacks and (base, stacks) not in self._rows:
            self._rows[base, stacks] = self._add(base, stacks)
            self._world[VariantList].append((base, stacks))
            self._tell_kernels(base, stacks)
        return self._rows[base, stacks] if stacks else base

    def _tell_kernels(self, base: int, stacks: Stacks) -> None:
        mixes: Iterable[tuple[int, Stacks]] = [(base, stacks)]
        self._steps += len(stacks)
        if 2 * self._steps > len(self._world[MixStep]):
            self._world.provide(MixStep, blank(MixStep, 4 * self._steps + 255))
            mixes = self._rows
        for mix in mixes:
            add_mix(self._world[MixStep], *mix, self._rows[mix])

    def _sources(self, base: int) -> list[int]:
        sources = [base]
        while (following := self._plain[WeaponInfo]["next_weapon"].item(sources[-1])) != NO_WEAPON:
            sources.append(following)
        return sources

    def _add(self, base: int, stacks: Stacks) -> int:
        """A variant takes a row, and one more for each of its kind's other weapons."""
        world, row, sources = self._world, len(self._origins), self._sources(base)
        self._origins += sources
        for key in self._plain.keys() - _LISTS:
            table, plain = self._with_room(key, len(self._origins)), self._plain[key]
            for offset, source in enumerate(sources):
                table[row + offset] = plain[source if source < len(plain) else base]
        world[WeaponInfo]["next_weapon"][row : row + len(sources) - 1] = range(row + 1, row + len(sources))

        held = [(self._statuses[status], count) for status, count in stacks]
        world[Stunned][row], world[Hidden][row] = (
            any(getattr(one, flag) for one, _ in held) for flag in ("stun", "hide")
        )
        name = world.get(Kinds).names[base // SIDES]
        resist = self._change_numbers(row, name, stat_changes(held))
        gained = [tag for status, _ in held for tag in status.tags]
        if gained or resist != self._rules.kinds[name].resist:
            world[VictimStarts][row] = self._append(Versus, victim_records(self._rules, name, gained, resist))
        return row

    def _change_numbers(self, row: int, name: str, changes: dict[Key, StatChange]) -> dict[str, float]:
        """Change those that the kind has, and return its resistances as changed."""
        kind, stats = self._rules.kinds[name], changeable_stats(self._rules)
        resist, weapons = dict(kind.resist), list(weapons_of(kind))
        for key, change in changes.items():
            if key[0] == "resist":
                resist[str(key[1])] = change.of(resist.get(str(key[1]), 1.0), 0, MOST_FACTOR)
            elif key[:-1] in weapons:
                self._change(Stat(WeaponRule, str(key[-1])), row + weapons.index(key[:-1]), change)
            elif key[0] == "upkeep" or (key[0] == "income" and key not in stats):
                self._change_rates(row, key, change)
            elif key in stats and getattr(kind, str(key[0]), None) is not None:
                self._change(stats[key], row, change)
        for offset, weapon in enumerate(weapons):
            if bonuses := {str(key[-1]): change for key, change in changes.items() if key[:-1] == (*weapon, "bonus")}:
                self._change_bonuses(row + offset, bonuses)
        return resist

    def _change_rates(self, row: int, key: Key, change: StatChange) -> None:
        """`upkeep` alone stands for each resource that it takes."""
        rates = self._world[UpkeepRates if key[0] == "upkeep" else OtherIncomes][row]
        for resource in [resource_names(self._rules).index(str(key[1]))] if key[1:] else np.flatnonzero(rates):
            rates[resource] = change.of(rates[resource], 0, MOST_AMOUNT)

    def _change_bonuses(self, row: int, changes: dict[str, StatChange]) -> None:
        """A tag for which the weapon has no bonus starts from 1."""
        entry = weapon_entries(self._rules)[self._world[WeaponInfo]["number"].item(row)]
        bonus, probes = dict(entry.rule.bonus if entry.rule else {}), bonus_probes(self._rules, entry)
        bonus |= {tag: change.of(bonus.get(tag, 1.0), 0, MOST_FACTOR) for tag, change in changes.items()}
        first = self._append(BonusTerm, [(aims(self._rules)[probes[tag]], factor) for tag, factor in bonus.items()])
        self._world[WeaponInfo]["first_bonus"][row], self._world[WeaponInfo]["bonuses"][row] = first, len(bonus)

    def _append(self, key: object, records: Any) -> int:
        """Add to one of the `_LISTS`, and return where the records begin."""
        start = self._ends[key]
        self._ends[key] += len(records)
        self._with_room(key, self._ends[key])[start : self._ends[key]] = records
        return start

    def _change(self, stat: Stat, row: int, change: StatChange) -> None:
        column = self._world[stat.table][stat.field]
        column[row] = change.of(column.item(row), *bounds_of(stat))

    def _with_room(self, key: object, count: int) -> Any:
        """A plain table is never written to, since matches share some of them."""
        table = self._world[key]
        if len(table) < count:
            spare = np.zeros((2 * count - len(table), *table.shape[1:]), table.dtype)
            self._world.provide(key, np.concatenate([table, spare], dtype=table.dtype))
        return self._world[key]


def stat_changes(held: list[tuple[StatusRule, int]]) -> dict[Key, StatChange]:
    changes = defaultdict[Key, StatChange](StatChange)
    for status, count in held:
        for key, boost in flattened(status.boost):
            changes[key] = changes[key]._replace(boost=changes[key].boost + boost * count)
        for key, scale in flattened(status.scale):
            product = changes[key].scale
            for _ in range(count):  # `**` may round otherwise on another system
                product = min(product * scale, _MOST_SCALE)
            changes[key] = changes[key]._replace(scale=product)
    return changes
