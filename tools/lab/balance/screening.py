"""A quick look at whether a change meets the goals, from a few matches on the same seeds as every other change."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self, TypeAlias

from ....engine.errors import InputError
from ....game import Rulebook
from ..experiments.parameters import Parameter
from ..experiments.tuned_mod import tuned
from ..run.runner import Runner
from .adapting import GoalAdaptation
from .checks import Check, GoalSample, play_up_to
from .goals import Goal
from .verification import Verification, adapted_samples, samples_for

Change: TypeAlias = dict[Parameter, float]

SIZE_PER_KEY = 0.1
"""So that a small change to one key beats slighter ones to several."""

_SCREENING = (8, 32, 80, 200)  # matches for each goal; most candidates are out after the first few
_SCREENING_RISK = 0.1
_OF_WINS = "win_rate", "score"
_NO_WINS = 3.0  # the miss of a check on wins, if every match was a draw; any real result is closer


@dataclass(frozen=True)
class Candidate:
    change: Change
    checks: list[Check]
    """As the screening left them."""
    miss: float
    """How far its checks are from their ranges, in all."""
    passed: bool
    refusal: str = ""
    """Why the values are not allowed together."""

    @property
    def size(self) -> float:
        return size_of(self.change)

    @property
    def faults(self) -> set[tuple[object, ...]]:
        """The checks that kept it from passing, each with whether its value was too high."""
        failed = any(check.verdict == "failed" for check in self.checks)
        return {
            (check.goal, check.label, check.wanted, check.value > sum(check.wanted) / 2)
            for check in self.checks
            if (check.verdict == "failed" if failed else not holds(check))
        }


@dataclass(frozen=True)
class Exploit:
    """Generals that adapted to an earlier change, and the checks that did not hold with them.

    A later change has to hold against them too, but only at the end of each range that they broke. Past the other end,
    they may simply be playing badly under rules that they were not made for.
    """

    adaptations: Sequence[GoalAdaptation]
    broken: Sequence[Check]

    @classmethod
    def of(cls, found: Verification) -> Self | None:
        broken = [one for one in found.checks if one.is_adapted and (one.shortfall or one.verdict == "failed")]
        return cls(found.adaptations, broken) if broken else None

    def bears_on(self, check: Check) -> bool:
        (least, most), (low, high) = check.interval, check.wanted
        return any(
            least < low if one.shortfall > 0 else most > high
            for one in self.broken
            if (one.goal, one.label, one.wanted) == (check.goal, check.label, check.wanted)
        )


def size_of(change: Change) -> float:
    return sum(SIZE_PER_KEY + param.distance(value) for param, value in change.items())


def screen(
    rules: Rulebook, goals: Sequence[Goal], change: Change, seed: int, runner: Runner, exploits: Sequence[Exploit] = ()
) -> Candidate:
    try:
        rules = tuned(rules, change)
        samples: dict[GoalSample, Exploit | None] = dict.fromkeys(samples_for(goals, rules, seed))
        samples |= {one: each for each in exploits for one in adapted_samples(goals, rules, seed, each.adaptations)}
    except InputError as error:  # each value is allowed by itself, but a price may pass a budget, say
        return Candidate(change, [], float("inf"), passed=False, refusal=str(error))
    found: dict[GoalSample, list[Check]] = {}
    unsettled = list(samples)
    for matches in _SCREENING:
        play_up_to(unsettled, matches, _SCREENING_RISK, runner)
        for sample in unsettled:
            exploit = samples[sample]
            found[sample] = [one for one in sample.checks(_SCREENING_RISK) if not exploit or exploit.bears_on(one)]
        if any(check.verdict == "failed" for sample in unsettled for check in found[sample]):
            break
        unsettled = [sample for sample in unsettled if any(check.verdict == "open" for check in found[sample])]
    checks = list(chain.from_iterable(found.values()))
    miss = sum(
        miss_of(check, sample.lead, is_all_drawn=sample.is_all_drawn) for sample in samples for check in found[sample]
    )
    return Candidate(change, checks, miss, all(map(holds, checks)))


def holds(check: Check) -> bool:
    """A range that is too narrow for the matches allowed stays open. Then its middle at least must be plausible."""
    least, most = check.interval
    is_plausible = check.is_measured and least <= sum(check.wanted) / 2 <= most
    return check.verdict == "met" or (check.verdict == "open" and is_plausible)


def miss_of(check: Check, lead: float = 0, *, is_all_drawn: bool = False) -> float:
    if not check.is_measured or (is_all_drawn and check.metric in _OF_WINS and check.shortfall):
        return _NO_WINS
    gap = abs(check.shortfall) / (1 if check.is_percent else max(check.value, check.wanted[0], 1))
    if check.metric in _OF_WINS and check.shortfall * lead < 0:
        return gap + abs(lead)  # losing every match narrowly is nearer to winning than losing by far
    return gap
