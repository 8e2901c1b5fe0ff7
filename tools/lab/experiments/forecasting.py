"""Fitting the odds to simulated matches: which to play, what to keep of each, and the likeliest weights."""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import Field
from scipy.optimize import minimize

from ....engine.ecs import Array
from ....engine.rules import Faults, Rule
from ....game import MatchSpec, Rulebook
from ....game.model.factions import NO_FACTION
from ....game.model.quantities import MOST_TEAMS, MOST_UNITS, Interval
from ....game.rules.lineup import alliances_fault
from ....game.story.odds import Forecaster, has_castles, result, softmax
from ....game.story.sides import side_standings
from ..run.runner import Runner
from .plans import LabPlan, unknown_names

USUAL_PLAN = Path(__file__).parents[1] / "odds.toml"
_MOST_MOMENTS = 240  # kept of one match
_SHRINKAGE = 0.01  # times a weight's square, beside the loss of one match; it keeps a weight finite on few matches
_HEAVIEST = 1_000  # that the schema of a weight allows


class ScenarioPlan(Rule):
    maps: list[str] = Field(min_length=1, description="Where it is played for the fit, and again on fresh seeds.")
    unseen: list[str] = Field(min_length=1, description="Where it is played only to test the fit.")
    turns: int = Field(default=1, ge=1, le=100, description="Its matches in each round of all the scenarios.")
    units: int | None = Field(default=None, ge=2, le=MOST_UNITS, description="Resizes its starting armies.")
    factions: list[str] = Field(default=[], description="Each team's is drawn from these, in place of the scenario's.")
    alliances: list[list[int]] | None = Field(default=None, description="In place of the scenario's.")


class OddsPlan(LabPlan):
    every: Interval = Field(description="Game seconds between the moments that are kept of a match.")
    generals: list[str] = Field(min_length=1, description="Each team's is drawn from these.")
    scenarios: dict[str, ScenarioPlan] = Field(min_length=1, description="What is played.")

    def faults(self, rules: Rulebook) -> Faults:
        yield from unknown_names(("generals",), "general", self.generals, rules.generals)
        seen = {map_name for setting in self.scenarios.values() for map_name in setting.maps}
        for name, setting in self.scenarios.items():
            key = "scenarios", name
            yield from unknown_names(key, "scenario", [name], rules.scenarios)
            yield from unknown_names((*key, "maps"), "map", setting.maps, rules.maps)
            yield from unknown_names((*key, "unseen"), "map", setting.unseen, rules.maps)
            yield from unknown_names((*key, "factions"), "faction", setting.factions, [*rules.factions, NO_FACTION])
            if fault := alliances_fault(setting.alliances or [], MOST_TEAMS):
                yield (*key, "alliances"), fault
            for map_name in sorted(seen.intersection(setting.unseen)):
                yield (*key, "unseen"), f"{map_name!r} is among the maps of the fit"


class MatchMoments(NamedTuple):
    """What the fit needs of one match, at moments evenly spaced before its end."""

    evidence: Array  # [moment, side, weight], as the odds see it
    numbers: Array  # the same for the baseline, which sees only how many soldiers there are
    soldiers: Array  # [moment, side]
    alive: Array  # [moment, side]
    won: Array  # [side]


@dataclass(frozen=True)
class OddsData:
    fitting: list[MatchMoments]
    fresh: list[MatchMoments]
    """Other seeds, on the maps of the fit."""
    unseen: list[MatchMoments]
    """Other seeds again, on other maps."""


def play(rules: Rulebook, plan: OddsPlan, matches: int, seed: int, runner: Runner) -> OddsData:
    """Play `matches` for the fit, and half as many for each test. No two share a seed."""
    half = math.ceil(matches / 2)
    specs = [
        *match_specs(rules, plan, range(seed, seed + matches + half), unseen=False),
        *match_specs(rules, plan, range(seed + matches + half, seed + matches + 2 * half), unseen=True),
    ]
    # Map by map, so that a worker seldom has to lay out another.
    specs.sort(key=lambda spec: (spec.scenario, spec.map))
    with runner.map(partial(sample_moments, every=plan.every), rules, specs, len(specs)) as answers:
        by_seed = {spec.seed: sample for spec, sample in zip(specs, answers, strict=True)}
    samples = [by_seed[number] for number in sorted(by_seed)]
    return OddsData(samples[:matches], samples[matches:-half], samples[-half:])


def match_specs(rules: Rulebook, plan: OddsPlan, seeds: range, *, unseen: bool) -> Iterator[MatchSpec]:
    turns = [(name, setting) for name, setting in plan.scenarios.items() for _ in range(setting.turns)]
    for seed, (name, setting) in zip(seeds, itertools.cycle(turns)):
        dice = random.Random(seed)
        map_name = dice.choice(setting.unseen if unseen else setting.maps)
        castles = rules.castle_teams(map_name) if rules.scenarios[name].objects else ()
        generals = dice.choices(plan.generals, k=len(castles) or len(rules.scenarios[name].generals))
        factions: list[str | None] | None = (
            [*dice.choices(setting.factions, k=len(generals))] if setting.factions else None
        )
        yield MatchSpec(name, seed, map_name, generals, setting.units, factions=factions, alliances=setting.alliances)


def sample_moments(rules: Rulebook, spec: MatchSpec, every: float) -> MatchMoments:
    with spec.start(rules) as match:
        forecaster, moments = Forecaster(match.stage), []
        stride = max(match.world.ticks_in(every), 1)
        while not (frame := match.frame()).outcome:
            soldiers, alive = zip(*((one.army, one.alive) for one in side_standings(match.stage, frame)), strict=True)
            numbers = forecaster.phased(frame, _numbers(np.array(soldiers), has_castles(frame)))
            moments.append((forecaster.evidence(frame), numbers, soldiers, alive))
            if len(moments) > _MOST_MOMENTS:
                moments, stride = moments[::2], stride * 2
            match.step(stride)
    evidence, numbers, soldiers, alive = map(np.array, zip(*moments, strict=True))
    return MatchMoments(evidence, numbers, soldiers, alive, result(forecaster.stage, frame))


def _numbers(soldiers: Array, castles: bool) -> Array:
    """The baseline's input. Like that of the odds, it is a share where there are castles, and else a logarithm."""
    return np.column_stack((np.log1p(soldiers) * (not castles), soldiers / (soldiers.sum() + 1) * castles))


def fit(samples: Sequence[MatchMoments], inputs: Sequence[Array]) -> Array:
    """The weights, none below 0, of least log loss on one input for each sample. Every match counts the same."""
    teams = max(len(sample.won) for sample in samples)

    def stacked(parts: Sequence[Array]) -> Array:
        pads = ([(0, 0), (0, teams - part.shape[1]), (0, 0)][: part.ndim] for part in parts)
        return np.concatenate([np.pad(part, pad) for part, pad in zip(parts, pads, strict=True)])

    seen, alive = stacked(inputs), stacked([sample.alive for sample in samples])
    won = stacked([sample.alive * sample.won / len(sample.alive) for sample in samples])
    counts = won.sum(axis=1, keepdims=True)

    def loss(weights: Array) -> tuple[float, Array]:
        odds = softmax(seen @ weights, alive)
        slope = np.einsum("mt,mtw->w", odds * counts - won, seen)
        return log_loss(odds, won).sum() + _SHRINKAGE * weights @ weights, slope + 2 * _SHRINKAGE * weights

    start = np.zeros(seen.shape[-1])
    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0, _HEAVIEST)] * len(start)).x.round(3)


def log_loss(odds: Array, won: Array) -> Array:
    """The log loss of each moment."""
    return -(won * np.log(np.maximum(odds, np.finfo(float).tiny))).sum(axis=-1)
