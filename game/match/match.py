"""One match, from its set-up to its result."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Integral
from typing import Any, ClassVar, Self

import esper

from ...engine.ecs import Snapshot, collector_paused, exclusive, restore_snapshot, take_snapshot
from ...engine.errors import InputError, check_known, check_lists, unknown
from ..generals.appraisal import Appraiser
from ..generals.manual_orders import ORDER_NAMES
from ..maps.by_path import AskedMap
from ..maps.landscape import Landscape
from ..model.frame import Frame, Outcome
from ..model.lineup import Lineup
from ..model.result import Result
from ..rules.rulebook import Rulebook
from ..systems.components import Identity
from ..systems.spawning import rows_of
from ..systems.victory import count_teams
from .appraisal_cache import appraisal_for
from .commands import BuyCommand, MatchCommand, OrderCommand, ReloadCommand, SpawnCommand
from .deployment import deploy, pitch_camps, place_units
from .frame_builder import build_frame
from .reloading import RestartNeededError, apply_rules, restart_reasons
from .simulation import Simulation, new_world
from .stage import Stage
from .summary import sum_up

LARGEST_SEED = 2**63 - 1


@dataclass(frozen=True)
class MatchSnapshot:
    """A match's state at one tick, with the rules that it had then."""

    state: Snapshot
    start: object  # what tells one match from another
    rules: Rulebook
    landscape: Landscape
    lineup: Lineup
    inputs: list[MatchCommand]


class Match:
    """A running match. It is esper's current world from its making, and after each call to it, until it is closed.

    `map`, `generals`, `difficulty`, `factions` and `alliances` replace the scenario's. `units` resizes its starting
    armies to that many in all, and `armies` replaces them with exact numbers for each team. `map` is a name, or the
    path of a TOML, Tiled or MovingAI file. The same arguments always give the same match.
    """

    _is_watched: ClassVar[bool] = True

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
        factions: Sequence[str | None] | None = None,
        alliances: Sequence[Sequence[int]] | None = None,
    ) -> None:
        if not isinstance(seed, Integral) or not 0 <= seed <= LARGEST_SEED:
            raise InputError(f"a seed must be a whole number from 0 to {LARGEST_SEED}, not {seed!r}")
        check_lists(generals=generals, difficulty=difficulty, factions=factions, alliances=alliances)
        rules.plugins.check_playable()
        self._asked = scenario, map, generals, units, armies, difficulty, factions, alliances
        rules, self._lineup = rules.line_up(*self._asked)
        landscape = rules.landscape(self._lineup)
        self.seed = int(seed)
        self.inputs: list[MatchCommand] = []
        """The log of commands from outside."""
        self._first_rules = rules
        self.cpu_seconds = 0.0
        self.is_traced = False
        self._is_running = True  # what a plug-in does meanwhile is no command: it will do the same again
        self.world = new_world(rules, self.seed, self)
        try:
            self.world.provide(Appraiser, appraisal_for)
            populate = partial(self._field_units, rules, scenario)
            is_watched = self._is_watched or bool(rules.plugins.names)
            self._simulation = Simulation(self.world, rules, landscape, self._lineup, populate, is_watched=is_watched)
            self._simulation.add_python_processors()
        except Exception as error:
            self.close()
            rules.plugins.blame(error)
            raise
        self.world.call(count_teams)
        self._is_running = False

    def _field_units(self, rules: Rulebook, scenario: str) -> None:
        deploy(self.world, self._lineup.armies, rules.scenarios[scenario].deployment)
        pitch_camps(self.world, rules.scenarios[scenario].camps.values())
        place_units(self.world, rules.maps[self._lineup.map].units if rules.scenarios[scenario].objects else ())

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
        return self._simulation.rules

    @property
    def tick(self) -> int:
        return self.world.tick

    @property
    def outcome(self) -> Outcome | None:
        """None until the match is over."""
        return self.world[Outcome]

    def step(self, ticks: float = 1) -> None:
        """Play some ticks, or fewer if the match ends."""
        self._timed(self._play_and_tell, ticks)

    def _play_and_tell(self, ticks: float) -> None:
        try:
            self._simulation.play(ticks)
        finally:
            self.world.tell_esper()

    @contextmanager
    def stepping(self) -> Iterator[Callable[[float], None]]:
        """A cheaper `step`, for a block that calls it often. Until the block ends, esper may be out of date."""
        resumes = False

        def play(ticks: float) -> None:
            nonlocal resumes
            self._simulation.play(ticks, resumes)
            resumes |= ticks > 0

        try:
            yield partial(self._timed, play)
        finally:
            self._timed(self.world.tell_esper)

    @exclusive
    def _timed(self, work: Callable[..., None], *ticks: float) -> None:
        self.world.enter()
        started, self._is_running = time.thread_time(), True
        try:
            work(*ticks)
        except Exception as error:
            self.rules.plugins.blame(error)
            raise
        finally:
            self._is_running = False
        self.cpu_seconds += time.thread_time() - started

    @exclusive
    def run(self, ticks: int | None = None) -> Result:
        """Play to the end, or for at most `ticks` more."""
        self.step(math.inf if ticks is None else ticks)
        return sum_up(self.world, self.seed, self.cpu_seconds)

    @cached_property
    def stage(self) -> Stage:
        return Stage.of(self.rules, self.world.get(Lineup), self.world.get(Landscape), self.seed)

    def stage_after(self, reload: ReloadCommand | None) -> Stage:
        """Its stage as one of the reloads in its log left it, or with None as it began."""
        rules, lineup = reload.rules.line_up(*self._asked) if reload else (self._first_rules, self._lineup)
        leaders = replace(self._lineup, generals=reload.generals) if reload else lineup
        return Stage.of(rules, leaders, rules.landscape(lineup), self.seed)

    @property
    def sizes(self) -> tuple[int | None, list[dict[str, int]] | None]:
        """The `units` and the `armies` that it was asked for."""
        units, armies = self._asked[3:5]
        return units, [dict(army) for army in armies] if armies else None

    @exclusive
    def frame(self) -> Frame:
        """The present moment, with all that has happened since the last frame. Nothing is kept before the first."""
        self.world.enter()
        costs = self._simulation.loop.costs
        self.time_systems(costs is not None)
        return build_frame(self.world, dict(costs or {}))

    def time_systems(self, on: bool) -> None:
        """Start or stop measuring `Frame.costs`, which changes nothing in the match."""
        self._simulation.loop.costs = Counter() if on else None

    @exclusive
    def snapshot(self) -> MatchSnapshot:
        world = self.world
        terms = self.rules, world.get(Landscape), world.get(Lineup)
        return MatchSnapshot(take_snapshot(world), self._start, *terms, list(self.inputs))

    @exclusive
    @collector_paused()
    def restore(self, snapshot: MatchSnapshot) -> None:
        """Go back, or forward, to a snapshot of this match. It plays on exactly as it did from there."""
        self._refuse_if_traced()
        if snapshot.start != self._start or any(restart_reasons(self.world, snapshot.rules, snapshot.landscape)):
            raise InputError("that snapshot is of another match")
        self._simulation.set_rules(snapshot.rules, snapshot.landscape, snapshot.lineup)
        restore_snapshot(self.world, snapshot.state)
        self._simulation.start_systems()
        self.inputs = list(snapshot.inputs)
        vars(self).pop("stage", None)

    @exclusive
    def entity(self, body_id: int) -> int | None:
        """The esper entity of the unit or building with this `Identity.id`, or None if it is no longer there."""
        self.world.enter()
        self.world.follow_esper()
        return next(iter(self._entities(rows_of(self.world, [body_id]))), None)

    def spawn(self, unit: str, team: int, at: tuple[float, float], count: int = 1) -> list[int]:
        """Add units on the open ground nearest to a point, and return their esper entities. Team 0's are neutral."""
        return self._entities(self.apply(SpawnCommand(self.tick, unit, _whole(team), _point(at), _whole(count))))

    def buy(self, unit: str, team: int, count: int = 1, *, at: tuple[float, float] | None = None) -> None:
        """Pay now for units or an upgrade, which come ahead of the general's own, or for a building `at` a point."""
        self.apply(BuyCommand(self.tick, unit, _whole(team), _whole(count), at=None if at is None else _point(at)))

    @exclusive
    def order(self, units: Iterable[int], order: str, target: int | tuple[float, float] | None = None) -> None:
        """Put units of one team in a squad of their own, which their general leaves alone.

        `target` is the esper entity of the mine, castle or enemy, or for `move` a point. `advance` needs none, and
        `hold` is no order at all. `work` sends workers back to their jobs.
        """
        self.world.enter()
        check_lists(units=units)
        check_known("order", order, ORDER_NAMES)
        members = list(map(_identity_of, units))
        if len(teams := {one.team for one in members}) != 1:
            raise InputError("a squad needs one or more units, all of one team")
        aim = None if target is None else _point(target) if order == "move" else _identity_of(target).id
        self.apply(OrderCommand(self.tick, teams.pop(), [one.id for one in members], order, aim))

    @exclusive
    def reload(self, rules: Rulebook, generals: Sequence[str] | None = None) -> bool:
        """Play on under new rules, and new generals if any, and say whether the rules would have begun it differently.

        If they cannot apply to a running match, it raises `RestartNeededError` and nothing changes.
        """
        self._refuse_if_traced()
        world, (ours, lineup) = self.world, rules.line_up(*self._asked)
        landscape, leaders = ours.landscape(lineup), list(generals or world.get(Lineup).generals)
        if len(leaders) != self._lineup.teams:
            raise InputError(f"this match needs {self._lineup.teams} generals, not {len(leaders)}")
        for name in leaders:
            if name not in ours.generals:
                raise InputError(unknown("general", name, ours.generals))
        world.enter()
        world.settle()
        reasons = list(restart_reasons(world, ours, landscape))
        if (lineup.generals, lineup.difficulty) != (self._lineup.generals, self._lineup.difficulty):
            reasons.append("the scenario has other generals or handicaps")
        if (lineup.factions, lineup.alliances) != (self._lineup.factions, self._lineup.alliances):
            reasons.append("the scenario has other factions or alliances")
        if ours.plugins != self.rules.plugins:
            reasons.append("the plug-ins have changed")
        if reasons:
            raise RestartNeededError("; ".join(reasons))
        apply_rules(self._simulation, ours, landscape, replace(self._lineup, generals=leaders))
        self._log(ReloadCommand(self.tick, rules, leaders))
        vars(self).pop("stage", None)
        return (lineup, ours.rules.starting_gold) != (self._lineup, self._first_rules.rules.starting_gold)

    @exclusive
    def apply(self, command: MatchCommand) -> list[int]:
        """Carry out a command now, such as one of another match's `inputs`. It returns the rows that it concerned."""
        if isinstance(command, ReloadCommand):
            self.reload(command.rules, command.generals)
            return []
        self.world.enter()
        self.world.follow_esper()
        rows = command.apply(self.world)
        self._log(command)
        return rows

    def _refuse_if_traced(self) -> None:
        if self.is_traced:
            raise InputError("a traced match cannot be reloaded or restored, since its counts are of one set of rules")

    def _log(self, command: MatchCommand) -> None:
        """A program's own processor runs at the end of the tick, so what it does comes before the next one."""
        tick, caller = self.tick, self._is_running and self._simulation.loop.running
        is_programs = caller and caller.priority <= 0 and type(caller) not in self.rules.registry.priorities
        if is_programs or not self._is_running:
            tick += bool(is_programs)
            self.inputs.append(
                command._replace(tick=tick) if isinstance(command, tuple) else replace(command, tick=tick)
            )

    def _entities(self, rows: list[int]) -> list[int]:
        return [self.world.tables[Identity].entities[row] for row in rows]

    @property
    def _start(self) -> object:
        return self._lineup, self.seed, self.rules.plugins


class UnwatchedMatch(Match):
    """One that is played only for its result. Without plug-ins, it saves making esper's entities for its units."""

    _is_watched = False


def _identity_of(entity: Any) -> Identity:
    if (
        not isinstance(entity, Integral)
        or not esper.entity_exists(int(entity))
        or not esper.has_component(int(entity), Identity)
    ):
        raise InputError(f"{entity!r} is not the esper entity of a living unit or building")
    return esper.component_for_entity(int(entity), Identity)


def _whole(number: object) -> int:
    if not isinstance(number, Integral):
        raise InputError(f"a team or a count is a whole number, not {number!r}")
    return int(number)


def _point(at: Any) -> tuple[float, float]:
    try:
        x, y = (float(side + 0) for side in at)
    except (TypeError, ValueError):
        raise InputError(f"a point is two numbers, such as (400, 300), not {at!r}") from None
    return x, y
