"""The world of one match and its systems: setting them up, and giving them their rules."""

import inspect
from collections.abc import Callable, Collection

import esper
import numpy as np

from ...engine.ecs import Array, Kinds, PermanentTable, System, TickLoop, World, packed, tabulate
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
from ..model.rules import CadenceRule, GameRules, once_per_rulebook
from ..rules.rulebook import Rulebook
from ..schedule import SCHEDULE
from ..systems.components import Alliances, CanBeNeutral, Construction, Identity, Position, Shape, Team
from ..systems.health import HealthRule
from ..systems.plugin import OwningMatch
from ..systems.spawning import spawn
from ..systems.tallies import BY_GOOD

_SALT_STRIDE = 0x9E3779B97F4A7C15  # large and odd, so that each salt moves a run of seeds far from every other


class Simulation:
    """It holds the map's buildings, and whatever units `populate` makes. Systems get only its `world`."""

    def __init__(
        self,
        world: World,
        rules: Rulebook,
        landscape: Landscape,
        lineup: Lineup,
        populate: Callable[[], None] = lambda: None,
        *,
        is_watched: bool = True,
        left_out: Collection[type[System]] = (),
    ) -> None:
        """Unless it `is_watched`, esper gets no units or buildings. Systems that are `left_out` only set it up."""
        self._left_out = left_out
        self.world, self.loop = world, TickLoop(world)
        self.set_rules(rules, landscape, lineup)
        kinds = world.get(Kinds)
        self._bodies = world.add_table(Identity, Position, Construction, *kinds.traits)
        self._bodies.is_lazy = not is_watched
        for tally, number in BY_GOOD.items():
            world.provide(tally, np.zeros((SIDES, len(goods(rules))), number), saved=True)
        world.add_table(Team, Plans, kind=PermanentTable)
        world.create([packed(Team), packed(Plans)], lineup.teams + 1)
        world[Team]["alive"][1:], world[Team]["gold"][1:] = True, rules.rules.starting_gold
        self._systems = [one(world) for one in rules.registry.priorities if issubclass(one, System)]
        self._needed: list[System] = []
        for system in self._systems:
            system.uses_esper = type(system) not in SCHEDULE
        places = [*landscape.sites, *landscape.other_buildings]
        rows = [spawn(world, kinds.numbers[place.kind], place.team, [place.x], [place.y])[0] for place in places]
        make_sites(world, rows[: len(landscape.sites)])
        self._adopt_rules()
        populate()  # ahead of the scratch space, which would be made anew each time that the table grew
        self._prepare_systems()
        world.on_resize.append(self._follow_table)

    def set_rules(self, rules: Rulebook, landscape: Landscape, lineup: Lineup) -> None:
        """Make the stat tables. The systems take on the rules in `start_systems`."""
        world, kinds = self.world, Kinds(rules.kinds, SIDES, rules.registry.traits)
        self.rules, self._room = rules, None  # until they have, they must not follow a table that grows
        for key, resource in ((GameRules, rules), (Landscape, landscape), (Lineup, lineup), (Kinds, kinds)):
            world.provide(key, resource)
        world.provide(Grid, landscape.grid)
        world.provide(PathMaps, landscape.path_maps)
        world.provide(Alliances, np.array(alliance_numbers(lineup.alliances, lineup.teams)))
        world.provide(CanBeNeutral, np.array([kind.can_be_neutral for kind in kinds.rules]))
        for rule, table in _stats_by_kind(rules).items():
            world.provide(rule, kinds.spread(table))
        for rule, table in _settings(rules).items():
            world.provide(rule, table.copy())
        for team, level in enumerate(lineup.difficulty, 1):
            world[HealthRule]["health"][team::SIDES] *= rules.difficulties[level].health

    def start_systems(self) -> None:
        self._adopt_rules()
        self._prepare_systems()

    def _adopt_rules(self) -> None:
        for system in self._systems:
            system.adopt_rules(self.rules)
        for system in self._systems:
            system.extend_stats()

    def _prepare_systems(self) -> None:
        self._make_room()
        for system in self._needed:
            esper.remove_processor(type(system))
        self._needed = [one for one in self._systems if type(one) not in self._left_out and one.is_needed()]
        for system in self._needed:
            esper.add_processor(system, self.rules.registry.priorities[type(system)])
        self.world.bind_all([kernel for system in self._needed for kernel in (*system.kernels, *system.called)])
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

    def play(self, ticks: float, resumes: bool = False) -> None:
        """Play some ticks, or fewer if the match ends. It `resumes` if no `process` has changed since the last call."""
        resources = self.world.resources
        self.loop.play(ticks, lambda: resources[Outcome] is None, resumes=resumes)

    def _follow_table(self) -> None:
        if self._room not in (None, self._bodies.capacity):
            self._make_room()

    def _make_room(self) -> None:
        self._room = self._bodies.capacity
        for system in self._systems:
            system.make_room(self._room)


@once_per_rulebook
def _stats_by_kind(rules: Rulebook) -> dict[type, Array]:
    kinds, declared = rules.kinds.values(), [(Shape, None), *rules.registry.stat_tables]
    return {rule: tabulate(rule, [getattr(kind, key) if key else kind for kind in kinds]) for rule, key in declared}


@once_per_rulebook
def _settings(rules: Rulebook) -> dict[type, Array]:
    declared = [*rules.registry.setting_tables, (CadenceRule, "cadence")]
    return {rule: tabulate(rule, [getattr(rules.rules, key) if key else rules.rules]) for rule, key in declared}


def new_world(rules: Rulebook, seed: int, match: object) -> World:
    """Its random numbers are drawn from the seed, moved by the rules' salt."""
    world = World(rules.rules.tick_rate, seed ^ (rules.rules.salt * _SALT_STRIDE % 2**63))
    world.provide(OwningMatch, match)
    return world
