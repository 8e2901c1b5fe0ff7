"""Each team's numbers over game time, in a fixed amount of memory."""

import numpy as np

from ...engine.ecs import Array
from ..model.frame import Frame
from ..model.lineup import alliance_numbers
from .lead import Lead

SAMPLE = np.dtype([(name, np.float32) for name in ("army", "income", "mines", "share", "odds")])


class History:
    """A sample for every `stride` seconds. When it is full, the stride doubles.

    Allies have one `share` and one `odds`, which are those of their side.
    """

    def __init__(self, sides: list[list[int]], room: int) -> None:
        self._side_of = alliance_numbers(sides, teams := sum(map(len, sides)))[1:]
        self.stride = 1
        self._samples = np.zeros((room, teams), SAMPLE)
        self._count = 0

    def add(self, frame: Frame, lead: Lead, odds: Array) -> None:
        """Call this for each whole second in turn. The odds are by side."""
        if self._count == len(self._samples):
            kept = self._samples[::2].copy()
            self._samples[: len(kept)], self._count, self.stride = kept, len(kept), self.stride * 2
        if frame.seconds >= self._count * self.stride:
            self._samples[self._count] = [
                (team.army, team.income, team.mines, lead.shares[side - 1], odds[side - 1])
                for team, side in zip(frame.teams, self._side_of, strict=True)
            ]
            self._count += 1

    def until(self, seconds: float) -> Array:
        """[sample, team] of `SAMPLE`, from the start to that moment, with team 1 first."""
        return self._samples[: min(int(seconds // self.stride) + 1, self._count)]
