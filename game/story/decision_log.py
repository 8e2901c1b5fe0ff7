"""Each general's activations and decisions, by game time."""

from bisect import bisect

import numpy as np

from ...engine.ecs import Array
from ..generals.brain import BEHAVIORS
from ..model.frame import Decision, Frame

_LEVELS = 255  # an activation is kept in one byte


class DecisionLog:
    """Give it every frame in order. It answers for any moment so far, so a panel can follow a rewind."""

    def __init__(self, teams: int) -> None:
        self._shape = teams, len(BEHAVIORS)
        self._activations = bytearray()  # [second, team, behavior]
        self._seconds = 0
        self._decisions: list[list[Decision]] = [[] for _ in range(teams)]

    def observe(self, frame: Frame) -> None:
        for decision in frame.decisions:
            self._decisions[decision.team - 1].append(decision)
        if (missing := int(frame.seconds) + 1 - self._seconds) > 0:
            levels = (level for team in frame.teams for level in team.activations.values())
            self._activations += bytes(round(min(level, 1) * _LEVELS) if level > 0 else 0 for level in levels) * missing
            self._seconds += missing

    def activations(self, team: int, seconds: float, span: int) -> Array:
        """[second, behavior], for at most `span` seconds that end with this one."""
        end, row = int(seconds) + 1, self._shape[0] * self._shape[1]
        levels = np.frombuffer(self._activations[max(end - span, 0) * row : end * row], np.uint8)
        return levels.reshape(-1, *self._shape)[:, team - 1] / _LEVELS

    def decisions(self, team: int, tick: int) -> list[Decision]:
        """A team's decisions up to a tick, oldest first."""
        made = self._decisions[team - 1]
        return made[: bisect(made, tick, key=lambda decision: decision.tick)]
