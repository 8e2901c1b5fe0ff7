"""What must hold for the fuzzy, utility and minimax generals alike."""

import numpy as np
import pytest

from crenel.engine.rules import RulesError
from crenel.game import Match, load_rules
from crenel.game.generals.senses import GeneralSenses

NAMES = ["fuzzy", "utility", "minimax"]
CASTLES = [{"kind": "castle", "team": team, "at": at} for team, at in [(1, [6, 20]), (2, [53, 20])]]

each_general = pytest.mark.parametrize("general", NAMES)


@each_general
def test_it_takes_mines_and_beats_an_idle_enemy(arena, general):
    mines = [{"kind": "mine", "at": at} for at in ([20, 6], [22, 34])]
    field = arena(objects=[*CASTLES, *mines], keeps=False, generals=[general, "idle"])
    field.spawn("cavalry", 1, (9, 20), order=None)
    result = field.match.run()
    assert result.winner == 1
    assert result.teams[0].captures >= 2


@each_general
def test_with_no_mines_it_still_attacks(arena, general):
    field = arena(objects=CASTLES, keeps=False, generals=[general, "idle"])
    field.spawn("infantry", 1, (9, 20), 15, order=None)
    assert field.match.run().winner == 1


@each_general
def test_when_it_cannot_reach_the_enemy_castle_it_hunts_the_enemy_army(arena, general):
    field = arena(["." * 45 + "##" + "." * 13] * 40, CASTLES, [general, "idle"], keeps=False)
    field.spawn("infantry", 1, (9, 20), 15, order=None)
    field.spawn("infantry", 2, (36, 20), 2)
    assert field.match.run(900).teams[1].units == 0


@each_general
def test_it_answers_an_attack_on_its_castle(arena, general):
    field = arena(objects=CASTLES, keeps=False, generals=[general, "idle"])
    field.spawn("infantry", 1, (9, 20), 6, order=None)
    field.spawn("infantry", 2, (2, 10), 6, passive=True)
    field.run(3)
    assert field.standing(1).state == "defend_castle"


@each_general
def test_it_leaves_a_walled_off_mine_alone(arena, general):
    walls = ["." * 10 + row + "." * 45 for row in ["#####", "#...#", "#...#", "#####"]]
    mines = [{"kind": "mine", "at": at} for at in ([12, 5], [30, 34])]
    field = arena(["." * 60] * 4 + walls + ["." * 60] * 32, [*CASTLES, *mines], [general, "idle"], keeps=False)
    field.spawn("cavalry", 1, (9, 20), order=None)
    field.run(20)
    assert [field.owner(mine) for mine in field.find("mine")] == [0, 1]


def test_without_castles_their_armies_advance(base):
    with Match(base, "battle", generals=NAMES[1:], units=40) as match:
        assert match.run().reason == "army"


def test_eight_teams_and_two_hundred_mines(arena):
    castles = [{"kind": "castle", "team": n + 1, "at": [10 + 33 * (n % 4), 3 + 73 * (n // 4)]} for n in range(8)]
    mines = [{"kind": "mine", "at": [3 + 6 * (n % 20), 13 + 6 * (n // 20)]} for n in range(200)]
    generals = (NAMES * 3)[:8]
    field = arena(["." * 120] * 80, [*castles, *mines], generals, keeps=False, rules={"starting_gold": 600})
    field.run(60)
    assert all(team.captures for team in field.match.run(0).teams)
    assert np.isfinite(field.world[GeneralSenses].view(float)).all()


@each_general
def test_a_restored_match_goes_on_as_it_did(base, general):
    with Match(base, generals=[general, "rusher"]) as match:
        match.step(905)
        snapshot, first = match.snapshot(), match.run(900)
        match.restore(snapshot)
        assert match.run(900).state_hash == first.state_hash


@each_general
def test_watching_it_changes_nothing_and_each_decision_has_a_reason(base, general):
    with Match(base, generals=[general, general]) as match:
        unwatched = match.run(2000)
    with Match(base, generals=[general, general]) as match:
        match.frame()
        assert match.run(2000).state_hash == unwatched.state_hash
        decisions = match.frame().decisions
    assert len(decisions) > 4
    assert all(decision.rule and decision.reason and decision.values for decision in decisions)


@pytest.mark.parametrize(
    ("setting", "guess"),
    [
        ("fuzzy.rules.alarm.when=castle_dagner is high", "castle_danger"),
        ("fuzzy.rules.alarm.when=castle_danger is hihg", "high"),
        ("fuzzy.rules.alarm.then.defend_castel=1", "defend_castle"),
        ("utility.mine_weights.distanse=1", "distance"),
        ("utility.options.raid.weights.pary=1", "party"),
        ("utility.options.raid.needs=['pary']", "party"),
        ("utility.options.raid.do=take_mines", "take_mine"),
        ("minimax.model.horizn=9", "horizon"),
        ("minimax.brain=minmax", "minimax"),
    ],
)
def test_a_misspelled_name_gets_a_guess(setting, guess):
    with pytest.raises(RulesError, match=f"did you mean '{guess}'"):
        load_rules(settings=[f"generals.{setting}"])
