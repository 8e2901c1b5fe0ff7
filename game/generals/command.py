"""The general AI: at its own intervals, each general senses, thinks, gives orders and picks its next unit."""

import math
from dataclasses import dataclass
from itertools import chain, repeat
from typing import TYPE_CHECKING

import esper
import numpy as np

from ...engine.ai.senses import by_position
from ...engine.ecs import Array, blank, tabulate
from ...engine.space.heap import new_heap
from ..model.frame import Decision
from ..model.quantities import SIDES
from ..systems.components import Team
from ..systems.system import System
from .brain import Brain, GeneralRule, MinePickingBrain
from .buying import Matchups, Mix, choose_unit
from .plans import Activations, Plans, TacticsRule, Travel
from .senses import GeneralSenses, sense
from .site_senses import Districts, SiteReadings, count_districts, new_outlook, scout
from .sites import size_sites
from .squad_transfers import Queue
from .tactics import give_orders
from .targets import survey

if TYPE_CHECKING:
    from ..match.world_setup import Battlefield


@dataclass
class General:
    """A team's leader: a cold component of the team's entity."""

    name: str
    rule: GeneralRule
    brain: Brain
    since: int = 0  # the tick of its last decision
    extra_senses: tuple[float, ...] = ()  # from plug-ins, as it last thought


class Command(System):
    kernels = (survey,)
    called = (sense, give_orders, choose_unit)

    def __init__(self, world: "Battlefield") -> None:
        super().__init__(world)
        world.provide(GeneralSenses, blank(GeneralSenses, world.team_count + 1), saved=True)
        world.provide(Activations, blank(Activations, world.team_count + 1), saved=True)
        for team, name in enumerate(world.generals, 1):
            rule = world.rules.generals[name]
            esper.add_component(world.tables[Team].entities[team], General(name, rule, rule.build()))

    def adopt_rules(self) -> None:
        world = self.world
        rules = [world.rules.generals[name] for name in world.generals]
        for team, rule in enumerate(rules, 1):
            general = general_of(world, team)
            general.name = world.generals[team - 1]
            if general.rule is not rule and general.rule.model_dump() != rule.model_dump():
                state, general.rule, general.brain = general.brain.state, rule, rule.build()
                general.brain.resume(state)
        slowness = [world.rules.difficulties[level].think_interval for level in world.difficulty]
        self._intervals = {n + 1: world.ticks_in(rule.think_interval * slowness[n]) for n, rule in enumerate(rules)}
        self.interval = math.gcd(*self._intervals.values())
        world[Plans]["commitment"][1:] = [rule.commitment for rule in rules]
        world[Plans]["graded"][1:] = [general_of(world, team).brain.graded for team in self._intervals]
        world.provide(TacticsRule, tabulate(TacticsRule, [None, *(rule.tactics for rule in rules)]))
        world.provide(Matchups, world.rules.matchups)
        world.provide(Mix, np.zeros((3, len(world.rules.matchups))))
        size_sites(world)
        self._strategists = {
            team for team in self._intervals if isinstance(general_of(world, team).brain, MinePickingBrain)
        }
        world[Plans]["picks_mines"][1:] = [team in self._strategists for team in self._intervals]
        self._senses, self._activations = (list(by_position(world[key])) for key in (GeneralSenses, Activations))
        if self._strategists:
            world.provide(Districts, np.zeros((len(world[Travel]), SIDES)))
            world.provide(SiteReadings, new_outlook(world[Travel]))
            world.bind(count_districts)
            world.bind(scout)

    def make_room(self, capacity: int) -> None:
        self.world.provide(Queue, new_heap(capacity))

    def attend(self, count: int) -> None:
        world, senses, activations = self.world, self._senses, self._activations
        if self._strategists and any(world.tick % self._intervals[team] == 0 for team in self._strategists):
            world.call(count_districts)
        for team, interval in self._intervals.items():
            general = general_of(world, team)
            if world.tick % interval or not world.call(sense, team, general.since):
                continue
            brain, before = general.brain, general.brain.state
            if team in self._strategists:
                self._let_pick_mine(general, team, senses[team])
            if world.extra_senses:
                general.extra_senses = tuple(float(read(team)) for read in world.extra_senses)
            brain.think(
                np.append(senses[team], general.extra_senses) if world.extra_senses else senses[team], activations[team]
            )
            world.call(give_orders, team)
            world.call(choose_unit, team)
            if brain.state != before:
                general.since = world.tick
                if world.events is not None:
                    reason = brain.reason(senses_of(world, team))
                    world.emit(Decision(world.tick + 1, team, before, brain.state, *reason))

    def _let_pick_mine(self, general: General, team: int, senses: Array) -> None:
        world, brain = self.world, general.brain
        if isinstance(brain, MinePickingBrain) and world.call(scout, team):
            chosen, mine = world[Plans]["mine"], brain.pick_mine(senses, world[SiteReadings])
            if mine != chosen[team]:
                chosen[team] = mine
                world.call(sense, team, general.since)  # many senses are about the chosen mine


def general_of(world: "Battlefield", team: int) -> General:
    return esper.component_for_entity(world.tables[Team].entities[team], General)


def senses_of(world: "Battlefield", team: int) -> dict[str, float]:
    """What a general sensed when it last thought."""
    general = general_of(world, team)
    values = chain(world[GeneralSenses].item(team), general.extra_senses, repeat(0.0))
    return dict(zip(general.rule.senses, values, strict=False))
