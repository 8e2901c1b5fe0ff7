"""The search for the cost at which a buyer's score crosses 50%. It assumes only that the score crosses once."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from ..stats.rates import RISK, Rate

Verdict: TypeAlias = Literal["must", "waste", "unaffordable", "even"]

_OCTAVE = 16  # steps from a cost to its double
_LOWEST, _HIGHEST = -5 * _OCTAVE, 6 * _OCTAVE
_LOOKS = 4  # at one cost, each with twice the matches of the last
_BISECTIONS = 3, 6  # at the fewest matches, and then at the most
_SELDOM = 0.1  # of the matches
_LOPSIDED = 0.25  # how far a score is from 50%, for more matches to be likely to show it


@dataclass
class Probe:
    """The buyer's matches at one cost."""

    cost: float
    """In gold's worth."""
    score: Rate = field(default_factory=Rate)
    """In halves of a win."""
    matches: int = 0
    bought: int = 0
    """The matches in which it bought any."""

    @property
    def interval(self) -> tuple[float, float]:
        """It allows for the number of looks."""
        return self.score.interval_at(RISK / _LOOKS)

    @property
    def verdict(self) -> Verdict:
        """A buyer that hardly ever gets to buy plays much as its rival does, so its score says nothing of the good."""
        low, high = self.interval
        if self.bought < _SELDOM * self.matches:
            return "unaffordable"
        return "must" if low > 0.5 else "waste" if high < 0.5 else "even"


class PriceSearch:
    """It tries costs on a geometric scale round `anchor`. `play` adds so many matches to a probe."""

    def __init__(self, anchor: float, matches: int, play: Callable[[Probe, int], None]) -> None:
        self._anchor, self._matches, self._play = anchor, matches, play
        self._most = matches * 2 ** (_LOOKS - 1)
        self._probes: dict[float, Probe] = {}

    @property
    def probes(self) -> list[Probe]:
        """The cheapest first."""
        return [self._probes[cost] for cost in sorted(self._probes)]

    @property
    def ends(self) -> tuple[Probe | None, Probe | None]:
        """The dearest at which it is shown to be a must, and the cheapest above that at which it is too dear."""
        low = next((probe for probe in reversed(self.probes) if probe.verdict == "must"), None)
        dearer = (probe for probe in self.probes if not low or probe.cost > low.cost)
        return low, next((probe for probe in dearer if probe.verdict in ("waste", "unaffordable")), None)

    @property
    def crossing(self) -> float | None:
        """Where a straight line through the scores from end to end meets 50%. With an open end, there is none."""
        low, high = self.ends
        if not (low and high):
            return None
        inside = [probe for probe in self.probes if low.cost <= probe.cost <= high.cost]
        places, scores = np.log([probe.cost for probe in inside]), [probe.score.value - 0.5 for probe in inside]
        slope, height = np.polyfit(places, scores, 1, w=np.sqrt([probe.matches for probe in inside]))
        return rounded_cost(math.exp(np.clip(-height / slope, places[0], places[-1]) if slope < 0 else places.mean()))

    def run(self) -> None:
        """Double and halve the cost until the crossing lies between two, and then close in on it from both."""
        for step in range(0, _HIGHEST + 1, _OCTAVE):
            if self._scouted(step).verdict in ("waste", "unaffordable"):
                break
        for step in range(-_OCTAVE, _LOWEST - 1, -_OCTAVE):
            if self.ends[0]:
                break
            self._scouted(step)
        for most, bisections in zip((self._matches, self._most), _BISECTIONS, strict=True):
            self._try_open_ends(most)
            for _ in range(bisections):
                if (step := self._next_step(most)) is not None:
                    self._settled(step, most)

    def _scouted(self, step: int) -> Probe:
        """It gets the fewest matches, and more only while its score is lopsided but not yet shown to be."""
        probe = self._settled(step, self._matches)
        while abs(probe.score.value - 0.5) >= _LOPSIDED and not self._is_settled(step, self._most):
            self._play(probe, probe.matches)
        return probe

    def _try_open_ends(self, most: int) -> None:
        """An end is likeliest to be shown where the score is farthest out."""
        for end, farthest in enumerate((max, min)):
            if not self.ends[end] and (even := self._between()):
                self._settled(self._step(farthest(even, key=lambda probe: probe.score.value)), most)

    def _next_step(self, most: int) -> int | None:
        """The middle of the wider gap between an end and the costs that so many matches have left even."""
        low, high = (end and self._step(end) for end in self.ends)
        even = [self._step(probe) for probe in self._between() if probe.matches >= most]
        gaps = [(low, even[0]), (even[-1], high)] if even else [(low, high)]
        middles = [(b - a, (a + b) // 2) for a, b in gaps if a is not None and b is not None]
        untried = [(width, step) for width, step in middles if width > 1 and not self._is_settled(step, most)]
        return max(untried)[1] if untried else None

    def _between(self) -> list[Probe]:
        low, high = self.ends
        return [one for one in self.probes if (not low or one.cost > low.cost) and (not high or one.cost < high.cost)]

    def _settled(self, step: int, most: int) -> Probe:
        probe = self._probes.setdefault(self._cost(step), Probe(self._cost(step)))
        while not self._is_settled(step, most):
            self._play(probe, probe.matches or self._matches)
        return probe

    def _is_settled(self, step: int, most: int) -> bool:
        probe = self._probes.get(self._cost(step))
        return probe is not None and probe.matches > 0 and (probe.matches >= most or probe.verdict != "even")

    def _cost(self, step: int) -> float:
        return rounded_cost(self._anchor * 2 ** (step / _OCTAVE))

    def _step(self, probe: Probe) -> int:
        return round(_OCTAVE * math.log2(probe.cost / self._anchor))


def rounded_cost(cost: float) -> float:
    """
    >>> rounded_cost(1234.5), rounded_cost(6.251)
    (1230.0, 6.25)
    """
    return float(f"{cost:.3g}")
