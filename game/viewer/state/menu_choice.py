"""The match and the mods that the menu has chosen. Every change leaves a match that can be played."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import TypeVar

from ....engine.errors import InputError
from ...match.match import LARGEST_SEED
from ...rules.lineup import sides_of
from ...rules.mods import LoadOrder, shipped_mods
from ...rules.rulebook import Rulebook
from ...rules.shipped_scenarios import shipped_scenarios
from .match_setup import MatchSetup

_T = TypeVar("_T")


class Page(StrEnum):
    """What the teams' buttons choose."""

    GENERALS = "Generals"
    FACTIONS = "Factions"
    ALLIANCES = "Alliances"


class MenuChoice:
    """Its `rules` have a shipped mod for just as long as one of that mod's scenarios is chosen."""

    def __init__(self, rules: Rulebook, setup: MatchSetup, error_text: str = "") -> None:
        self.rules = rules
        self.setup = setup
        self.lineup = setup.lineup(rules)
        self.error_text = error_text
        self._page = Page.GENERALS

    @property
    def scenarios(self) -> list[str]:
        """Those of shipped mods come last, except for the ones that the channel plays."""
        featured = [name for name in self.rules.viewer.channel.scenarios if name in shipped_scenarios()]
        own = [name for name in self.rules.scenarios if name not in shipped_scenarios()]
        return list(dict.fromkeys([*featured, *own, *shipped_scenarios()]))

    @property
    def pages(self) -> list[Page]:
        """Those that have something to choose."""
        return [
            Page.GENERALS,
            *[Page.FACTIONS] * bool(self.rules.factions),
            *[Page.ALLIANCES] * (self.lineup.teams > 2),
        ]

    @property
    def page(self) -> Page:
        return self._page if self._page in self.pages else Page.GENERALS

    def turn_to(self, page: Page) -> None:
        self._page = page

    @property
    def channel_setup(self) -> MatchSetup:
        """Endless matches draw everything anew, unless factions or alliances were chosen, which need the rest too."""
        return self.setup if self.setup.factions or self.setup.alliances else MatchSetup("", self.setup.seed)

    def choose_scenario(self, name: str) -> None:
        self._choose(MatchSetup(name, self.setup.seed))

    def shift_scenario(self, steps: int) -> None:
        self.choose_scenario(shifted(self.scenarios, self.setup.scenario, steps))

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

    def shift_faction(self, index: int, steps: int) -> None:
        factions = list(self.lineup.factions)
        factions[index] = shifted([None, *self.rules.factions], factions[index], steps)
        self._choose(replace(self.setup, factions=factions))

    def allies_of(self, index: int) -> list[int]:
        team = index + 1
        return [other for group in self.lineup.alliances if team in group for other in group if other != team]

    def shift_allies(self, index: int, steps: int) -> None:
        """A team stands alone, or joins one of the other sides if that leaves an enemy."""
        team, sides = index + 1, sides_of(self.lineup.alliances, self.lineup.teams)
        others = sorted(rest for side in sides if (rest := [other for other in side if other != team]))
        joined = shifted([[], *others] if len(others) > 1 else [[]], self.allies_of(index), steps)
        sides = [sorted([*side, team]) if side == joined else side for side in others]
        self._choose(replace(self.setup, alliances=[side for side in sides if len(side) > 1]))

    def _choose(self, setup: MatchSetup) -> None:
        try:
            self.lineup = setup.lineup(rules := self.rules.only_for(setup.scenario))
        except InputError as error:  # such as more teams than the units that the command line asked for
            self.error_text = str(error)
        else:
            self.rules, self.setup, self.error_text = rules, setup, ""


class OfferedMods:
    """The shipped mods that the menu offers, on top of those that the command line gave."""

    def __init__(self, rules: Rulebook) -> None:
        mods = (mod for mod in LoadOrder(shipped_mods().values()).mods if mod.layer.values.keys() - {"sprites"})
        self.descriptions = {mod.name: mod.about.description for mod in mods}  # art alone would change nothing
        self.given = [mod.name for mod in rules.mods if mod.name not in rules.scenario_mods]  # these stay on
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
