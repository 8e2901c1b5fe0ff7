"""Each team's income, mines and army value, sampled at even intervals for the match's result."""

from typing import NamedTuple, NewType

import numpy as np

from ...engine.ecs import Array, Clock, Record, Rows, System, World, blank, helper, kernel
from ..model.prices import value_of
from ..model.quantities import SIDES
from ..model.rules import GameRules, once_per_rulebook
from .components import Identity, Team
from .domination import Domination
from .plugin import Plugin

plugin = Plugin()

FIRST_PERIOD = 2.5  # seconds. As it doubles, up to 20, a sample still falls on each whole minute
MOST_SAMPLES = 128  # past these, every other one is dropped, so that a result stays small at any length

KindValues = NewType("KindValues", Array)
"""For each kind, its price in gold's worth."""


class TeamSample(Record):
    """Sample i of a team is in row `i * SIDES + team`."""

    income: float
    mines: float
    army_value: float


class Sampling(Record):
    count: int
    period: int  # ticks


class SampledColumns(NamedTuple):
    identity: Rows[Identity]
    mines: Rows[Domination]
    teams: Rows[Team]
    values: KindValues


@kernel
def take_sample(samples: Rows[TeamSample], sampling: Sampling, columns: SampledColumns, clock: Clock) -> None:
    if clock.tick < sampling.count * sampling.period:
        return
    if sampling.count == MOST_SAMPLES:
        _halve(samples, sampling)
    first = sampling.count * SIDES
    for team in range(len(columns.teams)):
        sample = samples[first + team]
        sample.income, sample.mines, sample.army_value = columns.teams[team].income, 0.0, 0.0
    for i in range(len(columns.identity)):
        who = columns.identity[i]
        samples[first + who.team].mines += columns.mines[i].present
        if who.is_unit:
            samples[first + who.team].army_value += columns.values[who.kind]
    sampling.count += 1


@helper
def _halve(samples: Rows[TeamSample], sampling: Sampling) -> None:
    sampling.count, sampling.period = sampling.count // 2, sampling.period * 2
    for number in range(1, sampling.count):
        for team in range(SIDES):
            samples[number * SIDES + team] = samples[2 * number * SIDES + team]


def history_of(world: World, team: int) -> dict[str, list[float]]:
    samples = world[TeamSample][team : world[Sampling]["count"].item(0) * SIDES : SIDES]
    return {name: samples[name].round(2).tolist() for name in TeamSample.__annotations__}


@plugin.processor()
class SampleTeams(System):
    kernels = (take_sample,)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.interval = world.ticks_in(FIRST_PERIOD)
        world.provide(TeamSample, blank(TeamSample, MOST_SAMPLES * SIDES), saved=True)
        world.provide(Sampling, blank(Sampling, 1), saved=True)
        world[Sampling]["period"] = self.interval

    def adopt_rules(self, rules: GameRules) -> None:
        self.world.provide(KindValues, _values(rules))


@once_per_rulebook
def _values(rules: GameRules) -> Array:
    return np.array([value_of(rules, name) for name in rules.kinds], float)
