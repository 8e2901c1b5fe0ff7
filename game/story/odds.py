"""Each side's chance of winning: a softmax of weighted measures, which `crenel odds` fits to simulated matches.

Allies are measured as one team. A draw counts as a win shared among the sides left standing, so the chances
always add up to 1.
"""

import math
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...engine.ecs import Array
from ..match.stage import Stage
from ..model.frame import EventKind, Frame
from ..model.lineup import alliance_numbers
from ..model.prices import value_of
from ..model.quantities import SIDES
from ..model.viewer_rules.story import OddsRule
from .lead import castle_health, usual_cost
from .sides import side_standings, sides_in


class Measures(NamedTuple):
    """What one side has, as `OddsWeights` describes. More is always better. Scaling all prices changes none."""

    host: float = 0
    army: float = 0
    pace: float = 0
    income: float = 0
    means: float = 0
    castle: float = 0
    safety: float = 0


class Forecaster:
    """Gives the odds of any frame of one stage."""

    def __init__(self, stage: Stage) -> None:
        self.stage, rules = stage, stage.rules
        self._rule = rules.viewer.story.odds
        self._side_of = np.array(alliance_numbers(stage.alliances, len(stage.generals)), np.intp)  # neutrals are 0
        self._weights = weights_of(self._rule)
        self._usual_cost = usual_cost(rules)
        costs = [value_of(rules, name) or self._usual_cost if name in rules.units else 0 for name in stage.kinds]
        self._worth = np.array(costs) / self._usual_cost  # of each kind, in soldiers
        speeds = {name: unit.speed for name, unit in rules.units.items()}
        self._pace = np.array([speeds.get(name, 0) for name in stage.kinds]) / fmean(speeds.values() or [1])
        self._is_castle = np.array([rules.kind(name).vital for name in stage.kinds])

    def odds(self, frame: Frame) -> Array:
        """Each side's chance of winning, with that of team 1 first."""
        if frame.outcome:
            return result(self.stage, frame)
        alive = [side.alive for side in side_standings(self.stage, frame)]
        return softmax(self.evidence(frame) @ self._weights, np.array(alive))

    def evidence(self, frame: Frame) -> Array:
        """[side, weight]: what each weight multiplies."""
        return self.phased(frame, np.array(self.measures(frame)))

    def phased(self, frame: Frame, measures: Array) -> Array:
        """Split measures between the early weights and the late ones, by the time."""
        late = frame.seconds / (frame.seconds + self._rule.midgame)
        return np.concatenate((measures * (1 - late), measures * late), axis=1)

    def measures(self, frame: Frame) -> list[Measures]:
        standings = side_standings(self.stage, frame)
        figures, count = frame.figures, len(standings)
        kinds, sides = figures["kind"].astype(np.intp), self._side_of[figures["team"]]
        worth = self._worth[kinds] * figures["health"]
        armies = np.bincount(sides, worth, SIDES).tolist()[1 : count + 1]
        if not has_castles(frame):
            return [Measures(host=math.log1p(army)) for army in armies]
        paces = np.bincount(sides, worth * self._pace[kinds], SIDES).tolist()[1 : count + 1]
        incomes, means, castles = [], [], list(map(castle_health, standings))
        for side, army in zip(standings, armies, strict=True):
            buys = bool(side.castle_health) / self._usual_cost  # gold is no use with no castle to spend it
            incomes.append(max(side.income, 0) * self._rule.horizon * buys)
            means.append(army + incomes[-1] + max(side.gold, 0) * buys)
        safety = self._safety(figures, self._is_castle[kinds].nonzero()[0], sides, worth)
        safeties = [safety.get(number, 1) for number in range(1, count + 1)]
        columns = [0] * count, *map(_shares, (armies, paces, incomes, means)), castles, safeties
        return list(map(Measures, *columns))

    def _safety(self, figures: Array, castles: Array, sides: Array, worth: Array) -> dict[int, float]:
        """Each side's share of the troops around its safest castle, which counts as a soldier itself."""
        places = np.empty(len(figures), np.complex64)
        places.real, places.imag = figures["x"], figures["y"]
        safety: dict[int, float] = {}
        for castle, owner in zip(castles.tolist(), sides[castles].tolist(), strict=True):
            near = np.bincount(sides, worth * (abs(places - places[castle]) < self._rule.reach), SIDES).tolist()
            safety[owner] = max(safety.get(owner, 0), (near[owner] + 1) / (sum(near) + 1))
        return safety


def _shares(soldiers: list[float]) -> list[float]:
    """Each side's share of the total plus 1, so that one soldier against none is not 100%."""
    whole = sum(soldiers) + 1
    return [part / whole for part in soldiers]


def has_castles(frame: Frame) -> bool:
    return any(team.castle_health is not None for team in frame.teams)


def result(stage: Stage, frame: Frame) -> Array:
    """[side]: 1 for the winner of a finished match. A draw is shared by those left, or else by the last to fall."""
    numbers, sides = range(1, len(frame.teams) + 1), sides_in(stage)
    winners = frame.outcome.winners if frame.outcome else []
    left = [number for number in numbers if frame.teams[number - 1].alive]
    fallen = [event.team for event in frame.events if event.what == EventKind.DEFEATED and event.tick == frame.tick]
    sharing = set(winners or left or fallen or numbers)
    return softmax(np.zeros(len(sides)), np.array([not sharing.isdisjoint(side) for side in sides]))


def softmax(strengths: Array, alive: Array) -> Array:
    """Chances along the last axis, which are 0 for the beaten."""
    strengths = np.where(alive, strengths, -np.inf)
    powers = np.exp(strengths - strengths.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def weights_of(rule: OddsRule) -> Array:
    """The rule's weights, in the order of `Forecaster.evidence`."""
    return np.array([getattr(phase, name) for phase in (rule.early, rule.late) for name in Measures._fields])


def weight_tables(weights: Array) -> dict[str, dict[str, float]]:
    """The reverse of `weights_of`, as a mod writes them."""
    early, late = (Measures(*phase)._asdict() for phase in weights.reshape(2, -1).tolist())
    return {"early": early, "late": late}
