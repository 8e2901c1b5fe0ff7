"""Fog of war: a team sees what its own and its allies' units and buildings see, and remembers the rest."""

import math
from typing import NewType

import numpy as np

from ...engine.ecs import Array, System, World, blank
from ...engine.space.grid import Grid
from ..model.kinds import KindRule
from ..model.quantities import CELLS_A_WORD, SIDES
from ..model.rules import GameRules
from .advance_goals import LastSearched, SearchCells, note_searched_ground, search_cells
from .components import Alliances
from .estimates import ChangesHands, StaleIncome, estimate_rivals
from .fields_of_view import SiteSight, chart_sight, forget_views
from .memories import Recorded, remember
from .picture import Estimate, Memory, MemorySizes, Workforces
from .plugin import Plugin
from .vision import FogRule, FogState, Hidden, InSight, VisionRule

plugin = Plugin()
plugin.settings()(FogRule)
plugin.settings("vision")(VisionRule)

RememberedKinds = NewType("RememberedKinds", list[str])
"""The name behind each `Memory.kind`."""

_FIRST_ROOM = 64  # memories of each alliance


def memories_by_alliance(world: World) -> Array:
    """[alliance - 1, number]: the same memory as `Memory`."""
    return world[Memory].reshape(len(world[MemorySizes]) - 1, -1)


@plugin.processor()
class Reveal(System):
    kernels = (chart_sight, note_searched_ground, remember, estimate_rivals)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(Hidden, np.zeros(0, bool))  # until the statuses are known
        world.provide(Workforces, np.zeros(SIDES, np.int64))
        self._begin(is_on=False)

    def adopt_rules(self, rules: GameRules) -> None:
        world, grid = self.world, self.world[Grid]
        if rules.rules.fog != world[FogState]["is_on"].item():
            self._begin(rules.rules.fog)
        world.provide(SearchCells, search_cells(grid) if rules.rules.fog else np.zeros(0, np.int64))
        if rules.rules.fog:
            self._renumber_kinds(list(rules.kinds))
            world.provide(SiteSight, np.array([_site_sight(rules, kind) for kind in rules.kinds.values()], float))
            world.provide(ChangesHands, np.array([bool(kind.domination) for kind in rules.kinds.values()]))
            forget_views(world)
            world.provide(StaleIncome, np.zeros(SIDES))

    def make_room(self, capacity: int) -> None:
        if self.is_needed():
            self.world.provide(Recorded, np.zeros(capacity, bool))

    def is_needed(self) -> bool:
        return self.world.get(GameRules).rules.fog

    def run_python(self, count: int) -> None:
        """Give the memories twice the room, until they fit."""
        while count:
            memories = memories_by_alliance(self.world)
            larger = blank(Memory, 2 * memories.size)
            larger.reshape(len(memories), -1)[:, : memories.shape[1]] = memories
            self.world.provide(Memory, larger)
            count = self.world.call(remember)

    def _begin(self, is_on: bool) -> None:
        """Start with nothing known. Without fog, the arrays are empty."""
        world, grid, state = self.world, self.world[Grid], blank(FogState, 1)
        state["is_on"], alliances = is_on, int(world[Alliances].max())
        for key, resource in (
            (FogState, state),
            (InSight, np.zeros((alliances * is_on, math.ceil(len(grid.cost) / CELLS_A_WORD)), np.int64)),
            (Memory, blank(Memory, alliances * _FIRST_ROOM * is_on)),
            (MemorySizes, np.zeros(alliances + 1, np.int64)),
            (Estimate, blank(Estimate, (alliances + 1) * SIDES * is_on)),
            (LastSearched, np.zeros((alliances + 1, len(search_cells(grid)) if is_on else 0), np.int32)),
            (RememberedKinds, list(world.get(GameRules).kinds) if is_on else []),
        ):
            world.provide(key, resource, saved=True)

    def _renumber_kinds(self, names: list[str]) -> None:
        """What the new rules no longer have is forgotten."""
        numbers, memories = {name: number for number, name in enumerate(names)}, self.world[Memory]
        kinds = np.array([numbers.get(name, -1) for name in self.world[RememberedKinds]])[memories["kind"]]
        memories["kind"] = kinds
        memories[kinds < 0] = 0
        self.world.provide(RememberedKinds, names)


def _site_sight(rules: GameRules, kind: KindRule) -> float:
    return kind.domination.radius if kind.domination else rules.rules.castles.alarm_radius * bool(kind.vital)
