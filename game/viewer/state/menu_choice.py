"""The match and the mods that the menu has chosen. Every change leaves a match that can be played."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from ....engine.errors import InputError
from ...match.match import LARGEST_SEED
from ...rules.mods import LoadOrder, shipped_mods
from ...rules.rulebook import Rulebook
from .match_setup import MatchSetup

_T = TypeVar("_T")


class MenuChoice:
    def __init__(self, rules: Rulebook, setup: MatchSetup, error_text: str = "") -> None:
        self.rules = rules
        self.setup = setup
        self.lineup = setup.lineup(rules)
        self.error_text = error_text

    def choose_scenario(self, name: str) -> None:
        self._choose(MatchSetup(name, self.setup.seed))

    def shift_scenario(self, steps: int) -> None:
        self.choose_scenario(shifted(self.rules.scenarios, self.setup.scenario, steps))

    def shift_map(self, steps: int) -> None:
        self._choose(self.setup.on_map(self.rules, shifted(self.setup.maps(self.rules), self.lineup.map, steps)))

    def shift_teams(self, steps: int) -> None:
        teams = shifted(self.setup.team_counts(self.rules, self.lineup.map), len(self.lineup.generals), steps)
        self._choose(self.setup.for_teams(self.rules, teams))

    def shift_seed(self, steps: int) -> None:
        self._choose(replace(self.setup, seed=min(max(self.setup.seed + steps, 0), LARGEST_SEED)))

    def shift_general(self, index: int, steps: int) -> None:
        generals = list(self.lineup.generals)
        generals[index] = shifted(self.rules.generals, generals[index], steps)
        self._choose(replace(self.setup, generals=generals))

    def shift_difficulty(self, index: int, steps: int) -> None:
        levels = list(self.lineup.difficulty)
        levels[index] = shifted(self.rules.difficulties, levels[index], steps)
        self._choose(replace(self.setup, difficulty=levels))

    def _choose(self, setup: MatchSetup) -> None:
        try:
            self.lineup = setup.lineup(self.rules)
        except InputError as error:  # such as more teams than the units that the command line asked for
            self.error_text = str(error)
        else:
            self.setup, self.error_text = setup, ""


class OfferedMods:
    """The shipped mods that the menu offers, on top of those that the command line gave."""

    def __init__(self, rules: Rulebook) -> None:
        self.descriptions = {mod.name: mod.about.description for mod in LoadOrder(shipped_mods().values()).mods}
        self.given = [mod.name for mod in rules.mods]  # these cannot be switched off
        self.chosen: list[str] = []

    def toggle(self, rules: Rulebook, name: str) -> Rulebook:
        """The rules with one mod switched. If they have a mistake, it raises `InputError` and nothing changes."""
        chosen = [other for other in self.descriptions if (other in self.chosen) != (other == name)]
        rules = rules.with_mods([shipped_mods()[other] for other in chosen])
        self.chosen = chosen
        return rules


def shifted(choices: Iterable[_T], current: _T, steps: int) -> _T:
    """The choice that is `steps` after the current one, wrapping round."""
    options = list(choices)
    return options[(options.index(current) + steps) % len(options)]
