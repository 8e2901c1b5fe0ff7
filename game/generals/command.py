"""The general AI: at its own intervals, each general senses, thinks, gives orders and picks its next unit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, repeat
from numbers import Real
from typing import Any

import esper
import numpy as np

from ...engine.ai.senses import by_position
from ...engine.ecs import Array, System, World, blank, tabulate
from ...engine.errors import InputError
from ...engine.space.heap import new_heap
from ..model.frame import Decision
from ..model.lineup import Lineup
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..systems.components import NOBODY, Team
from ..systems.market import Production
from ..systems.orders import Squad
from ..systems.plugin import OwningMatch, Plugin
from ..systems.resources import Stocks
from ..systems.spawning import is_in_play
from ..systems.vision import fog_lifted
from .brain import Brain, GeneralRule, MinePickingBrain
from .buying import choose_unit
from .disbanding import disband
from .fsm import FsmRule
from .fuzzy import FuzzyRule
from .investing.planner import INVESTING_KERNELS, Investor
from .minimax import MinimaxRule
from .neural import NeuralRule
from .neutrals import post_neutrals
from .plans import Activations, CastlesRule, Plans, Presence, Site, TacticsRule, Travel
from .resigning import Resignations
from .senses import GeneralSenses, sense
from .site_senses import NearbyStrength, SiteReadings, new_site_readings, sense_sites, sum_nearby_strength
from .sites import size_sites
from .squad_transfers import Queue
from .tactics import give_orders
from .targets import survey
from .utility import UtilityRule

plugin = Plugin()
plugin.settings("castles")(CastlesRule)
for _brain in (FsmRule, FuzzyRule, NeuralRule, UtilityRule, MinimaxRule):
    plugin.brain(_brain)


@dataclass
class General:
    """The AI that leads a team. It is a plain Python component of the team's entity."""

    name: str
    rule: GeneralRule
    brain: Brain
    since: int = 0  # the tick of its last decision
    extra_senses: tuple[float, ...] = ()  # from plug-ins and resources, as it last thought


@plugin.processor()
class Command(System):
    kernels = (survey,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        lineup, rules, self.investor = world.get(Lineup), world.get(GameRules), Investor(world)
        self.resignations = Resignations(world)
        world.provide(GeneralSenses, blank(GeneralSenses, lineup.teams + 1), saved=True)
        world.provide(Activations, blank(Activations, lineup.teams + 1), saved=True)
        for team, name in enumerate(lineup.generals, 1):
            rule = rules.generals[name]
            esper.add_component(world.tables[Team].entities[team], General(name, rule, rule.build()))

    def adopt_rules(self, rules: GameRules) -> None:
        world, lineup = self.world, self.world.get(Lineup)
        self._intervals: dict[int, int] = {}  # each team's ticks between decisions
        self._generals = {team: general_of(world, team) for team in range(1, lineup.teams + 1)}
        for team, (name, level) in enumerate(zip(lineup.generals, lineup.difficulty, strict=True), 1):
            general, rule, plans = self._generals[team], rules.generals[name], world[Plans][team]
            general.name = name
            if list(general.rule.senses) != list(rule.senses):
                general.extra_senses = ()
            if general.rule is not rule and _essentials(general.rule) != _essentials(rule):
                state, general.rule, general.brain = general.brain.state, rule, rule.build()
                general.brain.resume(state)
            plans["commitment"], plans["graded"] = rule.commitment, general.brain.graded
            plans["picks_mines"] = isinstance(general.brain, MinePickingBrain)
            self._intervals[team] = world.ticks_in(rule.think_interval * rules.difficulties[level].think_interval)
        self.interval = math.gcd(*self._intervals.values())
        self._mine_pickers = {team for team in self._intervals if world[Plans]["picks_mines"][team]}
        tactics = [rules.generals[name].tactics for name in lineup.generals]
        world.provide(TacticsRule, tabulate(TacticsRule, [None, *tactics]))
        self._buys_units = is_in_play(world, Production)
        self.investor.adopt_rules(rules)
        self.resignations.adopt_rules(rules)
        investing = INVESTING_KERNELS if self.investor.build_orders else ()
        self.called = (sense, give_orders, *[choose_unit, disband] * self._buys_units, *investing)
        size_sites(world)
        self.uses_esper = bool(rules.plugins.names)  # their senses and brains may
        self._senses, self._activations = (list(by_position(world[key])) for key in (GeneralSenses, Activations))
        self._armies = world[Team]["army"]
        if self._mine_pickers:
            world.provide(NearbyStrength, np.zeros((len(world[Travel]), SIDES)))
            world.provide(SiteReadings, new_site_readings(world[Travel]))
            self.called += (sum_nearby_strength, sense_sites)

    def make_room(self, capacity: int) -> None:
        self.world.provide(Queue, new_heap(capacity))

    def run_python(self, count: int) -> None:
        world, senses, activations = self.world, self._senses, self._activations
        if self._armies.item(NOBODY):
            post_neutrals(world)
        if self._mine_pickers and any(world.tick % self._intervals[team] == 0 for team in self._mine_pickers):
            world.call(sum_nearby_strength)
        for team, interval in self._intervals.items():
            general = self._generals[team]
            if world.tick % interval or not world.call(sense, team, general.since):
                continue
            brain, before = general.brain, general.brain.state
            if team in self._mine_pickers:
                self._let_pick_mine(general, team, senses[team])
            sensed = senses[team]
            if len(general.rule.senses) > len(sensed):
                general.extra_senses = _extra_senses(world, team)
                sensed = np.concatenate((sensed, general.extra_senses))
            if team in self.resignations.programs:
                self.resignations.consider(team, sensed)
            brain.think(sensed, activations[team])
            world.call(give_orders, team)
            if self.investor.build_orders:
                self.investor.decide(team, interval / world.tick_rate, senses_of)
            if self._buys_units and world.call(choose_unit, team):
                world.call(disband, team)
            if brain.state != before:
                general.since = world.tick
                if world.events is not None:
                    reason = brain.reason(senses_of(world, team))
                    world.emit(Decision(world.tick + 1, team, before, brain.state, *reason))

    def _let_pick_mine(self, general: General, team: int, senses: Array) -> None:
        world, brain = self.world, general.brain
        if isinstance(brain, MinePickingBrain) and world.call(sense_sites, team):
            chosen, mine = world[Plans]["mine"], brain.pick_mine(senses, world[SiteReadings])
            if mine != chosen[team]:
                chosen[team] = mine
                world.call(sense, team, general.since)  # many senses are about the chosen mine


def sense_afresh(world: World, teams: list[int]) -> dict[int, Array]:
    """What some living teams' generals would sense at the end of this tick, without fog. Their plans are kept."""
    kept = {key: world[key].view(np.uint8).copy() for key in (Squad, Plans, Site, Presence, GeneralSenses)}
    world.call(survey)
    found = {}
    for team in teams:
        with fog_lifted(world):
            world.call(sense, team, general_of(world, team).since - 1)
        world[GeneralSenses]["time"][team] = (world.tick + 1) / world.tick_rate
        found[team] = np.r_[world[GeneralSenses].item(team), _extra_senses(world, team)]
    for key, content in kept.items():
        world[key].view(np.uint8)[:] = content
    return found


def _essentials(rule: GeneralRule) -> object:
    """All that its brain is built from."""
    return rule.model_dump(), list(rule.senses)


def _extra_senses(world: World, team: int) -> tuple[float, ...]:
    added = world.get(GameRules).registry.senses.values()
    return *(_read(one, world[OwningMatch], team) for one in added), *world[Stocks][team].tolist()


def _read(sense: Callable[[Any, int], float], match: object, team: int) -> float:
    value = sense(match, team)
    if not isinstance(value, Real | np.bool_) or not math.isfinite(value):
        place = f"{sense.__code__.co_filename}:{sense.__code__.co_firstlineno}"
        raise InputError(f"{place}: the sense {sense.__name__} must give a finite number, not {value!r}")
    return float(value)


def general_of(world: World, team: int) -> General:
    return esper.component_for_entity(world.tables[Team].entities[team], General)


def senses_of(world: World, team: int) -> dict[str, float]:
    """What a general sensed when it last thought."""
    general = general_of(world, team)
    values = chain(world[GeneralSenses].item(team), general.extra_senses, repeat(0.0))
    return dict(zip(general.rule.senses, values, strict=False))
