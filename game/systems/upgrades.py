"""A team researches an upgrade once: in a producer that lists it, or else by itself."""

from dataclasses import dataclass, field
from typing import NewType

import esper
import numpy as np

from ...engine.ecs import Array, Clock, System, World, kernel
from ..model.frame import Event, EventKind
from ..model.lineup import Lineup
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .components import Team
from .effects import show_at_castles
from .good_rules import UpgradeRule
from .market import UpgradeState, UpgradeStates
from .plugin import Plugin

plugin = Plugin()
plugin.family("upgrades", UpgradeRule, "What a team researches once, for a status or for what requires it.")

NextResearch = NewType("NextResearch", int)
"""The first tick at whose end a research with no producer is done."""
DoneUpgrades = NewType("DoneUpgrades", Array)
"""[team, n]: the upgrades that it has done, in that order, and then -1."""
_NEVER = 2**62


@dataclass
class Upgrades:
    """A plain component of a team's entity."""

    done: list[str] = field(default_factory=list)  # in the order of their research
    under_way: dict[str, int] = field(default_factory=dict)  # with no producer, each with its last tick


def upgrades_of(world: World, team: int) -> Upgrades:
    return esper.component_for_entity(world.tables[Team].entities[team], Upgrades)


def start_research(world: World, team: int, name: str) -> None:
    """For an upgrade that no producer lists."""
    ticks = world.ticks_in(world.get(GameRules).upgrades[name].seconds)
    upgrades_of(world, team).under_way[name] = world.tick + ticks - 1
    tabulate_upgrades(world)


def finish_upgrade(world: World, team: int, name: str) -> None:
    own = upgrades_of(world, team)
    own.under_way.pop(name, None)
    if name not in own.done:  # a producer may have changed hands meanwhile
        own.done.append(name)
        world.emit(Event(world.tick + 1, EventKind.RESEARCHED, team, text=name))
        show_at_castles(world, world.get(GameRules).upgrades[name].look, team)
    tabulate_upgrades(world)


def tabulate_upgrades(world: World) -> None:
    """Give kernels what the components say. Upgrades that the rules no longer have are forgotten."""
    numbers = {name: number for number, name in enumerate(world.get(GameRules).upgrades)}
    states, ends = np.zeros((SIDES, len(numbers)), np.int8), [_NEVER]
    done = np.full((SIDES, len(numbers) + 1), -1)
    for team in range(world.get(Lineup).teams + 1):
        own = upgrades_of(world, team)
        own.done = [name for name in own.done if name in numbers]
        own.under_way = {name: tick for name, tick in own.under_way.items() if name in numbers}
        for names, state in ((own.under_way, UpgradeState.UNDER_WAY), (own.done, UpgradeState.DONE)):
            for name in names:
                states[team, numbers[name]] = state
        done[team, : len(own.done)] = [numbers[name] for name in own.done]
        ends += own.under_way.values()
    world.provide(UpgradeStates, states)
    world.provide(DoneUpgrades, done)
    world.provide(NextResearch, min(ends))


@kernel
def is_research_done(clock: Clock, next_research: NextResearch) -> bool:
    """Ask for Python when it is."""
    return clock.tick >= next_research


@plugin.processor()
class Research(System):
    kernels = (is_research_done,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        for team in range(world.get(Lineup).teams + 1):
            esper.add_component(world.tables[Team].entities[team], Upgrades())

    def adopt_rules(self, rules: GameRules) -> None:
        tabulate_upgrades(self.world)

    def is_needed(self) -> bool:
        return bool(self.world.get(GameRules).upgrades)

    def run_python(self, count: int) -> None:
        world = self.world
        for team in range(1, world.get(Lineup).teams + 1):
            for name in [name for name, tick in upgrades_of(world, team).under_way.items() if tick <= world.tick]:
                finish_upgrade(world, team, name)
