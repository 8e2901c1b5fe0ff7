"""Games whose answers are known: the armies are real, and a script decides their fights."""

import math

import pytest

from crenel.game import MatchSpec
from crenel.tools.cli.metagame_findings import answer_of
from crenel.tools.lab.metagame import psro
from crenel.tools.lab.metagame.army_game import ArmyGame, given_army
from crenel.tools.lab.metagame.psro import solve_metagame

UNITS = ["infantry", "cavalry", "archer"]  # each beats the next


@pytest.fixture(scope="module")
def rules(base_rules):
    return base_rules.amended("test", {"units": {unit: {"cost": 200} for unit in UNITS}})


@pytest.fixture
def solve(rules, scripted):
    def solved(odds, gold=200, matches=20, searches=1, rival=None):
        """At 200 gold, an army is one unit."""
        runner = scripted(lambda _, spec: odds(*spec.armies))
        found = solve_metagame(ArmyGame(rules, MatchSpec("duel", 1), gold), matches, searches, runner, rival=rival)
        assert found.matches == len(runner.specs)
        return found

    return solved


def by_strength(strength):
    return lambda one, other: 1 / (1 + math.exp(strength(other) - strength(one)))


def counters(one, other):
    return [0.5, 0.9, 0.1][UNITS.index(*other) - UNITS.index(*one)]


def test_rock_paper_scissors_is_played_a_third_each(solve):
    found = solve(counters, matches=40)
    assert {str(army): share for army, share in found.mix.items()} == {
        f"1 {unit}": pytest.approx(1 / 3, abs=0.06) for unit in UNITS
    }
    answer = answer_of(found, str)
    assert ("No exploit is shown" in answer, "alone" in answer, "says little" in answer) == (True, False, False)


def test_a_simple_counter_joins_the_table_without_a_search(solve, monkeypatch):
    monkeypatch.setattr(psro, "_FIRST_ROWS", 2)
    assert len(solve(counters, matches=40).mix) == 3


def test_a_unit_with_a_limit_is_no_army_by_itself(rules):
    game = ArmyGame(rules.amended("test", {"units": {"cavalry": {"limit": 1}}}), MatchSpec("duel", 1), 1000)
    assert [*game.simple()] == ["even mix", "only infantry", "only archer"]


@pytest.mark.parametrize("unit", UNITS)
def test_a_dominant_unit_is_played_alone(solve, unit):
    found = solve(by_strength(lambda army: 2 * army.get(unit, 0)), gold=600, matches=10)
    assert answer_of(found, str).startswith(f"The equilibrium is 3 {unit} alone. No exploit is shown")
    assert found.exploit.worth.interval[1] < 0.5


@pytest.mark.parametrize("searches", [1, 2])
def test_an_army_that_beats_the_simple_ones_is_an_exploit_until_it_joins_the_table(solve, searches):
    best = {"infantry": 2, "archer": 1}
    odds = by_strength(lambda army: -1.5 * sum(abs(army.get(unit, 0) - best.get(unit, 0)) for unit in UNITS))
    found = solve(odds, gold=600, matches=10, searches=searches)
    assert found.responses[0].strategy.counts == best
    assert ([army.counts for army in found.mix] == [best]) == (searches == 2)
    assert found.is_exploitable == ("can still be exploited" in answer_of(found, str)) == (searches == 1)


def test_the_luckiest_of_equal_armies_is_no_exploit(solve):
    found = solve(lambda *_: 0.5, gold=1000, matches=10)
    assert not found.is_exploitable
    assert found.exploit.worth.interval[0] < 0.5 < found.exploit.worth.interval[1]


@pytest.mark.parametrize(("matches", "is_in_doubt"), [(2, True), (40, False)])
def test_too_few_matches_to_rule_out_an_exploit_are_remarked_on(solve, matches, is_in_doubt):
    assert ("leaves room for one" in answer_of(solve(lambda *_: 0.5, matches=matches), str)) == is_in_doubt


@pytest.mark.parametrize(("rival", "best"), [("cavalry", "infantry"), ("archer", "cavalry")])
def test_the_best_against_an_army_is_its_counter(solve, rules, rival, best):
    found = solve(counters, matches=10, rival=given_army(rules, {rival: 1}))
    assert answer_of(found, str).startswith(f"The best found against 1 {rival} is 1 {best}, which scores")


@pytest.mark.parametrize(
    ("odds", "warning"),
    [
        (None, "100% of all the matches were drawn"),
        (1, "the first side took 100% of all the wins"),
        (0, "the second side took 100% of all the wins"),
    ],
)
def test_draws_or_an_unfair_side_are_not_passed_off_as_balance(solve, odds, warning):
    assert answer_of(solve(lambda *_: odds, matches=4), str).endswith(f"That says little: {warning}.")
