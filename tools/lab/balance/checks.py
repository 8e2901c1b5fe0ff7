"""A check is one range of a goal, and a sample is the matches by which some checks are judged."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ....game import Result
from ..run.runner import RuledMatch, Runner
from .goals import Goal


@dataclass(frozen=True)
class Check:
    """One range of one goal, and what was measured."""

    goal: str
    metric: str
    label: str
    is_percent: bool
    wanted: tuple[float, float]
    value: float
    interval: tuple[float, float]
    matches: int
    is_shown: bool = True
    """A guard against draws is left out while there are none, and one against unfair sides until it fails."""
    is_measured: bool = True
    """False while no match counts for it, as for a share of the wins while nobody has won."""
    replay: str = ""
    """The command that shows a typical match. For a rate, it is one in which that happened, unless too few do."""
    is_adapted: bool = False
    """Whether the generals had adapted to the rules."""

    @property
    def verdict(self) -> Literal["met", "failed", "open"]:
        """Met if the whole interval is inside the range, and failed if all of it is outside."""
        (low, high), (least, most) = self.wanted, self.interval
        if low <= least and most <= high:
            return "met"
        return "failed" if most < low or high < least else "open"

    @property
    def shortfall(self) -> float:
        """What the value would have to gain to reach the range."""
        return min(max(self.value, self.wanted[0]), self.wanted[1]) - self.value


@dataclass(frozen=True)
class DueMatches:
    count: int
    matches: Iterable[RuledMatch]


class GoalSample(ABC):
    """The matches that have been played so far for some of a goal's checks."""

    goal: Goal
    notes: Sequence[str]
    size: int
    """Its number of checks."""

    @property
    @abstractmethod
    def played(self) -> int: ...

    @property
    def lead(self) -> float:
        """How far ahead the first entrant ends, from -1 to 1. It still moves when a win rate is stuck at 0 or 1."""
        return 0.0

    @property
    def is_all_drawn(self) -> bool:
        return False

    @abstractmethod
    def due(self, matches: int, risk: float) -> DueMatches:
        """What to play next, so that no pairing that matters has fewer than `matches`."""

    @abstractmethod
    def add(self, results: Iterator[Result]) -> None:
        """Take the results of what was last due, which come next, and no more."""

    @abstractmethod
    def checks(self, risk: float) -> list[Check]:
        """`risk` is the chance that any one interval misses."""


def play_up_to(samples: Sequence[GoalSample], matches: int, risk: float, runner: Runner) -> None:
    """Bring each up to `matches`, or its cap. All are waited for, so short matches count no sooner than long ones."""
    while due := {one: more for one in samples if (more := one.due(min(matches, one.goal.cap), risk)).count}:
        asked = (match for more in due.values() for match in more.matches)
        with runner.play_each(asked, sum(more.count for more in due.values())) as results:
            for sample in due:
                sample.add(results)
        samples = list(due)
