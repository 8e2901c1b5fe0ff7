from contextlib import nullcontext
from dataclasses import dataclass, field
from random import Random

import pytest

from crenel.game import Result, load_rules
from crenel.game.model.result import TeamResult


@dataclass
class Scripted:
    """A runner in which team 1 wins with the chance that `odds(rules, spec)` gives. None is a draw."""

    odds: object
    team: object = lambda rules, spec, team: {}
    seed: int = 0
    specs: list = field(default_factory=list)

    def play(self, rules, specs, total):
        return self.play_each(((rules, spec) for spec in specs), total)

    def play_each(self, matches, total):
        matches = list(matches)
        assert len(matches) == total
        self.specs += [spec for _, spec in matches]
        return nullcontext(self._result(*match) for match in matches)

    def _result(self, rules, spec):
        chance = self.odds(rules, spec)
        winner = None if chance is None else 1 + (Random(f"{self.seed} {spec}").random() >= chance)
        usual = {"survivors": {}, "fielded": {"archer": 1}}
        teams = [TeamResult("", 0, 0, 0, 0, 0, **usual | self.team(rules, spec, team)) for team in (1, 2)]
        return Result(spec.seed, winner, "castle" if winner else "time_limit", 0, 100, "", 0, 0, teams, period=10)


@pytest.fixture(scope="session")
def scripted():
    return Scripted


@pytest.fixture(scope="session")
def base_rules():
    return load_rules()


@pytest.fixture(scope="session")
def league():
    return load_rules(["league"])
