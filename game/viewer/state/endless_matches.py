"""Endless matches, with a running score for each general."""

import random
from dataclasses import replace
from typing import Any, NamedTuple

from ...match.match import LARGEST_SEED
from ...match.stage import Stage
from ...model.frame import Outcome
from ...model.lineup import Lineup
from ...rules.lineup import sides_of
from ...rules.rulebook import Rulebook
from .match_setup import MatchSetup, drawn


class ChannelScore(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0


class Channel:
    """Whatever the first set-up names stays, though generals change sides. The rest is drawn from each match's seed."""

    def __init__(self, first: MatchSetup) -> None:
        self.played = 0
        self._first = first
        self._records: dict[str, ChannelScore] = {}

    def next_setup(self, rules: Rulebook) -> MatchSetup:
        """The match to play now."""
        first, draw = self._first, random.Random(self._seed)
        offers = [replace(first, scenario=name) for name in rules.viewer.channel.scenarios if not first.scenario]
        offers = [offer for offer in offers if offer.is_playable(rules)] or [first.with_scenario(rules)]
        setup = replace(offers[self.played % len(offers)], seed=self._seed)
        rules = rules.only_for(setup.scenario)
        setup.lineup(rules)  # so that a bad name is reported as one
        setup = setup.varied(rules, draw)
        lineup = setup.lineup(rules)
        if first.generals:
            return _rotated(setup, lineup, self.played)
        return replace(setup, generals=drawn(rules.generals, lineup.teams, draw))

    def number(self, stage: Stage) -> int:
        """The number of the match that `stage` belongs to, from 1."""
        return self.played + (stage.seed == self._seed)

    def score(self, stage: Stage, outcome: Outcome) -> None:
        """Count the present match and move on. One that is watched again does not count twice."""
        if stage.seed != self._seed:
            return
        self.played += 1
        for team, general in enumerate(stage.generals, 1):
            wins, draws, losses = self.record(general)
            won, tied = team in outcome.winners, not outcome.winner
            self._records[general] = ChannelScore(wins + won, draws + tied, losses + (not won and not tied))

    def record(self, general: str) -> ChannelScore:
        return self._records.get(general, ChannelScore())

    def table(self) -> list[tuple[str, ChannelScore]]:
        """The generals who have played, best first."""
        return sorted(self._records.items(), key=lambda entry: (-entry[1].wins, entry[1].losses, entry[0]))

    @property
    def _seed(self) -> int:
        return (self._first.seed + self.played) % (LARGEST_SEED + 1)


def _rotated(setup: MatchSetup, lineup: Lineup, steps: int) -> MatchSetup:
    """Allies move together, round the sides of their size, with the factions and handicaps that were named for them."""
    sides, givers = sides_of(lineup.alliances, lineup.teams), {}
    for side in sides:
        peers = [other for other in sides if len(other) == len(side)]
        givers |= dict(zip(side, peers[(peers.index(side) + steps) % len(peers)], strict=True))
    moved: dict[str, Any] = {
        field: [getattr(lineup, field)[givers[team] - 1] for team in sorted(givers)]
        for field in ("generals", "factions", "difficulty")
        if getattr(setup, field)
    }
    return replace(setup, **moved)
