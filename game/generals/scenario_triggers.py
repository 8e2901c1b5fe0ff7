"""A scenario's triggers. At the end of a tick, those that are due are tried for each team, over a general's senses."""

from typing import NamedTuple, NewType

import numpy as np
from pydantic import Field

from ...engine.ai.tally import tallying
from ...engine.ecs import Array, Clock, Rows, System, World, blank, helper, kernel
from ...engine.rules import Key
from ..model.lineup import Lineup
from ..model.prices import GOLD, resource_names
from ..model.rules import GameRules
from ..systems.components import NOBODY, Bodies, Team, exists
from ..systems.effects import show_effect
from ..systems.orders import Squad
from ..systems.plugin import NewKey, Plugin
from ..systems.team_effects import land_team_effects, say
from ..systems.treasury import Treasury, resource_count, stock_of
from ..systems.trigger_rows import (
    Gate,
    Gates,
    HeldBack,
    TriggerState,
    amount,
    compile_gates,
    fires,
    is_due,
    is_ready,
    take_back,
)
from ..systems.trigger_spawns import room_for, spawn_groups
from ..systems.victory import Prospects, count_teams
from .brain import SENSES
from .command import sense_afresh
from .scenario_rows import MOST_SCENARIO_TRIGGERS, ScenarioTriggerRule, scenario_senses
from .waves import WaveSquadRows, WaveSquads, order_wave, place_of

plugin = Plugin()
plugin.new_keys["scenarios"].append(
    NewKey(
        "triggers",
        dict[str, ScenarioTriggerRule],
        Field({}, max_length=MOST_SCENARIO_TRIGGERS, description="Scores, waves and ways to win, by name."),
    )
)

_TIME, _GOLD = map(list(SENSES).index, ("time", GOLD))
_MUST_SENSE, _HAVE_FIRED = 1, 2

ScenarioGates = NewType("ScenarioGates", Gates)
GateRows = NewType("GateRows", Gate)
"""The `rows` of those gates. A traced match replaces the rest, and must not move these."""
RowNames = NewType("RowNames", list[str])
RowStates = NewType("RowStates", TriggerState)
"""One for each team and row, team by team."""
RunsFor = NewType("RunsFor", Array)
"""[team, row]: whether the row is for that team."""
NeedsSensing = NewType("NeedsSensing", Array)
"""For each row, whether it reads more than the time and the team's stocks, which are known without sensing."""
RowMarks = NewType("RowMarks", Array)
"""[team, row]: whether it is to be tried in this tick, and afterwards whether it has fired."""
TeamSenses = NewType("TeamSenses", Array)
"""[team, sense]"""
RowAmounts = NewType("RowAmounts", Array)
"""[team, term]: the `amounts` of the rows that have fired."""
RowsHeldBack = NewType("RowsHeldBack", Array)
"""[row, `HeldBack`]: how often, since the rules were last set."""


class ScenarioRows(NamedTuple):
    gates: Rows[GateRows]
    states: Rows[RowStates]
    marks: RowMarks
    clock: Clock


@kernel
def release_waves(waves: WaveSquadRows, squads: Rows[Squad], bodies: Bodies) -> None:
    """Hand each wave whose target has fallen to its general."""
    for number in range(len(waves)):
        squad = squads[waves[number]]
        if squad.target_id != 0 and not exists(bodies, squad.target_row, squad.target_id):
            squad.independent_until = 1


@kernel
def mark_due_rows(rows: ScenarioRows, runs_for: RunsFor, needs_sensing: NeedsSensing, teams: Rows[Team]) -> int:
    """Mark the rows that are to be tried in this tick, and ask for Python if generals must sense for one."""
    must_sense, size = False, len(rows.gates)
    for team in range(len(teams)):
        for row in range(size):
            gate, state = rows.gates[row], rows.states[team * size + row]
            is_time = is_due(gate, state, (rows.clock.tick + 1) * rows.clock.dt) and is_ready(gate, state, rows.clock)
            rows.marks[team, row] = is_time and runs_for[team, row] and (teams[team].alive or team == NOBODY)
            must_sense |= rows.marks[team, row] and needs_sensing[row]
    return _MUST_SENSE if must_sense else 0


@kernel
def try_rows(
    rows: ScenarioRows, gates: ScenarioGates, senses: TeamSenses, amounts: RowAmounts, treasury: Treasury
) -> int:
    """Leave a mark on those that fire, work out their amounts, and ask for Python if there are any."""
    have_fired, size = False, len(rows.gates)
    for team in range(len(senses)):
        for row in range(size):
            if rows.marks[team, row]:
                gate, state = rows.gates[row], rows.states[team * size + row]
                _note_time_and_stocks(senses[team], rows.clock, treasury, team)
                rows.marks[team, row] = fires(gates, row, state, senses[team], rows.clock, -team)
                have_fired |= rows.marks[team, row]
                for position in range(gate.terms):
                    amounts[team, gate.first_term + position] = amount(gates, row, position, senses[team])
    return _HAVE_FIRED if have_fired else 0


@helper
def _note_time_and_stocks(senses: Array, clock: Clock, treasury: Treasury, team: int) -> None:
    """The resources after gold are the last of the senses."""
    senses[_TIME], count = (clock.tick + 1) / clock.rate, resource_count(treasury)
    for resource in range(count):
        senses[len(senses) - count + resource if resource else _GOLD] = stock_of(treasury, team, resource)


def states_of(world: World) -> Array:
    """[team, row]: the same memory as `RowStates`."""
    return world[RowStates].reshape(world.get(Lineup).teams + 1, -1)


@plugin.processor()
class RunScenario(System):
    kernels = (release_waves, mark_due_rows, try_rows)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        world.provide(RowNames, [], saved=True)
        world.provide(RowStates, blank(TriggerState, 0), saved=True)
        world.provide(WaveSquads, {}, saved=True)
        world.provide(WaveSquadRows, np.zeros(0, np.int64), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        world, lineup = self.world, self.world.get(Lineup)
        self._rows: dict[str, ScenarioTriggerRule] = rules.scenarios[lineup.scenario].triggers
        if not self._rows and not world[RowNames] and not len(world[WaveSquadRows]):
            return
        self.uses_esper = bool(rules.registry.senses)
        senses, teams = scenario_senses(rules), range(lineup.teams + 1)
        gates = compile_gates(list(self._rows.values()), senses)
        runs_for = np.array([[row.is_for(team) for row in self._rows.values()] for team in teams], bool)
        world.provide(ScenarioGates, gates)
        world.provide(GateRows, gates.rows)
        world.provide(RunsFor, runs_for)
        sensed = set(senses) - {"time", *resource_names(rules)}
        world.provide(NeedsSensing, np.array([bool(row.senses_read() & sensed) for row in self._rows.values()], bool))
        world.provide(RowMarks, np.zeros_like(runs_for))
        world.provide(TeamSenses, np.zeros((len(teams), len(senses))))
        world.provide(RowAmounts, np.zeros((len(teams), len(gates.terms))))
        world.provide(RowsHeldBack, np.zeros((len(self._rows), len(HeldBack)), np.int64))
        self._carry_states(gates)
        self._foresee()

    def is_needed(self) -> bool:
        return bool(self._rows) or len(self.world[WaveSquadRows]) > 0

    def count_tries(self) -> None:
        """In a traced match, try the rows with a copy of the kernel that counts."""
        self.kernels = (release_waves, mark_due_rows, tallying(try_rows))

    def run_python(self, count: int) -> None:
        if count == _MUST_SENSE:
            self._sense()
        else:
            self._carry_out_marked_rows()

    def _sense(self) -> None:
        world = self.world
        world.call(count_teams)
        teams = np.flatnonzero((world[RowMarks] & world[NeedsSensing]).any(axis=1))
        for team, senses in sense_afresh(world, teams.tolist()).items():
            world[TeamSenses][team] = senses

    def _carry_out_marked_rows(self) -> None:
        world, marks = self.world, self.world[RowMarks]
        rows, waves, taken = list(self._rows.items()), [], set[tuple[int, str]]()
        for team, number in np.argwhere(marks).tolist():
            name, row = rows[number][0], _as_played(world, team, rows[number][1])
            values = world[RowAmounts][team, world[GateRows][number].first_term :].tolist()
            amounts, at = dict(zip(row.amounts(), values, strict=False)), place_of(world, team, row.at)
            if (reason := self._why_held_back(team, row, amounts, taken)) is not None:
                take_back(states_of(world)[team, number])
                world[RowsHeldBack][number, reason] += 1
                continue
            taken |= {(team, resource) for resource in row.pay if amounts["pay", resource] < 0}
            land_team_effects(world, team, name, row, amounts)
            show_effect(world, row.look, team, at)
            if row.say:
                say(world, team, row.say, at)
            if row.spawn and (count := min(int(amounts["count",]), room_for(world, row.spawn, team))) > 0:
                xs, ys = np.array([at], np.float64).T
                waves.append((team, name, row, spawn_groups(world, row.spawn, team, xs, ys, np.array([count]))))
        for wave in waves:  # only now, so that no team's choice of target depends on its seat
            order_wave(world, *wave)
        self._foresee()

    def _why_held_back(
        self, team: int, row: ScenarioTriggerRule, amounts: dict[Key, float], taken: set[tuple[int, str]]
    ) -> HeldBack | None:
        """As `grant_firings` decides for units' rows. `taken` has what earlier rows have taken from in this tick."""
        world, pays = self.world, {resource: amounts["pay", resource] for resource in row.pay}
        for resource, gain in pays.items():
            if gain < 0 and (team, resource) in taken and row.checks(resource):
                if stock_of(world.find(Treasury), team, resource_names(world.get(GameRules)).index(resource)) < -gain:
                    return HeldBack.SPENT
        is_all = row.only_makes and amounts["count",] >= 1 and max(pays.values(), default=0) <= 0
        return HeldBack.NO_ROOM if row.spawn and is_all and not room_for(world, row.spawn, team) else None

    def _carry_states(self, gates: Gates) -> None:
        """A row keeps its firings and its cooldown by its name. Its next try is at the next multiple of `every`."""
        world = self.world
        kept = dict(zip(world[RowNames], states_of(world).T, strict=True))
        world.provide(RowNames, list(self._rows))
        world.provide(RowStates, blank(TriggerState, world[RunsFor].size))
        for number, (name, states) in enumerate(zip(self._rows, states_of(world).T, strict=True)):
            if name in kept:
                states[:] = kept[name]
            for state in states:
                is_due(gates.rows[number], state, world.tick * world[Clock]["dt"].item(0))

    def _foresee(self) -> None:
        """Tell the judge what the rows that have firings left may still do for each team."""
        world, rows = self.world, self._rows.values()
        is_left = world[RunsFor] & (states_of(world)["fired"] < [row.times or np.inf for row in rows])
        spawns = np.array([bool(row.spawn and row.count) for row in rows], bool)
        others = np.array([row.win or row.lose or GOLD in row.pay for row in rows], bool)
        prospects = world[Prospects][: len(is_left)]
        prospects["awaits_units"] = (is_left & spawns).any(axis=1)
        prospects["awaits_change"] = (is_left & (spawns | others)).any(axis=1)


def _as_played(world: World, team: int, row: ScenarioTriggerRule) -> ScenarioTriggerRule:
    """The row with the unit of the team's faction."""
    own = row.spawn and world.get(GameRules).given_to(world.get(Lineup).faction_of(team), row.spawn)
    return row if own == row.spawn else row.model_copy(update={"spawn": own})
