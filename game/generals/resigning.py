"""A general resigns once its `resign` condition, or else its scenario's, has held at every decision for a while."""

from typing import Any, NewType

import numpy as np

from ...engine.ai.machine import NO_TRANSITION, Program, compile_conditions, next_transition
from ...engine.ai.tally import TalliedProgram, next_tallied_transition
from ...engine.ecs import Array, World
from ...engine.rules import Key
from ...engine.rules.conditions import parse_condition
from ..model.lineup import Lineup
from ..model.quantities import SIDES
from ..model.rules import GameRules
from ..systems.victory import Prospects

HopelessSince = NewType("HopelessSince", Array)
"""[team]: the tick since which its condition has held, or `_HOPEFUL`."""

_HOPEFUL = -1


def resign_condition(rules: GameRules, scenario: str, general: str) -> tuple[Key, str] | None:
    """The condition on which a general resigns in a scenario, with its key in the rules."""
    if own := rules.generals[general].resign:
        return ("generals", general, "resign"), own
    shared = rules.scenarios[scenario].resign
    return (("scenarios", scenario, "resign"), shared) if shared else None


def compile_resign(text: str, senses: list[str]) -> Program:
    return compile_conditions([parse_condition(text, senses, {})], senses)


class Resignations:
    def __init__(self, world: World) -> None:
        self._world = world
        self.programs: dict[int, Program | TalliedProgram] = {}
        """For each team that may resign. They are of the second kind in a match that is traced."""
        world.provide(HopelessSince, np.full(SIDES, _HOPEFUL), saved=True)

    def adopt_rules(self, rules: GameRules) -> None:
        lineup, self.programs, self._waits = self._world.get(Lineup), {}, dict[int, float]()
        for team, name in enumerate(lineup.generals, 1):
            if found := resign_condition(rules, lineup.scenario, name):
                senses = list(rules.generals[name].senses)
                self.programs[team] = compile_resign(found[1], senses)
                self._waits[team] = rules.generals[name].resign_after * rules.rules.tick_rate
                next_transition.entry((self.programs[team], 0, np.zeros(len(senses))))
            else:
                self._world[HopelessSince][team] = _HOPEFUL

    def consider(self, team: int, senses: Array) -> None:
        """Tell the judge if the team resigns at this decision."""
        world, program, since = self._world, self.programs[team], self._world[HopelessSince]
        step: Any = next_transition if isinstance(program, Program) else next_tallied_transition
        if step(program, 0, senses) == NO_TRANSITION:
            since[team] = _HOPEFUL
            return
        if since[team] == _HOPEFUL:
            since[team] = world.tick
        world[Prospects]["resigns"][team] = world.tick - since[team] >= self._waits[team]
