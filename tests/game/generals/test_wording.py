import pytest

from crenel.engine.rules.conditions import parse_condition
from crenel.game import Match
from crenel.game.generals.brain import BEHAVIORS, SENSES
from crenel.game.generals.wording import WORDINGS, explain, fact


@pytest.mark.parametrize(
    ("when", "senses", "words"),
    [
        ("party > 1.2 * defenders", {"party": 7, "defenders": 5}, "Its party of 7 is over 1.2 times the 5 defenders"),
        ("party > 1.2 * defenders", {"party": 1}, "Its party has 1 unit and the mine has no defenders"),
        ("army + 3 <= enemy_army", {"army": 2, "enemy_army": 9}, "The enemy's army of 9 is over its army of 2 plus 3"),
        ("castle_attackers == 0", {}, "Its castle has no attackers"),
        ("army_advantage < -0.8 or not attack_ready", {}, "It has too few units to attack"),
        (
            "army_advantage > 0.8 and attack_ready",
            {"army_advantage": 0.9, "attack_ready": 1},
            "It has 90% more units than the enemy (the threshold is +80%) and it has enough units to attack",
        ),
        ("2 * wild_magic > 6", {"wild_magic": 4}, "Its sense of wild magic reads 4 (the threshold is 3)"),
        ("true", {}, "Its rules always call for this"),
    ],
)
def test_a_condition_is_told_by_what_made_it_hold(when, senses, words):
    senses = dict.fromkeys(SENSES, 0.0) | senses
    assert explain(parse_condition(when, senses, {}), senses) == words


def test_every_sense_has_words_for_any_value():
    assert WORDINGS.keys() == {*SENSES, *BEHAVIORS}
    assert not [name for name in WORDINGS for value in (-0.5, 0, 1, 1e6) if {"_", "{"} & set(fact(name, value))]


@pytest.mark.parametrize("general", ["fsm", "fuzzy", "neural", "utility", "minimax"])
def test_no_reason_reads_like_source_code(base, general):
    with Match(base, generals=[general, general]) as match:
        match.frame()
        match.step(1500)
        reasons = [decision.reason for decision in match.frame().decisions]
    assert reasons
    assert not [reason for reason in reasons if set("_=<>*") & set(reason) or not reason[0].isupper()]
    assert set() < set(base.generals[general].senses_read()) < set(SENSES)
