import pytest

from crenel.game import load_rules
from crenel.tools.bench.verdicts import Simulated
from crenel.tools.lab.balance.change_search import ChangeSearch
from crenel.tools.lab.balance.checks import Check
from crenel.tools.lab.balance.goal_file import read_goals
from crenel.tools.lab.balance.screening import Candidate
from crenel.tools.lab.balance.tuning import tune_goals
from crenel.tools.lab.experiments.parameters import Parameter

DAMAGE = Parameter(("damage",), 58, 10, 90, whole=True)
HEALTH = Parameter(("health",), 50, 0, 100, whole=True)
RELOAD = Parameter(("reload",), 2, 1, 3, whole=False)


def searched(measure, low, high, parameters=(DAMAGE, HEALTH, RELOAD), trials=60):
    """A search for values at which `measure` is within a range, with no matches and no noise."""

    def screen(change):
        value = measure(
            **{parameter.name: change.get(parameter, parameter.start) for parameter in (DAMAGE, HEALTH, RELOAD)}
        )
        check = Check("", "", "", False, (low, high), value, (value, value), 0)
        return Candidate(change, [check], abs(check.shortfall), check.verdict == "met")

    search = ChangeSearch(parameters, screen, trials, seed=1)
    search.find()
    return search


def test_goals_that_are_met_take_one_trial():
    search = searched(lambda damage, **_: damage, 50, 60)
    assert [each.change for each in search.tried] == [{}] == [search.best.change]


def test_a_narrow_window_is_found_and_other_keys_are_left_alone():
    assert searched(lambda damage, **_: damage, 28, 30).best.change == {DAMAGE: 30}


def test_of_two_keys_that_would_do_the_one_that_moves_less_is_chosen():
    (change,) = searched(lambda damage, health, **_: health - damage, 12, 500).best.change.items()
    assert change in [(HEALTH, 70), (HEALTH, 71), (HEALTH, 72)]


def test_keys_are_combined_when_none_is_enough_alone():
    change = searched(lambda health, reload, **_: health / reload, 60, 500).best.change
    assert change.keys() == {HEALTH, RELOAD}
    assert 60 <= change[HEALTH] / change[RELOAD] < 64
    assert isinstance(change[HEALTH], int)


def test_goals_out_of_reach_end_with_the_closest():
    search = searched(lambda damage, **_: damage, 200, 300, [DAMAGE], trials=12)
    assert (search.best, search.closest.change, len(search.tried)) == (None, {DAMAGE: 90}, 12)


def test_a_range_with_few_values_is_soon_exhausted():
    assert len(searched(lambda **_: 0, 1, 2, [Parameter(("health",), 50, 1, 3, whole=True)]).tried) == 4


@pytest.mark.parametrize("window", [(18, 21), (30, 30), (33, 34), (39, 39)])
def test_the_search_bisects_on_from_what_fresh_seeds_measure_even_with_no_trials_left(window):
    search = searched(lambda damage, **_: damage, 10, 37, [DAMAGE], trials=3)
    change = search.best.change
    assert change == {DAMAGE: 37}
    for _ in range(6):
        if window[0] <= change[DAMAGE] <= window[1]:
            return
        value = change[DAMAGE] - sum(window) / 2 + 23.5 + 20 * (-1) ** (change[DAMAGE] < window[0])
        change = search.after_refusal(change, [Check("", "", "", False, (10, 37), value, (value, value), 0)])
    pytest.fail(f"it ended at {change}")


def test_a_change_under_which_nobody_wins_is_never_the_closest(tmp_path):
    (path := tmp_path / "goals.toml").write_text(
        'vary."rules.time_limit" = [5, 900]\n[[goals]]\ngenerals = ["champion", "fsm"]\nwin_rate = [0.35, 0.65]'
    )

    class Lopsided(Simulated):
        def play_each(self, matches, total):
            matches = list(matches)
            draws = matches[0][0].rules.time_limit < 100
            return Simulated(strengths={"champion": 1e9}, draws=draws).play_each(matches, total)

    rules = load_rules()
    found = tune_goals(rules, read_goals(path, rules), 1, 5, (Lopsided(), Lopsided()))
    assert not found.confirmed
    assert [check.value for check in found.verification.checks] == [1]
