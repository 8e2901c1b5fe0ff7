"""An upgrade's status goes to each of its team's units and buildings that it is for, present and future."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Clock, Record, Rows, System, World, blank, helper, kernel
from ..model.rules import GameRules
from .bearers import Bearers, slots_of
from .catalog import upgraded_kinds
from .components import Identity
from .plugin import Plugin
from .statuses import end_status, give_status
from .upgrades import DoneUpgrades

plugin = Plugin()

UpgradeEffects = NewType("UpgradeEffects", Array)
"""[upgrade, kind]: one more than the status that it gives, or 0."""
EffectNames = NewType("EffectNames", object)
"""The same by name, to tell whether a reload has changed it."""


class UpgradeMark(Record):
    """For each row of entities: as what it has had how many of its team's upgrades."""

    owner: int  # its id, since rows are reused
    kind: int
    team: int
    upgrades: int


class UpgradeColumns(NamedTuple):
    marks: Rows[UpgradeMark]
    identity: Rows[Identity]
    bearers: Bearers
    done: DoneUpgrades
    effects: UpgradeEffects
    clock: Clock


@kernel
def apply_upgrades(columns: UpgradeColumns) -> None:
    """Give each entity what it has yet to get. One that has changed its kind or its team starts afresh."""
    for i in range(len(columns.identity)):
        who, mark = columns.identity[i], columns.marks[i]
        if not who.present:
            continue
        if mark.owner != who.id or mark.kind != who.kind or mark.team != who.team:
            if mark.owner == who.id and mark.upgrades > 0:
                _take_away(columns.bearers, i, who.id)
            mark.owner, mark.kind, mark.team, mark.upgrades = who.id, who.kind, who.team, 0
        while columns.done[who.team, mark.upgrades] >= 0:
            effect = columns.effects[columns.done[who.team, mark.upgrades], who.kind]
            if effect:
                give_status(columns.bearers, columns.identity, i, effect - 1, columns.clock)
            mark.upgrades += 1


@helper
def _take_away(bearers: Bearers, row: int, owner: int) -> None:
    for slot in slots_of(bearers, row) if bearers.rows[row].owner == owner else range(0):
        held = bearers.held[slot]
        if held.stacks > 0 and held.source_id == owner and not bearers.statuses[held.status].is_limited:
            end_status(bearers, row, slot)


@plugin.processor()
class ApplyUpgrades(System):
    kernels = (apply_upgrades,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(UpgradeMark, blank(UpgradeMark, 0), saved=True)
        world.provide(EffectNames, [], saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, statuses = self.world, list(rules.statuses)
        named = [(name, rules.upgrades[name].apply, kinds) for name, kinds in upgraded_kinds(rules).items()]
        if named != world[EffectNames]:
            world[UpgradeMark]["kind"] = -1
            world.provide(EffectNames, named)
        if self.is_needed():
            effects = [
                np.isin(list(rules.kinds), kinds) * (statuses.index(one) + 1 if one else 0) for _, one, kinds in named
            ]
            world.provide(UpgradeEffects, np.array(effects, np.int64))

    def make_room(self, capacity: int) -> None:
        if self.is_needed() and (missing := capacity - len(old := self.world[UpgradeMark])) > 0:
            self.world.provide(UpgradeMark, np.concatenate([old, blank(UpgradeMark, missing)], dtype=old.dtype))

    def is_needed(self) -> bool:
        return any(upgrade.apply for upgrade in self.world.get(GameRules).upgrades.values())
