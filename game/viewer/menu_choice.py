"""The match that the menu has on offer, and each way to change it. Every change leaves one that can be played."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from ...engine.errors import InputError
from ..match.match import LARGEST_SEED
from ..rules.rulebook import Rulebook
from .match_setup import MatchSetup

_T = TypeVar("_T")


class Selection:
    def __init__(self, rules: Rulebook, billing: MatchSetup, complaint: str = "") -> None:
        self.rules = rules
        self.billing = billing
        self.lineup = billing.seating(rules)
        self.complaint = complaint

    def choose_scenario(self, name: str) -> None:
        self._choose(MatchSetup(name, self.billing.seed))

    def shift_scenario(self, steps: int) -> None:
        self.choose_scenario(_shifted(self.rules.scenarios, self.billing.scenario, steps))

    def shift_map(self, steps: int) -> None:
        self._choose(self.billing.on_map(self.rules, _shifted(self.billing.maps(self.rules), self.lineup.map, steps)))

    def shift_teams(self, steps: int) -> None:
        teams = _shifted(self.billing.seats(self.rules, self.lineup.map), len(self.lineup.generals), steps)
        self._choose(self.billing.for_teams(self.rules, teams))

    def shift_seed(self, steps: int) -> None:
        self._choose(replace(self.billing, seed=min(max(self.billing.seed + steps, 0), LARGEST_SEED)))

    def shift_general(self, index: int, steps: int) -> None:
        generals = list(self.lineup.generals)
        generals[index] = _shifted(self.rules.generals, generals[index], steps)
        self._choose(replace(self.billing, generals=generals))

    def shift_difficulty(self, index: int, steps: int) -> None:
        levels = list(self.lineup.difficulty)
        levels[index] = _shifted(self.rules.difficulties, levels[index], steps)
        self._choose(replace(self.billing, difficulty=levels))

    def _choose(self, billing: MatchSetup) -> None:
        try:
            self.lineup = billing.seating(self.rules)
        except InputError as error:  # such as more teams than the units that the command line asked for
            self.complaint = str(error)
        else:
            self.billing, self.complaint = billing, ""


def _shifted(choices: Iterable[_T], current: _T, steps: int) -> _T:
    options = list(choices)
    return options[(options.index(current) + steps) % len(options)]
