"""The stretches of a match that a clip is made of."""

from typing import NamedTuple

from ...replay import Footage


class Cut(NamedTuple):
    """In game seconds."""

    start: float
    end: float
    focus: float  # the moment whose best subject the camera starts on

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class FootageSpan(NamedTuple):
    """The game seconds that there is footage of."""

    start: float
    end: float
    is_finished: bool  # whether the match ends there

    @classmethod
    def of(cls, footage: Footage) -> "FootageSpan":
        stage, _, last = footage.around(footage.end)
        rate = stage.rules.rules.tick_rate
        return cls(footage.start / rate, footage.end / rate, last.outcome is not None)
