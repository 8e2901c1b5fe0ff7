"""The world of one match: its tables, its stat tables, and the making of units and buildings."""

from collections.abc import Sequence
from typing import Any

import esper
import numpy as np

from ..engine.ecs import Array, Clock, Prototype, World, packed, tabulate, ticks_in
from ..engine.rules import Rule
from ..engine.space.grid import Grid, extent
from ..engine.space.neighbors import Neighbors, new_neighbors
from ..engine.space.search import Search, new_search
from .difficulty import DifficultyRule
from .frame import Event, Happening
from .generals.sites import found_sites
from .generals.staff import Plans
from .landscape import Landscape
from .lineup import Lineup
from .quantities import SIDES
from .rulebook import Rulebook
from .schedule import SCHEDULE
from .systems.basics import Identity, Position, Shape, Team
from .systems.health import HealthRule
from .systems.orders import Squad
from .systems.squads import Formation

_TRAITS = [trait for system in SCHEDULE for trait in system.traits]
_EMPTY_SQUAD = [packed(Squad), packed(Formation)]


class Fielded:
    """The key of a resource: [team, kind], how many have been made."""


class Battlefield(World):
    def __init__(self, rules: Rulebook, landscape: Landscape, lineup: Lineup, seed: int) -> None:
        super().__init__(rules.rules.tick_rate, seed)
        self.rules = rules
        self.landscape = landscape
        self.generals = lineup.generals
        self.difficulty = lineup.difficulty
        self.team_count = len(lineup.generals)
        self.kinds = rules.kinds
        self.kind_numbers = {name: number for number, name in enumerate(self.kinds)}
        self._bodies = self.add_table(Identity, Position, *_TRAITS)
        self._room = -1
        self.provide(Grid, landscape.grid)
        self.provide(Search, new_search(landscape.grid))
        self.provide(Fielded, np.zeros((SIDES, len(self.kinds)), np.int64), saved=True)
        self._found_teams()
        self._provide_stats()
        self.systems = [system(self) for system in SCHEDULE]
        self.form_squads()  # row 0, for units that have no order
        places = [*landscape.sites, *landscape.other_buildings]
        rows = [self.spawn(self.kind_numbers[place.kind], place.team, [place.x], [place.y])[0] for place in places]
        found_sites(self, rows[: len(landscape.sites)])
        self._make_room()
        self.on_resize.append(self._make_room)
        self._start_systems()

    def spawn(self, kind: int, team: int, xs: Array | list[float], ys: Array | list[float]) -> list[int]:
        """Make entities of one kind on open ground, and return their rows."""
        if (kind, team) not in self._prototypes:
            self._prototypes[kind, team] = self._prototype(kind, team)
        rows = self.create(self._prototypes[kind, team], len(xs))
        at = np.array(rows, np.int64)
        self[Identity]["id"][at] = [self._bodies.serials[row] for row in rows]
        self[Position]["x"][at], self[Position]["y"][at] = xs, ys
        self[Fielded][team, kind] += len(rows)
        return rows

    def form_squads(self, count: int = 1, **fields: Any) -> list[int]:
        """Make empty squads, and return their rows. Each field is one value for all, or one for each."""
        rows = self.create(_EMPTY_SQUAD, count)
        for name, values in fields.items():
            self[Squad][name][rows] = values
        return rows

    def report(self, what: Happening, row: int, other: int = 0) -> None:
        """Tell whoever listens what has happened to a unit or building."""
        if self.events is not None:
            who, where = self.view(Identity, row), self.view(Position, row)
            self.emit(Event(self.tick + 1, what, who.team, other, who.id, who.kind, where.x, where.y))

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

    def _start_systems(self) -> None:
        keys = {trait.key for trait in _TRAITS if any(getattr(kind, trait.key, None) for kind in self.kinds.values())}
        running = [one for one in self.systems if not one.optional or any(trait.key in keys for trait in one.traits)]
        for system in running:
            system.adopt_rules()
            # Priorities fall in tens, which leaves room for other processors between any two.
            esper.add_processor(system, priority=10 * (len(self.systems) - self.systems.index(system)))
        for kernel in (kernel for system in running for kernel in system.kernels):
            self.bind(kernel)

    def _found_teams(self) -> None:
        self.add_table(Team, Plans)
        self.create([packed(Team), packed(Plans)], self.team_count + 1)
        self[Team]["alive"][1:], self[Team]["gold"][1:] = True, self.rules.rules.starting_gold

    def _provide_stats(self) -> None:
        kinds = list(self.kinds.values())
        self._prototypes: dict[tuple[int, int], Prototype] = {}
        self.provide_stats(Shape, kinds)
        for trait in _TRAITS:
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

    def _prototype(self, kind: int, team: int) -> Prototype:
        name, rule = list(self.kinds)[kind], kind * SIDES + team
        identity = packed(Identity, kind=kind, team=team, rule=rule, is_unit=name in self.rules.units)
        traits = [
            packed(trait, rule=rule, **trait.at_birth(trait.rule_class and self[trait.rule_class][rule]))
            for trait in _TRAITS
            if getattr(self.kinds[name], trait.key, None)
        ]
        return [identity, packed(Position), *traits]

    def _make_room(self) -> None:
        if self._room != self._bodies.capacity:
            self._room = self._bodies.capacity
            for system in self.systems:
                system.make_room(self._room)
