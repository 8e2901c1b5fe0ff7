"""Which match to play, as plain data that can be sent to another process."""

from dataclasses import dataclass

from ..model.lineup import Lineup
from ..model.result import Result
from ..rules.rulebook import Rulebook
from .match import Match, UnwatchedMatch


@dataclass(frozen=True)
class MatchSpec:
    """The arguments of a `Match`. With the rules, they settle its result. What is None is left to the scenario."""

    scenario: str
    seed: int
    map: str | None = None
    generals: list[str] | None = None
    units: int | None = None
    armies: list[dict[str, int]] | None = None
    difficulty: list[str] | None = None
    factions: list[str | None] | None = None
    alliances: list[list[int]] | None = None

    def lineup(self, rules: Rulebook) -> Lineup:
        """Who would play, where and with what, without starting the match."""
        teams = self.generals, self.units, self.armies, self.difficulty, self.factions, self.alliances
        return rules.line_up(self.scenario, self.map, *teams)[1]

    def start(self, rules: Rulebook) -> Match:
        return Match(rules, **vars(self))

    def play(self, rules: Rulebook) -> Result:
        with UnwatchedMatch(rules, **vars(self)) as match:
            return match.run()
