"""The search for the smallest change that passes a screening. It knows nothing of matches."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import optuna

from ..experiments.parameters import Parameter
from .checks import Check
from .screening import SIZE_PER_KEY, Candidate, Change, holds, size_of

_PROBES = (0, 1 / 3, 2 / 3, 1)  # shares of a range
_FINEST = 0.02  # of a range; a change is not trimmed more finely than this
_REFINING_TRIALS = 10  # trials that look for a smaller change, once one is found
_IDLE_DRAWS = 30  # in a row that bring nothing to play, after which the ranges count as exhausted
_RETRY_STEP = 0.05  # of a range; the step from a change that failed on fresh seeds, times the number that have


class ChangeSearch:
    """Tries each key alone, lets Optuna combine them, and trims whatever passes back toward the start."""

    def __init__(
        self,
        parameters: Sequence[Parameter],
        screen: Callable[[Change], Candidate],
        trials: int,
        seed: int,
        tell: Callable[[Candidate], object] = lambda _: None,
    ) -> None:
        self.tried: list[Candidate] = []
        self._too_small: list[Change] = []  # as fresh seeds showed
        self._too_large: list[Change] = []
        self._parameters, self._screen, self._trials, self._tell = parameters, screen, trials, tell
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        self._study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))

    @property
    def best(self) -> Candidate | None:
        return min(filter(self._is_acceptable, self.tried), key=lambda each: each.size, default=None)

    @property
    def closest(self) -> Candidate:
        return min(self.tried, key=lambda each: (each.miss, each.size))

    def find(self) -> None:
        self._offer({})
        probes = [{param: param.at(share)} for param in self._parameters for share in _PROBES]
        for probe in sorted(probes, key=size_of):
            self._offer(probe)
        for param in self._parameters:
            self._bisect_key(param)
        self._explore(lambda: not self.best and len(self.tried) < self._trials)
        self._trim()
        for change in self._single_key_changes():
            self._offer(change)
            self._trim()
        last = len(self.tried) + _REFINING_TRIALS
        self._explore(lambda: bool(self.best and self.best.change) and len(self.tried) < last)
        self._trim()

    def after_refusal(self, change: Change, checks: list[Check]) -> Change | None:
        """What to verify next, now that fresh seeds gave these checks, of which some do not hold.

        A change is too small if a check still misses on the same side as with no change, and otherwise too large. The
        next is a step the other way, or the middle once there is one of each.
        """
        at_start = {(one.goal, one.label, one.wanted): one.shortfall for one in self.tried[0].checks}
        is_too_small = any(
            at_start.get((one.goal, one.label, one.wanted), 0) * (sum(one.wanted) / 2 - one.value) > 0
            for one in checks
            if one.shortfall or not holds(one)
        )
        (self._too_small if is_too_small else self._too_large).append(change)
        self.tried = [replace(one, checks=checks, passed=False) if one.change == change else one for one in self.tried]
        less, more = (
            next((one for one in reversed(refused) if one.keys() == change.keys()), None)
            for refused in (self._too_small, self._too_large)
        )
        following = {}
        for param, value in change.items():
            step = math.copysign(_RETRY_STEP * len(self._too_small or self._too_large), value - param.start)
            step *= (param.high - param.low) * (1 if is_too_small else -1)
            following[param] = param.nearest((less[param] + more[param]) / 2 if less and more else value + step)
        is_onward = all((following[param] - param.start) * (change[param] - param.start) > 0 for param in change)
        if is_onward and following not in self._too_small + self._too_large:
            if not (self._known(following) or self._try(following)).refusal:
                return following
        self.find()
        return self.best.change if self.best else None

    def _is_acceptable(self, candidate: Candidate) -> bool:
        return candidate.passed and not any(_is_part_of(candidate.change, change) for change in self._too_small)

    def _bisect_key(self, param: Parameter) -> None:
        """Between two values that fall short in different ways, there may be one that is right."""
        while True:
            line = {
                each.change.get(param, param.start): each.faults for each in self.tried if each.change.keys() <= {param}
            }
            middles = [
                middle
                for low, high in pairwise(sorted(line))
                if line[low] and line[high] and not line[low] & line[high]
                if high - low > _FINEST * (param.high - param.low)
                and low < (middle := param.nearest((low + high) / 2)) < high
            ]
            before = len(self.tried)
            for middle in middles:
                self._offer({param: middle})
            if len(self.tried) == before:
                return

    def _explore(self, goes_on: Callable[[], bool]) -> None:
        idle = 0
        while goes_on() and idle < _IDLE_DRAWS:
            before = len(self.tried)
            self._run(self._study.ask())
            idle = idle + 1 if len(self.tried) == before else 0

    def _single_key_changes(self) -> Iterator[Change]:
        """Each key alone, moved either way as far as would still be a smaller change than the best."""
        for param in self._parameters:
            for way in (-1, 1):
                if self.best and (distance := self.best.size - SIZE_PER_KEY - _FINEST) > 0:
                    if param not in self.best.change or len(self.best.change) > 1:
                        yield {param: param.nearest(param.start + way * distance * (param.high - param.low))}

    def _trim(self) -> None:
        """Put each key back if it can be spared, or else bisect toward where it was."""
        for param in list(self.best.change) if self.best else ():
            assert self.best
            others = {other: value for other, value in self.best.change.items() if other != param}
            enough, short = self.best.change.get(param), param.start
            if enough is None or self._offer(others):
                continue
            while abs(enough - short) > _FINEST * (param.high - param.low):
                middle = param.nearest((enough + short) / 2)
                if middle in (enough, short):
                    break
                enough, short = (middle, short) if self._offer(others | {param: middle}) else (enough, middle)

    def _offer(self, change: Change) -> bool:
        """Try values of our own choosing, through Optuna so that it learns from them."""
        if known := self._known(change):
            return self._is_acceptable(known)
        values = {param.name: value for param, value in change.items()}
        self._study.enqueue_trial(values | {f"move {param.name}": param in change for param in self._parameters})
        return self._run(self._study.ask())

    def _run(self, trial: optuna.Trial) -> bool:
        change = {param: value for param in self._parameters if (value := _suggest(trial, param)) != param.start}
        candidate = self._known(change)
        is_worth_playing = size_of(change) < self.best.size if self.best else len(self.tried) < self._trials
        if not candidate and is_worth_playing:
            candidate = self._try(change)
        if not candidate:
            self._study.tell(trial, state=optuna.trial.TrialState.PRUNED)
            return False
        # Any candidate that passes scores under 1, and any other over it.
        is_acceptable = self._is_acceptable(candidate)
        self._study.tell(trial, candidate.size / (1 + candidate.size) if is_acceptable else 1 + candidate.miss)
        return is_acceptable

    def _try(self, change: Change) -> Candidate:
        self.tried.append(candidate := self._screen(change))
        self._tell(candidate)
        return candidate

    def _known(self, change: Change) -> Candidate | None:
        return next((each for each in self.tried if each.change == change), None)


def _is_part_of(change: Change, whole: Change) -> bool:
    """Whether it moves the same keys the same way, and no farther."""
    return change.keys() == whole.keys() and all(
        0 <= (value - param.start) / (whole[param] - param.start) <= 1 for param, value in change.items()
    )


def _suggest(trial: optuna.Trial, param: Parameter) -> float:
    if not trial.suggest_categorical(f"move {param.name}", (True, False)):
        return param.start
    if param.whole:
        return trial.suggest_int(param.name, round(param.low), round(param.high))
    return param.nearest(trial.suggest_float(param.name, param.low, param.high))
