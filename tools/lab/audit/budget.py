"""Playing trials within a time budget.

Time is counted as the work that a match takes, and not read from a clock. So the same matches are played on any
machine, for any number of jobs, and whether or not their results are in the store.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from ....game.systems.catalog import on_offer
from ..run.observers import PlayedMatch
from ..run.runner import Runner
from .trials import Trial

# Seconds on one core of the machine of docs/figures.md.
_FOR_A_TRIAL = 0.02  # each time that it is taken up
_FOR_A_MATCH = 0.004
_FOR_A_TEAM_TICK = 1.2e-6
_FOR_A_UNIT_TICK = 1.6e-7
_FOR_AN_INVESTMENT = 2.7e-5  # that a team could make, in each second of a match

_SLOWEST = 4  # times its budget, after which an audit stops by the clock
_LEAST_PATIENCE = 30  # seconds on top of that, in which the simulation may have to be compiled


class Budget:
    def __init__(self, seconds: float, runner: Runner, on_progress: Callable[[float, int], None]) -> None:
        self.seconds, self.spent, self.matches = seconds, 0.0, 0
        self.is_cut_short = False
        """Whether the clock stopped it, which takes a very slow machine or general."""
        self._runner, self._on_progress = runner, on_progress
        self._deadline = time.monotonic() + _SLOWEST * seconds + _LEAST_PATIENCE
        self._spent_on = defaultdict[Trial, float](float)
        self._purchases = Counter[str]()

    @property
    def left(self) -> float:
        return 0.0 if self.is_cut_short else self.seconds - self.spent

    def cost(self, trial: Trial, rounds: int) -> float:
        """A guess, from the trial's rounds so far or else from all matches."""
        if trial.rounds:
            return _FOR_A_TRIAL + rounds * self._spent_on[trial] / trial.rounds
        return _FOR_A_TRIAL + rounds * trial.matchups[0].round_size * self.spent / (self.matches or math.inf)

    def share_spent_on(self, goods: Iterable[str]) -> float:
        """Of all that teams have paid in the matches so far."""
        return sum(self._purchases[name] for name in goods) / (self._purchases.total() or 1)

    def play(self, rounds: Mapping[Trial, int], keep: float = 0.0) -> bool:
        """Play so many more rounds of each in turn, until only `keep` seconds are left. Say if all were played."""
        if self.left <= keep:
            return False
        matches = [match for trial, count in rounds.items() for match in trial.next_matches(count)]
        with self._runner.play_each(matches, len(matches)) as results:
            for trial, count in rounds.items():
                self.spent += _FOR_A_TRIAL
                for _ in range(count):
                    self._count(trial, [match.played for match in trial.take_round(results)])
                    if self.left <= keep:
                        return False
        return True

    def _count(self, trial: Trial, matches: list[PlayedMatch]) -> None:
        work = sum(map(work_of, matches))
        self.spent, self.matches = self.spent + work, self.matches + len(matches)
        self._spent_on[trial] += work
        for team in (team for played in matches for team in played.result.teams):
            self._purchases.update(team.spent)
        self.is_cut_short = time.monotonic() > self._deadline
        self._on_progress(self.spent, self.matches)


def work_of(played: PlayedMatch) -> float:
    """The seconds that a match takes, about."""
    result, rules = played.result, played.rules.for_scenario(played.spec.scenario)
    investments = sum(
        name not in rules.units or rules.units[name].is_worker
        for team in result.teams
        for name in on_offer(rules, team.faction)
    )
    ticks = _FOR_A_TEAM_TICK * result.ticks * len(result.teams) + _FOR_A_UNIT_TICK * result.unit_ticks
    return _FOR_A_MATCH + ticks + _FOR_AN_INVESTMENT * investments * result.seconds
