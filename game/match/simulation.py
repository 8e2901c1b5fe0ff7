"""The world of one match and its systems: setting them up, and giving them their rules."""

import inspect
from collections.abc import Callable

import esper
import numpy as np

from ...engine.ecs import Kinds, PermanentTable, System, TickLoop, World, packed, tabulate
from ...engine.errors import InputError
from ...engine.space.grid import Grid
from ..generals.plans import Plans
from ..generals.sites import make_sites
from ..maps.landscape import Landscape
from ..maps.path_maps import PathMaps
from ..model.frame import Outcome
from ..model.lineup import Lineup, alliance_numbers
from ..model.prices import goods
from ..model.quantities import SIDES
from ..model.rules import CadenceRule, GameRules
from ..rules.rulebook import Rulebook
from ..schedule import SCHEDULE
from ..systems.components import Alliances, CanBeNeutral, Construction, Identity, Position, Shape, Team
from ..systems.health import HealthRule
from ..systems.plugin import OwningMatch
from ..systems.spawning import spawn
from ..systems.tallies import BY_GOOD, DeathMap, new_death_map

_SALT_STRIDE = 0x9E3779B97F4A7C15  # large and odd, so that each salt moves a run of seeds far from every other


class Simulation:
    """It holds the map's buildings, but no units yet. Systems get only its `world`."""

    def __init__(self, world: World, rules: Rulebook, landscape: Landscape, lineup: Lineup) -> None:
        self.world, self.loop = world, TickLoop(world)
        self.set_rules(rules, landscape, lineup)
        kinds = world.get(Kinds)
        self._bodies = world.add_table(Identity, Position, Construction, *kinds.traits)
        for tally, number in BY_GOOD.items():
            world.provide(tally, np.zeros((SIDES, len(goods(rules))), number), saved=True)
        world.provide(DeathMap, new_death_map(landscape.tiles), saved=True)
        world.add_table(Team, Plans, kind=PermanentTable)
        world.create([packed(Team), packed(Plans)], lineup.teams + 1)
        world[Team]["alive"][1:], world[Team]["gold"][1:] = True, rules.rules.starting_gold
        self._systems = [one(world) for one in rules.registry.priorities if issubclass(one, System)]
        for system in self._systems:
            system.uses_esper = type(system) not in SCHEDULE
        places = [*landscape.sites, *landscape.other_buildings]
        rows = [spawn(world, kinds.numbers[place.kind], place.team, [place.x], [place.y])[0] for place in places]
        make_sites(world, rows[: len(landscape.sites)])
        self.start_systems()
        world.on_resize.append(self._follow_table)

    def set_rules(self, rules: Rulebook, landscape: Landscape, lineup: Lineup) -> None:
        """Make the stat tables. The systems take on the rules in `start_systems`."""
        world, kinds = self.world, Kinds(rules.kinds, SIDES, rules.registry.traits)
        self.rules, self._room = rules, None  # until they have, they must not follow a table that grows
        for key, resource in ((GameRules, rules), (Landscape, landscape), (Lineup, lineup), (Kinds, kinds)):
            world.provide(key, resource)
        world.provide(Grid, landscape.grid)
        world.provide(PathMaps, landscape.path_maps)
        world.provide(Shape, kinds.stats(Shape, kinds.rules))
        world.provide(Alliances, np.array(alliance_numbers(lineup.alliances, lineup.teams)))
        world.provide(CanBeNeutral, np.array([kind.can_be_neutral for kind in kinds.rules]))
        for rule, key in rules.registry.stat_tables:
            world.provide(rule, kinds.stats(rule, [getattr(kind, key) if key else kind for kind in kinds.rules]))
        for rule, key in rules.registry.setting_tables:
            world.provide(rule, tabulate(rule, [getattr(rules.rules, key) if key else rules.rules]))
        world.provide(CadenceRule, tabulate(CadenceRule, [rules.rules.cadence]))
        for team, level in enumerate(lineup.difficulty, 1):
            world[HealthRule]["health"][team::SIDES] *= rules.difficulties[level].health

    def start_systems(self) -> None:
        for system in self._systems:
            system.adopt_rules(self.rules)
        for system in self._systems:
            system.extend_stats()
        self._make_room()
        for system in self._systems:
            esper.remove_processor(type(system))
            if system.is_needed():
                esper.add_processor(system, self.rules.registry.priorities[type(system)])
                for kernel in (*system.kernels, *system.called):
                    self.world.bind(kernel)
        self.loop.rebuild()

    def add_python_processors(self) -> None:
        """Those of plug-ins that are no systems. They are made last, as they may look at the whole match."""
        match = self.world[OwningMatch]
        for processor, priority in self.rules.registry.priorities.items():
            if not issubclass(processor, System):
                try:
                    inspect.signature(processor).bind(match)
                except TypeError:
                    place = vars(processor)["plugin"].processors[processor].source
                    raise InputError(f"{place}: {processor.__name__} needs a method `__init__(self, match)`") from None
                esper.add_processor(processor(match), priority)  # pyright: ignore[reportCallIssue]

    @property
    def play(self) -> Callable[[float], None]:
        """A function that plays some ticks, or fewer if the match ends. Ask again if a `process` may have changed."""
        resources, resumes = self.world.resources, False

        def goes_on() -> bool:
            return resources[Outcome] is None

        def play(ticks: float) -> None:
            nonlocal resumes
            self.loop.play(ticks, goes_on, resumes=resumes)
            resumes |= ticks > 0

        return play

    def _follow_table(self) -> None:
        if self._room not in (None, self._bodies.capacity):
            self._make_room()

    def _make_room(self) -> None:
        self._room = self._bodies.capacity
        for system in self._systems:
            system.make_room(self._room)


def new_world(rules: Rulebook, seed: int, match: object) -> World:
    """Its random numbers are drawn from the seed, moved by the rules' salt."""
    world = World(rules.rules.tick_rate, seed ^ (rules.rules.salt * _SALT_STRIDE % 2**63))
    world.provide(OwningMatch, match)
    return world
