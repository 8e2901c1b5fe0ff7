"""One match, from its set-up to its result."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Integral
from typing import NamedTuple, Self

import esper

from ...engine.ecs import Snapshot, collector_paused, exclusive, restore_snapshot, take_snapshot
from ...engine.errors import InputError, check_lists, unknown
from ..maps import AskedMap
from ..maps.landscape import Landscape
from ..model.frame import Frame, Outcome
from ..model.result import Result
from ..rules.lineup import Lineup, line_up
from ..rules.rulebook import Rulebook
from ..systems.components import Identity
from ..systems.victory import count_teams
from .deployment import deploy, reinforce
from .frame_builder import build_frame
from .manual_orders import detach
from .reloading import RestartNeededError, obstacles, take_on
from .stage import Stage
from .summary import sum_up
from .world_setup import Battlefield

LARGEST_SEED = 2**63 - 1


class Input(NamedTuple):
    """What entered a running match from outside. With the first rules and the seed, these reproduce it."""

    tick: int
    rules: Rulebook
    generals: list[str]


@dataclass(frozen=True)
class MatchSnapshot:
    """A match's state at one tick, with the rules that it had then."""

    state: Snapshot
    lineup: Lineup
    generals: list[str]
    seed: int
    rules: Rulebook
    landscape: Landscape
    inputs: list[Input]


class Match:
    """A running match. It is esper's current world from its making, and after each call to it, until it is closed.

    `map`, `generals` and `difficulty` replace the scenario's. `units` resizes its starting armies to that many in all,
    and `armies` replaces them with exact numbers for each team. The same arguments always give the same match.
    `map` is a name, or the path of a TOML, Tiled or MovingAI file.
    """

    @exclusive
    @collector_paused()
    def __init__(
        self,
        rules: Rulebook,
        scenario: str = "classic",
        seed: int = 1,
        *,
        map: AskedMap | None = None,  # noqa: A002
        generals: Sequence[str] | None = None,
        units: int | None = None,
        armies: Sequence[Mapping[str, int]] | None = None,
        difficulty: Sequence[str] | None = None,
    ) -> None:
        if not isinstance(seed, Integral) or not 0 <= seed <= LARGEST_SEED:
            raise InputError(f"a seed must be a whole number from 0 to {LARGEST_SEED}, not {seed!r}")
        check_lists(generals=generals, difficulty=difficulty)
        self._asked = scenario, map, generals, units, armies, difficulty
        rules, lineup, landscape = self._set_up(rules)
        self.world = Battlefield(rules, landscape, lineup, int(seed))
        self.inputs: list[Input] = []
        self._lineup = lineup
        self._starting_gold = rules.rules.starting_gold
        self._cpu_seconds = 0.0
        try:
            deploy(self.world, lineup.armies, self.rules.scenarios[scenario].deployment)
            rules.plugins.join(self)
        except Exception as error:
            self.close()
            rules.plugins.blame(error)
            raise
        self.world.call(count_teams)

    def __enter__(self) -> Self:
        self.world.enter()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Delete its esper world."""
        self.world.close()

    @property
    def rules(self) -> Rulebook:
        """Its rules now, with the scenario's overrides."""
        return self.world.rules

    @property
    def tick(self) -> int:
        return self.world.tick

    @property
    def outcome(self) -> Outcome | None:
        """None until the match is over."""
        return self.world[Outcome]

    def step(self, ticks: float = 1) -> None:
        """Play some ticks, or fewer if the match ends."""
        with self.stepping() as step:
            step(ticks)

    @contextmanager
    def stepping(self) -> Iterator[Callable[[float], None]]:
        """A cheaper `step`, for a block that calls it often. Until the block ends, esper may be out of date."""
        try:
            yield partial(self._timed, self.world.play)
        finally:
            self._timed(self.world.tell_esper)

    @exclusive
    def _timed(self, work: Callable[..., None], *ticks: float) -> None:
        self.world.enter()
        started = time.thread_time()
        try:
            work(*ticks)
        except Exception as error:
            self.rules.plugins.blame(error)
            raise
        self._cpu_seconds += time.thread_time() - started

    @exclusive
    def run(self, ticks: int | None = None) -> Result:
        """Play to the end, or for at most `ticks` more."""
        self.step(math.inf if ticks is None else ticks)
        return sum_up(self.world, self._cpu_seconds)

    @cached_property
    def stage(self) -> Stage:
        rules, lineup = self.rules, self._lineup
        return Stage(
            rules=rules,
            scenario=lineup.scenario,
            map=lineup.map,
            seed=self.world.seed,
            generals=self.world.generals,
            difficulty=lineup.difficulty,
            tiles=self.world.landscape.tiles,
            terrains=list(rules.terrain),
            landscape=self.world.landscape,
            kinds=list(self.world.kinds),
            states=rules.unit_machines.states,
            transitions=rules.unit_machines.transitions,
            squad_states=rules.squad_machines.states,
        )

    @property
    def sizes(self) -> tuple[int | None, list[dict[str, int]] | None]:
        """The `units` and the `armies` that it was asked for."""
        *_, units, armies, _ = self._asked
        return units, [dict(army) for army in armies] if armies else None

    @exclusive
    def frame(self) -> Frame:
        """The present moment, with all that has happened since the last frame. Nothing is kept before the first."""
        self.world.enter()
        return build_frame(self.world)

    @exclusive
    def time_systems(self, on: bool) -> None:
        """Start or stop measuring `Frame.costs`, which changes nothing in the match."""
        self.world.stopwatch.watch([*self.world.systems, *self.world.extra_systems] if on else [])

    @exclusive
    def reload(self, rules: Rulebook, generals: Sequence[str] | None = None) -> bool:
        """Play on under new rules, and new generals if any, and say whether the rules would have begun it differently.

        If they cannot apply to a running match, it raises `RestartNeededError` and nothing changes.
        """
        ours, lineup, landscape = self._set_up(rules)
        leaders = list(generals or self.world.generals)
        if len(leaders) != self.world.team_count:
            raise InputError(f"this match needs {self.world.team_count} generals, not {len(leaders)}")
        for name in leaders:
            if name not in ours.generals:
                raise InputError(unknown("general", name, ours.generals))
        self.world.enter()
        self.world.settle()
        reasons = list(obstacles(self.world, ours, landscape))
        if (lineup.generals, lineup.difficulty) != (self._lineup.generals, self._lineup.difficulty):
            reasons.append("the scenario has other generals or handicaps")
        if ours.plugins != self.rules.plugins:
            reasons.append("the plug-ins have changed")
        if reasons:
            raise RestartNeededError("; ".join(reasons))
        self.world.generals = leaders
        take_on(self.world, ours, landscape)
        self.inputs.append(Input(self.tick, rules, leaders))
        vars(self).pop("stage", None)
        return (lineup, ours.rules.starting_gold) != (self._lineup, self._starting_gold)

    @exclusive
    def snapshot(self) -> MatchSnapshot:
        world = self.world
        terms = self._lineup, world.generals, world.seed, world.rules, world.landscape
        return MatchSnapshot(take_snapshot(world), *terms, list(self.inputs))

    @exclusive
    @collector_paused()
    def restore(self, moment: MatchSnapshot) -> None:
        """Go back, or forward, to a snapshot of this match. It plays on exactly as it did from there."""
        world = self.world
        same_start = (moment.lineup, moment.seed, moment.rules.plugins) == (
            self._lineup,
            world.seed,
            self.rules.plugins,
        )
        if not same_start or any(obstacles(world, moment.rules, moment.landscape)):
            raise InputError("that snapshot is of another match")
        world.generals = moment.generals
        world.set_rules(moment.rules, moment.landscape)
        restore_snapshot(world, moment.state)
        world.start_systems()
        self.inputs = list(moment.inputs)
        vars(self).pop("stage", None)

    @exclusive
    def spawn(self, unit: str, team: int, at: tuple[float, float], count: int = 1) -> list[int]:
        """Add units on the open ground nearest to a point, and return their esper entities."""
        self.world.enter()
        return reinforce(self.world, unit, team, at, count)

    @exclusive
    def order(self, units: Iterable[int], order: str, target: int | None = None) -> None:
        """Put units of one team in a squad of their own, which their general leaves alone.

        `target` is the esper entity of the mine, castle or enemy. `advance` needs none, and `hold` is no order at all.
        """
        self.world.enter()
        check_lists(units=units)
        detach(self.world, list(map(_row_of, units)), order, None if target is None else _row_of(target))

    def _set_up(self, rules: Rulebook) -> tuple[Rulebook, Lineup, Landscape]:
        scenario, asked_map, generals, units, armies, difficulty = self._asked
        rules, map_name = rules.with_map(asked_map)
        rules = rules.for_scenario(scenario)
        lineup = line_up(rules, scenario, map_name, generals, units, armies, difficulty)
        return rules, lineup, rules.landscape(lineup.scenario, lineup.map, len(lineup.generals), lineup.stretch)


def _row_of(entity: int) -> int:
    if not esper.entity_exists(entity) or not esper.has_component(entity, Identity):
        raise InputError(f"{entity!r} is not the esper entity of a living unit or building")
    return esper.component_for_entity(entity, Identity).row
