"""Spending matches where the doubt is, until every check is settled or the time is up."""

import math
from collections.abc import Sequence

from .budget import Budget
from .checks import Check
from .trials import Trial

_FIRST_ROUNDS = 4
_GROWTH = 0.3  # of a trial's rounds, each time that it is taken up
_MOST_ROUNDS_AT_ONCE = 64
_STAGES = 12  # no stage takes more of the budget than one of so many
_WIDTH = 0.4  # a stage takes each trial with at least this share of the greatest doubt
_LEAST_DOUBT = 0.05  # so that a check that looks sound is still played until it passes
_FIRST_DOUBT = 0.3  # of a check that has not been played, to which its goods' share of all spending is added
_GROSS, _HASTE = 0.4, 4  # a flaw that looks to be this far past its limit is soon shown, so it counts that much more
_FOR_CAUSES = 0.3  # the share of the budget that is kept back once there is a flaw to explain


def search(checks: Sequence[Check], budget: Budget, risk: float, margin: float) -> None:
    while True:
        verdicts = {check: check.verdict(risk, margin) for check in checks}
        doubts = _doubts([check for check in checks if verdicts[check] == "open"], budget, risk)
        keep = _FOR_CAUSES * budget.seconds * ("flaw" in verdicts.values())
        if not doubts or not budget.play(_stage(doubts, budget), keep):
            return


def _doubts(checks: Sequence[Check], budget: Budget, risk: float) -> dict[Trial, float]:
    """For each trial that could settle a check: how likely that is to be a flaw, for each round that it has had."""
    doubts: dict[Trial, float] = {}
    for check in checks:
        condition = check.next_condition(risk)
        if (trial := condition.trial).rounds:
            doubt = (_LEAST_DOUBT + check.weakest.chance) / trial.rounds * (_HASTE if condition.excess > _GROSS else 1)
        else:
            doubt = (_FIRST_DOUBT + budget.share_spent_on(check.goods)) / _FIRST_ROUNDS
        doubts[trial] = max(doubts.get(trial, 0.0), doubt)
    return doubts


def _stage(doubts: dict[Trial, float], budget: Budget) -> dict[Trial, int]:
    """The rounds to play next. The very first stage is one trial, which shows what a match costs."""
    stage, cost, greatest = {}, 0.0, max(doubts.values())
    for trial in sorted(doubts, key=lambda trial: -doubts[trial]):
        if stage and (doubts[trial] < _WIDTH * greatest or cost > budget.seconds / _STAGES or not budget.matches):
            break
        stage[trial] = min(max(math.ceil(_GROWTH * trial.rounds), _FIRST_ROUNDS), _MOST_ROUNDS_AT_ONCE)
        cost += budget.cost(trial, stage[trial])
    return stage
