"""The systems of triggers and statuses. They run only in a match whose rules use them."""

from functools import cache
from typing import Any, NewType

import numpy as np

from ...engine.ai.senses import describe_senses
from ...engine.ai.tally import tallying
from ...engine.ecs import Kernel, Kinds, Rows, System, World, blank, dtype_of, kernel
from ...engine.ecs.row_functions import RowKernel, reading_each
from ..model.prices import resource_names
from ..model.quantities import SIDES
from ..model.rules import GameRules, once_per_rulebook
from .bearer_senses import COUNTED_SENSES, lookups
from .bearers import fit_bearers, start_bearers, trigger_names
from .behavior import unit_machines
from .components import Identity, Team
from .dead_bearers import fit_dead, forget_dead
from .effects import start_showing_effects
from .events import NO_ROOM, EventsWanted
from .healing import entries_in_play
from .navigation import Mode, Route
from .plugin import Plugin
from .stat_variants import StatVariants, Stunned, VariantList
from .status_rules import StatusRule, TriggersRule
from .trigger_changes import land_in_python, refresh_stats
from .trigger_effects import (
    Strongest,
    land_effects,
    land_on_teams,
    land_strongest,
    settle_after_blows,
    settle_before_blows,
)
from .trigger_firing import (
    BearerSenses,
    TimesFired,
    TimesHeldBack,
    TriggerAdded,
    TriggerLookups,
    TriggerReading,
    TriggerReads,
    TriggerValues,
    keep_fallen,
    try_triggers,
)
from .trigger_limits import COUNT_ROOM, ArmyRoom, KindRoom, TakenStocks, ask_for_room, grant_firings, ration_areas
from .trigger_occasions import (
    Firing,
    FiringAmounts,
    FiringCount,
    KillsSense,
    UnitGateRows,
    count_kills,
    keep_track,
    list_for_the_fallen,
    list_for_the_living,
)
from .trigger_recipients import FoundDistances, FoundRows
from .trigger_rows import HeldBack, senses_read
from .trigger_spawns import army_room, kind_room
from .trigger_tables import CheckedPays, UnitGates, UnitTrigger, trigger_senses, trigger_tables
from .unit_senses import UnitSenses, unit_senses
from .variant_lookup import BaseRows, ChangedCount, ChangedRows, following_identity
from .vision import Hidden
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
def _has_events(rules: GameRules) -> bool:
    """Whether some row waits for a blow, a death or a capture, or a condition reads what is counted from them."""
    names = list(unit_senses(rules.registry))
    counted, read = {names.index(sense.__name__) for sense in COUNTED_SENSES}, unit_machines(rules).senses_read
    if entries_in_play(rules):
        read = read | senses_read(trigger_tables(rules)[UnitGates])
    return bool(counted & read) or any(row.on not in (None, "spawn", "tick") for _, row in entries_in_play(rules))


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

    _listing: Kernel[..., int]
    """The one of its kernels that lists the triggers to try."""

    def count_tries(self) -> None:
        """In a traced match, try them with a copy of the kernel that counts."""
        self.kernels = [tallying(one) if one is try_triggers else one for one in self.kernels]

    def _set_kernels(self, rules: GameRules, first: Kernel[..., Any], *last: Kernel[..., Any]) -> None:
        rows, kinds = [entry.rule for entry in entries_in_play(rules)], rules.kinds.values()
        traits = [trait for trait in rules.registry.traits if any(getattr(kind, trait.key, None) for kind in kinds)]
        needs_room = bool(self.world[UnitTrigger]["needs_room"].any())
        self.kernels = [
            first,
            self._listing,  # before the senses, since it notes ambushes
            *(one.kernel for one in self.world[SenseKernels]),
            try_triggers,
            *[ration_areas] * any(row.radius is not None for row in rows),
            *[ask_for_room] * needs_room,
            *[grant_firings] * (needs_room or bool(self.world[CheckedPays].any())),
            land_effects,
            *[land_strongest] * any(not row.adds_up for row in rows),
            *[land_on_teams] * any(row.has_team_effects for row in rows),
            *last,
            *map(following_identity, traits if rules.statuses else ()),
        ]

    def run_python(self, count: int) -> None:
        world = self.world
        if count == NO_ROOM:
            room, width = 2 * world[FiringCount]["used"].item(0), world[FiringAmounts].shape[1]
            world.provide(Firing, blank(Firing, room))
            world.provide(FiringAmounts, np.zeros((room, width)))
            world.call(self._listing)
            return
        if count == COUNT_ROOM:
            world[ArmyRoom][:], world[KindRoom][:] = army_room(world), kind_room(world)
            return
        if count > 1:
            refresh_stats(world, world.picked(count - 1))
        if world[FiringCount]["for_python"].item(0):
            land_in_python(world)


@plugin.processor()
class FireTriggers(_TriggerSystem):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._listing = list_for_the_living
        start_bearers(world)
        forget_dead(world)
        world.provide(VariantList, [], saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world = self.world
        world.provide(EventsWanted, _has_events(rules))
        world.provide(SenseKernels, [])
        if not self.is_needed():
            start_bearers(world)
            forget_dead(world)
            world.provide(VariantList, [])
            return
        for key, table in trigger_tables(rules).items():
            world.provide(key, table)
        if world.events is not None:
            start_showing_effects(world)
        world.provide(UnitGateRows, world[UnitGates].rows)
        world.provide(BaseRows, world.get(Kinds).register(np.arange(len(rules.kinds) * SIDES)))
        self._provide_senses(rules)
        width = max((len(one.amounts()) for _, one in entries_in_play(rules)), default=1)
        world.provide(FiringAmounts, np.zeros((0, width)))
        for key, count in ((Firing, 0), (FiringCount, 1), (ChangedCount, 1)):
            world.provide(key, blank(key, count))
        world.provide(TimesFired, np.zeros(len(entries_in_play(rules)), np.int64))
        world.provide(TimesHeldBack, np.zeros((len(entries_in_play(rules)), len(HeldBack)), np.int64))
        world.provide(ArmyRoom, np.zeros(len(world[Team]), np.int64))
        world.provide(KindRoom, np.zeros((SIDES, len(rules.units)), np.int64))
        world.provide(TakenStocks, np.zeros((len(world[Team]), len(resource_names(rules)))))
        self._set_kernels(rules, keep_track, settle_before_blows)

    def _provide_senses(self, rules: GameRules) -> None:
        world, names, own = self.world, trigger_senses(rules), len(describe_senses(UnitSenses))
        values, read = np.zeros(len(names)), senses_read(world[UnitGates])
        added = {place: one for place, one in enumerate(rules.registry.unit_senses.values(), own) if place in read}
        world.provide(SenseKernels, list(map(_sense_kernel, added.values())))
        world.provide(TriggerReads, np.array(list(added), np.int64))
        world.provide(TriggerReading, np.array([(min(read, default=own) < own,)], dtype_of(TriggerReading)))
        world.provide(TriggerLookups, lookups(rules, names[names.index("stacks") + 1 :]))
        world.provide(KillsSense, names.index("kills"))
        world.provide(TriggerValues, values)
        world.provide(BearerSenses, values[:own].view(dtype_of(UnitSenses)))

    def is_needed(self) -> bool:
        """Also for statuses alone, which upgrades give or a reload may have left on units."""
        rules = self.world.get(GameRules)
        return bool(entries_in_play(rules) or rules.statuses or _has_events(rules))

    def extend_stats(self) -> None:
        self.world.provide(StatVariants, StatVariants(self.world) if self.is_needed() else None)

    def make_room(self, capacity: int) -> None:
        if not self.is_needed():
            return
        world, rules, senses = self.world, self.world.get(GameRules), list[RowKernel](self.world[SenseKernels])
        fit_bearers(world, capacity)
        fit_dead(world, capacity, trigger_names(rules), trigger_senses(rules))
        for key, number in ((FoundRows, np.int64), (FoundDistances, np.float64), (Strongest, np.int64)):
            world.provide(key, np.zeros(capacity + 1, number))
        # Spawning can make the table grow before the traits have followed these.
        world.provide(ChangedRows, np.resize(world.resources.get(ChangedRows, np.zeros(1, np.int64)), capacity + 1))
        world.provide(TriggerAdded, columns := np.zeros((len(senses), capacity)))
        for one, column in zip(senses, columns, strict=True):
            world.provide(one.column, column)


@plugin.processor()
class FireDeathTriggers(_TriggerSystem):
    def adopt_rules(self, rules: GameRules) -> None:
        self._listing = list_for_the_fallen
        if self.is_needed():
            self._set_kernels(rules, count_kills, keep_fallen, settle_after_blows)

    def is_needed(self) -> bool:
        return _has_events(self.world.get(GameRules))
