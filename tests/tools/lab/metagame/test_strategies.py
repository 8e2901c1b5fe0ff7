from statistics import fmean

import pytest

from crenel.engine.errors import InputError
from crenel.game import MatchSpec, load_rules
from crenel.game.generals.command import senses_of
from crenel.tools.lab.metagame.strategies import Strategy, simple_strategies, strategy_matchup, strongest_general

CLASSIC = MatchSpec("classic", 1)


def played(one, other, matches):
    matchup = strategy_matchup(load_rules(), CLASSIC, one, other)
    series = matchup.series(matches)
    return list(series.by_entrant(spec.play(matchup.rules) for spec in series))


def test_a_one_unit_army_buys_only_that_unit_from_either_seat():
    simple = simple_strategies(load_rules(), CLASSIC, "champion")
    for match in played(simple["only archer"], simple["only cavalry"], 2):
        assert [list(team.spent) for team in match.teams] == [["archer"], ["cavalry"]]


@pytest.mark.parametrize("general", ["fsm", "fuzzy", "champion"])
def test_timing_moves_the_attack_for_any_brain(general):
    def first_attack(label, seed):
        strategy = simple_strategies(load_rules(), CLASSIC, general)[label]
        matchup = strategy_matchup(load_rules(), MatchSpec("classic", seed), strategy, Strategy("turtle"))
        with matchup.first.start(matchup.rules) as match:
            while not match.outcome and not senses_of(match.world, 1)["attackers"]:
                match.step(100)
            return match.tick

    early, late = (fmean(first_attack(label, seed) for seed in (1, 2)) for label in ("early rush", "late attack"))
    assert early < 0.7 * late


def test_a_pairing_has_the_same_rules_and_matches_in_either_order():
    one, other = Strategy("fsm", buy={"archer": 2.0}), Strategy("champion", attack_size=4)
    forth, back = (strategy_matchup(load_rules(), CLASSIC, *pair) for pair in ((one, other), (other, one)))
    assert list(forth.rules.generals) == list(back.rules.generals)
    assert list(forth.series(2)) == list(back.series(2))[::-1]


def test_each_strategy_leads_a_whole_alliance_of_its_faction():
    rules, first = load_rules(["league"]), MatchSpec("league", 1)
    simple = simple_strategies(rules, first, "champion")
    assert "only lancer (south)" in simple
    assert not {"only lancer (north)", "only paladin (north)", "only peasant (south)"} & simple.keys()
    specs = strategy_matchup(rules, first, simple["only lancer (south)"], simple["fsm (north)"]).series(2)
    assert [spec.factions for spec in specs] == [["south"] * 2 + ["north"] * 2, ["north"] * 2 + ["south"] * 2]
    unset = strategy_matchup(rules, first, Strategy("fsm"), Strategy("champion"))
    assert unset.first.factions == ["north", "south"] * 2


def test_the_strongest_general_is_the_champion_unless_it_is_gone_or_another_is_named():
    assert strongest_general(load_rules(), "classic") == "champion"
    assert strongest_general(load_rules(), "classic", "fuzzy") == "fuzzy"
    others = {"scenarios": {"field-battle": {"generals": ["fsm", "fsm"]}}}
    without = load_rules().amended("test", {"generals": {"champion": {"abstract": True}}} | others)
    assert strongest_general(without, "classic") == "fsm"
    with pytest.raises(InputError, match="unknown general"):
        strongest_general(load_rules(), "classic", "nobody")
