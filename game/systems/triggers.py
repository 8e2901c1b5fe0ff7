"""The systems of triggers and statuses. They run only in a match whose rules use them."""

from collections.abc import Sequence
from functools import cache
from typing import NewType

import numpy as np

from ...engine.ai.senses import describe_senses
from ...engine.ecs import Kernel, Kinds, Rows, System, World, blank, dtype_of, kernel
from ...engine.ecs.row_functions import RowKernel, reading_each
from ..model.quantities import TILE
from ..model.rules import GameRules, once_per_rulebook
from .bearer_senses import COUNTED_SENSES
from .bearers import fit_bearers, start_bearers
from .behavior import unit_machines
from .components import Identity
from .events import NO_ROOM, EventsWanted
from .navigation import Mode, Route
from .plugin import Plugin
from .sight import Hidden
from .stat_variants import StatVariants, Stunned, VariantList
from .status_rules import StatusRule, TriggersRule, trigger_entries
from .trigger_changes import land_in_python, refresh_stats
from .trigger_effects import land_effects, settle_after_blows, settle_before_blows
from .trigger_firing import (
    BearerSenses,
    Firing,
    FiringAmounts,
    FiringCount,
    TimesFired,
    TimesWithoutRecipient,
    TriggerAdded,
    TriggerReads,
    TriggerValues,
    count_kills,
    fire_for_the_dead,
    fire_for_the_living,
    keep_track,
)
from .trigger_recipients import Bystanders, BystanderState
from .trigger_rows import senses_read
from .trigger_tables import UnitGates, trigger_senses, trigger_tables
from .unit_index import new_index
from .unit_senses import UnitSenses, unit_senses
from .weapons import Weapon

plugin = Plugin()
plugin.stats()(TriggersRule)
plugin.family("statuses", StatusRule, "Conditions that triggers put on units and buildings.")
for counted in COUNTED_SENSES:
    plugin.unit_sense(counted)

SenseKernels = NewType("SenseKernels", list)
"""A `RowKernel` for each row of `TriggerAdded`."""

_sense_kernel = cache(lambda sense: reading_each(sense, Identity))


@once_per_rulebook
def _has_triggers(rules: GameRules) -> bool:
    """Or statuses, which a reload may have left on units, or machines that read what these systems count."""
    names = list(unit_senses(rules.registry))
    counted = {names.index(sense.__name__) for sense in COUNTED_SENSES}
    return bool(trigger_entries(rules) or rules.statuses or counted & unit_machines(rules).senses_read)


@kernel
def restrain(stunned: Stunned, identity: Rows[Identity], routes: Rows[Route], weapons: Rows[Weapon]) -> None:
    """Have the stunned stand still and hold fire, whatever they have been told."""
    for i in range(len(identity)):
        if stunned[identity[i].rule]:
            routes[i].mode, weapons[i].commanded, weapons[i].target_id = Mode.STAND.value, weapons[i].present, 0
        elif not identity[i].is_unit:  # a unit's behavior does this
            weapons[i].commanded = False


@plugin.processor()
class Restrain(System):
    kernels = (restrain,)

    def adopt_rules(self, rules: GameRules) -> None:
        for key in (Stunned, Hidden):
            self.world.provide(key, self.world.get(Kinds).spread(np.zeros(len(rules.kinds), bool)))

    def is_needed(self) -> bool:
        return any(status.stun for status in self.world.get(GameRules).statuses.values())


class _TriggerSystem(System):
    """What the two systems that fire triggers share."""

    trying: Kernel[..., int]
    """The one of its kernels that tries triggers."""

    def try_with(self, replacement: Kernel[..., int]) -> None:
        self.kernels, self.trying = [replacement if one is self.trying else one for one in self.kernels], replacement

    def is_needed(self) -> bool:
        return _has_triggers(self.world.get(GameRules))

    def sense_kernels(self) -> Sequence[Kernel[..., None]]:
        return [one.kernel for one in self.world[SenseKernels]]

    def run_python(self, count: int) -> None:
        world = self.world
        if count == NO_ROOM:
            room, width = 2 * world[FiringCount]["wanted"].item(0), world[FiringAmounts].shape[1]
            world.provide(Firing, blank(Firing, room))
            world.provide(FiringAmounts, np.zeros((room, width)))
            world.call(self.trying)
            return
        if count > 1:
            refresh_stats(world, world.picked(count - 1))
        if world[FiringCount]["for_python"].item(0):
            land_in_python(world)


@plugin.processor()
class FireTriggers(_TriggerSystem):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        start_bearers(world)
        world.provide(VariantList, [], saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world = self.world
        world.provide(EventsWanted, self.is_needed())
        world.provide(SenseKernels, [])
        if not self.is_needed():
            start_bearers(world)
            return
        for key, table in trigger_tables(rules).items():
            world.provide(key, table)
        values, own = np.zeros(len(trigger_senses(rules))), len(describe_senses(UnitSenses))
        read = senses_read(world[UnitGates])
        added = {place: one for place, one in enumerate(rules.registry.unit_senses.values(), own) if place in read}
        world.provide(SenseKernels, list(map(_sense_kernel, added.values())))
        world.provide(TriggerReads, np.array(list(added), np.int64))
        world.provide(TriggerValues, values)
        world.provide(BearerSenses, values[:own].view(dtype_of(UnitSenses)))
        world.provide(Firing, blank(Firing, 0))
        world.provide(
            FiringAmounts, np.zeros((0, max((len(one.amounts()) for _, one in trigger_entries(rules)), default=1)))
        )
        world.provide(FiringCount, blank(FiringCount, 1))
        world[FiringCount]["first_status"] = len(values) - len(rules.statuses)
        world.provide(BystanderState, blank(BystanderState, 1))
        for key in (TimesFired, TimesWithoutRecipient):
            world.provide(key, np.zeros(len(trigger_entries(rules)), np.int64))
        self.trying = fire_for_the_living
        self.kernels = [keep_track, *self.sense_kernels(), self.trying, land_effects, settle_before_blows]

    def extend_stats(self) -> None:
        self.world.provide(StatVariants, StatVariants(self.world) if self.is_needed() else None)

    def make_room(self, capacity: int) -> None:
        if not self.is_needed():
            return
        world, senses = self.world, list[RowKernel](self.world[SenseKernels])
        fit_bearers(world, capacity)
        world.provide(Bystanders, new_index(world, capacity, 2 * TILE))
        world.provide(TriggerAdded, columns := np.zeros((len(senses), capacity)))
        for one, column in zip(senses, columns, strict=True):
            world.provide(one.column, column)


@plugin.processor()
class FireDeathTriggers(_TriggerSystem):
    def adopt_rules(self, rules: GameRules) -> None:
        self.trying = fire_for_the_dead
        self.kernels = [count_kills, *self.sense_kernels(), self.trying, land_effects, settle_after_blows]
