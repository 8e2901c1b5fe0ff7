"""Finding the smallest change that meets the goals, and confirming it.

Every candidate is screened on the same seeds, so a lucky one can come out on top. That is why the best is then
verified on seeds that the search has never seen, and with generals that have adapted to it. If it does not hold there,
the search goes on from what that larger sample measured, or starts again with those generals in its screening.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ....game import Rulebook
from ..experiments.tuned_mod import tuned
from ..run.runner import Runner
from .adapting import GoalAdaptation, adapt_generals
from .change_search import ChangeSearch
from .goal_file import Goals
from .goals import MOST_MATCHES
from .screening import Candidate, Change, Exploit, holds, miss_of, screen
from .verification import Verification, verify_goals

_CONFIRMATIONS = 6


@dataclass(frozen=True)
class Tuning:
    change: Change
    """The smallest that was confirmed, or else the one that came closest."""
    verification: Verification
    """Of that change, on fresh seeds."""
    confirmed: bool
    trials: list[Candidate]
    """The first is the rules as they were."""
    refused: list[tuple[Change, Verification]]
    """The others that were tried on fresh seeds, and did not hold."""


def tune_goals(
    rules: Rulebook,
    goals: Goals,
    seed: int,
    trials: int,
    runners: tuple[Runner, Runner],
    tell: Callable[[Candidate | str], object] = lambda _: None,
) -> Tuning:
    """Give up if none of the first `trials` candidates passes.

    `runners` play for the searches and for the confirmation. `tell` hears of each candidate that was screened, and of
    each other step.
    """
    exploits, attempts = list[Exploit](), list[tuple[Change, Verification]]()

    def searched() -> ChangeSearch:
        def screened(change: Change) -> Candidate:
            return screen(rules, goals.goals, change, seed, runners[0], exploits)

        (search := ChangeSearch(goals.parameters, screened, trials, seed, tell)).find()
        return search

    search = searched()
    has_passed, change = bool(search.best), (search.best or search.closest).change
    while change is not None and len(attempts) < _CONFIRMATIONS:
        adapted = adapt_generals(tuned(rules, change), goals.goals, seed, runners[0], tell) if has_passed else []
        found = confirm(rules, goals, change, seed + (len(attempts) + 1) * MOST_MATCHES, runners[1], adapted)
        if all(holds(check) and not check.shortfall for check in found.checks):
            return Tuning(change, found, True, search.tried, attempts)
        attempts.append((change, found))
        if (exploit := Exploit.of(found)) and len(attempts) < _CONFIRMATIONS:
            tell("That does not hold once the generals have adapted, so the search starts again, against them too")
            exploits.append(exploit)
            best = (search := searched()).best
            if not best or all(best.change != tried for tried, _ in attempts):
                change = best and best.change
                continue
            change, found = next(attempt for attempt in attempts if attempt[0] == best.change)
        change = search.after_refusal(change, found.checks) if has_passed else None
    closest = min(attempts, key=lambda attempt: sum(map(miss_of, attempt[1].checks)))
    return Tuning(*closest, False, search.tried, [other for other in attempts if other is not closest])


def confirm(
    rules: Rulebook, goals: Goals, change: Change, seed: int, runner: Runner, adaptations: Sequence[GoalAdaptation]
) -> Verification:
    return verify_goals(tuned(rules, change), goals.goals, seed, runner, adaptations, until_failure=True)
