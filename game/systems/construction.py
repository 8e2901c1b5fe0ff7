"""A building that is begun during a match stands in scaffolding, and does nothing until it is finished."""

from typing import NewType

import numpy as np

from ...engine.ecs import Array, Clock, Kinds, Picked, Rows, System, Trait, World, kernel, packed
from ..model.frame import EventKind
from ..model.placed_building import PlacedBuilding
from ..model.quantities import SIDES
from ..model.rules import GameRules
from .bearers import Bearer
from .components import Construction, Identity
from .construction_rules import ConstructionRule
from .events import report
from .health import Health, HealthRule
from .plugin import Plugin
from .spawning import attach_tables, spawn
from .tallies import Built

plugin = Plugin()
plugin.settings("construction")(ConstructionRule)

BuildTimes = NewType("BuildTimes", Array)
"""For each kind, the seconds that it takes to rise."""

_DONE = 1 - 1e-9  # rounding must not put off the end by a whole tick


def start_construction(world: World, kind: int, team: int, column: int, row: int) -> int:
    """Begin a building at a tile, and return its row. The caller checks the place, and pays."""
    kinds = world.get(Kinds)
    place = PlacedBuilding(kinds.names[kind], team, column, row)
    rows = spawn(world, kind, team, [place.x], [place.y])
    for trait in filter(waits_for_the_end, kinds.traits_of(kind)):
        world.set_component(trait, rows, None)
    world.set_component(Construction, rows, packed(Construction, needs_builders=bool(kinds.rules[kind].builders))[1])
    world[Health]["current"][rows] *= world.get(GameRules).rules.construction.first_health
    report(world, EventKind.STARTED, rows)
    return rows[0]


def waits_for_the_end(trait: type[Trait]) -> bool:
    """Whether an unfinished building lacks a trait of its kind."""
    return trait is not Health


@kernel
def construct(
    unfinished: Rows[Construction],
    identity: Rows[Identity],
    times: BuildTimes,
    health: Rows[Health],
    health_rules: Rows[HealthRule],
    rule: ConstructionRule,
    clock: Clock,
    finished: Picked,
) -> int:
    """Raise each unfinished building by a tick's work, with the health that goes with it. List those that are done."""
    count = 0
    for i in range(len(unfinished)):
        site, life = unfinished[i], health[i]
        if not site.present:
            continue
        effort, site.effort = site.effort if site.needs_builders else 1.0, 0.0
        step = min(effort * clock.dt / max(times[identity[i].kind], clock.dt), 1 - site.progress)
        full = health_rules[identity[i].rule].health or 0.0
        site.progress += step
        if life.present:
            life.current = min(life.current + step * (1 - rule.first_health) * full, full)
        if site.progress >= _DONE:
            finished[count] = i
            count += 1
    return count


def _finish(world: World, row: int) -> None:
    """Give a building the rest of its traits. Its triggers begin as those of a unit that has just appeared."""
    kind, team, rule = (world[Identity][field].item(row) for field in ("kind", "team", "rule"))
    world.set_component(Construction, [row], None)
    for trait, content in world.get(Kinds).parts(world, kind * SIDES + team):
        if not world[trait]["present"][row]:
            world.set_component(trait, [row], content)
            world[trait]["rule"][row] = rule  # which a status may have changed
    attach_tables(world, kind, [row])
    world[Built][team, kind] += 1
    world[Bearer]["born"][row : row + 1] = world.tick + 1  # a match with no triggers has no such row


@plugin.processor()
class Construct(System):
    kernels = (construct,)

    def adopt_rules(self, rules: GameRules) -> None:
        usual = rules.rules.construction.seconds
        times = [usual if kind.build_seconds is None else kind.build_seconds for kind in rules.kinds.values()]
        self.world.provide(BuildTimes, np.array(times, float))
        unfinished, has_builders = self.world[Construction], [bool(kind.builders) for kind in rules.kinds.values()]
        unfinished["needs_builders"] = unfinished["present"] & np.take(has_builders, self.world[Identity]["kind"])

    def is_needed(self) -> bool:
        can_begin = any(kind.can_be_built for kind in self.world.get(GameRules).buildings.values())
        return can_begin or bool(self.world[Construction]["present"].any())

    def run_python(self, count: int) -> None:
        rows = self.world.picked(count)
        for row in rows:
            _finish(self.world, row)
        report(self.world, EventKind.BUILT, rows)
