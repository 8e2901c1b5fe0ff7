"""The world of one match: its tables, its stat tables, and the making of units and buildings."""

from collections.abc import Callable, Sequence
from typing import Any

import esper
import numpy as np

from ...engine.ecs import Array, Clock, PermanentTable, Prototype, TickLoop, World, packed, tabulate, ticks_in
from ...engine.ecs.stopwatch import Stopwatch
from ...engine.rules import Rule
from ...engine.space.grid import Grid, extent
from ...engine.space.neighbors import Neighbors, new_neighbors
from ...engine.space.search import Search, new_search
from ..generals.plans import Plans
from ..generals.sites import found_sites
from ..maps.landscape import Landscape
from ..model.difficulty import DifficultyRule
from ..model.frame import Event, EventKind, Outcome
from ..model.quantities import SIDES
from ..rules.lineup import Lineup
from ..rules.rulebook import Rulebook
from ..schedule import SCHEDULE, priority
from ..systems.components import Identity, Position, Shape, Team
from ..systems.health import HealthRule
from ..systems.orders import Squad
from ..systems.squads import Formation
from ..systems.system import Trait
from ..systems.tallies import BY_KIND, DeathMap, Fielded, new_death_map

TRAITS = [trait for system in SCHEDULE for trait in system.traits]
if _strays := [trait.__name__ for trait in Trait.__subclasses__() if trait not in TRAITS]:
    raise TypeError(f"no system in game/schedule.py has {', '.join(_strays)} among its traits, so nothing would run it")
_EMPTY_SQUAD = [packed(Squad), packed(Formation)]

_SALT_STRIDE = 0x9E3779B97F4A7C15  # large and odd, so that each salt moves a run of seeds far from every other


class Battlefield(World):
    def __init__(self, rules: Rulebook, landscape: Landscape, lineup: Lineup, seed: int) -> None:
        self.luck = seed ^ (rules.rules.salt * _SALT_STRIDE % 2**63)
        """What every random number is drawn from. With no salt, it is the seed."""
        super().__init__(rules.rules.tick_rate, self.luck)
        self.seed = seed
        self.generals = lineup.generals
        self.difficulty = lineup.difficulty
        self.team_count = len(lineup.generals)
        self.set_rules(rules, landscape)
        self._bodies = self.add_table(Identity, Position, *TRAITS)
        self._room = -1
        self.extra_senses: list[Callable[[int], float]] = []  # from plug-ins; each takes a team
        self.extra_systems: list[esper.Processor] = []  # likewise
        self.stopwatch = Stopwatch()
        self.provide(Grid, landscape.grid)
        self.provide(Search, new_search(landscape.grid, landscape.landmarks))
        for tally, number in BY_KIND.items():
            self.provide(tally, np.zeros((SIDES, len(self.kinds)), number), saved=True)
        self.provide(DeathMap, new_death_map(landscape.tiles), saved=True)
        self._found_teams()
        self.systems = [system(self) for system in SCHEDULE]
        self.form_squads()  # row 0, for units that have no order
        places = [*landscape.sites, *landscape.other_buildings]
        rows = [self.spawn(self.kind_numbers[place.kind], place.team, [place.x], [place.y])[0] for place in places]
        found_sites(self, rows[: len(landscape.sites)])
        self._make_room()
        self.on_resize.append(self._make_room)
        self.start_systems()

    def set_rules(self, rules: Rulebook, landscape: Landscape) -> None:
        """Make the stat tables. The systems take on the rules in `start_systems`."""
        self.rules = rules
        self.landscape = landscape
        self.kinds = rules.kinds
        self.kind_numbers = {name: number for number, name in enumerate(self.kinds)}
        self._prototypes: dict[tuple[int, int], Prototype] = {}
        self._provide_stats()

    def spawn(self, kind: int, team: int, xs: Array | list[float], ys: Array | list[float]) -> list[int]:
        """Make entities of one kind on open ground, and return their rows."""
        if (kind, team) not in self._prototypes:
            self._prototypes[kind, team] = self.prototype(kind, team)
        rows = self.create(self._prototypes[kind, team], len(xs))
        at = np.array(rows, np.int64)
        self[Identity]["id"][at] = [self._bodies.serials[row] for row in rows]
        self[Position]["x"][at], self[Position]["y"][at] = xs, ys
        self[Fielded][team, kind] += len(rows)
        self.add_extras(kind, rows)
        return rows

    def add_extras(self, kind: int, rows: list[int], *, replacing: bool = False) -> None:
        """Give entities the plug-in components that their kind has. The component is the table itself."""
        for key, component in self.rules.plugins.components.items():
            table = getattr(list(self.kinds.values())[kind], key)
            for row in rows:
                if table is not None:
                    esper.add_component(self._bodies.entities[row], table)
                elif replacing:
                    esper.try_remove_component(self._bodies.entities[row], component)
            self.mark_unchanged()

    def form_squads(self, count: int = 1, **fields: Any) -> list[int]:
        """Make empty squads, and return their rows. Each field is one value for all, or one for each."""
        rows = self.create(_EMPTY_SQUAD, count)
        for name, values in fields.items():
            self[Squad][name][rows] = values
        return rows

    def report(self, what: EventKind, rows: list[int], others: Array | None = None) -> None:
        """Tell whoever listens what has happened to some units or buildings. `others` is a column of teams."""
        if self.events is not None:
            who, where = self[Identity], self[Position]
            teams, ids, kinds, xs, ys = who["team"], who["id"], who["kind"], where["x"], where["y"]
            for row in rows:
                team, other = teams.item(row), 0 if others is None else others.item(row)
                figure = ids.item(row), kinds.item(row), xs.item(row), ys.item(row)
                self.events.append(Event(self.tick + 1, what, team, other, *figure))

    def ticks_in(self, seconds: float) -> int:
        return ticks_in(self[Clock][0], seconds)

    def by_kind(self, values: Array) -> Array:
        """A stat table from one value for each kind: it has a row for each kind and team."""
        return np.repeat(values, SIDES, axis=0)

    def provide_stats(self, declared: type, sources: Sequence[object]) -> None:
        self.provide(declared, self.by_kind(tabulate(declared, sources)))

    def provide_rule(self, rule: Rule, declared: type | None = None) -> None:
        self.provide(declared or type(rule), tabulate(declared or type(rule), [rule]))

    def new_index(self, capacity: int, smallest: float, layers: int = 1) -> Neighbors:
        return new_neighbors(extent(self.landscape.grid), capacity, smallest, layers)

    def start_systems(self) -> None:
        names = {*self.rules.units, *(place.kind for place in (*self.landscape.sites, *self.landscape.other_buildings))}
        keys = {trait.key for trait in TRAITS if any(getattr(self.kinds[name], trait.key, None) for name in names)}
        for system in self.systems:
            system.adopt_rules()
            esper.remove_processor(type(system))
            if not system.optional or any(trait.key in keys for trait in system.traits):
                esper.add_processor(system, priority(type(system)))
        for kernel in (kernel for system in self.systems for kernel in system.called):
            self.bind(kernel)
        self._conductor = TickLoop(self, [system for system in self.systems if esper.get_processor(type(system))])

    def play(self, ticks: float) -> None:
        """Play some ticks, or fewer if the match ends."""
        resources = self.resources
        needs_python = self.stopwatch.is_on or bool(self.rules.plugins.names)  # a plug-in's sense may look at esper
        self._conductor.play(ticks, lambda: resources[Outcome] is None, by_esper=needs_python)

    def _found_teams(self) -> None:
        self.add_table(Team, Plans, kind=PermanentTable)
        self.create([packed(Team), packed(Plans)], self.team_count + 1)
        self[Team]["alive"][1:], self[Team]["gold"][1:] = True, self.rules.rules.starting_gold

    def _provide_stats(self) -> None:
        kinds = list(self.kinds.values())
        self.provide_stats(Shape, kinds)
        for trait in TRAITS:
            if trait.rule_class:
                tables = [getattr(kind, trait.key, None) for kind in kinds]
                sources = [
                    table if isinstance(table, Rule) else kind for table, kind in zip(tables, kinds, strict=True)
                ]
                self.provide_stats(trait.rule_class, sources)
        self.provide_rule(self.rules.rules.cadence)
        handicaps = [self.rules.difficulties[level] for level in self.difficulty]
        self.provide(DifficultyRule, tabulate(DifficultyRule, [None, *handicaps]))
        for team, handicap in enumerate(handicaps, 1):
            self[HealthRule]["health"][team::SIDES] *= handicap.health

    def prototype(self, kind: int, team: int) -> Prototype:
        name, rule = list(self.kinds)[kind], kind * SIDES + team
        identity = packed(Identity, kind=kind, team=team, rule=rule, is_unit=name in self.rules.units)
        traits = [
            packed(trait, rule=rule, **trait.at_birth(trait.rule_class and self[trait.rule_class][rule]))
            for trait in TRAITS
            if getattr(self.kinds[name], trait.key, None)
        ]
        return [identity, packed(Position), *traits]

    def _make_room(self) -> None:
        if self._room != self._bodies.capacity:
            self._room = self._bodies.capacity
            for system in self.systems:
                system.make_room(self._room)
