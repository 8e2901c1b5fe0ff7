"""A check asks whether the game has one flaw. It has, if every one of the check's conditions is shown to hold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ..stats.sequential import RunningMean
from .limits import Kind
from .trials import Measure, Trial

Verdict: TypeAlias = Literal["flaw", "sound", "open"]

_LIKELY = 0.5


@dataclass(eq=False)
class Condition:
    """It holds if the mean of a measure is under `below` or over `above`."""

    trial: Trial
    measure: Measure
    words: str
    """With {} in place of the mean, as in "a ban on archer scores {}"."""
    below: float = -math.inf
    above: float = math.inf
    mean: RunningMean = field(init=False)

    def __post_init__(self) -> None:
        self.mean = self.trial.mean_of(self.measure)

    def is_shown(self, risk: float) -> bool:
        return self.mean.is_below(self.below, risk) or self.mean.is_above(self.above, risk)

    def is_ruled_out(self, margin: float) -> bool:
        return self.mean.is_above(self.below - margin) and self.mean.is_below(self.above + margin)

    @property
    def chance(self) -> float:
        return self.mean.chance_outside(self.below, self.above)

    @property
    def is_high(self) -> bool:
        """Whether the mean is nearer to being too high than to being too low."""
        return self.above - self.mean.value < self.mean.value - self.below

    @property
    def excess(self) -> float:
        """How far the mean is past the limit, as a share of how far it could be."""
        value = self.mean.value
        room = 1 - self.above if self.is_high else self.below
        return (value - self.above if self.is_high else self.below - value) / (room or 1)

    def worded(self, figure: str) -> str:
        return self.words.replace("{}", figure)

    def __str__(self) -> str:
        low, high = self.mean.interval
        return self.worded(f"{self.mean.value:.0%} ({low:.0%} to {high:.0%})")


@dataclass(eq=False)
class Check:
    kind: Kind
    subject: str
    claim: str
    """What is so if the flaw is there."""
    conditions: Sequence[Condition]
    """Those that most often rule it out come first."""
    lead: int = 0
    """The condition whose figure stands for the check."""
    faction: str | None = None
    goods: Sequence[str] = ()
    """The units, buildings and upgrades whose numbers may be the cause."""
    rivals: tuple[str, str] = ("", "")
    """Words for the first entrant of the leading condition's trial, and for the other."""
    side: int = 0
    """The entrant whose results are measured."""

    @property
    def headline(self) -> Condition:
        return self.conditions[self.lead]

    def verdict(self, risk: float, margin: float) -> Verdict:
        """`risk` is the chance of calling it a flaw when one of the conditions does not hold."""
        if all(condition.is_shown(risk) for condition in self.conditions):
            return "flaw"
        is_sound = any(one.is_ruled_out(margin) and not one.is_shown(risk) for one in self.conditions)
        return "sound" if is_sound else "open"

    @property
    def chance(self) -> float:
        """A rough guess that all of the conditions hold. One that has not been played is a toss-up."""
        return math.prod(condition.chance if condition.mean else _LIKELY for condition in self.conditions)

    @property
    def weakest(self) -> Condition:
        """Of the conditions that have been played, the least likely to hold."""
        played = [condition for condition in self.conditions if condition.trial.rounds]
        return min(played, key=lambda condition: condition.chance, default=self.conditions[0])

    def deciding(self, margin: float) -> Condition:
        """The first that rules the flaw out, or else the weakest."""
        return next((condition for condition in self.conditions if condition.is_ruled_out(margin)), self.weakest)

    def next_condition(self, risk: float) -> Condition:
        """The one to play further, while the check is open. A new one is begun only if all so far seem to hold."""
        unplayed = [condition for condition in self.conditions if not condition.trial.rounds]
        if unplayed and (self.weakest in unplayed or self.weakest.chance > _LIKELY):
            return unplayed[0]
        doubtful = (one for one in self.conditions if one.trial.rounds and not one.is_shown(risk))
        return min(doubtful, key=lambda condition: condition.chance, default=self.conditions[-1])
