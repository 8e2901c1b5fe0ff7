"""Searching for the smallest change that meets the goals.

Every candidate is screened on the same seeds, so a lucky one can come out on top. That is why the best is then
verified on seeds that the search has never seen.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TypeAlias

import optuna

from ....engine.errors import InputError
from ....game import Rulebook
from ..run.runner import Runner
from .checks import Check, Evidence, evidence_for, gather
from .goals import MOST_MATCHES, Goals
from .knobs import Knob
from .tuned_mod import tuned
from .verification import Verification, verify_goals

Change: TypeAlias = dict[Knob, float]

_SCREENING = (8, 32, 80, 200)  # matches for each goal; most candidates are out after the first few
_SCREENING_RISK = 0.1
_PRICE_OF_A_KEY = 0.1  # so that a small change to one key beats slighter ones to several
_PROBES = (0, 1 / 3, 2 / 3, 1)  # shares of a range
_FINEST = 0.02  # of a range; a change is not trimmed more finely than this
_POLISH = 10  # trials that look for a smaller change, once one is found
_IDLE_DRAWS = 30  # in a row that bring nothing to play, after which the ranges count as exhausted
_CONFIRMATIONS = 3
_CAUTION = 0.05  # of a range; how much farther a change goes, for each one that has failed on fresh seeds


@dataclass(frozen=True)
class Candidate:
    change: Change
    checks: list[Check]
    """As the screening left them."""
    miss: float
    passed: bool
    refusal: str = ""
    """Why the values are not allowed together."""

    @property
    def size(self) -> float:
        return size_of(self.change)

    @property
    def faults(self) -> set[tuple[int, bool]]:
        """The checks that kept it from passing, each with whether its value was too high."""
        failed = any(check.verdict == "failed" for check in self.checks)
        return {
            (number, check.value > sum(check.wanted) / 2)
            for number, check in enumerate(self.checks)
            if (check.verdict == "failed" if failed else not _holds(check))
        }


@dataclass(frozen=True)
class Tuning:
    change: Change
    """The smallest that was confirmed, or else the one that came closest."""
    verification: Verification
    """Of that change, on fresh seeds."""
    confirmed: bool
    trials: list[Candidate]
    """The first is the rules as they were."""
    refused: list[Change]
    """Those before it that passed in the search, and did not hold on fresh seeds."""


def size_of(change: Change) -> float:
    return sum(_PRICE_OF_A_KEY + knob.reach(value) for knob, value in change.items())


def tune_goals(
    rules: Rulebook,
    goals: Goals,
    seed: int,
    trials: int,
    runners: tuple[Runner, Runner],
    tell: Callable[[Candidate], object] = lambda _: None,
) -> Tuning:
    """Give up if none of the first `trials` candidates passes.

    `runners` play for the search and for the confirmation. `tell` hears of each candidate that was screened.
    """
    search = Search(goals.knobs, lambda change: screen(rules, goals, change, seed, runners[0]), trials, seed, tell)
    search.find()
    refused: list[Change] = []
    while True:
        best, attempt = search.best or search.closest, len(refused) + 1
        verification = confirm(rules, goals, best.change, seed + attempt * MOST_MATCHES, runners[1])
        confirmed = all(_holds(check) and not check.shortfall for check in verification.checks)
        if confirmed or not search.best or attempt == _CONFIRMATIONS or not search.refuse(best):
            return Tuning(best.change, verification, confirmed, search.tried, refused)
        refused.append(best.change)


def confirm(rules: Rulebook, goals: Goals, change: Change, seed: int, runner: Runner) -> Verification:
    return verify_goals(tuned(rules, change), goals.goals, seed, runner, until_failure=True)


def screen(rules: Rulebook, goals: Goals, change: Change, seed: int, runner: Runner) -> Candidate:
    try:
        rules = tuned(rules, change)
        cases = evidence_for(goals.goals, rules, seed)
    except InputError as error:  # each value is allowed by itself, but a price may pass a budget, say
        return Candidate(change, [], float("inf"), passed=False, refusal=str(error))
    found: dict[Evidence, list[Check]] = {}
    unsettled = cases
    for matches in _SCREENING:
        gather(rules, [(case, min(matches, case.goal.matches)) for case in unsettled], runner)
        found |= {case: case.checks(_SCREENING_RISK) for case in unsettled}
        if any(check.verdict == "failed" for case in unsettled for check in found[case]):
            break
        unsettled = [case for case in unsettled if any(check.verdict == "open" for check in found[case])]
    checks = list(chain.from_iterable(found.values()))
    miss = sum(_miss(check, case.lead) for case in cases for check in found[case])
    return Candidate(change, checks, miss, all(map(_holds, checks)))


def _holds(check: Check) -> bool:
    """A range that is too narrow for the matches allowed stays open. Then its middle at least must be plausible."""
    least, most = check.interval
    return check.verdict == "met" or (check.verdict == "open" and least <= sum(check.wanted) / 2 <= most)


def _miss(check: Check, lead: float) -> float:
    gap = abs(check.shortfall) / (1 if check.is_percent else max(check.value, check.wanted[0], 1))
    if check.metric == "win_rate" and check.shortfall * lead < 0:
        return gap + abs(lead)  # losing every match narrowly is nearer to winning than being routed is
    return gap


class Search:
    """Tries each key alone, lets Optuna combine them, and trims whatever passes back toward the start."""

    def __init__(
        self,
        knobs: Sequence[Knob],
        screen: Callable[[Change], Candidate],
        trials: int,
        seed: int,
        tell: Callable[[Candidate], object] = lambda _: None,
    ) -> None:
        self.tried: list[Candidate] = []
        self._refused: list[Change] = []
        self._knobs, self._screen, self._trials, self._tell = knobs, screen, trials, tell
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))

    @property
    def best(self) -> Candidate | None:
        return min(filter(self._stands, self.tried), key=lambda each: each.size, default=None)

    @property
    def closest(self) -> Candidate:
        return min(self.tried, key=lambda each: (each.miss, each.size))

    def find(self) -> None:
        self._offer({})
        probes = [{knob: knob.at(share)} for knob in self._knobs for share in _PROBES]
        for probe in sorted(probes, key=size_of):
            self._offer(probe)
        for knob in self._knobs:
            self._close_in(knob)
        self._explore(lambda: not self.best and len(self.tried) < self._trials)
        self._trim()
        for rival in self._rivals():
            self._offer(rival)
            self._trim()
        last = len(self.tried) + _POLISH
        self._explore(lambda: bool(self.best and self.best.change) and len(self.tried) < last)
        self._trim()

    def refuse(self, candidate: Candidate) -> bool:
        """It did not hold on fresh seeds, and so neither would less of it. Say whether another takes its place."""
        self._refused.append(candidate.change)
        caution = _CAUTION * len(self._refused)
        bolder = {
            knob: knob.nearest(value + math.copysign(caution * (knob.high - knob.low), value - knob.start))
            for knob, value in candidate.change.items()
        }
        if not self._known(bolder):
            self._try(bolder)
        if not self.best:
            self.find()
        return self.best is not None

    def _stands(self, candidate: Candidate) -> bool:
        return candidate.passed and not any(_is_part_of(candidate.change, refused) for refused in self._refused)

    def _close_in(self, knob: Knob) -> None:
        """Between two values that fall short in different ways, there may be one that is right."""
        while True:
            line = {
                each.change.get(knob, knob.start): each.faults for each in self.tried if each.change.keys() <= {knob}
            }
            middles = [
                middle
                for low, high in pairwise(sorted(line))
                if line[low] and line[high] and not line[low] & line[high]
                if high - low > _FINEST * (knob.high - knob.low)
                and low < (middle := knob.nearest((low + high) / 2)) < high
            ]
            before = len(self.tried)
            for middle in middles:
                self._offer({knob: middle})
            if len(self.tried) == before:
                return

    def _explore(self, goes_on: Callable[[], bool]) -> None:
        idle = 0
        while goes_on() and idle < _IDLE_DRAWS:
            before = len(self.tried)
            self._run(self._study.ask())
            idle = idle + 1 if len(self.tried) == before else 0

    def _rivals(self) -> Iterator[Change]:
        """Each key alone, moved either way as far as would still be a smaller change than the best."""
        for knob in self._knobs:
            for way in (-1, 1):
                if self.best and (reach := self.best.size - _PRICE_OF_A_KEY - _FINEST) > 0:
                    if knob not in self.best.change or len(self.best.change) > 1:
                        yield {knob: knob.nearest(knob.start + way * reach * (knob.high - knob.low))}

    def _trim(self) -> None:
        """Put each key back if it can be spared, or else bisect toward where it was."""
        for knob in list(self.best.change) if self.best else ():
            assert self.best
            others = {other: value for other, value in self.best.change.items() if other != knob}
            enough, short = self.best.change.get(knob), knob.start
            if enough is None or self._offer(others):
                continue
            while abs(enough - short) > _FINEST * (knob.high - knob.low):
                middle = knob.nearest((enough + short) / 2)
                if middle in (enough, short):
                    break
                enough, short = (middle, short) if self._offer(others | {knob: middle}) else (enough, middle)

    def _offer(self, change: Change) -> bool:
        """Try values of our own choosing, through Optuna so that it learns from them."""
        if known := self._known(change):
            return self._stands(known)
        values = {knob.name: value for knob, value in change.items()}
        self._study.enqueue_trial(values | {f"move {knob.name}": knob in change for knob in self._knobs})
        return self._run(self._study.ask())

    def _run(self, trial: optuna.Trial) -> bool:
        change = {knob: value for knob in self._knobs if (value := _suggest(trial, knob)) != knob.start}
        candidate = self._known(change)
        is_worth_playing = size_of(change) < self.best.size if self.best else len(self.tried) < self._trials
        if not candidate and is_worth_playing:
            candidate = self._try(change)
        if not candidate:
            self._study.tell(trial, state=optuna.trial.TrialState.PRUNED)
            return False
        # Any candidate that passes scores under 1, and any other over it.
        stands = self._stands(candidate)
        self._study.tell(trial, candidate.size / (1 + candidate.size) if stands else 1 + candidate.miss)
        return stands

    def _try(self, change: Change) -> Candidate:
        self.tried.append(candidate := self._screen(change))
        self._tell(candidate)
        return candidate

    def _known(self, change: Change) -> Candidate | None:
        return next((each for each in self.tried if each.change == change), None)


def _is_part_of(change: Change, whole: Change) -> bool:
    """Whether it moves the same keys the same way, and no farther."""
    return change.keys() == whole.keys() and all(
        0 <= (value - knob.start) / (whole[knob] - knob.start) <= 1 for knob, value in change.items()
    )


def _suggest(trial: optuna.Trial, knob: Knob) -> float:
    if not trial.suggest_categorical(f"move {knob.name}", (True, False)):
        return knob.start
    if knob.whole:
        return trial.suggest_int(knob.name, round(knob.low), round(knob.high))
    return knob.nearest(trial.suggest_float(knob.name, knob.low, knob.high))
