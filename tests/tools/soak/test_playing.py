import os
import subprocess
import sys
from dataclasses import replace

from crenel.game.rules.rulebook import BaseRulebook
from crenel.tools.soak import cases
from crenel.tools.soak.cases import ROUND, Disruption, draw_case
from crenel.tools.soak.dice import Dice
from crenel.tools.soak.playing import play

CASES = range(8 * ROUND, 8 * ROUND + 5)  # between them, they have every brain


def lasting_case():
    """Random rules can end a match in its first tick, before anything disrupts it."""
    drawn = map(draw_case, range(CASES[0], CASES[0] + 10 * ROUND, ROUND))
    return next(case for case in drawn if not play(replace(case, disruptions={}), 300).ended)


def test_a_case_survives_every_disruption():
    case = lasting_case()
    disrupted = play(replace(case, disruptions=dict(enumerate(Disruption))), 300)
    assert disrupted.state_hash != play(replace(case, disruptions={}), 300).state_hash


def test_commands_alone_change_a_case():
    case = lasting_case()
    hashes = {play(replace(case, disruptions=some), 20).state_hash for some in ({}, {0: Disruption.COMMANDS})}
    assert len(hashes) == 2


def test_another_process_with_another_hash_seed_plays_the_same_matches():
    drawn = list(map(draw_case, CASES))
    assert {type(case.shared.rules.generals[name]) for case in drawn for name in case.generals} == set(
        BaseRulebook.registry.brains
    )
    hashes = [play(case, 300).state_hash for case in drawn]
    program = f"""
from crenel.tools.soak.playing import draw_case, play
print(*[play(draw_case(number), 300).state_hash for number in reversed({CASES})])
"""
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    theirs = subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed})
    assert theirs.decode().split()[::-1] == hashes


def test_every_shipped_scenario_gets_a_map_that_holds_its_tiles(monkeypatch):
    def one(self, *choices):
        return next((choice for choice in choices if choice in ("waves", "scattered")), None) or self.choice(choices)

    monkeypatch.setattr(cases, "_TRIES", 2)
    monkeypatch.setattr(Dice, "one", one)
    drawn = next(found for found in map(cases.draw_round.__wrapped__, range(50)) if found.scenario == "waves")
    assert drawn.rules.scenarios["waves"].map != "drawn"
