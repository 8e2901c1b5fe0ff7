"""Endless matches, with a running score for each general."""

import random
from dataclasses import replace
from typing import NamedTuple

from ..match.match import LARGEST_SEED
from ..match.stage import Stage
from ..model.frame import Outcome
from ..rules.rulebook import Rulebook
from .match_setup import MatchSetup


class Record(NamedTuple):
    wins: int = 0
    draws: int = 0
    losses: int = 0


class Channel:
    """What the first billing names stays, though generals change sides. The seed draws the rest afresh each match."""

    def __init__(self, first: MatchSetup) -> None:
        self.played = 0
        self._first = first
        self._records: dict[str, Record] = {}

    def billing(self, rules: Rulebook) -> MatchSetup:
        """The match to play now."""
        first, draw = self._first, random.Random(self._seed)
        offers = [replace(first, scenario=name) for name in rules.viewer.channel.scenarios if not first.scenario]
        offers = [offer for offer in offers if offer.suits(rules)] or [first.settled(rules)]
        billing = replace(offers[self.played % len(offers)], seed=self._seed)
        billing.seating(rules)  # so that a bad name is reported as one
        if not first.map:
            billing = replace(billing, map=draw.choice(billing.like_maps(rules)))
        if first.generals:
            turn = self.played % len(first.generals)
            levels = first.difficulty and _turned(first.difficulty, turn)
            return replace(billing, generals=_turned(first.generals, turn), difficulty=levels)
        teams, names = len(billing.seating(rules).generals), list(rules.generals)
        return replace(billing, generals=draw.sample(names * -(-teams // len(names)), teams))

    def number(self, stage: Stage) -> int:
        """Which match that is, from 1."""
        return self.played + (stage.seed == self._seed)

    def score(self, stage: Stage, outcome: Outcome) -> None:
        """Count the present match and move on. One that is watched again does not count twice."""
        if stage.seed != self._seed:
            return
        self.played += 1
        for team, general in enumerate(stage.generals, 1):
            wins, draws, losses = self.record(general)
            won, drawn = team == outcome.winner, not outcome.winner
            self._records[general] = Record(wins + won, draws + drawn, losses + (not won and not drawn))

    def record(self, general: str) -> Record:
        return self._records.get(general, Record())

    def table(self) -> list[tuple[str, Record]]:
        """The generals who have played, best first."""
        return sorted(self._records.items(), key=lambda entry: (-entry[1].wins, entry[1].losses, entry[0]))

    @property
    def _seed(self) -> int:
        return (self._first.seed + self.played) % (LARGEST_SEED + 1)


def _turned(names: list[str], steps: int) -> list[str]:
    return names[steps:] + names[:steps]
