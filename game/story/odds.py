"""Each team's chance of winning: a softmax of weighted measures, which `crenel odds` fits to simulated matches.

A draw counts as a win shared among the teams left standing, so the chances always add up to 1.
"""

import math
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array
from ..frame import Frame, Stage
from ..quantities import SIDES
from .lead import usual_cost
from .rules import OddsRule, OddsWeights


class Measures(NamedTuple):
    """What one team has, as `OddsWeights` describes. More is always better, and none depends on the size of a coin."""

    host: float = 0
    army: float = 0
    income: float = 0
    means: float = 0
    castle: float = 0
    safety: float = 0


class Forecaster:
    """Gives the odds of any frame of one stage."""

    def __init__(self, stage: Stage) -> None:
        self.stage, rules = stage, stage.rules
        self._rule = rules.viewer.story.odds
        self._weights = weights_of(self._rule)
        self._soldier = usual_cost(rules)
        costs = [rules.units[name].cost or self._soldier if name in rules.units else 0 for name in stage.kinds]
        self._worth = np.array(costs) / self._soldier  # of each kind, in soldiers
        self._is_castle = np.array([rules.kind(name).vital for name in stage.kinds])

    def odds(self, frame: Frame) -> Array:
        """[team], with team 1 first."""
        if frame.outcome:
            return result(frame)
        return softmax(self.evidence(frame) @ self._weights, np.array([team.alive for team in frame.teams]))

    def evidence(self, frame: Frame) -> Array:
        """[team, weight]: the measures, split between the early weights and the late ones by the time."""
        late = frame.seconds / (frame.seconds + self._rule.midgame)
        measures = np.array(self.measures(frame))
        return np.concatenate((measures * (1 - late), measures * late), axis=1)

    def measures(self, frame: Frame) -> list[Measures]:
        kinds, teams = frame.figures["kind"].astype(np.intp), frame.figures["team"].astype(np.intp)
        worth = self._worth[kinds] * frame.figures["health"]
        armies = np.bincount(teams, worth, SIDES)[1 : len(frame.teams) + 1].tolist()
        if all(team.castle_health is None for team in frame.teams):
            return [Measures(host=math.log1p(army)) for army in armies]
        threats = self._threats(frame.figures, self._is_castle[kinds].nonzero()[0], teams, worth)
        measures = []
        for team, army, threat in zip(frame.teams, armies, threats[1:], strict=False):
            buys = bool(team.castle_health) / self._soldier  # gold is no use with no castle to spend it
            income, gold = max(team.income, 0) * self._rule.horizon * buys, max(team.gold, 0) * buys
            castle = 1 if team.castle_health is None else team.castle_health
            measures.append(
                Measures(0, math.log1p(army), math.log1p(income), math.log1p(army + income + gold), castle, 1 - threat)
            )
        return measures

    def _threats(self, figures: Array, castles: Array, teams: Array, worth: Array) -> list[float]:
        """For each side, the enemy's share of the troops around its safest castle, which counts as a soldier itself."""
        places = figures["x"] + 1j * figures["y"]
        threats: dict[int, float] = {}
        for castle, owner in zip(castles.tolist(), teams[castles].tolist(), strict=True):
            near = np.bincount(teams, worth * (abs(places - places[castle]) < self._rule.reach), SIDES).tolist()
            threats[owner] = min(threats.get(owner, 1), (sum(near) - near[owner]) / (sum(near) + 1))
        return [threats.get(side, 0) for side in range(SIDES)]


def result(frame: Frame) -> Array:
    """[team]: 1 for the winner of a finished match. A draw is shared by those left, or by all if none is."""
    alive = np.array([team.alive for team in frame.teams])
    if frame.outcome and frame.outcome.winner:
        alive = np.arange(1, len(alive) + 1) == frame.outcome.winner
    return softmax(np.zeros(len(alive)), alive | ~alive.any())


def softmax(strengths: Array, alive: Array) -> Array:
    """Chances along the last axis, which are 0 for the beaten."""
    strengths = np.where(alive, strengths, -np.inf)
    powers = np.exp(strengths - strengths.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def weights_of(rule: OddsRule) -> Array:
    """In the order of `Forecaster.evidence`."""
    return np.array([getattr(phase, name) for phase in (rule.early, rule.late) for name in Measures._fields])


def with_weights(rule: OddsRule, weights: Array) -> OddsRule:
    early, late = (OddsWeights(**Measures(*phase)._asdict()) for phase in weights.reshape(2, -1).tolist())
    return rule.model_copy(update={"early": early, "late": late})
