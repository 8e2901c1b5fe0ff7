"""Whether goals are met, from as few matches as it takes.

Matches are played in stages, each twice the size of the last, and only for goals with a check that is still open.
Every check at every stage is a chance to be wrong, so they share one risk among them (Bonferroni's correction).
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ....game import Rulebook
from ..metagame.strategies import Strategy
from ..run.runner import Runner
from ..stats.rates import RISK
from .adapting import GoalAdaptation, changes_for
from .checks import Check, GoalSample, play_up_to
from .equilibrium_sample import EquilibriumSample
from .goals import Goal
from .pairing_sample import pairing_samples
from .pairings import pairings_of

_FIRST_STAGE = 40  # matches


@dataclass(frozen=True)
class Verification:
    checks: list[Check]
    """In the order of the goals, each as it stood when it was settled."""
    confidence: float
    """Of each interval. That of all of them together is 95%."""
    seed: int
    """The first seed of each goal."""
    matches: int
    notes: list[str]
    adaptations: Sequence[GoalAdaptation] = ()

    def having(self, verdict: str) -> list[Check]:
        return [check for check in self.checks if check.verdict == verdict]


def verify_goals(
    rules: Rulebook,
    goals: Sequence[Goal],
    seed: int,
    runner: Runner,
    adaptations: Sequence[GoalAdaptation] = (),
    *,
    until_failure: bool = False,
) -> Verification:
    """Where generals have adapted, a goal is checked both with them as they were and as they are now."""
    samples = samples_for(goals, rules, seed) + adapted_samples(goals, rules, seed, adaptations)
    risk = RISK / sum(sample.size * len(_stages(sample.goal.cap)) for sample in samples)
    found: dict[GoalSample, list[Check]] = {}
    unsettled = samples
    for matches in _stages(max(goal.cap for goal in goals)):
        play_up_to(unsettled, matches, risk, runner)
        for sample in unsettled:
            latest = sample.checks(risk)
            pairs = zip(found.get(sample, latest), latest, strict=True)
            found[sample] = [new if old.verdict == "open" else old for old, new in pairs]
        if until_failure and any(check.verdict == "failed" for checks in found.values() for check in checks):
            break
        unsettled = [
            sample for sample in unsettled if any(_is_worth_more(check, sample.goal) for check in found[sample])
        ]
    checks = [check for sample in samples for check in _shown(found[sample])]
    notes = list(dict.fromkeys(note for sample in samples for note in sample.notes))
    return Verification(checks, 1 - risk, seed, sum(sample.played for sample in samples), notes, adaptations)


def samples_for(goals: Sequence[Goal], rules: Rulebook, seed: int) -> list[GoalSample]:
    return [sample for goal in goals for sample in _samples(goal, rules, seed, {})]


def adapted_samples(
    goals: Sequence[Goal], rules: Rulebook, seed: int, adaptations: Sequence[GoalAdaptation]
) -> list[GoalSample]:
    """Only for the pairings in which a general has changed."""
    changed = [(goal, changes) for goal in goals if (changes := changes_for(goal, adaptations))]
    return [sample for goal, changes in changed for sample in _samples(goal, rules, seed, changes)]


def _samples(goal: Goal, rules: Rulebook, seed: int, changes: Mapping[Strategy, Strategy]) -> Iterator[GoalSample]:
    for pairing in pairings_of(goal, rules, seed):
        if (pairing := pairing.adapted(changes)).is_adapted or not changes:
            yield from pairing_samples(pairing)
    if goal.has_equilibrium:
        yield EquilibriumSample(goal, rules, seed, changes)


def _is_worth_more(check: Check, goal: Goal) -> bool:
    """No number of matches can prove one exact value or a share of no wins, so those do not play on to the cap."""
    can_settle = check.is_measured and check.wanted[0] < check.wanted[1]
    return check.verdict == "open" and (can_settle or check.matches < goal.matches)


def _shown(checks: list[Check]) -> list[Check]:
    """A hidden guard shows after all if only guards keep the goal from being met."""
    all_met = all(check.verdict == "met" for check in checks if check.is_shown)
    return [check for check in checks if check.is_shown or (all_met and check.verdict != "met")]


def _stages(most: int) -> list[int]:
    """
    >>> _stages(300), _stages(20)
    ([40, 80, 160, 300], [20])
    """
    doublings = (_FIRST_STAGE << times for times in range(most.bit_length()))
    return [*(matches for matches in doublings if matches < most), most]
