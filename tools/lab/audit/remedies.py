"""Finding the numbers behind a flaw, by playing its matches again with one of them changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

import numpy as np

from ....engine.errors import InputError
from ....engine.rules.layers import as_mod
from ..experiments.leads import decided_at
from ..experiments.matchup import Matchup
from .budget import Budget
from .checks import Check, Condition
from .evidence import own_and_others
from .suspects import Change
from .trials import KeptMatch, Trial

_FIRST_MATCHES = 8  # for each suspect
_FINALISTS = 3
_ROUNDS = (12, 12, 24, 48, 96, 192)  # that each finalist is played on for, while its effect is unclear
_FRESH_SEEDS = 1_000_000  # on from the first, so that the luck that chose a finalist is not counted


@dataclass(frozen=True)
class Remedy:
    change: Change
    condition: Condition
    """The finding's own, as measured with the change made."""


def find_remedies(check: Check, suspects: Sequence[Change], budget: Budget, seconds: float) -> list[Remedy]:
    """Those shown, in so many seconds, to move the finding's figure the right way. The likeliest cause is first."""
    keep, found = budget.left - seconds, check.headline
    rounds = max(_FIRST_MATCHES // found.trial.matchups[0].round_size, 1)
    affordable = int(seconds / 2 / budget.cost(found.trial, rounds))
    tried: list[Remedy] = []
    for change in suspects:
        if len(tried) < max(affordable, 1) and (remedy := _remedy(found, change, 0)):
            tried.append(remedy)
    if len(tried) > _FINALISTS:
        budget.play({remedy.condition.trial: rounds for remedy in tried}, keep)
        tried = sorted((one for one in tried if one.condition.trial.rounds), key=lambda one: -_promise(check, one))
    finalists = [remedy for one in tried[:_FINALISTS] if (remedy := _remedy(found, one.change, _FRESH_SEEDS))]
    for rounds in _ROUNDS:
        unclear = [one.condition.trial for one in finalists if not _helps(found, one) and _may_help(found, one)]
        if (
            not unclear
            or not budget.play(dict.fromkeys(unclear, rounds), keep)
            or any(map(partial(_mends, found), finalists))
        ):
            break
    helping = [remedy for remedy in finalists if _helps(found, remedy)]
    places = [change.key for change in suspects]  # a price mends anything, and is seldom the cause
    helping.sort(key=lambda one: (not _mends(found, one), places.index(one.change.key)))
    return [one for place, one in enumerate(helping) if all(one.change.key != it.change.key for it in helping[:place])]


def _remedy(found: Condition, change: Change, seeds_on: int) -> Remedy | None:
    """None if the rules refuse the change."""

    def changed(matchup: Matchup) -> Matchup:
        rules = matchup.rules.amended("audit", as_mod({change.key: change.tried}))
        matchup.first.start(rules).close()
        return replace(matchup, rules=rules, first=replace(matchup.first, seed=matchup.first.seed + seeds_on))

    try:
        matchups = list(map(changed, found.trial.matchups))
    except InputError:
        return None
    return Remedy(change, replace(found, trial=Trial(lambda: matchups)))


def _gain(found: Condition, remedy: Remedy) -> float:
    return (remedy.condition.mean.value - found.mean.value) * (-1 if found.is_high else 1)


def _helps(found: Condition, remedy: Remedy) -> bool:
    """Whether its whole interval is past the figure as it was, and it is not now flawed the other way."""
    mean, before = remedy.condition.mean, found.mean.value
    has_moved = mean.is_below(before - 0.01) if found.is_high else mean.is_above(before + 0.01)
    return has_moved and not (remedy.condition.is_high != found.is_high and remedy.condition.is_shown(0.05))


def _may_help(found: Condition, remedy: Remedy) -> bool:
    return not remedy.condition.trial.rounds or _gain(found, remedy) > 0


def _mends(found: Condition, remedy: Remedy) -> bool:
    """Whether it helps, and so much that the figure is within its limit."""
    return _helps(found, remedy) and remedy.condition.excess < 0


def _promise(check: Check, remedy: Remedy) -> float:
    """Where one side wins every match, how far it leads still tells which change is the better."""
    found, leads = check.headline, []
    for trial in (found.trial, remedy.condition.trial):
        leads.append(fmean(_lead(check, match) for played in trial.kept for match in played))
    eased = (leads[1] - leads[0]) * (-1 if found.is_high else 1)
    return _gain(found, remedy) + eased + 0.1 * remedy.change.is_undoing


def _lead(check: Check, match: KeptMatch) -> float:
    """A finer measure, from 0 to 1, that rises with the check's own."""
    result = match.played.result
    if check.kind == "draws":
        return result.seconds / match.played.rules.for_scenario(match.played.spec.scenario).rules.time_limit
    if check.kind == "snowball":
        return 1 - (1 if (share := decided_at(result, match.played.sides)) is None else share)
    own, _ = own_and_others(check, match) or ([], [])
    values = [np.sum([team.history["army_value"] for team in teams]) for teams in (own, result.teams)]
    return float(values[0] / (values[1] or 1))
