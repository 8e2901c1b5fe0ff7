import numpy as np
import pytest

from crenel.game import Match, load_rules
from crenel.game.generals.brain import BEHAVIORS, SENSES

READY = {"attack_ready": 1, "party_marching": 1}


@pytest.mark.parametrize(
    ("before", "senses", "after"),
    [
        *((state, {"castle_attackers": 1, "army_advantage": 2}, "defend_castle") for state in BEHAVIORS),
        ("defend_castle", {}, "build_army"),
        ("build_army", {"army_advantage": 0.81, "party": 9}, "attack_castle"),
        ("take_mine", {"army_advantage": 0.81}, "attack_castle"),
        ("build_army", {"army_advantage": 0.8}, "build_army"),
        ("attack_castle", {"army_advantage": -0.8}, "attack_castle"),
        ("attack_castle", {"army_advantage": -0.81}, "build_army"),
        ("build_army", {"party": 13, "defenders": 10}, "take_mine"),
        ("build_army", {"party": 12, "defenders": 10}, "build_army"),
        ("take_mine", {"party_at_mine": 1, "defenders": 1}, "take_mine"),
        ("take_mine", {"party_at_mine": 1}, "build_army"),
        ("take_mine", {}, "take_mine"),
        ("take_mine", {"party_marching": 0}, "build_army"),
    ],
)
def test_the_table_of_the_thesis(base, before, senses, after):
    rule = base.generals["fsm"]
    brain = type(rule).model_validate(rule.model_dump(by_alias=True) | {"start": before}).build()
    activations = np.zeros(4)
    brain.think(np.array([(READY | senses).get(name, 0.0) for name in SENSES], float), activations)
    assert brain.state == after
    assert activations.tolist() == [float(name == after) for name in BEHAVIORS]


def test_a_decision_says_which_row_fired_and_on_what_numbers(base):
    with Match(base) as match:
        match.frame()
        match.step(15)
        decision = match.frame().decisions[0]
    assert (decision.team, decision.before, decision.after, decision.rule) == (1, "build_army", "take_mine", "raid")
    assert decision.values == {"party": 1, "party_margin": 1.2, "defenders": 0}


def test_editing_the_table_changes_the_general():
    with Match(load_rules(settings=["generals.fsm.transitions.raid.when=time > 20"])) as match:
        match.step(200)
        assert match.frame().teams[0].state == "build_army"
        match.step(11)
        assert match.frame().teams[0].state == "take_mine"
